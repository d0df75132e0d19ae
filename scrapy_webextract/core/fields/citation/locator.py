"""Volume, issue and pages, read from a line such as "Vol. 3, No. 2, pp. 10-19" or "2019;3(2):10-9"."""

import re
from functools import cache, lru_cache
from typing import Final

from scrapy_webextract.core.text import tokens
from scrapy_webextract.core.text.dates import MAY_HOLD_DATE, DateReader
from scrapy_webextract.core.text.words import any_of, table

PARTS: Final = ("volume", "issue", "pages")
_YEAR: Final = r"(?:1[89]|20)\d\d"
_DASH: Final = r" ?[-–—‐‑−~]{1,2} ?"
_NO_YEAR: Final = rf"(?!{_YEAR}\b(?!{_DASH}))"
_PAGE: Final = r"(?:[A-Za-z]{1,4}\d{1,11}|\d{1,8})"
_PAGES: Final = rf"(?P<pages>{_PAGE}(?:{_DASH}{_PAGE})?)(?![\w/]|[.:]\d)"
_RANGE: Final = rf"(?P<pages>{_PAGE}{_DASH}{_PAGE})(?![\w/])"
_VOLUME: Final = r"(?<![\w./:–-])(?P<volume>\d{1,4})"
_ISSUE: Final = r"(?P<issue>(?:(?:Pt|Suppl)\.? ?|S)?\d{1,5}(?:[-–/]\d{1,4})?)"
_ROMAN: Final = r"(?-i:[IVXLC]{1,7}\b)"
# What follows each list's labels.
_VALUES: Final = {
    "volume": rf"(?P<volume>\d{{1,4}}(?:–\d{{1,3}})?(?!\d)|{_ROMAN})",
    "article_number": _PAGES,
    "issue": rf"(?:(?P<volume>\d{{1,3}}):(?=\d))?{_ISSUE}(?!\d)",
    "pages": rf"(?P<pages>[ivxlc]{{1,7}}{_DASH}[ivxlc]{{1,7}}\b|{_PAGE}(?:{_DASH}{_PAGE})?)(?![\w/]|[.:]\d)",
}
_BEFORE_THEIR_LABELS: Final = (
    r"第? ?(?P<volume>\d{1,4}) ?[卷巻권]",
    r"第? ?(?P<issue>\d{1,4}(?:[-・]\d{1,2})?) ?[期号號호]",
    rf"(?<!\d)(?P<pages>\d{{1,6}}{_DASH}\d{{1,6}}) ?[页頁쪽]",
)
_WITHOUT_LABELS: Final = (
    rf"{_VOLUME} ?[(（](?!{_YEAR}\)){_ISSUE}[)）](?: \({_YEAR}\))?(?:[:：,]? ?(?:pp?\. ?)?{_NO_YEAR}{_PAGES})?",
    rf"(?<=;){_VOLUME}(?:\((?P<issue>[^()]{{1,20}})\))?:{_PAGES}",
    rf"{_YEAR}, {_VOLUME}, (?P<issue>\d{{1,3}}), {_PAGES}",
    rf"{_VOLUME}[.,:](?P<issue>\d{{1,2}}) \([^()]{{0,13}}{_YEAR}\)(?:[:,] ?(?:pp?\. ?)?{_PAGES})?",
    rf"(?:{_YEAR}[;,) ]|[^\W\d]\.?,?) ?(?!{_YEAR}){_VOLUME} ?[:：] ?{_NO_YEAR}{_PAGES}",
    rf"{_VOLUME}, {_PAGES},? \([^()]{{0,13}}{_YEAR}\)",
    rf"{_VOLUME} \({_YEAR}\)[,:]? {_PAGES}",
    rf"(?:{_YEAR}[;,)]|[^\W\d]\.?,?) (?!{_YEAR}){_VOLUME}, {_RANGE}",
    rf"{_VOLUME} (?P<name>[A-Z][A-Za-z.&'’ ]{{3,70}}[a-zA-Z]\.?) {_NO_YEAR}{_PAGES}(?= \({_YEAR}\)|\.?$)",  # as lawyers cite
    rf"{_YEAR}[,，]? ?[(（](?P<issue>\d{{1,2}})[)）](?:[:：] ?{_PAGES})?",
)  # fmt: skip
_MAY_LACK_LABELS: Final = re.compile(r"\d ?[(（:：,] ?[A-Za-z. ]{0,7}\d|;\d|\d [A-Z].*[a-zA-Z]\.? \d")
_NO_NUMBERS: Final = re.compile(
    r"https?://\S+|\b10\.\d{4,9}/\S+|\b[0-2]?\d:[0-5]\d(?::\d\d| ?[AaPp]\.?[Mm]\b| [A-Z]{2,4}T\b| UTC| GMT)"
)
_WORD: Final = re.compile(r"[^\W\d]+|№")
_PAGES_AFTER_NUMBER: Final = re.compile(rf"(?: \([^()]{{0,13}}{_YEAR}\))?[:,;]? ?(?!{_YEAR}){_RANGE}")
_VOLUME_BEFORE_LABEL: Final = re.compile(rf"(?<=[^\W\d] )(?!{_YEAR}){_VOLUME}, $")
_DATES: Final = DateReader(None, None)


class Locator:
    def __init__(self, line: str) -> None:
        self.parts: dict[str, str] = {}
        self.labelled: set[str] = set()
        self.name = ""  # of the journal, where it stands between the numbers
        self.start = len(line)
        self.end = 0

    def add(self, found: re.Match[str]) -> None:
        groups = {name: value for name, value in found.groupdict().items() if value}
        self.name = groups.pop("name", self.name)
        self.parts = groups | self.parts
        self.end = max(self.end, found.end())


@lru_cache(maxsize=256)
def read_locator(line: str) -> Locator | None:
    if ":" in line or "/" in line:
        line = _NO_NUMBERS.sub(lambda found: " " * len(found[0]), line)
    locator = _read_labelled(line)
    if "volume" in locator.parts:
        # What follows a labelled volume may go unlabelled: "Vol. 38(2):1-29".
        found = _pattern(_WITHOUT_LABELS[0]).search(re.sub(r"\.(?=\d)", " ", line))
        if (found and found["volume"] == locator.parts["volume"]) or (
            found := _PAGES_AFTER_NUMBER.match(line, locator.end)
        ):
            locator.add(found)
    elif locator.parts and (found := _VOLUME_BEFORE_LABEL.search(line, 0, locator.start)):
        locator.add(found)
        locator.start = found.start()
    elif _MAY_LACK_LABELS.search(line):
        _read_unlabelled(line, locator)
    if "pages" in locator.parts:
        locator.parts["pages"] = page_range(locator.parts["pages"]) or ""
    return locator if locator.parts else None


def page_range(first: str | None, last: str | None = None) -> str | None:
    """ "239-244", also for "239–44"; one page or an article number stays as it is."""
    if not first:
        return None
    first, *rest = re.split(_DASH, first, maxsplit=1)
    last = rest[0] if rest else last
    if last and first.isdigit() and last.isdigit() and len(last) < len(first):
        last = max(first[: -len(last)] + last, first)  # a smaller number counts the article's pages
    return f"{first}-{last}" if last and last != first else first


def _read_labelled(line: str) -> Locator:
    locator, rest = Locator(line), line
    present = set(_WORD.findall(line.lower()))
    sources = [source for openers, source in _after_their_labels() if not openers.isdisjoint(present)]
    if not line.isascii() and max(line) > "\u3000":
        sources += _BEFORE_THEIR_LABELS
    for source in sources:
        if (found := _pattern(source).search(rest)) and not _is_a_day(found, line):
            locator.add(found)
            locator.start = min(locator.start, found.start())
            rest = rest[: found.start()] + " " * len(found[0]) + rest[found.end() :]
    locator.labelled = set(locator.parts)
    return locator


def _read_unlabelled(line: str, locator: Locator) -> None:
    for source in _WITHOUT_LABELS:
        if found := _pattern(source).search(line):
            locator.add(found)
            locator.start = found.start("volume") if "volume" in found.re.groupindex else found.start()
            if re.fullmatch(_YEAR, locator.parts.get("volume", "")) and not locator.name:  # "2019(4)": no volumes
                del locator.parts["volume"]
            return


def _is_a_day(found: re.Match[str], line: str) -> bool:
    """As in "Published in issue 20 August 2024"."""
    if found.lastgroup != "issue" or tokens(line[: found.start()])[-1:] != ["in"] or not MAY_HOLD_DATE(line):
        return False
    date = next(_DATES.find(line[found.start("issue") :]), None)
    return date is not None and date.start == 0


@cache
def _after_their_labels() -> list[tuple[frozenset[str], str]]:
    """Each pattern, with the words without which a line need not be searched."""
    return [
        (
            frozenset([word for phrase in table("citation")[key] for word in _WORD.findall(phrase)[:1]]),
            rf"(?i)(?<![^\W\d]){any_of('citation', key)}\.? ?(?:(?<!\.)[:：])?\s?{value}",
        )
        for key, value in _VALUES.items()
    ]


@cache
def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source)
