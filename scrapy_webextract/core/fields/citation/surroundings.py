"""The lines of a page that speak of its own article, and not of those that it cites or advertises."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Set
from functools import cached_property
from itertools import islice
from operator import attrgetter, itemgetter

from scrapy_webextract.core.fields.citation.vocabulary import INITIALS, has_class, initials, label, says
from scrapy_webextract.core.page import Block, Node, Page
from scrapy_webextract.core.page.blocks import shown
from scrapy_webextract.core.page.model import HEADING, LINK, NAV
from scrapy_webextract.core.text import plain, tokens
from scrapy_webextract.core.text.words import CUES, words

LONGEST_LINE = 700  # of a citation; longer blocks are prose
_BEFORE, _AFTER = 30, 60  # blocks around the title and the byline in which a page states its citation
DIGIT = re.compile(r"\d")
_OWN_NUMBERS = re.compile(
    r"[Dd][Oo][Ii](?![A-Za-z])|\d ?卷|年 ?第\d{1,2}期|[Vv][Oo][Ll](?:ume|UME)?\b\.? ?\d|ISSN"
    r"|[Pp](?:p\.|ages) ?\d{1,6} ?[-–]|\d ?\(\d{1,4}\)[:,] ?e?\d|\d: ?[1-9]\d{1,4}[-–]\d{2,5}(?![\d:])"
)
_REFERENCES = CUES["references"]
_REFERENCES_INITIALS = {
    form[:INITIALS] for word in words("cues", "references") for form in (word.title(), word.upper())
}
_NAMES_AUTHORS = re.compile(r"\bet al\b|[a-z],? [A-Z]{1,2}\.?(?:, [A-Z][a-z]{1,20},? [A-Z]\b| \(\d{4}\)\.? [A-Z])")
_MOST_SMALL_WORDS = 6
_INDEX = attrgetter("index")
_LONGEST_HEAD = 300  # blocks from the title to the abstract


class Surroundings:
    def __init__(self, page: Page, title: str | None, title_index: int | None, byline: list[int]) -> None:
        self.page, self.blocks = page, page.blocks
        self._written_title = title or ""
        self.title = self._written_title.lower()
        self.title_index = title_index
        self.anchor = title_index if title_index is not None else min(byline, default=0)
        self.byline = sorted(byline)
        # A byline that is repeated at the foot of the page does not stretch the head.
        self.head_end = self.anchor
        for index in self.byline:
            if 0 < index - self.head_end < _AFTER:
                self.head_end = index
        self._foreign: dict[Node, bool] = {}

    def looks_scholarly(self, abstract: str | None) -> bool:
        """A story about a paper cites it after its text; a paper has its numbers, or an abstract, at its head."""
        for block in self.blocks[max(0, self.anchor - 8) : self.head_end + 20]:
            if len(text := block.text) >= 200:
                if block.index > self.head_end and not (abstract and text[100:130] in abstract):
                    break
            elif (DIGIT.search(text) or text == "DOI") and _OWN_NUMBERS.search(text) and self.is_own(block):
                return True
        if not abstract:
            return False
        openings, pattern = initials("abstract"), label("abstract")
        head = self.blocks[self.anchor : self.head_end + _LONGEST_HEAD]
        return any(pattern.match(block.text) for block in head if block.text[:INITIALS] in openings)

    @cached_property
    def references_start(self) -> int:
        """The index of the heading of the reference list, or the number of blocks."""
        for block in self.beginning(_REFERENCES_INITIALS):
            is_heading = len(block.text) < 30 and (block.within & HEADING or not block.within & (LINK | NAV))
            if (
                is_heading
                and block.index > self.head_end
                and CUES.opening(tokens(block.text))[0] & _REFERENCES
                and any(len(line.text) > 60 for line in self.blocks[block.index + 1 : block.index + 6])
            ):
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
            for block in self.containing(self._written_title.rstrip(".?")[-30:]):
                text = block.text.lower()
                if len(text) > len(self.title) + 12 and self.title[:20] in text and ending in text:
                    rest = text.replace(self.title, "")
                    if (
                        DIGIT.search(text, text.rindex(ending) + len(ending))
                        and not says(rest, "elsewhere")
                        and not self._is_listed_reference(block)
                    ):
                        line = parted(block) if ending in parted(block).lower() else block.text
                        found.append((block, line[line.lower().rindex(ending) + len(ending) :]))
        cited = {block for block, _ in found}
        for block, value in self.labelled("cite", only_near=True):
            if block not in cited and 15 < len(value) < LONGEST_LINE and DIGIT.search(value):
                found.append((block, "… " + parted(block)))  # where the title ends is not known
        return found

    def labelled(self, key: str, only_near: bool = False) -> Iterator[tuple[Block, str]]:
        """What follows a label and its punctuation, on the same line or on the next."""
        pattern, openings = label(key), initials(key)
        for block in (b for b in self.near if b.text[:INITIALS] in openings) if only_near else self.beginning(openings):
            if (match := pattern.match(block.text)) and not self.is_foreign(block.node):
                if rest := block.text[match.end() :]:
                    if match["mark"] or _label_stands_apart(block, match.end()):
                        yield block, rest
                elif block.index + 1 < len(self.blocks) and not (block.within & NAV or block.link_length):
                    yield self.blocks[block.index + 1], self.blocks[block.index + 1].text

    def beginning(self, openings: Set[str]) -> list[Block]:
        """The blocks whose first two characters are among these."""
        index = self._by_initials
        return sorted((block for opening in index.keys() & openings for block in index[opening]), key=_INDEX)

    def containing(self, *phrases: str, limit: int = 40) -> list[Block]:
        """The first few lines of the whole page that hold one of these phrases, whatever the case of A to Z."""
        indices = {index for phrase in phrases for index in islice(self._find(_folded(phrase)), limit)}
        return [self.blocks[index] for index in sorted(indices)]

    def links(self, start: int, stop: int) -> list[tuple[Node, int]]:
        """The links in a range of blocks, each with its block's index."""
        first, last = (bisect_left(self.page.links, index, key=itemgetter(1)) for index in (start, stop))
        return self.page.links[first:last]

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
        """Whether nothing marks a line near the title as another work's: a note, a reference or a teaser."""
        before = self.blocks[block.index - 1].text if block.index else ""
        introduced = (
            len(before) < 40 and block.index != self.anchor + 1 and not self.blocks[block.index - 1].link_length
        )
        text = f"{before} {block.text}" if introduced else block.text
        ends_citation = block.continues and block.index > self.head_end + 1 and _NAMES_AUTHORS.search(before)
        rest = block.text.replace(self._written_title, "")
        is_sentence = sum(word.islower() and word.isalpha() for word in rest.split()) > _MOST_SMALL_WORDS
        return not (
            is_sentence
            or _NAMES_AUTHORS.search(rest)
            or (ends_citation and self.title[:20] not in before.lower())
            or self.is_foreign(block.node)
            or says(text.lower().replace(self.title, ""), "elsewhere")
        )

    def _is_listed_reference(self, block: Block) -> bool:
        """A reply or a later version cites a work of the same title."""
        return block.index > self.references_start and self.is_foreign(block.node)

    @cached_property
    def _around_title(self) -> set[Node]:
        return set(self.blocks[self.anchor].node.lineage())

    @cached_property
    def _by_initials(self) -> dict[str, list[Block]]:
        index = defaultdict(list)
        for block in self.blocks:
            index[block.text[:INITIALS]].append(block)
        return index

    def _find(self, phrase: bytes) -> Iterator[int]:
        text, index, counted = self._lines, 0, 0
        while (at := text.find(phrase, counted)) >= 0:
            index += text.count(0, counted, at)
            yield index
            index, counted = index + 1, text.index(0, at) + 1

    @cached_property
    def _lines(self) -> bytes:
        """Every block that is no prose, ended by a zero."""
        return _folded(
            "\0".join([text if len(text := block.text) < LONGEST_LINE else "" for block in self.blocks]) + "\0"
        )


def _folded(text: str) -> bytes:
    """Bytes are lowered many times faster than Unicode."""
    return text.encode(errors="replace").lower()


def is_named(node: Node, key: str) -> bool:
    attrs = node.attrs
    return bool(attrs) and has_class(f"{attrs.get('class', '')} {attrs.get('id', '')} {attrs.get('itemprop', '')}", key)


def parted(block: Block) -> str:
    """A block's text with a space where only styles part two numbers or words, and a bar between links."""
    if len(block.text) > LONGEST_LINE:
        return block.text
    if block.cells:
        return "\t".join(map(parted, block.cells))
    if len(block.runs) == 1:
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
