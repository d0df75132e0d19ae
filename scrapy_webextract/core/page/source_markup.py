"""Titles, abstracts and references go to programs that draw no formulas, so they hold no MathML or TeX."""

import re
from typing import Final

from scrapy_webextract.core.page.builder import build_page
from scrapy_webextract.core.page.document import Document
from scrapy_webextract.core.page.limits import LimitError
from scrapy_webextract.core.page.tex import without_tex
from scrapy_webextract.core.text.scripts import LazyPattern

# A description may be cut off in the middle of a formula.
_ELEMENT: Final = LazyPattern(
    r"(?s)<((?:\w{1,9}:)?(?:math|tex-math|inline-formula|disp-formula))(?:\s[^<>]*)?>(?=\s*[<$\\]).*?(?:</\1>|$)"
)
_STYLED: Final = LazyPattern(r"\\(?:text(?:bf|it|tt|sc|rm)|emph|url|mbox)\{([^{}]*)\}|\\([%&_#])")


def without_source_markup(text: str) -> str:
    if "<" in text:
        text = _ELEMENT().sub(_read, text)
    text = without_tex(text)
    return _STYLED().sub(r"\1\2", text) if "\\" in text else text


def _read(element: re.Match[str]) -> str:
    try:
        return " ".join([block.text for block in build_page(Document(html=element[0])).blocks])
    except LimitError:
        return ""
