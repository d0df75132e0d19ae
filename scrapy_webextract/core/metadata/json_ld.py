"""JSON-LD, as pages really write it."""

import json
from typing import Any

_LONGEST_REPAIR = 50_000  # repair is slow, and not linear on all input
_WORKS = (
    "article",
    "posting",
    "report",
    "review",
    "thesis",
    "chapter",
    "dataset",
    "book",
    "recipe",
    "creativework",
    "webpage",
)


def read_json_ld(scripts: list[tuple[str, str]]) -> list[dict[str, Any]]:
    things = []
    pending = [_parse(source) for kind, source in reversed(scripts) if "ld+json" in kind]
    while pending:
        value = pending.pop()
        if isinstance(value, list):
            pending += reversed(value)
        elif isinstance(value, dict):
            things.append(value)
            pending += [value.get("@graph"), value.get("mainEntity")]
    return things


def types_of(thing: dict[str, Any]) -> list[str]:
    types = thing.get("@type")
    return [name.lower() for name in (types if isinstance(types, list) else [types]) if isinstance(name, str)]


def main_work(things: list[dict[str, Any]]) -> dict[str, Any]:
    for ending in _WORKS:
        for thing in things:
            if any(name.endswith(ending) for name in types_of(thing)):
                return thing
    return {}


def _parse(source: str) -> Any:
    try:
        try:
            return json.loads(source, strict=False)
        except ValueError:
            import json_repair  # slow to import, and seldom needed

            return json_repair.loads(source.replace("<![CDATA[", "")) if len(source) < _LONGEST_REPAIR else None
    except (RecursionError, ValueError):
        return None
