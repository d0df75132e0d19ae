"""The second pass's view of each block: its own clues, the CRF's marginals, and those of the blocks around it."""

from collections.abc import Sequence
from itertools import accumulate, chain
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from scrapy_webextract.core.label.crf import Floats
from scrapy_webextract.core.label.evidence import Evidence
from scrapy_webextract.core.label.hints import HINTS
from scrapy_webextract.core.label.prelabels import ABSTRACT, AFTER, BODY, BYLINE, DATE, LABELS, TITLE
from scrapy_webextract.core.label.wording import Wording
from scrapy_webextract.core.page import Node
from scrapy_webextract.core.page.model import ARTICLE, ASIDE, FORM, HIDDEN, LIST, MAIN, TABLE, WITHIN_BITS
from scrapy_webextract.core.text.words import CUES

_TAGS = {tag: code for code, tag in enumerate(("h1", "h2", "h3", "h4", "h5", "h6", "p", "li", "tr", "td", "dd", "div"))}
_REGIONS = {"above": 1, "main": 2, "beside": 4, "below": 3}
_FRAMES = np.array([ARTICLE, MAIN, ASIDE, FORM, HIDDEN, LIST, TABLE])
_SECTION_CUES, _LABEL_CUES, _PAGE_CUES = (np.array([CUES[name] for name in names])[:, None] for names in (
    ("abstract", "keywords", "highlights", "references", "back", "introduction", "part", "comments", "related"),
    ("abstract", "by author", "editor", "published", "updated history", "credit source", "title", "related"),
    ("cite", "issue", "affiliation", "keywords", "history", "comments"),
))  # fmt: skip
_WIDTHS = (WITHIN_BITS, len(HINTS), len(HINTS), len(HINTS), len(CUES.bits), len(CUES.bits))
_BIT_COLUMNS = np.concatenate([64 * field + np.arange(width) for field, width in enumerate(_WIDTHS)])
Column = NDArray[Any]  # or several, as the rows of a matrix


def context_matrix(evidence: Evidence, wording: list[Wording], marginals: Floats) -> Floats:
    """One row for each clue. The model knows the columns by position."""
    clues = evidence.clues
    facts = _table([
        (c.block.index, c.place.path, len(c.block.text), c.block.link_length, c.block.node.depth,
         _TAGS.get(c.block.node.tag, 12), c.ending, c.has_date, c.capitals, c.initials, c.marks, c.digit_share,
         c.sentences, c.commas, c.title_match, c.in_description, c.names_author, c.skipped_before, c.is_label,
         c.block.continues, len(c.block.runs), len(c.words), *told)
        for c, told in zip(clues, wording, strict=True)
    ], np.float32).T  # fmt: skip
    flags = _table([(c.within, c.own, c.place.near, c.place.far, c.cues, c.opening, c.section) for c in clues], "<i8")
    index, path, length, link_length, depth, tag = facts[:6]
    labels = flags[:, 5] * facts[18].astype(np.int64)
    title = int(marginals[:, TITLE].argmax())
    body, abstract, links = marginals[:, BODY], marginals[:, ABSTRACT], link_length / length
    of_neighbours = np.vstack((marginals.T[TITLE:], length, links, tag, facts[[6, 17, 26, -1]]))
    # What the article's own frame is called says nothing about a block inside it.
    usual = flags[(body * length).argmax()]
    flags[:, 3] &= ~(usual[1] | usual[3])
    unusual = (flags[:, :1] ^ usual[0]) & _FRAMES > 0
    columns = [
        length, links, facts[4:], marginals.T, unusual.T,
        flags[:, 6] & _SECTION_CUES > 0,
        _shifted(labels & _LABEL_CUES > 0, 1),
        *(_shifted(of_neighbours, by) for by in (-1, 1)),
        *(_shifted(body, by) for by in (-2, 2)),
        *(_shifted(path, by) == path for by in (-1, 1)),
        *(_shifted(depth, by) - depth for by in (-1, 1)),
        *_of_position(length, marginals, title),
        *_of_kin(path.astype(np.intp), length, body, abstract),
        *_of_containers(evidence, _Sums(index, length, link_length, marginals), int(index[title]), body * length),
        *_of_repeats(evidence),
        _of_page(evidence, marginals, length, labels),
        ((flags[:, 4] & _PAGE_CUES > 0) & (length < 150)).sum(axis=1)[:, None],
        *_of_layout(evidence, title, body * length),
        np.unpackbits(flags.view(np.uint8), axis=1, bitorder="little")[:, _BIT_COLUMNS].T,
    ]  # fmt: skip
    heights = [len(column) if column.ndim == 2 else 1 for column in columns]
    matrix = np.empty((sum(heights), len(clues)), np.float32)
    for column, height, end in zip(columns, heights, accumulate(heights), strict=True):
        matrix[end - height : end] = column
    return matrix.T


def _table(rows: Sequence[tuple[float, ...]], kind: DTypeLike) -> Column:
    return np.fromiter(chain.from_iterable(rows), kind, len(rows) * len(rows[0])).reshape(len(rows), -1)


def _shifted(column: Column, by: int) -> Floats:
    """The value of the block that is `by` places earlier."""
    shifted = np.zeros(column.shape, np.float32)
    if by > 0:
        shifted[..., by:] = column[..., :-by]
    else:
        shifted[..., :by] = column[..., -by:]
    return shifted


def _of_position(length: Floats, marginals: Floats, title: int) -> list[Column]:
    body, abstract = marginals[:, BODY], marginals[:, ABSTRACT]
    position = np.arange(len(length))
    body_before, text_before, abstract_before = np.cumsum((body * length, length, abstract * length), axis=1)
    is_prose = (body > 0.5) & (length > 80)
    last_prose = np.maximum.accumulate(np.where(is_prose, position, -1000))
    next_prose = np.minimum.accumulate(np.where(is_prose, position, len(length) + 1000)[::-1])[::-1]
    window = np.zeros((len(LABELS) - TITLE, len(length) + 11), np.float32)
    window[:, 6:-5] = marginals.T[TITLE:]
    window = window.cumsum(axis=1)
    return [
        position - title,
        text_before - length - text_before[title],
        body_before - body * length,
        body_before[-1] - body_before,
        body_before / (body_before[-1] + 1),
        abstract_before - abstract * length,
        abstract_before[-1] - abstract_before,
        position / len(length),
        position - _shifted(last_prose, 1),
        _shifted(next_prose, -1) - position,
        position - abstract.argmax(),
        window[:, 5:-6] - window[:, :-11],
        window[:, 11:] - window[:, 6:-5],
    ]


def _of_kin(path: NDArray[np.intp], length: Floats, body: Floats, abstract: Floats) -> list[Column]:
    """Blocks that are reached through the same kinds of element tend to share a label."""
    count, text, body_text, abstract_text = (
        np.bincount(path, weights)[path] for weights in (None, length, body * length, abstract * length)
    )
    return [
        count,
        text / count,
        text / length.sum(),
        body_text / text,
        body_text / ((body * length).sum() + 1),
        abstract_text / text,
    ]


class _Sums:
    """Totals over any range of a page's blocks."""

    def __init__(self, index: Floats, length: Floats, link_length: Floats, marginals: Floats) -> None:
        self._index = index
        amounts = (
            length,
            link_length,
            *(marginals[:, label] * length for label in (BODY, ABSTRACT, AFTER)),
            np.ones_like(length),
        )
        self._running = np.zeros((len(amounts), len(index) + 1))
        np.cumsum(amounts, axis=1, out=self._running[:, 1:])

    def over(self, starts: Column, ends: Column) -> NDArray[np.float64]:
        return self._running[:, self._index.searchsorted(ends)] - self._running[:, self._index.searchsorted(starts)]


class _Wider(dict[Node, Node]):
    """The nearest ancestor that holds more blocks."""

    def __missing__(self, node: Node) -> Node:
        size, outer = node.end - node.start or 1, node
        while outer.parent and outer.end - outer.start <= size:
            outer = outer.parent
        self[node] = outer
        return outer


def _of_containers(evidence: Evidence, sums: _Sums, title_index: int, body_text: Floats) -> list[Column]:
    """The three nearest ancestors that each hold more than the one before, and the distance to title and body."""
    clues, votes = evidence.clues, evidence.structure.votes
    widen = _Wider().__getitem__
    nodes = [node if node.end - node.start > 1 else widen(node) for node in [clue.block.node for clue in clues]]
    most_votes = max(votes.values(), default=1)
    columns: list[Column] = [np.array([votes.get(node, 0) for node in nodes]) / most_votes if votes else np.array(-1)]
    all_body = body_text.sum() + 1
    for level in range(3):
        nodes = list(map(widen, nodes)) if level else nodes
        starts, ends = np.array([[node.start for node in nodes], [node.end for node in nodes]])
        text, links, body, abstract, after, count = sums.over(starts, ends)
        text += 1
        columns += [text, count, links / text, body / text, body / all_body, abstract / text, after / text]
        columns.append((starts <= title_index) & (title_index < ends))
    index = np.array([clue.block.index for clue in clues])
    heaviest = clues[int(body_text.argmax())].block
    for block in (evidence.page.blocks[title_index], heaviest):
        ranges = np.array([(node.start, node.end) for node in block.node.lineage() if node.holder is node][:30])
        columns.append(((index < ranges[:, :1]) | (index >= ranges[:, 1:])).sum(axis=0))
    root = evidence.structure.root
    columns.append((index >= root.start).astype(int) + (index >= root.end) if root else np.array(-1))
    return columns


def _of_page(evidence: Evidence, marginals: Floats, length: Floats, labels: Column) -> Column:
    claims = evidence.claims
    return np.array([
        evidence.is_scholarly,
        claims.is_scholarly,
        "newsarticle" in evidence.metadata.types,
        bool(claims.titles["tag"]),
        bool(claims.author_words),
        evidence.language in ("zh", "ja", "ko"),
        (labels & CUES["abstract"]).any(),
        (labels & CUES["references"]).any(),
        *(marginals[:, label] @ length for label in (BODY, ABSTRACT)),
        *marginals[:, (TITLE, BYLINE, DATE)].max(axis=0),
    ])[:, None]  # fmt: skip


def _of_repeats(evidence: Evidence) -> list[Column]:
    """Whether the same text stands earlier or later too, as pull quotes and copies for small screens do."""
    texts = [clue.block.text for clue in evidence.clues]
    last = dict(zip(texts, range(len(texts)), strict=True))
    first = dict(zip(reversed(texts), reversed(range(len(texts))), strict=True))
    position = np.arange(len(texts))
    pictured = np.zeros(len(evidence.page.blocks) + 1, bool)
    pictured[[min(index, len(pictured) - 1) for node, index in evidence.page.images if not node.within & HIDDEN]] = True
    return [
        position - np.array([first[text] for text in texts]),
        np.array([last[text] for text in texts]) - position,
        pictured[[clue.block.index for clue in evidence.clues]],
    ]


def _of_layout(evidence: Evidence, title: int, body_text: Floats) -> list[Column]:
    if not evidence.page.has_layout:
        return [np.full((13, 1), -9999)]
    blocks = [clue.block for clue in evidence.clues]
    left, top, width, height, size, weight, lines = np.array(
        [(*(b.box or (0, 0, 0, 0)), b.font_size, b.font_weight, b.lines) for b in blocks], np.float32
    ).T
    heaviest = int(body_text.argmax())
    overlap = np.minimum(left + width, left[heaviest] + width[heaviest]) - np.maximum(left, left[heaviest])
    drawn = [
        size / (evidence.text_size or 1), size / (size.max() or 1), weight, lines, top, top - top[title],
        abs(left - left[title]), abs(left - left[heaviest]), overlap / (width + 1), top - _shifted(top + height, 1),
        size - size[heaviest],
    ]  # fmt: skip
    columns: list[Column] = [np.where(width > 0, column, -9999) for column in drawn]
    if not (cut := evidence.segmentation):
        return [*columns, np.full((2, 1), -9999)]
    candidate = np.array([cut.candidate_of.get(block.index, -1) + 1 for block in blocks])
    share = np.bincount(candidate, body_text)[candidate] / (body_text.sum() + 1)
    region = np.array([_REGIONS.get(cut.region_of.get(block.index, ""), 0) for block in blocks])
    return [*columns, region, np.where(candidate > 0, share, -1)]
