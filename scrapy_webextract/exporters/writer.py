"""What all formats have in common, and the two plain JSON ones."""

import json
from collections.abc import Mapping
from typing import Any

Row = Mapping[str, Any]


class Writer:
    """Turns rows into a file's text, piece by piece: `start`, then `row` for each, then `end`."""

    def start(self) -> str:
        return ""

    def row(self, row: Row) -> str:
        raise NotImplementedError

    def end(self) -> str:
        return ""


class JsonLinesWriter(Writer):
    def row(self, row: Row) -> str:
        return json_line(row) + "\n"


class JsonWriter(Writer):
    def __init__(self) -> None:
        self._separator = "\n"

    def start(self) -> str:
        return "["

    def row(self, row: Row) -> str:
        separator, self._separator = self._separator, ",\n"
        return separator + json_line(row)

    def end(self) -> str:
        return "\n]\n"


def json_line(value: Any) -> str:
    """Readable UTF-8, but for the characters at which some readers would break the line."""
    text = json.dumps(value, ensure_ascii=False, default=str)
    for separator in "\x85\u2028\u2029":
        text = text.replace(separator, f"\\u{ord(separator):04x}")
    return text
