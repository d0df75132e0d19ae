"""The pages that files, folders, archives and URLs stand for."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from scrapy_webextract.core.article import Article
from scrapy_webextract.core.page import Document
from scrapy_webextract.core.page.document import SUFFIX
from scrapy_webextract.sources.packing import DAMAGE, unpacked
from scrapy_webextract.sources.saved import read_saved

STANDARD_INPUT = "-"
_PAGE_NAME = re.compile(r"\.(?:[sx]?html?|mht|mhtml|webarchive)(?:\.gz)?$", re.IGNORECASE)
_ARCHIVE_NAME = re.compile(r"\.warc(?:\.gz)?$", re.IGNORECASE)
_PAGE_START = re.compile(rb"<(?:!doctype html|html)", re.IGNORECASE)
_ARCHIVE_START = b"WARC/"


@dataclass(frozen=True)
class Source:
    """One page, not yet read. `load` gives its document, or the verdict if there is none to give."""

    name: str
    load: Callable[[], Document | Article] = Document  # a remote page is for the caller to download
    is_remote: bool = False


class Sources:
    """Raises ValueError for an input that does not exist, before any page is read."""

    def __init__(self, inputs: list[str], url: str | None = None, charset: str | None = None) -> None:
        self._read = partial(read_saved, url=url, charset=charset)
        if not inputs and sys.stdin.isatty():
            raise ValueError("name a file, folder, archive or URL, or pipe a page in")
        self.entries = list(dict.fromkeys(entry for name in inputs or [STANDARD_INPUT] for entry in _entries(name)))
        self._archives = dict.fromkeys(Path(entry) for entry in self.entries if _is_archive(entry))
        self.count = None if self._archives else len(self.entries)
        self.has_urls = any(isinstance(entry, str) and entry != STANDARD_INPUT for entry in self.entries)
        if url and self.count != 1:
            raise ValueError("--url is the address of one page, so it takes one file or standard input")

    def protect(self, output: Path | None) -> None:
        files = (entry for entry in self.entries if isinstance(entry, Path) and entry.exists())
        if output and output.exists() and any(map(output.samefile, files)):
            raise ValueError(f"{output} is one of the inputs, and would be overwritten")

    def __iter__(self) -> Iterator[Source]:
        with ExitStack() as stack:
            if self._archives:
                from scrapy_webextract.sources.warc import Archives  # with Scrapy, slow to import

                archives = stack.enter_context(Archives(list(self._archives)))
            for entry in self.entries:
                if entry == STANDARD_INPUT:
                    yield Source(STANDARD_INPUT, partial(self._read, sys.stdin.buffer))
                elif isinstance(entry, str):
                    yield Source(entry, is_remote=True)
                elif entry in self._archives:
                    for page in archives.pages_in(entry):
                        yield Source(str(entry), partial(lambda loaded: loaded, page))
                else:
                    yield Source(str(entry), partial(self._read, entry))


def _is_archive(entry: Path | str) -> bool:
    if isinstance(entry, str) or _PAGE_NAME.search(entry.name):
        return False
    if _ARCHIVE_NAME.search(entry.name) or not entry.is_file():  # a pipe can be read only once
        return entry.is_file()
    with suppress(*DAMAGE), unpacked(entry) as file:
        return file.read(len(_ARCHIVE_START)) == _ARCHIVE_START
    return False


def _entries(name: str) -> list[Path | str]:
    if name == STANDARD_INPUT or name.lower().startswith(("http://", "https://")):
        return [name]
    path = Path(name)
    if not path.exists():
        raise ValueError(f"{name} is not a file, a folder or an http(s) URL")
    if not path.is_dir():
        return [path]
    if found := list(pages_in(path)):
        return [*found]
    raise ValueError(f"{name} holds no HTML files, saved pages or WARC archives")


def pages_in(folder: Path) -> Iterator[Path]:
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
