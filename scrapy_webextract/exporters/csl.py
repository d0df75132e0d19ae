"""CSL-JSON, for Zotero, Pandoc and other citation processors."""

import re

from scrapy_webextract.exporters.reference import Person, Reference, ReferenceWriter
from scrapy_webextract.exporters.writer import JsonWriter

# The tags that citation processors obey inside a value. A word joiner after "<" leaves them as text.
_MARKUP = re.compile(r"<(?=/?(?:i|b|sc|sub|sup|span)[ >])")


class CslJsonWriter(ReferenceWriter):
    def __init__(self) -> None:
        super().__init__()
        self._array = JsonWriter()

    def start(self) -> str:
        return self._array.start()

    def entry(self, reference: Reference, key: str) -> str:
        values = {
            "id": key,
            "type": "article-journal" if reference.is_scholarly else "webpage",
            "title": _plain(reference.text("title")),
            "author": [_name(person) for person in reference.people],
            "issued": reference.date and {"date-parts": [reference.date]},
            "container-title": _plain(reference.text("journal")),
            "volume": reference.text("volume"),
            "issue": reference.text("issue"),
            "page": "-".join(reference.pages),
            "publisher": _plain(reference.text("publisher")),
            "ISSN": ", ".join(reference.texts("issn")),
            "DOI": reference.text("doi"),
            "URL": reference.text("url"),
            "language": reference.text("language"),
            "keyword": ", ".join(reference.texts("keywords")),
            "abstract": _plain(reference.text("abstract")),
        }
        return self._array.row({name: value for name, value in values.items() if value})

    def end(self) -> str:
        return self._array.end()


def _plain(text: str) -> str:
    return _MARKUP.sub("<\u2060", text)


def _name(person: Person) -> dict[str, str]:
    if person.whole:
        return {"literal": person.family}
    return {part: value for part in ("family", "given", "suffix") if (value := getattr(person, part))}
