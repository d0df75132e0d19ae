"""What all formats have in common, and the two plain JSON ones."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from scrapy_webextract.sources.library import Work

Row = Mapping[str, Any]


@dataclass(frozen=True)
class Earlier:
    """What a file that is appended to holds already."""

    is_begun: bool = False
    has_rows: bool = False  # of a JSON array, whose closing bracket has been taken off
    columns: Sequence[str] = ()
    works: Sequence["Work"] = ()


class Writer:
    """Turns rows into a file's text, piece by piece: `start`, then `row` for each, then `end`."""

    def __init__(self, earlier: Earlier | None = None) -> None:
        self.earlier = earlier or Earlier()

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
    def __init__(self, earlier: Earlier | None = None) -> None:
        super().__init__(earlier)
        self._separator = ",\n" if self.earlier.has_rows else "\n"

    def start(self) -> str:
        return "" if self.earlier.is_begun else "["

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
