"""Pages of the families in families/: one template for each platform, or kind of site.

A template opens with a comment that sets the fields of `Family`, then has one <style> and the <body>. It prints the
facts of `work` on an article and calls `listing` on any other page. Whatever it prints of `work` becomes a label.
"""

import tomllib
from collections.abc import Iterator
from functools import cache
from html import escape, unescape
from itertools import cycle
from pathlib import Path
from typing import Any
from urllib.parse import quote_plus

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from scrapy_webextract.training.composing.disguise import disguised
from scrapy_webextract.training.composing.gold import article_labels
from scrapy_webextract.training.composing.ledger import MARK, Ledger, unmarked
from scrapy_webextract.training.composing.stock import Stock
from scrapy_webextract.training.composing.work import Family, Site, Work
from scrapy_webextract.training.composing.writer import Chance, Writer, phrases
from scrapy_webextract.training.examples import Expected

_FOLDER = Path(__file__).parent
_MACROS = ("citations", "parts", "furniture", "record", "listings", "tags")  # each may call those before it
_PAGES_PER_FAMILY = 0.009  # for each page of the corpus
_OTHER_EVERY = 4  # every fourth page is no article
_STYLED_SHARE, _DISGUISED_SHARE = 0.12, 0.5  # the second, of styled pages
_OTHER_INTERFACE_SHARE = 0.12  # English labels around a work in another language, or the reverse
_SERIAL_PAGES = ("contents", "contents", "contents", "home", "home", "archive", "search", "author", "about", "board")
_OTHER_PAGES = ("collection", "collection", "collection", "home", "search", "author", "archive")


@cache
def families() -> list[Family]:
    files = sorted((_FOLDER / "families").glob("*.html"))
    habits = (file.read_text(encoding="utf-8").partition("#}")[0].removeprefix("{#") for file in files)
    return [Family(file.stem, **tomllib.loads(own)) for file, own in zip(files, habits, strict=True)]


def family_pages(stocks: list[Stock], corpus_size: int) -> Iterator[tuple[str, Expected]]:
    folds = sorted({stock.fold for stock in stocks})
    for family, fold in zip(families(), cycle(folds)):
        own = {stock.language: stock for stock in stocks if stock.fold == fold}
        for number in range(round(_PAGES_PER_FAMILY * family.weight * corpus_size)):
            yield family_page(family, number, own, fold)


def family_page(family: Family, number: int, stocks: dict[str, Stock], fold: int) -> tuple[str, Expected]:
    name = f"{family.name}-{number}"
    chance, ledger = Chance(name), Ledger()
    site = _site(family, chance, stocks, fold)
    work = Work(site, ledger)
    if family.host in ("journal", "meeting"):
        site.name = work.journal
    elif family.host == "institute":
        site.name = site.owner = work.publisher
    page = "article"
    if number % _OTHER_EVERY == _OTHER_EVERY - 1:
        page = chance.choice(_SERIAL_PAGES if family.host in ("journal", "meeting") else _OTHER_PAGES)
    html = _rendered(site, work, page)
    expected: Expected = article_labels(ledger, html, work.type) if page == "article" else {"kind": "other"}
    if family.layout_only or chance.maybe(_STYLED_SHARE):
        expected["styled"] = True
        if chance.maybe(_DISGUISED_SHARE):
            html = disguised(html, name)
    return unmarked(html), expected | {"id": name, "site": family.name, "fold": fold}


def _site(family: Family, chance: Chance, stocks: dict[str, Stock], fold: int) -> Site:
    language = chance.choice(family.languages.split())
    own, english = (Writer(stocks.get(one) or Stock(fold, one), chance) for one in (language, "en"))
    if "en" in family.languages.split() and chance.maybe(_OTHER_INTERFACE_SHARE):
        return Site(family, *chance.pick((own, english), (english, own)), english)
    return Site(family, own, own, english)


def _rendered(site: Site, work: Work, page: str) -> str:
    chance = site.chance
    names: dict[str, Any] = {
        "site": site,
        "work": work,
        "page": page,
        "is_article": page == "article",
        "say": site.say,
        "pick": chance.pick,
        "maybe": chance.maybe,
        "number": chance.randrange,
        "shuffled": lambda *parts: chance.sample(parts, len(parts)),
        "others": lambda *counts: [Work(site) for _ in range(chance.choice(counts))],
        "phrase": lambda key: escape(site.writer.phrase(key)),
        "english": lambda key: escape(site.english.phrase(key)),
        "choices": lambda key: phrases(site.interface.language)[key],
        "prose": lambda count: [escape(one) for one in site.writer.paragraphs(count)],
    }
    for file in _MACROS:
        module = _environment().get_template(f"macros/{file}.html").make_module(names)
        names |= {name: macro for name, macro in vars(module).items() if not name.startswith("_")}
    content = _environment().get_template(f"families/{site.family.name}.html").render(names)
    css, body = content.split("<style>", 1)[1].split("</style>", 1)
    return _environment().get_template("macros/page.html").render(names, css=css, body=body)


@cache
def _environment() -> Environment:
    """Values are HTML already, so nothing is escaped here."""
    environment = Environment(loader=FileSystemLoader(_FOLDER), undefined=StrictUndefined, trim_blocks=True)
    environment.filters |= {"put": _put, "cut": _cut, "unmarked": unmarked, "query": _query}
    return environment


def _put(value: str, frame: str) -> str:
    """The value in its frame, or nothing if there is no value."""
    return frame.replace("%s", value) if value.strip() else ""


def _cut(text: str, length: int) -> str:
    """An opening, which does not count as the fact."""
    plain = unescape(unmarked(text))
    return escape(plain[:length] + "..." * (len(plain) > length))


def _query(text: str) -> str:
    return "".join(MARK.findall(text)) + quote_plus(unescape(unmarked(text)))
