"""Volume, issue and pages: from metadata, or else the likeliest that the page's lines give."""

import re
from collections import Counter
from typing import Final

from scrapy_webextract.core.article import Article
from scrapy_webextract.core.features.columns import Features, named_bits
from scrapy_webextract.core.features.genre import CITING, WORK_TYPES
from scrapy_webextract.core.fields.citation.locator import (
    PARTS,
    YEAR,
    Locator,
    page_range,
    read_locator,
    western_digits,
)
from scrapy_webextract.core.fields.citation.scholarly import is_scholarly
from scrapy_webextract.core.fields.reading import Candidate, Reading
from scrapy_webextract.core.fields.surroundings import DIGIT, Line
from scrapy_webextract.core.text import tokens
from scrapy_webextract.core.text.dates import MAY_HOLD_DATE

Number = tuple[str, str]  # one of PARTS, and its value

_LEAST: Final = 0.4
_LONGEST: Final = 30  # characters
_MOST_MENTIONS: Final = 40
_MOST_IN_AN_ISSUE: Final = 2  # digits of an article's number
_BARE_RANGE: Final = re.compile(r"\d{1,5} ?[-–] ?\d{1,5}")
_OF_A_YEAR: Final = re.compile(rf"(\d\d?)/{YEAR}")
_OPENS_WITH_NUMBER: Final = re.compile(rf"(?!{YEAR})\d")


def read_numbers(reading: Reading, article: Article) -> None:
    claimed = claimed_numbers(reading)
    # Tags that give the volume and the pages would give the issue too.
    is_complete = "pages" in claimed and "citation" in reading.evidence.metadata.claims("volume")
    for part in PARTS:
        if part in reading.taught:
            value = reading.take(part, reading.taught[part], _LEAST)
        elif part in claimed:
            value = _take_claimed(reading, part, claimed[part])
        elif is_scholarly(reading) and not (is_complete and part == "issue"):
            value = _take_shown(reading, part)
        else:
            value = None
        setattr(article, part, value)
    if not article.pages and "pages" not in reading.taught and (place := _place_in_issue(reading)):
        article.pages = _take_claimed(reading, "pages", place)


def claimed_numbers(reading: Reading) -> dict[str, str]:
    metadata = reading.evidence.metadata
    numbers = {part: _number(metadata.claimed(part), part) for part in ("volume", "issue")}
    if not _place_in_issue(reading):
        numbers["pages"] = page_range(_page(metadata.claimed("pages")), _page(metadata.claimed("last_page")))
    return {part: western_digits(value) for part, value in numbers.items() if value}


def number_candidates(reading: Reading) -> list[Candidate[Number]]:
    around, claimed = reading.surroundings, claimed_numbers(reading)
    candidates: list[Candidate[Number]] = []
    for line in around.lines():
        if len(candidates) < _MOST_MENTIONS and (locator := locator_of(line)):
            of_line = around.describe(line) | _describe_line(line, locator, claimed)
            for part, value in locator.parts.items():
                features = of_line | _describe_value(value) | {part: 1, "labelled": part in locator.labelled}
                candidates.append(Candidate((part, value), f"page ({line.kind})", features, around.positions(line)))
    _compare(candidates)
    return candidates


def locator_of(line: Line) -> Locator | None:
    """The value of a pair is read with its label, and a range that stands alone as pages."""
    text = line.text
    locator = read_locator(text) if DIGIT.search(text) else None
    if line.kind in PARTS:
        is_one_of_several = locator and locator.labelled and _OPENS_WITH_NUMBER.match(text)  # "3 Issue: 2"
        return read_locator(f"{line.kind} {text}") if not locator or is_one_of_several else locator
    return read_locator(f"pages {text}") if _BARE_RANGE.fullmatch(text) and not MAY_HOLD_DATE(text) else locator


def _take_claimed(reading: Reading, part: str, value: str) -> str:
    source = next(iter(reading.evidence.metadata.claims(part)))
    return reading.from_page(part, value, f"metadata ({source})")


def _take_shown(reading: Reading, part: str) -> str | None:
    ranked = [one for one in reading.ranked("number", number_candidates) if one.value[0] == part]
    number = reading.take(part, ranked, _LEAST)
    return number[1] if number else _take_scripted(reading, part)


def _take_scripted(reading: Reading, part: str) -> str | None:
    """Only beside a lone DOI, since a player has a volume too."""
    metadata = reading.evidence.metadata
    if part != "volume" or metadata.scholarly_tags or not metadata.agreed("doi"):
        return None
    return reading.from_page(part, _number(metadata.agreed(part), part), "metadata (script)")


def _place_in_issue(reading: Reading) -> str | None:
    """Repositories tag an article's place in its issue as its first page. That number ends the address."""
    metadata = reading.evidence.metadata
    first = metadata.claimed("pages")
    if not first or len(first) > _MOST_IN_AN_ISSUE or metadata.claimed("last_page"):
        return None
    return first if (reading.evidence.page.url or "").rstrip("/").endswith(f"/{first}") else None


def _describe_line(line: Line, locator: Locator, claimed: dict[str, str]) -> Features:
    volume, words = locator.parts.get("volume"), tokens(line.text[: locator.start])
    features: Features = {
        "line has year": bool(MAY_HOLD_DATE(line.text)),
        "text before": locator.start,
        "text after": len(line.text) - locator.end,
        "agrees with tags": volume == claimed["volume"] if volume and "volume" in claimed else -1,
        "tagged parts": len(claimed),
        "after a periodical": bool(CITING.within(words) & CITING.bits["periodical"]),
        "around a name": bool(locator.name),
    }
    features |= {f"line has: {part}": 1 for part in locator.parts}
    return features | named_bits("after", WORK_TYPES.within(words), WORK_TYPES.bits)


def _describe_value(value: str) -> Features:
    first, _, last = value.partition("-")
    return {
        "characters": len(value),
        "is range": bool(last),
        "span": int(last) - int(first) if first.isdecimal() and last.isdecimal() else -1,
        "has letters": not value[0].isdigit(),
    }


def _compare(candidates: list[Candidate[Number]]) -> None:
    """Add how each number stands to the others."""
    votes = Counter([_first(one.value) for one in candidates])
    ranges = {_first(one.value) for one in candidates if one.features["is range"]}
    cited = {_first(one.value) for one in candidates if one.features.keys() & {"in: self-citation", "in: cite"}}
    cited_parts = {part for part, _ in cited}
    earlier: Counter[str] = Counter()
    for one in candidates:
        part, first = one.value[0], _first(one.value)
        rivals = [count for other, count in votes.items() if other[0] == part and other != first]
        one.features |= {
            "votes": votes[first],
            "rivals": len(rivals),
            "rivals' votes": max(rivals, default=0),
            "is cited": first in cited if part in cited_parts else -1,
            "earlier": earlier[part],
            "has range": first in ranges,
        }
        earlier[part] += 1


def _first(number: Number) -> Number:
    return number[0], number[1].partition("-")[0].lstrip("0")


def _number(value: str | None, part: str) -> str | None:
    """Without its label. Sites write 0 or -1 for an article that is in no issue yet."""
    if not value or not value.strip("0") or value == "-1":
        return None
    if not value.isdigit() and (locator := read_locator(value[:200])) and locator.labelled:
        return locator.parts.get(part)
    if part == "issue" and (numbered := _OF_A_YEAR.fullmatch(value)):
        return numbered[1]
    return value if len(value) < _LONGEST else None


def _page(value: str | None) -> str | None:
    if not value or value == "0" or len(value) >= _LONGEST:
        return None
    if " " in value and (locator := read_locator(value)):
        return locator.parts.get("pages")
    is_count = value[0].isdigit() and value.rstrip(".")[-1].isalpha() and " " in value  # "12 p."
    return value if not is_count and (DIGIT.search(value) or value.replace("-", "").isalnum()) else None
