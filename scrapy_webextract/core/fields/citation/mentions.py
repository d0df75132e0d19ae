"""The texts of a page that may name the journal, proceedings or book that holds its paper."""

import re
from typing import Final

from scrapy_webextract.core.features.genre import CITING, WORK_TYPES
from scrapy_webextract.core.features.hints import names_of
from scrapy_webextract.core.fields.citation.locator import PARTS, YEAR, Locator, read_locator
from scrapy_webextract.core.fields.reading import Reading
from scrapy_webextract.core.fields.surroundings import (
    CITING_KINDS,
    DIGIT,
    INTRODUCTION,
    Line,
    Surroundings,
    class_pattern,
)
from scrapy_webextract.core.fields.title_forms import split_at_separators
from scrapy_webextract.core.page import Block
from scrapy_webextract.core.page.model import FOOTER, HEADING, ITALIC, NAV
from scrapy_webextract.core.text import tokens
from scrapy_webextract.core.text.scripts import LazyPattern
from scrapy_webextract.core.text.words import any_of

LONGEST_NAME: Final = 180  # characters
COPYRIGHT: Final = r"©(?: ?(?:[Cc]opyright|\d{4}[-–,.]?|by\b))*+ ?"  # up to its holder
# A meeting's short name with its year: "ICTF 2019", "TideConf'19".
ACRONYM_AND_YEAR: Final = re.compile(
    r"\b(?!IS[SB]N)[A-Z][a-z]{0,6}[A-Z][A-Za-z]{1,8}(?:(?:[ -]?|\),? )20[0-3]\d| ?['’]\d\d)\b"
)
EDITORS: Final = re.compile(r"[(\[](?:[Ee]ds?|Hrsg|Hg|[Oo]rgs?|dir|coords?)\.?[)\]]")
# What follows a book's title in a catalogue.
EDITED_BY: Final = LazyPattern(rf"(?i)(?: /|[.,]) (?:{any_of('citation', 'edited_by')} |\[ed\] )")

_EDGES: Final = " \t.,;:>»›|/\"“”'’[]-–—?(《》，。：；•·"
_CRUMB: Final = re.compile(r" ?[>»›|•·\t] ?| [/–—-] |; | // ")
_REMARK: Final = re.compile(
    rf"\[[^\[\]]{{0,150}}\]?|\({YEAR}\)|\bhttps?://\S+|\b(?:doi|DOI|(?:[eEpP]-?)?ISSN)\b.*|(?<=\w )©.*"
)
_LEAD: Final = LazyPattern(rf"^(?:.{{0,120}}{EDITORS.pattern}[,.:]? |{INTRODUCTION}|.{{2,24}}[:：] ?(?=\D))")
_INTRODUCED: Final = LazyPattern(rf"^{INTRODUCTION}")
# A full stop after a whole word, or a comma or bracket before a number, a label, a date or the editors.
_END_OF_NAME: Final = re.compile(r"(?<=\w{5})\. |, (?=[a-z]+\.|[A-Z][a-z]+ \d|edited )| \((?=\d)|[,，] ?(?=\d)")
_LEADING_YEAR: Final = re.compile(r"^\d{4}[a-z]?[.,]? (?=\w+\.)")
# ", May 4, 2021" or "2021年".
_TRAILING_DATE: Final = re.compile(
    rf" ?{YEAR}年$|[.,;，》] ?(?:\w+\.? )?(?:\d\d?,? )?{YEAR}(?!\d)(?: [A-Z][a-z]{{2}}\b)?[^A-Z]*$"
)
_YEAR_AT_END: Final = re.compile(rf" {YEAR}[;,]? ?$")
_BOOK_MARKS: Final = re.compile(r"[《『]([^《》『』]{2,40})[》』]")
_HOLDER: Final = re.compile(rf"{COPYRIGHT}([^|;©.]{{4,100}})")
_NO_NAME: Final = re.compile(r"\d{5}|[:;] .*[:;] |, [A-Z]\b|et al\b|[…@=]")  # codes, lists, authors, addresses
_JOURNAL_CLASS: Final = class_pattern("journal_classes")
_CLOSE: Final = 4  # blocks from the title and byline
_MASTHEAD: Final = 4  # blocks
_FOOT: Final = 12
_MENU_ITEM: Final = 12  # bytes, so that a short name in another script is more


class Mention:
    def __init__(self, text: str, way: str, line: Line) -> None:
        self.name = as_name(text)
        self.way = way  # in which the page gives it
        self.line = line


def find_mentions(reading: Reading) -> list[Mention]:
    """Surest first."""
    around = reading.surroundings
    found = [Mention(text, way, line) for line in around.lines() for text, way in _in_line(line, around)]
    found += _of_site(reading) + _in_masthead(around) + _in_notices(around)
    return sorted([one for one in found if one.name], key=lambda one: one.way == "close")


def as_name(text: str) -> str:
    """Without remarks and dates. Empty if it cannot be a name."""
    name = " ".join(_REMARK.sub(" ", text[: 2 * LONGEST_NAME]).split()).strip(_EDGES).lstrip(")")
    name = _TRAILING_DATE.sub("", _LEADING_YEAR.sub("", name)).strip(_EDGES)
    name += ")" * (name.count("(") > name.count(")"))
    has_letters = sum([char.isalpha() for char in name[:12]]) > 2
    return name if has_letters and len(name) < LONGEST_NAME and not _NO_NAME.search(name) else ""


def masthead(around: Surroundings) -> list[Block]:
    """The first headings and lines above the title."""
    above = around.blocks[: around.anchor]
    headings = [block for block in above if block.within & HEADING]
    outside_menus = [block for block in above[: 10 * _MASTHEAD] if not block.within & NAV]
    lines = [
        b for b in above[:_MASTHEAD] + outside_menus[:_MASTHEAD] if len(b.text.encode(errors="replace")) > _MENU_ITEM
    ]
    return [block for block in dict.fromkeys(headings[:2] + above[:1] + lines) if len(block.text) < LONGEST_NAME]


def _of_site(reading: Reading) -> list[Mention]:
    metadata, site = reading.evidence.metadata, Line("", "site")
    found = [Mention(part, "site name", site) for part in split_at_separators(metadata.claimed("site") or "")[:2]]
    if not metadata.scholarly_tags:
        found += [Mention(values[0], "script", site) for values in metadata.scripted("journal")[:1]]
    logos = [image.get("alt") for image, _ in reading.evidence.page.images[:2]]
    return found + [Mention(re.sub(r"(?i)^logo (?:of |for )?| logo$", "", alt), "logo", site) for alt in logos]


def _in_masthead(around: Surroundings) -> list[Mention]:
    """A name may share its line with a motto or a menu."""
    return [
        Mention(_before_numbers(text), "masthead", Line(block.text, "masthead", block))
        for block in masthead(around)
        for text in dict.fromkeys([block.text, block.runs[0][0].strip()])
        if len(text.encode(errors="replace")) > _MENU_ITEM // 2 or text == block.text
    ]


def _in_notices(around: Surroundings) -> list[Mention]:
    """The holder of the copyright, and what stands before an ISSN."""
    found = []
    for block in around.blocks[-_FOOT:]:
        line = Line(block.text, "foot", block)
        if "©" in block.text and (holder := _HOLDER.search(block.text)):
            found.append(Mention(holder[1], "copyright", line))
        elif block.within & FOOTER and len(block.text) < LONGEST_NAME and _has_telling_word(block.text):
            found.append(Mention(_before_numbers(_CRUMB.split(block.text)[0]), "foot", line))
    for block in around.containing("issn", 2):
        if not as_name(block.text) and block.index - 1 not in (-1, around.anchor):
            block = around.blocks[block.index - 1]
        found.append(Mention(_CRUMB.split(block.text)[0], "before issn", Line(block.text, "notice", block)))
    return found


def _in_line(line: Line, around: Surroundings) -> list[tuple[str, str]]:
    """Each text with the way in which the line gives it."""
    text, block = line.text, line.block
    if line.kind == "title tag":
        parts = split_at_separators(text)[-3:] + split_at_separators(text.replace(": ", " | "))[-4:]
        return [(_before_numbers(part), "title tag") for part in dict.fromkeys(parts)]
    found = [(name, "book marks") for name in _BOOK_MARKS.findall(text)[:1]]
    # What follows a label such as "Cite" is often a button.
    is_button = line.kind == "cite" and not DIGIT.search(text)
    cites = line.kind in (*CITING_KINDS, "journal", "meeting") and not is_button
    locator = read_locator(text) if DIGIT.search(text) else None
    if locator and line.kind != "address":
        found += _around_numbers(line, locator, around)
    if cites:
        if (editors := EDITED_BY().search(text)) and editors.start():
            text = text[: editors.start()]
            found.append((_INTRODUCED().sub("", text.strip(_EDGES)), "before editors"))
        whole = _LEAD().sub("", text.strip(_EDGES))
        found += [
            (_END_OF_NAME.split(_before_numbers(whole))[0], "opens citation"),
            (_before_numbers(whole), "in citation"),
        ]
    if line.kind == "volume" and not locator and _has_telling_word(text):
        found.append((text, "in citation"))
    if block is None or line.kind in PARTS:
        return found
    if cites or locator:
        found += [(run, "italic") for run, node in block.runs[:20] if node.within & ITALIC]
    if line.kind == "near" and not locator:
        found += _in_plain_line(text, block, around)
    return found


def _around_numbers(line: Line, locator: Locator, around: Surroundings) -> list[tuple[str, str]]:
    crumbs = [_LEAD().sub("", crumb) for crumb in _CRUMB.split(line.text[: locator.start]) if as_name(crumb)]
    if "volume" in locator.parts:  # beside which a year is no part of the name
        crumbs = [_YEAR_AT_END.sub("", crumb) for crumb in crumbs]
    found = [(name, "before numbers") for name in [locator.name, *crumbs[-1:]]]
    found += [(name, "earlier crumb") for name in crumbs[-2:-1]]
    after = line.text[locator.end :].rpartition("): ")[2].strip(_EDGES)
    found.append((_CRUMB.split(after)[0], "after numbers"))
    if line.block and not crumbs and line.block.index - 1 not in (-1, around.anchor):
        found.append((around.blocks[line.block.index - 1].text, "above numbers"))
    return found


def _in_plain_line(text: str, block: Block, around: Surroundings) -> list[tuple[str, str]]:
    crumbs, distance = [_LEAD().sub("", crumb) for crumb in _CRUMB.split(text)[-3:]], around.distance(block)
    if _has_telling_word(text):
        names = [name for crumb in crumbs for name in (crumb, _END_OF_NAME.split(crumb)[0])]
        return [(name, "telling word") for name in dict.fromkeys(names)]
    if distance > 3 * _CLOSE or len(text) > LONGEST_NAME:
        return []
    if any(_JOURNAL_CLASS.search(names_of(node).lower()) for node in (block.node, block.runs[0][1])):
        return [(text, "class name")]
    return [(crumb, "close") for crumb in crumbs[::-1]] if distance <= _CLOSE else []


def _has_telling_word(text: str) -> bool:
    """Whether a line has a word that the names of periodicals or meetings have, and more than that word."""
    words = tokens(text)
    is_named = (
        CITING.within(words) & CITING.bits["periodical"]
        or WORK_TYPES.within(words) & WORK_TYPES.bits["conference-paper"]
    )
    return len(words) > 1 and bool(is_named or ACRONYM_AND_YEAR.search(text))


def _before_numbers(text: str) -> str:
    locator = read_locator(text) if DIGIT.search(text) else None
    return text[: locator.start] if locator else text
