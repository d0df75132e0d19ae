"""Where a page's own reference list stands, and which blocks make each entry."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from typing import Final

from scrapy_webextract.core.page import Block, Node, Page
from scrapy_webextract.core.page.model import BOLD, HEADING, LINK, LIST, NAV, PRE
from scrapy_webextract.core.text import squeezed
from scrapy_webextract.core.text.words import table, words

_LONGEST_HEADING: Final = 48  # characters
_LONGEST_NUMBER: Final = 5
_MOST_BLOCKS_OF_AN_ENTRY: Final = 60
_LONGEST_PREFACE: Final = 400  # between a heading and the first entry
_SHORTEST_ENTRY: Final = 20
_LONGEST_ENTRY: Final = 1500
_LONGEST_USUAL_ENTRY: Final = 600
_MOST_BLOCKS_TO_A_YEAR: Final = 60  # each author of the first entry may be a block
_MOST_STRAYS: Final = 3  # in a row, among entries that no element holds together
_MOST_LEVELS: Final = 7  # between an entry and its text
_MOST_LEVELS_TO_LIST: Final = 5  # from a heading up to what also holds its entries
_MOST_PLACES: Final = 12
_SAMPLE: Final = 6  # entries, by which a level is judged
_FEWEST_UNHEADED: Final = 3
_OPENING: Final = 40  # characters, by which a copy is looked up
_AROUND_HEADING: Final = "0123456789 .:：()（）[]【】、-–—*#"
_LISTS: Final = frozenset(("ol", "ul", "dl", "div", "section", "aside", "table"))
_PARTS: Final = re.compile("[/|(（.、]")
_YEAR: Final = re.compile(r"(?:19|20)\d\d|1[5-8]\d\d(?!\d)")
_CITED_YEAR: Final = re.compile(r"\d{4}[a-z]?(?:[).,;:，．）(]|$)")
_STOP: Final = re.compile("[.．。:：,，]")
_NO_YEAR: Final = re.compile(r"[Ii]n [Pp]ress|[Ff]orthcoming|n\. ?d\.\)")
_UNDATED: Final = re.compile(r"https?://|www\.|\d ?[-–:] ?\d|^\[?\d{1,3}[\].]")


@dataclass
class ReferenceList:
    entries: list[list[Block]]
    blocks: set[int]  # the indices of its heading, its entries and their copies in pop-ups
    start: int


def find_reference_list(page: Page) -> ReferenceList | None:
    """A list is known by its heading or its element's name, and by entries that read like citations."""
    blocks = page.blocks
    found: list[ReferenceList] = []
    for heading in _headings(blocks)[:_MOST_PLACES]:
        _add_list(found, blocks, heading, heading + 1, len(blocks))
    if not any(len(one.entries) >= _FEWEST_UNHEADED for one in found):
        named = [node for node in page.nodes if node.end - node.start >= _FEWEST_UNHEADED and _is_named_as_list(node)]
        for node in named[:_MOST_PLACES]:
            _add_list(found, blocks, node.start, node.start, node.end)
    if not found:
        return None
    best = max(found, key=lambda one: len(one.entries))
    for other in found:
        best.blocks |= other.blocks
    best.blocks.update(_copies(blocks, best))
    return best


def _add_list(found: list[ReferenceList], blocks: list[Block], heading: int, start: int, end: int) -> None:
    if not any(start in one.blocks for one in found):
        entries = _entries(blocks, start, end)
        if len(entries) >= (1 if heading < start else _FEWEST_UNHEADED) and _are_citations(entries):
            found.append(ReferenceList(entries, set(range(heading, entries[-1][-1].index + 1)), heading))


def _headings(blocks: list[Block]) -> list[int]:
    """A link or a list item with the same words is a tab or an entry of the contents."""
    return [
        block.index
        for block in blocks
        if (not block.within & (LINK | LIST | NAV | PRE) or block.within & HEADING)
        and len(block.text) <= _LONGEST_HEADING
        and _is_heading(block)
    ]


def _is_heading(block: Block) -> bool:
    headings, text = words("references", "headings"), block.text.lower()
    if text.strip(_AROUND_HEADING) in headings:
        return True
    if block.within & HEADING and block.link_length:  # beside a control, such as "edit"
        own = "".join([run for run, node in block.runs if not node.within & LINK])
        if own.lower().strip(_AROUND_HEADING + "\n") in headings:
            return True
    if not block.within & (HEADING | BOLD) or (text.isascii() and not _PARTS.search(text)):
        return False
    # After a Roman or Chinese number, in two languages, or spaced out.
    return any(part.strip(_AROUND_HEADING) in headings for part in [text.replace(" ", ""), *_PARTS.split(text)[:2]])


def _is_named_as_list(node: Node) -> bool:
    if node.within & NAV or node.tag not in _LISTS:
        return False
    names = f"{node.classes} {node.get('id')} {'' if node.tag == 'div' else node.get('role')}".lower()
    if ("ref" not in names and "bib" not in names and "cit" not in names) or "cited" in names or "citing" in names:
        return False
    lists = words("references", "lists")
    return any(squeezed(name.rpartition("__")[2]).rstrip("0123456789") in lists for name in names.split())


def _entries(blocks: list[Block], start: int, end: int) -> list[list[Block]]:
    entries = _entries_from(blocks, start, end)
    if 0 < len(entries) < _FEWEST_UNHEADED:  # perhaps only a word on how the list was made
        further = _entries_from(blocks, entries[-1][-1].index + 1, end)
        if len(further) >= _FEWEST_UNHEADED and further[0][0].index == entries[-1][-1].index + 1:
            entries = further
    preface = blocks[start : entries[0][0].index] if entries else []
    if sum([len(block.text) - block.link_length for block in preface]) > _LONGEST_PREFACE or _holds_article(preface):
        return []
    return list(takewhile(lambda entry: not _holds_article(entry), entries))


def _holds_article(blocks: list[Block]) -> bool:
    """A tab or a menu entry may be called "References" too, and the whole article be its sibling."""
    return len(blocks) > _MOST_BLOCKS_OF_AN_ENTRY or any(block.node.tag == "h1" for block in blocks)


def _entries_from(blocks: list[Block], start: int, end: int) -> list[list[Block]]:
    first = _first_dated(blocks, start, end)
    if first is None:
        return []
    model = _entry_around(first, blocks, start, end)
    if (
        start
        and not _is_near(model, blocks[start - 1].node)
        and blocks[start - 1].within & HEADING
        and end == len(blocks)
    ):
        return []
    entries = [part for entry in _siblings(blocks, model, start, end, len(blocks)) for part in _parted(entry)]
    entries = [entry for entry in entries if len(entry) > 1 or len(entry[0].text) > _LONGEST_NUMBER]
    return entries if model.tag in ("li", "tr", "dd") else _until_strays(entries)


def _entry_around(first: Block, blocks: list[Block], start: int, end: int) -> Node:
    """The element around the first year that has most dated siblings. A list item or the innermost wins a draw."""
    best = node = first.node
    most = 0
    for _ in range(_MOST_LEVELS):
        around = _around(node)
        if node is not first.node and _is_heading(blocks[node.start]):
            break
        dated = sum([is_dated(entry) for entry in _siblings(blocks, node, node.start, min(end, around.end), _SAMPLE)])
        if dated > most or (dated == most and node.tag == "li"):
            best, most = node, dated
        if most == _SAMPLE or around is node or around.start < start:
            break
        node = around
    return best


def _around(node: Node) -> Node:
    return node.parent.holder if node.parent else node


def _is_near(entry: Node, heading: Node) -> bool:
    """A list that scripts have yet to fill leaves its heading before some other part of the page."""
    levels = 0
    while heading.parent and heading.end <= entry.start:
        heading, levels = _around(heading), levels + 1
    return levels <= _MOST_LEVELS_TO_LIST


def _first_dated(blocks: list[Block], start: int, end: int) -> Block | None:
    for block in blocks[start : min(end, start + _MOST_BLOCKS_TO_A_YEAR)]:
        text = block.text
        if len(text) <= _LONGEST_HEADING and not block.within & LIST and _heads_another_list(block):
            if block.within & HEADING or text.lower().startswith(table("references")["unlike"]):
                return None
        elif (
            _YEAR.search(text)
            and block.node.tag != "dt"
            and (" " in text or len(text) < _SHORTEST_ENTRY or not text.isascii())
        ):
            return None if "©" in text or block.within & NAV else block
    return None


def _siblings(blocks: list[Block], model: Node, start: int, end: int, most: int) -> list[list[Block]]:
    """The blocks of each element that is marked up like `model`, until something else begins."""
    entries: list[list[Block]] = []
    at, strays = start, 0
    parent = last_parent = _around(model)
    while at < end and len(entries) < most:
        block = blocks[at]
        node = block.node
        if entries and block.within & HEADING and not block.within & LIST and _heads_another_list(block):
            break
        while node.depth > model.depth and node.parent:
            node = node.parent
        if node.tag == model.tag and node.end > at and not (node.end == at + 1 and _is_label(block)):
            entry, around = blocks[at : min(node.end, end)], _around(node)
            if around is last_parent or (_goes_on(node, model, parent) and is_dated(entry)):
                entries.append(entry)
                at, strays, last_parent = node.end, 0, around
                continue
        if at >= model.end and node.tag != "dt":
            strays += 1
            if strays > _MOST_STRAYS or len(block.text) > _LONGEST_HEADING or _heads_another_list(block):
                break
            if block.within & HEADING and not _is_subheading(block, blocks[max(start - 1, 0)]):
                break
        at += 1
    return entries


def _is_label(block: Block) -> bool:
    return bool(block.within & (HEADING | BOLD)) and len(block.text) <= _LONGEST_HEADING and not is_dated([block])


def _goes_on(node: Node, model: Node, parent: Node) -> bool:
    """Whether an element of another list belongs to the same one, which sections or a "show more" button part."""
    around = _around(node)
    if around.tag == parent.tag and around.classes == parent.classes:
        return bool(parent.classes) or _around(_around(around)) is _around(_around(parent))
    return bool(model.classes) and node.classes == model.classes and _around(around) is _around(parent)


def _is_subheading(block: Block, heading: Block) -> bool:
    return bool(heading.within & HEADING) and block.node.tag > heading.node.tag


def _heads_another_list(block: Block) -> bool:
    return not block.link_length and block.text.lower().lstrip(_AROUND_HEADING).startswith(_other_headings())


@cache
def _other_headings() -> tuple[str, ...]:
    return table("references")["others"]


def is_dated(entry: list[Block]) -> bool:
    for block in entry:
        if _YEAR.search(block.text):
            return True
    return _NO_YEAR.search(entry[-1].text) is not None if entry else False


def _parted(entry: list[Block]) -> list[list[Block]]:
    """Entries that only line breaks part. A line that cannot open an entry goes on with the one before."""
    if len(entry) < 2 or entry[0].node is not entry[1].node or entry[0].node.tag == "li":
        return [entry]
    own = entry[0].node
    if sum(block.node is own and _opens_entry(block) and is_dated([block]) for block in entry) < 2:
        return [entry]
    are_numbered = _is_numbered(entry[0])
    parts = [[entry[0]]]
    has_year = is_dated(parts[0])
    for block in entry[1:]:
        has_year = has_year or is_dated([block])
        is_ended = not block.continues or (has_year and not parts[-1][-1].text.endswith((",", "-", ":", "&")))
        if _is_numbered(block) if are_numbered and block.continues else is_ended and _opens_entry(block):
            parts.append([block])
            has_year = is_dated([block])
        else:
            parts[-1].append(block)
    return parts


def _is_numbered(block: Block) -> bool:
    return re.match(r"[\[［(（]?\d{1,3}[\]］)）.、]?(?![\d\-–,:/]|\.\d{4}/)", block.text) is not None


def _opens_entry(block: Block) -> bool:
    text = block.text
    is_address = text[:4].lower() in ("http", "www.", "doi:", "doi ") or text.startswith(("10.1", "Availab", "Retriev"))
    return len(text) >= _SHORTEST_ENTRY and not is_address and (block.link_length < len(text) or " " in text)


def _until_strays(entries: list[list[Block]]) -> list[list[Block]]:
    """Paragraphs are entries only for as long as they read like them."""
    kept: list[list[Block]] = []
    strays: list[list[Block]] = []
    for entry in entries:
        first = entry[0]
        if first.text.startswith("©"):
            break
        if kept and not strays and len(entry) == 1 and not _opens_entry(first) and _UNDATED.match(first.text):
            kept[-1] += entry
        elif (is_dated(entry) or _UNDATED.search(first.text)) and len(first.text) < _LONGEST_ENTRY:
            kept += [stray for stray in strays if kept and len(stray[0].text) >= _SHORTEST_ENTRY] + [entry]
            strays = []
        elif len(strays) >= _MOST_STRAYS or (
            kept and len(first.text) < _LONGEST_HEADING and _heads_another_list(first)
        ):
            break
        else:
            strays.append(entry)
    return kept


def _are_citations(entries: list[list[Block]]) -> bool:
    """Most have a year and the punctuation of a citation, and are neither a label nor a paragraph of prose."""
    sample = entries[: 2 * _SAMPLE]
    good = 0
    for entry in sample:
        dated = next((block for block in entry if is_dated([block])), None)
        if dated is not None and len(dated.text) <= _LONGEST_USUAL_ENTRY:
            text = " ".join([block.text for block in entry[:_MOST_BLOCKS_TO_A_YEAR]])
            is_cited = len(entries) >= _FEWEST_UNHEADED or _CITED_YEAR.search(text) is not None
            good += is_cited and len(text) >= _SHORTEST_ENTRY and len(_STOP.findall(text)) > 1
    return 2 * good >= len(sample)


def _copies(blocks: list[Block], found: ReferenceList) -> list[int]:
    """Blocks elsewhere that repeat an entry, as pop-ups beside the text do."""
    texts = {
        block.text[:_OPENING]: block.text
        for entry in found.entries
        for block in entry[:2]
        if len(block.text) > _OPENING
    }
    return [
        block.index
        for block in blocks[: found.start] + blocks[found.entries[-1][-1].index + 1 :]
        if (text := texts.get(block.text[:_OPENING]))
        and block.text.startswith(text[: 3 * _OPENING])
        and not block.within & HEADING
        and is_dated([block])
    ]
