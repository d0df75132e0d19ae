"""A composed news story or blog post."""

from html import escape
from itertools import pairwise

from scrapy_webextract.training.composing.freehand.hand import Hand
from scrapy_webextract.training.examples import Expected


def story(hand: Hand) -> tuple[str, Expected]:
    text = hand.text()
    paragraphs = (text.paragraphs or [text.abstract or text.title])[: hand.choose(1, 2, 3, 3, 4, 6, 12, 40)]
    if hand.perhaps(0.015):  # as long as a book's chapter
        paragraphs = [one for _ in range(40) for one in hand.text().paragraphs if len(one) > 80][:600] or paragraphs
    authors = hand.people(hand.choose(0, 0, 1, 1, 1, 1, 1, 2, 2, 3))
    has_date = hand.perhaps(0.85)
    is_credited_in_text = hand.is_chinese and authors and hand.perhaps(0.4)
    if is_credited_in_text:
        paragraphs = _with_credit(hand, paragraphs, authors)
    facts = [_byline(hand, authors) * (not is_credited_in_text), _date(hand) * has_date]
    if hand.perhaps(0.7 if hand.is_chinese else 0.05):
        facts.append(f"{hand.label('story_source')}{hand.space}{hand.site}")
    hand.chance.shuffle(facts)
    facts = list(filter(None, facts))
    joint = "　" if hand.is_chinese else hand.choose(" | ", " · ", ", ", " ")
    lines = [hand.box("meta", one) for one in (facts if hand.perhaps(0.4) else [joint.join(facts)])]
    above: list[str] = []
    below: list[str] = []
    after: list[str] = []
    for line in lines:
        hand.choose(above, after, *[below] * 8).append(line)
    if hand.perhaps(0.7 if hand.is_chinese else 0.1):
        after.append(hand.box("meta", f"{hand.label('other_credit')}{hand.space}{escape(hand.people(1)[0])}"))
    after += [
        hand.landmark("aside", "related", hand.teasers()) * hand.perhaps(0.3),
        _comments(hand) * hand.perhaps(0.3),
    ]
    prose = _interrupted(hand, paragraphs) if paragraphs[2:] and hand.perhaps(0.25) else hand.prose(paragraphs)
    content = "".join(
        (*above, hand.title(text.title), *below, hand.choose(prose, hand.box("body", prose, "div")), *after)
    )
    expected: Expected = {
        "title": text.title,
        "author": authors or None,
        "date": [hand.day.isoformat()] if has_date else None,
    }
    expected |= {"abstract": None, "body": "\n\n".join(paragraphs)}
    return content, expected | {"kind": "article", "work_type": "web-article"}


def _interrupted(hand: Hand, paragraphs: list[str]) -> str:
    def advert() -> str:
        inner = f"<p>{hand.label('advert')}</p>" + f'<p><a href="/ad">{hand.sentence()}</a></p>' * hand.perhaps(0.5)
        return hand.box("advert", inner, "div") if hand.perhaps(0.7) else hand.box("related", hand.teasers(), "div")

    cuts = [0, *sorted(hand.chance.sample(range(1, len(paragraphs)), 2)), len(paragraphs)]
    wrapper = hand.choose("%s", hand.box("body", "%s", "div"))
    first, *rest = (wrapper % hand.prose(paragraphs[start:end]) for start, end in pairwise(cuts))
    return first + "".join(advert() + part for part in rest)


def _byline(hand: Hand, authors: list[str]) -> str:
    if not authors:
        return ""
    form = hand.choose("%s", "%s", '<a href="/people">%s</a>', "<b>%s</b>")
    names = [form % escape(name) for name in authors]
    if not hand.is_chinese:
        names[-2:] = [f" {hand.label('and')} ".join(names[-2:])]
    listed = (hand.choose(" ", "、") if hand.is_chinese else ", ").join(names)
    return hand.box("author", f"{hand.label('credit')} " * hand.perhaps(0.85) + listed, "span")


def _with_credit(hand: Hand, paragraphs: list[str], authors: list[str]) -> list[str]:
    """Chinese reports name their writers in brackets at either end."""
    credit = f"（{hand.choose('', hand.site)}{hand.label('reporter')} {hand.choose(' ', '、').join(authors)}）"
    first, *rest = paragraphs
    return hand.choose(
        [hand.site + credit + first, *rest], [*paragraphs[:-1], paragraphs[-1] + credit], [*paragraphs, credit]
    )


def _date(hand: Hand) -> str:
    written = hand.written(hand.day) + f" {hand.chance.randrange(6, 23)}:{hand.choose(10, 25, 47)}" * hand.perhaps(0.4)
    written = f"{hand.caption('published')} " * hand.perhaps(0.4) + hand.box(
        "date", written, hand.choose("span", "time")
    )
    return written + f" {hand.caption('updated')} {hand.written(hand.other_day())}" * hand.perhaps(0.15)


def _comments(hand: Hand) -> str:
    form, tag = hand.choose("<p>%s</p>", "<div>%s</div>", "%s"), hand.choose("li", "div")

    def comment() -> str:
        said = escape(hand.choose(*hand.text().paragraphs or ["+1"])[:400])
        signed = f"<b>{escape(hand.people(1)[0])}</b> {hand.written(hand.other_day())}"
        return hand.box("comment", f"{hand.box('meta', signed)}{form % said}", tag)

    thread = "".join(comment() for _ in range(hand.choose(1, 3, 12, 25)))
    return hand.box(
        "comment", f"{hand.heading(hand.label('comments'))}{f'<ol>{thread}</ol>' if tag == 'li' else thread}", "div"
    )
