"""Records of the page's own work, each as keys with their values: from BibTeX boxes, COinS, microdata and JSON-LD."""

import re
import unicodedata
from typing import Any, Final
from urllib.parse import parse_qs

from scrapy_webextract.core.page import Node, Page
from scrapy_webextract.core.text import plain, squeezed

Record = dict[str, list[Any]]

_ENTRY: Final = re.compile(r"@([A-Za-z]{4,15}) ?\{")
# name = {value}, name = "value" or name = 12, up to the comma or the end of the entry.
_FIELD: Final = re.compile(r'\b([A-Za-z]{3,12})\s{0,20}=\s{0,20}([{"][^=]{0,3000}?[}"]|\w{1,12})\s{0,9}(?:,|\}?\s*$)')
# An accent's command and its letter, as in \'e and \c{c}.
_ACCENT: Final = re.compile(r"""\\([`'^~"=.]|[cvuHk](?=[ {]))\s?\{?\\?([A-Za-z])\}?""")
_COMBINING: Final = {
    "`": "\u0300", "'": "\u0301", "^": "\u0302", "~": "\u0303", "=": "\u0304", "u": "\u0306", ".": "\u0307",
    '"': "\u0308", "H": "\u030b", "v": "\u030c", "c": "\u0327", "k": "\u0328",
}  # fmt: skip
_MOST_RECORDS: Final = 4  # more are a list of works
_MOST_LINES: Final = 30
_LONGEST_ENTRY: Final = 20_000
_TITLE_OPENING: Final = 40  # letters
_OF_THE_WORK: Final = frozenset(("volumeNumber", "issueNumber", "pageStart", "pageEnd", "pagination", "issn", "isbn"))
_MOST_PROPERTIES: Final = 300


def bibtex_record(page: Page) -> Record:
    boxes = [text for text in page.text_areas if _ENTRY.search(text, 0, 200)]
    for block in page.blocks:
        if block.text[0] in "@ " and _ENTRY.match(block.text.lstrip()) and len(boxes) <= _MOST_RECORDS:
            following = page.blocks[block.index + 1 : block.index + _MOST_LINES]
            boxes.append(" ".join([block.text, *[line.text for line in following if "=" in line.text[:24]]]))
    return _own([_read_entry(box[:_LONGEST_ENTRY]) for box in boxes], "title", page)


def coins_record(page: Page) -> Record:
    queries = dict.fromkeys([node.get("title") for node, _ in page.metas if node.tag != "meta"])
    if len(queries) > _MOST_RECORDS:
        return {}
    records: list[Record] = [dict(parse_qs(query[:_LONGEST_ENTRY])) for query in queries]
    for record in records:
        if "rft.atitle" in record:  # beside which the plain title is the journal's or the book's
            record["book"] = record.pop("rft.btitle", [])
            record.setdefault("rft.jtitle", [] if record["book"] else record.pop("rft.title", []))
        if "rft.au" not in record and "rft.aulast" in record:
            record["rft.au"] = [", ".join(record["rft.aulast"][:1] + record.get("rft.aufirst", [])[:1])]
        record["title"] = record.get("rft.atitle") or record.get("rft.btitle") or record.get("rft.title", [])
    is_alone_and_untitled = len(records) == 1 and not records[0]["title"]
    return records[0] if is_alone_and_untitled else _own(records, "title", page)


def microdata_record(page: Page) -> Record:
    """The work's place in its journal. The properties that a reader sees are found as any other text is."""
    record: Record = {}
    for node, index in page.properties[:_MOST_PROPERTIES]:
        name = node.get("itemprop")
        if name == "name" and "Periodical" in _scope(node):
            name = "periodical"
        elif name not in _OF_THE_WORK:
            continue
        if name not in record and not any(outer.get("itemprop") == "citation" for outer in node.lineage()):
            record[name] = [node.get("content") or _text_of(node, index, page)]
    return record


def _own(records: list[Record], key: str, page: Page) -> Record:
    """The record whose title opens a line of the page, if the records are all of one work."""
    titles = {squeezed(title)[:_TITLE_OPENING]: record for record in records for title in record.get(key, [])[:1]}
    if not titles or len(records) > _MOST_RECORDS:
        return {}
    lines = [page.title, *[block.text for block in page.blocks[:400] if block.text[0] != "@" and "=" not in block.text]]
    for line in lines:
        opening = squeezed(line[: 3 * _TITLE_OPENING])
        for title, record in titles.items():
            if title and (opening.startswith(title) or (len(titles) == 1 and len(title) > 12 and title in opening)):
                return record
    return {}


def _read_entry(entry: str) -> Record:
    record: Record = {"@": _ENTRY.findall(entry)[:1]}
    for name, written in _FIELD.findall(entry):
        value = _ACCENT.sub(lambda accent: accent[2] + _COMBINING[accent[1]], written.strip('"'))
        value = plain(unicodedata.normalize("NFC", re.sub(r"[{}]|\\(?=[&%_])", "", value)))
        if value and "\\" not in value:
            record.setdefault(name.lower(), re.split(r" (?:and|AND) ", value) if name.lower() == "author" else [value])
    if "year" in record and "month" in record:
        month, year = record["month"][0], record["year"][0]
        record["year"] = [f"{year}-{month:0>2}" if month.isdigit() else f"{month.title()} {year}"]
    return record


def _scope(node: Node) -> str:
    return next((kind for outer in node.lineage() if outer is not node and (kind := outer.get("itemtype"))), "")


def _text_of(node: Node, index: int, page: Page) -> str:
    runs = [run for block in page.blocks[index : index + 2] for run in block.runs[:100]]
    return "".join([text for text, inner in runs if any(outer is node for outer in inner.lineage(node.parent))])
