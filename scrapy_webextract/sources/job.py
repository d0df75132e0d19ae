"""What the `urls` argument names: addresses, lists and tables of them, and earlier exports."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from glob import glob
from os.path import expanduser
from pathlib import Path
from typing import NamedTuple

from scrapy_webextract.exporters.writer import Row
from scrapy_webextract.sources.addresses import BETWEEN_ADDRESSES, Address, parse_address, web_url, written_addresses
from scrapy_webextract.sources.lists import column_rank, read_rows
from scrapy_webextract.tally import STATUSES, UNREAD


class Input(NamedTuple):
    name: str  # as the user wrote it
    address: Address | None  # None if it is neither a URL nor a DOI
    has_row: bool = False  # in an export of an earlier crawl


@dataclass
class Job:
    inputs: list[Input] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)  # that it was read from
    # Of earlier exports: the rows that are not to be written again, and what tells this crawl from theirs.
    exported: list[dict[str, str]] = field(default_factory=list)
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
    rows: list[Row] = []
    for path in (path for source in _split_argument(finished) for path in _matching_files(source)):
        job.files.append(path)
        if not all(map(_is_exported, found := read_rows(path))):
            raise ValueError(f"{path} is not an export: it has a row without a status")
        rows += found
        _add_export(found, STATUSES, job)
    _drop_finished_inputs(rows, job)
    return job


def _drop_finished_inputs(rows: Sequence[Row], job: Job) -> None:
    """An input that leads to other pages is visited again: nothing says whether all of them have their rows."""
    pages = {(_input_of(row), _identity(str(row.get("url")))) for row in rows}
    names = {name for name, _ in pages}
    finished = {name for name, page in pages if not (own := parse_address(name)) or own.doi or own.identity == page}
    job.inputs = [entry._replace(has_row=entry.name in names) for entry in job.inputs if entry.name not in finished]


def _matching_files(pattern: str) -> list[Path]:
    if path := _existing_file(pattern):
        return [path]
    if names := glob(expanduser(pattern)):  # noqa: PTH111, PTH207 (Path.glob takes no absolute pattern)
        return sorted(map(Path, names))
    raise ValueError(f"No file is called {pattern}")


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
    sources: list[str] = []
    for word in re.sub(r"(?i)\bdoi: ", "doi:", argument).split() or [argument]:
        parts = word.strip(",").split(",")
        sources += parts if any(map(_existing_file, filter(None, parts))) else BETWEEN_ADDRESSES.split(",".join(parts))
    return sources


def _add_file(path: Path, job: Job) -> None:
    job.files.append(path)
    rows = read_rows(path)
    exported = list(filter(_is_exported, rows))
    # A table of the user's own may have a status column too.
    if exported and (len(exported) == len(rows) or {"input", "url"} <= exported[0].keys()):
        job.inputs += [Input(name, parse_address(name)) for name in _unread_inputs(exported)]
        job.inputs += _listed([row for row in rows if not _is_exported(row)])
        _add_export(exported, ["ok"], job)
    elif inputs := _listed(rows):
        job.inputs += inputs
    else:
        raise ValueError(f"{path} holds no URL or DOI")


def _is_exported(row: Row) -> bool:
    return _status_of(row) in STATUSES and bool(row.get("input") or row.get("url"))


def _status_of(row: Row) -> str:
    return str(row.get("status")).strip().lower()


def _input_of(row: Row) -> str:
    return str(row.get("input") or row["url"]).strip()


def _identity(written: str) -> str:
    return address.identity if (address := parse_address(written)) else written


def _unread_inputs(rows: Sequence[Row]) -> list[str]:
    """A retry may have been appended to the export, so the last row for a page counts."""
    unread: dict[str, set[str]] = {}
    for row in rows:
        name, page = _input_of(row), _identity(str(row.get("url")))
        pages, own = unread.setdefault(name, set()), _identity(name)
        # Any later row shows that the input itself was reached, and a DOI has one page wherever it leads.
        pages.difference_update(set(pages) if own.startswith("doi:") else (own, page))
        if _status_of(row) in UNREAD:
            pages.add(page)
    return [name for name, pages in unread.items() if pages]


def _add_export(rows: Sequence[Row], statuses: Sequence[str], job: Job) -> None:
    for row in rows:
        if _status_of(row) in statuses and (url := web_url(str(row.get("url")).strip())):
            known = {name: str(row.get(name) or "").strip() for name in ("doi", "title")}
            job.exported.append({"input": _input_of(row), "status": _status_of(row), "url": url, **known})
    outcomes = [(_input_of(row), _status_of(row)) for row in rows]
    job.attempt = hashlib.sha256(repr((job.attempt, outcomes)).encode()).hexdigest()[:16]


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
