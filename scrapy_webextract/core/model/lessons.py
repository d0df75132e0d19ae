"""A user's CRF over the shipped one's marginals. It speaks only on pages of the template that it was taught."""

import re
from bisect import bisect
from itertools import islice

from scrapy_webextract.core.features.prelabels import LABELS
from scrapy_webextract.core.label.model import Lesson
from scrapy_webextract.core.model.labelling import Labelling
from scrapy_webextract.core.page import Block, Node, Page

_NUMBERS = re.compile(r"\d+")
_SERIAL_NUMBERS = re.compile(r"\d{3,}")
_LOOKS = ("align", "bgcolor", "color", "size")  # all that tells the parts of an old site apart
_LEAST_LIKENESS = 0.7
_PROBABILITIES = (0.02, 0.2, 0.8)


def template_of(page: Page) -> frozenset[str]:
    """The kinds of block-level element on a page, each with its parent's."""
    pairs = {"<".join(_kinds(node, 2)) for node in page.nodes if node.holder is node and node.parent}
    return frozenset(_NUMBERS.sub("", pair) for pair in pairs)


def likeness(taught: frozenset[str], template: frozenset[str]) -> float:
    """0 unless a page has most of a taught template, and is not mainly something else."""
    shared = len(taught & template)
    return shared / len(taught) if shared > _LEAST_LIKENESS * len(taught) and shared > 0.3 * len(template) else 0


def lesson_for(page: Page, lessons: list[Lesson]) -> Lesson | None:
    """The lesson that fits best; of equals, the latest."""
    if not lessons:
        return None
    template = template_of(page)
    best = max(reversed(lessons), key=lambda lesson: likeness(lesson.template, template))
    return best if likeness(best.template, template) else None


def lesson_attributes(labelling: Labelling) -> list[list[str]]:
    """Exactly where each block stands in its template, beside what the shipped model makes of it."""
    sequence = []
    before = ""
    for clue, marginals in zip(labelling.clues, labelling.marginals.tolist(), strict=True):
        block = clue.block
        kinds = _kinds(block.node, 4)
        parent = block.node.parent or block.node
        levels = [bisect(_PROBABILITIES, marginal) for marginal in marginals]
        sequence.append([
            *(f"{label}={level}" for label, level in zip(LABELS, levels, strict=True) if level),
            *("path=" + "<".join(kinds[:depth]) for depth in (1, 2, 4)),
            *(f"around={kind}" for kind in kinds[1:]),
            *{f"inner={_kind(node)}" for _, node in block.runs[:3] if node is not block.node},
            f"rank={min(block.index - parent.start, 8)}:{'<'.join(kinds[:2])}",
            f"size={len(block.text).bit_length()}",
            f"first={clue.words[:1]}",
            f"date={clue.has_date}:{kinds[0]}",
            f"before={before}",
        ])  # fmt: skip
        before = block.text if len(block.text) < 30 else kinds[0]
    return sequence


def place_of(block: Block) -> str:
    return "<".join(_kinds(block.node, 2))


def _kinds(node: Node, count: int) -> list[str]:
    # A browser adds tbody, and a lesson has to hold with and without one.
    return [_kind(one) for one in islice((one for one in node.lineage() if one.tag != "tbody"), count)]


def _kind(node: Node) -> str:
    get = node.attrs.get
    classes, name = _SERIAL_NUMBERS.sub("", get("class", "")[:60]), _NUMBERS.sub("", get("id", "")[:40])
    return f"{node.tag}.{classes}#{name}{''.join(get(look, '')[:10] for look in _LOOKS)}"
