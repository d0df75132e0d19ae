"""A composed page of a journal that is no article."""

from html import escape

from scrapy_webextract.training.composing.freehand.hand import Hand
from scrapy_webextract.training.examples import Expected


def listing(hand: Hand) -> tuple[str, Expected]:
    if hand.perhaps(0.3):
        people = "".join(f"<p>{escape(name)}, {hand.label('affiliations')}</p>" for name in hand.people(6))
        content = hand.choose(people, hand.prose(hand.text().paragraphs[:4]))
        return hand.title(hand.choose(hand.label("about"), hand.site)) + content, {"kind": "other"}
    heading = hand.choose(
        hand.label(hand.choose("contents", "search", "recent", "archive")),
        hand.site,
        f"{hand.volume()} ({hand.day.year})",
    )
    dated = hand.box("date", f"{hand.caption('published')} {hand.written(hand.day)}") * hand.perhaps(0.4)
    has_abstracts, has_dates, tag = hand.perhaps(0.5), hand.perhaps(0.4), hand.choose("h2", "h3", "h3", "div")
    wrapper, file = hand.choose("article", "div", "li"), '<a href="/file">PDF</a>' * hand.perhaps(0.6)
    linked = hand.choose(*['<a href="/a">%s</a>'] * 3, "<b>%s</b>")
    entries = []
    for _ in range(hand.choose(3, 4, 6, 12, 30)):
        text = hand.text(as_paper=True)
        summary = (text.abstract or " ".join(text.paragraphs[:2]))[: hand.choose(150, 300, 2000)]
        parts = (
            hand.box("title", linked % escape(text.title), tag),
            hand.box("author", escape(", ".join(hand.people(hand.choose(1, 2, 4))))),
            hand.box("date", hand.written(hand.other_day(False))) * has_dates,
            hand.box("abstract", escape(summary), "p") * has_abstracts,
        )
        entries.append(hand.box("listing", "".join(parts) + file, wrapper))
    blurb = hand.prose(hand.text().paragraphs[: hand.choose(0, 0, 1, 2)])
    return hand.title(heading) * hand.perhaps(0.85) + dated + blurb + "".join(entries), {"kind": "other"}
