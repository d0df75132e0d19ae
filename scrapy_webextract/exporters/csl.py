"""CSL-JSON, for Zotero, Pandoc and other citation processors."""

import re

from scrapy_webextract.core.article import WorkType
from scrapy_webextract.exporters.reference import Person, Reference, ReferenceWriter
from scrapy_webextract.exporters.writer import Earlier, JsonWriter

# The tags that citation processors obey inside a value. A word joiner after "<" leaves them as text.
_MARKUP = re.compile(r"<(?=/?(?:i|b|sc|sub|sup|span)[ >])")
_TYPES: dict[WorkType, str] = {
    "journal-article": "article-journal",
    "conference-paper": "paper-conference",
    "preprint": "article",
    "chapter": "chapter",
    "book": "book",
    "thesis": "thesis",
    "report": "report",
    "dataset": "dataset",
    "web-article": "webpage",
}


class CslJsonWriter(ReferenceWriter):
    def __init__(self, earlier: Earlier | None = None) -> None:
        super().__init__(earlier)
        self._array = JsonWriter(earlier)

    def start(self) -> str:
        return self._array.start()

    def entry(self, reference: Reference, key: str) -> str:
        values = {
            "id": key,
            "type": _TYPES[reference.type],
            "title": _plain(reference.text("title")),
            "author": [_name(person) for person in reference.people],
            "issued": reference.date and {"date-parts": [reference.date]},
            "container-title": _plain(reference.text("journal")),
            "volume": reference.text("volume"),
            "issue": reference.text("issue"),
            "page": "-".join(reference.pages),
            "publisher": _plain(reference.text("publisher")),
            "ISSN": ", ".join(reference.texts("issn")),
            "ISBN": ", ".join(reference.texts("isbn")),
            "DOI": reference.text("doi"),
            "URL": reference.text("url"),
            "status": reference.note.lower(),
            "note": reference.note,
            "language": reference.text("language"),
            "keyword": ", ".join(reference.texts("keywords")),
            "abstract": _plain(reference.text("abstract")),
        }
        return self._array.row({name: value for name, value in values.items() if value})

    def end(self) -> str:
        return super().end() + self._array.end()


def _plain(text: str) -> str:
    return _MARKUP.sub("<\u2060", text)


def _name(person: Person) -> dict[str, str]:
    if person.whole:
        return {"literal": person.family}
    return {part: value for part in ("family", "given", "suffix") if (value := getattr(person, part))}
