"""The statuses that a row can have."""

from collections.abc import Mapping
from typing import Any, get_args

from scrapy_webextract.core.article import Status

DUPLICATE = "duplicate"  # the journals spider's own status: the input led to an article that has a row already
STATUSES = tuple(dict.fromkeys((*get_args(Status), DUPLICATE)))
UNREAD = ("failed", "blocked")
FROM_RESOLVER = "The citation comes from the DOI resolver."  # in the reason of a row whose page gave none


def is_citable(row: Mapping[str, Any]) -> bool:
    return row.get("status", "ok") == "ok" or FROM_RESOLVER in str(row.get("reason"))
