"""What a page says about itself to machines. The page may overrule any of it."""

from typing import Any, Final

from scrapy_webextract.core.metadata import names
from scrapy_webextract.core.metadata.inline import InlineJson
from scrapy_webextract.core.metadata.json_ld import main_work, read_json_ld, types_of
from scrapy_webextract.core.metadata.records import Record, bibtex_record, coins_record, microdata_record
from scrapy_webextract.core.metadata.values import clean, texts
from scrapy_webextract.core.page import Page

__all__ = ["Claims", "Metadata", "clean", "texts"]

Claims = dict[str, list[str]]  # source -> its values for one field

_TAGS: Final = {
    field: [(source, tags.split()) for source, tags in sources.items()] for field, sources in names.META_TAGS.items()
}
_DEEPEST_PART: Final = 4  # article, issue, volume, periodical
_OF_A_WHOLE: Final = ("volume", "issue", "pages", "last_page", "issn", "isbn")


class Metadata:
    def __init__(self, page: Page) -> None:
        self.pairs: list[tuple[str, str]] = []  # meta tags in page order: lower-case name and content as written
        self.tags: dict[str, list[str]] = {}
        for node, _ in page.metas:
            if (content := node.get("content")) and (name := _name_of(node.element.attr)):
                self.pairs.append((name, content))
                self.tags.setdefault(name, []).append(content)
        self.things = read_json_ld(page.scripts)  # JSON-LD objects at the top or in a graph
        self.work = main_work(self.things)  # the one that describes the article, or an empty one
        self.types = {name for thing in self.things for name in types_of(thing)}
        self.inline = InlineJson(page.scripts)
        self.scholarly_tags = sum([name.startswith(names.SCHOLARLY_PREFIXES) for name in self.tags])
        self._by_id = {str(thing["@id"]): thing for thing in self.things if "@id" in thing}
        self._claims: dict[str, Claims] = {}
        records = (
            ("microdata", microdata_record(page), names.SCHEMA_KEYS | {"journal": "periodical"}),
            ("coins", coins_record(page), names.COINS_KEYS),
            ("bibtex", bibtex_record(page), names.BIBTEX_KEYS),
        )
        self._records: list[tuple[str, Record, dict[str, str]]] = [one for one in records if one[1]]

    def claims(self, field: str) -> Claims:
        """The clean values that each source gives for a field of names.py, the most trusted source first."""
        if field not in self._claims:
            found = {source: self.all(*tags) for source, tags in _TAGS[field]}
            found["json_ld"] = self._from_json_ld(field) if self.work else []
            for source, record, keys in self._records:
                values = [texts(record[key]) for key in keys.get(field, "").split() if key in record]
                found[source] = found.get(source) or (values[0] if values else [])
            self._claims[field] = {source: values for source, values in found.items() if values}
        return self._claims[field]

    def claimed(self, field: str) -> str | None:
        """The first value of the most trusted source."""
        for values in self.claims(field).values():
            return values[0]
        return None

    def scripted(self, field: str) -> list[list[str]]:
        """The first few values that scripts assign to a field's key. Searching them is slow."""
        for key in names.SCRIPT_KEYS[field].split():
            if found := [values for values in map(texts, self.inline.values(key)) if values]:
                return found
        return []

    def agreed(self, field: str) -> str | None:
        """The value that scripts give for a field, if they give no other."""
        values = {values[0] for values in self.scripted(field)}
        return values.pop() if len(values) == 1 else None

    def all(self, *tags: str) -> list[str]:
        """The clean values of the first of these meta tags that has any."""
        for name in tags:
            if name in self.tags and (values := [value for value in map(clean, self.tags[name]) if value]):
                return values
        return []

    def first(self, *tags: str) -> str | None:
        values = self.all(*tags)
        return values[0] if values else None

    def resolved(self, value: Any) -> list[Any]:
        """A JSON-LD value as a list, with references replaced by the objects that they name."""
        values = value if isinstance(value, list) else [value]
        return [self._by_id.get(str(one.get("@id")), one) if isinstance(one, dict) and "name" not in one else one
                for one in values if one]  # fmt: skip

    def _from_json_ld(self, field: str) -> list[str]:
        if field == "journal":
            return texts([one for one in self._wholes() if "Periodical" in str(one.get("@type")) or "issn" in one])
        if field == "book":
            return texts([one for one in self._wholes() if "book" in types_of(one)])
        found: list[str] = []
        for key in names.SCHEMA_KEYS.get(field, "").split():
            for thing in [self.work, *self._wholes()] if field in _OF_A_WHOLE else [self.work]:
                if key in thing and (field == "doi" or not found):
                    found += texts(self.resolved(thing[key]))
        return found

    def _wholes(self) -> list[dict[str, Any]]:
        """What JSON-LD says that the work is a part of."""
        wholes: list[dict[str, Any]] = []
        level = [self.work]
        for _ in range(_DEEPEST_PART):
            level = [one for part in level[:3] for one in self.resolved(part.get("isPartOf")) if isinstance(one, dict)]
            wholes += level
        return wholes


def _name_of(get: Any) -> str:
    name: str = (get("name") or get("property") or get("itemprop") or get("http-equiv") or "").strip().lower()
    if name.startswith(("b", "dc")):
        for spelling, usual in names.PREFIXES:
            name = name.replace(spelling, usual)
    return name
