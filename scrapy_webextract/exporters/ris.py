"""RIS, as Zotero, EndNote and Mendeley import it."""

from pathlib import Path

from scrapy_webextract.core.article import WorkType
from scrapy_webextract.exporters.reference import Person, Reference, ReferenceWriter

_TYPES: dict[WorkType, str] = {
    "journal-article": "JOUR",
    "conference-paper": "CPAPER",
    "preprint": "UNPB",
    "chapter": "CHAP",
    "book": "BOOK",
    "thesis": "THES",
    "report": "RPRT",
    "dataset": "DATA",
    "web-article": "ELEC",
}


class RisWriter(ReferenceWriter):
    def entry(self, reference: Reference, key: str) -> str:
        date = [f"{part:02}" for part in reference.date]
        values = [
            ("TY", _TYPES[reference.type]),
            ("ID", key),
            *(("AU", _name(person)) for person in reference.people),
            ("TI", reference.text("title")),
            ("T2", reference.text("journal")),
            ("PY", "".join(date[:1])),
            ("DA", "/".join([*date, "", "", ""][:4]) if date else ""),
            ("VL", reference.text("volume")),
            ("IS", reference.text("issue")),
            *zip(("SP", "EP"), reference.pages, strict=False),
            ("PB", reference.text("publisher")),
            ("SN", ", ".join(reference.texts("isbn") or reference.texts("issn"))),
            ("DO", reference.text("doi")),
            ("UR", reference.text("url")),
            ("L1", _file_address(reference.text("pdf_file")) or reference.text("pdf_url")),
            ("N1", reference.note),
            ("LA", reference.text("language")),
            *(("KW", keyword) for keyword in reference.texts("keywords")),
            ("AB", reference.text("abstract")),
        ]
        return "".join(f"{tag}  - {value}\r\n" for tag, value in values if value) + "ER  - \r\n\r\n"


def _name(person: Person) -> str:
    # A comma always parts family from given name, so a group's own commas have to go.
    return ", ".join(part.replace(",", "") for part in (person.family, person.given, person.suffix) if part)


def _file_address(path: str) -> str:
    return path and Path(path).absolute().as_uri()
