"""Volume, issue and pages, read from a line such as "Vol. 3, No. 2, pp. 10-19" or "2019;3(2):10-9"."""

import re
from dataclasses import dataclass
from itertools import chain

from scrapy_webextract.core.fields.citation.surroundings import DIGIT, Surroundings, parted
from scrapy_webextract.core.fields.citation.vocabulary import any_of
from scrapy_webextract.core.text import UNSPACED
from scrapy_webextract.core.text.words import words

_YEAR = r"(?:1[89]|20)\d\d"
_DASH = r" ?[-–—‐‑−~]{1,2} ?"
_NO_YEAR = rf"(?!{_YEAR}\b(?!{_DASH}))"
_PAGE = r"(?:[A-Za-z]{1,4}\d{1,11}|\d{1,8})"
_PAGES = rf"(?P<pages>{_PAGE}(?:{_DASH}{_PAGE})?)(?![\w/]|[.:]\d)"
_RANGE = rf"(?P<pages>{_PAGE}{_DASH}{_PAGE})(?![\w/])"
_VOLUME = r"(?<![\w./:–-])(?P<volume>\d{1,4})"
_ISSUE = r"(?P<issue>(?:(?:Pt|Suppl)\.? ?|S)?\d{1,5}(?:[-–/]\d{1,4})?)"
_LINK = re.compile(r"https?://\S+|\b10\.\d{4,9}/\S+")
_WORD = re.compile(rf"[{UNSPACED}권호쪽№]|[^\W\d{UNSPACED}]+")
_TIME = re.compile(r"\b[0-2]?\d:[0-5]\d(?::\d\d| ?[AaPp]\.?[Mm]\b| [A-Z]{2,4}T\b| UTC| GMT)")


def _after(key: str, value: str) -> tuple[frozenset[str], re.Pattern[str]]:
    """A value after its label, and the words without which a line need not be searched."""
    openers = frozenset(_WORD.findall(phrase)[0] for phrase in words("citation", key))
    return openers, re.compile(rf"(?<![^\W\d]){any_of(key)}\.? ?(?:(?<!\.)[:：])?\s?{value}", re.I)


_LABELLED = (
    _after("volume", r"(?P<volume>\d{1,4}(?:–\d{1,3})?(?!\d)|(?-i:[IVXLC]{1,7}\b))"),
    _after("article_number", _PAGES),
    _after("issue", _ISSUE + r"(?!\d)"),
    _after("pages", _PAGES),
    (frozenset("卷巻권"), re.compile(r"第? ?(?P<volume>\d{1,4}) ?[卷巻권]")),
    (frozenset("期号號호"), re.compile(r"第? ?(?P<issue>\d{1,4}) ?[期号號호]")),
    (frozenset("页頁쪽"), re.compile(rf"(?<!\d)(?P<pages>\d{{1,6}}{_DASH}\d{{1,6}}) ?[页頁쪽]")),
)
_MAY_BE_COMPACT = re.compile(r"\d ?[(:：,] ?[A-Za-z. ]{0,7}\d|;\d")
_COMPACT = tuple(map(re.compile, (
    rf"{_VOLUME} ?\((?!{_YEAR}\)){_ISSUE}\)(?:[:：,]? ?(?:pp?\. ?)?{_NO_YEAR}{_PAGES})?",
    rf"(?<=;){_VOLUME}(?:\((?P<issue>[^()]{{1,20}})\))?:{_PAGES}",
    rf"(?:{_YEAR}[;,) ]|[^\W\d]\.?,?) ?(?!{_YEAR}){_VOLUME} ?[:：] ?{_NO_YEAR}{_PAGES}",
    rf"{_VOLUME}, {_PAGES},? \([^()]{{0,13}}{_YEAR}\)",
    rf"{_VOLUME} \({_YEAR}\)[,:]? {_PAGES}",
    rf"(?:{_YEAR}[;,)]|[^\W\d]\.?,?) (?!{_YEAR}){_VOLUME}, {_RANGE}",
)))  # fmt: skip
_PAGES_AFTER_NUMBER = re.compile(rf"[:,]? ?(?!{_YEAR}){_RANGE}")
_NUMBER_RANGE = re.compile(r"(\d+)-(\d+)")
_VOLUME_BEFORE_LABEL = re.compile(rf"(?<=[^\W\d] )(?!{_YEAR}){_VOLUME}, $")


@dataclass
class Locator:
    volume: str | None = None
    issue: str | None = None
    pages: str | None = None
    before: str = ""  # the text that leads up to it, where a citation names the journal


def read_locator(line: str) -> Locator | None:
    if ":" in line or "/" in line:
        line = _TIME.sub(" ", _LINK.sub(" ", line))
    found: dict[str, str] = {}
    start, end, rest, present = len(line), 0, line, set(_WORD.findall(line.lower()))
    for openers, pattern in _LABELLED:
        if not present.isdisjoint(openers) and (match := pattern.search(rest)) and (name := match.lastgroup):
            found[name], start, end = match[name], min(start, match.start()), max(end, match.end())
            rest = rest[: match.start()] + " " * len(match[0]) + rest[match.end() :]
    if "volume" in found:
        # What follows a labelled volume may go unlabelled: "Vol. 38(2):1-29".
        if (match := _COMPACT[0].search(re.sub(r"(?<=\.)(?=\d)", " ", line))) and match["volume"] == found["volume"]:
            found = {**{name: value for name, value in match.groupdict().items() if value}, **found}
        elif match := _PAGES_AFTER_NUMBER.match(line, end):
            found.setdefault("pages", match["pages"])
    elif found and (match := _VOLUME_BEFORE_LABEL.search(line, 0, start)):
        found["volume"], start = match["volume"], match.start()
    elif _MAY_BE_COMPACT.search(line) and (match := next(filter(None, (p.search(line) for p in _COMPACT)), None)):
        found = {**found, **{name: value for name, value in match.groupdict().items() if value}}
        start = match.start("volume")
        if re.fullmatch(_YEAR, found["volume"]):  # "2019(4)": a journal without volumes
            del found["volume"]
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


def own_pages(locators: list[Locator]) -> str | None:
    """The surest range. A page may also give the range of the whole issue, which holds the article's."""
    pages = sorted((one.pages for one in locators if one.pages), key=lambda written: "-" not in written)
    ranges = [(int(match[1]), int(match[2]), match[0]) for match in map(_NUMBER_RANGE.fullmatch, pages) if match]
    inner = (
        written
        for first, last, written in ranges
        if ranges[0][0] <= first and last <= ranges[0][1] and written != ranges[0][2]
    )
    return next(chain(inner, pages), None)


def shown_locators(around: Surroundings, doi: str | None, volume: str | None) -> list[tuple[int, Locator]]:
    """The lines that agree on the volume, surest first, each with its block's index."""
    lines = [(block, rest, True) for block, rest in around.self_citations]
    cited = {block for block, _, _ in lines}
    with_doi = set(around.containing(doi, limit=5) if doi else ())
    for block in around.near + sorted(with_doi.difference(around.near), key=around.distance):
        may_agree = not volume or len(block.text) < 40 or volume in block.text
        if may_agree and block.index != around.title_index and block not in cited and DIGIT.search(block.text):
            before = around.blocks[block.index - 1].text if block.index else ""
            # A term and its definition are two blocks.
            term = before if len(before) < 16 and len(block.text) < 16 and not DIGIT.search(before) else ""
            lines.append((block, f"{term} {parted(block)}".lstrip(), block in with_doi))
    found: list[tuple[int, Locator]] = []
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
    return (
        (len(line) < 30 and not locator.before.strip())
        or bool(re.search(_YEAR, line) and len(line) < 100)
        or (bool(re.search(_YEAR, locator.before)) and "-" in (locator.pages or ""))
    )
