"""What a person should check in a record."""

from typing import Final

from scrapy_webextract.core.article import Article
from scrapy_webextract.core.fields.reading import Reading

# The confidence below which a field is unsure, fitted to out-of-fold results.
_SURE: Final = {"title": 0.8, "author": 0.8, "date": 0.8, "abstract": 0.7}
_SURE_OF_CITATION: Final = 0.5
_POSSIBLE: Final = 0.1
_FULL_TEXT: Final = 5000  # characters


def read_doubts(reading: Reading, article: Article) -> None:
    for name, sure in _SURE.items():
        if not getattr(article, name):
            if name != "abstract" or _may_have_an_abstract(reading, article):
                article.doubts.append(f"{name}: missing")
        elif reading.confidence(name) < sure and (name != "abstract" or reading.is_paper):
            article.doubts.append(f"{name}: unsure")
    for name in ("journal", "volume", "issue", "pages"):
        if name in reading.taken and reading.confidence(name) < _SURE_OF_CITATION:
            article.doubts.append(f"{name}: unsure")
    if not (article.body or reading.is_paper):
        article.doubts.append("body: missing")


def _may_have_an_abstract(reading: Reading, article: Article) -> bool:
    """An essay or an editorial has a full text, and nothing above it that could be one."""
    is_possible = any(one.probability > _POSSIBLE for one in reading.rankings.get("abstract", [])[:1])
    return reading.is_paper and (is_possible or len(article.body or "") < _FULL_TEXT)
