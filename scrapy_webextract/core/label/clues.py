"""What is plain to see about each block, before any model has looked at it."""

import re
from dataclasses import dataclass

from scrapy_webextract.core.label.hints import inline_hints
from scrapy_webextract.core.label.places import Place, Places
from scrapy_webextract.core.label.sifting import sifted
from scrapy_webextract.core.metadata.claims import Claims
from scrapy_webextract.core.page import Block, Node, Page
from scrapy_webextract.core.page.model import BOLD, HEADING, SUP
from scrapy_webextract.core.page.tags import HEADINGS
from scrapy_webextract.core.text import shape, tokens
from scrapy_webextract.core.text.dates import MAY_HOLD_DATE
from scrapy_webextract.core.text.words import CUES

SHORT = 300  # characters; longer blocks are read only as far as their opening
_OPENING = 120
_ENDINGS = {
    char: code
    for code, chars in enumerate((".。", "!?！？", ":：", ",;，；、", '"”“»’」', ")）]", "…", "0123456789"), 1)
    for char in chars
}
_ABSTRACT, _PART, _INTRODUCTION, _REFERENCES = (CUES[n] for n in ("abstract", "part", "introduction", "references"))
_GLUED_LABEL = re.compile(r"^\W?\w[\w ]{1,15}[:：】]")
_FIRST_REFERENCES = 4  # enough to tell that a list of them begins
_ENDS_IT = CUES["abstract keywords highlights references back introduction related cite share"]
_MOST_PARTS = 10  # of a structured abstract


@dataclass(slots=True)
class Clue:
    block: Block
    place: Place
    within: int
    words: list[str]
    cues: int
    opening: int  # the cues with which the text opens
    is_label: bool  # the text is such a cue and little else
    section: int  # the opening cues of the last heading
    own: int  # the hints of its element and of those inside it
    ending: int
    has_date: bool
    capitals: float  # the share of the words that begin with one
    initials: int
    marks: int  # raised ones, as for footnotes and affiliations
    digit_share: float
    sentences: int
    commas: int
    title_match: float
    in_description: bool
    names_author: bool
    skipped_before: int


def gather_clues(page: Page, claims: Claims, body_root: Node | None, language: str | None) -> list[Clue]:
    """Clues for the blocks that could carry a field."""
    places, outline = Places(page), _Outline()
    clues: list[Clue] = []
    previous = -1
    for block, within in sifted(page, places, body_root, is_dense=language in ("zh", "ja")):
        text, node = block.text, block.node
        place, length = places[node], len(text)
        if outline.section & _REFERENCES and outline.is_further_reference(block, place):
            continue
        is_short = length <= SHORT
        head = text[:_OPENING]
        words = tokens(text if is_short else head)
        if not words and length < 4 and node.end - node.start > 1:
            continue
        cues = CUES.within(words[:20])
        opening, span = CUES.opening(words[1:] if words[0].isdigit() else words) if cues else (0, 0)
        is_label = bool(opening) and len(words) <= span + 1
        if within & HEADING or (length < 40 and (within & BOLD or (is_label and not block.link_length))):
            outline.enter(opening, words, node.tag)
        section = outline.section
        if opening & _ABSTRACT and not is_label and _GLUED_LABEL.search(text, 0, 25):
            section = _ABSTRACT
        own, marks = place.own, 0
        for _, inner in block.runs[: 12 if is_short else 5]:
            if inner is not node:
                own |= inline_hints(inner)
                marks += bool(inner.within & SUP)
        form = shape(head)
        digits = form.count("0")
        clues.append(Clue(
            block, place, within, words, cues, opening, is_label, section, own,
            _ENDINGS.get(text[-1], 0),
            (digits > 2 or length > _OPENING) and is_short and bool(MAY_HOLD_DATE(text)),
            (form.count(" A") + (form[0] == "A")) / (form.count(" a") + form.count(" A") + 1),
            form.count(" A.") + form.count(" A ") + form.count(" A,") + form.count(" AA,") + form.startswith("A."),
            marks,
            digits / len(form),
            text.count(". ") + text.count("。") if length > 40 else 0,
            form.count(","),
            claims.title_match(words) if is_short else 0.0,
            length > 30 and claims.describes(words),
            not claims.author_words.isdisjoint(words),
            block.index - previous - 1,
        ))  # fmt: skip
        previous = block.index
    return clues


class _Outline:
    """Follows a page's headings."""

    def __init__(self) -> None:
        self.section = 0
        self._tag = self._part_tag = ""  # of the section's heading, and of its last part's
        self._parts: set[str] = set()
        self._entries: dict[int, int] = {}

    def enter(self, opening: int, words: list[str], tag: str) -> None:
        """The headings of a structured abstract do not end it, until one comes again."""
        is_lower = tag > self._tag or tag not in HEADINGS
        is_part = opening & _PART or (opening & _INTRODUCTION and is_lower and not self._parts)
        is_like_a_part = self._parts and tag == self._part_tag != self._tag and words and not opening & _ENDS_IT
        if (
            self.section & _ABSTRACT
            and (is_part or is_like_a_part)
            and words[0] not in self._parts
            and len(self._parts) < _MOST_PARTS
        ):
            self._parts.add(words[0])
            self.section, self._part_tag = _ABSTRACT | opening & ~_REFERENCES, tag
        else:
            self.section, self._tag, self._parts, self._entries = opening, tag, set(), {}

    def is_further_reference(self, block: Block, place: Place) -> bool:
        count = self._entries[place.path] = self._entries.get(place.path, 0) + 1
        if count <= _FIRST_REFERENCES or block.within & HEADING or len(block.text) > 2 * SHORT:
            return False
        return len(block.text) < _OPENING or bool(block.link_length or MAY_HOLD_DATE(block.text))
