"""Features of all of a page's blocks at once: a named column for each."""

from collections.abc import Iterable, Sequence
from typing import Any, Final, TypeAlias

import numpy as np
from numpy.typing import NDArray

from scrapy_webextract.core.features.hints import HINTS
from scrapy_webextract.core.features.observations import Observation
from scrapy_webextract.core.features.pairs import PAIR_LABELS
from scrapy_webextract.core.page import model
from scrapy_webextract.core.text.words import CUES

Column: TypeAlias = NDArray[Any]  # or several, as the rows of a matrix
Columns = dict[str, Column]
Features = dict[str, float]  # of one thing; one that is absent is 0

TAGS: Final = ("h1", "h2", "h3", "h4", "h5", "h6", "p", "li", "tr", "td", "dd", "div", "dt", "figcaption", "pre")
_TAG_CODES: Final = {tag: code for code, tag in enumerate(TAGS)}
_MEASURES: Final = (
    "index", "path", "length", "link length", "depth", "tag", "ending", "has date", "capitals", "initials", "marks",
    "digits", "sentences", "commas", "title match", "described", "names author", "skipped before", "is label",
    "continues", "runs", "words", "value number",
)  # fmt: skip
WITHIN: Final = {
    name: getattr(model, name.upper())
    for name in """link bold italic code pre heading list table quote figure caption button form nav header footer
    aside article main dialog time small hidden formula note""".split()  # noqa: SIM905
}
# Sets of bits, each with the names of its bits.
BIT_SETS: Final[dict[str, dict[str, int]]] = {
    "within": WITHIN, "hint": HINTS, "near": HINTS, "far": HINTS,
    "cue": CUES.bits, "opening": CUES.bits, "section": CUES.bits, "value of": PAIR_LABELS,
}  # fmt: skip


class Flags:
    """Turns columns of bits into a named row for each bit."""

    def __init__(self, sets: Sequence[tuple[str, dict[str, int]]]) -> None:
        self.names = [f"{prefix}: {name}" for prefix, bits in sets for name in bits]
        self._rows = np.array(
            [64 * n + bit.bit_length() - 1 for n, (_, bits) in enumerate(sets) for bit in bits.values()]
        )

    def of(self, columns: Iterable[Column]) -> Column:
        packed = np.array(list(columns), "<i8").T.copy()
        flags: Column = np.unpackbits(packed.view(np.uint8), axis=1, bitorder="little").T[self._rows]
        return flags


def measures(observations: list[Observation]) -> Columns:
    values: list[Any] = []
    for seen in observations:
        block = seen.block
        values += (
            block.index, seen.place.path, seen.length, block.link_length, block.node.depth,
            _TAG_CODES.get(block.node.tag, len(TAGS)), seen.ending, seen.has_date, seen.capitals, seen.initials,
            seen.marks, seen.digit_share, seen.sentences, seen.commas, seen.title_match, seen.in_description,
            seen.names_author, seen.skipped_before, seen.is_label, block.continues, len(block.runs), len(seen.words),
            seen.pair.number if seen.pair else -1,
        )  # fmt: skip
    return _named(_MEASURES, values, np.float32)


def bit_sets(observations: list[Observation]) -> Columns:
    values: list[Any] = []
    for seen in observations:
        place = seen.place
        values += (seen.within, seen.hints, place.near, place.far, seen.cues, seen.opening, seen.section, seen.labels)
    return _named(tuple(BIT_SETS), values, np.int64)


def shifted(column: Column, by: int) -> Column:
    """The value of the block that is `by` places earlier."""
    moved = np.zeros(column.shape, column.dtype)
    if by > 0:
        moved[..., by:] = column[..., :-by]
    else:
        moved[..., :by] = column[..., -by:]
    return moved


def named_bits(prefix: str, bits: int, names: dict[str, int]) -> Features:
    return {f"{prefix}: {name}": 1.0 for name, bit in names.items() if bits & bit} if bits else {}


def _named(names: Sequence[str], values: list[Any], kind: Any) -> Columns:
    return dict(zip(names, np.fromiter(values, kind, len(values)).reshape(-1, len(names)).T.copy(), strict=True))
