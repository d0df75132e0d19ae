"""Where a page's own reference list stands, and which blocks make each entry."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Final

from scrapy_webextract.core.page import Block, Node, Page
from scrapy_webextract.core.page.model import BOLD, HEADING, LINK, LIST, NAV, PRE
from scrapy_webextract.core.text import squeezed
from scrapy_webextract.core.text.words import table, words

_LONGEST_HEADING: Final = 48  # characters
_LONGEST_NUMBER: Final = 5
_LONGEST_PREFACE: Final = 400  # between a heading and the first entry
_SHORTEST_ENTRY: Final = 20
_LONGEST_ENTRY: Final = 1500
_LONGEST_USUAL_ENTRY: Final = 600
_MOST_BLOCKS_TO_A_YEAR: Final = 60  # each author of the first entry may be a block
_MOST_STRAYS: Final = 3  # in a row, among entries that no element holds together
_MOST_LEVELS: Final = 7  # between an entry and its text
_MOST_PLACES: Final = 12
_SAMPLE: Final = 6  # entries, by which a level is judged
_FEWEST_UNHEADED: Final = 3
_OPENING: Final = 40  # characters, by which a copy is looked up
_AROUND_HEADING: Final = "0123456789 .:：()（）[]【】、-–—*#"
_YEAR: Final = re.compile(r"(?:1[5-9]|20)\d\d(?!\d)")
_STOP: Final = re.compile("[.．。:：,，].*[.．。:：,，]")
_UNDATED: Final = re.compile(r"https?://|www\.|\bn\. ?d\.|in press|forthcoming|\d+ ?[-–:] ?\d+|^\[?\d{1,3}[\].]", re.I)


@dataclass
class ReferenceList:
    entries: list[list[Block]]
    blocks: set[int]  # the indices of its heading, its entries and their copies in pop-ups
    start: int


def find_reference_list(page: Page) -> ReferenceList | None:
    """A list is known by its heading or its element's name, and by entries that read like citations."""
    blocks = page.blocks
    found: list[ReferenceList] = []
    for start, end, is_headed in _places(page)[:_MOST_PLACES]:
        if any(start + is_headed in one.blocks for one in found):
            continue
        entries = _entries(blocks, start + is_headed, end)
        if len(entries) >= (1 if is_headed else _FEWEST_UNHEADED) and _are_citations(entries):
            found.append(ReferenceList(entries, set(range(start, entries[-1][-1].index + 1)), start))
    if not found:
        return None
    best = max(found, key=lambda one: len(one.entries))
    for other in found:
        best.blocks |= other.blocks
    best.blocks.update(_copies(blocks, best))
    return best


def _places(page: Page) -> list[tuple[int, int, bool]]:
    """The ranges of blocks in which a list may start, and whether the first block is its heading."""
    headings, count = words("references", "headings"), len(page.blocks)
    places = []
    for block in page.blocks:
        text, within = block.text, block.within
        if len(text) > _LONGEST_HEADING or (within & (LINK | LIST | NAV | PRE) and not within & HEADING):
            continue
        if text.lower().strip(_AROUND_HEADING) in headings or (within & (HEADING | BOLD) and _is_heading(text)):
            places.append((block.index, count, True))
    for node in page.nodes:
        if node.end - node.start >= _FEWEST_UNHEADED and _is_named_as_list(node):
            places.append((node.start, node.end, False))
    return places


def _is_heading(text: str) -> bool:
    """Also after a Roman or Chinese number, in two languages, or spaced out."""
    headings, text = words("references", "headings"), text.lower()
    if " " not in text and text.isascii():
        return False
    parts = [text.replace(" ", ""), *re.split("[/|(（.、]", text)[:2]]
    return any(part.strip(_AROUND_HEADING) in headings for part in parts)


def _is_named_as_list(node: Node) -> bool:
    names = f"{node.classes} {node.get('id')} {node.get('role')}".lower()
    if "ref" not in names and "bib" not in names and "cit" not in names:
        return False
    if "cited" in names or "citing" in names or "related" in names or node.tag == "body":
        return False
    lists = words("references", "lists")
    return any(squeezed(name.rpartition("__")[2]).rstrip("0123456789") in lists for name in names.split())


def _entries(blocks: list[Block], start: int, end: int) -> list[list[Block]]:
    first = _first_dated(blocks, start, end)
    if first is None:
        return []
    # The entry is the element around the first year that has most dated siblings. The innermost wins a draw.
    best, most = first.node, 0
    node: Node | None = first.node
    for _ in range(_MOST_LEVELS):
        if node is None or node.start < start:
            break
        around = node.parent.holder if node.parent else node
        dated = sum([is_dated(entry) for entry in _siblings(blocks, node, node.start, min(end, around.end), _SAMPLE)])
        if dated > most or (dated == most and node.tag == "li"):
            best, most = node, dated
        if most == _SAMPLE:
            break
        node = around if around is not node else None
    entries = [part for entry in _siblings(blocks, best, start, end, len(blocks)) for part in _parted(entry)]
    entries = [entry for entry in entries if len(entry) > 1 or len(entry[0].text) > _LONGEST_NUMBER]
    if (
        entries
        and sum([len(block.text) - block.link_length for block in blocks[start : entries[0][0].index]])
        > _LONGEST_PREFACE
    ):
        return []
    return entries if best.tag in ("li", "tr", "dd") else _until_strays(entries)


def _first_dated(blocks: list[Block], start: int, end: int) -> Block | None:
    for block in blocks[start : min(end, start + _MOST_BLOCKS_TO_A_YEAR)]:
        text = block.text
        if len(text) <= _LONGEST_HEADING and not block.within & LIST and _heads_another_list(block):
            if block.within & HEADING or text.lower().startswith(table("references")["unlike"]):
                return None
        elif _YEAR.search(text) and (" " in text or len(text) < _SHORTEST_ENTRY or not text.isascii()):
            return None if "©" in text or block.within & NAV else block
    return None


def _siblings(blocks: list[Block], model: Node, start: int, end: int, most: int) -> list[list[Block]]:
    """The blocks of each element that is marked up like `model`, until something else begins."""
    entries: list[list[Block]] = []
    parent = model.parent.holder if model.parent else model
    at, strays, last_parent = start, 0, parent
    while at < end and len(entries) < most:
        block = blocks[at]
        node = block.node
        while node.depth > model.depth and node.parent:
            node = node.parent
        around = node.parent.holder if node.parent else node
        is_label = len(block.text) <= _LONGEST_HEADING and bool(block.within & (HEADING | BOLD))
        is_label = is_label and not _YEAR.search(block.text)
        if (
            node.tag == model.tag
            and node.end > at
            and _is_alike(around, parent)
            and not (is_label and node.end == at + 1)
        ):
            entry = blocks[at : min(node.end, end)]
            if around is not last_parent and entries and not (is_dated(entry) and _goes_on(around, parent)):
                break
            if around is parent or entries or is_dated(entry):
                entries.append(entry)
                last_parent = around
            at, strays = node.end, 0
            continue
        if at >= model.end:
            strays += 1
            if strays > _MOST_STRAYS or len(block.text) > _LONGEST_HEADING or _heads_another_list(block):
                break
            if block.within & HEADING and not _is_subheading(block, blocks[max(start - 1, 0)]):
                break
        at += 1
    return entries


def _is_alike(one: Node, other: Node) -> bool:
    return one is other or (one.tag == other.tag and one.classes == other.classes)


def _goes_on(one: Node, other: Node) -> bool:
    """Whether two lists are parts of one: they stand side by side, or in sections that do."""
    if one.parent is None or other.parent is None:
        return False
    return one.parent is other.parent or (
        one.parent.parent is other.parent.parent and _is_alike(one.parent, other.parent)
    )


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
    return False


def _parted(entry: list[Block]) -> list[list[Block]]:
    """Entries that only line breaks part. A line that cannot open an entry goes on with the one before."""
    if len(entry) < 2 or entry[0].node is not entry[1].node or entry[0].node.tag == "li":
        return [entry]
    own = entry[0].node
    if sum(block.node is own and _opens_entry(block) and is_dated([block]) for block in entry) < 2:
        return [entry]
    are_numbered = _is_numbered(entry[0])
    parts = [[entry[0]]]
    for block in entry[1:]:
        last = parts[-1][-1].text
        is_ended = not block.continues or not last.endswith((",", "-", ":", "&")) and is_dated(parts[-1] + [block])
        if _is_numbered(block) if are_numbered and block.continues else is_ended and _opens_entry(block):
            parts.append([block])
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
        if kept and not strays and len(entry) == 1 and not _opens_entry(first) and _UNDATED.match(first.text):
            kept[-1] = kept[-1] + entry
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
    sample = entries[: 4 * _SAMPLE]
    lengths = sorted([max([len(block.text) for block in entry]) for entry in sample])
    if lengths[len(lengths) // 2] > _LONGEST_USUAL_ENTRY:
        return False
    lengths = sorted([sum([len(block.text) for block in entry]) for entry in sample])
    dated = sum([is_dated(entry) and any(_STOP.search(block.text) for block in entry) for entry in sample])
    return 2 * dated >= len(sample) and lengths[len(lengths) // 2] >= _SHORTEST_ENTRY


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
