"""What a user taught about one template. A lesson lies over the installed model, and speaks only on that template."""

from bisect import bisect
from contextlib import suppress
from dataclasses import dataclass
from typing import Final

from scrapy_webextract.core.features.prelabels import LABELS
from scrapy_webextract.core.model.crf import Crf
from scrapy_webextract.core.model.labelling import Labelling
from scrapy_webextract.core.model.rules import Rule
from scrapy_webextract.core.page import Document, LimitError, Page, build_page
from scrapy_webextract.core.page.lxml_tree import parse_by_lxml
from scrapy_webextract.core.page.template import kind_of, kinds_from, template_of

LABELLED_FIELDS: Final = ("status", "title", "author", "date", "abstract", "body")  # which a CRF may decide
RULED_FIELDS: Final = ("title", "journal", "volume", "issue", "pages")  # which rules may
_LEVELS: Final = (0.02, 0.2, 0.8)  # of the installed CRF's marginals
_LEAST_OF_LESSON: Final = 0.7  # shares of two templates that they must have in common
_LEAST_OF_PAGE: Final = 0.3
_LABEL_LENGTH: Final = 30  # characters


@dataclass(frozen=True)
class Lesson:
    template: frozenset[str]
    fields: list[str]  # those that its CRF decides
    crf: Crf
    rules: dict[str, list[Rule]]  # of a field's rules, the first that finds a value decides; if none does, it is empty
    knows_lxml: bool = False  # its places may be those of lxml's tree, as in a model of format 1


def likeness(taught: frozenset[str], template: frozenset[str]) -> float:
    """0 unless a page has most of a taught template, and is not mainly something else."""
    shared = len(taught & template)
    is_alike = shared > _LEAST_OF_LESSON * len(taught) and shared > _LEAST_OF_PAGE * len(template)
    return shared / len(taught) if is_alike else 0.0


def page_and_lessons(document: Document, lessons: list[Lesson]) -> tuple[Page, list[Lesson]]:
    """The page in the tree that its lessons were taught on, and those lessons, oldest first."""
    page = build_page(document)
    fit, own = _best_fit(page, lessons)
    if fit < 1 and not document.capture and (older := [lesson for lesson in lessons if lesson.knows_lxml]):
        with suppress(LimitError):
            other_page = build_page(document, parse_by_lxml)
            other_fit, others = _best_fit(other_page, older)
            if other_fit > fit:
                return other_page, others
    return page, own


def _best_fit(page: Page, lessons: list[Lesson]) -> tuple[float, list[Lesson]]:
    """The lessons of the taught template that fits best; of templates that fit equally, the latest."""
    template = template_of(page)
    best = max(lessons[::-1], key=lambda lesson: likeness(lesson.template, template), default=None)
    if best is None or not (fit := likeness(best.template, template)):
        return 0.0, []
    return fit, [lesson for lesson in lessons if lesson.template == best.template]


def place_attributes(labelling: Labelling) -> list[list[str]]:
    """Exactly where each block stands in its template."""
    chain: list[list[str]] = []
    before = ""
    for seen in labelling.seen:
        block = seen.block
        kinds, parent = kinds_from(block.node, 4), block.node.parent or block.node
        chain.append([
            *["path=" + "<".join(kinds[:depth]) for depth in (1, 2, 4)],
            *[f"around={kind}" for kind in kinds[1:]],
            *dict.fromkeys([f"inner={kind_of(node)}" for _, node in block.runs[:3] if node is not block.node]),
            f"rank={min(block.index - parent.start, 8)}:{'<'.join(kinds[:2])}",
            f"size={len(block.text).bit_length()}",
            f"first={seen.words[:1]}",
            f"date={seen.has_date}:{kinds[0]}",
            f"before={before}",
        ])  # fmt: skip
        before = block.text if len(block.text) < _LABEL_LENGTH else kinds[0]
    return chain


def lesson_attributes(labelling: Labelling) -> list[list[str]]:
    """Each block's place, and what the installed model makes of it."""
    chain = place_attributes(labelling)
    for attributes, marginals in zip(chain, labelling.marginals.tolist(), strict=True):
        levels = [bisect(_LEVELS, marginal) for marginal in marginals]
        attributes += [f"{label}={level}" for label, level in zip(LABELS, levels, strict=True) if level]
    return chain
