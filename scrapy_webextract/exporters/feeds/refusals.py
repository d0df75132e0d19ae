"""Crawls that would spoil a file, and the commands to run in their place."""

import os
import re
import shlex
import sys
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path

from scrapy_webextract.exporters import REFERENCE_FORMATS
from scrapy_webextract.exporters.feeds.files import Target
from scrapy_webextract.exporters.feeds.journal import journal_files
from scrapy_webextract.sources.job import Job

_OVERWRITE = re.compile(r"\A(?:-O|--overwrite-output)")


def check_feed(target: Target, job: Job, is_resumed: bool) -> None:
    """Raises ValueError if the feed would overwrite an input, or cannot be added to its file."""
    if not (path := target.path) or path.is_dir() or target.mode == "create":
        return
    options = target.options
    is_read, is_list = (any(map(path.samefile, files)) for files in (job.files, job.lists))
    objection = None
    if is_list and options["format"] not in REFERENCE_FORMATS and not options["fields"]:
        objection = "it is a list of your own"
    elif is_read or (target.mode == "append" and not is_resumed):
        objection = _objection_to_appending(Target(target.uri, {**options, "mode": "append"}), is_list)
    if is_read and target.mode == "overwrite":
        command = to_new_file(target) if objection else appending(target)
        raise ValueError(f"{path} is read by this crawl, and would be overwritten. Run instead:\n  {command}")
    if objection:
        raise ValueError(f"Rows cannot be added to {path}: {objection}. Run instead:\n  {to_new_file(target)}")


def _objection_to_appending(target: Target, is_list: bool) -> str | None:
    try:
        earlier = target.earlier()
    except (OSError, ValueError) as error:
        return str(error)
    if target.options["format"] in REFERENCE_FORMATS:
        has_other_content = is_list or (earlier.has_rows and not earlier.works)
        return "it is in another format" if has_other_content and not earlier.works else None
    if not earlier.columns or not target.options["item_export_kwargs"].get("include_headers_line", True):
        return "it is a list of your own" if is_list else None
    if chosen := target.options["fields"]:
        fits = list(chosen.values() if isinstance(chosen, Mapping) else chosen) == list(earlier.columns)
    else:
        fits = bool({"input", "status"} & set(earlier.columns))
    return None if fits else "its columns are not this feed's"


def changed_since(path: Path, journal: Path, command: str) -> ValueError:
    removal = shlex.join(["rm", "-f", *map(str, journal_files(journal))])
    return ValueError(
        f"{path} was changed after a crawl broke off in it. To keep it as it is and add the rest, run:\n"
        f"  {removal} && {command}"
    )


def appending(target: Target, *more: str) -> str:
    """This command with -o for -O."""
    words = _typed_words()
    if not words or (target.mode != "append" and not any(map(_naming(target).match, words))):
        return f'the same crawl, with "mode": "append" for that feed {shlex.join(more)}'.strip()
    return _command([*(_OVERWRITE.sub(_append_option, word) for word in words), *more])


def skipping(target: Target, skip: Sequence[str]) -> str:
    """This command, going by what its export holds and not by its JOBDIR."""
    return appending(target, "-a", f"skip={','.join([*skip, str(target.path)])}", "-s", "JOBDIR=")


def to_new_file(target: Target) -> str:
    assert target.path
    typed = Path(target.uri)
    stem, dot, extensions = typed.name.partition(".")
    names = (f"{stem}-{number}{dot}{extensions}" for number in count(2))
    folders = (target.path.parent, typed.parent)
    name = next(name for name in names if not any(os.path.lexists(folder / name) for folder in folders))
    naming, words = _naming(target), _typed_words()
    if not any(map(naming.match, words)):
        return f"the same crawl, with a feed of another name, such as {name}"
    uri = target.uri.removesuffix(typed.name) + name
    return _command([naming.sub(lambda found: f"{found[1] or ''}{uri}{found[2] or ''}", word) for word in words])


def _naming(target: Target) -> re.Pattern[str]:
    return re.compile(rf"\A(-[oO]|--(?:overwrite-)?output=)?{re.escape(target.uri)}(:\w+)?\Z")


def _append_option(found: re.Match[str]) -> str:
    return "-o" if found[0] == "-O" else "--output"


def _typed_words() -> list[str]:
    """Those after `scrapy`, which takes its command's name out of sys.argv. Empty if a script runs the crawl."""
    words = sys.orig_argv[-len(sys.argv) :]
    return words if {"crawl", "runspider"} & set(words) else []


def _command(words: Sequence[str]) -> str:
    project = os.environ.get("SCRAPY_PROJECT")
    return shlex.join([*([f"SCRAPY_PROJECT={project}"] if project else []), "scrapy", *words])
