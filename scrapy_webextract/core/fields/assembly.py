"""An article from a reading of its page."""

from typing import Final

from scrapy_webextract.core.article import MAIN_FIELDS, Article
from scrapy_webextract.core.fields.abstract import read_abstract
from scrapy_webextract.core.fields.authors import read_author_details, read_authors
from scrapy_webextract.core.fields.body.reader import read_whole
from scrapy_webextract.core.fields.citation.identifiers import read_doi, read_standard_numbers
from scrapy_webextract.core.fields.citation.journal import read_journal
from scrapy_webextract.core.fields.citation.keywords import read_keywords
from scrapy_webextract.core.fields.citation.numbers import read_numbers
from scrapy_webextract.core.fields.citation.pdf import read_pdf_url
from scrapy_webextract.core.fields.citation.publisher import read_publisher
from scrapy_webextract.core.fields.date import read_date
from scrapy_webextract.core.fields.doubts import read_doubts
from scrapy_webextract.core.fields.reading import Reading
from scrapy_webextract.core.fields.status import objection
from scrapy_webextract.core.fields.title import drop_authors_from_title, read_title
from scrapy_webextract.core.fields.work_type import read_type

# Each fills its fields, and may use those before it.
_READERS: Final = (
    read_title,
    read_authors,
    drop_authors_from_title,
    read_date,
    read_abstract,
    read_journal,
    read_numbers,
    read_type,
    read_doi,
    read_publisher,
    read_standard_numbers,
    read_whole,
    read_keywords,
    read_pdf_url,
    read_author_details,
    read_doubts,
)
_READERS_OF_OTHER_PAGES: Final = (read_title, read_whole)


def assemble(reading: Reading) -> Article:
    url = reading.evidence.page.url
    verdict = None if reading.options.assume_article else objection(reading)
    if verdict is None:
        article = Article(url, language=reading.evidence.language)
    else:
        article = Article(url, verdict[0], verdict[1])
    if article.status != "blocked":
        for read in _READERS_OF_OTHER_PAGES if verdict else _READERS:
            read(reading, article)
    for name in [name for name in MAIN_FIELDS if name in reading.taken and getattr(article, name)]:
        article.confidence[name] = article.confidence[name] or round(reading.confidence(name), 3)
    return article
