"""The item with every field, and filling any kind of item from an article."""

import dataclasses
from copy import deepcopy
from typing import Any, TypeVar

from itemadapter import ItemAdapter
from scrapy import Field, Item

from scrapy_webextract.core.article import Article

ItemT = TypeVar("ItemT")
FIELDS = tuple(field.name for field in dataclasses.fields(Article))


class ArticleItem(Item):
    """Declares every field of `Article`. Subclass it to add your own."""

    # Not as `fields`: Scrapy would add the fields of every subclass to that one dict.
    vars().update({name: Field() for name in FIELDS})


def wanted_fields(item: Any) -> list[str]:
    """The fields of an article that the item declares and has left empty. A dict declares them all."""
    adapter = ItemAdapter(item)
    declared = FIELDS if isinstance(item, dict) else adapter.field_names()
    return [name for name in FIELDS if name in declared and adapter.get(name) in (None, "", [], (), {})]


def fill(item: ItemT, article: Article) -> ItemT:
    adapter = ItemAdapter(item)
    values = {name: deepcopy(getattr(article, name)) for name in wanted_fields(item)}
    try:
        adapter.update(values)
    except AttributeError:  # a frozen dataclass or attrs object
        return type(item)(**{**adapter, **values})
    return item
