"""The dates that a page mentions: in its blocks, in their attributes, in its citation and in its metadata."""

import re
from datetime import UTC, datetime
from typing import Final

from scrapy_webextract.core.features.columns import Features, named_bits
from scrapy_webextract.core.features.genre import WORK_TYPES
from scrapy_webextract.core.features.hints import HINTS, inline_hints, names_of, naming_of
from scrapy_webextract.core.features.observations import SHORT, Observation
from scrapy_webextract.core.features.pairs import PAIR_LABELS
from scrapy_webextract.core.features.prelabels import BYLINE, DATE
from scrapy_webextract.core.fields.citation.locator import read_locator
from scrapy_webextract.core.fields.reading import Candidate, Reading
from scrapy_webextract.core.fields.surroundings import Line, parted
from scrapy_webextract.core.metadata import Metadata, names, texts
from scrapy_webextract.core.page import Node
from scrapy_webextract.core.page.model import NAV
from scrapy_webextract.core.text import tokens
from scrapy_webextract.core.text.dates import MAY_HOLD_DATE, Found
from scrapy_webextract.core.text.words import CUES, Phrases

_KNOWN_TAGS: Final = frozenset(" ".join(names.META_TAGS["date"].values()).split())
_DATE_TAG: Final = re.compile("date|publish|pubtime|time$")
_LATER_TAG: Final = re.compile("modif|updat|revis|expir|accept|submit|receiv|access|copyright|valid|stamp|embargo")
_DATE_ATTRIBUTES: Final = ("datetime", "content", "title", "data-date", "data-time", "data-timestamp")
_IN_ADDRESS: Final = re.compile(r"(?<!\d)((?:19|20)\d\d)(?:[/-]?([01]\d)(?:[/-]?([0-3]\d))?)?(?!\d|\.\d{4})")
_UTC_HOUR: Final = re.compile(r"[T ](\d\d):[\d:.]{2,12} ?(?:Z|UTC|GMT|\+00:?00)$")
_ADDRESS: Final = re.compile(r"https?://\S+|\b10\.\d{4,9}/\S+")
_SHORT_YEAR: Final = re.compile(r"(?<=[A-Z]{2}) ?['’](\d\d)\b")  # after a meeting's initials
_CLOCK: Final = re.compile(r"\D{0,8}\d\d?[:h]\d\d")
_RANGE: Final = re.compile(r"[^\W\d]\.? ?[-–/] ?[^\W\d]|\d ?[-–] ?\d\d?,? ")  # of months or of days
_ENDS_A_LABEL: Final = re.compile(r"[.|·•;/\d]")
_BETWEEN_ITEMS: Final = re.compile("[|·•]")
_DISOWNED: Final = CUES["updated history"]
_OWNED: Final = CUES["published online"]
_KINDS: Final = CUES["published online issue updated history submitted copyright"]
_ISSUE: Final = CUES["issue"]
_COPYRIGHT: Final = CUES["copyright"]
_LEAD_CUES: Final = {name: bit for name, bit in CUES.bits.items() if bit & (_KINDS | CUES["by cite source comments"])}
_DATE_WORDS: Final = Phrases("dates")
_OF_OTHER_THINGS: Final = _DATE_WORDS["of_other_things"]
_LAST_WORDS: Final = 4  # of a label
_MOST_BLOCKS: Final = 8
_MOST_IN_A_BLOCK: Final = 8
_MOST_STATED: Final = 30
_NEAR: Final = 40  # characters


class Mention:
    def __init__(self, value: str, kind: str = "", cues: int = 0, utc_hour: int = -1) -> None:
        self.value = value
        self.kind = kind  # of its source, unless that is a block
        self.cues = cues  # of its label on the page
        self.utc_hour = utc_hour

    def is_disowned(self) -> bool:
        """Whether its label says that it is not the date of publication."""
        return self.kind == "later" or bool(self.cues & _DISOWNED) or self.cues & _KINDS == _COPYRIGHT


def mentions(reading: Reading) -> list[Candidate[Mention]]:
    shown = [one for position in _dated_positions(reading) for one in _in_block(reading, position)]
    found = shown + _in_metadata(reading)
    is_tagged = any(len(value) > 4 for value in reading.evidence.metadata.claims("date").get("citation", []))
    if reading.is_paper and not is_tagged:
        for one in shown:
            signs = reading.surroundings.signs_of_another_work(reading.seen[one.positions[0]].block)
            one.features.update(dict.fromkeys(signs, 1))
        found += _in_citation(reading)
    # Day and month stand as the language has them, unless another date on the page says otherwise.
    certain = {one.value.value[:7] for one in found if not (one.features.get("ambiguous") or "swapped" in one.features)}
    unlikely = "ambiguous" if any(one.features.get("contrary") for one in found) else "swapped"
    return [one for one in found if not one.features.get(unlikely) or one.value.value[:7] in certain]


def _weight(reading: Reading, position: int) -> float:
    marginals = reading.labelling.marginals
    return float(marginals[position, DATE] + 0.5 * marginals[position, BYLINE])


def _dated_positions(reading: Reading) -> list[int]:
    scored = []
    for position, allowed in enumerate(reading.evidence.allowed):
        seen, is_near = reading.seen[position], -3 < position - reading.labelling.title_position < 8
        is_long_line = is_near and reading.is_paper and SHORT < seen.length < 2 * SHORT and seen.capitals > 0.4
        if allowed >> DATE & 1 or is_long_line or (is_near and _weight(reading, position) > 0.05):
            is_labelled = seen.has_date and bool(seen.cues & (_OWNED | _ISSUE) or seen.labels & PAIR_LABELS["date"])
            promise = (_weight(reading, position) + 0.02 * (is_labelled + is_near)) / (20 if seen.within & NAV else 1)
            scored.append((-promise, position))
    return sorted([position for _, position in sorted(scored)[: _MOST_BLOCKS * (1 + reading.is_paper)]])


def _in_block(reading: Reading, position: int) -> list[Candidate[Mention]]:
    seen, reader = reading.seen[position], reading.evidence.dates
    text = _without_addresses(parted(seen.block)[: 2 * SHORT])
    written = list(reader.find(text))[:_MOST_IN_A_BLOCK]
    shared: Features = {
        "marginal": _weight(reading, position),
        "from title": abs(position - reading.labelling.title_position),
        "in issue line": bool(seen.cues & _ISSUE),
        "mentions": len(written),
    }
    before = reading.seen[position - 1]
    inherited = _label_cues(before.block.text) if position and not before.has_date and before.length < _NEAR else 0
    candidates: list[Candidate[Mention]] = []
    cues = 0 if written else _label_cues(text[:_NEAR]) or inherited
    for number, found in enumerate(written):
        is_last = number + 1 == len(written)
        lead = text[max(written[number - 1].end if number else 0, found.start - _NEAR) : found.start]
        tail = text[found.end : None if is_last else written[number + 1].start][:_NEAR]
        if len(found.value) == 4 and tail.startswith(("-", "–")) and lead.endswith((", ", "(")) and seen.capitals > 0.5:
            continue  # a year of birth
        if len(found.value) == 4 and position == reading.labelling.title_position and not reading.is_paper:
            continue  # what the story is about
        following = CUES.within(tokens(tail)) & _KINDS
        cues = _label_cues(lead) or (inherited if not number and len(lead) < 4 else 0)
        if not cues and is_last and len(tail) < 12 and not tail.isascii() and ":" not in tail[-2:]:
            cues = following or _label_cues(tail) & _DISOWNED  # Chinese and Japanese may put the label after the date
        features = shared | named_bits("lead", cues, _LEAD_CUES) | named_bits("tail", following, _LEAD_CUES)
        features |= _of_text(text, found, lead, tail) | _of_node(_node_of(seen, text[found.start : found.end]))
        features["number"] = number
        candidates += _readings(found, Mention(found.value, "", cues), "page", features, [position])
    for node, stamp in _stamps(seen):
        stated = reader.read(stamp)
        if stated is None or len(stated.value) == 4 or any(found.value == stated.value for found in written):
            continue
        if not (written and stated.value.endswith("-01-01")):  # a padded year
            features = shared | _of_node(node) | named_bits("lead", cues, _LEAD_CUES) | {"attribute": 1.0}
            mention = Mention(stated.value, "", cues, _utc_hour(stamp, stated))
            candidates.append(Candidate(mention, "page", features, [position]))
    return candidates


def _without_addresses(text: str) -> str:
    return _ADDRESS.sub(lambda address: " " * len(address[0]), text) if "/" in text else text


def _label_cues(lead: str) -> int:
    """The cues of the label that ends a text: in "Updated daily. Published", only the last."""
    words = tokens(lead)
    if _DATE_WORDS.within(words) & _OF_OTHER_THINGS and _dates_another_thing(lead):
        return CUES["history"]
    cues = CUES.within(words) | (_COPYRIGHT if "©" in lead[-24:] else 0)
    if cues & _DISOWNED and cues & _OWNED:
        last = max([n for n in range(len(words)) if CUES.opening(words[n:])[0] & _DISOWNED], default=0)
        # "Date accepted" and "Accepted for publication" are single labels.
        if _ENDS_A_LABEL.search(lead, max(lead.lower().rfind(words[last]), 0)):
            return CUES.within(words[last + 1 :])
    return cues


def _dates_another_thing(lead: str) -> bool:
    """Such as a deadline. "Published" after such a word is the label that counts."""
    label = tokens(_BETWEEN_ITEMS.split(lead)[-1])[-_LAST_WORDS:]
    return bool(_DATE_WORDS.within(label) & _OF_OTHER_THINGS) and not (
        CUES.within(label[-1:]) & _OWNED and not _DATE_WORDS.opening(label[-2:])[0]
    )


def _of_text(text: str, found: Found, lead: str, tail: str) -> Features:
    return {
        "start": found.start,
        "rest": len(text) - found.end,
        "has time": bool(_CLOCK.match(tail)),
        "opens a span": tail.startswith(("-", "–")),  # as of a life
        "is range": bool(_RANGE.search(text, found.start, found.end)),
        "in brackets": lead.endswith("("),
        "in words": not "".join(tokens(text[found.start : found.end])).isdigit(),
    }


def _node_of(seen: Observation, written: str) -> Node:
    for run, node in seen.block.runs[:40]:
        if written[-4:] in run and written[0] in run:
            return node
    return seen.block.node


def _of_node(node: Node) -> Features:
    hints = inline_hints(node) | naming_of(node).hints
    return {
        "time element": node.tag == "time",
        "named date": bool(hints & HINTS["date"]),
        "named updated": bool(hints & HINTS["updated"]),
        "named published": "publish" in names_of(node).lower(),
    }


def _stamps(seen: Observation) -> list[tuple[Node, str]]:
    """Attributes that may hold a date, as tooltips and time elements do."""
    nodes = dict.fromkeys([outer for _, inner in seen.block.runs[:12] for outer in (inner, inner.parent) if outer])
    return [(node, _from_epoch(value)) for node in nodes for name in _DATE_ATTRIBUTES if (value := node.get(name))]


def _in_metadata(reading: Reading) -> list[Candidate[Mention]]:
    evidence = reading.evidence
    stated = [(kind, value, len(values)) for kind, values in _stated(evidence.metadata) for value in values[:3]]
    if not any(kind != "later" and MAY_HOLD_DATE(value) for kind, value, _ in stated):
        scripted = evidence.metadata.scripted("date")
        stated += [("script", values[0], len(scripted)) for values in scripted[:1]]
    in_address = _IN_ADDRESS.search((evidence.page.url or "").partition("//")[2][:500])
    if in_address and (in_address[2] or reading.is_paper):
        stated.append(("url", "-".join([part for part in in_address.groups() if part]), 1))
    if reading.is_paper:  # a meeting's year may stand only in the site's name or logo
        named = [
            evidence.metadata.claimed("site") or "",
            *[image.get("alt")[:80] for image, _ in evidence.page.images[:2]],
        ]
        stated += [("site", name, 1) for name in named if name]
    candidates: list[Candidate[Mention]] = []
    for kind, written, rivals in stated[:_MOST_STATED]:
        written = _from_epoch(written.strip())
        if found := evidence.dates.read(written):
            value, hour, source = found.value, _utc_hour(written, found), f"metadata ({kind})"
            features: Features = {kind: 1, "rivals": rivals, "has time": ":" in written, "utc": hour >= 0}
            candidates += _readings(found, Mention(value, kind, 0, hour), source, features, [])
            while reading.is_paper and value.endswith("-01"):  # it may be padded
                value = value[:-3]
                candidates.append(Candidate(Mention(value, kind), source, features | {"unpadded": len(value)}))
    return candidates


def _stated(metadata: Metadata) -> list[tuple[str, list[str]]]:
    stated = list(metadata.claims("date").items())
    for name, values in metadata.tags.items():
        if name not in _KNOWN_TAGS and _DATE_TAG.search(name):
            stated.append(("later" if _LATER_TAG.search(name) else "other", values))
    for kind, key in (("json_ld", "datePublished"), ("created", "dateCreated"), ("later", "dateModified")):
        if kind != "json_ld" or key not in metadata.work:
            stated.append((kind, texts(metadata.work.get(key) or [thing.get(key) for thing in metadata.things[:5]])))
    return stated


def _in_citation(reading: Reading) -> list[Candidate[Mention]]:
    """A year may stand only in the paper's citation, or in the name of its volume or meeting."""
    around, candidates = reading.surroundings, []
    for line in around.lines():
        text = _without_addresses(f"{line.authors[-12:]} {line.text}")
        text = _SHORT_YEAR.sub(lambda short: f" {19 if short[1] > '70' else 20}{short[1]}", text)
        if not MAY_HOLD_DATE(text):
            continue
        locator, of_meeting = read_locator(line.text), WORK_TYPES.within(tokens(text)) & WORK_TYPES["conference-paper"]
        if line.kind == "near" and not (locator or of_meeting) and _is_read_already(reading, line):
            continue
        kind = "cited" if line.kind in ("self-citation", "cite", "claimed") else "venue"
        features = around.describe(line) | {kind: 1, "in volume": bool(locator), "in meeting": bool(of_meeting)}
        for number, found in enumerate(list(reading.evidence.dates.find(text))[:3]):
            lead = text[max(found.start - 24, 0) : found.start]
            is_in_name = line.kind in ("journal", "meeting") and len(found.value) == 4  # "Accepted at ICTF 2021"
            mention = Mention(found.value, kind, 0 if is_in_name else _label_cues(lead) & _DISOWNED)
            candidates.append(Candidate(mention, "page", features | {"number": number}, around.positions(line)))
        if len(candidates) > _MOST_BLOCKS:
            break
    return candidates


def _is_read_already(reading: Reading, line: Line) -> bool:
    """Or is one of many below the title. A masthead or a breadcrumb is often left out as furniture."""
    around = reading.surroundings
    is_above = line.block is not None and line.block.index < around.anchor
    return not (is_above or _SHORT_YEAR.search(line.text)) or any(
        reading.seen[p].has_date for p in around.positions(line)
    )


def _readings(
    found: Found, mention: Mention, source: str, features: Features, at: list[int]
) -> list[Candidate[Mention]]:
    readings = [
        Candidate(mention, source, features | {"ambiguous": bool(found.swapped), "contrary": found.is_contrary}, at)
    ]
    if found.swapped:
        readings.append(
            Candidate(Mention(found.swapped, mention.kind, mention.cues), source, features | {"swapped": 1}, at)
        )
    return readings


def _from_epoch(value: str) -> str:
    if len(value) in (10, 13) and value.isascii() and value.isdigit() and value[0] == "1":
        return datetime.fromtimestamp(int(value[:10]), UTC).isoformat()
    return value


def _utc_hour(written: str, found: Found) -> int:
    hour = _UTC_HOUR.search(written[:80])
    return int(hour[1]) if hour and len(found.value) == 10 else -1
