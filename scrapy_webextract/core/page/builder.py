"""One walk over a page's elements that leaves a Page."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Final

from turbohtml import DocumentFragment, Element, Text

from scrapy_webextract.core.page import limits
from scrapy_webextract.core.page.blocks import Drawn, make_block, merge_row, place
from scrapy_webextract.core.page.document import Document
from scrapy_webextract.core.page.elements import (
    KEEPS_SPACES,
    NOT_DRAWN,
    STANDS_ALONE,
    CapturedElement,
    CapturedText,
    parse_capture,
    parse_html,
    with_rare_attributes,
    written_depth,
)
from scrapy_webextract.core.page.formulas import Formula, read_element, read_picture, read_script, with_formulas
from scrapy_webextract.core.page.limits import LimitError
from scrapy_webextract.core.page.listings import is_gutter, is_listing, is_preformatted
from scrapy_webextract.core.page.model import HEADING, HIDDEN, LINK, NOTE, PRE, Block, Node, Page, Run
from scrapy_webextract.core.page.notes import is_note, notes_apart
from scrapy_webextract.core.page.tags import BLOCK_LEVEL, OPAQUE, WITHIN_ROLE, WITHIN_TAG, kind_of_class
from scrapy_webextract.core.page.tex import may_hold_tex
from scrapy_webextract.core.page.wrapping import join_line, runs_on
from scrapy_webextract.core.text import plain

_HIDING_STYLE: Final = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_LONGEST_CELL: Final = 200
_MOST_CELLS: Final = 100
_LONGEST_CLASS: Final = 200
_FORMULA_FONT: Final = (16.0, 400)  # size and weight, for a block that is nothing but a formula
_PARSER_DEPTH: Final = 512
_TAGS_AN_ELEMENT: Final = 3  # its two, and some to spare for comments and scripts

# What a tag or a class says about an element: the flags of `within`, and above them how it is read.
_WITHIN: Final = (1 << 40) - 1
_BLOCK: Final = 1 << 40
_OPAQUE: Final = 1 << 41
_FORMULA: Final = 1 << 42
_NOTED: Final = 1 << 43
_ASIDE: Final = 1 << 44
_GUTTER: Final = 1 << 45
_LISTING: Final = 1 << 46
_MAYBE_FORMULA: Final = 1 << 47
_POPUP: Final = 1 << 48
_SPECIAL: Final = _FORMULA | _MAYBE_FORMULA | _GUTTER


class _Kind:
    """The nodes of one tag or class share its text, which keeps a page small and its comparisons quick."""

    def __init__(self, name: str, bits: int) -> None:
        self.name = name
        self.bits = bits


_TAGS: Final = {
    tag: _Kind(tag, WITHIN_TAG.get(tag, 0) | kind)
    for kind, tags in (
        (0, ("span", *WITHIN_TAG)),
        (_BLOCK, BLOCK_LEVEL),
        (_OPAQUE, OPAQUE),
        (_FORMULA, ("math", "mml:math", "m:math", "mjx-container")),
        (_MAYBE_FORMULA, ("tex-math",)),
        (_NOTED, ("a", "link", "img", "meta", "input", "br")),
    )
    for tag in tags
}
_CLASS_KINDS: Final = {
    "formula": _FORMULA, "tex": _MAYBE_FORMULA, "unseen": HIDDEN, "note": _ASIDE, "popup": _ASIDE | _POPUP,
    "gutter": _GUTTER, "listing": _LISTING,
}  # fmt: skip
_CLASSES: Final[dict[str, _Kind]] = {}
_MOST_CLASSES: Final = 8192


def build_page(document: Document, parse: Callable[[str], Sequence[Any]] = parse_html) -> Page:
    """Raises LimitError for a page that is too large or too deep."""
    source = document.capture or document.html
    if len(source) > limits.MAX_BYTES // 4 and _size(source) > limits.MAX_BYTES:
        raise LimitError(f"The page is larger than the limit of {limits.MAX_BYTES:,} bytes.")
    most_tags = _TAGS_AN_ELEMENT * limits.MAX_NODES
    if len(source) > most_tags and source.count("<") > most_tags:  # the parser would build them all first
        raise _too_many()
    builder = _Builder(Page(document.url, bool(document.capture)))
    builder.walk(parse_capture(source) if document.capture else parse(source))
    is_flattened = builder.deepest >= _PARSER_DEPTH and not document.capture
    if is_flattened and written_depth(source, limits.MAX_DEPTH) > limits.MAX_DEPTH:
        raise _too_deep()
    return builder.page


def _size(source: str) -> int:
    return len(source) if len(source) > limits.MAX_BYTES else len(source.encode("utf-8", "replace"))


def _too_many() -> LimitError:
    return LimitError(f"The page has more than the limit of {limits.MAX_NODES:,} elements.")


def _too_deep() -> LimitError:
    return LimitError(f"The page's elements are nested deeper than the limit of {limits.MAX_DEPTH:,}.")


def _read_class(names: str) -> _Kind:
    if len(_CLASSES) > _MOST_CLASSES:
        _CLASSES.clear()
    read = names[:_LONGEST_CLASS]
    kind = _Kind(read, _CLASS_KINDS.get(kind_of_class(read), 0))
    return _CLASSES.setdefault(read, kind)


class _Builder:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.nodes: list[Node] = page.nodes
        self.blocks: list[Block] = page.blocks
        self.runs: list[Run] = []
        self.drawn: list[Drawn] = []
        self.after_break = False
        self.last_line = 0  # the length of the last block, or of the last line that was joined to it
        self.deepest = 0
        self.most_nodes = limits.MAX_NODES
        self.last_address: str | None = None  # of the last link, if it stood within a sentence
        self.is_mixed = False  # the runs hold formulas or notes

    def walk(self, top: Sequence[Any]) -> None:
        parent = Node("#document", CapturedElement("#document", {}), "", None, 0, 0, 0)
        self.nodes.append(parent)
        rare = with_rare_attributes(top)
        children: Iterator[Any] = iter(top)
        waiting: list[Iterator[Any]] = []
        while True:
            for child in children:
                kind = type(child)
                if kind is Text or kind is CapturedText:
                    text: str = child.data
                    if self.runs or not text.isspace() or parent.within & PRE:
                        self.runs.append((text, parent))
                        if kind is CapturedText:
                            self._note_drawn(child)
                elif kind is Element or kind is CapturedElement:
                    node = self._open(child, parent, kind is Element and child not in rare)
                    if node is not None:
                        waiting.append(children)
                        children, parent = iter(_content(child) if node.tag == "template" else child.children), node
                        break
            else:
                if parent.inline_in is None:
                    self._close(parent)
                if parent.parent is None:
                    return
                children, parent = waiting.pop(), parent.parent

    def _open(self, element: Any, parent: Node, is_bare: bool) -> Node | None:
        """None for an element whose children are not the page's text."""
        tag: str = element.tag
        get = element.attr
        kind = 0
        if (known := _TAGS.get(tag)) is not None:
            tag, kind = known.name, known.bits
        if kind & _OPAQUE and not (tag == "template" and get("shadowrootmode")):
            self._read_opaque(element, parent)
            return None
        classes: str = get("class") or ""
        if classes:
            known = _CLASSES.get(classes) or _read_class(classes)
            classes, kind = known.name, kind | known.bits
        if kind & _SPECIAL and self._read_special(element, kind, classes, parent):
            return None
        within = parent.within | kind & _WITHIN
        if not is_bare and (role := get("role")):
            within |= WITHIN_ROLE.get(role, 0)
        index, depth = len(self.nodes), parent.depth + 1
        if depth > self.deepest:
            self.deepest = depth
            if depth > limits.MAX_DEPTH:
                raise _too_deep()
        if index > self.most_nodes:
            raise _too_many()
        node = Node(tag, element, classes, parent, index, depth, within)
        self.nodes.append(node)
        if is_bare:
            node.is_bare = True
        elif self.page.has_layout:
            node.box = element.box
            node.within |= HIDDEN if element.flags & NOT_DRAWN else 0
            kind |= _BLOCK if element.flags & STANDS_ALONE and not parent.within & HEADING else 0
            kind |= _LISTING if element.flags & KEEPS_SPACES else 0
        elif get("hidden") is not None:
            node.within |= HIDDEN
        elif style := get("style"):
            node.within |= HIDDEN if _HIDING_STYLE.search(style) else 0
            kind |= _LISTING if "white-space" in style and is_preformatted(style) else 0
        if kind & (_LISTING | _ASIDE) and not within & (PRE | NOTE):
            self._set_apart(node, kind)
        if not is_bare and get("itemprop"):
            self.page.properties.append((node, len(self.blocks)))
        if kind & _BLOCK and not parent.within & PRE and not node.within & NOTE:
            if self.runs:
                self._end_block(parent.inline_in or parent)
            self.after_break = False
            node.start = len(self.blocks)
            if tag == "html":
                self.page.language = get("lang") or get("xml:lang") or ""
        else:
            node.inline_in = parent.inline_in or parent
            if kind & _BLOCK and self.runs and not self.runs[-1][0].endswith("\n"):
                self._break_line(parent)
        if kind & _NOTED:
            self._note(node, parent)
        elif classes and "Z3988" in classes:
            self.page.metas.append((node, len(self.blocks)))
        return node

    def _read_special(self, element: Any, kind: int, classes: str, parent: Node) -> bool:
        """Whether the element was a formula or a gutter of line numbers, which leave no nodes."""
        if kind & _GUTTER:
            return is_gutter(element, parent)
        if kind & _MAYBE_FORMULA and [type(child) for child in element.children] not in ([Text], [CapturedText]):
            return False
        self._add_formula(read_element(element, classes), parent)
        if self.page.has_layout and element.box is not None:
            self.drawn.append((element.box, 1, _FORMULA_FONT[0], _FORMULA_FONT[1], 0))
        return True

    def _set_apart(self, node: Node, kind: int) -> None:
        if kind & _ASIDE:
            if self.runs and is_note(node):
                node.within |= NOTE | (HIDDEN if kind & _POPUP else 0)
                self.is_mixed = True
        elif kind & _BLOCK and not node.within & HEADING and is_listing(node):
            node.within |= PRE

    def _note(self, node: Node, parent: Node) -> None:
        tag, page = node.tag, self.page
        if tag == "a" and not self._is_link(node.element.attr("href")):
            node.within &= ~LINK | parent.within
        if tag == "a" or tag == "link":
            page.links.append((node, len(self.blocks)))
        elif tag == "br":
            self._break_line(parent)
        else:
            noted = page.images if tag == "img" else page.metas if tag == "meta" else page.inputs
            noted.append((node, len(self.blocks)))
            if tag == "img" and (formula := read_picture(node)) is not None:
                self._add_formula(formula, parent)

    def _is_link(self, address: str | None) -> bool:
        """The parser opens a link that was never closed again in every later paragraph."""
        if address is None:
            return False
        if not self.runs and address == self.last_address and self.blocks and self.blocks[-1].runs[-1][1].tag == "a":
            return False
        self.last_address = address if self.runs else None
        return True

    def _note_drawn(self, text: CapturedText) -> None:
        if text.box is not None:
            self.drawn.append((text.box, text.lines, text.font_size, text.font_weight, len(text.data)))

    def _close(self, node: Node) -> None:
        if self.runs:
            self._end_block(node)
        self.after_break = False
        if node.tag == "tr":
            self._end_row(node)
        node.end = len(self.blocks)

    def _break_line(self, parent: Node) -> None:
        if parent.within & (PRE | HEADING | NOTE):
            self.runs.append(("\n", parent))
        else:
            had_text = bool(self.runs)
            if had_text:
                self._end_block(parent.holder)
            self.after_break = had_text

    def _end_block(self, holder: Node) -> None:
        runs = self.runs
        self.runs = []
        notes: list[list[Run]] | None = None
        block = None if self.is_mixed else make_block(len(self.blocks), holder, runs)
        if self.is_mixed or (block is not None and may_hold_tex(block.text)):
            notes = notes_apart(with_formulas(runs))
            runs = notes.pop(0)
            block = make_block(len(self.blocks), holder, runs)
            self.is_mixed = False
        if self.drawn:
            if block is not None:
                place(block, self.drawn)
            self.drawn = []
        if block is not None:
            self._add_block(block)
        if notes:
            for runs in notes:
                if (note := make_block(len(self.blocks), holder, runs)) is not None:
                    self.blocks.append(note)

    def _add_block(self, block: Block) -> None:
        block.continues = self.after_break
        if self.blocks and runs_on(self.blocks[-1], self.last_line, block):
            join_line(self.blocks[-1], block)
            block.node.start = min(block.node.start, block.index - 1)
            self._move_notes_to(block.index - 1)
        else:
            self.blocks.append(block)
        self.last_line = len(block.text)

    def _move_notes_to(self, index: int) -> None:
        """After the last blocks have become one."""
        for noted in (self.page.links, self.page.images):
            at = len(noted) - 1
            while at >= 0 and noted[at][1] > index:
                noted[at] = (noted[at][0], index)
                at -= 1

    def _end_row(self, row: Node) -> None:
        cells = self.blocks[row.start : row.start + _MOST_CELLS]
        if not 1 < len(cells) < _MOST_CELLS:
            return
        if any(len(cell.text) > _LONGEST_CELL or cell.cells or cell.within & PRE for cell in cells):
            return
        if len({_column(cell.node, row) for cell in cells}) == len(cells):
            self.blocks[row.start :] = [merge_row(row, cells)]
            for node in self.nodes[row.index + 1 :]:
                node.start, node.end = row.start, row.start + 1
            self._move_notes_to(row.start)

    def _read_opaque(self, element: Any, parent: Node) -> None:
        tag = element.tag
        if tag == "title":
            self.page.title = self.page.title or plain(element.text)
        elif tag == "textarea":
            self.page.text_areas.append(element.text)
        elif tag == "script":
            kind = (element.attr("type") or "").lower()
            if kind.startswith("math/tex"):
                self._add_formula(read_script(kind, element.text), parent)
            else:
                self.page.scripts.append((kind, element.text))

    def _add_formula(self, formula: Formula, parent: Node) -> None:
        self.runs.append(formula.run(parent))
        self.is_mixed = True


def _content(template: Any) -> list[Any]:
    """Of a declarative shadow root."""
    return [inner for child in template.children for inner in (child if type(child) is DocumentFragment else (child,))]


def _column(node: Node, row: Node) -> int:
    while node.parent is not None and node.parent is not row:
        node = node.parent
    return node.index
