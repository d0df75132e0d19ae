"""BibTeX, for BibTeX and Biber alike."""

import re
from typing import NamedTuple
from urllib.parse import quote

from scrapy_webextract.core.article import WorkType
from scrapy_webextract.exporters.latex import PREAMBLE, escaped, needs_preamble, typeset
from scrapy_webextract.exporters.reference import Person, Reference, ReferenceWriter

_MONTH_MACROS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_AND = re.compile(r"(?:^| )and(?: |$)", re.IGNORECASE)
_BREAKS_VERBATIM = re.compile(r"[{}\\ ]")
_PARTS_FILES = re.compile(r"[:;\\]")
_WIDE_INITIAL = re.compile(r"(?:^|(?<=[ -]))[^\x00-\x7f]")


class _Entry(NamedTuple):
    name: str
    journal: str  # the field that holds the row's `journal`
    publisher: str = "publisher"
    type: str = ""


_ENTRIES: dict[WorkType, _Entry] = {
    "journal-article": _Entry("article", "journal"),
    "conference-paper": _Entry("inproceedings", "booktitle"),
    "preprint": _Entry("misc", "howpublished"),
    "chapter": _Entry("incollection", "booktitle"),
    "book": _Entry("book", "series"),
    "thesis": _Entry("phdthesis", "series", "school", "Thesis"),  # or styles would call each one a PhD thesis
    "report": _Entry("techreport", "series", "institution"),
    "dataset": _Entry("misc", "howpublished"),
    "web-article": _Entry("misc", "howpublished"),
}


class BibTexWriter(ReferenceWriter):
    _has_preamble = False

    def entry(self, reference: Reference, key: str) -> str:
        kind, date = _ENTRIES[reference.type], reference.date
        printed = {
            "author": " and ".join(map(_name, reference.people)),
            "title": _title(reference.text("title")),
            kind.journal: typeset(reference.text("journal")),
            "year": "".join(map(str, date[:1])),
            "date": "-".join(f"{part:02}" for part in date),
            "volume": typeset(reference.text("volume")),
            "number": typeset(reference.text("issue")),
            "pages": typeset("--".join(reference.pages)),
            kind.publisher: _one_item(typeset(reference.text("publisher"))),
            "type": kind.type,
            "note": reference.note,
        }
        values = printed | {
            "issn": escaped(", ".join(reference.texts("issn"))),
            "isbn": escaped(", ".join(reference.texts("isbn"))),
            "doi": _verbatim(reference.text("doi")),
            "url": _verbatim(reference.text("url")),
            "file": _PARTS_FILES.sub(r"\\\g<0>", reference.text("pdf_file")).replace("{", "%7B").replace("}", "%7D"),
            "language": escaped(reference.text("language")),
            "keywords": escaped(", ".join(reference.texts("keywords"))),
            "abstract": escaped(reference.text("abstract")),
        }
        lines = [f"  {name} = {{{value}}},\n" for name, value in values.items() if value]
        if len(date) > 1:
            lines.append(f"  month = {_MONTH_MACROS[date[1] - 1]},\n")
        return f"{self._preamble_for(''.join(printed.values()))}@{kind.name}{{{key},\n{''.join(lines)}}}\n\n"

    def _preamble_for(self, latex: str) -> str:
        if self._has_preamble or not needs_preamble(latex):
            return ""
        self._has_preamble = True
        return f"@preamble{{{{{PREAMBLE}}}}}\n\n"


def _verbatim(address: str) -> str:
    return _BREAKS_VERBATIM.sub(lambda found: quote(found[0]), address)


def _one_item(latex: str) -> str:
    """Biber reads publishers as a list, which "and" parts."""
    return _braced(latex) if _AND.search(latex) else latex


def _braced(latex: str) -> str:
    """BibTeX takes a group that begins with a command for one letter, and changes its case."""
    return f"{{{{{latex}}}}}" if latex.startswith("\\") else f"{{{latex}}}"


def _title(title: str) -> str:
    """Styles lower-case a title. Only its author knows which capitals matter, so braces spare them all."""
    words: list[str] = []
    for word, latex in zip(title.split(" "), _typeset_words(title), strict=True):
        exposed = word if words else word[1:] if word[:1].isalpha() else word
        words.append(latex if exposed == exposed.lower() else _braced(latex))
    return " ".join(words)


def _typeset_words(text: str) -> list[str]:
    return typeset(text.replace(" ", "\0")).split("\0")


def _name(person: Person) -> str:
    if person.whole:
        return _braced(typeset(person.family))
    # To abbreviate a name, BibTeX would cut its first character after one byte.
    given = _WIDE_INITIAL.sub(r"{\\relax \g<0>}", typeset(person.given))
    parts = filter(None, (typeset(person.family), typeset(person.suffix), given))
    return ", ".join(_braced(part) if "," in part else _one_item(part) for part in parts)
