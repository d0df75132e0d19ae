"""Tables of data, as rows of cells in which every cell stands under its heading."""

from dataclasses import dataclass, field
from typing import Final

from scrapy_webextract.core.page import Block, Node, Page
from scrapy_webextract.core.page.model import BOLD, FORMULA, HEADING, PRE
from scrapy_webextract.core.text import squeezed

_LONGEST_CELL: Final = 700  # characters, in a table without headings or caption
_MOST_COPIES: Final = 12
_MOST_FILLED: Final = 30  # places that spans may fill for each cell that is written


@dataclass(eq=False)
class Cell:
    node: Node
    blocks: list[Block] = field(default_factory=list)
    images: list[Node] = field(default_factory=list)


@dataclass(eq=False)
class Table:
    node: Node
    rows: list[list[Cell]]
    has_inner_table: bool


def read_table(page: Page, table: Node) -> Table:
    """The text of a table inside a cell belongs to that cell."""
    rows: list[list[Cell]] = []
    cell_of: dict[int, Cell] = {}
    cell: Cell | None = None
    has_inner_table = False
    for index in range(table.index + 1, len(page.nodes)):
        node = page.nodes[index]
        if node.depth <= table.depth:
            break
        if cell is not None and node.depth > cell.node.depth:
            has_inner_table = has_inner_table or node.tag == "table"
            cell.images += [node] if node.tag == "img" else []
        elif node.tag in ("td", "th") and rows:
            rows[-1].append(cell := Cell(node))
        else:
            cell = None
            rows += [[]] if node.tag == "tr" else []
        if cell is not None:
            cell_of[index] = cell
    for block in page.blocks[table.start : table.end]:
        for part in block.cells or [block]:
            if part.node.index in cell_of:
                cell_of[part.node.index].blocks.append(part)
    return Table(table, rows, has_inner_table)


def holds_data(table: Table, has_caption: bool) -> bool:
    """Other tables lay out a page, a picture with its caption, code, or an equation with its number."""
    filled = [cells for row in table.rows if (cells := [cell for cell in row if cell.blocks])]
    blocks = [block for row in filled for cell in row for block in cell.blocks]
    if not filled or table.node.get("role") == "presentation" or "eqn" in table.node.classes:
        return False
    has_headings = any(cell.node.tag == "th" for row in filled[:2] for cell in row)
    if has_caption or (has_headings and not table.has_inner_table):
        return len(filled) > 1 or len(filled[0]) > 1
    if table.has_inner_table or sum([len(row) > 1 for row in filled]) < max(2, len(filled) // 2):
        return False
    if all(
        any(cell.blocks[0].within & FORMULA for cell in row) and row[-1].blocks[0].text[:1] in "($" for row in filled
    ):
        return False
    is_page = any(block.within & (HEADING | PRE) for block in blocks[len(filled[0]) :])
    return not is_page and all(_length(cell) <= _LONGEST_CELL for row in filled for cell in row)


def _length(cell: Cell) -> int:
    return sum([len(block.text) for block in cell.blocks])


def heading_rows(table: Table) -> int:
    """How many rows head the columns. Markdown needs one at least."""
    count = 0
    for row in table.rows:
        in_head = bool(row) and row[0].node.parent is not None and _is_in_head(row[0].node.parent)
        if row and not (in_head or all(cell.node.tag == "th" or not cell.blocks for cell in row)):
            break
        count += 1
    if count == 0 and len(table.rows) > 2 and any(_span(cell, "rowspan") > 1 for cell in table.rows[0]):
        return 2 if all(block.within & BOLD for cell in table.rows[1] for block in cell.blocks) else 1
    return count if 0 < count < len(table.rows) else 1


def _is_in_head(row: Node) -> bool:
    return row.parent is not None and row.parent.tag == "thead"


def laid_out(table: Table) -> list[list[Cell | None]]:
    """Each cell in every place that it spans."""
    grid: list[list[Cell | None]] = [[] for _ in table.rows]
    room = _MOST_FILLED * sum([len(row) for row in table.rows])
    for number, row in enumerate(table.rows):
        column = 0
        for cell in row:
            while column < len(grid[number]) and grid[number][column] is not None:
                column += 1
            width = _span(cell, "colspan") or 1
            height = _rows_spanned(table, number, cell, room // (column + width))
            if (column + width) * (height - 1) + width > room:
                width = height = 1
            room -= (column + width) * (height - 1) + width - 1
            for line in grid[number : number + height]:
                line += [None] * (column + width - len(line))
                line[column : column + width] = [cell] * width
            column += width
    return grid


def _rows_spanned(table: Table, number: int, cell: Cell, room: int) -> int:
    """A span ends with its group of rows, and one of 0 runs to there."""
    most, height = min(_span(cell, "rowspan") or len(table.rows), room), 1
    group = cell.node.parent.parent if cell.node.parent else None
    while height < most and number + height < len(table.rows):
        row = table.rows[number + height]
        if row and row[0].node.parent and row[0].node.parent.parent is not group:
            break
        height += 1
    return height


def _span(cell: Cell, name: str) -> int:
    written = cell.node.get(name).strip()
    return int(written) if written.isdecimal() and len(written) < 6 else 1


def content_of(table: Table) -> str:
    return squeezed(" ".join([block.text for row in table.rows for cell in row for block in cell.blocks]))


def distinct(tables: list[Table]) -> list[Table]:
    """Without the copies for a viewer or a small screen, and those of a heading that stays in sight."""
    if not 1 < len(tables) <= _MOST_COPIES:
        return tables
    texts = {content_of(table): table for table in reversed(tables)}
    kept = [
        table for text, table in texts.items() if not any(text != other and other.startswith(text) for other in texts)
    ]
    return sorted(kept, key=lambda table: table.node.index)
