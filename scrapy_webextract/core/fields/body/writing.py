"""The body as text or as Markdown."""

from scrapy_webextract.core.fields.body.exhibits import Exhibits
from scrapy_webextract.core.fields.body.extent import Extent
from scrapy_webextract.core.fields.body.headings import unmarked_headings
from scrapy_webextract.core.fields.body.markdown import body_markdown
from scrapy_webextract.core.fields.body.running import footnotes, is_equation_number, overlooked
from scrapy_webextract.core.options import Options
from scrapy_webextract.core.page import Block, Page


def write_body(page: Page, body: list[Block], title: Block | None, taken: set[int], options: Options) -> str:
    """`body` is the running text, and `taken` are the indices of the blocks of other fields."""
    extent = Extent(page, body, title, taken)
    as_text = options.body_format == "text"
    indices = extent.chosen | overlooked(extent, with_tables=as_text)
    if as_text:
        return _body_text([page.blocks[index] for index in sorted(indices)])
    exhibits = Exhibits(extent)
    levels = unmarked_headings(extent, indices, exhibits.covered)
    indices = (indices | footnotes(extent) | levels.keys()) - exhibits.covered
    return body_markdown(page, [page.blocks[index] for index in sorted(indices)], exhibits.found, levels)


def _body_text(blocks: list[Block]) -> str:
    parts: list[str] = []
    before: Block | None = None
    for block in blocks:
        if before is not None:
            is_next = block.index == before.index + 1
            same_paragraph = is_next and (block.continues or bool(block.cells and before.cells))
            parts.append(" " if is_next and is_equation_number(block.text) else "\n" if same_paragraph else "\n\n")
        parts.append(block.text)
        before = block
    return "".join(parts)
