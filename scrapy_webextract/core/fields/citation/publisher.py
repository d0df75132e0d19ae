"""The publisher, or the institution behind a thesis or a report."""

import re
from typing import Final

from scrapy_webextract.core.article import Article
from scrapy_webextract.core.fields.citation.mentions import COPYRIGHT
from scrapy_webextract.core.fields.reading import Reading
from scrapy_webextract.core.fields.surroundings import Surroundings, says
from scrapy_webextract.core.page.model import CAPTION, FIGURE, FOOTER

_FOOT: Final = 15  # blocks
_LONGEST: Final = 120  # characters
_PUBLISHED_BY: Final = re.compile(r"(?:[Pp]ublished by|[Ll]icensee) (?:the )?([A-Z][^|;©]{2,100})")
_HOLDER: Final = re.compile(rf"{COPYRIGHT}([A-Z][^|;©]{{2,100}})")
# A full stop, a comma that opens no company form, or the words with which a notice goes on.
_END_OF_NAME: Final = re.compile(
    r"(?<=\w\w)\.(?: |$)|, (?!Inc|Ltd|LLC|and )"
    r"|,? (?:All [Rr]ights|on behalf|unless|under|in |or |(?:and )?its |for (?=[a-z])|\(|\d{4}|[-–|] )"
)


def read_publisher(reading: Reading, article: Article) -> None:
    fields = ("institution", "publisher") if article.type in ("thesis", "report") else ("publisher",)
    for field in fields:
        # Indexes that do not know the publisher repeat the journal.
        if name := reading.take_claim(field, lambda name: name if name != article.journal else None):
            article.publisher, reading.sources["publisher"] = name, reading.sources.pop(field)
            return
    if reading.is_paper:
        labelled = [pair.value for field in fields for pair in reading.evidence.pairs.under(field)]
        name = next((_organisation(value) for value in labelled if _may_be_name(value)), None)
        article.publisher = reading.from_page("publisher", name or _in_notices(reading.surroundings))


def _may_be_name(value: str) -> bool:
    return len(value) < _LONGEST and (value[0].isupper() or not value.isascii()) and not says(value, "navigation")


def _in_notices(around: Surroundings) -> str | None:
    """By "published by", or else the holder of the copyright if that is a press or a society."""
    for phrase in ("published by", "licensee"):
        for block in around.containing(phrase, 5):
            found = _PUBLISHED_BY.search(block.text)
            if found and _is_proper_name(name := _organisation(found[1])) and not around.is_foreign(block.node):
                return name
    for block in around.containing("©", 8):
        # The notice at the foot of the page is the site's, which may only host the article.
        is_elsewhere = block.within & (FIGURE | CAPTION | FOOTER) or block.index > len(around.blocks) - _FOOT
        found = None if is_elsewhere or around.is_foreign(block.node) else _HOLDER.search(block.text)
        if found and _is_proper_name(name := _organisation(found[1])) and says(name, "press"):
            return name
    return None


def _organisation(text: str) -> str:
    return _END_OF_NAME.split(text, maxsplit=1)[0].strip(" ,")


def _is_proper_name(text: str) -> bool:
    return not any(word.islower() and len(word) > 3 for word in text.split())
