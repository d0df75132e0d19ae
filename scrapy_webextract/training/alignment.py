"""Finding a page's known fields among its blocks."""

from collections import Counter

from scrapy_webextract.core.features.evidence import Evidence
from scrapy_webextract.core.features.hints import HINTS, hint_bits
from scrapy_webextract.core.features.observations import SHORT, Observation
from scrapy_webextract.core.features.prelabels import (
    ABSTRACT,
    AFTER,
    BEFORE,
    BETWEEN,
    BODY,
    BYLINE,
    DATE,
    FIGURE,
    TITLE,
)
from scrapy_webextract.core.fields.authors.names import byline_of
from scrapy_webextract.core.page import model as flags
from scrapy_webextract.core.page.model import HEADING, HIDDEN, NAV
from scrapy_webextract.core.text import plain, squeezed, tokens
from scrapy_webextract.core.text.bylines import split_names, with_joined
from scrapy_webextract.core.text.names import name_key, name_parts
from scrapy_webextract.core.text.words import CUES
from scrapy_webextract.training.examples import Expected
from scrapy_webextract.training.judging import is_named, is_right, overlap, runs
from scrapy_webextract.training.unlabelled import OTHER, UNKNOWN, Labels, doubt_unlabelled_text

__all__ = ["UNKNOWN", "align"]

_RUN = 4  # words
_OTHER_WORKS = hint_bits("reference related comment")


def align(evidence: Evidence, expected: Expected) -> list[int]:
    """A label for each block, or UNKNOWN where what is expected does not settle it."""
    labels = Labels(evidence, expected)
    _passage(labels, expected.get("abstract"), ABSTRACT)
    _passage(labels, expected.get("body"), BODY)
    _snippets(labels)
    _title(labels)
    _field(labels, "author", BYLINE, _naming_authors(labels))
    _field(labels, "date", DATE, [p for p, seen in enumerate(evidence.seen) if _states_date(labels, seen)])
    _figures(labels)
    doubt_unlabelled_text(labels)
    order = evidence.layout.order.tolist() if evidence.layout else range(len(labels.of))
    fields = [rank for rank, p in enumerate(order) if labels.of[p] in (TITLE, ABSTRACT, BODY)] or [len(order)]
    for rank, position in enumerate(order):
        if labels.of[position] == OTHER:
            labels.of[position] = BEFORE if rank < fields[0] else BETWEEN if rank < fields[-1] else AFTER
    return labels.of


def _passage(labels: Labels, text: str | None, label: int) -> None:
    if not text:
        return
    seen, left, free = labels.seen, runs(tokens(text), _RUN), labels.positions(OTHER)
    # Each stretch of the text is used once, by the likeliest of its copies.
    shares = {p: runs(labels.words[p], _RUN) for p in free if len(labels.words[p]) >= 2 * _RUN}
    shares = {p: own for p, own in shares.items() if (own & left).total() >= 0.5 * own.total()}
    kin = Counter(seen[p].place.path for p in shares if label == BODY)
    for position in sorted(
        shares,
        key=lambda p: (seen[p].within & (HIDDEN | NAV) > 0, -kin[seen[p].place.path], -len(labels.words[p]) // 10),
    ):
        if (shares[position] & left).total() >= 0.5 * shares[position].total():
            left.subtract(shares[position])
            labels.of[position] = label
        elif label == ABSTRACT and not labels.expected.get("body"):
            labels.of[position] = UNKNOWN
    _short_lines(labels, text, label, free)


def _short_lines(labels: Labels, text: str, label: int, free: list[int]) -> None:
    """A few words may stand in the text by chance, so they must also stand among its long blocks."""
    joined, lines = f" {' '.join(tokens(text))} ", {tuple(tokens(line)) for line in text.splitlines()}
    long = labels.positions(label)
    for position in free:
        words, seen = labels.words[position], labels.seen[position]
        if not (0 < len(words) < 2 * _RUN and f" {' '.join(words)} " in joined):
            continue
        is_inside = bool(long) and long[0] < position < long[-1]
        is_beside = label in labels.of[max(position - 1, 0) : position + 2]
        if tuple(words) in lines:
            belongs = is_inside or is_beside or not long
        elif is_beside:
            belongs = is_inside or len(words) > 2 or bool(seen.opening & CUES["part"])
        else:
            belongs = is_inside and len(words) > 2 and not seen.block.link_length
        if belongs:
            labels.of[position] = label


def _snippets(labels: Labels) -> None:
    """Blocks with a wanted snippet are body, and so are their kin between them."""
    seen, wanted = labels.seen, labels.wanted
    for snippet in map(plain, labels.expected.get("without", ())):
        labels.unwanted.update(p for p, one in enumerate(seen) if snippet in one.block.text)
    for snippet in map(plain, labels.expected.get("with", ())):
        if hits := [p for p, one in enumerate(seen) if snippet in one.block.text]:
            wanted.append(
                min(hits, key=lambda p: (seen[p].within & (HIDDEN | NAV) > 0, seen[p].block.link_length > 20))
            )
    paths, parents = {seen[p].place.path for p in wanted}, {seen[p].block.node.parent for p in wanted}
    for position, one in enumerate(seen[: max(wanted, default=-1) + 1]):
        is_kin, is_sibling = one.place.path in paths, one.block.node.parent in parents
        if position < min(wanted):
            belongs = is_kin and is_sibling and one.length > 150
        else:
            belongs = is_kin or (is_sibling and bool(one.within & HEADING))
        is_text = position in wanted or one.block.link_length < 0.7 * one.length
        if belongs and is_text and position not in labels.unwanted:
            labels.of[position] = BODY


def _title(labels: Labels) -> None:
    wanted = runs(tokens(labels.expected.get("title") or ""), 1)
    start = next((p for p in labels.positions(ABSTRACT, BODY) if len(labels.words[p]) > 25), len(labels.seen))
    scores = {}
    for position, seen in enumerate(labels.seen):
        words = tokens(seen.value) if seen.pair else labels.words[position]
        if len(words) > 2 * wanted.total() + 2 or not any((word,) in wanted for word in words[:3]):
            continue
        likeness, is_h1 = overlap(runs(words, 1), wanted), seen.block.node.tag == "h1"
        if likeness > (0.45 if is_h1 else 0.7):
            looks = is_h1 + bool(seen.within & HEADING) + 0.5 * bool(seen.hints & HINTS["title"])
            aside = bool(seen.within & (HIDDEN | NAV)) + (position > start) + 0.3 * bool(seen.block.link_length)
            scores[position] = 2 * likeness + looks - 1.5 * aside - abs(start - position) / 300
    if scores:
        labels.of[max(scores, key=scores.__getitem__)] = TITLE
    elif title := squeezed(labels.expected.get("title") or ""):  # it may share a block with other text
        for position in labels.positions(OTHER):
            if labels.seen[position].length < 2 * SHORT and title in squeezed(labels.seen[position].block.text):
                labels.of[position] = UNKNOWN


def _naming_authors(labels: Labels) -> list[int]:
    authors, evidence = labels.expected.get("author") or [], labels.evidence
    words, keys = {word for name in authors for word in (*tokens(name), *name_parts(name))}, set(map(name_key, authors))
    positions = []
    for position, seen in enumerate(labels.seen):
        is_prose = seen.length > SHORT and seen.capitals < 0.5 and not seen.hints & HINTS["author"]
        is_mentioned = not words.isdisjoint(labels.words[position]) or any(n in seen.block.text for n in authors[:3])
        if labels.of[position] in (TITLE, ABSTRACT) or is_prose or not is_mentioned:
            continue
        text = byline_of(seen).text
        names = with_joined(split_names(text, evidence.dates, evidence.language)[:30], text)
        right = sum(name_key(n.text) in keys or any(is_named(n.text, one) for one in authors[:50]) for n in names)
        if right and (len(labels.words[position]) < 30 or right > 0.3 * len(names) + 0.5):
            positions.append(position)
    return positions


def _states_date(labels: Labels, seen: Observation) -> bool:
    if not (seen.has_date and labels.expected.get("date")):
        return False
    if seen.opening & CUES["updated history copyright"] and not seen.cues & CUES["published"]:
        return False
    return any(is_right("date", found.value, labels.expected) for found in labels.evidence.dates.find(seen.block.text))


def _field(labels: Labels, name: str, label: int, hits: list[int]) -> None:
    seen, head = labels.seen, labels.head()
    if name not in labels.expected or (labels.expected[name] and not hits):
        for position in [position for position in labels.positions(OTHER) if position in head]:
            one = seen[position]
            looks_so = one.has_date if label == DATE else one.capitals > 0.5 or one.cues & CUES["by author"]
            if looks_so or one.hints & HINTS[name]:
                labels.of[position] = UNKNOWN
        return
    most_words = 32 if labels.evidence.language == "zh" else 12  # of a line that a label took into the body
    hits = [p for p in hits if labels.of[p] < 0 or (labels.of[p] == BODY and len(labels.words[p]) < most_words)]
    near = [p for p in hits if p in head and not seen[p].section & CUES["references"]]
    if label == DATE:
        near += [p for p in hits if seen[p].cues & CUES["published online"] and len(labels.words[p]) < 20][:2]
    if hits and not near:
        first, reach = min(hits, key=lambda p: abs(p - head.start)), 3 * len(labels.expected[name])
        near = [p for p in hits if seen[p].place.path == seen[first].place.path and abs(p - first) < reach]
    for position in hits:
        if position in near:
            labels.of[position] = label
        elif labels.of[position] == OTHER and not (seen[position].place.far | seen[position].hints) & _OTHER_WORKS:
            labels.of[position] = UNKNOWN


def _figures(labels: Labels) -> None:
    """The labels of a body leave its figures and tables out, but they are no furniture."""
    body = labels.positions(BODY)
    captions = squeezed(" ".join([*labels.expected.get("figures", ()), *labels.expected.get("tables", ())]))
    for position in labels.positions(OTHER) if body else ():
        seen = labels.seen[position]
        is_marked = body[0] < position < body[-1] and (seen.within & (flags.FIGURE | flags.CAPTION) or seen.block.cells)
        is_caption = position > body[0] and seen.length > 30 and squeezed(seen.block.text[:100]) in captions
        if (is_marked or (captions and is_caption)) and not seen.block.link_length > 0.7 * seen.length:
            labels.of[position] = FIGURE
