"""Volume, issue and pages, read from a line such as "Vol. 3, No. 2, pp. 10-19" or "2019;3(2):10-9"."""

import re
from dataclasses import dataclass

from scrapy_webextract.citation.surroundings import Surroundings
from scrapy_webextract.citation.vocabulary import any_of

_YEAR = r"(?:1[89]|20)\d\d"
_DASH = r" ?[-–—‐‑−~]{1,2} ?"
_PAGE = r"[A-Za-z]{0,4}\d{1,7}"
_PAGES = rf"(?P<pages>{_PAGE}(?:{_DASH}{_PAGE})?)(?![\w/]|[.:]\d)"
_RANGE = rf"(?P<pages>{_PAGE}{_DASH}{_PAGE})(?![\w/])"
_VOLUME = r"(?<![\w./:–-])(?P<volume>\d{1,4})"
_ISSUE = r"(?P<issue>(?:(?:Pt|Suppl)\.? ?|S)?\d{1,5}(?:[-–/]\d{1,4})?)"
_LINK = re.compile(r"https?://\S+|\b10\.\d{4,9}/\S+")
_TIME = re.compile(r"\b[0-2]?\d:[0-5]\d(?::\d\d| ?[AaPp]\.?[Mm]\b| [A-Z]{2,4}T\b| UTC| GMT)")


def _after(key: str, value: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W\d]){any_of(key)}\.? ?[:：]?\s?{value}", re.I)


_LABELLED = (
    _after("volume", r"(?P<volume>\d{1,4}(?!\d)|(?-i:[IVXLC]{1,7}\b))"),
    _after("article_number", _PAGES),
    _after("issue", _ISSUE + r"(?!\d)"),
    _after("pages", _PAGES),
    re.compile(r"(?P<volume>\d{1,4}) ?[卷巻권]"),
    re.compile(r"(?P<issue>\d{1,4}) ?[期号號호]"),
    re.compile(rf"(?<!\d)(?P<pages>\d{{1,6}}{_DASH}\d{{1,6}}) ?[页頁쪽]"),
)
_COMPACT = tuple(map(re.compile, (
    rf"{_VOLUME} ?\((?!{_YEAR}\)){_ISSUE}\)(?:[:：,]? ?(?:pp?\. ?)?(?!{_YEAR}\b(?!{_DASH})){_PAGES})?",
    rf"{_VOLUME} ?\((?!{_YEAR}\)){_ISSUE}\)",
    rf"(?:{_YEAR}[;,)]|[^\W\d]\.?,?) ?(?!{_YEAR}){_VOLUME} ?[:：] ?{_PAGES}",
    rf"{_VOLUME}, {_PAGES},? \({_YEAR}\)",
    rf"{_VOLUME} \({_YEAR}\)[,:]? {_PAGES}",
    rf"(?:{_YEAR}[;,)]|[^\W\d]\.?,?) (?!{_YEAR}){_VOLUME}, {_RANGE}",
)))  # fmt: skip
_PAGES_AFTER_NUMBER = re.compile(rf"[:,] ?(?!{_YEAR}){_RANGE}")


@dataclass
class Locator:
    volume: str | None = None
    issue: str | None = None
    pages: str | None = None
    before: str = ""  # the text that leads up to it, where a citation names the journal


def read_locator(line: str) -> Locator | None:
    line = _TIME.sub(" ", _LINK.sub(" ", line))
    found: dict[str, str] = {}
    start, end, rest = len(line), 0, line
    for pattern in _LABELLED:
        if (match := pattern.search(rest)) and (name := match.lastgroup) and (name not in found or name == "pages"):
            found[name], start, end = match[name], min(start, match.start()), max(end, match.end())
            rest = rest[: match.start()] + " " * len(match[0]) + rest[match.end() :]
    if "volume" in found:
        # What follows a labelled volume may go unlabelled: "Vol. 38(2):1-29".
        if (match := _COMPACT[0].search(re.sub(r"(?<=\.)(?=\d)", " ", line))) and match["volume"] == found["volume"]:
            found = {**{name: value for name, value in match.groupdict().items() if value}, **found}
        elif match := _PAGES_AFTER_NUMBER.match(line, end):
            found.setdefault("pages", match["pages"])
    elif match := next(filter(None, (pattern.search(line) for pattern in _COMPACT)), None):
        found = {**found, **{name: value for name, value in match.groupdict().items() if value}}
        start = match.start("volume")
    if not found:
        return None
    return Locator(found.get("volume"), found.get("issue"), page_range(found.get("pages")), line[:start])


def page_range(first: str | None, last: str | None = None) -> str | None:
    """ "239-244", also for "239–44"; one page or an article number stays as it is."""
    if not first:
        return None
    first, *rest = re.split(_DASH, first, maxsplit=1)
    last = rest[0] if rest else last
    if last and first.isdigit() and last.isdigit() and len(last) < len(first):
        last = max(first[: -len(last)] + last, first)  # a smaller number counts the article's pages
    return f"{first}-{last}" if last and last != first else first


def shown_locators(around: Surroundings, doi: str | None) -> list[tuple[int, Locator]]:
    """The lines that agree on the article's place, surest first, each with its block's index."""
    lines = [(block, rest, True) for block, rest in around.self_citations]
    for block in around.near:
        if len(block.text) > 4 and block.index != around.title_index and re.search(r"\d", block.text):
            lines.append((block, block.text, bool(doi and doi in block.text)))
    found: list[tuple[int, Locator]] = []
    volume = None
    for block, text, is_sure in sorted(lines, key=lambda line: not line[2]):
        if (locator := read_locator(text)) and (is_sure or (_is_plain(locator, text) and around.is_own(block))):
            volume = volume or locator.volume
            if locator.volume in (None, volume):
                found.append((block.index, locator))
    return found


def _is_plain(locator: Locator, line: str) -> bool:
    """A lone "No. 5" or "p. 3" may be a grant, a street or a quotation, unless it is all that the line says."""
    if locator.volume:
        return len(locator.before) < 150
    return (len(line) < 30 and not locator.before.strip()) or bool(re.search(_YEAR, line) and len(line) < 100)
