"""What is plain to see about each block, before any model has looked at it."""

from typing import Final

from scrapy_webextract.core.features.claimed import Claimed
from scrapy_webextract.core.features.hints import inline_hints
from scrapy_webextract.core.features.outline import Outline
from scrapy_webextract.core.features.pairs import PAIR_LABELS, Pair, Pairs
from scrapy_webextract.core.features.places import Place, Places
from scrapy_webextract.core.features.sifting import Sieve
from scrapy_webextract.core.page import Block, Node, Page
from scrapy_webextract.core.page.model import BOLD, HEADING, SUP
from scrapy_webextract.core.text import shape, tokens
from scrapy_webextract.core.text.dates import MAY_HOLD_DATE
from scrapy_webextract.core.text.words import CUES

SHORT: Final = 300  # characters; longer blocks are read only as far as their opening
FULL_STOP: Final = 1  # the first of the endings
_ENDINGS: Final = {
    char: code
    for code, chars in enumerate((".。", "!?！？", ":：", ",;，；、", '"”“»’」', ")）]", "…", "0123456789"), 1)
    for char in chars
}
_OPENING: Final = 120
_LINE: Final = 40
_CUE_WORDS: Final = 20
_ABSTRACT: Final = CUES["abstract"]
_REFERENCES: Final = CUES["references"]
_ABSTRACT_LABEL: Final = PAIR_LABELS["abstract"]
_FIRST_REFERENCES: Final = 4  # enough to tell that a list of them begins


class Observation:
    __slots__ = (
        "block", "capitals", "commas", "cues", "digit_share", "ending", "has_date", "hints", "in_description",
        "initials", "is_label", "length", "marks", "names_author", "opening", "pair", "place", "section", "sentences",
        "skipped_before", "title_match", "within", "words",
    )  # fmt: skip

    def __init__(self, block: Block, place: Place, within: int, pair: Pair | None, claimed: Claimed) -> None:
        text = block.text
        length = self.length = len(text)
        is_short, head = length <= SHORT, text[:_OPENING]
        self.block = block
        self.place = place
        self.within = within  # those of the block's flags that can be trusted
        self.pair = pair  # if it holds the value of a label
        self.section = 0  # the opening cues of the last heading
        self.skipped_before = 0

        words = self.words = tokens(text if is_short else head)
        self.cues = CUES.within(words[:_CUE_WORDS])
        opening, span = CUES.opening(words[1:] if words[0].isdigit() else words) if self.cues else (0, 0)
        self.opening = opening  # the cues with which the text opens
        self.is_label = bool(opening) and len(words) <= span + 1  # the text is such a cue and little else
        self.title_match = claimed.title_match(words) if is_short else 0.0
        self.in_description = length > 30 and claimed.describes(words)
        self.names_author = not claimed.author_words.isdisjoint(words)

        self.hints = place.own  # of its element and of those inside it
        self.marks = 0  # raised ones, as for footnotes and affiliations
        for _, inner in block.runs[: 12 if is_short else 3]:
            if inner is not block.node:
                self.hints |= inline_hints(inner)
                self.marks += 1 if inner.within & SUP else 0

        form = " " + shape(head)
        digits, capitals = form.count("0"), form.count(" A")
        self.ending = _ENDINGS.get(text[-1], 0)
        self.has_date = is_short and (digits > 2 or length > _OPENING or not text.isascii()) and _has_date(block)
        self.capitals = capitals / (form.count(" a") + capitals + 1)  # the share of the words that begin with one
        self.initials = _initials(form) if capitals > 1 else 0
        self.digit_share = digits / len(form)
        self.sentences = text.count(". ") + text.count("。") if length > _LINE else 0
        self.commas = form.count(",")

    @property
    def value(self) -> str:
        """Its text without a label that opens it."""
        return self.pair.value if self.pair else self.block.text

    @property
    def labels(self) -> int:
        return self.pair.labels if self.pair else 0

    def is_heading(self) -> bool:
        is_line = self.length < _LINE and (self.within & BOLD or (self.is_label and not self.block.link_length))
        return bool(self.within & HEADING or is_line)


def observe(
    page: Page, claimed: Claimed, pairs: Pairs, body_root: Node | None, references: set[int], is_dense: bool
) -> list[Observation]:
    """The blocks that could carry a field. Of the reference list, only its first few."""
    places, outline = Places(page), Outline()
    sieve = Sieve(page, places, pairs, body_root, is_dense)
    observations: list[Observation] = []
    previous, entries = -1, 0
    for block in page.blocks:
        node, is_reference = block.node, block.index in references
        entries += is_reference
        if (is_reference and entries > _FIRST_REFERENCES) or not sieve.keeps(block):
            continue
        if len(block.text) < 4 and node.end - node.start > 1 and not tokens(block.text):
            continue
        seen = Observation(
            block, places.of(node), block.within & sieve.trusted, pairs.by_block.get(block.index), claimed
        )
        if seen.is_heading():
            outline.enter(seen.opening, seen.words, node.tag)
        opens_as_abstract = seen.labels & _ABSTRACT_LABEL and len(seen.value) < seen.length
        seen.section = _REFERENCES if is_reference else _ABSTRACT if opens_as_abstract else outline.section
        seen.skipped_before, previous = block.index - previous - 1, block.index
        observations.append(seen)
    return observations


def _has_date(block: Block) -> bool:
    """Only a style may part a year from the number that follows it."""
    return bool(
        MAY_HOLD_DATE(block.text) or (block.runs[1:] and MAY_HOLD_DATE(" ".join([text for text, _ in block.runs])))
    )


def _initials(form: str) -> int:
    return form.count(" A.") + form.count(" A ") + form.count(" A,") + form.count(" AA,")
