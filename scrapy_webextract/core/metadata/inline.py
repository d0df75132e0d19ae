"""Values in the JSON and the variables that a page's scripts carry."""

import json
import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import Any

_MOST_HITS = 3  # more come from lists of other articles
_LONGEST_VALUE = 1_000_000
_ASSIGNMENT = re.compile(r"""["']?\s{0,3}[:=]\s{0,3}""")
_DECODER = json.JSONDecoder(strict=False)


class InlineJson:
    """Scripts can be far larger than their page, so they are searched only for what other sources lack."""

    def __init__(self, scripts: list[tuple[str, str]]) -> None:
        self._scripts = scripts

    def values(self, key: str) -> list[Any]:
        """The first few values that are assigned to a key."""
        return list(islice(self._values(key), _MOST_HITS))

    @cached_property
    def _source(self) -> str:
        return "\n".join(source for kind, source in self._scripts if "ld+json" not in kind)

    def _values(self, key: str) -> Iterator[Any]:
        source, end = self._source, 0
        for _ in range(10 * _MOST_HITS):
            if (start := source.find(key, end)) < 0:
                return
            end = start + len(key)
            if not source[start - 1 : start].isalnum() and (assignment := _ASSIGNMENT.match(source, end)):
                rest = source[assignment.end() : assignment.end() + _LONGEST_VALUE]
                try:
                    value = rest[1:200].partition("'")[0] if rest[:1] == "'" else _DECODER.raw_decode(rest)[0]
                except (ValueError, RecursionError):
                    continue
                if value:
                    yield value
