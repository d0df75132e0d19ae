"""Values in the JSON and the variables that a page's scripts carry."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

_MOST_HITS = 3  # more come from lists of other articles
_LONGEST_VALUE = 200_000
_ASSIGNMENT = re.compile(r"""["']?\s{0,3}[:=]\s{0,3}""")
_DECODER = json.JSONDecoder(strict=False)


class InlineJson:
    """Scripts can be far larger than their page, so they are searched only for what other sources lack."""

    def __init__(self, scripts: list[tuple[str, str]]) -> None:
        self._sources = [source for kind, source in scripts if "ld+json" not in kind]

    def values(self, key: str) -> list[Any]:
        """The first few values that are assigned to a key."""
        return list(islice(self._values(key), _MOST_HITS))

    def _values(self, key: str) -> Iterator[Any]:
        for source, start in islice(self._mentions(key), 10 * _MOST_HITS):
            if not source[start - 1 : start].isalnum() and (assignment := _ASSIGNMENT.match(source, start + len(key))):
                try:
                    value = _value_at(source, assignment.end())
                except (ValueError, RecursionError):
                    continue
                if value:
                    yield value

    def _mentions(self, key: str) -> Iterator[tuple[str, int]]:
        for source in self._sources:
            start = source.find(key)
            while start >= 0:
                yield source, start
                start = source.find(key, start + len(key))


def _value_at(source: str, at: int) -> Any:
    if source.startswith("'", at):
        return source[at + 1 : at + 200].partition("'")[0]
    if not source[at : at + 1].isdigit() and not source.startswith(('"', "[", "{"), at):
        return None
    return _DECODER.raw_decode(source[at : at + _LONGEST_VALUE])[0]
