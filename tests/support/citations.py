"""A paper whose title and byline are plain, with room for its citation."""

import json

from scrapy_webextract import extract
from support.pages import ABSTRACT, AUTHORS, BODY, TITLE

URL = "https://journal.example/articles/4417"


def cited(line="", *, above="", below="", head="", byline=None, authors=AUTHORS, url=URL, abstract=ABSTRACT):
    """The article of a page with `line` under its byline. Without an abstract, the page is a news story."""
    summary = f"<h2>Abstract</h2><p>{abstract}</p>" if abstract else ""
    html = (
        f"<html><head>{head}</head><body>{above}<h1>{TITLE}</h1>"
        f'<div id="byline">{byline or ", ".join(authors)}</div><div>{line}</div>{summary}{BODY}{below}</body></html>'
    )
    return extract(html, url, assume_article=True)


def tags(*pairs, **named):
    return "".join(f'<meta name="citation_{name}" content="{value}">' for name, value in (*pairs, *named.items()))


def json_ld(**work):
    return f'<script type="application/ld+json">{json.dumps(work)}</script>'


def place(article):
    return article.journal, article.volume, article.issue, article.pages


def rows(**values):
    cells = "".join(f"<tr><th>{label}</th><td>:</td><td>{value}</td></tr>" for label, value in values.items())
    return f"<table>{cells}</table>"


def details(article, key):
    return [author[key] for author in article.author_details]
