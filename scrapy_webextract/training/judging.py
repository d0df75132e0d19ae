"""Whether a value is the expected one."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from scrapy_webextract.core.text import squeezed, tokens
from scrapy_webextract.core.text.names import same_person, usual_form
from scrapy_webextract.training.examples import Expected


def is_right(name: str, value: Any, expected: Expected) -> bool:
    wanted = expected[name]
    if not (value and wanted):
        return not value and not wanted
    if name == "author":
        lists = (wanted, expected.get("author_alt") or [])
        return any(len(value) == len(names) and all(map(is_named, value, names)) for names in lists)
    if name == "date":  # a finer date will do, unless it is padded
        return any(value == one or (value.startswith(one) and not value.endswith("-01")) for one in wanted)
    if name == "journal":  # a subtitle or an article may be missing
        shorter, longer = sorted((squeezed(value), squeezed(wanted)), key=len)
        return shorter in longer and len(shorter) >= 0.7 * len(longer)
    if name in ("volume", "issue", "pages"):  # a label may give only the first page
        got, want = (tokens(number.lstrip("0")) for number in (value, wanted))
        return got == want or (name == "pages" and got[:1] == want[:1] and min(len(got), len(want)) == 1)
    others = expected.get(f"{name}_alt") or []
    accepted = [wanted, *([others] if isinstance(others, str) else others)]
    if name == "body":
        return overlap(runs(tokens(value), 4), runs(tokens(wanted), 4)) >= 0.9
    size, least = (2, 0.95) if name == "title" else (12, 0.92)
    return any(overlap(runs(squeezed(value), size), runs(squeezed(one), size)) >= least for one in accepted)


def is_named(name: str, wanted: str) -> bool:
    return same_person(name, wanted) or same_person(name, usual_form(wanted))


def runs(items: Sequence[str], size: int) -> Counter[tuple[str, ...]]:
    """All runs of `size` items, or the whole if it is shorter."""
    return Counter(zip(*(items[start:] for start in range(min(size, len(items)))), strict=False))


def overlap(one: Counter[tuple[str, ...]], other: Counter[tuple[str, ...]]) -> float:
    return (one & other).total() / max(one.total(), other.total(), 1)
