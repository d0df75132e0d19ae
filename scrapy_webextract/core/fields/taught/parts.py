"""Names and dates as a lesson sees them. One block may hold several, so its CRF judges each as a chain of its own."""

from typing import Final, TypeVar

from scrapy_webextract.core.features.observations import SHORT
from scrapy_webextract.core.fields.authors.names import byline_of, name_candidates
from scrapy_webextract.core.fields.date import dates
from scrapy_webextract.core.fields.reading import Candidate, Reading
from scrapy_webextract.core.page.template import place_of
from scrapy_webextract.core.text import tokens
from scrapy_webextract.core.text.bylines import split_names
from scrapy_webextract.core.text.words import CUES

Value = TypeVar("Value")

_LEVELS: Final = (0.02, 0.2, 0.5, 0.8)  # of the probability that the installed model gives a name
_CONTEXT: Final = 40  # characters


class Part:
    def __init__(self, value: str, positions: list[int], attributes: list[str]) -> None:
        self.value = value
        self.positions = positions
        self.attributes = attributes


def taught(value: Value, positions: list[int], probability: float) -> Candidate[Value]:
    candidate = Candidate(value, "page (taught)", {"marginal": 1}, positions)
    candidate.probability = probability
    return candidate


def name_parts(untaught: Reading, byline: list[int]) -> list[Part]:
    evidence = untaught.evidence
    known = {(one.value, one.positions[0]): one.probability for one in untaught.ranked("name", name_candidates)}
    parts: list[Part] = []
    for position in byline:
        seen = evidence.seen[position]
        text, place = byline_of(seen).text, place_of(seen.block.node)
        for name in split_names(text, evidence.dates, evidence.language):
            facts = [f"text={name.text}", f"label={_cues(name.label)}", f"trailer={_cues(name.trailer)}"]
            facts += [f"whole={name.whole}", f"place={place}", *_words_around(text, name.start, name.end)]
            facts += [f"known>{level}" for level in _LEVELS if known.get((name.text, position), 0.0) > level]
            parts.append(Part(name.text, [position], [f"name-{fact}" for fact in facts]))
    return parts


def date_parts(untaught: Reading) -> list[Part]:
    evidence = untaught.evidence
    parts = [
        Part(one.value.value, [], ["date-any", f"date-source={one.source}:{one.value.kind}"])
        for one in dates(untaught)
        if not one.positions
    ]
    for position, seen in enumerate(evidence.seen):
        if not seen.has_date or seen.length > SHORT:
            continue
        text, place = seen.block.text, place_of(seen.block.node)
        written = list(evidence.dates.find(text))
        heading = evidence.seen[position - 1].words[:2] if position else []
        for number, found in enumerate(written):
            facts = ["any", f"place={place}", f"number={number}:{place}", f"left={len(written) - number}:{place}"]
            facts += [f"length={len(found.value)}", f"heading={heading}", *_words_around(text, found.start, found.end)]
            # Where day and month could change places, the lesson is about the order in which they are written.
            for value in [found.value, found.swapped] if found.swapped else [found.value]:
                order = [f"day-first={_is_day_first(value, text[found.start : found.end])}"] if found.swapped else []
                parts.append(Part(value, [position], [f"date-{fact}" for fact in facts + order]))
    return parts


def _cues(bits: int) -> str:
    return " ".join(sorted([name for name, bit in CUES.bits.items() if bits & bit]))


def _is_day_first(value: str, written: str) -> bool:
    return tokens(written)[0].lstrip("0") == value[8:].lstrip("0")


def _words_around(text: str, start: int, end: int) -> list[str]:
    before, after = [
        ["0" if word.isdecimal() else word for word in tokens(part)]
        for part in (text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT])
    ]
    return [f"before={before[-1:]}", f"two-before={before[-2:]}", f"after={after[:1]}"]
