"""Where `webextract extract` writes. Each format's module is imported only if it is chosen."""

import codecs
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO

from scrapy_webextract.exporters import FORMATS, format_of, writer_for
from scrapy_webextract.exporters.writer import Row

Write = Callable[[Row], object]


def chosen_format(arguments: Namespace, count: int | None) -> str:
    path = _path(arguments)
    name: str = arguments.format or (path and format_of(path.name)) or "jsonl"
    if path and path.is_dir() and arguments.format != "md":
        raise ValueError(f"{path} is a folder; name a file, or write one for each article with --format md")
    if name not in FORMATS:
        raise ValueError(f"no format is called {name!r}; choose one with --format: {', '.join(FORMATS)}")
    if name == "md" and count != 1 and not _is_folder(path):
        raise ValueError("Markdown is one file for each article: name a folder with --output")
    if name == "xlsx" and not path and sys.stdout.isatty():
        raise ValueError("a workbook is not text: name a file with --output")
    return name


@contextmanager
def open_output(format_name: str, arguments: Namespace) -> Iterator[Write]:
    """After Ctrl-C too, the rows so far make a whole file."""
    path = _path(arguments)
    if format_name == "md" and path and _is_folder(path):
        from scrapy_webextract.exporters.markdown import Folder

        yield Folder(path).add
        return
    with (
        path.open("wb") if path else nullcontext(sys.stdout.buffer) as file,
        _workbook(file) if format_name == "xlsx" else _text(file, format_name, arguments.encoding) as write,
    ):
        yield write


@contextmanager
def _text(file: IO[bytes], format_name: str, encoding: str) -> Iterator[Write]:
    writer, encode = writer_for(format_name), codecs.getincrementalencoder(encoding)("replace").encode
    file.write(encode(writer.start()))
    try:
        yield lambda row: file.write(encode(writer.row(row)))
    finally:
        file.write(encode(writer.end()))
        file.flush()


@contextmanager
def _workbook(file: IO[bytes]) -> Iterator[Write]:
    from scrapy_webextract.exporters.table import columns_for
    from scrapy_webextract.exporters.workbook import Sheet

    sheet = Sheet()
    sheet.head(columns_for(["input"]))
    try:
        yield lambda row: sheet.add([row[name] for name in sheet.columns], bool(row["doubts"]))
    finally:
        file.write(sheet.packed())
        file.flush()


def _path(arguments: Namespace) -> Path | None:
    return arguments.output if arguments.output and str(arguments.output) != "-" else None


def _is_folder(path: Path | None) -> bool:
    return path is not None and (path.is_dir() or format_of(path.name) != "md")
