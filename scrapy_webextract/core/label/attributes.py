"""The attributes by which the CRF knows a block."""

from bisect import bisect
from functools import lru_cache

from scrapy_webextract.core.label.clues import Clue
from scrapy_webextract.core.label.evidence import Evidence
from scrapy_webextract.core.label.hints import HINTS
from scrapy_webextract.core.label.wording import Wording
from scrapy_webextract.core.page import Block
from scrapy_webextract.core.page.model import ASIDE, FOOTER, HEADING, HIDDEN, NAV
from scrapy_webextract.core.text.words import CUES

_LENGTHS = (6, 14, 30, 60, 110, 200, 400, 900)
_SHARES = (0.003, 0.02, 0.08, 0.25, 0.5)
_DISTANCES = (-40, -10, -3, -1, 0, 1, 2, 3, 5, 9, 16, 40)
_AHEAD = (0, 2, 4, 8, 16, 40)
_SIZES = (0.8, 0.95, 1.05, 1.25, 1.6, 2.1)
_TOPS = (100, 250, 500, 900, 1600)
_LEANINGS = (-9, -6, -4, -2, 0, 2, 4)
_ACADEMIC = (-4, -2, 0, 2, 4)
_FEW_WORDS = 4
_ABSTRACT_CUE, _TITLE_CUE, _BY_CUES = CUES["abstract"], CUES["title"], CUES["by author"]
_ABSTRACT_HINT, _TITLE_HINT, _AUTHOR_HINT = HINTS["abstract"], HINTS["title"], HINTS["author"]


def block_attributes(evidence: Evidence, wording: list[Wording]) -> list[list[str]]:
    clues, structure, is_scholarly = evidence.clues, evidence.structure, evidence.is_scholarly
    prose: dict[int, int] = {}
    for clue in clues:
        prose[clue.place.path] = prose.get(clue.place.path, 0) + len(clue.block.text) - clue.block.link_length
    all_prose = sum(prose.values()) or 1
    share = {path: bisect(_SHARES, length / all_prose) for path, length in prose.items()}
    root = structure.root
    searched = structure.titles[0][0] if structure.titles else None
    signed = [_looks_signed(clue, words) for clue, words in zip(clues, wording, strict=True)]
    anchor = _likeliest_title(clues, wording, signed, searched)
    abstract = next((p for p, clue in enumerate(clues) if p > anchor and _opens_abstract(clue)), None)
    academic = f"academic={bisect(_ACADEMIC, wording[0].academic)}:{is_scholarly:d}" if clues else ""
    sequence = []
    label_before = 0
    for position, (clue, told) in enumerate(zip(clues, wording, strict=True)):
        block, place, words = clue.block, clue.place, clue.words
        length = len(block.text)
        size = bisect(_LENGTHS, length)
        attributes = [
            *_of_shape(block.node.tag, size, 3 * block.link_length // length, clue.ending, block.continues),
            *_of_place(clue.own, place.near, place.far, clue.within, place.words, place.outer_words[:2]),
            *_of_position(
                bisect(_DISTANCES, position - anchor),
                -1 if abstract is None else bisect(_AHEAD, abstract - position),
                (block.index >= root.start) + (block.index >= root.end) if root else -1,
                share[place.path],
                size > 4,
            ),
        ]
        attributes += _of_leanings(bisect(_LEANINGS, told.leaning), told.naming // 8, told.outer_naming // 8, size > 4)
        if size > 4:
            attributes.append(academic)
        if words:
            attributes.append("first=" + words[0])
            if len(words) <= _FEW_WORDS:
                attributes += ["word=" + word for word in words[1:]]
        if clue.cues or clue.section or label_before:
            attributes += _of_cues(clue.cues, clue.opening, clue.is_label, clue.section, label_before, size > 4)
        if block is searched:
            attributes.append("searched-title")
        if clue.has_date:
            attributes.append(f"date:{size // 2}:{clue.digit_share > 0.2:d}")
        if told.personal > 0.2:
            attributes += _of_people(int(told.personal * 5), min(clue.commas, 2), 0 < position - anchor < 6)
        if told.topic_words > 1 and size < 7:
            attributes.append(f"topical={int(told.topical * 4)}:{told.topic_words > 3:d}:{clue.ending == 1:d}")
        if 1 < size < 7 and True in signed[position + 1 : position + 3]:
            attributes.append(f"before-byline:{signed[position]:d}:{told.topic_words > 1:d}")
        if clue.title_match > 0.4:
            attributes.append(f"title-match={int(clue.title_match * 6)}")
        if clue.in_description:
            attributes.append(f"described:{is_scholarly:d}")
        if clue.names_author:
            attributes.append(f"names-author:{size > 4:d}")
        if block.box:
            attributes += _of_layout(block, evidence)
        sequence.append(attributes)
        label_before = clue.opening if clue.is_label else 0
    return sequence


def _looks_signed(clue: Clue, wording: Wording) -> bool:
    return bool(wording.personal > 0.55 or clue.own & _AUTHOR_HINT or (clue.opening & _BY_CUES and not clue.sentences))


def _opens_abstract(clue: Clue) -> bool:
    if len(clue.block.text) > 200 and (clue.own | clue.place.near) & _ABSTRACT_HINT:
        return True
    return bool(clue.opening & _ABSTRACT_CUE and not clue.block.link_length)


def _likeliest_title(clues: list[Clue], wording: list[Wording], signed: list[bool], searched: Block | None) -> int:
    """A first guess, from which the CRF measures distances."""
    best, best_score, prose_before = 0, 0.0, 0
    for position, clue in enumerate(clues):
        block = clue.block
        if len(block.text) > 300:
            prose_before += bool(clue.sentences)
        elif not clue.is_label and (clue.within & HEADING or clue.title_match or wording[position].topic_words > 1):
            score = (
                3 * clue.title_match
                + 1.2 * (block.node.tag == "h1")
                + 0.5 * bool(clue.within & HEADING)
                + 0.5 * (block is searched)
                + 0.4 * bool(clue.own & _TITLE_HINT)
                + 1.5 * bool(clue.opening & _TITLE_CUE)
                + 1.5 * wording[position].topical
                + 0.8 * (True in signed[position + 1 : position + 4])
                - 0.8 * (len(clue.words) < 3)
                - 0.5 * (clue.ending == 1)
                - 0.5 * bool(block.link_length)
                - 1.5 * bool(clue.within & (HIDDEN | NAV | ASIDE | FOOTER))
                - 0.3 * min(prose_before, 5)
            )
            if score > best_score:
                best, best_score = position, score
    return best


def _bits(prefix: str, bits: int) -> list[str]:
    return [f"{prefix}{bit}" for bit in range(bits.bit_length()) if bits >> bit & 1]


@lru_cache(maxsize=4096)
def _of_position(distance: int, before_abstract: int, root: int, share: int, is_long: bool) -> list[str]:
    attributes = [f"distance={distance}:{is_long:d}", f"share={share}", f"root={root}:{is_long:d}"]
    return attributes + [f"before-abstract={before_abstract}:{is_long:d}"] * (before_abstract >= 0)


@lru_cache(maxsize=4096)
def _of_leanings(wording: int, naming: int, outer_naming: int, is_long: bool) -> list[str]:
    return [f"leaning={wording}:{is_long:d}", f"naming={naming}", f"outer-naming={outer_naming}"]


@lru_cache(maxsize=64)
def _of_people(level: int, commas: int, follows_title: bool) -> list[str]:
    return [f"people={level}:{commas}", f"people-after-title={level}:{follows_title:d}"]


@lru_cache(maxsize=4096)
def _of_shape(tag: str, size: int, links: int, ending: int, continues: bool) -> list[str]:
    attributes = [f"tag={tag}:{size // 3}", f"size={size}:{links}", f"ending={ending}:{size > 3:d}"]
    return attributes + ["continues"] * continues


@lru_cache(maxsize=4096)
def _of_place(
    own: int, near: int, far: int, within: int, words: tuple[str, ...], parent_words: tuple[str, ...]
) -> list[str]:
    return [
        *_bits("own", own),
        *_bits("near", near),
        *_bits("far", far & ~near),
        *_bits("within", within),
        *["class=" + word for word in words[:3]],
        *["parent=" + word for word in parent_words],
    ]


@lru_cache(maxsize=4096)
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
