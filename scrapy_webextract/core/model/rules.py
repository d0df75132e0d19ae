"""Rules that cut a value out of a line of a template, by the text on either side of it."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Final

from scrapy_webextract.core.metadata import Metadata
from scrapy_webextract.core.page import Page
from scrapy_webextract.core.page.template import kind_of, place_of
from scrapy_webextract.core.text import plain

DIGITS: Final = re.compile(r"\d+")
EDGE: Final = "\n"  # stands for either end of a line
CONSTANT: Final = "constant"  # the kind of rule that gives one value on all of a site's pages
INSTALLED: Final = "installed"  # the kind that leaves the field to the installed model
_NUMBER: Final = r"(?:(?<![A-Za-z])[A-Za-z]{1,4})?(?<!\d)\d{1,12}(?!\d)|\b(?:[IVXLC]{1,7}|[ivxlc]{1,7})\b"
_SHAPES: Final = {
    "range": rf"(?:{_NUMBER})(?:(?: ?[-–—‐‑−]{{1,2}} ?|[~/])(?:{_NUMBER}))?",
    "number": _NUMBER,
    "piece": r"(?:(?!OPENING)[^\n]){1,500}?",  # which begins at the last of several separators
    "text": r"[^\n]{1,500}?",
}
SHAPES: Final = tuple(_SHAPES)  # the other kinds, by what they cut out
_LONGEST_LINE: Final = 700  # characters
_LONGEST_HEADING: Final = 30
_MOST_RUNS: Final = 30
_MOST_LINES: Final = 200  # that are searched in one place
_MOST_FOLDERS: Final = 2
_NAMES_OF_A_SITE: Final = ("journal", "issn", "site")  # fields of metadata


@dataclass(frozen=True)
class Rule:
    kind: str
    place: str = ""
    heading: str = ""  # of the line, if that matters
    before: str = ""  # in both, 0 stands for any number
    after: str = ""
    match: int = 0  # which of the matches, as a list counts them
    value: str = ""  # of a constant
    site: str = ""  # the marks, a line each, of the site where a constant holds or the installed model does not
    confidence: float = 1.0


class Line:
    def __init__(self, text: str, heading: str = "", index: int = -1) -> None:
        self.text = f"{EDGE}{plain(text[:_LONGEST_LINE])}{EDGE}"
        self.heading = heading  # the text before it, if that is short
        self.index = index  # of its block; -1 in the head or the address


class Lines:
    """A page's short texts by their places: blocks, the elements inside them, meta tags, title tag and address."""

    def __init__(self, page: Page, metadata: Metadata) -> None:
        self.by_place: dict[str, list[Line]] = {}
        self.address_marks = _address_marks(page.url or "")
        self.claimed_marks = {
            f"{name}={plain(value)}" for name in _NAMES_OF_A_SITE if (value := metadata.claimed(name))
        }
        heading = ""
        for block in page.blocks:
            if len(block.text) < _LONGEST_LINE:
                self._add(place := place_of(block.node), Line(block.text, heading, block.index))
                for text, node in block.runs[:_MOST_RUNS]:
                    if not text.isspace():
                        if node is not block.node:
                            self._add(f"{kind_of(node)}<{place}", Line(text, heading, block.index))
                        heading = _as_heading(text)
            heading = _as_heading(block.text)
        for name, content in metadata.pairs:
            self._add(f"meta {name}", Line(content))
        self._add("title tag", Line(page.title))
        self._add("address", Line(page.url or ""))

    def find(self, rule: Rule) -> tuple[str, int] | None:
        """The value, and the index of its block."""
        if rule.kind == CONSTANT:
            return (rule.value, -1) if self.is_of_site(rule.site) else None
        found = self.matches(rule)
        return found[rule.match] if -len(found) <= rule.match < len(found) else None

    def matches(self, rule: Rule) -> list[tuple[str, int]]:
        lines = [line for line in self.by_place.get(rule.place, []) if rule.heading in ("", line.heading)]
        pattern = _pattern(rule.kind, rule.before, rule.after)
        return [(value.strip(), line.index) for line in lines[:_MOST_LINES] for value in pattern.findall(line.text)]

    def is_of_site(self, site: str) -> bool:
        """A page without an address is judged by its metadata alone."""
        marks = {mark for mark in site.splitlines() if self.address_marks or not mark.startswith("/")}
        return marks <= self.address_marks | self.claimed_marks

    def _add(self, place: str, line: Line) -> None:
        self.by_place.setdefault(place, []).append(line)


def _as_heading(text: str) -> str:
    return DIGITS.sub("0", plain(text)) if len(text) < _LONGEST_HEADING else ""


def _address_marks(url: str) -> set[str]:
    """The host and the first folders, since one host may serve many journals in one template."""
    host, *steps = re.split(r"[?#]", url.partition("//")[2])[0].rstrip("/").split("/")
    folders = [f"/{step}" for step in steps[:-1][:_MOST_FOLDERS] if not DIGITS.search(step)]
    return {f"//{host.lower().removeprefix('www.')}", *folders} if host else set()


@lru_cache(maxsize=4096)
def _pattern(kind: str, before: str, after: str) -> re.Pattern[str]:
    opening = (r"(?<![A-Za-z])" if before[:1].isascii() and before[:1].isalpha() else "") + _literal(before)
    return re.compile(f"{opening}({_SHAPES[kind].replace('OPENING', opening)})(?={_literal(after)})")


def _literal(context: str) -> str:
    """Markup and a browser may differ on a space, unless that is all there is."""
    space = " ?" if context.strip(" ") else " "
    return "".join([r"\d++" if char == "0" else space if char == " " else re.escape(char) for char in context])
