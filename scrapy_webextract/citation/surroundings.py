"""The lines of a page that speak of its own article, and not of those that it cites or advertises."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, islice

from scrapy_webextract.citation.vocabulary import has_class, label, says
from scrapy_webextract.page import Block, Node, Page
from scrapy_webextract.page.blocks import plain, shown
from scrapy_webextract.page.model import HEADING, LINK, NAV
from scrapy_webextract.text import tokens
from scrapy_webextract.words import CUES

LONGEST_LINE = 700  # of a citation; longer blocks are prose
_BEFORE, _AFTER = 30, 60  # blocks around the title and the byline in which a page states its citation
DIGIT = re.compile(r"\d")
_OWN_NUMBERS = re.compile(r"\bdoi\b|\bvol(?:ume)?\b\.? ?\d|\bissn\b", re.I)
_REFERENCES = CUES["references"]


class Surroundings:
    def __init__(self, page: Page, title: str | None, title_index: int | None, byline: list[int]) -> None:
        self.page, self.blocks = page, page.blocks
        self.title = (title or "").lower()
        self.title_index = title_index
        self.anchor = title_index if title_index is not None else min(byline, default=0)
        self.byline = sorted(byline)
        # A byline that is repeated at the foot of the page does not stretch the head.
        self.head_end = self.anchor
        for index in self.byline:
            if 0 < index - self.head_end < _AFTER:
                self.head_end = index
        self._around_title = set(self.blocks[self.anchor].node.lineage()) if self.blocks else set()
        self._foreign: dict[Node, bool] = {}

    def looks_scholarly(self, has_abstract: bool) -> bool:
        """A story about a paper cites it after its text; a paper has its numbers, or an abstract, at its head."""
        for block in self.blocks[max(0, self.anchor - 8) : self.head_end + 20]:
            if len(block.text) < 200:
                if _OWN_NUMBERS.search(block.text) and not self.is_foreign(block.node):
                    return True
            elif block.index > self.head_end and not has_abstract:
                return False
            else:
                break
        return has_abstract and any(
            label("abstract").match(block.text) for block in self.blocks[self.anchor : self.head_end + _AFTER]
        )

    @cached_property
    def references_start(self) -> int:
        """The index of the heading of the reference list, or the number of blocks."""
        for block in self.blocks[self.head_end + 1 : -1]:
            if len(block.text) < 30 and (block.within & HEADING or not block.within & (LINK | NAV)):
                following = self.blocks[block.index + 1 : block.index + 6]
                if CUES.opening(tokens(block.text))[0] & _REFERENCES and any(len(b.text) > 60 for b in following):
                    return block.index
        return len(self.blocks)

    @cached_property
    def near(self) -> list[Block]:
        """Short lines around the title, nearest first."""
        span = self.blocks[max(0, self.anchor - _BEFORE) : min(self.head_end + _AFTER, self.references_start)]
        return sorted((block for block in span if len(block.text) < 300), key=self.distance)

    def distance(self, block: Block) -> int:
        return 2 * (self.anchor - block.index) if block.index < self.anchor else max(0, block.index - self.head_end)

    @cached_property
    def self_citations(self) -> list[tuple[Block, str]]:
        """Lines in which the page cites its own article, each with what follows the title or the label."""
        found = []
        if len(self.title) >= 20:
            ending = self.title.rstrip(".?")[-30:]
            for block in self.containing(ending):
                text = block.text.lower()
                if len(text) > len(self.title) + 12 and self.title[:20] in text:
                    rest = text.replace(self.title, "")
                    if (
                        DIGIT.search(text, text.rindex(ending) + len(ending))
                        and not says(rest, "elsewhere")
                        and not self._is_listed_reference(block)
                    ):
                        line = parted(block) if ending in parted(block).lower() else block.text
                        found.append((block, line[line.lower().rindex(ending) + len(ending) :]))
        cited = {block for block, _ in found}
        for block, value in self.labelled("cite", self.near):
            if block not in cited and len(value) > 15 and DIGIT.search(value):
                found.append((block, "… " + value))  # where the title ends is not known
        return found

    def labelled(self, key: str, blocks: list[Block]) -> Iterator[tuple[Block, str]]:
        """What follows a label and its punctuation, on the same line or on the next."""
        pattern = label(key)
        for block in blocks:
            if (match := pattern.match(block.text)) and not self.is_foreign(block.node):
                if rest := block.text[match.end() :]:
                    if match["mark"] or _label_stands_apart(block, match.end()):
                        yield block, rest
                elif block.index + 1 < len(self.blocks) and not (block.within & NAV or block.link_length):
                    yield self.blocks[block.index + 1], self.blocks[block.index + 1].text

    def containing(self, *phrases: str, limit: int = 40) -> list[Block]:
        """The first few lines of the whole page that hold one of these lower-case phrases."""
        indices = {index for phrase in phrases for index in islice(self._find(phrase), limit)}
        return [self.blocks[index] for index in sorted(indices)]

    def is_foreign(self, node: Node) -> bool:
        """Whether an element stands in a list of other works."""
        unknown, foreign = [], False
        for ancestor in node.lineage():
            if ancestor in self._around_title or ancestor in self._foreign:
                foreign = self._foreign.get(ancestor, False)
                break
            unknown.append(ancestor)
        for ancestor in reversed(unknown):
            foreign = self._foreign[ancestor] = foreign or is_named(ancestor, "foreign_classes")
        return foreign

    def is_own(self, block: Block) -> bool:
        """Whether nothing marks a line near the title as another work's."""
        before = self.blocks[block.index - 1].text if block.index else ""
        introduced = (
            len(before) < 40 and block.index != self.anchor + 1 and not self.blocks[block.index - 1].link_length
        )
        text = f"{before} {block.text}" if introduced else block.text
        return not (self.is_foreign(block.node) or says(text.lower().replace(self.title, ""), "elsewhere"))

    def _is_listed_reference(self, block: Block) -> bool:
        """A reply or a later version cites a work of the same title."""
        return block.index > self.references_start and self.is_foreign(block.node)

    def _find(self, phrase: str) -> Iterator[int]:
        text, ends = self._lines
        at = text.find(phrase)
        while at >= 0:
            index = bisect_right(ends, at)
            yield index
            at = text.find(phrase, ends[index])

    @cached_property
    def _lines(self) -> tuple[str, list[int]]:
        lines = [block.text.lower() + "\n" if len(block.text) < LONGEST_LINE else "" for block in self.blocks]
        return "".join(lines), list(accumulate(map(len, lines)))


def is_named(node: Node, key: str) -> bool:
    attrs = node.attrs
    return bool(attrs) and has_class(f"{attrs.get('class', '')} {attrs.get('id', '')} {attrs.get('itemprop', '')}", key)


def parted(block: Block) -> str:
    """A block's text with a space where only styles part two numbers or words, and a bar between links."""
    if len(block.runs) == 1 or len(block.text) > LONGEST_LINE:
        return block.text
    pieces, last, previous = [], " ", block.node
    for text, node in shown(block.runs):
        if text and node is not previous:
            if (
                node.within & previous.within & LINK
                and last.isalnum()
                and node.parent not in (previous, previous.parent)
            ):
                pieces.append(" | ")
            elif last.isalnum() and (text[0].isdecimal() or text[0].isupper()):
                pieces.append(" ")
        pieces.append(text)
        last, previous = text[-1:], node
    return plain("".join(pieces))


def _label_stands_apart(block: Block, length: int) -> bool:
    """Whether the label is an element of its own, which does for a colon."""
    first = next(text for text, _ in block.runs if not text.isspace())
    return first.strip() == block.text[:length].strip()
