"""The body's blocks as Markdown. The page's own text is escaped, so that it stays text."""

import re
from itertools import groupby
from urllib.parse import quote, urljoin

from scrapy_webextract.core.page import Block, Node
from scrapy_webextract.core.page.blocks import shown
from scrapy_webextract.core.page.model import BOLD, CODE, HEADING, ITALIC, LINK, LIST, PRE, QUOTE, TABLE
from scrapy_webextract.core.page.tags import HEADINGS
from scrapy_webextract.core.text import plain

_SPECIAL = re.compile(r"[\\`*_\[\]<>|~]|&(?=#?\w{1,32};)")
_OPENS_A_BLOCK = re.compile(r"(\d{1,9}(?=[.)])|(?=[-+#=]))")
_BACKTICKS = re.compile("`+")
_DEEPEST = 12  # levels of lists and quotes


def body_markdown(blocks: list[Block], url: str | None) -> str:
    parts: list[str] = []
    numbers: dict[Node | None, int] = {}
    markers: dict[Node, str] = {}
    before: Block | None = None
    for block in blocks:
        in_table = bool(block.cells and before and before.cells and _table_of(block) is _table_of(before))
        lines = _lines(block, url, in_table)
        first, rest = _prefixes(block, numbers, markers)
        if before:
            in_list = block.within & before.within & LIST and first != rest
            parts.append(
                "  \n"
                if block.continues and before.index == block.index - 1
                else "\n"
                if in_table or in_list
                else "\n\n"
            )
        parts.append(first + ("\n" + rest).join(lines))
        before = block
    return "".join(parts)


def _lines(block: Block, url: str | None, in_table: bool) -> list[str]:
    if block.within & PRE:
        fence = _fence(block.text, 3)
        return [fence, *block.text.splitlines(), fence]
    if block.cells:
        row = "| " + " | ".join(_inline(cell, url) for cell in block.cells) + " |"
        return [row] if in_table else [row, "|" + " --- |" * len(block.cells)]
    text = _inline(block, url)
    if block.within & HEADING:
        tag = next(node.tag for node in block.runs[0][1].lineage() if node.tag in HEADINGS)
        return ["#" * int(tag[1]) + " " + text]
    opening = _OPENS_A_BLOCK.match(text)
    return [text[: opening.end()] + "\\" + text[opening.end() :] if opening else text]


def _prefixes(block: Block, numbers: dict[Node | None, int], markers: dict[Node, str]) -> tuple[str, str]:
    """What stands before a block's first line and before its others, for the lists and quotes around it."""
    first = rest = ""
    around = (
        [node for node in block.node.lineage() if node.tag in ("li", "blockquote")]
        if block.within & (LIST | QUOTE)
        else []
    )
    for node in reversed(around[:_DEEPEST]):
        if node.tag == "blockquote":
            first, rest = first + "> ", rest + "> "
            continue
        is_new = node not in markers
        if is_new:
            numbers[node.parent] = numbers.get(node.parent, 0) + 1
            markers[node] = f"{numbers[node.parent]}. " if node.parent and node.parent.tag == "ol" else "- "
        indent = " " * len(markers[node])
        first, rest = first + (markers[node] if is_new else indent), rest + indent
    return first, rest


def _inline(block: Block, url: str | None) -> str:
    styles = CODE if block.within & HEADING else CODE | BOLD | ITALIC
    parts = []
    for target, linked in groupby(shown(block.runs), lambda run: _target(run[1], url)):
        text = "".join(
            _styled("".join(text for text, _ in runs), style)
            for style, runs in groupby(linked, lambda run: run[1].within & styles)
        )
        parts.append(_wrapped(text, "[", f"]({target})") if target else text)
        if target and parts[1:] and parts[-2].endswith("!"):  # or the link would be an image
            parts[-2] = parts[-2][:-1] + "\\!"
    return plain("".join(parts))


def _styled(text: str, style: int) -> str:
    if style & CODE:
        fence = _fence(text, 1)
        return _wrapped(text, fence + " " * (len(fence) > 1), " " * (len(fence) > 1) + fence)
    mark = "**" * bool(style & BOLD) + "*" * bool(style & ITALIC)
    return _wrapped(_SPECIAL.sub(r"\\\g<0>", text), mark, mark)


def _wrapped(text: str, opening: str, closing: str) -> str:
    core = text.strip()
    return text.replace(core, opening + core + closing, 1) if core else text


def _fence(code: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in _BACKTICKS.findall(code))])


def _target(node: Node, url: str | None) -> str | None:
    """Where a link leads, if to a page: `javascript:` and the like stay text."""
    link = next((one for one in node.lineage() if one.tag == "a"), None) if node.within & LINK else None
    href = link.attrs.get("href", "").strip() if link else ""
    try:
        target = urljoin(url or "", href) if href and not href.startswith("#") else ""
    except ValueError:
        return None
    return (
        quote(target, safe="%/:?#=&@+,;!$~")
        if target.lower().startswith(("http://", "https://", "mailto:", "/"))
        else None
    )


def _table_of(block: Block) -> Node | None:
    return next((node for node in block.node.lineage() if node.tag == "table"), None) if block.within & TABLE else None
