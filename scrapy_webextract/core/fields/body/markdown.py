"""A whole article as Markdown: CommonMark with tables and formulas, and never any HTML."""

import re
from typing import Final

from scrapy_webextract.core.fields.body.captions import is_bare_label
from scrapy_webextract.core.fields.body.exhibits import Exhibit
from scrapy_webextract.core.fields.body.images import is_icon
from scrapy_webextract.core.fields.body.inline import InlineWriter
from scrapy_webextract.core.fields.body.running import is_equation_number
from scrapy_webextract.core.fields.body.tables import Cell, Table, heading_rows, laid_out
from scrapy_webextract.core.page import Block, Node, Page
from scrapy_webextract.core.page.blocks import shown
from scrapy_webextract.core.page.formulas import formula_of, read_picture
from scrapy_webextract.core.page.model import BOLD, CODE, FORMULA, HEADING, ITALIC, LIST, NOTE, PRE, QUOTE, SUP, Run
from scrapy_webextract.core.page.tags import HEADINGS
from scrapy_webextract.core.text.markdown import as_heading, as_paragraph, fence_for

_LINK_SIGNS: Final = ("¶", "#", "§", "🔗", "↩", "↵", "↑")
_DEEPEST: Final = 8  # levels of lists and quotes
_WIDEST_PADDED: Final = 100  # columns; a parser fills up shorter rows by itself
_LEVELS_TO_LANGUAGE: Final = 8
_LANGUAGE: Final = re.compile(
    r"(?<!\S)(?:lang(?:uage)?-|highlight-(?:source-)?|brush: ?|(?:sourceCode|highlight|hljs|syntaxhighlighter) +)"
    r"(?!(?:none|default|plain|plaintext|nohighlight|notranslate|wrap|nogutter|highlight|hljs|language|lang)\b)"
    r"([a-zA-Z][\w+#]{0,20})(?![\w-])"
)


def body_markdown(page: Page, blocks: list[Block], exhibits: list[Exhibit], levels: dict[int, int]) -> str:
    """`levels` are those of the headings that are not marked up as such, by block index."""
    writer = _Writer(page, levels)
    waiting = exhibits[::-1]
    for block in blocks:
        while waiting and waiting[-1].place <= block.index:
            writer.add_exhibit(waiting.pop())
        writer.add_block(block)
    for exhibit in waiting[::-1]:
        writer.add_exhibit(exhibit)
    return "".join(writer.parts)


class _Writer:
    def __init__(self, page: Page, levels: dict[int, int]) -> None:
        self.inline = InlineWriter(page)
        self.levels = levels
        self.parts: list[str] = []
        self.open: list[Node] = []  # the list items and quotes around the last thing written
        self.markers: dict[Node, str] = {}
        self.counts: dict[Node | None, int] = {}
        self.paragraph: Block | None = None  # the last thing written, if it was a line of text
        self.ends_with_display = False

    def add_block(self, block: Block) -> None:
        around = _containers(block)
        if block.within & PRE:
            fence = fence_for(block.text, 3)
            self._write([fence + _language(block), *block.text.splitlines(), fence], around, is_tight=False)
        elif level := self.levels.get(block.index) or _level(block):
            if text := self.inline.line(_unlinked_marks(shown(block.runs)), 0):
                self._write(["#" * level + " " + as_heading(text)], [])
        elif self.ends_with_display and (is_equation_number(block.text) or is_equation_number(f"({block.text})")):
            self._number(block.text)
        else:
            self._add_text(block, around)

    def _add_text(self, block: Block, around: list[Node]) -> None:
        """A displayed formula parts its paragraph."""
        runs = _unlinked_marks(shown(block.runs))
        rest = "".join([text for text, node in runs if not node.within & FORMULA]).strip(" \t\n\xa0.,;")
        stands_alone = (not rest or is_equation_number(rest)) and sum(
            [bool(node.within & FORMULA) for _, node in runs]
        ) == 1
        line: list[Run] = []
        for run in runs:
            formula = formula_of(run[1])
            if formula and (formula.is_display or (stands_alone and not around)) and (tex := self.inline.tex(formula)):
                self._add_line(block, line, around)
                self._write([f"$${tex}$$"], around, is_tight=False)
                line, self.ends_with_display = [], True
            else:
                line.append(run)
        self._add_line(block, line, around)

    def _add_line(self, block: Block, runs: list[Run], around: list[Node]) -> None:
        written = "".join([text for text, _ in runs]).strip(" \t\n\xa0.,;")
        if self.ends_with_display and (not written or is_equation_number(written)):
            self._number(written)
        elif text := self.inline.line(runs):
            before = self.paragraph
            if block.continues and before and before.index == block.index - 1 and around == self.open:
                self.parts.append("  \n" + self._prefix(around, len(around)) + as_paragraph(text))
            else:
                self._write([as_paragraph(text)], around)
            self.paragraph = block

    def _number(self, number: str) -> None:
        if number:
            self.parts.append(f" ({number.strip('()[]（） ')})")
            self.ends_with_display = False

    def add_exhibit(self, exhibit: Exhibit) -> None:
        for image in exhibit.images:
            if line := self.inline.image(image):
                self._write([line], [])
        top = exhibit.tables[0].node.start if exhibit.tables else 0
        below = {text for text in exhibit.texts if exhibit.tables and text.index >= top and not _in_caption(text)}
        self._add_captions([text for text in exhibit.texts if text not in below])
        for table in exhibit.tables:
            self._write(self._table(table), [])
        self._add_captions([text for text in exhibit.texts if text in below])

    def _add_captions(self, blocks: list[Block]) -> None:
        label = ""
        for block in blocks:
            if block.within & PRE:
                self.add_block(block)
            elif is_bare_label(block) and block is not blocks[-1]:
                label = self.inline.line([(block.text, block.node)], 0) + " "
            elif text := self.inline.line(_mark_apart(shown(block.runs)), ITALIC & ~block.within):
                self._write([as_paragraph(label + text)], [])
                label = ""

    def _table(self, table: Table) -> list[str]:
        grid, headed = laid_out(table), heading_rows(table)
        texts = {cell: self._cell(cell) for row in table.rows for cell in row}
        columns: list[dict[Cell, None]] = [{} for _ in range(max([len(row) for row in grid]))]
        for row in grid[:headed]:
            for column, cell in zip(columns, row, strict=False):
                column.update({cell: None} if cell and texts[cell] else {})
        lines = [[" ".join([texts[cell] for cell in column]) for column in columns], ["---"] * len(columns)]
        for number in range(headed, len(grid)):
            line, own = [], set(table.rows[number])
            is_stub = True  # what spans rows from the left heads them, and so is repeated
            for at, cell in enumerate(grid[number]):
                is_stub = is_stub and cell not in own
                is_first = cell is not None and (at == 0 or grid[number][at - 1] is not cell)
                line.append(texts[cell] if cell and is_first and (is_stub or cell in own) else "")
            if any(texts[cell] for cell in own):
                lines.append(line + [""] * (len(columns) - len(line) if len(columns) <= _WIDEST_PADDED else 0))
        return ["| " + " | ".join(line) + " |" for line in lines]

    def _cell(self, cell: Cell) -> str:
        """Its paragraphs and items on one line."""
        line = ""
        for block in cell.blocks:
            styles = 0 if cell.node.tag == "th" else BOLD | ITALIC
            if text := self.inline.line(shown(block.runs), styles, in_cell=True):
                goes_on = block.continues or line[-1:] in ".,;:!?。"
                line += (" " if goes_on else "; ") + text
        images = [image for image in cell.images if not is_icon(image, False) and read_picture(image) is None]
        return " ".join([*[self.inline.image(image) for image in images], line]).strip()

    def _write(self, lines: list[str], around: list[Node], is_tight: bool = True) -> None:
        shared = 0
        while shared < min(len(around), len(self.open)) and around[shared] is self.open[shared]:
            shared += 1
        if self.parts:
            is_next_item = (
                bool(self.open) and self.open[-1].tag == "li" and shared < len(around) and around[shared].tag == "li"
            )
            is_tight = is_tight and is_next_item and self.paragraph is not None
            self.parts.append("\n" if is_tight else "\n" + self._prefix(around[:shared], shared).rstrip() + "\n")
        self.parts.append(self._prefix(around, shared) + ("\n" + self._prefix(around, len(around))).join(lines))
        self.open, self.paragraph, self.ends_with_display = around, None, False

    def _prefix(self, around: list[Node], already_open: int) -> str:
        prefix = ""
        for level, node in enumerate(around):
            marker = self._marker(node) if node.tag == "li" else "> "
            prefix += " " * len(marker) if node.tag == "li" and level < already_open else marker
        return prefix

    def _marker(self, item: Node) -> str:
        if item not in self.markers:
            self.counts[item.parent] = self.counts.get(item.parent, 0) + 1
            self.markers[item] = f"{self.counts[item.parent]}. " if item.parent and item.parent.tag == "ol" else "- "
        return self.markers[item]


def _level(block: Block) -> int:
    if not block.within & HEADING:
        return 0
    inner = next(node for _, node in block.runs if node.within & HEADING)
    return next(int(node.tag[1]) for node in inner.lineage() if node.tag in HEADINGS)


def _containers(block: Block) -> list[Node]:
    """The list items and quotes around a block, outermost first. A note is set off as a quote."""
    around = []
    if block.within & (LIST | QUOTE):
        around = [node for node in block.node.lineage() if node.tag in ("li", "blockquote")][::-1][:_DEEPEST]
    return [*around, block.runs[0][1]] if block.within & NOTE and block.runs[0][1].tag != "li" else around


def _in_caption(block: Block) -> bool:
    return any(node.tag == "caption" for node in list(block.node.lineage())[:4])


def _mark_apart(runs: list[Run]) -> list[Run]:
    """A note's raised letter would run into its first word."""
    text, node = runs[0]
    return [(text + " ", node), *runs[1:]] if node.within & SUP and text.isalpha() else runs


def _unlinked_marks(runs: list[Run]) -> list[Run]:
    """Without the signs that link to a heading itself, or back from a footnote."""
    return [run for run in runs if not (run[1].tag == "a" and run[0].strip(" \ufe0e\ufe0f") in _LINK_SIGNS)]


def _language(block: Block) -> str:
    inner = next((node for text, node in block.runs if not text.isspace()), block.node)
    for node in list(inner.lineage())[:_LEVELS_TO_LANGUAGE]:
        if node.tag in ("body", "article", "main", "html"):
            break
        names = f"lang-{node.get('data-lang') or node.get('data-language')} {node.classes}"
        if (node.tag != "span" or not node.within & (PRE | CODE)) and (found := _LANGUAGE.search(names)):
            return found[1].lower()
    return ""
