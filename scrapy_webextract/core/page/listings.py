"""Code that no `pre` element marks, and the line numbers beside code."""

import re
from typing import Any, Final

from scrapy_webextract.core.page.elements import text_of
from scrapy_webextract.core.page.model import CODE, PRE, Node

_ENOUGH: Final = 400  # characters, by which an element is judged


def is_preformatted(style: str) -> bool:
    """Prose is often `pre-wrap`, so that counts only in a typewriter's font. browser/capture.js judges alike."""
    found = re.search(r"white-space\s*:\s*(pre-wrap|break-spaces|pre(?!-))", style)
    return found is not None and (found[1] == "pre" or re.search("mono|courier|consolas", style, re.I) is not None)


def is_listing(node: Node) -> bool:
    """A single line is a label that must not wrap."""
    return "\n" in text_of(node.element, _ENOUGH).strip()


def is_gutter(element: Any, parent: Node) -> bool:
    """Whether an element that is named like a gutter holds nothing but the numbers of lines."""
    numbers = "".join(text_of(element, _ENOUGH).split()).rstrip(".:")
    if parent.within & (PRE | CODE) or "listing" in parent.classes:
        return numbers.isdigit()
    return numbers.isdigit() and (numbers.startswith("123") or (element.tag == "td" and numbers in ("1", "12")))
