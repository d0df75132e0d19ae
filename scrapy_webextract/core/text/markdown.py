"""Escaping text so that Markdown shows it as it is."""

import re
from typing import Final

from scrapy_webextract.core.text import plain

_SPECIAL: Final = re.compile(r"[\\`*_\[\]<>|~$]|&(?=#?\w{1,32};|#?\w{0,32}$)")
_OPENS_A_BLOCK: Final = re.compile(r"\d{1,9}(?=[.)](?: |$))|(?=[-+#=:])")


def escaped(text: str) -> str:
    """For any place within a line."""
    return _SPECIAL.sub(r"\\\g<0>", text)


def escaped_line(text: str) -> str:
    """Any text as one whole line: a paragraph, or what follows a heading's or a list item's mark."""
    return as_paragraph(as_heading(escaped(plain(text))))


def as_paragraph(line: str) -> str:
    """A line of Markdown, kept from opening a list, a heading or a rule."""
    opening = _OPENS_A_BLOCK.match(line)
    return line[: opening.end()] + "\\" + line[opening.end() :] if opening else line


def as_heading(line: str) -> str:
    """A line of Markdown, kept from ending with a heading's closing marks."""
    return line[:-1] + "\\#" if line.endswith("#") else line


def fence_for(code: str, shortest: int) -> str:
    return "`" * max([shortest, *[len(run) + 1 for run in re.findall("`+", code)]])
