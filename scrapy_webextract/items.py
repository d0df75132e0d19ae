"""The item with every field, and filling any kind of item from an article."""

import dataclasses
from collections.abc import Mapping
from typing import Any, TypeVar

from itemadapter import ItemAdapter
from scrapy import Field, Item

from scrapy_webextract.core.article import Article

ItemT = TypeVar("ItemT")
FIELDS = tuple(field.name for field in dataclasses.fields(Article))
_SAME_NAMES = {name: name for name in FIELDS}


class ArticleItem(Item):
    """Declares every field of `Article`. Subclass it to add your own."""

    # Not as `fields`: Scrapy would add the fields of every subclass to that one dict.
    vars().update({name: Field() for name in FIELDS})


def asks_to_be_filled(item: Any) -> bool:
    """An `ArticleItem` does, and so does an item that holds nothing: no key, or only its class's empty defaults."""
    if isinstance(item, dict | Item):
        return isinstance(item, ArticleItem) or not item
    return all(map(_is_empty, ItemAdapter(item).values()))


def wanted_fields(item: Any, own_names: Mapping[str, str]) -> dict[str, str]:
    """The fields that the item declares and has left empty, each with the field of an article that fills it.

    `own_names` is WEBEXTRACT_FIELDS. A dict declares those, or without them all of ours.
    """
    adapter = ItemAdapter(item)
    sources = {**_SAME_NAMES, **own_names}
    declared = (own_names or _SAME_NAMES) if isinstance(item, dict) else adapter.field_names()
    return {own: ours for own, ours in sources.items() if own in declared and _is_empty(adapter.get(own))}


def fill(item: ItemT, article: Article, wanted: Mapping[str, str] = _SAME_NAMES) -> ItemT:
    adapter = ItemAdapter(item)
    values = {own: _copy(getattr(article, ours)) for own, ours in wanted.items()}
    try:
        adapter.update(values)
    except AttributeError:  # a frozen dataclass or attrs object
        return type(item)(**{**adapter, **values})
    return item


def _copy(value: Any) -> Any:
    """Items must not share lists. `deepcopy` would take longer over the references than all the rest of filling."""
    if isinstance(value, dict):
        return {key: _copy(part) for key, part in value.items()}
    return list(map(_copy, value)) if isinstance(value, list) else value


def _is_empty(value: Any) -> bool:
    return value is None or (isinstance(value, str | list | tuple | dict) and not value)
