"""The attributes by which the CRF knows a block."""

from bisect import bisect
from collections import Counter
from functools import lru_cache

from scrapy_webextract.label.clues import Clue
from scrapy_webextract.label.evidence import Evidence
from scrapy_webextract.page import Block

_LENGTHS = (6, 14, 30, 60, 110, 200, 400, 900)
_SHARES = (0.003, 0.02, 0.08, 0.25, 0.5)
_DISTANCES = (-40, -10, -3, -1, 0, 1, 2, 3, 5, 9, 16, 40)
_SIZES = (0.8, 0.95, 1.05, 1.25, 1.6, 2.1)
_TOPS = (100, 250, 500, 900, 1600)
_FEW_WORDS = 6


def block_attributes(evidence: Evidence) -> list[list[str]]:
    clues, structure = evidence.clues, evidence.structure
    prose: Counter[int] = Counter()
    for clue in clues:
        prose[clue.place.path] += len(clue.block.text) - clue.block.link_length
    all_prose = prose.total() or 1
    root = range(structure.root.start, structure.root.end) if structure.root else None
    searched_title = structure.titles[0][0] if structure.titles else None
    anchor = _likeliest_title(clues, searched_title)
    by_path: dict[int, list[str]] = {}
    sequence = []
    label_before = 0
    for position, clue in enumerate(clues):
        block, place, words = clue.block, clue.place, clue.words
        length = len(block.text)
        size = bisect(_LENGTHS, length)
        if (of_path := by_path.get(place.path)) is None:
            of_path = by_path[place.path] = [f"share={bisect(_SHARES, prose[place.path] / all_prose)}"]
        attributes = [
            *of_path,
            *_of_shape(block.node.tag, size, 3 * block.link_length // length, clue.ending, block.continues),
            *_of_place(clue.own, place.near, place.far, clue.within, place.words, place.parent_words),
            _distance(bisect(_DISTANCES, position - anchor), size > 4),
        ]
        if words:
            attributes.append("first=" + words[0])
            if len(words) <= _FEW_WORDS:
                attributes += ["word=" + word for word in words[1:]]
        if clue.cues or clue.section or label_before:
            attributes += _of_cues(clue.cues, clue.opening, clue.is_label, clue.section, label_before, size > 4)
        if root is not None:
            attributes.append(_ROOT[(block.index >= root.start) + (block.index >= root.stop)][size > 4])
            if block is searched_title:
                attributes.append("searched-title")
        if clue.has_date:
            attributes.append(f"date:{size // 2}:{clue.digit_share > 0.2:d}")
        if clue.name_share > 0.2:
            attributes.append(f"names={clue.name_share > 0.65:d}:{min(clue.commas, 2)}")
        if clue.title_match > 0.4:
            attributes.append(f"title-match={int(clue.title_match * 6)}")
        if clue.in_description:
            attributes.append(f"described:{evidence.claims.is_scholarly:d}")
        if clue.names_author:
            attributes.append(f"names-author:{size > 4:d}")
        if size > 4 and evidence.claims.is_scholarly:
            attributes.append("scholarly")
        if block.box:
            attributes += _of_layout(block, evidence)
        sequence.append(attributes)
        label_before = clue.opening if clue.is_label else 0
    return sequence


_ROOT = [(f"root={where}", f"root={where}:long") for where in ("before", "in", "after")]


def _likeliest_title(clues: list[Clue], searched: Block | None) -> int:
    scores = [2 * clue.title_match + (clue.block.node.tag == "h1") + 0.9 * (clue.block is searched) for clue in clues]
    return scores.index(max(scores)) if scores else 0


def _bits(prefix: str, bits: int) -> list[str]:
    return [f"{prefix}{bit}" for bit in range(bits.bit_length()) if bits >> bit & 1]


@lru_cache(maxsize=100)
def _distance(bucket: int, is_long: bool) -> str:
    return f"distance={bucket}:{is_long:d}"


@lru_cache(maxsize=8192)
def _of_shape(tag: str, size: int, links: int, ending: int, continues: bool) -> list[str]:
    return [
        f"tag={tag}:{size // 3}",
        f"size={size}:{links}",
        f"ending={ending}:{size > 3:d}",
        *["continues"] * continues,
    ]


@lru_cache(maxsize=8192)
def _of_place(
    own: int, near: int, far: int, within: int, words: tuple[str, ...], parent_words: tuple[str, ...]
) -> list[str]:
    return [
        *_bits("own", own),
        *_bits("near", near),
        *_bits("far", far & ~near),
        *_bits("within", within),
        *("class=" + word for word in words[:3]),
        *("parent=" + word for word in parent_words[:3]),
    ]


@lru_cache(maxsize=8192)
def _of_cues(cues: int, opening: int, is_label: bool, section: int, label_before: int, is_long: bool) -> list[str]:
    return [
        *_bits("long-cue" if is_long else "cue", cues & ~opening),
        *_bits("label" if is_label else "long-opening" if is_long else "opening", opening),
        *_bits("section", section),
        *_bits("after-label", label_before),
    ]


def _of_layout(block: Block, evidence: Evidence) -> list[str]:
    assert block.box
    size = bisect(_SIZES, block.font_size / (evidence.text_size or 1))
    attributes = [f"font={size}:{block.font_weight >= 600:d}", f"top={bisect(_TOPS, block.box[1])}"]
    if evidence.segmentation:
        attributes.append(f"region={evidence.segmentation.region_of.get(block.index)}:{block.lines > 1:d}")
    return attributes
