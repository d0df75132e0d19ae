"""Where a block stands: its element, seen together with the ancestors."""

from typing import Final

from scrapy_webextract.core.features.hints import NAMELESS, Naming, naming_of
from scrapy_webextract.core.page import Node, Page

_OUTER_WORDS: Final = 6
_FRAME_SHARE: Final = 0.85  # of the page's blocks; the names of what holds more say nothing about any one


class Place:
    __slots__ = ("far", "latest", "near", "outer", "outer_words", "own", "path", "words")

    def __init__(self, naming: Naming, parent: "Place | None", path: int) -> None:
        self.own = naming.hints
        self.words = naming.words
        self.path = path  # the same for elements that are reached through the same tags and classes
        self.outer: int = parent.latest if parent else 0  # the hints of the nearest ancestor that has any
        self.latest: int = self.own or self.outer
        self.near: int = parent.own | parent.outer if parent else 0
        self.far: int = parent.far | parent.own if parent else 0  # those of all ancestors
        self.outer_words: list[str] = parent.outer_words if parent else []  # nearest first
        if parent and parent.words:
            self.outer_words = (parent.words + parent.outer_words)[:_OUTER_WORDS]


class Places:
    def __init__(self, page: Page) -> None:
        self._by_node: list[Place | None] = [None] * len(page.nodes)
        self._by_node[0] = Place(NAMELESS, None, 0)
        self._most_blocks = int(_FRAME_SHARE * len(page.blocks))
        self._paths: dict[tuple[int, str, str], int] = {}

    def of(self, node: Node) -> Place:
        pending = []
        while (place := self._by_node[node.index]) is None:
            pending.append(node)
            node = node.parent or node
        while pending:
            node = pending.pop()
            is_frame = node.end - node.start > self._most_blocks and node.tag != "article"
            naming = NAMELESS if is_frame else naming_of(node)
            path = self._paths.setdefault((place.path, node.tag, naming.first_class), len(self._paths) + 1)
            place = self._by_node[node.index] = Place(naming, place, path)
        return place
