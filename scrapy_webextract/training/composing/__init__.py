"""Pages that are made up from the corpus's fields, in layouts and languages that it has too few of.

A page takes its material from one fold alone, so out-of-fold figures stay true. None is ever scored.
"""

import random
from collections.abc import Iterator
from html import escape
from pathlib import Path

from scrapy_webextract.training.composing.hand import Hand, gather_stock
from scrapy_webextract.training.composing.listings import listing
from scrapy_webextract.training.composing.papers import paper
from scrapy_webextract.training.composing.stories import story
from scrapy_webextract.training.examples import Example, Expected

COMPOSED = "composed"
WEIGHT = 0.7  # beside a real page
_KINDS = {paper: 0.3, story: 0.25, listing: 0.12}  # pages for each page of the corpus


def compose(examples: list[Example], folder: Path) -> Iterator[Example]:
    folder.mkdir(parents=True, exist_ok=True)
    stocks = gather_stock(examples)
    weights = [len(stock.texts) ** 0.75 * (1 + (stock.language == "zh")) for stock in stocks]  # it is the most unlike
    for write, share in _KINDS.items() if stocks else ():
        for number in range(int(share * len(examples))):
            name = f"{write.__name__}-{number}"
            chance = random.Random(name)
            hand = Hand(chance.choices(stocks, weights)[0], chance, is_journal=write is not story)
            content, expected = write(hand)
            (file := folder / f"{name}.html").write_text(_framed(hand, content, expected), encoding="utf-8")
            fold = hand.stock.fold
            yield Example(file, expected | {"id": name, "set": COMPOSED, "site": f"{COMPOSED}-{fold}", "fold": fold})


def _framed(hand: Hand, content: str, expected: Expected) -> str:
    masthead = hand.choose(f'<a href="/">{hand.site}</a>', hand.site)
    top = [
        hand.box("header", masthead, hand.choose("div", "div", "div", "p", "h1", "h2")),
        hand.box("date", hand.written(hand.other_day(), "full")) if hand.perhaps(0.2) else "",
        hand.menu(),
    ]
    if hand.perhaps(0.3):
        top.reverse()
    notice = f"© {hand.other_day().year} {hand.site}"
    if hand.perhaps(0.15):
        notice += f". {hand.label('updated')} {hand.written(hand.other_day())}"
    side = hand.landmark("aside", "side", hand.teasers()) if hand.perhaps(0.4) else ""
    main = hand.landmark(hand.choose("main", "article"), "article", content)
    if hand.perhaps(0.1):
        middle = f"<table><tr><td>{hand.menu()}{side}</td><td>{main}</td></tr></table>"
    else:
        middle = hand.choose(main + side, main + side, side + main)
    return (
        f'<html lang="{hand.stock.language}"><head>{_head(hand, expected)}</head><body>'
        f"{hand.landmark('header', 'header', ''.join(top))}{middle}"
        f"{hand.landmark('footer', 'footer', hand.menu() * hand.perhaps(0.5) + hand.box('footer', notice))}"
    )


def _head(hand: Hand, expected: Expected) -> str:
    """The tags are right, or missing, or left over from the site's template."""
    title = escape(expected.get("title", ""))
    tag = hand.choose(title, f"{title} | {hand.site}", f"{hand.site} - {title}", hand.site, "") if title else hand.site
    stale = hand.choose(hand.site, escape(hand.other_title()[:30]))
    og = f'<meta property="og:title" content="{hand.choose(title, title, title, stale)}">'
    return f"<title>{tag}</title>" + (og + '<meta property="og:type" content="article">') * hand.perhaps(0.3)
