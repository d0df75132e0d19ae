"""A composed paper."""

import re
from html import escape

from scrapy_webextract.training.composing.freehand.hand import Hand
from scrapy_webextract.training.examples import Expected

_SENTENCE_END = re.compile(r"(?<=[a-z]\.) (?=[A-Z])|(?<=。)(?=.)")


def paper(hand: Hand) -> tuple[str, Expected]:
    text = hand.text(as_paper=True)
    abstract = " ".join((text.abstract or hand.space.join(text.paragraphs[:3])).split())
    if hand.perhaps(0.3):
        abstract = hand.space.join(_SENTENCE_END.split(abstract)[:3])
    paragraphs = text.paragraphs[0 if text.abstract else 3 :][: hand.choose(0, 0, 0, 0, 2, 5, 8, 12, 30)]
    byline, authors = _byline(hand)
    dates, accepted = _dates(hand)
    keywords = _keywords(hand, text.title) * hand.perhaps(0.7)
    shown, abstract = _abstract(hand, abstract) if hand.perhaps(0.88) else ("", "")
    if hand.perhaps(0.1) and shown.endswith("</p>"):
        shown, keywords = shown.removesuffix("</p>") + " " + re.sub("<[^>]+>", "", keywords) + "</p>", ""
    doi = hand.box("meta", hand.choose("DOI: ", "https://doi.org/") + f"10.5555/{hand.chance.randrange(10**6)}")
    editor = hand.box("meta", f"{hand.label('other_credit')} {escape(hand.people(1)[0])}") * hand.perhaps(0.15)
    above = [hand.box("meta", hand.label("kickers")) * hand.perhaps(0.4)]
    below = [_affiliations(hand) * hand.perhaps(0.5)]
    after = [keywords]
    if hand.perhaps(0.2):
        dated = f"{hand.caption('received', 'accepted')} {hand.written(hand.other_day(False))}."
        after.insert(0, f"<p>{hand.choose(dated, '* ' + hand.sentence(), hand.label('notice') + ' ' + dated)}</p>")
    for part in (*dates, doi * hand.perhaps(0.6)):
        hand.choose(above, below, below, below, after).append(part)
    hand.choose(below, after).append(editor)
    if hand.perhaps(0.1):
        points = "".join(f"<li>{escape(one)}</li>" for one in _SENTENCE_END.split(hand.text(True).abstract or "")[:3])
        hand.choose(below, after).append(hand.box("highlight", f"<h2>{hand.label('highlights')}</h2>{points}", "div"))
    if paragraphs:
        sections = _sections(hand, paragraphs)
        paragraphs = [paragraph for section in sections for paragraph in section]
        wrapper = hand.choose("%s", hand.box("section", "%s", "section"))
        full_text = "".join(wrapper % hand.prose(section) for section in sections)
        after.append(hand.choose(full_text, hand.box("body", full_text, "div")))
    after += [_references(hand) * hand.perhaps(0.4), hand.teasers() * hand.perhaps(0.15)]
    expected = {"title": text.title, "author": authors, "date": accepted, "abstract": abstract or None}
    content = "".join((*above, hand.title(text.title), byline, *below, shown, *after))
    return content, expected | {"kind": "article", "body": "\n\n".join(paragraphs) or None}


def _sections(hand: Hand, paragraphs: list[str]) -> list[list[str]]:
    headings = hand.labels("parts")
    if hand.perhaps(0.7):
        headings[0] = hand.label("introduction")
    long = [paragraph for paragraph in paragraphs if len(paragraph) > 60]
    if len(long) < len(headings) or hand.perhaps(0.4):
        return [headings[:1] * (len(paragraphs[0]) > 60) + paragraphs]
    return [[heading, *long[number :: len(headings)]] for number, heading in enumerate(headings)]


def _byline(hand: Hand) -> tuple[str, list[str] | None]:
    if hand.perhaps(0.04):
        return "", None
    authors = hand.people(hand.choose(1, 1, 2, 2, 3, 3, 4, 5, 6, 9))
    form = hand.choose("%s", "%s", '<a href="/people">%s</a>', "<span>%s</span>", "<b>%s</b>")
    marks = hand.choose(("",), ("",), ("<sup>1</sup>", "<sup>2</sup>", "<sup>1,2*</sup>"), ("<sup>a</sup>", "*", ""))
    if not hand.is_chinese and hand.perhaps(0.08):
        marks = (", MD", ", PhD", ", MD, PhD")
    if not hand.is_chinese and hand.perhaps(0.06):
        authors = [f"{given} {family.upper()}" for given, family in (name.rsplit(" ", 1) for name in authors)]
    padded = "　".join if hand.is_chinese and hand.perhaps(0.3) else str
    names = [form % escape(padded(name) if len(name) == 2 else name) + hand.choose(*marks) for name in authors]
    if not hand.is_chinese and hand.perhaps(0.08):
        employed = hand.choose("%s, <i>%s</i>", "%s (%s)", '<span>%s</span> <span class="affiliation">%s</span>')
        return hand.box("author", "; ".join(employed % (name, hand.label("universities")) for name in names)), authors
    if hand.perhaps(0.1):
        authors.append(hand.label("groups"))
        names.append(hand.choose("", "the " * (hand.stock.language == "en")) + authors[-1])
    label = f"{hand.caption('authors')} " * hand.perhaps(0.15)
    if hand.perhaps(0.25):
        form = hand.choose("%s<!--%s-->", "%s<div>%s</div>", '<span>%s</span> <span class="affiliation">%s</span>')
        entries = (f"<li>{form % (name, hand.label('affiliations'))}</li>" for name in names)
        return hand.box("meta", label) + hand.box("author", "".join(entries), "ul"), authors
    joint = hand.choose("，", "、", " ") if hand.is_chinese else hand.choose(", ", ", ", ", ", "; ", " · ")
    if names[1:] and hand.perhaps(0.4):
        names[-2:] = [f" {hand.label('and')} ".join(names[-2:])]
    return hand.box("author", label + joint.join(names)), authors


def _affiliations(hand: Hand) -> str:
    mark = hand.choose("", "<sup>%s</sup>", "%s. ")
    lines = (f"{mark.replace('%s', n)}{hand.label('affiliations')}" for n in hand.choose("1", "12"))
    return hand.box("affiliation", hand.choose("; ", "<br>").join(lines), "div")


def _dates(hand: Hand) -> tuple[list[str], list[str] | None]:
    lines, accepted = [], []
    history = [
        f"{hand.caption('received', 'accepted')} {hand.written(hand.other_day(False))}"
        for _ in range(hand.choose(0, 0, 1, 2))
    ]
    if hand.perhaps(0.7):
        history.append(f"{hand.caption('published')} " * (bool(history) or hand.perhaps(0.8)) + hand.written(hand.day))
        accepted.append(hand.day.isoformat())
    lines.append(hand.box("date", hand.choose("; ", " | ", "<br>", "　").join(history)))
    if hand.perhaps(0.5):
        is_month = hand.stock.language == "en" and hand.perhaps(0.5)
        when = f"{hand.day:%B %Y}" if is_month else str(hand.day.year)
        pages = f", {(first := hand.chance.randrange(1, 900))}-{first + 11}" * hand.perhaps(0.7)
        when = hand.choose(f" ({when})", f", {when}")
        lines.append(hand.box("meta", f"{hand.site}, " * hand.perhaps(0.6) + hand.volume() + when + pages))
        accepted = accepted or [hand.day.isoformat()[: 7 if is_month else 4]]
    return lines, accepted or None


def _abstract(hand: Hand, text: str) -> tuple[str, str]:
    """Its markup, and the text that is to be read from that."""
    label, sentences = hand.label("abstract"), _SENTENCE_END.split(text)
    inner = f"<p>{escape(text)}</p>"
    if len(sentences) > 3 and ":" not in text and hand.perhaps(0.3):
        cuts = [len(sentences) * quarter // 4 for quarter in range(5)]
        parts = [(one, " ".join(sentences[cuts[n] : cuts[n + 1]])) for n, one in enumerate(hand.labels("parts"))]
        form = hand.choose("<h3>%s</h3><p>%s</p>", "<h4>%s:</h4><p>%s</p>", "<p><b>%s:</b> %s</p>")
        inner = "".join(form % (name, escape(part)) for name, part in parts)
        text = " ".join(f"{name}: {part}" for name, part in parts)
    elif hand.perhaps(0.35):
        glued = hand.choose("<b>%s</b>", "<b>%s.</b> ", "<strong>%s:</strong> ", "%s: ", "<i>%s</i>—", "<b>%s：</b>")
        return hand.box("abstract", glued % label + escape(text), "p"), text
    elif len(text) > 300 and hand.perhaps(0.12):
        opening = escape(text[: hand.choose(150, 200, 250)])
        inner = f'<p>{opening}… <a href="#">{hand.label("more")}</a></p><div style="display:none">{inner}</div>'
    inner = hand.heading(label) * hand.perhaps(0.9) + inner
    return hand.choose(inner, hand.box("abstract", inner, "div"), hand.box("abstract", inner, "section")), text


def _keywords(hand: Hand, title: str) -> str:
    listed = hand.choose(", ", "; ").join(hand.topic(title).lower() for _ in range(hand.choose(2, 3, 5, 7)))
    return hand.box("keyword", hand.choose("<b>%s:</b> ", "%s: ") % hand.label("keywords") + listed)


def _references(hand: Hand) -> str:
    def entry() -> str:
        names = (f"{name.split()[-1]}, {name[0]}." if " " in name else name for name in hand.people(hand.choose(1, 3)))
        year = hand.day.year - hand.chance.randrange(1, 30)
        return escape(f"{', '.join(names)} ({year}). {hand.other_title()}. {hand.topic()}, {hand.volume()}.")

    tag = hand.choose("li", "p")
    entries = "".join(f"<{tag}>{entry()}</{tag}>" for _ in range(hand.choose(2, 4, 10)))
    return hand.heading(hand.label("references")) + hand.box("reference", entries, "ol" if tag == "li" else "div")
