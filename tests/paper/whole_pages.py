"""Pages whose running text is marked, so that these tests do not depend on the model."""

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from scrapy_webextract.core.article import Article
from scrapy_webextract.core.features.reference_list import find_reference_list
from scrapy_webextract.core.fields.whole import complete_article
from scrapy_webextract.core.metadata import Metadata
from scrapy_webextract.core.options import Options
from scrapy_webextract.core.page import Document, build_page
from scrapy_webextract.core.page.model import NOTE

URL = "https://journal.example/articles/salt"
TITLE = "Salt wedges of a tidal river"
OPENING = (
    "We sampled the river at eleven stations on every spring tide of two summers, from a boat that drew little enough "
    "to reach the weir, and we measured salinity at each metre of depth."
)
CLOSING = "The wedge moved upstream whenever the flow fell."
PARSERS = (
    MarkdownIt("commonmark").enable("table"),
    MarkdownIt("commonmark").enable("table").use(dollarmath_plugin),
    MarkdownIt("commonmark").enable("table").use(dollarmath_plugin, allow_digits=False, double_inline=True),
)


def complete(html, url=URL, body_format="text", **fields):
    """The first h1 is the title, and the running text is whatever stands in an element of class `text`."""
    page = build_page(Document(url, html))
    title = next(block for block in page.blocks if block.node.tag == "h1")
    body = [
        block
        for block in page.blocks
        if not block.within & NOTE and any(node.classes == "text" for node in block.node.lineage())
    ]
    article = Article(url, title=title.text, **fields)
    found, options = find_reference_list(page), Options(body_format=body_format)
    complete_article(article, page, Metadata(page), found, title, [], body, options)
    return article


def paper(middle="", head="", above="", after="", outside="", title=TITLE, **arguments):
    return complete(
        f"<html><head>{head}</head><body><article>{above}<h1>{title}</h1><div><p class=text>{OPENING}</p>{middle}"
        f"<p class=text>{CLOSING}</p></div>{after}</article>{outside}</body></html>",
        **arguments,
    )


def between(middle, body_format="markdown", **arguments):
    """What is written for the markup between two paragraphs."""
    body = paper(middle, body_format=body_format, **arguments).body
    assert body.startswith(OPENING) and body.endswith(CLOSING), body
    return body[len(OPENING) : -len(CLOSING)].strip("\n")
