"""Pages in random layouts, which follow no platform."""

from collections.abc import Iterator
from html import escape

from scrapy_webextract.training.composing.freehand.hand import Hand
from scrapy_webextract.training.composing.freehand.listings import listing
from scrapy_webextract.training.composing.freehand.papers import paper
from scrapy_webextract.training.composing.freehand.stories import story
from scrapy_webextract.training.composing.stock import Stock
from scrapy_webextract.training.composing.writer import Chance
from scrapy_webextract.training.examples import Expected

_KINDS = {paper: 0.07, story: 0.14, listing: 0.02}  # pages for each page of the corpus
_LANGUAGES = ("en", "de", "fr", "es", "pt", "zh")
_LEAST_TEXTS, _LEAST_NAMES = 3, 12


def freehand_pages(stocks: list[Stock], corpus_size: int) -> Iterator[tuple[str, Expected]]:
    stocks = [
        stock
        for stock in stocks
        if stock.language in _LANGUAGES and len(stock.texts) >= _LEAST_TEXTS and len(stock.names) >= _LEAST_NAMES
    ]
    weights = [len(stock.texts) ** 0.75 * (1 + (stock.language == "zh")) for stock in stocks]  # it is the most unlike
    for write, share in _KINDS.items() if stocks else ():
        for number in range(int(share * corpus_size)):
            name = f"{write.__name__}-{number}"
            chance = Chance(name)
            hand = Hand(chance.choices(stocks, weights)[0], chance, is_journal=write is not story)
            content, expected = write(hand)
            fold = hand.stock.fold
            yield _framed(hand, content, expected), expected | {"id": name, "site": f"freehand-{fold}", "fold": fold}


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
        notice += f". {hand.caption('updated')} {hand.written(hand.other_day())}"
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
