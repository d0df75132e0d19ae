"""One walk over a page's elements, fed by the HTML parser or by a capture, that leaves a Page."""

import json
import re
from collections.abc import Mapping
from functools import lru_cache

from lxml import etree

from scrapy_webextract.core.page.blocks import Drawn, make_block, merge_row, place
from scrapy_webextract.core.page.document import Document
from scrapy_webextract.core.page.limits import MAX_BYTES, MAX_DEPTH, MAX_NODES, LimitError
from scrapy_webextract.core.page.model import HEADING, HIDDEN, LINK, PRE, Box, Node, Page, Run
from scrapy_webextract.core.page.notation import FormulaReader, is_typeset
from scrapy_webextract.core.page.tags import BLOCK_LEVEL, OPAQUE, WITHIN_ROLE, WITHIN_TAG
from scrapy_webextract.core.text import plain

_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_FOR_SCREEN_READERS = re.compile(r"sr-only|isually-?[hH]idden|screen-?reader|assistive|offscreen")
_FORMULA_TAGS = frozenset(("math", "mml:math", "m:math", "mjx-container"))
_FORMULA_RANK = {"preview": 0, "glyphs": 1, "tex": 2, "mathml": 3}
_NOTED = {"img": "images", "a": "links", "link": "links", "meta": "metas", "input": "inputs"}
_LONGEST_CELL = _LONGEST_CLASS = 200
# The events and flags of browser/capture.js.
_ELEMENT, _NOT_DRAWN, _STANDS_ALONE = 1, 1, 2


def build_page(document: Document) -> Page:
    """Raises LimitError for a page that is too large or too deep."""
    source = document.capture or document.html
    encoded = b"" if len(source) > MAX_BYTES else source.encode("utf-8", "replace")
    if max(len(source), len(encoded)) > MAX_BYTES:
        raise LimitError(f"The page is larger than the limit of {MAX_BYTES:,} bytes.")
    builder = _Builder(page := Page(document.url, has_layout=bool(document.capture)))
    if document.capture:
        builder.replay(json.loads(document.capture))
    elif encoded.strip():
        parser = etree.HTMLParser(target=builder, encoding="utf-8", huge_tree=True)  # type: ignore[arg-type]
        etree.fromstring(encoded.replace(b"\0", b""), parser)
    builder.close()
    vars(builder).clear()  # lxml's parser is part of a cycle, through which it would keep the whole page alive
    return page


@lru_cache(maxsize=4096)
def _read_class(names: str) -> tuple[bool, int]:
    """Whether the element is a formula, and HIDDEN if it is for screen readers only."""
    return is_typeset(names), HIDDEN if _FOR_SCREEN_READERS.search(names) else 0


class _Builder:
    """A target for lxml's parser: `start`, `data` and `end` are called in document order."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.nodes, self.blocks = page.nodes, page.blocks
        self.node = Node("#document", {}, None, 0, 0, 0)
        self.nodes.append(self.node)
        self.runs: list[Run] = []
        self.drawn: list[Drawn] = []
        self.after_break = False
        # Inside an opaque element or a formula: how deep, which element, and what has been read of it.
        self.inner_depth = 0
        self.inner: tuple[str, Mapping[str, str]] = ("", {})
        self.inner_text: list[str] = []
        self.formula: FormulaReader | None = None
        self.last_formula: tuple[Run, set[str]] | None = None

    def replay(self, events: list) -> None:  # type: ignore[type-arg]
        for event in events:
            if event == 0:
                self.end("")
            elif isinstance(event, str):
                self.data(event)
            elif event[0] == _ELEMENT:
                _, tag, attrs, box, flags = event
                self.start(tag, attrs, None, box and tuple(box), flags)
            else:
                _, text, box, lines, size, weight = event
                self.data(text)
                if not self.inner_depth or self.formula:
                    self.drawn.append((tuple(box), lines, size, weight, len(text)))

    def start(
        self, tag: str, attrs: Mapping[str, str], _: object = None, box: Box | None = None, flags: int = -1
    ) -> None:
        if self.inner_depth:
            self.inner_depth += 1
            if self.formula:
                self._check_depth(self.inner_depth)
                self.formula.start(tag, attrs)
            return
        if tag in OPAQUE and not (tag == "template" and "shadowrootmode" in attrs):
            self.inner_depth, self.inner, self.inner_text = 1, (tag, attrs), []
            return
        parent = self.node
        within = parent.within | WITHIN_TAG.get(tag, 0)
        is_formula = tag in _FORMULA_TAGS
        if attrs:
            if names := attrs.get("class"):
                is_typeset_formula, hiding = _read_class(names[:_LONGEST_CLASS])
                is_formula, within = is_formula or is_typeset_formula, within | hiding
            if "role" in attrs:
                within |= WITHIN_ROLE.get(attrs["role"], 0)
            if flags < 0 and ("hidden" in attrs or ("style" in attrs and _HIDING_STYLE.search(attrs["style"]))):
                within |= HIDDEN
        if is_formula:
            self.inner_depth, self.inner, self.formula = 1, (tag, attrs), FormulaReader()
            self.formula.start(tag, attrs)
            return
        if tag == "a" and "href" not in attrs:
            within &= ~LINK | parent.within
        stands_alone = tag in BLOCK_LEVEL
        if flags >= 0:
            within = within | HIDDEN if flags & _NOT_DRAWN else within
            stands_alone = stands_alone or bool(flags & _STANDS_ALONE and not parent.within & HEADING)
        index, depth = len(self.nodes), parent.depth + 1
        if depth > MAX_DEPTH or index > MAX_NODES:
            self._check_depth(depth)
            raise LimitError(f"The page has more than the limit of {MAX_NODES:,} elements.")
        node = self.node = Node(tag, attrs, parent, index, depth, within)
        node.box = box
        self.nodes.append(node)
        if stands_alone and not parent.within & PRE:
            if self.runs:
                self._end_block(parent.inline_in or parent)
            self.after_break = False
            node.start = len(self.blocks)
            if tag == "html":
                self.page.language = self.page.language or attrs.get("lang") or attrs.get("xml:lang") or ""
            return
        node.inline_in = parent.inline_in or parent
        if tag in _NOTED:
            getattr(self.page, _NOTED[tag]).append((node, len(self.blocks)))
        elif tag == "br" or (tag in BLOCK_LEVEL and self.runs and not self.runs[-1][0].endswith("\n")):
            self._break_line(parent)

    def data(self, text: str) -> None:
        if self.inner_depth:
            if self.formula:
                self.formula.data(text)
            else:
                self.inner_text.append(text)
        elif self.runs or not text.isspace() or self.node.within & PRE:
            self.runs.append((text, self.node))

    def end(self, _: str) -> None:
        if self.inner_depth:
            self.inner_depth -= 1
            if self.formula:
                self.formula.end()
            if not self.inner_depth:
                self._end_inner()
            return
        node = self.node
        if node.inline_in is None:
            if self.runs:
                self._end_block(node)
            self.after_break = False
            if node.tag == "tr":
                self._end_row(node)
            node.end = len(self.blocks)
        self.node = node.parent or node

    def close(self) -> None:
        while self.node.parent:
            self.end("")
        self.end("")

    @staticmethod
    def _check_depth(depth: int) -> None:
        if depth > MAX_DEPTH:
            raise LimitError(f"The page's elements are nested deeper than the limit of {MAX_DEPTH:,}.")

    def _break_line(self, parent: Node) -> None:
        if parent.within & (PRE | HEADING):
            self.data("\n")
        else:
            had_text = bool(self.runs)
            if had_text:
                self._end_block(parent.holder)
            self.after_break = had_text

    def _end_block(self, holder: Node) -> None:
        block = make_block(len(self.blocks), holder, self.runs)
        self.runs = []
        if block:
            block.continues = self.after_break
            self.blocks.append(block)
            if self.drawn:
                place(block, self.drawn)
        self.drawn.clear()

    def _end_row(self, row: Node) -> None:
        cells = self.blocks[row.start : row.start + 100]
        if not 1 < len(cells) < 100 or any(len(cell.text) > _LONGEST_CELL or cell.cells for cell in cells):
            return
        columns = {next((node for node in cell.node.lineage() if node.parent is row), None) for cell in cells}
        if len(columns) == len(cells):
            self.blocks[row.start :] = [merge_row(row, cells)]
            for node in self.nodes[row.index + 1 :]:
                node.start, node.end = row.start, row.start + 1

    def _end_inner(self) -> None:
        tag, attrs = self.inner
        if self.formula:
            kind, text = self.formula.result()
            self.formula = None
            self._add_formula("preview" if "Preview" in attrs.get("class", "") else kind, text)
        elif tag == "title":
            self.page.title = self.page.title or plain("".join(self.inner_text))
        elif tag == "script":
            kind, text = attrs.get("type", "").lower(), "".join(self.inner_text)
            if kind.startswith("math/tex"):
                self._add_formula("tex", text.strip())
            else:
                self.page.scripts.append((kind, text))

    def _add_formula(self, kind: str, text: str) -> None:
        """Forms of different kinds with nothing between them are one formula: the best form stays."""
        if not text:
            return
        run, kinds = (text, self.node), {kind}
        at = len(self.runs) - 1 - bool(self.runs and self.runs[-1][0].isspace())
        if self.last_formula and at >= 0 and self.runs[at] is self.last_formula[0]:
            seen = self.last_formula[1]
            if kind not in seen and kind != "preview" and "tex" not in seen:
                kinds |= seen
                run = run if max(kinds, key=_FORMULA_RANK.__getitem__) == kind else self.runs[at]
                del self.runs[at:]
        self.runs.append(run)
        self.last_formula = (run, kinds)
