"""A job's rows on disk, from which any feed can be made whole again after any stop."""

import json
import sqlite3
import sys
import time
from collections.abc import Iterator
from functools import reduce
from pathlib import Path
from typing import Any

from itemadapter import ItemAdapter
from scrapy.utils.serialize import ScrapyJSONEncoder

_TABLES = """
PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS rows (number INTEGER PRIMARY KEY AUTOINCREMENT, outcome TEXT, class TEXT, item TEXT);
CREATE TABLE IF NOT EXISTS facts (name TEXT PRIMARY KEY, value TEXT);
"""


class _Encoder(ScrapyJSONEncoder):
    def default(self, o: Any) -> Any:
        """A table takes values that JSON does not, and writes them as text."""
        try:
            return super().default(o)
        except TypeError:
            return o.decode(errors="replace") if isinstance(o, bytes) else str(o)


class Journal:
    """One crawl at a time can hold it. With no path, it lasts as long as the crawl."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self._noted: set[str] = set()
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
        try:
            self._database = sqlite3.connect(path or ":memory:", timeout=0, isolation_level=None)
            self._database.executescript(_TABLES)
        except sqlite3.Error as error:
            cause = "another crawl is using it" if "locked" in str(error) else error
            raise OSError(f"{path}: {cause}") from error
        self.is_new = self.get("arguments") is None

    def get(self, name: str, default: Any = None) -> Any:
        found = self._run("SELECT value FROM facts WHERE name = ?", name).fetchone()
        return json.loads(found[0]) if found else default

    def set(self, **facts: Any) -> None:
        """All of them or none."""
        values = [part for name, value in facts.items() for part in (name, json.dumps(value))]
        self._run(f"REPLACE INTO facts VALUES {', '.join(['(?, ?)'] * len(facts))}", *values)

    def start_of(self, file: Path) -> int | None:
        """Where a crawl began writing this file, unless it also ended it properly."""
        start: int | None = self.get("starts", {}).get(str(file))
        return start

    def note_start(self, file: Path, start: int) -> None:
        self.set(starts=self.get("starts", {}) | {str(file): start}, time=time.time())
        self._noted.add(str(file))

    def starts_of_other_runs(self) -> dict[str, int]:
        return {name: start for name, start in self.get("starts", {}).items() if name not in self._noted}

    def touch(self) -> None:
        """Says that a feed is about to be written, so that a later change can be told from ours."""
        self.set(time=time.time())

    def add(self, outcome: dict[str, str] | None, item: Any) -> None:
        """`outcome` is what tells that the item's page needs no second visit."""
        if self.path:
            kind, values = f"{type(item).__module__}:{type(item).__qualname__}", ItemAdapter(item).asdict()
            self._run(
                "INSERT INTO rows VALUES (NULL, ?, ?, ?)",
                outcome and json.dumps(outcome),
                kind,
                _Encoder().encode(values),
            )
            self.touch()

    @property
    def last_number(self) -> int:
        return int(self._run("SELECT max(number) FROM rows").fetchone()[0] or 0)

    def outcomes(self) -> list[dict[str, str]]:
        return [json.loads(found) for (found,) in self._run("SELECT outcome FROM rows WHERE outcome IS NOT NULL")]

    def items_after(self, number: int) -> Iterator[Any]:
        for kind, values in self._run("SELECT class, item FROM rows WHERE number > ? ORDER BY number", number):
            yield _item(kind, json.loads(values))

    def forget_job(self) -> None:
        """But for the items that a killed crawl still owes its feeds."""
        self._run("UPDATE rows SET outcome = NULL" if self.get("starts") else "DELETE FROM rows")

    def forget_all(self) -> None:
        self._run("DELETE FROM rows")
        self._run("DELETE FROM facts")

    def close(self, delete: bool = False) -> None:
        self._database.close()
        if delete and self.path:
            delete_journal(self.path)

    def _run(self, statement: str, *values: Any) -> sqlite3.Cursor:
        try:
            return self._database.execute(statement, values)
        except sqlite3.Error as error:
            raise OSError(f"{self.path}: {error}") from error


def journal_files(path: Path) -> list[Path]:
    return [Path(f"{path}-wal"), path]


def delete_journal(path: Path) -> None:
    for file in journal_files(path):
        file.unlink(missing_ok=True)


def _item(kind: str, values: dict[str, Any]) -> Any:
    """Nothing is imported or called on a file's word, but the item classes that the project has loaded."""
    module, _, name = kind.partition(":")
    try:
        item_class: Any = reduce(getattr, name.split("."), sys.modules[module])
        return item_class(**values) if ItemAdapter.is_item_class(item_class) else values
    except (LookupError, AttributeError, TypeError):
        return values
