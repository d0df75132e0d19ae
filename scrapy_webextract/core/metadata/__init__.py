"""What a page says about itself to machines: meta tags, JSON-LD and JSON in its scripts."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from scrapy_webextract.core.metadata.inline import InlineJson
from scrapy_webextract.core.metadata.json_ld import main_work, read_json_ld, types_of
from scrapy_webextract.core.metadata.values import clean, texts
from scrapy_webextract.core.page import Page

__all__ = ["Metadata", "clean", "read_metadata", "texts"]


@dataclass
class Metadata:
    pairs: list[tuple[str, str]]  # meta tags in page order: lower-case name and content as written
    things: list[dict[str, Any]]  # JSON-LD objects at the top or in a graph
    inline: InlineJson

    def all(self, *names: str) -> list[str]:
        """The clean values of the first of these meta tags that has any."""
        for name in names:
            if name in self.tags and (values := [value for value in map(clean, self.tags[name]) if value]):
                return values
        return []

    def first(self, *names: str) -> str | None:
        return next(iter(self.all(*names)), None)

    @cached_property
    def tags(self) -> dict[str, list[str]]:
        tags: dict[str, list[str]] = {}
        for name, content in self.pairs:
            tags.setdefault(name, []).append(content)
        return tags

    @cached_property
    def work(self) -> dict[str, Any]:
        """The JSON-LD object that describes the article, or an empty one."""
        return main_work(self.things)

    @cached_property
    def types(self) -> set[str]:
        return {name for thing in self.things for name in types_of(thing)}

    def resolved(self, value: Any) -> list[Any]:
        """A JSON-LD value as a list, with references replaced by the objects that they name."""
        values = value if isinstance(value, list) else [value]
        return [self._by_id.get(str(one.get("@id")), one) if isinstance(one, dict) and "name" not in one else one
                for one in values if one]  # fmt: skip

    @cached_property
    def _by_id(self) -> dict[str, dict[str, Any]]:
        return {str(thing["@id"]): thing for thing in self.things if "@id" in thing}


def read_metadata(page: Page) -> Metadata:
    pairs = []
    for node, _ in page.metas:
        attrs = node.attrs
        name = attrs.get("name") or attrs.get("property") or attrs.get("itemprop") or attrs.get("http-equiv")
        if name and (content := attrs.get("content")):
            pairs.append((name.strip().lower().replace("dcterms.", "dc.").replace("dc:", "dc."), content))
    return Metadata(pairs, read_json_ld(page.scripts), InlineJson(page.scripts))
