"""The titles, authors and descriptions that metadata claims, by source. The page may overrule any of them."""

from scrapy_webextract.core.metadata import Metadata, texts
from scrapy_webextract.core.page import Page
from scrapy_webextract.core.text import squeezed, tokens

# Source -> the meta tags that stand for it.
_TITLES = {
    "citation": ("citation_title", "bepress_citation_title", "eprints.title"),
    "dc": ("dc.title",),
    "og": ("og:title",),
    "other": ("twitter:title", "title", "headline", "parsely-title", "articletitle"),
}
_AUTHORS = {
    "citation": ("citation_author", "citation_authors", "bepress_citation_author", "eprints.creators_name"),
    "dc": ("dc.creator", "dc.creator.personalname"),
    "contributor": ("dc.contributor", "dc.contributor.author"),
    "meta": ("author", "authors"),
    "og": ("article:author", "og:article:author", "og:author", "article:author_name"),
    "other": ("parsely-author", "sailthru.author", "byl", "cxenseparse:author"),
}
_DESCRIPTIONS = {
    "citation": ("citation_abstract", "dc.abstract", "dc.description.abstract", "eprints.abstract"),
    "dc": ("dc.description",),
    "og": ("og:description", "twitter:description"),
    "meta": ("description",),
}
_SITE_NAMES = ("og:site_name", "application-name", "citation_journal_title", "citation_publisher", "dc.publisher")
_LONGEST_TITLE = 1000


class Claims:
    def __init__(self, page: Page, metadata: Metadata) -> None:
        work = metadata.work
        self.is_scholarly = any(name.startswith(("citation_", "prism.")) for name in metadata.tags)
        titles = _read(metadata, _TITLES, texts(work.get("headline") or work.get("name")))
        titles["tag"] = [page.title] if page.title else []
        self.titles = {source: [t for t in values[:2] if len(t) < _LONGEST_TITLE] for source, values in titles.items()}
        self.authors = _read(metadata, _AUTHORS, texts(metadata.resolved(work.get("author") or work.get("creator"))))
        self.descriptions = _read(metadata, _DESCRIPTIONS, texts(work.get("abstract") or work.get("description")))
        site_names = [
            *filter(None, map(metadata.first, _SITE_NAMES)),
            *texts(metadata.resolved(work.get("publisher"))),
        ]

        host = (page.url or "").partition("//")[2].partition("/")[0]
        self.site_keys = [key for key in map(squeezed, (host, *site_names)) if key]

        self.author_words = {
            word
            for names in self.authors.values()
            for name in names
            if "://" not in name
            for word in tokens(name)
            if len(word) > 2
        }
        self._title_words = list({frozenset(tokens(title)) for values in self.titles.values() for title in values})
        self._all_title_words: frozenset[str] = frozenset().union(*self._title_words)
        openings = {value[:1500] for values in self.descriptions.values() for value in values[:2]}
        self._described = " ".join(tokens(" ".join(openings)))

    def title_match(self, words: list[str]) -> float:
        """How much of a claimed title these words are, and nothing else."""
        if not words or (words[0] not in self._all_title_words and words[-1] not in self._all_title_words):
            return 0.0
        own = set(words)
        return max(2 * len(own & title) / (len(own) + len(title)) for title in self._title_words)

    def describes(self, words: list[str]) -> bool:
        return len(words) > 4 and " ".join(words[2:10]) in self._described


def _read(metadata: Metadata, sources: dict[str, tuple[str, ...]], from_json_ld: list[str]) -> dict[str, list[str]]:
    return {**{source: metadata.all(*names) for source, names in sources.items()}, "json_ld": from_json_ld}
