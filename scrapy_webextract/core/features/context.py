"""The trees' view of each block: its own features, the CRF's marginals, and those of the blocks around it."""

from typing import Final

import numpy as np

from scrapy_webextract.core.features.attributes import Headline
from scrapy_webextract.core.features.columns import BIT_SETS, WITHIN, Column, Columns, Features, Flags, shifted
from scrapy_webextract.core.features.evidence import Evidence
from scrapy_webextract.core.features.layout import LAYOUT_FEATURES, NOT_DRAWN
from scrapy_webextract.core.features.prelabels import ABSTRACT, AFTER, BODY, BYLINE, DATE, LABELS, TITLE
from scrapy_webextract.core.page import Node
from scrapy_webextract.core.page.model import HIDDEN
from scrapy_webextract.core.text.words import CUES

_FIELDS: Final = LABELS[TITLE : BODY + 1]
_OF_NEIGHBOURS: Final = (
    "length", "links", "tag", "ending", "skipped before", "leaning", "titling", "personal", "has date",
    "spelt as byline", "spelt as title", "spelt as date",
)  # fmt: skip
_NEIGHBOUR_NAMES: Final = {
    side: [f"{side}: {name}" for name in (*_FIELDS, *_OF_NEIGHBOURS)] for side in ("previous", "next")
}
_WINDOW_NAMES: Final = [f"{side}: {name}" for side in ("five before", "five after") for name in _FIELDS]
_CONTAINER_NAMES: Final = [
    f"container {level}: {name}"
    for name in ("text", "blocks", "links", "body", "share of body", "abstract", "after", "has title")
    for level in (1, 2, 3)
]
_MARGINAL_NAMES: Final = [f"marginal: {label}" for label in LABELS]
_FRAMES: Final = {name: WITHIN[name] for name in ("article", "main", "aside", "form", "hidden", "list", "table")}
_LABELS: Final = {name: CUES[name] for name in ("abstract", "by", "author", "editor", "published", "updated", "credit")}
_FLAGS: Final = Flags([*BIT_SETS.items(), ("unlike body", _FRAMES), ("after label", _LABELS)])
_FAR: Final = 1000  # blocks
_MOST_ANCESTORS: Final = 30


class BlockFeatures:
    """A row for each block and a last one for what stands in no block, which has only the page's features."""

    def __init__(
        self, evidence: Evidence, words: Columns, headline: Headline, marginals: Column, title: int, page: Features
    ):
        measures, bits, by_label = evidence.measures, evidence.bits, marginals.T
        length = measures["length"]
        body_text = by_label[BODY] * length
        own = measures | words | {"links": measures["link length"] / length}
        path = own.pop("path").astype(np.intp)
        del own["index"], own["link length"]
        own |= _of_position(headline.rank, length, by_label, title) | _of_kin(path, own["depth"], length, by_label)
        own["titles since"] = (path == path[title]).cumsum() - (
            path[: title + 1] == path[title]
        ).sum()  # as of other articles
        own |= _of_tree(evidence, title, body_text) | _of_repeats(evidence)
        neighbours = np.vstack([by_label[TITLE : BODY + 1], [own[name] for name in _OF_NEIGHBOURS]])
        drawn = evidence.layout.columns | evidence.layout.around_fields(title, body_text) if evidence.layout else {}
        page = page | _of_page(evidence, by_label, length)
        groups: list[tuple[list[str], Column | list[Column] | int]] = [
            (list(own), list(own.values())),
            (_MARGINAL_NAMES, by_label),
            (_NEIGHBOUR_NAMES["previous"], shifted(neighbours, 1)),
            (_NEIGHBOUR_NAMES["next"], shifted(neighbours, -1)),
            (_WINDOW_NAMES, _windows(by_label[TITLE : BODY + 1])),
            (_CONTAINER_NAMES, _of_containers(evidence, by_label, title)),
            (LAYOUT_FEATURES, list(drawn.values()) or NOT_DRAWN),
            (_FLAGS.names, _flags(bits, measures["is label"] > 0, int(body_text.argmax()))),
        ]
        self.names = [name for names, _ in groups for name in names] + [f"page: {name}" for name in page]
        columns = np.empty((len(self.names), len(length) + 1), np.float32)
        row = 0
        for names, values in groups:
            columns[row : row + len(names), :-1] = values
            row += len(names)
        columns[:row, -1] = -1
        columns[row:] = np.array(list(page.values()), np.float32)[:, None]
        self.rows: Column = columns.T


def _flags(bits: Columns, is_label: Column, heaviest: int) -> Column:
    # What the article's own frame is called says nothing about a block inside it.
    far = bits["far"] & ~(bits["hint"][heaviest] | bits["far"][heaviest])
    unlike_body = bits["within"] ^ bits["within"][heaviest]
    return _FLAGS.of([*(bits | {"far": far}).values(), unlike_body, shifted(bits["opening"] * is_label, 1)])


def _of_position(rank: Column, length: Column, by_label: Column, title: int) -> Columns:
    body, abstract, position = by_label[BODY], by_label[ABSTRACT], np.arange(len(length))
    amounts = np.array((body * length, length, abstract * length))
    so_far = amounts.cumsum(axis=1)
    before, after = so_far - amounts, so_far[:, -1:] - so_far
    is_prose = (body > 0.5) & (length > 80)
    last_prose = np.maximum.accumulate(np.where(is_prose, position, -_FAR))
    next_prose = np.minimum.accumulate(np.where(is_prose, position, len(length) + _FAR)[::-1])[::-1]
    return {
        "after title": rank - rank[title],
        "after abstract": rank - rank[abstract.argmax()],
        "text after title": before[1] - so_far[1, title],
        "body before": before[0],
        "body after": after[0],
        "share of body before": so_far[0] / (so_far[0, -1] + 1),
        "abstract before": before[2],
        "abstract after": after[2],
        "place in page": rank / len(length),
        "since prose": position - shifted(last_prose, 1),
        "until prose": shifted(next_prose, -1) - position,
        "body two before": shifted(body, 2),
        "body two after": shifted(body, -2),
    }


def _windows(marginals: Column) -> Column:
    padded = np.zeros((len(marginals), marginals.shape[1] + 11), np.float32)
    padded[:, 6:-5] = marginals
    sums = padded.cumsum(axis=1)
    return np.concatenate((sums[:, 5:-6] - sums[:, :-11], sums[:, 11:] - sums[:, 6:-5]))


def _of_kin(path: Column, depth: Column, length: Column, by_label: Column) -> Columns:
    """Blocks that are reached through the same kinds of element tend to share a label."""
    body_text, count, text = by_label[BODY] * length, np.bincount(path)[path], np.bincount(path, length)[path]
    body = np.bincount(path, body_text)[path]
    return {
        "kin": count,
        "kin: length": text / count,
        "kin: share of text": text / length.sum(),
        "kin: body": body / text,
        "kin: share of body": body / (body_text.sum() + 1),
        "kin: abstract": np.bincount(path, by_label[ABSTRACT] * length)[path] / text,
        "previous: is kin": shifted(path, 1) == path,
        "next: is kin": shifted(path, -1) == path,
        "previous: deeper": shifted(depth, 1) - depth,
        "next: deeper": shifted(depth, -1) - depth,
    }


def _wider(node: Node) -> Node:
    """The nearest ancestor that holds more blocks."""
    size = node.end - node.start or 1
    while node.parent is not None and node.end - node.start <= size:
        node = node.parent
    return node


def _container(node: Node) -> Node:
    return node if node.end - node.start > 1 else _wider(node)


def _of_containers(evidence: Evidence, by_label: Column, title: int) -> Column:
    """The three nearest ancestors that each hold more than the one before."""
    bounds: list[int] = []
    known: dict[int, list[int]] = {}
    for seen in evidence.seen:
        first = _container(seen.block.node)
        if first.index not in known:
            second = _wider(first)
            third = _wider(second)
            known[first.index] = [first.start, second.start, third.start, first.end, second.end, third.end]
        bounds += known[first.index]
    measures = evidence.measures
    length = measures["length"]
    ranges = measures["index"].searchsorted(np.array(bounds, np.float32).reshape(-1, 6).T)
    starts, ends = ranges[:3], ranges[3:]
    running = np.zeros((5, len(length) + 1))
    running[:, 1:] = np.vstack((length, measures["link length"], by_label[[BODY, ABSTRACT, AFTER]] * length)).cumsum(1)
    text, links, body, abstract, after = running.take(ends, axis=1) - running.take(starts, axis=1)
    text += 1
    has_title = (starts <= title) & (title < ends)
    shares = (links / text, body / text, body / (running[2, -1] + 1), abstract / text, after / text)
    return np.concatenate((text, ends - starts, *shares, has_title))


def _of_tree(evidence: Evidence, title: int, body_text: Column) -> Columns:
    index, votes, root = evidence.measures["index"], evidence.structure.votes, evidence.structure.root
    unknown = np.full(len(index), -1)

    def steps_from(position: int) -> Column:
        lineage = evidence.seen[position].block.node.lineage()
        ranges = np.array([(node.start, node.end) for node in lineage if node.inline_in is None][:_MOST_ANCESTORS])
        steps: Column = ((index < ranges[:, :1]) | (index >= ranges[:, 1:])).sum(axis=0)
        return steps

    received = np.array([votes.get(_container(seen.block.node), 0) for seen in evidence.seen])
    return {
        "votes": received / max(votes.values()) if votes else unknown,
        "body root": (index >= root.start).astype(int) + (index >= root.end) if root else unknown,
        "steps from title": steps_from(title),
        "steps from body": steps_from(int(body_text.argmax())),
    }


def _of_repeats(evidence: Evidence) -> Columns:
    """Whether the same text stands earlier or later too, as pull quotes and copies for small screens do."""
    texts = [seen.block.text for seen in evidence.seen]
    last = dict(zip(texts, range(len(texts)), strict=True))
    first = dict(zip(texts[::-1], range(len(texts) - 1, -1, -1), strict=True))
    position = np.arange(len(texts))
    pictured = np.zeros(len(evidence.page.blocks) + 1, bool)
    pictured[[min(index, len(pictured) - 1) for node, index in evidence.page.images if not node.within & HIDDEN]] = True
    return {
        "since copy": position - np.array([first[text] for text in texts]),
        "until copy": np.array([last[text] for text in texts]) - position,
        "pictured": pictured[evidence.measures["index"].astype(np.intp)],
    }


def _of_page(evidence: Evidence, by_label: Column, length: Column) -> Features:
    surest = by_label.max(axis=1).tolist()
    return {
        "has title tag": bool(evidence.page.title),
        "claims authors": bool(evidence.claimed.author_words),
        "east asian": evidence.language in ("zh", "ja", "ko"),
        "body": float(by_label[BODY] @ length),
        "abstract": float(by_label[ABSTRACT] @ length),
        "title": surest[TITLE],
        "byline": surest[BYLINE],
        "date": surest[DATE],
    }
