"""What the `urls` argument names: addresses, lists and tables of them, and earlier exports."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from scrapy_webextract.exporters.writer import Row
from scrapy_webextract.spiders.addresses import BETWEEN_ADDRESSES, Address, parse_address, web_url, written_addresses
from scrapy_webextract.spiders.lists import column_rank, read_rows
from scrapy_webextract.tally import STATUSES, UNREAD


class Input(NamedTuple):
    name: str  # as the user wrote it
    address: Address | None  # None if it is neither a URL nor a DOI


@dataclass
class Job:
    inputs: list[Input] = field(default_factory=list)
    # Of an earlier export: its articles, not to be exported again, and what tells this retry from the first crawl.
    exported: list[dict[str, Any]] = field(default_factory=list)
    attempt: str = ""


def read_job(sources: str | Iterable[str], finished: str | Iterable[str] = ()) -> Job:
    """`finished` names exports whose work is not to be done again.

    Raises ValueError, with a message for the user, if a source cannot be read.
    """
    job = Job()
    for source in _split_argument(sources):
        if path := _existing_file(source):
            _add_file(path, job)
        elif address := parse_address(source):
            job.inputs.append(Input(source, address))
        else:
            raise ValueError(f"{source!r} is not a file, an http(s) URL or a DOI")
    for source in _split_argument(finished):
        rows = read_rows(Path(source).expanduser())
        if not _is_export(rows):
            raise ValueError(f"{source} is not an export: its rows have no status")
        _add_export(rows, job)
    return job


def _existing_file(source: str) -> Path | None:
    try:
        path = Path(source).expanduser()
        return path if path.exists() and not path.is_dir() else None
    except (OSError, RuntimeError):  # a URL can be too long for a file name
        return None


def _split_argument(argument: str | Iterable[str]) -> list[str]:
    if not isinstance(argument, str):
        return [str(source) for source in argument]
    if _existing_file(argument):
        return [argument]
    sources = []
    for word in re.sub(r"(?i)\bdoi: ", "doi:", argument).split() or [argument]:
        parts = word.strip(",").split(",")
        sources += parts if any(map(_existing_file, filter(None, parts))) else BETWEEN_ADDRESSES.split(",".join(parts))
    return sources


def _add_file(path: Path, job: Job) -> None:
    rows = read_rows(path)
    if rows and _is_export(rows):
        # A retry may have been appended to the export: the last row for a page counts.
        last = {(_input_of(row), str(row.get("url"))): row["status"] for row in rows}
        names = dict.fromkeys(name for (name, _), status in last.items() if status in UNREAD)
        job.inputs += [Input(name, parse_address(name)) for name in names]
        _add_export(rows, job)
    elif inputs := _listed(rows):
        job.inputs += inputs
    else:
        raise ValueError(f"{path} holds no URL or DOI")


def _is_export(rows: Sequence[Row]) -> bool:
    return all(row.get("status") in STATUSES and (row.get("input") or row.get("url")) for row in rows)


def _input_of(row: Row) -> str:
    return str(row.get("input") or row["url"])


def _add_export(rows: Sequence[Row], job: Job) -> None:
    job.exported += [
        {"input": _input_of(row), **{name: str(row.get(name) or "") for name in ("url", "doi", "title")}}
        for row in rows
        if row["status"] == "ok" and web_url(str(row.get("url")))
    ]
    job.attempt = hashlib.sha256(
        repr((job.attempt, [(_input_of(row), row["status"]) for row in rows])).encode()
    ).hexdigest()[:16]


def _listed(rows: Sequence[Row]) -> list[Input]:
    """One input for each row: the address in its best column, or else the row's text, to be reported."""
    inputs = []
    for row in rows:
        cells = {name: text for name, value in row.items() if (text := "" if value is None else str(value).strip())}
        named = [cells[name] for name in sorted(filter(column_rank, cells), key=column_rank)]
        found = next(filter(None, map(written_addresses, (*named, *cells.values()))), [])
        inputs += [Input(name, parse_address(name)) for name in found]
        if cells and not found:
            inputs.append(Input(named[0] if named else ", ".join(cells.values()), None))
    return inputs if any(entry.address for entry in inputs) else []
