"""The pages that the command's inputs stand for."""

import gzip
import os
import re
import sys
import zlib
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from io import BufferedIOBase
from pathlib import Path

from scrapy_webextract.cli.saved import saved_page
from scrapy_webextract.core.article import Article
from scrapy_webextract.core.page import Document
from scrapy_webextract.core.page.document import SUFFIX
from scrapy_webextract.core.page.limits import MAX_BYTES

STANDARD_INPUT = "-"
_PAGE_NAME = re.compile(r"\.(?:[sx]?html?|mht|mhtml|webarchive)(?:\.gz)?$", re.IGNORECASE)
_ARCHIVE_NAME = re.compile(r"\.warc(?:\.gz)?$", re.IGNORECASE)
_PAGE_START = re.compile(rb"<(?:!doctype html|html)", re.IGNORECASE)
_ARCHIVE_START = b"WARC/"


@dataclass(frozen=True)
class Source:
    """One page, not yet read. `load` gives its document, or the verdict if there is none to give."""

    name: str
    load: Callable[[], Document | Article]
    is_remote: bool = False


class Sources:
    """Raises ValueError for an input that does not exist, before any page is read."""

    def __init__(self, inputs: list[str], arguments: Namespace) -> None:
        self._arguments = arguments
        if not inputs and sys.stdin.isatty():
            raise ValueError("name a file, folder, archive or URL, or pipe a page in")
        self.entries = list(dict.fromkeys(entry for name in inputs or [STANDARD_INPUT] for entry in _entries(name)))
        self._archives = set(filter(_is_archive, self.entries))
        self.count = None if self._archives else len(self.entries)
        self.has_urls = any(isinstance(entry, str) and entry != STANDARD_INPUT for entry in self.entries)
        if arguments.url and self.count != 1:
            raise ValueError("--url is the address of one page, so it takes one file or standard input")

    def protect(self, output: Path | None) -> None:
        files = (entry for entry in self.entries if isinstance(entry, Path) and entry.exists())
        if output and output.exists() and any(map(output.samefile, files)):
            raise ValueError(f"{output} is one of the inputs, and would be overwritten")

    def __iter__(self) -> Iterator[Source]:
        for entry in self.entries:
            if entry == STANDARD_INPUT:
                yield Source(STANDARD_INPUT, lambda: self._document(sys.stdin.buffer.read(MAX_BYTES + 1)))
            elif isinstance(entry, str):
                from scrapy_webextract.cli.web import download

                yield Source(entry, partial(download, entry, self._arguments.timeout), is_remote=True)
            elif entry in self._archives:
                from scrapy_webextract.cli.web import archived_pages

                for page in archived_pages(open_unzipped(entry)):
                    yield Source(str(entry), partial(lambda loaded: loaded, page))
            else:
                yield Source(str(entry), partial(self._read, entry))

    def _read(self, path: Path) -> Document | Article:
        try:
            if path.name.endswith(SUFFIX):
                return Document.load(path)
            with open_unzipped(path) as file:
                return self._document(file.read(MAX_BYTES + 1))
        except (OSError, ValueError, EOFError, zlib.error) as error:
            return Article(self._arguments.url, "failed", f"The file cannot be read ({error}).")

    def _document(self, content: bytes) -> Document | Article:
        return saved_page(content, self._arguments.url, self._arguments.charset)


def _is_archive(entry: Path | str) -> bool:
    if isinstance(entry, str) or _PAGE_NAME.search(entry.name):
        return False
    if _ARCHIVE_NAME.search(entry.name) or not entry.is_file():  # a pipe can be read only once
        return entry.is_file()
    with suppress(OSError, EOFError, zlib.error), open_unzipped(entry) as file:
        return file.read(len(_ARCHIVE_START)) == _ARCHIVE_START
    return False


@contextmanager
def open_unzipped(path: Path) -> Iterator[BufferedIOBase]:
    """By content, since downloads are often unpacked or packed without a change of name."""
    with path.open("rb") as file:
        yield gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file


def _entries(name: str) -> list[Path | str]:
    if name == STANDARD_INPUT or name.lower().startswith(("http://", "https://")):
        return [name]
    path = Path(name)
    if not path.exists():
        raise ValueError(f"{name} is not a file, a folder or an http(s) URL")
    if not path.is_dir():
        return [path]
    if found := list(_pages_in(path)):
        return [*found]
    raise ValueError(f"{name} holds no HTML files, saved pages or WARC archives")


def _pages_in(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder, onerror=_raise):
        # Beside page.html, a browser saves its frames and adverts in page_files.
        parts = {f"{Path(name).stem}_files" for name in names} if folders else set()
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in parts)
        yield from filter(_is_page, (Path(parent, name) for name in sorted(names) if not name.startswith(".")))


def _is_page(path: Path) -> bool:
    """By its name, or by its first bytes: a mirrored site has pages called view.php?id=7."""
    if _PAGE_NAME.search(path.name) or _ARCHIVE_NAME.search(path.name) or path.name.endswith(SUFFIX):
        return True
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(512)
    return start.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<") and bool(_PAGE_START.search(start))


def _raise(error: OSError) -> None:
    raise error
