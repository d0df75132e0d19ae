"""Under which names pages state each field: field -> source -> names, the best first."""

from typing import Final

# Spellings of a vocabulary's prefix, and the one that is used here.
PREFIXES: Final = (("bepress_citation_", "citation_"), ("dcterms.", "dc."), ("dcterms:", "dc."), ("dc:", "dc."))

META_TAGS: Final[dict[str, dict[str, str]]] = {
    "title": {
        "citation": "citation_title eprints.title",
        "dc": "dc.title",
        "og": "og:title",
        "other": "twitter:title title headline parsely-title articletitle",
    },
    "author": {
        "citation": "citation_author citation_authors eprints.creators_name",
        "dc": "dc.creator dc.creator.personalname dc.contributor.author",
        "contributor": "dc.contributor",
        "meta": "author authors",
        "og": "article:author og:article:author og:author article:author_name",
        "other": "parsely-author sailthru.author byl cxenseparse:author",
    },
    "abstract": {
        "citation": "citation_abstract dc.abstract dc.description.abstract eprints.abstract",
        "dc": "dc.description",
        "og": "og:description twitter:description",
        "meta": "description",
    },
    "date": {
        "online": "citation_online_date",
        "issue": "citation_cover_date prism.coverdate",
        "citation": "citation_publication_date citation_date prism.publicationdate eprints.date",
        "year": "citation_year",
        "issued": "dc.date.issued dc.issued",
        "dc": "dc.date",
        "available": "dc.date.available dc.available",
        "created": "dc.date.created dc.created",
        "og": "article:published_time og:published_time og:article:published_time",
        "microdata": "datepublished",
    },
    "journal": {
        "citation": "citation_journal_title prism.publicationname eprints.publication",
        "dc": "dc.relation.journal dc.citation.jtitle dc.citation.journaltitle dc.source.journal dc.journal.title",
    },
    "meeting": {"citation": "citation_conference_title citation_conference eprints.event_title"},
    "book": {"citation": "citation_inbook_title citation_book_title eprints.book_title"},
    # A line that cites the work or names what it is a part of, in no fixed form.
    "source": {
        "dc": "dc.relation.ispartof dc.ispartof dc.source",
        "cite": "dc.bibliographiccitation dc.identifier.citation",
    },
    "volume": {
        "citation": "citation_volume prism.volume eprints.volume",
        "dc": "dc.source.volume dc.citation.volume dc.relation.volume dc.description.volume",
        "microdata": "volumenumber",
    },
    "issue": {
        "citation": "citation_issue prism.number prism.issueidentifier eprints.number",
        "dc": "dc.source.issue dc.citation.issue dc.citation.number dc.relation.issue dc.description.issue",
        "microdata": "issuenumber",
    },
    "pages": {
        "citation": "citation_firstpage prism.startingpage prism.pagerange citation_pages eprints.pagerange",
        "dc": "dc.citation.spage dc.citation.startpage dc.identifier.pagenumber dc.format.pagerange",
        "microdata": "pagestart pagination",
    },
    "last_page": {
        "citation": "citation_lastpage prism.endingpage",
        "dc": "dc.citation.epage dc.citation.endpage",
        "microdata": "pageend",
    },
    "doi": {
        "citation": "citation_doi prism.doi eprints.doi eprints.id_number",
        "other": "dc.identifier.doi doi publication_doi",
        "dc": "dc.identifier",
        "address": "dc.identifier.uri",
    },
    "issn": {
        "citation": "citation_issn prism.issn eprints.issn",
        "electronic": "citation_eissn prism.eissn",
        "dc": "dc.source.issn dc.identifier.issn dc.relation.issn",
    },
    "isbn": {"citation": "citation_isbn prism.isbn eprints.isbn", "dc": "dc.identifier.isbn", "og": "book:isbn"},
    "publisher": {"citation": "citation_publisher eprints.publisher", "dc": "dc.publisher"},
    "institution": {
        "thesis": "citation_dissertation_institution thesis.degree.grantor",
        "report": "citation_technical_report_institution",
        "either": "eprints.institution",
    },
    "type": {
        "citation": "eprints.type citation_dissertation_name citation_article_type",
        "dc": "dc.type",
        "og": "og:type",
    },
    "report_number": {"citation": "citation_technical_report_number"},
    "preprint": {"citation": "citation_arxiv_id"},
    "keywords": {
        "citation": "citation_keywords citation_keyword prism.keyword eprints.keywords news_keywords",
        "og": "article:tag",
        "meta": "keywords",
        "dc": "dc.subject",
    },
    "language": {"citation": "citation_language dc.language", "other": "content-language og:locale"},
    "pdf_url": {"citation": "citation_pdf_url wkhealth_pdf_url"},
    "site": {"og": "og:site_name", "other": "application-name"},
}  # fmt: skip

# Tags that are read as they are written, and all of them.
REFERENCE_TAGS: Final = ("citation_reference", "citation_references")
LICENSE_TAGS: Final = (
    "citation_license", "citation_license_url", "dc.rights.license", "dc.license", "dc.rights.uri", "dc.rights",
    "prism.license", "license", "eprints.license", "cc:license", "og:license",
)  # fmt: skip
SECTION_TAGS: Final = ("citation_article_type", "citation_section", "dc.type", "dc.type.articletype", "prism.section")
ACCESS_TAG: Final = "article:content_tier"

# Tags that describe the author whose tag they follow.
AUTHOR_TAG: Final = "citation_author"
AFFILIATION_TAGS: Final = ("citation_author_institution", "citation_author_affiliation")
ORCID_TAG: Final = "citation_author_orcid"
SCHOLARLY_PREFIXES: Final = ("citation_", "prism.", "eprints.")

# Field -> its keys in each kind of record. JSON-LD's are those of microdata too.
SCHEMA_KEYS: Final = {
    "title": "headline name", "author": "author creator", "abstract": "abstract description", "date": "datePublished",
    "volume": "volumeNumber", "issue": "issueNumber", "pages": "pageStart pagination", "last_page": "pageEnd",
    "doi": "doi identifier sameAs @id", "issn": "issn", "isbn": "isbn", "publisher": "publisher", "type": "@type",
    "keywords": "keywords", "language": "inLanguage",
}  # fmt: skip
BIBTEX_KEYS: Final = {
    "title": "title", "author": "author", "date": "date year", "journal": "journal journaltitle", "book": "booktitle",
    "volume": "volume", "issue": "number issue", "pages": "pages", "doi": "doi url", "issn": "issn",
    "isbn": "isbn", "publisher": "publisher", "institution": "school institution", "type": "@", "preprint": "eprint",
}  # fmt: skip
COINS_KEYS: Final = {
    "title": "rft.atitle rft.btitle rft.title", "author": "rft.au rft.creator", "date": "rft.date",
    "journal": "rft.jtitle", "book": "book", "volume": "rft.volume", "issue": "rft.issue",
    "pages": "rft.spage rft.pages",
    "last_page": "rft.epage", "doi": "rft_id rft.identifier", "issn": "rft.issn rft.eissn", "isbn": "rft.isbn",
    "publisher": "rft.pub rft.publisher", "institution": "rft.inst", "type": "rft.genre rft.type",
}  # fmt: skip
SCRIPT_KEYS: Final = {
    "author": "authors author authorName", "abstract": "abstract", "doi": "doi DOI",
    "date": "datePublished publicationDate publishDate publishedAt published_at publish_time pubDate create_time",
    "journal": "journalTitle publicationTitle journalName", "volume": "volumeNumber volume", "pages": "startPage",
    "last_page": "endPage", "publisher": "publisher", "pdf_url": "pdfUrl",
}  # fmt: skip
