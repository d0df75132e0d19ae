"""The body's blocks as text or Markdown."""

from scrapy_webextract.core.fields.body.markdown import body_markdown
from scrapy_webextract.core.options import Options
from scrapy_webextract.core.page import Block


def write_body(blocks: list[Block], url: str | None, options: Options) -> str:
    if options.body_format == "markdown":
        return body_markdown(blocks, url)
    parts = []
    for before, block in zip([None, *blocks], blocks, strict=False):
        if before:
            same_paragraph = block.index == before.index + 1 and (block.continues or (block.cells and before.cells))
            parts.append("\n" if same_paragraph else "\n\n")
        parts.append(block.text)
    return "".join(parts)
