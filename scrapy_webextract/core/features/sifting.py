"""Leaving out the blocks that are plainly a page's furniture, which are half of all."""

import re
from typing import Final

from scrapy_webextract.core.features.hints import hint_bits, inline_hints
from scrapy_webextract.core.features.pairs import Pairs
from scrapy_webextract.core.features.places import Places
from scrapy_webextract.core.page import Block, Node, Page
from scrapy_webextract.core.page import model as flags
from scrapy_webextract.core.page.model import ARTICLE, BUTTON, HEADING, HIDDEN, NAV, PRE, TABLE, TIME
from scrapy_webextract.core.text.dates import MAY_HOLD_DATE

Kind = tuple[str, str, int]  # of line: its tag, classes and depth

_LIKE_A_NAME: Final = re.compile(r"[^\W\da-z_][\w.'’-]*(?: (?:[a-z]{1,3} )*[^\W\da-z_][\w.'’-]*){1,4}[^A-Z]{0,12}$")
_CONTROLS: Final = NAV | flags.DIALOG | flags.FORM | BUTTON
_MARGINS: Final = flags.FOOTER | flags.ASIDE
_WRAPPERS: Final = (NAV, flags.HEADER, flags.FOOTER, flags.ASIDE, flags.FORM, flags.DIALOG, HIDDEN)
_FIELD_HINTS: Final = hint_bits("author abstract")
_LINE: Final = 60  # characters
_LEAST_TITLE: Final = 20
_FEW_LINES: Final = 180
_PARAGRAPH: Final = 120
_AFTER_HEADLINE: Final = 12  # blocks
_AFTER_ROOT: Final = 40
_AMID_TEXT: Final = 30  # blocks between two paragraphs
_LONGEST_RUN_OF_LINKS: Final = 8
_MOST_LIKE_LINKS: Final = 2
_MOST_LIKE_HEADLINES: Final = 5
_MOST_LIKE_LINES: Final = 12
_MOST_VALUES: Final = 12  # of one label, that are kept for its sake
_SMALL_PAGE: Final = 80  # blocks, which are few enough to look at
_WHOLE_PAGE: Final = 0.7  # a body root with this share of the blocks says nothing
_FRAME_SHARE: Final = 0.8


class Sieve:
    """Is shown a page's blocks in order. Dense scripts say more in less."""

    def __init__(self, page: Page, places: Places, pairs: Pairs, body_root: Node | None, is_dense: bool) -> None:
        self.trusted = _trusted_flags(page)
        self._places, self._title = places, page.title[:300]
        self._least_title = _LEAST_TITLE // 3 if is_dense else _LEAST_TITLE
        self._is_small = len(page.blocks) < _SMALL_PAGE
        self._values = {index for index, pair in pairs.by_block.items() if pair.number < _MOST_VALUES}
        self._start = body_root.start if body_root else 0
        self._end = body_root.end if body_root else len(page.blocks)
        self._far_after = self._end + _AFTER_ROOT
        if self._end - self._start > _WHOLE_PAGE * len(page.blocks):
            self._start = self._end = 0
        self._amid_text = _between_paragraphs(page, self.trusted, _PARAGRAPH // 3 if is_dense else _PARAGRAPH)
        self._seen: dict[Kind, int] = {}
        self._list_reaches: dict[Kind, int] = {}
        self._head_ends = 0
        self._links_in_a_row = 0

    def keeps(self, block: Block) -> bool:
        is_link = 20 * block.link_length >= 17 * len(block.text)
        self._links_in_a_row = self._links_in_a_row + 1 if is_link else 0
        within = block.within & self.trusted
        may_be_title = not is_link and len(block.text) > self._least_title
        if block.node.tag == "h1" or (may_be_title and block.text[:30] in self._title):
            self._head_ends = block.index + _AFTER_HEADLINE
            return True
        if is_link and within & (NAV | BUTTON) == NAV:
            return False
        if block.index in self._values or not self._is_furniture(block, within, is_link):
            return True
        is_cheap = self._is_small or block.index <= self._head_ends  # to look at, and a byline may be a button
        return not within & NAV and (is_cheap or self._is_named_as_field(block))

    def _is_furniture(self, block: Block, within: int, is_link: bool) -> bool:
        is_outside = not self._start <= block.index < self._end
        is_stray = is_outside and len(block.text) < _FEW_LINES
        if within & _CONTROLS and (is_link or is_stray):
            return block.index > self._head_ends and not MAY_HOLD_DATE(block.text[:_FEW_LINES])
        if within & _MARGINS and is_stray and not within & ARTICLE:
            return is_link or not MAY_HOLD_DATE(block.text)
        if within & (PRE | TIME) or not (is_link or len(block.text) < _LINE):
            return False
        return self._is_one_of_many(block, within, is_link, is_outside)

    def _is_one_of_many(self, block: Block, within: int, is_link: bool, is_outside: bool) -> bool:
        kind = (block.node.tag, block.node.classes, block.node.depth)
        times = self._seen[kind] = self._seen.get(kind, 0) + 1
        if self._goes_on_with_names(block, kind):
            return False
        if self._is_small or self._amid_text[block.index] or (is_link and not is_outside):
            return self._links_in_a_row > _LONGEST_RUN_OF_LINKS
        if is_link:
            return times > (_MOST_LIKE_HEADLINES if within & HEADING else _MOST_LIKE_LINKS)
        most = 1 if block.index > self._far_after else _MOST_LIKE_LINES
        return is_outside and times > most and not within & (HEADING | TABLE) and not MAY_HOLD_DATE(block.text)

    def _goes_on_with_names(self, block: Block, kind: Kind) -> bool:
        """All that stands under the headline is kept, and a list of names that begins there is kept to its end."""
        is_in_head = block.index <= self._head_ends
        if (is_in_head or block.index <= self._list_reaches.get(kind, -1)) and _LIKE_A_NAME.match(block.text):
            self._list_reaches[kind] = block.index + _AFTER_HEADLINE
            return True
        return is_in_head

    def _is_named_as_field(self, block: Block) -> bool:
        if block.index >= self._far_after or len(block.text) >= _LINE:
            return False
        place = self._places.of(block.node)
        return bool((place.latest | place.near | inline_hints(block.runs[0][1])) & _FIELD_HINTS)


def _between_paragraphs(page: Page, trusted: int, least: int) -> list[bool]:
    """For each block, whether it stands in running text, which may go on far beyond the body root."""
    apart = (_CONTROLS | _MARGINS | HIDDEN) & trusted
    between = [False] * len(page.blocks)
    before: Block | None = None
    for block in page.blocks:
        if len(block.text) - block.link_length > least and not block.within & apart:
            gap = block.index - before.index if before else 0
            if before and gap < _AMID_TEXT and abs(before.node.depth - block.node.depth) < 3:
                between[before.index : block.index] = [True] * gap
            before = block
    return between


def _trusted_flags(page: Page) -> int:
    """A nav or a form that holds most of the text was left open, or is the page's frame."""
    lengths: dict[int, int] = {}
    for block in page.blocks:
        if length := len(block.text) - block.link_length:
            lengths[block.within] = lengths.get(block.within, 0) + length
    most = _FRAME_SHARE * sum(lengths.values())
    return ~sum([flag for flag in _WRAPPERS if sum([n for within, n in lengths.items() if within & flag]) > most])
