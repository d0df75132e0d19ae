"""BibTeX, in UTF-8, for BibTeX and Biber alike."""

import re
from urllib.parse import quote

from scrapy_webextract.exporters.reference import Person, Reference, ReferenceWriter

_MONTH_MACROS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_ESCAPES = str.maketrans(
    {
        **{sign: "\\" + sign for sign in "#$%&_"},
        # BibTeX counts a brace even after a backslash, so a lone \} would end the field.
        "{": r"\textbraceleft{}",
        "}": r"\textbraceright{}",
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
    }
)
_NAME_SYNTAX = re.compile(r",|(?:^| )and(?: |$)", re.IGNORECASE)
_BREAKS_VERBATIM = re.compile(r"[{}\\ ]")


class BibTexWriter(ReferenceWriter):
    def entry(self, reference: Reference, key: str) -> str:
        date = reference.date
        values = {
            "author": " and ".join(map(_name, reference.people)),
            "title": _title(reference.text("title")),
            "journal": _escaped(reference.text("journal")),
            "year": "".join(map(str, date[:1])),
            "date": "-".join(f"{part:02}" for part in date),
            "volume": _escaped(reference.text("volume")),
            "number": _escaped(reference.text("issue")),
            "pages": _escaped("--".join(reference.pages)),
            "publisher": _escaped(reference.text("publisher")),
            "issn": _escaped(", ".join(reference.texts("issn"))),
            "doi": _verbatim(reference.text("doi")),
            "url": _verbatim(reference.text("url")),
            "language": _escaped(reference.text("language")),
            "keywords": _escaped(", ".join(reference.texts("keywords"))),
            "abstract": _escaped(reference.text("abstract")),
        }
        lines = [f"  {name} = {{{value}}},\n" for name, value in values.items() if value]
        if len(date) > 1:
            lines.append(f"  month = {_MONTH_MACROS[date[1] - 1]},\n")
        return f"@{'article' if reference.is_scholarly else 'misc'}{{{key},\n{''.join(lines)}}}\n\n"


def _escaped(text: str) -> str:
    return text.translate(_ESCAPES)


def _verbatim(address: str) -> str:
    return _BREAKS_VERBATIM.sub(lambda found: quote(found[0]), address)


def _title(title: str) -> str:
    """Styles lower-case a title; braces spare words such as DNA and pH."""
    return " ".join(
        _escaped(word) if word[1:] == word[1:].lower() else f"{{{_escaped(word)}}}" for word in title.split()
    )


def _name(person: Person) -> str:
    if person.whole:
        return f"{{{_escaped(person.family)}}}"
    parts = filter(None, (person.family, person.suffix, person.given))
    return ", ".join(f"{{{_escaped(part)}}}" if _NAME_SYNTAX.search(part) else _escaped(part) for part in parts)
