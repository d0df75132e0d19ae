"""Volume, issue and pages: from metadata, or else the likeliest that the page's lines give."""

import re
from collections import Counter
from typing import Final

from scrapy_webextract.core.article import Article
from scrapy_webextract.core.fields.citation.locator import PARTS, page_range, read_locator
from scrapy_webextract.core.fields.reading import Candidate, Reading
from scrapy_webextract.core.fields.surroundings import DIGIT, Line
from scrapy_webextract.core.text.dates import MAY_HOLD_DATE

Number = tuple[str, str]  # one of PARTS, and its value

_LEAST: Final = 0.4
_LONGEST: Final = 30  # characters
_MOST_MENTIONS: Final = 40
_BARE_RANGE: Final = re.compile(r"\d{1,5} ?[-–] ?\d{1,5}")


def read_numbers(reading: Reading, article: Article) -> None:
    claimed = claimed_numbers(reading)
    for part in PARTS:
        if part in reading.taught:
            value = reading.take(part, reading.taught[part], _LEAST)
        elif part in claimed:
            source = next(iter(reading.evidence.metadata.claims(part)))
            value = reading.from_page(part, claimed[part], f"metadata ({source})")
        elif reading.is_paper and not (
            "volume" in claimed and "pages" in claimed and part == "issue" and _is_tagged(reading)
        ):
            ranked = [one for one in reading.ranked("number", number_candidates) if one.value[0] == part]
            number = reading.take(part, ranked, _LEAST)
            value = number[1] if number else None
        else:
            value = None
        setattr(article, part, value)


def claimed_numbers(reading: Reading) -> dict[str, str]:
    metadata = reading.evidence.metadata
    numbers = {part: _number(metadata.claimed(part), part) for part in ("volume", "issue")}
    numbers["pages"] = page_range(_page(metadata.claimed("pages")), _page(metadata.claimed("last_page")))
    return {part: value for part, value in numbers.items() if value}


def number_candidates(reading: Reading) -> list[Candidate[Number]]:
    around, claimed = reading.surroundings, claimed_numbers(reading)
    candidates: list[Candidate[Number]] = []
    for line in around.lines():
        locator = read_locator(_with_label(line)) if DIGIT.search(line.text) or line.kind in PARTS else None
        if locator is None or len(candidates) > _MOST_MENTIONS:
            continue
        volume = locator.parts.get("volume")
        shared = around.describe(line) | {f"line has: {part}": 1.0 for part in locator.parts}
        shared |= {
            "line has year": bool(MAY_HOLD_DATE(line.text)),
            "text before": locator.start,
            "text after": len(line.text) - locator.end,
            "agrees with tags": volume == claimed["volume"] if volume and "volume" in claimed else -1,
            "tagged parts": len(claimed),
        }
        for part, value in locator.parts.items():
            features = shared | {part: 1, "labelled": part in locator.labelled, "characters": len(value)}
            features |= {"is range": "-" in value, "span": _span(value), "has letters": not value[0].isdigit()}
            candidates.append(Candidate((part, value), f"page ({line.kind})", features, around.positions(line)))
    _compare(candidates)
    return candidates


def _is_tagged(reading: Reading) -> bool:
    return "citation" in reading.evidence.metadata.claims("volume")


def _with_label(line: Line) -> str:
    """The value of a pair, or a range that stands alone, as a line would give it."""
    if line.kind in PARTS and not read_locator(line.text):
        return f"{line.kind} {line.text}"
    return f"pages {line.text}" if _BARE_RANGE.fullmatch(line.text) and not MAY_HOLD_DATE(line.text) else line.text


def _compare(candidates: list[Candidate[Number]]) -> None:
    votes = Counter([_first(one.value) for one in candidates])
    cited = {
        _first(one.value) for one in candidates if "in: self-citation" in one.features or "in: cite" in one.features
    }
    earlier: Counter[str] = Counter()
    for one in candidates:
        part, first = one.value[0], _first(one.value)
        rivals = [count for other, count in votes.items() if other[0] == part and other != first]
        one.features |= {
            "votes": votes[first],
            "rivals": len(rivals),
            "rivals' votes": max(rivals, default=0),
            "is cited": first in cited if any(other[0] == part for other in cited) else -1,
            "earlier": earlier[part],
            "has range": any(_first(other.value) == first and "-" in other.value[1] for other in candidates),
        }
        earlier[part] += 1


def _first(number: Number) -> Number:
    return number[0], number[1].partition("-")[0].lstrip("0")


def _span(pages: str) -> int:
    first, _, last = pages.partition("-")
    return int(last) - int(first) if first.isdecimal() and last.isdecimal() else -1


def _number(value: str | None, part: str) -> str | None:
    """Without its label. Sites write 0 or -1 for an article that is in no issue yet."""
    if value and not value.isdigit() and (locator := read_locator(value[:200])):
        return locator.parts.get(part)
    return value if value and value.strip("0") and value != "-1" and len(value) < _LONGEST else None


def _page(value: str | None) -> str | None:
    if not value or value == "0" or len(value) >= _LONGEST:
        return None
    if " " in value and (locator := read_locator(value)):
        return locator.parts.get("pages")
    return value if DIGIT.search(value) or value.replace("-", "").isalnum() else None
