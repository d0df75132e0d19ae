"""The lines of a paper's page that may speak of the paper itself, and not of those that it cites or advertises."""

import re
from bisect import bisect_left
from operator import itemgetter
from typing import Final

from scrapy_webextract.core.features.columns import Features
from scrapy_webextract.core.features.genre import CITING
from scrapy_webextract.core.features.hints import names_of
from scrapy_webextract.core.features.pairs import PAIR_LABELS, Pair
from scrapy_webextract.core.features.prelabels import ABSTRACT, BODY, BYLINE
from scrapy_webextract.core.model.labelling import Labelling
from scrapy_webextract.core.page import Block, Node
from scrapy_webextract.core.page.blocks import shown
from scrapy_webextract.core.page.model import ASIDE, FOOTER, HEADER, HEADING, HIDDEN, LINK, NAV
from scrapy_webextract.core.text import plain, tokens
from scrapy_webextract.core.text.scripts import LazyPattern
from scrapy_webextract.core.text.words import CUES, any_of, words

LONGEST_LINE: Final = 700  # of a citation; longer blocks are prose
CITING_KINDS: Final = ("self-citation", "cite", "claimed")  # of lines that cite the paper
DIGIT: Final = re.compile(r"\d")
_NEAR_LINE: Final = 300
_TELLING_INTRODUCTION: Final = 10  # characters
_INTRODUCED_WITHIN: Final = 6  # blocks from the title and the byline
_BEFORE: Final = 30  # blocks around the title and the byline in which a page states its citation
_AFTER: Final = 60
_TITLE_END: Final = 30  # characters by which a title is known in a line
_LEAST_TITLE: Final = 8
_MOST_SMALL_WORDS: Final = 6
_INTRODUCING_LINE: Final = 40  # characters
_LEAST_STORY: Final = 4  # paragraphs
_MOST_PAIRS: Final = 6  # of one label
_NAME_AND_INITIALS: Final = r"[a-z],? [A-Z]{1,2}\.?"
# "Abara H, Eklund C", "Abara, H. (2004). Long" or "et al".
_NAMES_AUTHORS: Final = re.compile(
    rf"{_NAME_AND_INITIALS}(?:, [A-Z][a-z]{{1,20}},? [A-Z]\b| \(\d{{4}}\)\.? [A-Z])|\bet al\b"
)
_WITHIN: Final = {"nav": NAV, "aside": ASIDE, "footer": FOOTER, "header": HEADER, "heading": HEADING, "hidden": HIDDEN}
_NUMBER_LABELS: Final = ("volume", "issue", "pages")  # each has one value
_CITING_LABELS: Final = ("cite", "journal", "meeting", *_NUMBER_LABELS)
_IN_ADDRESS: Final = re.compile(r"(?<![a-z])(vol(?:ume)?|iss(?:ue)?|n(?:o|umber))[-_/=]?(\d{1,4})(?!\d)", re.I)


def class_pattern(key: str) -> re.Pattern[str]:
    """For the class names in one list of the table `citation`, however their words are joined."""
    return re.compile(any_of("citation", key).replace(r"\-", "[-_]{1,2}"))


# Up to a name: "Published in the".
INTRODUCTION: Final = (
    rf"(?i:(?:(?P<meeting>{any_of('citation', 'presented_at')})|{any_of('citation', 'published_in')}):? (?:the )?)"
    r"(?=[A-ZÀ-ÞА-Я\d«\"“])"
)
_INTRODUCTION: Final = LazyPattern(INTRODUCTION)
_FOREIGN_CLASS: Final = class_pattern("foreign_classes")


class Line:
    """A text that may say where the paper was published."""

    def __init__(self, text: str, kind: str, block: Block | None = None, authors: str = "") -> None:
        self.text = text  # of a line that cites the paper, what follows the title
        self.kind = kind  # "self-citation", "near", "claimed", "title tag", "address" or a label's list
        self.block = block
        self.authors = authors  # what stands before the title


class Surroundings:
    def __init__(self, labelling: Labelling) -> None:
        evidence, title = labelling.evidence, labelling.seen[labelling.title_position]
        self.evidence = evidence
        self.page = evidence.page
        self.blocks = evidence.page.blocks
        self.title = (evidence.claimed.titles.get("citation") or [title.value])[0]
        self.anchor = title.block.index
        self.position_of = {seen.block.index: position for position, seen in enumerate(labelling.seen)}
        self.head_end = self.anchor  # a byline that is repeated at the foot of the page does not stretch the head
        for position in (labelling.marginals[:, BYLINE] > 0.5).nonzero()[0].tolist():
            if 0 < labelling.seen[position].block.index - self.head_end < _AFTER:
                self.head_end = labelling.seen[position].block.index
        self._story_start = _start_of_story(labelling, self.head_end)
        references = evidence.references
        self._cited: set[int] = set(references.blocks) if references else set()
        self.references_start = references.start if references and references.start > self.anchor else len(self.blocks)
        self._foreign = {node.index: False for node in title.block.node.lineage()}
        self._text: bytes | None = None
        self._signs: dict[int, list[str]] = {}
        self._lines: list[Line] | None = None

    def lines(self) -> list[Line]:
        """Surest first."""
        if self._lines is None:
            lines = self._self_citations()
            lines += self._labelled({line.block for line in lines})
            taken = {line.block for line in lines}
            claimed = [value for values in self.evidence.metadata.claims("source").values() for value in values]
            lines += [Line(value[:LONGEST_LINE], "claimed") for value in claimed[:_MOST_PAIRS]]
            near = [block for block in self.near() if block not in taken and not self._is_plainly_foreign(block)]
            nearby = [Line(parted(block), self._kind_of_near(block), block) for block in near]
            lines += sorted(nearby, key=lambda line: line.kind == "near")
            lines.append(Line(self.page.title[:_NEAR_LINE].replace(self.title, " | "), "title tag"))
            numbers = _IN_ADDRESS.findall((self.page.url or "")[:300])
            lines.append(Line(" ".join([f"{label} {number}" for label, number in numbers]), "address"))
            self._lines = [line for line in lines if line.text or line.authors]
        return self._lines

    def near(self) -> list[Block]:
        """Short lines around the title, nearest first."""
        span = self.blocks[max(0, self.anchor - _BEFORE) : self.head_end + _AFTER]
        lines = [b for b in span if len(b.text) < _NEAR_LINE and b.index != self.anchor and b.index not in self._cited]
        return sorted(lines, key=self.distance)

    def distance(self, block: Block) -> int:
        return 2 * (self.anchor - block.index) if block.index < self.anchor else max(0, block.index - self.head_end)

    def positions(self, line: Line) -> list[int]:
        return [self.position_of[line.block.index]] if line.block and line.block.index in self.position_of else []

    def describe(self, line: Line) -> Features:
        features: Features = {f"in: {line.kind}": 1, "line length": len(line.text), "distance": -1}
        if block := line.block:
            features |= {f"line in: {name}": 1 for name, flag in _WITHIN.items() if block.within & flag}
            features |= dict.fromkeys(self.signs_of_another_work(block), 1)
            features["distance"] = self.distance(block)
            features["above title"] = block.index < self.anchor
            features["line links"] = block.link_length / len(block.text)
        return features

    def is_own(self, block: Block) -> bool:
        """Whether nothing marks a line as another work's: a note, a reference or a teaser."""
        return not self.signs_of_another_work(block)

    def signs_of_another_work(self, block: Block) -> list[str]:
        if block.index not in self._signs:
            self._signs[block.index] = [sign for sign, holds in self._find_signs(block).items() if holds]
        return self._signs[block.index]

    def is_foreign(self, node: Node) -> bool:
        """Whether an element stands in a list of other works."""
        unknown = []
        while node.index not in self._foreign and node.parent is not None:
            unknown.append(node)
            node = node.parent
        foreign = self._foreign.get(node.index, False)
        for node in unknown[::-1]:
            foreign = self._foreign[node.index] = foreign or bool(_FOREIGN_CLASS.search(names_of(node).lower()))
        return foreign

    def containing(self, phrase: str, limit: int = 40) -> list[Block]:
        """The first few lines of the whole page that hold a phrase, whatever the case of A to Z."""
        if self._text is None:
            lines = [b.text if len(b.text) < LONGEST_LINE and b.index not in self._cited else "" for b in self.blocks]
            self._text = _folded("\0".join(lines) + "\0")
        text, wanted, index, done = self._text, _folded(phrase.replace("\0", "")), 0, 0
        found: list[Block] = []
        while wanted and len(found) < limit and (at := text.find(wanted, done)) >= 0:
            index += text.count(0, done, at)
            found.append(self.blocks[index])
            index, done = index + 1, text.index(0, at) + 1
        return found

    def links(self, start: int, stop: int) -> list[tuple[Node, int]]:
        """The links in a range of blocks, each with its block's index."""
        links = self.page.links
        return links[bisect_left(links, start, key=itemgetter(1)) : bisect_left(links, stop, key=itemgetter(1))]

    def _self_citations(self) -> list[Line]:
        title = self.title.rstrip(".?").lower()
        opening, ending, lines = title[:_TITLE_END], title[-_TITLE_END:], []
        is_telling = len(title) >= (_LEAST_TITLE if title.isascii() else _LEAST_TITLE // 2)
        for block in self.containing(self.title.rstrip(".?")[-_TITLE_END:]) if is_telling else []:
            text = parted(block) if ending in parted(block).lower() else block.text
            start, end = text.lower().find(opening), text.lower().rfind(ending) + len(ending)
            if start >= 0 and len(text) > len(title) + 12 and DIGIT.search(text[:start] + text[end:]):
                lines.append(Line(text[end:], "self-citation", block, text[:start]))
        return lines

    def _labelled(self, taken: set[Block | None]) -> list[Line]:
        lines = []
        for name in _CITING_LABELS:
            pairs = [pair for pair in self.evidence.pairs.under(name) if not pair.number or name not in _NUMBER_LABELS]
            for pair in pairs[:_MOST_PAIRS]:
                if len(pair.value) < LONGEST_LINE and (pair.block.cells or pair.block not in taken):
                    lines.append(Line(_parted_value(pair), name, pair.block))
        return lines

    def _kind_of_near(self, block: Block) -> str:
        """ "Published in" is a label without its colon too, unless a date or a sentence follows."""
        found = _INTRODUCTION().match(block.text) if self.distance(block) <= _INTRODUCED_WITHIN else None
        if not found or not self.is_own(block):
            return "near"
        date = next(iter(self.evidence.dates.find(block.text)), None)
        if date is None and found.end() < _TELLING_INTRODUCTION:
            return "near"  # "In This Issue"
        is_date = (
            date is not None and date.start == found.end() and not block.text[date.end :].strip(" .")[:1].isupper()
        )
        return "near" if is_date else "meeting" if found["meeting"] else "journal"

    def _is_plainly_foreign(self, block: Block) -> bool:
        """A teaser, the source under a story, or a line such as "Correction: ..."."""
        label, colon, _ = block.text[:_INTRODUCING_LINE].partition(":")
        is_introduced_so = bool(colon) and label.lower() in words("citing", "elsewhere")
        return is_introduced_so or self._is_under_story(block) or self.is_foreign(block.node)

    def _is_under_story(self, block: Block) -> bool:
        if block.index <= self._story_start or block.within & (ASIDE | FOOTER):
            return False
        # A story names the journal of its paper; a journal's own page need not.
        return (words("citation", "volume") | words("citation", "issue")).isdisjoint(tokens(block.text)[:1])

    def _find_signs(self, block: Block) -> dict[str, bool]:
        before = self.blocks[block.index - 1]
        is_introduced = len(before.text) < _INTRODUCING_LINE and before.index != self.anchor and not before.link_length
        rest = block.text.replace(self.title, "")
        is_self_citation = len(rest) < len(block.text)
        ends_citation = block.continues and block.index > self.head_end + 1 and self.title[:20] not in before.text
        pair = self.evidence.pairs.by_block.get(block.index)
        is_labelled = pair is not None and bool(pair.labels & PAIR_LABELS["cite"])
        small_words = sum([word.islower() and word.isalpha() for word in rest.split()])
        return {
            "is sentence": small_words > _MOST_SMALL_WORDS and not is_labelled,
            "names others": not is_self_citation and bool(_NAMES_AUTHORS.search(rest + before.text * ends_citation)),
            "under a story": not is_self_citation and self._is_under_story(block),
            "among other works": self.is_foreign(block.node),
            "says elsewhere": says(f"{before.text} {rest}" if is_introduced else rest, "elsewhere"),
        }


def _start_of_story(labelling: Labelling, head_end: int) -> int:
    """A text with neither an abstract nor a paper's tags may be a story, with its sources under it."""
    evidence = labelling.evidence
    if evidence.metadata.scholarly_tags or any(seen.opening & CUES.bits["abstract"] for seen in labelling.seen):
        return len(evidence.page.blocks)
    is_prose = labelling.marginals[:, BODY] + labelling.marginals[:, ABSTRACT] > 0.5
    prose = [labelling.seen[position].block.index for position in is_prose.nonzero()[0].tolist()]
    below = [index for index in prose if index > head_end]
    return below[_LEAST_STORY - 1] if len(below) >= _LEAST_STORY else len(evidence.page.blocks)


def says(text: str, name: str) -> bool:
    """Whether a text has a phrase from one list of the table `citing`."""
    return bool(CITING.within(tokens(text)) & CITING.bits[name])


def parted(block: Block) -> str:
    """A block's text with a space where only styles part two numbers or words, and a bar between links."""
    if block.cells:
        return "\t".join([parted(cell) for cell in block.cells])
    if len(block.runs) == 1 or len(block.text) > LONGEST_LINE:
        return block.text
    pieces, last, previous = [], " ", block.node
    for text, node in shown(block.runs):
        if text and node is not previous and last.isalnum():
            if node.within & previous.within & LINK and node.parent not in (previous, previous.parent):
                pieces.append(" | ")
            elif text[0].isdecimal() or text[0].isupper():
                pieces.append(" | " if node.within & previous.within & LINK else " ")
        pieces.append(text)
        last, previous = text[-1:], node
    return plain("".join(pieces))


def _parted_value(pair: Pair) -> str:
    text = pair.block.text
    if pair.block.cells or not text.endswith(pair.value):
        return pair.value
    label, whole = text.removesuffix(pair.value), parted(pair.block)
    return whole.removeprefix(label).lstrip(" |") if whole.startswith(label) else pair.value


def _folded(text: str) -> bytes:
    """Bytes are lowered many times faster than Unicode."""
    return text.encode(errors="replace").lower()
