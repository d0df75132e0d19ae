"""The body and the other fields that need the whole page."""

from scrapy_webextract.core.article import Article
from scrapy_webextract.core.fields.body.choice import bodies
from scrapy_webextract.core.fields.reading import Reading
from scrapy_webextract.core.fields.whole import complete_article


def read_whole(reading: Reading, article: Article) -> None:
    evidence = reading.evidence
    reading.take("body", bodies(reading), 0)
    title, abstract, body = [
        [reading.seen[p].block for p in reading.positions(n)] for n in ("title", "abstract", "body")
    ]
    heading = title[0] if title else None
    page, options, is_taught = evidence.page, reading.options, "body" in reading.taught
    kept = complete_article(
        article, page, evidence.metadata, evidence.references, heading, abstract, body, options, is_taught
    )
    if article.body and not kept:
        reading.taken.pop("body", None)
        reading.sources["body"] = "the page's data"
