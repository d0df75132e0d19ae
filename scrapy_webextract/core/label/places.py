"""Where a block stands: its element, seen together with the ancestors."""

from dataclasses import dataclass

from scrapy_webextract.core.label.hints import names_of, read_names
from scrapy_webextract.core.page import Node, Page

_NAMELESS = read_names("")
_OUTER_WORDS = 6


@dataclass(slots=True)
class Place:
    own: int  # hints
    near: int  # those of the nearest ancestors that have any
    far: int  # those of all ancestors that do not wrap the article and much else
    latest: int  # those of the nearest element that has any, itself included
    outer: int  # the parent's `latest`
    words: tuple[str, ...]
    outer_words: tuple[str, ...]  # of the nearest ancestors that have any, nearest first
    path: int  # the same for elements that are reached through the same tags and classes


class Places(dict[Node, Place]):
    def __init__(self, page: Page) -> None:
        self[page.nodes[0]] = Place(0, 0, 0, 0, 0, (), (), 0)
        self._most_blocks = 0.85 * len(page.blocks)
        self._paths: dict[tuple[int, str, str], int] = {}

    def __missing__(self, node: Node) -> Place:
        pending = []
        while node not in self:
            pending.append(node)
            node = node.parent or node
        parent, paths = self[node], self._paths
        for node in reversed(pending):
            is_frame = node.end - node.start > self._most_blocks and node.tag != "article"
            own, words, kind = read_names(names_of(node)) if node.attrs and not is_frame else _NAMELESS
            parent = self[node] = Place(
                own,
                parent.own | parent.outer,
                parent.far | parent.own,
                own or parent.latest,
                parent.latest,
                words,
                (parent.words + parent.outer_words)[:_OUTER_WORDS] if parent.words else parent.outer_words,
                paths.setdefault((parent.path, node.tag, kind), len(paths) + 1),
            )
        return parent
