"""One line of Markdown. Whatever the page's text holds, it stays text."""

import re
from itertools import groupby
from typing import Final
from urllib.parse import quote, urljoin

from scrapy_webextract.core.fields.body.images import image_source
from scrapy_webextract.core.page import Node, Page
from scrapy_webextract.core.page.formulas import Formula, formula_of
from scrapy_webextract.core.page.mathml import mathml_as_tex
from scrapy_webextract.core.page.model import BOLD, CODE, FORMULA, ITALIC, LINK, Run
from scrapy_webextract.core.text import INVISIBLE, plain
from scrapy_webextract.core.text.markdown import escaped, fence_for

_NODES_OF_HEAD: Final = 200
_SCHEME: Final = re.compile(r"[^/?#]*:")
# The same mathematics without what a parser that knows no formulas would take for a tag, a link, code or a cell's end.
_HARMLESS_TEX: Final = (("\\$", r"\text{\textdollar}"), ("$", " "), ("<", "< "), ("`", "‘"), ("](", "] ("))
_HARMLESS_IN_CELL: Final = (("\\|", "\\Vert "), ("|", "\\vert "))


class InlineWriter:
    def __init__(self, page: Page) -> None:
        base = next((node.get("href") for node in page.nodes[:_NODES_OF_HEAD] if node.tag == "base"), "")
        self.base = _joined(page.url or "", base) or page.url or ""
        self.has_formulas = False

    def line(self, runs: list[Run], styles: int = BOLD | ITALIC, in_cell: bool = False) -> str:
        """`runs` are a block's as `shown` gives them, and `styles` those that are worth marking."""
        runs = [(text if node.within & FORMULA else INVISIBLE.sub("", text), node) for text, node in runs]
        line = ""
        for target, linked in groupby([run for run in runs if run[0]], self._target):
            text = self._styled(list(linked), styles, in_cell, bool(target))
            if target and text.strip():
                text = _wrapped(text, "[", f"]({target})")
                line = line[:-1] + "\\!" if line.endswith("!") and text[0] == "[" else line
            line += " " + text if line.endswith(("$", "`")) and text.startswith(line[-1]) else text
        return plain(line)

    def image(self, node: Node) -> str:
        address = self.address(image_source(node))
        return f"![{escaped(plain(node.get('alt')))}]({address})" if address else ""

    def tex(self, formula: Formula, in_cell: bool = False) -> str:
        """Empty if the page has only glyphs or a picture."""
        tex = formula.tex or (mathml_as_tex(formula.mathml) if formula.linear else "")
        for written, harmless in _HARMLESS_TEX + _HARMLESS_IN_CELL if in_cell else _HARMLESS_TEX:
            tex = tex.replace(written, harmless)
        tex = plain(tex).rstrip("\\ ")
        self.has_formulas = self.has_formulas or bool(tex)
        return tex

    def address(self, written: str) -> str:
        """Absolute if the page's is known. Empty for `javascript:`, `data:` and the like."""
        address = _joined(self.base, written.strip()) if written.strip() else ""
        if _SCHEME.match(address) and not address.lower().startswith(("http://", "https://", "mailto:")):
            return ""
        return quote(address, safe="%/:?#=&@+,;!~", errors="replace")

    def _target(self, run: Run) -> str:
        node = run[1]
        if not node.within & LINK:
            return ""
        while node.tag != "a" and node.parent:
            node = node.parent
        href = node.get("href")
        return "" if href.lstrip().startswith("#") else self.address(href)

    def _styled(self, runs: list[Run], styles: int, in_cell: bool, in_link: bool) -> str:
        pieces: list[tuple[str, int]] = []  # text that is yet to be escaped, or finished Markdown of style FORMULA
        for style, alike in groupby(runs, lambda run: _style(run[1].within, styles)):
            if style == FORMULA:
                pieces.append((" ".join([self._formula(text, node, in_cell) for text, node in alike]), FORMULA))
            else:
                pieces.append(("".join([text for text, _ in alike]), style))
        line = ""
        for at, (text, style) in enumerate(pieces):
            if style == CODE and self._may_be_code(text, in_cell, in_link):
                fence = fence_for(text, 1)
                padding = " " * (len(fence) > 1)
                text = _wrapped(text, fence + padding, padding + fence)
            elif style & (BOLD | ITALIC):
                text = _emphasised(text, style, line[-1:], pieces[at + 1][0][:1] if at + 1 < len(pieces) else "")
            elif style != FORMULA:
                text = escaped(text)
            line += " " + text if line.endswith(("$", "`")) and text.startswith(line[-1]) else text
        return line

    def _may_be_code(self, text: str, in_cell: bool, in_link: bool) -> bool:
        """Nothing can be escaped in a code span, so one that could be broken open is written as text."""
        return not (
            (in_cell and "|" in text)
            or (in_link and ("]" in text or "[" in text))
            or (self.has_formulas and "$" in text)
        )

    def _formula(self, text: str, node: Node, in_cell: bool) -> str:
        formula = formula_of(node)
        if formula and (tex := self.tex(formula, in_cell)):
            return f"${tex}$"
        return self.image(formula.picture) if formula and formula.picture else escaped(plain(text))


def _style(within: int, styles: int) -> int:
    return FORMULA if within & FORMULA else CODE if within & CODE else within & styles


def _emphasised(text: str, style: int, before: str, after: str) -> str:
    """Marks count only if they do not stand between punctuation and a letter, nor touch other marks."""
    start, end = 0, len(text)
    while start < end and (text[start].isspace() or (before.isalnum() and not text[start].isalnum())):
        before, start = text[start] if text[start].isspace() else before, start + 1
    while start < end and (text[end - 1].isspace() or (after.strip() and not text[end - 1].isalnum())):
        after, end = text[end - 1] if text[end - 1].isspace() else after, end - 1
    if not any(char.isalnum() for char in text) or (before == "*" and not start):
        return escaped(text)
    mark = "**" * bool(style & BOLD) + "*" * bool(style & ITALIC)
    return escaped(text[:start]) + mark + escaped(text[start:end]) + mark + escaped(text[end:])


def _wrapped(text: str, opening: str, closing: str) -> str:
    core = text.strip()
    return text.replace(core, opening + core + closing, 1) if core else text


def _joined(base: str, address: str) -> str:
    try:
        return urljoin(base, address)
    except ValueError:
        return ""
