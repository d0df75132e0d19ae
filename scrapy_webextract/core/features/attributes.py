"""The attributes by which the CRF knows a block."""

from typing import Final

import numpy as np

from scrapy_webextract.core.features.columns import BIT_SETS, Column, Columns, Flags, shifted
from scrapy_webextract.core.features.evidence import Evidence
from scrapy_webextract.core.features.genre import CITING
from scrapy_webextract.core.features.hints import HINTS
from scrapy_webextract.core.features.observations import FULL_STOP, SHORT, Observation
from scrapy_webextract.core.features.pairs import PAIR_LABELS
from scrapy_webextract.core.page.model import ASIDE, FOOTER, HEADING, HIDDEN, NAV
from scrapy_webextract.core.text.words import CUES

MOST_CODES: Final = 64
_LENGTHS: Final = np.array((6, 14, 30, 60, 110, 200, 400, 900))
_SHARES: Final = np.array((0.003, 0.02, 0.08, 0.25, 0.5))
_DISTANCES: Final = np.array((-40, -10, -3, -1, 0, 1, 2, 3, 5, 9, 16, 40))
_AHEAD: Final = np.array((0, 2, 4, 8, 16, 40))
_LEANINGS: Final = np.array((-9, -6, -4, -2, 0, 2, 4))
_NAMINGS: Final = np.array((-24, -16, -8, 0, 8, 16))
_ODDS: Final = np.array((-3, -2, -1, 0, 1, 2, 3))
_FIFTHS: Final = np.array((0.2, 0.4, 0.6, 0.8))
_COUNTS: Final = np.array((1, 2, 3, 5, 9))
# Each layout feature's steps. What is not drawn lies below them all.
_LAYOUT_STEPS: Final = {
    name: np.array((-9000, *steps))
    for name, steps in {
        "font size": (0.8, 0.95, 1.05, 1.25, 1.6, 2.1),
        "font of largest in column": (0.5, 0.7, 0.9, 0.99),
        "font beside last": (-6, -1, 1, 6),
        "top": (100, 250, 500, 900, 1600),
        "weight": (600,),
        "region": (1, 2, 3),
        "band number": (0, 1, 2, 3, 5),
        "band's share of text": (0.02, 0.1, 0.3, 0.7),
        "band's blocks": (2, 4, 10),
        "place in band": (1, 2, 5),
        "bands before heaviest": (-1, 0, 1, 2, 4),
    }.items()
}
_LEADERS: Final = 3
_NAME_OF_A_SITE: Final = 1.5  # what a guess at the title loses for reading like one
_OF_A_SITE: Final = CITING["periodical repository"]
_FEW_WORDS: Final = 4
_FLAGS: Final = Flags([
    *[(name, BIT_SETS[name]) for name in ("within", "hint", "near", "far", "section")],
    *[(name, PAIR_LABELS) for name in ("value of", "long value of")],
    *[(name, CUES.bits) for name in ("cue", "long cue", "label", "opening", "long opening", "after label")],
])  # fmt: skip
_ABSTRACT_CUE: Final = CUES["abstract"]
_BY_CUES: Final = CUES["by author"]


class Attributes:
    """Three kinds, each with a column for all blocks: small numbers, flags and words. 0 and "" are no attribute."""

    def __init__(self, codes: Columns, flags: Column, words: list[tuple[str, list[str]]]) -> None:
        self.codes = codes
        self.flag_names = _FLAGS.names
        self.flags = flags
        self.words = words

    def spelt_out(self) -> list[list[str]]:
        """Each block's attributes, as the CRF is trained on them and as the model file names them."""
        spelt: list[list[str]] = [[] for _ in range(self.flags.shape[1])]
        for name, column in [*[(name, codes.astype(int).tolist()) for name, codes in self.codes.items()], *self.words]:
            for attributes, value in zip(spelt, column, strict=True):
                if value:
                    attributes.append(f"{name}={value}")
        for flag, position in np.argwhere(self.flags).tolist():
            spelt[position].append(self.flag_names[flag])
        return spelt


class Headline:
    """A first guess at the title, from which distances are measured."""

    def __init__(self, evidence: Evidence, words: Columns, known: int = -1) -> None:
        measures, bits, titles = evidence.measures, evidence.bits, evidence.structure.titles
        order = evidence.layout.order if evidence.layout else np.arange(len(evidence.seen))
        self.rank: Column = order.argsort()  # of each position, in reading order
        self.is_searched: Column = measures["index"] == (titles[0][0].index if titles else -1)
        announced = bits["hint"] & HINTS["author"] | bits["value of"] & PAIR_LABELS["author"]
        announced |= bits["opening"] & _BY_CUES * (measures["sentences"] == 0)
        self.is_signed: Column = (words["personal"] > 0.55) | (announced > 0)
        signed = self.is_signed[order]
        self.before_byline: Column = (shifted(signed, -1) | shifted(signed, -2))[self.rank]
        self.position = known if known >= 0 else self._guess(evidence, words, order)

    def _guess(self, evidence: Evidence, words: Columns, order: Column) -> int:
        measures, bits = evidence.measures, evidence.bits
        is_heading, is_long = bits["within"] & HEADING > 0, measures["length"] > SHORT
        is_titled = bits["value of"] & PAIR_LABELS["title"] > 0
        prose_before = (is_long & (measures["sentences"] > 0))[order].cumsum()[self.rank]
        score = (
            3 * measures["title match"] + 1.2 * (measures["tag"] == 0) + 1.5 * is_titled + 1.5 * words["topical"]
            + 0.5 * is_heading + 0.5 * self.is_searched + 0.4 * (bits["hint"] & HINTS["title"] > 0)
            + 0.8 * self.before_byline - 0.8 * (measures["words"] < 3) - 0.5 * (measures["ending"] == FULL_STOP)
            - 0.5 * (measures["link length"] > 0) - 1.5 * (bits["within"] & (HIDDEN | NAV | ASIDE | FOOTER) > 0)
            + np.clip(0.1 * words["titling"] + 0.4 * words["spelt as title"], -1.5, 1)
            - 0.3 * np.minimum(prose_before, 5) - 9 * (is_long | (measures["is label"] > 0))
        )  # fmt: skip
        if evidence.layout:
            score += 1.2 * (evidence.layout.columns["font of largest in column"] > 0.95)
        leaders: list[int] = (-score).argsort(kind="stable")[:_LEADERS].tolist()
        return max(
            leaders,
            key=lambda position: float(score[position]) - _NAME_OF_A_SITE * _names_a_site(evidence.seen[position]),
        )


def _names_a_site(seen: Observation) -> bool:
    return len(seen.words) < 10 and bool(CITING.within(seen.words) & _OF_A_SITE)


def block_attributes(evidence: Evidence, words: Columns, headline: Headline, is_paper: bool) -> Attributes:
    bits, is_label = evidence.bits, evidence.measures["is label"] > 0
    is_long = evidence.measures["length"] >= _LENGTHS[4]
    labels, openings, cues = bits["opening"] * is_label, bits["opening"] * ~is_label, bits["cue"] & ~bits["opening"]
    flags = _FLAGS.of((
        bits["within"], bits["hint"], bits["near"], bits["far"] & ~bits["near"], bits["section"],
        bits["value of"] * ~is_long, bits["value of"] * is_long, cues * ~is_long, cues * is_long, labels,
        openings * ~is_long, openings * is_long, shifted(labels, 1),
    ))  # fmt: skip
    codes = _of_text(evidence, words, headline, is_long) | _of_position(evidence, headline, is_long, is_paper)
    for name, steps in _LAYOUT_STEPS.items() if evidence.layout else ():
        assert evidence.layout
        level = _level(steps, evidence.layout.columns[name])
        codes[name] = (2 * level + is_long) * (level > 0)
    return Attributes(codes, flags, _words(evidence))


def _of_text(evidence: Evidence, words: Columns, headline: Headline, is_long: Column) -> Columns:
    measures = evidence.measures
    size, people = _level(_LENGTHS, measures["length"]), _level(_FIFTHS, words["personal"])
    is_line, is_topical = (size > 1) & (size < 7), words["topic words"] > 1
    distance = headline.rank - headline.rank[headline.position]
    topical = 1 + 4 * _level(_FIFTHS, words["topical"]) + 2 * (words["topic words"] > 3)
    return {
        "tag and size": 1 + 3 * measures["tag"] + size // 3,
        "size and links": 1 + 4 * size + 3 * measures["link length"] // measures["length"],
        "ending": 1 + 2 * measures["ending"] + (size > 3),
        "continues": measures["continues"],
        "leaning": 1 + 2 * _level(_LEANINGS, words["leaning"]) + is_long,
        "titling": is_line * (1 + _level(_LEANINGS, words["titling"])),
        "spelt as title": (size < 6) * (1 + _level(_ODDS, words["spelt as title"])),
        "spelt as byline": 1 + 2 * _level(_ODDS, words["spelt as byline"]) + (abs(distance - 2) < 5),
        "spelt as name": (size < 4) * (1 + _level(_ODDS, words["spelt as name"])),
        "spelt as date": measures["has date"] * (1 + _level(_ODDS, words["spelt as date"])),
        "spelt as abstract": is_long * (1 + _level(_ODDS, words["spelt as abstract"])),
        "spelt as body": 1 + 2 * _level(_ODDS, words["spelt as body"]) + is_long,
        "places": (words["places"] > 0) * (1 + (people > 1) + 2 * is_long),
        "naming": 1 + _level(_NAMINGS, words["naming"]),
        "outer naming": 1 + _level(_NAMINGS, words["outer naming"]),
        "searched title": headline.is_searched,
        "date": measures["has date"] * (1 + size // 2 * 2 + (measures["digits"] > 0.2)),
        "people and commas": (people > 0) * (3 * people + np.minimum(measures["commas"], 2)),
        "people after title": (people > 0) * (2 * people + ((distance > 0) & (distance < 6))),
        "topical": (is_topical & (size < 7)) * (topical + (measures["ending"] == FULL_STOP)),
        "before byline": (is_line & headline.before_byline) * (1 + 2 * headline.is_signed + is_topical),
        "title match": (measures["title match"] > 0.4) * (6 * measures["title match"]),
        "names author": measures["names author"] * (1 + is_long),
    }


def _of_position(evidence: Evidence, headline: Headline, is_long: Column, is_paper: bool) -> Columns:
    measures, bits, root, rank = evidence.measures, evidence.bits, evidence.structure.root, headline.rank
    path, index, length = measures["path"].astype(np.intp), measures["index"], measures["length"]
    prose = length - measures["link length"]
    distance = rank - rank[headline.position]
    is_named = (length > 200) & ((bits["hint"] | bits["near"]) & HINTS["abstract"] > 0)
    is_headed = (bits["opening"] & _ABSTRACT_CUE > 0) & (measures["link length"] == 0)
    abstracts = rank[(is_named | is_headed) & (distance > 0)]
    is_paragraph = (prose > 200) & (distance > 0)
    paragraphs = np.sort(rank[is_paragraph])
    kind = 2 * is_paper + is_long
    codes = {
        "distance": 1 + 4 * _level(_DISTANCES, distance) + kind,
        "share of prose": 1 + 2 * _level(_SHARES, np.bincount(path, prose)[path] / (prose.sum() + 1)) + is_paper,
        "described": measures["described"] * (1 + is_paper),
        # An abstract without a heading is among the first paragraphs of a paper's page, and they are few.
        "paragraph": is_paragraph * (1 + 2 * _level(_COUNTS, paragraphs.searchsorted(rank)) + is_paper),
        "paragraphs": is_paragraph * (1 + 4 * _level(_COUNTS, len(paragraphs)) + 2 * is_paper + (len(abstracts) > 0)),
    }
    if root:
        codes["body root"] = 1 + 4 * ((index >= root.start).astype(int) + (index >= root.end)) + kind
    if len(abstracts):
        codes["before abstract"] = 1 + 2 * _level(_AHEAD, abstracts.min() - rank) + is_long
    return codes


def _words(evidence: Evidence) -> list[tuple[str, list[str]]]:
    own = [seen.words if len(seen.words) <= _FEW_WORDS else seen.words[:1] for seen in evidence.seen]
    classes = [seen.place.words for seen in evidence.seen]
    outer = [seen.place.outer_words for seen in evidence.seen]
    slots = (("first", own, 0), ("word", own, 1), ("word", own, 2), ("class", classes, 0), ("class", classes, 1),
             ("class", classes, 2), ("parent", outer, 0), ("parent", outer, 1))  # fmt: skip
    return [(name, [words[at] if len(words) > at else "" for words in lists]) for name, lists, at in slots]


def _level(steps: Column, values: Column | int) -> Column:
    return np.asarray(steps.searchsorted(values, "right"))
