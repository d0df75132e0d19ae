"""What is plain to see about each block, before any model has looked at it."""

import re
from dataclasses import dataclass

from scrapy_webextract.fields.date_text import MAY_HOLD_DATE
from scrapy_webextract.label.hints import HINTS, inline_hints, names_of, read_names
from scrapy_webextract.metadata.claims import Claims
from scrapy_webextract.page import Block, Node, Page
from scrapy_webextract.page.model import ASIDE, BOLD, DIALOG, FOOTER, FORM, HEADER, HEADING, HIDDEN, NAV, TIME
from scrapy_webextract.text import tokens
from scrapy_webextract.words import CUES

SHORT = 300  # characters; longer blocks are read only as far as their opening
_OPENING = 90
_MENU_ITEM = 80
_LONGEST_LINK_RUN = 4
_NAME = re.compile(r"[A-ZÀ-ÞĀ-ſА-Я][\w'’-]{0,20}\.?,? (?:[a-z]{2,3} )?[A-ZÀ-ÞĀ-ſА-Я][\w'’-]{0,20}\.?")
_DIGITS = re.compile(r"\d+")
_SENTENCE_END = re.compile(r"[.!?] |[。！？]")
_ENDINGS = {**dict.fromkeys(".。", 1), **dict.fromkeys("!?！？", 2), **dict.fromkeys(":：", 3), **dict.fromkeys(",;，；、", 4),
            **dict.fromkeys("\"”“»’」", 5), **dict.fromkeys(")）]", 6), "…": 7, **dict.fromkeys("0123456789", 8)}  # fmt: skip
_WRAPPERS = (NAV, HEADER, FOOTER, ASIDE, FORM, DIALOG, HIDDEN)


@dataclass(slots=True)
class Place:
    """An element that holds blocks, seen together with its ancestors."""

    own: int  # hints
    near: int  # those of the two nearest ancestors that have any
    far: int  # those of all ancestors that do not wrap the whole page
    latest: int  # those of the nearest element that has any, itself included
    words: tuple[str, ...]
    parent_words: tuple[str, ...]
    kind: str  # tag and class
    path: int  # the same for elements that are reached through the same kinds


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
    name_share: float
    digit_share: float
    sentences: int
    commas: int
    title_match: float
    in_description: bool
    names_author: bool
    skipped_before: int


def gather_clues(page: Page, claims: Claims, body_root: Node | None) -> list[Clue]:
    """Clues for the blocks that could carry a field: the entries of menus are left out."""
    places = _Places(page)
    trusted = _trusted_flags(page)
    root = (
        range(body_root.start, body_root.end)
        if body_root and body_root.end - body_root.start < 0.7 * len(page.blocks)
        else range(0)
    )
    clues: list[Clue] = []
    link_run = section = skipped = 0
    after_heading = -100
    for block in page.blocks:
        text, within = block.text, block.within & trusted
        length = len(text)
        is_link = block.link_length >= 0.85 * length and length < _MENU_ITEM and not within & (HEADING | TIME)
        link_run = link_run + 1 if is_link else 0
        if is_link and within & NAV and link_run > 1:
            skipped += 1
            continue
        place = places[block.node]
        if link_run > _LONGEST_LINK_RUN and block.index not in root:
            may_be_author = (place.own | place.near) & HINTS["author"] or block.index - link_run - after_heading < 4
            if not (may_be_author and not place.far & HINTS["nav"]):
                skipped += 1
                continue
        if block.node.tag == "h1":
            after_heading = block.index
        is_short = length <= SHORT
        head = text if is_short else text[:_OPENING]
        words = tokens(head)
        cues = CUES.within(words[:24])
        opening, opening_length = CUES.opening(words[1:] if words and words[0].isdigit() else words) if cues else (0, 0)
        is_label = bool(opening) and len(words) <= opening_length + 1
        if within & HEADING or (length < 40 and (within & BOLD or (is_label and not is_link))):
            section = opening
        own = place.own
        node = block.node
        for _, inner in block.runs[: 12 if is_short else 2]:
            if inner is not node:
                own |= inline_hints(inner)
        digits = _DIGITS.findall(head)
        clues.append(Clue(
            block, place, within, words, cues, opening, is_label, section, own,
            _ENDINGS.get(text[-1], 0),
            bool(digits and MAY_HOLD_DATE(head)),
            sum(map(len, _NAME.findall(head, 0, _OPENING))) / min(length, _OPENING) if " " in head else 0.0,
            sum(map(len, digits)) / len(head) if digits else 0.0,
            len(_SENTENCE_END.findall(text, 0, 600)) if length > 40 else 0,
            text.count(",") + text.count("，"),
            claims.title_match(words) if is_short else 0.0,
            length > 30 and claims.describes(words),
            not claims.author_words.isdisjoint(words),
            skipped,
        ))  # fmt: skip
        skipped = 0
    return clues


def _trusted_flags(page: Page) -> int:
    """A nav or a form that holds nearly the whole text was left open, or is the page's frame."""
    lengths: dict[int, int] = {}
    for block in page.blocks:
        lengths[block.within] = lengths.get(block.within, 0) + len(block.text)
    most = 0.9 * sum(lengths.values())
    return ~sum(flag for flag in _WRAPPERS if sum(n for within, n in lengths.items() if within & flag) > most)


class _Places(dict[Node, Place]):
    def __init__(self, page: Page) -> None:
        self[page.nodes[0]] = Place(0, 0, 0, 0, (), (), "", 0)
        self._most_blocks = 0.85 * len(page.blocks)
        self._paths: dict[tuple[int, str], int] = {}

    def __missing__(self, node: Node) -> Place:
        pending = []
        while node not in self:
            pending.append(node)
            node = node.parent or node
        place = self[node]
        for node in reversed(pending):
            is_frame = node.end - node.start > self._most_blocks and node.tag != "article"
            own, words = (0, ()) if is_frame or not node.attrs else read_names(names_of(node))
            kind = node.tag + "." + node.attrs.get("class", "")[:24].partition(" ")[0] if node.attrs else node.tag
            place = self[node] = Place(
                own,
                place.own | place.latest
                if not place.own
                else place.own | (self[node.parent.parent].latest if node.parent and node.parent.parent else 0),
                place.far | place.own,
                own or place.latest,
                words,
                place.words or place.parent_words,
                kind,
                self._paths.setdefault((place.path, kind), len(self._paths) + 1),
            )
        return place
