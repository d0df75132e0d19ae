"""What the `urls` and `skip` arguments name: addresses, lists and tables of them, libraries and earlier exports."""

import hashlib
import os
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatch
from glob import glob
from pathlib import Path
from typing import Any, NamedTuple

from scrapy_webextract.sources.addresses import BETWEEN_ADDRESSES, Address, parse_address, web_url, written_addresses
from scrapy_webextract.sources.library import Work
from scrapy_webextract.sources.lists import column_rank, read_rows
from scrapy_webextract.sources.statuses import STATUSES, UNREAD

Row = Mapping[str, Any]
Argument = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


class Input(NamedTuple):
    name: str  # as the user wrote it
    address: Address | None  # None if it is neither a URL nor a DOI
    has_row: bool = False  # in an export of an earlier crawl


@dataclass
class Job:
    inputs: list[Input] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)  # that it was read from
    lists: list[Path] = field(default_factory=list)  # those of them that have rows, and are not exports
    # Of earlier exports: the rows that are not to be written again, and what tells this crawl from theirs.
    exported: list[dict[str, str]] = field(default_factory=list)
    attempt: str = ""
    held: set[str] = field(default_factory=set)  # the identities of a library's DOIs and URLs

    def holds(self, doi: str | None = None, url: str | None = None) -> bool:
        """Whether a library that `skip` names has this work."""
        addresses = (doi and Address(doi=doi), url and Address(url=url))
        return bool(self.held) and any(address.identity in self.held for address in addresses if address)

    def leave_out(self, rows: Sequence[Row]) -> None:
        """Takes rows as made. One may say under `asked` which address was requested for it.

        An input that leads to other pages is visited again: nothing says whether all of them have their rows.
        """
        _add_export(rows, STATUSES, self)
        settled = [row for row in rows if "asked" in row and _status_of(row) != "not_article"]
        _add_export([{**row, "url": row["asked"], "status": "failed"} for row in settled], UNREAD, self)
        begun = {_identity(_input_of(row)) for row in rows}
        finished = {_identity(_input_of(row)) for row in rows if _finishes_its_input(row)}
        self.inputs = [
            entry._replace(has_row=entry.has_row or identity in begun)
            for entry in self.inputs
            if (identity := _identity(entry.name)) not in finished
        ]


def read_job(sources: Argument, finished: Argument = (), outputs: Collection[Path] = ()) -> Job:
    """`finished` names exports and libraries whose work is not to be done again. One of `outputs` need not exist yet.

    Raises ValueError, with a message for the user, if a source cannot be read.
    """
    job = Job()
    for source in split_argument(sources):
        if path := _existing_file(source):
            _add_file(path, job)
        elif address := parse_address(source):
            job.inputs.append(Input(source, address))
        else:
            raise ValueError(f"{source!r} is not a file, an http(s) URL or a DOI")
    names = [str(finished)] if _is_output(str(finished), outputs) else split_argument(finished)
    for path in (path for name in names for path in _matching_files(name, outputs)):
        _skip_file(path, job)
    return job


def _skip_file(path: Path, job: Job) -> None:
    job.files.append(path)
    rows = read_rows(path)
    exported, others = list(filter(_is_exported, rows)), [row for row in rows if not _is_exported(row)]
    held = {address.identity for row in others for address in _addresses_of(row)}
    if rows and not exported:
        if not held:
            raise ValueError(f"{path} holds no URL or DOI to skip")
        job.lists.append(path)
    if exported:
        job.leave_out(exported)
        _count_attempt(exported, job)
    else:  # a row added to an export is work still to be done
        job.held |= held
    dois = {_identity(str(row["doi"])) for row in exported if row.get("doi") and _status_of(row) == "ok"}
    job.inputs = [entry for entry in job.inputs if (own := _identity(entry.name)) not in dois and own not in job.held]


def _addresses_of(row: Row) -> list[Address]:
    cells = [value for name, value in row.items() if column_rank(name) or name.isdecimal()]
    return [address for cell in cells for name in written_addresses(str(cell)) if (address := parse_address(name))]


def _finishes_its_input(row: Row) -> bool:
    if not (own := parse_address(_input_of(row))) or own.doi:
        return True
    # It may be a listing: one that had nothing to show, or that an earlier job could not read.
    may_list = _status_of(row) == "not_article" or (_status_of(row) in UNREAD and "asked" not in row)
    return not may_list and own.identity in (_identity(str(row.get(name))) for name in ("url", "asked"))


def _matching_files(pattern: str, outputs: Collection[Path]) -> list[Path]:
    if path := _existing_file(pattern):
        return [path]
    names = glob(os.path.expanduser(pattern))  # noqa: PTH111, PTH207 (Path.glob takes no absolute pattern)
    if not (names or _is_output(pattern, outputs)):
        raise ValueError(f"No file is called {pattern}")
    return sorted(map(Path, names))


def _is_output(pattern: str, outputs: Collection[Path]) -> bool:
    whole = os.path.realpath(os.path.expanduser(pattern))  # noqa: PTH111 (a Path raises for an unknown ~user)
    return any((name := str(output.resolve())) == whole or fnmatch(name, whole) for output in outputs)


def _existing_file(source: str) -> Path | None:
    try:
        path = Path(source).expanduser()
        return path if path.exists() and not path.is_dir() else None
    except (OSError, RuntimeError):  # a URL can be too long for a file name
        return None


def split_argument(argument: Argument) -> list[str]:
    if isinstance(argument, os.PathLike):
        return [os.fspath(argument)]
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
        _count_attempt(exported, job)
    elif inputs := _listed(rows):
        job.lists.append(path)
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


def _count_attempt(rows: Sequence[Row], job: Job) -> None:
    outcomes = [(_input_of(row), _status_of(row)) for row in rows]
    job.attempt = hashlib.sha256(repr((job.attempt, outcomes)).encode()).hexdigest()[:16]


def _listed(rows: Sequence[Row]) -> list[Input]:
    """One input for each row: the address in its best column, or else the row's text, to be reported."""
    inputs = []
    for row in rows:
        cells = {name: text for name, value in row.items() if (text := "" if value is None else str(value).strip())}
        if tuple(row) == Work._fields:  # its key may be an address, and its title may hold one
            name = row["doi"] or row["url"]
            inputs.append(Input(name or row["title"] or row["key"], name and parse_address(name)))
            continue
        named = [cells[name] for name in sorted(filter(column_rank, cells), key=column_rank)]
        found = next(filter(None, map(written_addresses, (*named, *cells.values()))), [])
        inputs += [Input(name, parse_address(name)) for name in found]
        if cells and not found:
            inputs.append(Input(named[0] if named else ", ".join(cells.values()), None))
    return inputs if any(entry.address for entry in inputs) else []
