"""The works in a reference manager's file: BibTeX, RIS, CSL-JSON or Zotero's CSV."""

import logging
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from scrapy_webextract.sources.addresses import addresses_within, parse_address
from scrapy_webextract.sources.statuses import STATUSES

BIBTEX_ENTRY = re.compile(r"^[ \t]*+@[a-z]++[ \t]*+[{(]", re.IGNORECASE | re.MULTILINE)
RIS_ENTRY = re.compile(r"^TY {1,2}- ", re.MULTILINE)
_RIS_TAG = re.compile(r"^[ \t]*+([A-Z][A-Z0-9]) ++-(?: |$)", re.MULTILINE)
_TEX_WRAPPING = re.compile(r"\\(?:url|href|doi|path)\b|\\(?=[_%&#$~])|[{}]")
_DOI_IN_NOTE = re.compile(r"\bdoi: *+(\S+)", re.IGNORECASE)  # where Zotero keeps that of a book or a thesis
_NOT_CSL = frozenset(("input", "date", "body", "link"))


class Work(NamedTuple):
    key: str
    title: str
    doi: str | None
    url: str | None


def bibtex_works(text: str) -> Iterator[Work]:
    """Raises ValueError for a broken entry, unless it is the last, which a killed crawl leaves."""
    from bibtexparser.entrypoint import parse_string
    from bibtexparser.model import Entry
    from pylatexenc.latex2text import LatexNodes2Text

    logging.getLogger("bibtexparser").setLevel(logging.ERROR)  # or it tells of the same faults
    library, typeset = parse_string(text), LatexNodes2Text().latex_to_text
    for block in library.blocks:
        entry = getattr(block, "ignore_error_block", block)  # a repeated key or field spoils nothing here
        if isinstance(entry, Entry):
            written = {field.key.lower(): str(field.value) for field in entry.fields}
            fields = {name: _TEX_WRAPPING.sub("", value).strip('"') for name, value in written.items()}
            title = typeset(written["title"]) if "\\" in written.get("title", "") else fields.get("title")
            url = fields.get("url") or fields.get("howpublished")
            yield _work(entry.key, title, fields.get("doi"), url, fields.get("note"))
        elif entry is None and block is not library.blocks[-1]:
            raise ValueError(f"the entry that begins on line {(block.start_line or 0) + 1} is not BibTeX; mend it")


def ris_works(text: str) -> Iterator[Work]:
    import rispy

    for entry in rispy.loads(_RIS_TAG.sub(r"\1  - ", text), delimiter_tags_mapping={"UR": "; "}):
        title, urls, notes = entry.get("title") or entry.get("primary_title"), entry.get("urls"), entry.get("notes")
        yield _work(entry.get("id"), title, entry.get("doi"), " ".join(urls or ()), " ".join(notes or ()))


def work_in_row(row: Mapping[str, Any]) -> Work | None:
    """None unless the row, with its names in lower case, is CSL-JSON's or Zotero's."""
    is_csl = {"id", "type"} <= row.keys() and _NOT_CSL.isdisjoint(row) and row.get("status") not in STATUSES
    if not (is_csl or {"key", "item type"} <= row.keys()):
        return None
    work = _work(row.get("id"), row.get("title"), row.get("doi"), row.get("url"), row.get("note") or row.get("extra"))
    return work if work.doi or work.url or work.title else None


def _work(key: Any, title: Any, doi: Any, url: Any, note: Any) -> Work:
    written = [str(doi or ""), str(url or ""), *addresses_within(str(url or "")), *_DOI_IN_NOTE.findall(str(note))]
    addresses = list(filter(None, map(parse_address, written)))
    return Work(
        str(key or ""),
        " ".join(str(title or "").split()),
        next((address.doi for address in addresses if address.doi), None),
        next((address.url for address in addresses if address.url), None),
    )
