"""Volume, issue and pages, read from a line such as "Vol. 3, No. 2, pp. 10-19" or "2019;3(2):10-9"."""

import re
from functools import cache, lru_cache
from typing import Final

from scrapy_webextract.core.text.dates import MAY_HOLD_DATE, DateReader
from scrapy_webextract.core.text.words import any_of, table, words

PARTS: Final = ("volume", "issue", "pages")
YEAR: Final = r"(?:1[89]|20)\d\d"
_DASH: Final = r" ?[-–—‐‑−~]{1,2} ?"
_NO_YEAR: Final = rf"(?!{YEAR}\b(?!{_DASH}))"  # but a range may open with such a number
_DATED: Final = rf"\([^()]{{0,20}}{YEAR}\)"  # "(May 2019)"
_PAGE: Final = r"(?:[A-Za-z]{1,4}\d{1,11}|\d{1,8})"
_ENDS: Final = r"(?![\w/]|[.:]\d)"
_PAGES: Final = rf"(?P<pages>{_PAGE}(?:{_DASH}{_PAGE})?){_ENDS}"
_RANGE: Final = rf"(?!{YEAR}{_DASH}(?:{YEAR}|\d\d)\b)(?P<pages>{_PAGE}{_DASH}{_PAGE})(?![\w/-])"
_ROMAN_RANGE: Final = rf"[ivxlc]{{1,7}}{_DASH}[ivxlc]{{1,7}}"
_VOLUME: Final = r"(?<![\w./:–-])(?P<volume>\d{1,4})"
_NAME_AND_VOLUME: Final = rf"(?:{YEAR}[;,) ]|[^\W\d]\.?,?) ?(?!{YEAR}){_VOLUME}"
_ISSUE: Final = (
    rf"(?P<issue>(?:(?:Pt|Suppl)\.? ?|S)?\d{{1,5}}(?:[-–/](?!{YEAR})\d{{1,4}})?|(?-i:(?<=\W)[IVX]{{1,5}}\b(?! [a-z])))"
)
_ROMAN: Final = r"(?-i:[IVXLC]{1,7}\b)"

# What follows the labels of each list in the table `citation`.
_AFTER_LABELS: Final = {
    "volume": rf"(?P<volume>\d{{1,4}}(?:–\d{{1,3}})?(?!\d)|{_ROMAN})(?:[.:](?P<issue>\d\d?){_ENDS}(?!{_DASH}\d))?",
    "article_number": _PAGES,
    "issue": rf"(?:(?P<volume>\d{{1,3}})[:.](?=\d\d?{_ENDS})|{YEAR}/(?=\d\d?\b)|\((?=\d\d?\)))?{_ISSUE}(?!\d)",
    "pages": rf"(?P<pages>{_ROMAN_RANGE}|{_PAGE}(?:{_DASH}{_PAGE})?){_ENDS}",
}
_ORDINALS: Final = {"ordinal_volume": "volume", "ordinal_issue": "issue"}  # "12. Jahrgang"
# Each style stands under an example of it. The first that fits is taken.
_EAST_ASIAN: Final = {
    "巻 3, 号 2": r"(?<!\d)(?<!\d )[卷巻][ :：]+(?P<volume>\d{1,4})(?:,? [期号][ :：]+(?P<issue>\d{1,4}))?",
    "第3卷": r"第? ?(?P<volume>\d{1,4}) ?[卷巻권]",
    "第2期": r"第? ?(?P<issue>\d{1,4}(?:[-・]\d{1,2})?) ?[期号號호]",
    "10-19页": rf"(?<!\d)(?P<pages>\d{{1,6}}{_DASH}\d{{1,6}}) ?[页頁쪽]",
}
_VOLUME_AND_ISSUE: Final = (
    rf"{_VOLUME} ?[(（](?!{YEAR}\)){_ISSUE}[)）](?: {_DATED})?"
    rf"(?:(?:[:：,]? ?(?:pp?\. ?)?| (?P<name>[A-Z][A-Za-z&' ]{{5,70}}) (?=\d+\.?$)){_NO_YEAR}{_PAGES})?"
)
_UNLABELLED: Final = {
    "3(2): 10-19": _VOLUME_AND_ISSUE,
    "v3 n2 p10-19": rf"\bv(?P<volume>\d{{1,4}}) n{_ISSUE}(?: p{_PAGES})?",
    "3(Sep):10-19": rf"{_VOLUME}\([A-Z][a-z]{{2}}\):{_PAGES}",
    "2019;3(Web issue):10-9": rf"(?<=;){_VOLUME}(?:\((?P<issue>[^()]{{1,20}})\))?:{_PAGES}",
    "2019, 3, 2, 10-19": rf"{YEAR}, {_VOLUME}, (?P<issue>\d{{1,3}}), {_PAGES}",
    "3.2 (2019): 10-19": rf"{_VOLUME}[.,:/](?P<issue>\d{{1,2}}) ?{_DATED}(?:[:,] ?(?:pp?\. ?)?{_PAGES})?",
    "Tides 3: 10-19": rf"{_NAME_AND_VOLUME}(?: \([A-Z][a-z]+\))? ?[:：] ?{_NO_YEAR}{_PAGES}",
    "3, 10 (2019)": rf"{_VOLUME}, {_PAGES},? {_DATED}",
    "3 (2019) 2, 10-19": rf"{_VOLUME} \({YEAR}\)(?: ?:)? (?P<issue>\d\d?), (?:[a-zA-Z]{{1,2}}\. ?)?{_PAGES}",
    "3 (2019) 10": rf"{_VOLUME} \({YEAR}\)[,:]? {_PAGES}",
    "Tides, 3, 10-19": rf"{_NAME_AND_VOLUME}, (?=[a-z]\d|\d+{_DASH}\d){_PAGES}",
    "Tides 3, 021301": rf"{_NAME_AND_VOLUME}, (?=L?0\d{{5}}\b){_PAGES}",
    "3 Tide L. Rev. 10": rf"{_VOLUME} (?P<name>[A-Z][\w.&'’]* [A-Za-z.&'’ ]{{1,70}}) {_PAGES}(?= \({YEAR}\)|\.?$)",
    "2019(2): 10-19": rf"{YEAR}[,，]? ?[(（](?P<issue>\d{{1,2}})[)）](?:[:：] ?{_PAGES})?",
    "Tides, (2), 10-19": rf"(?<=, )\({_ISSUE}\), {_PAGES}",
    "Tides 2019:2": rf"(?<=[^\W\d] ){YEAR}:(?P<issue>\d)(?![\w:.–-])",
    "2 | 2019": rf"(?:^|(?<=\], ))(?P<issue>\d{{1,3}}(?:-\d{{1,3}})?) \| {YEAR}\b",
    "Tides 3 • 2019": rf"(?<=[^\W\d][\w.,] )(?P<volume>\d{{1,3}})(?: [•·|] |, | \(){YEAR}\b",
}
_MAY_BE_UNLABELLED: Final = re.compile(r"\d ?[(（:：,•·|] ?[A-Za-z. ]{0,10}\d|;\d|\d\)|\d [A-Z].*[a-zA-Z]\.? \d|\d n\d")
_ADDRESS_OR_DOI: Final = r"https?://\S+|\b10\.\d{4,9}/\S+"
_TIME: Final = r"\b[0-2]?\d:[0-5]\d"
_CLOCK: Final = rf"{_TIME}(?::\d\d| ?[AaPp]\.?[Mm]\b| \(?(?:[A-Z]{{2,4}}T\b|UTC|GMT)|{_DASH}{_TIME})"
_OTHER_NUMBERS: Final = re.compile(rf"{_ADDRESS_OR_DOI}|{_CLOCK}|ISSN\W{{0,3}}\d{{4}}-\d{{3}}[\dX]")
_WORD: Final = re.compile(r"[^\W\d]+|№")
_RANGE_APART: Final = rf"(?:(?<=[,;:.)|•(])|^) ?{_RANGE}(?= ?[,;.(|•)]|\s*$)"  # between punctuation marks
_VOLUME_BEFORE_LABEL: Final = rf"(?<=[^\W\d][\w.] )(?!{YEAR}){_VOLUME}, $"  # "Tides 3, no. 2"
_PART_OF_VOLUME: Final = r"(?<=\d),? (?:[Pp]art|[Pp]t\.?) (?P<issue>\d\d?)\b"
_ISSUE_OF_YEAR: Final = rf"\b{YEAR}/(?P<issue>\d\d?(?:-\d)?) \(?$"
_DATES: Final = DateReader(None, None)


class Locator:
    def __init__(self, line: str) -> None:
        self.parts: dict[str, str] = {}
        self.labelled: set[str] = set()
        self.name = ""  # of the journal, where it stands between the numbers
        self.start = len(line)
        self.end = 0

    def add(self, found: re.Match[str], start: int) -> None:
        """Parts that are known already stay."""
        groups = {name: value for name, value in found.groupdict().items() if value}
        self.name = groups.pop("name", self.name)
        self.parts = {name: western_digits(value) for name, value in groups.items()} | self.parts
        self.start, self.end = min(self.start, start), max(self.end, found.end())


@lru_cache(maxsize=256)
def read_locator(line: str) -> Locator | None:
    if ":" in line or "/" in line or "ISSN" in line:
        line = _OTHER_NUMBERS.sub(lambda found: " " * len(found[0]), line)
    locator = _read_labelled(line)
    if "volume" in locator.parts:
        _add_unlabelled_issue(line, locator)
    elif locator.parts and (found := _pattern(_VOLUME_BEFORE_LABEL).search(line, 0, locator.start)):
        if not _numbers_another_thing(line, found.start()):
            locator.add(found, found.start())
    elif _MAY_BE_UNLABELLED.search(line):
        _add_unlabelled(line, locator)
    if "pages" not in locator.parts:
        _add_range(line, locator)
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
    elif last and first.isdigit() and last.isdigit() and len(last) == len(first) and last < first:
        first, last = last, first  # as a script that runs from right to left has it
    return f"{first}-{last}" if last and last != first else first


def western_digits(text: str) -> str:
    return text if text.isascii() else "".join([str(int(char)) if char.isdecimal() else char for char in text])


def _read_labelled(line: str) -> Locator:
    locator, rest = Locator(line), line
    present = set(_WORD.findall(line.lower()))
    styles = [style for openers, style in _labelled_styles() if not openers.isdisjoint(present)]
    if not line.isascii() and max(line) > "\u3000":
        styles += _EAST_ASIAN.values()
    for style in styles:
        found = _pattern(style).search(rest)
        if found and not _is_no_issue(found, line) and not _is_a_count(found, line):
            locator.add(found, found.start())
            rest = rest[: found.start()] + " " * len(found[0]) + rest[found.end() :]
    locator.labelled = set(locator.parts)
    return locator


def _add_unlabelled_issue(line: str, locator: Locator) -> None:
    """As in "Vol.38(2):1-29", "Vol. 38, Part 2" and "2019/2 (Vol. 38)"."""
    if found := _pattern(_PART_OF_VOLUME).search(line, locator.start):
        locator.add(found, locator.start)
    if found := _pattern(_ISSUE_OF_YEAR).search(line, 0, locator.start):
        locator.add(found, found.start())
    found = _pattern(_VOLUME_AND_ISSUE).search(line.replace(".", " "))
    if found and found["volume"] == locator.parts["volume"]:
        locator.add(found, locator.start)


def _add_unlabelled(line: str, locator: Locator) -> None:
    for style in _UNLABELLED.values():
        if not (found := _pattern(style).search(line)):
            continue
        start = found.start("volume") if "volume" in found.re.groupindex else found.start()
        is_taken = locator.start <= start < locator.end
        if not (
            is_taken or _is_in_a_date(line, start) or _is_a_time(line, start) or _numbers_another_thing(line, start)
        ):
            locator.add(found, start)
            if re.fullmatch(YEAR, locator.parts.get("volume", "")) and not locator.name:  # "2019(4)": no volumes
                del locator.parts["volume"]
            return


def _add_range(line: str, locator: Locator) -> None:
    """A range after the numbers, or at the end of a line that names a book or a meeting."""
    found = _pattern(_RANGE_APART).search(line[locator.end :])
    if found and (locator.parts or found.start()) and not _is_in_a_date(line, locator.end + found.start("pages")):
        locator.parts["pages"] = western_digits(found["pages"])
        locator.start = min(locator.start, locator.end + found.start())


def _is_in_a_date(line: str, position: int) -> bool:
    """A year alone does not count."""
    dates = _DATES.find(line) if MAY_HOLD_DATE(line) else ()
    return any(date.start <= position < date.end and date.value.count("-") == 2 for date in dates)


def _is_a_time(line: str, position: int) -> bool:
    """ "10:45" is one after a day, and a volume's page after a year alone."""
    return bool(_pattern(rf"{_TIME}(?![\d–-])").match(line, position)) and any(
        date.value.count("-") == 2 for date in _DATES.find(line[:position])
    )


def _numbers_another_thing(line: str, position: int) -> bool:
    """As in "Chapter 5" and "grant no. 12"."""
    return _word_before(line, position) in words("citation", "other_numbers")


def _word_before(line: str, position: int) -> str:
    return line[:position].rstrip().rpartition(" ")[2].lower()


def _is_no_issue(found: re.Match[str], line: str) -> bool:
    """A day is none either, as in "Published in issue 20 August 2024"."""
    if found.lastgroup != "issue":
        return False
    is_day = _word_before(line, found.start()) == "in" and _is_in_a_date(line, found.start("issue"))
    return is_day or _numbers_another_thing(line, found.start())


def _is_a_count(found: re.Match[str], line: str) -> bool:
    """As in "Number of pages: 12" and "12 pages 3 figures"."""
    if found.lastgroup != "pages" or not found["pages"].isdecimal():
        return False
    before = line[: found.start()].lower().rstrip()
    opens_with_count = before.rpartition(":")[2].strip().isdecimal()
    is_counted = line[found.end() :].lower().strip(" .") in words("citation", "pages")  # "Pages: 58 pages"
    return opens_with_count or is_counted or before.endswith(table("citation")["count"])


@cache
def _labelled_styles() -> list[tuple[frozenset[str], str]]:
    """Each style, with the words without which a line need not be searched."""
    styles = {
        key: rf"(?i)(?<![\w.])(?<![^\W\d]\. )(?P<{part}>\d{{1,3}})\. {any_of('citation', key)}\b"
        for key, part in _ORDINALS.items()
    }
    for key, value in _AFTER_LABELS.items():
        styles[key] = rf"(?i)(?<![^\W\d]){any_of('citation', key)}\.?\s?(?:(?<!\.)[:：-])?\s?{value}"
    return [
        (frozenset([word for phrase in table("citation")[key] for word in _WORD.findall(phrase)[:1]]), style)
        for key, style in styles.items()
    ]


@cache
def _pattern(source: str) -> re.Pattern[str]:
    """Compiled on first use, as most crawls need few of them."""
    return re.compile(source)
