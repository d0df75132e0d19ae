"""A page's elements as one kind of tree, whether the HTML parser or browser/capture.js made it."""

import json
import re
from collections.abc import Callable, Sequence
from typing import Any, Final

import turbohtml

from scrapy_webextract.core.page.model import Box

NOT_DRAWN: Final = 1  # the flags of a captured element
STANDS_ALONE: Final = 2
KEEPS_SPACES: Final = 4
_OPENS: Final = 1  # the kind of event
_VOID: Final = frozenset(("br", "hr", "img", "input", "link", "meta"))
# XHTML may close any element in its start tag. Read as HTML, these would run on to the end of the page.
_SELF_CLOSED: Final = re.compile(
    r"""<(a|b|i|em|strong|ul|ol|object|video|audio|button|script|title|iframe|textarea)(\s[^<>]{0,500}["' ]|\s?)/>"""
)
_PROLOGUE: Final = 600  # characters
# Every element would be asked for these. Few have any, and the parser finds those faster than it answers.
RARE_ATTRIBUTES: Final = "[id],[role],[style],[hidden],[itemprop],[rel],[property],[data-testid]"


class CapturedText:
    __slots__ = ("box", "data", "font_size", "font_weight", "lines")

    def __init__(self, data: str, box: Box | None = None, lines: int = 0, size: float = 0, weight: int = 0) -> None:
        self.data = data
        self.box = box  # None if it is not drawn
        self.lines = lines
        self.font_size = size
        self.font_weight = weight


class CapturedElement:
    """It answers to the same names as the parser's elements."""

    __slots__ = ("attr", "attrs", "box", "children", "flags", "tag")

    def __init__(self, tag: str, attrs: dict[str, str], box: Box | None = None, flags: int = 0) -> None:
        self.tag = tag
        self.attrs = attrs
        self.attr: Callable[[str], str | None] = attrs.get
        self.box = box
        self.flags = flags
        self.children: list[CapturedElement | CapturedText] = []

    @property
    def text(self) -> str:
        return "".join([child.data for child in self.children if isinstance(child, CapturedText)])


TEXTS: Final = (turbohtml.Text, CapturedText)
ELEMENTS: Final = (turbohtml.Element, CapturedElement)


def text_of(element: Any, enough: int = 1 << 30) -> str:
    """The text inside an element, read until there is enough of it that is not white space."""
    parts: list[str] = []
    pending = [element]
    while pending and enough > 0:
        part = pending.pop()
        if isinstance(part, TEXTS):
            parts.append(part.data)
            enough -= len(parts[-1].strip())
        elif isinstance(part, ELEMENTS) and part.tag not in ("script", "style"):
            parts.append("\n" if part.tag in ("br", "div", "tr") else "")
            pending += part.children[::-1]
    return "".join(parts)


def parse_html(html: str) -> Sequence[Any]:
    """As in a browser, what is nested deeper than 512 elements is laid side by side."""
    if "xhtml" in html[:_PROLOGUE]:
        html = _SELF_CLOSED.sub(r"<\1\2></\1>", html)
    return turbohtml.parse(html.lstrip("\ufeff"), positions=False, allow_declarative_shadow_roots=False).children


def with_rare_attributes(top: Sequence[Any]) -> set[Any]:
    """Of the parser's elements, those that may have one."""
    roots = [one for one in top if type(one) is turbohtml.Element]
    return set(roots).union(*[root.select(RARE_ATTRIBUTES) for root in roots])


def parse_capture(capture: str) -> Sequence[Any]:
    open_elements = [CapturedElement("#document", {})]
    top = open_elements[0].children
    for event in json.loads(capture):
        if event == 0:
            open_elements.pop()
        elif isinstance(event, str):
            open_elements[-1].children.append(CapturedText(event))
        elif event[0] == _OPENS:
            element = CapturedElement(event[1], event[2], _box(event[3]), event[4])
            open_elements[-1].children.append(element)
            open_elements.append(element)
        else:
            text = CapturedText(event[1], _box(event[2]), event[3], float(event[4] or 0), event[5] or 0)
            open_elements[-1].children.append(text)
    return top


def written_depth(html: str, limit: int) -> int:
    """How deep the tags are nested as they are written, counted until they pass a limit."""
    open_tags: list[str] = []
    for token in turbohtml.tokenize(html):
        tag = token.tag or ""
        if token.type is turbohtml.TokenType.START_TAG and tag not in _VOID:
            if open_tags[-1:] != [tag] or tag not in ("p", "li"):  # which close one another
                open_tags.append(tag)
            if len(open_tags) > limit:
                break
        elif token.type is turbohtml.TokenType.END_TAG and tag in open_tags[-8:]:
            while open_tags.pop() != tag:
                pass
    return len(open_tags)


def _box(sides: list[int] | None) -> Box | None:
    return (sides[0], sides[1], sides[2], sides[3]) if sides else None
