"""Affiliations and ORCIDs as a page shows them: by marks after the names, or beside each name."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from scrapy_webextract.core.article import AuthorDetails
from scrapy_webextract.core.features.genre import CITING
from scrapy_webextract.core.fields.authors.orcid import owners
from scrapy_webextract.core.fields.surroundings import Surroundings
from scrapy_webextract.core.page import Block, Node
from scrapy_webextract.core.page.model import SUP
from scrapy_webextract.core.text import plain, tokens
from scrapy_webextract.core.text.identifiers import find_orcid
from scrapy_webextract.core.text.words import CUES, words

_FARTHEST_NAME = 3000  # characters from one name to the next
_LEGEND_BLOCKS = 30
_LONGEST_GAP = 30
_LONGEST_AFFILIATION = 400
_MARKS = re.compile(r"(?:[ ,^()\[\]*∗†‡§¶#✉]|\d{1,2}(?![\d-])|\b[a-z]\b|, [A-Z][A-Za-z.]{0,3}[A-Z]\b)*+")
_ENDS_A_WORD = re.compile(r"[a-z]{2}|[ß-ÿ]")  # a single plain letter is a mark
_BEFORE_RAISED = re.compile(r",[^\n^]{1,300}+(?=\^)")
_MARK_LINES = re.compile(r"[^\n]{0,20}((?:\n[\^ ]{0,2}\d{1,2}(?=\n))+)")
_MARK = re.compile(r"\d{1,2}|\b[a-z]\b")
_LEGEND_MARK = re.compile(
    r"(?:^|\^ ?|(?<=[;；] )|(?<=[\u4e00-\u9fff] )(?=\d\.))"
    r"[\[(]?(\d{1,2}|[a-z](?![\w.]))[.)\]]?[ \n]{0,2}(?=[^\W\da-z])",
    re.M,
)
_CONTACT = re.compile(r"[.,;]? ?\(?(?:[Ee]-?mail\b|Electronic address|\S{1,60}@)")
_HEADINGS = ("affiliation", "author information", "author details")
_LABEL = re.compile(r"[\[【]?([^:：】\t]{2,24})[:：】\t]\s*|From the ")
_INSTITUTION, _EMPLOYER, _NOT_EMPLOYER = CUES["affiliation"], CITING["employer"], CITING["not_employer"]


class _Spread:
    """Blocks as one text, a line each, with a space between elements and ^ before what is raised."""

    def __init__(self, blocks: Iterable[Block]) -> None:
        pieces, length = [], 0
        self.starts: list[int] = []
        self.nodes: list[Node] = []
        for block in blocks:
            before, is_open = "\n", False
            for text, node in block.runs:
                if not text.isspace() and (piece := plain(text)):
                    if node.within & SUP:
                        piece = "^" + piece
                    continues = piece[0] in ",.;" or (is_open and _ENDS_A_WORD.match(text) and piece[0] != "^")
                    piece = ("" if continues and before == " " else before) + piece
                    self.starts.append(length)
                    self.nodes.append(node)
                    pieces.append(piece)
                    length, before = length + len(piece), " "
                is_open = text[-1:].isalpha() and not node.within & SUP
        self.text = "".join(pieces) + "\n"

    def node_at(self, offset: int) -> Node:
        return self.nodes[bisect_right(self.starts, offset) - 1]


class _Place(NamedTuple):
    author: int
    start: int
    end: int


def add_shown_details(authors: list[AuthorDetails], shown_at: list[int], around: Surroundings) -> None:
    first = min((index for index in shown_at if index > around.anchor - 5), default=around.anchor + 1)
    stop = max(around.head_end, first) + _LEGEND_BLOCKS + len(authors)
    lacks_affiliations = not any(author["affiliations"] for author in authors)
    nearby = [] if any(author["orcid"] for author in authors) else around.links(first, stop)
    links = [node for node, _ in nearby if "orcid.org/0" in node.get("href")]
    if not (authors and (lacks_affiliations or links)):
        return
    stop = min(stop, around.references_start)
    blocks = [
        b for b in around.blocks[first:stop] if len(b.text) < 600 or b.index <= around.head_end or _opens_raised(b)
    ]
    spread = _Spread(blocks)
    # Pages often name their authors twice: in the byline, then each with their details.
    byline = _find_names(authors, spread.text, 0)
    again = _find_names(authors, spread.text, byline[-1].end) if byline else []
    for author, link in owners(
        links, [(spread.node_at(place.start), place.author) for place in byline + again]
    ).items():
        authors[author]["orcid"] = authors[author]["orcid"] or find_orcid(link.get("href"))
    if lacks_affiliations:
        for author, affiliations in _affiliations(byline, again, spread.text, authors, around).items():
            authors[author]["affiliations"] = list(dict.fromkeys(affiliations))


def _affiliations(
    byline: list[_Place], again: list[_Place], text: str, authors: list[AuthorDetails], around: Surroundings
) -> dict[int, list[str]]:
    legend = _legend(text[byline[0].end :]) if byline else {}
    if legend and (found := _by_marks(byline, text, legend) or _by_marks(again, text, legend)):
        return found
    found = _beside_names(byline, text, authors, again[0].start if again else len(text))
    if len(found) < len(again):
        found = max(found, _beside_names(again, text, authors, len(text)), key=len)
    for heading in [] if found else [one for phrase in _HEADINGS for one in around.containing(phrase, 8)]:
        if len(heading.text) < 40 and heading.index > around.anchor and not heading.link_length:
            following = around.blocks[heading.index : heading.index + _LEGEND_BLOCKS]
            section = _Spread(b for b in following if len(b.text) < 600).text
            if found := _by_marks(byline, text, _legend(section)) or _above_names(section, authors):
                break
    return found


def _opens_raised(block: Block) -> bool:
    return any(node.within & SUP for _, node in block.runs[:3])


def _find_names(authors: list[AuthorDetails], text: str, at: int) -> list[_Place]:
    places = []
    for position, author in enumerate(authors):
        name, stop = author["name"], at + _FARTHEST_NAME
        # A name is on the line of the last one or opens its own, unless a note mentions it in passing.
        on_this_line = text.find(name, at, stop) if text.find(name, at, text.find("\n", at, stop)) >= 0 else -1
        for form in (name, name.upper(), author["family"]):
            start = (
                on_this_line
                if on_this_line >= 0
                else text.find(f"\n{form}", at, stop) + 1 or text.find(form or name, at, stop)
            )
            if form and start >= 0:
                # A card with the author's details may follow at once, and open with the name again.
                start = text.find(f"\n{form}\n", start, start + len(form) * 2 + _LONGEST_GAP) + 1 or start
                at = start + len(form)
                places.append(_Place(position, start, at))
                break
    return places


def _by_marks(places: list[_Place], text: str, legend: dict[str, str]) -> dict[int, list[str]]:
    stops = [*(place.start for place in places[1:]), len(text)]
    marks = ((one.author, _marks_after(text, one.end, stop)) for one, stop in zip(places, stops, strict=False))
    return {author: own for author, after in marks if (own := [legend[mark] for mark in after if mark in legend])}


def _marks_after(text: str, end: int, next_name: int) -> list[str]:
    """They follow the name, or its degrees and roles, or stand on lines of their own."""
    raised = _BEFORE_RAISED.match(text, end, next_name)
    for start in (end, raised.end()) if raised else (end,):
        if (on_the_line := _MARKS.match(text, start, start + 80)) and (marks := _MARK.findall(on_the_line[0])):
            return marks
    below = _MARK_LINES.match(text, end)
    return _MARK.findall(below[1]) if below else []


def _legend(text: str) -> dict[str, str]:
    legend: dict[str, str] = {}
    matches = list(_LEGEND_MARK.finditer(text))
    for match, stop in zip(matches, [*(match.start() for match in matches[1:]), len(text)], strict=False):
        line = text[match.end() : stop].partition("\n")[0]
        opens_line = text[match.start() - 1 : match.start()] == "\n"
        if match[1] not in legend and (affiliation := _affiliation(line, opens_line and bool(legend))):
            legend[match[1]] = affiliation
    return legend


def _beside_names(places: list[_Place], text: str, authors: list[AuthorDetails], end: int) -> dict[int, list[str]]:
    """What stands between one name and the next is the first one's. A lone affiliation after all is everyone's."""
    found, most_lines = {}, 0
    for place, following in zip(places, [*places[1:], None], strict=False):
        lines = text[place.end : following.start if following else end].split("\n")
        if following and following.author != place.author + 1:
            continue
        if not following:
            lines = lines[: most_lines or 5]
        name = authors[place.author]["name"]
        if own := [affiliation for line in lines if (affiliation := _affiliation(line.replace(name, "")))]:
            found[place.author] = own
            most_lines = max(most_lines, len(lines))
    if len(authors) > 1 and found and list(found) == [places[-1].author]:
        shared = found[places[-1].author]
        return dict.fromkeys(range(len(authors)), shared) if len(shared) == 1 and ";" not in shared[0] else {}
    return found


def _above_names(section: str, authors: list[AuthorDetails]) -> dict[int, list[str]]:
    """A list of institutions, each followed by a line of the authors who work there."""
    positions = {author["name"]: position for position, author in enumerate(authors)}
    found: dict[int, list[str]] = {}
    lines = section.strip().split("\n")
    for above, line in pairwise(lines):
        names = re.split(r", | & | and ", line)
        if not found and lines[1:2] == [above] and not _affiliation(above, True):
            break  # the names come first
        if all(name in positions for name in names) and (affiliation := _affiliation(above, True)):
            for name in names:
                found.setdefault(positions[name], []).append(affiliation)
    return found


def _affiliation(line: str, expected: bool = False) -> str | None:
    if not 8 <= len(line) + 4 * (not line.isascii()) <= _LONGEST_AFFILIATION:
        return None
    line = line.lstrip(" ,;^*†‡([0123456789")
    if (labelled := _LABEL.match(line)) and (not labelled[1] or labelled[1].lower() in words("labels", "affiliation")):
        line, expected = line[labelled.end() :], "," in line
    line = _CONTACT.split(line, maxsplit=1)[0].removesuffix(" and").strip(" ,;.；^")
    line = line.rstrip(")") if line.count(")") > line.count("(") else line
    said = tokens(line)
    cues = CITING.within(said)
    is_named = (expected and "," in line) or cues & _EMPLOYER or CUES.within(said) & _INSTITUTION
    runs_on = line.partition("(")[0].count(")")  # into the next author's entry
    is_sentence = runs_on or cues & _NOT_EMPLOYER or line[:1].islower() or "affiliations" in said or "©" in line
    return line.replace("^", "") if is_named and len(said) > 1 and not is_sentence else None
