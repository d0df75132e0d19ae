"""A feed's file on this machine: made ready for more rows, and written so that a failure is noticed."""

import io
import logging
import mmap
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from w3lib.url import file_uri_to_path

from scrapy_webextract.exporters import REFERENCE_FORMATS
from scrapy_webextract.exporters.feeds.endings import Content, Ending, ending_of
from scrapy_webextract.exporters.writer import Earlier
from scrapy_webextract.sources.lists import works_in
from scrapy_webextract.sources.packing import copy_unpacked, packer

if TYPE_CHECKING:
    from scrapy_webextract.exporters.workbook import Sheet

logger = logging.getLogger(__name__)

_SHOWN_BYTES = 200


@dataclass(frozen=True)
class Target:
    """Where a feed goes, and how."""

    uri: str
    options: Mapping[str, Any]

    @property
    def path(self) -> Path | None:
        """None unless it is a file on this machine. A device, such as /dev/stdout, is not."""
        scheme = urlsplit(self.uri).scheme
        if scheme != "file" and len(scheme) > 1:  # one letter is a drive
            return None
        path = Path(file_uri_to_path(self.uri) if scheme == "file" else self.uri)
        return None if self.uri.startswith(("/dev/std", "/dev/fd/")) or _is_special(path) else path.resolve()

    @property
    def mode(self) -> str:
        is_upload = self.path is None and "://" in self.uri
        return self.options.get("mode") or ("overwrite" if is_upload else "append")

    @property
    def size(self) -> int:
        return path.stat().st_size if (path := self.path) and path.exists() else 0

    def earlier(self) -> Earlier:
        """What an appended feed's file holds. Raises ValueError if no row can be added to it."""
        if self.options["format"] == "xlsx":
            return Earlier((sheet := self._sheet()).length > 0, columns=sheet.columns)
        with self._content() as (content, _):
            return self._with_works(ending_of(content, self.options).earlier)

    def open(self, start: int | None, failed: Callable[[OSError | None], bool]) -> "FeedFile":
        """`start` is that of an earlier FeedFile, whose rows are to be taken back."""
        path = self.path
        assert path
        path.parent.mkdir(parents=True, exist_ok=True)
        if self.options["format"] == "xlsx":
            return self._open_workbook(path, start, failed)
        if self.mode != "append":
            return FeedFile(path, "w", failed)
        if start is not None and start < self.size:
            os.truncate(path, start)
        earlier = self._mend(path) if self.size else Earlier()
        return FeedFile(path, "a", failed, self._with_works(earlier), self.size)

    def _open_workbook(self, path: Path, start: int | None, failed: Callable[[OSError | None], bool]) -> "FeedFile":
        sheet = self._sheet()
        if start is not None:
            sheet.cut_to(start)
        file = FeedFile(draft_of(path), "w", failed, start=sheet.length)
        file.sheet, file.replaces = sheet, path
        return file

    def _sheet(self) -> "Sheet":
        from scrapy_webextract.exporters.workbook import Sheet  # openpyxl is slow to import

        try:
            return Sheet(self.path if self.mode == "append" and self.size else None)
        except Exception as error:  # of the zip, the XML or the workbook's own structure
            raise ValueError(f"it is no usable workbook ({error})") from error

    def _mend(self, path: Path) -> Earlier:
        with self._content() as (content, is_whole):
            ending = ending_of(content, self.options)
            is_ready = is_whole and ending.length == len(content) and not ending.glue
            if (rest := content[ending.length :].strip(b"] \r\n")).strip(b","):
                logger.warning("%s ends in half a row, which is taken off: %r", path, rest[:_SHOWN_BYTES])
            if (module := self._packer()) and not is_ready:
                _repack(path, content, ending, module)
        if not (module or is_ready):
            with path.open("r+b") as file:
                file.truncate(file.seek(ending.length))
                file.write(ending.glue)
        return ending.earlier

    def _with_works(self, earlier: Earlier) -> Earlier:
        if earlier.is_begun and self.path and self.options["format"] in REFERENCE_FORMATS:
            return replace(earlier, works=works_in(self.path))
        return earlier

    def _packer(self) -> Any:
        assert self.path
        with self.path.open("rb") as file:
            module = packer(file.read(8))
        if bool(module) != bool(self.options.get("postprocessing")):
            raise ValueError("it is compressed, and the feed is not" if module else "the feed is post-processed")
        return module

    @contextmanager
    def _content(self) -> Iterator[tuple[Content, bool]]:
        """Mapped, since an export can be larger than memory; and whether its compression was ended."""
        if not (self.path and self.size):
            yield b"", True
            return
        with ExitStack() as stack:
            if self._packer():
                file = stack.enter_context(tempfile.TemporaryFile(dir=self.path.parent))
                is_whole = copy_unpacked(self.path, file)
                file.flush()
            else:
                file, is_whole = stack.enter_context(self.path.open("r+b")), True
            is_empty = not os.fstat(file.fileno()).st_size
            mapped = b"" if is_empty else stack.enter_context(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
            yield mapped, is_whole


class FeedFile(io.FileIO):
    """Unbuffered, so that a killed crawl leaves its rows. `failed` takes an error, and says if there was one."""

    sheet: "Sheet | None" = None
    replaces: Path | None = None  # when it is closed

    def __init__(
        self,
        path: Path,
        mode: str,
        failed: Callable[[OSError | None], bool],
        earlier: Earlier | None = None,
        start: int = 0,
    ) -> None:
        super().__init__(path, mode)
        self.earlier, self.start = earlier or Earlier(), start
        self._path, self._failed = path, failed

    def write(self, data: Any) -> int:
        rest = memoryview(data).cast("B")
        try:
            while rest and not self._failed(None):
                rest = rest[super().write(rest) :]
        except OSError as error:
            self._failed(OSError(error.errno, error.strerror, str(self.replaces or self._path)))
        return len(data)

    def store(self) -> None:
        self.close()
        if self.replaces and self._failed(None):
            self._path.unlink()
        elif self.replaces:
            put_in_place(self._path, self.replaces)


def earlier_in(file: Any) -> Earlier:
    """Of the file that an exporter is given."""
    file = getattr(file, "file", file)  # behind post-processing
    return file.earlier if isinstance(file, FeedFile) else Earlier()


def draft_of(path: Path) -> Path:
    return path.with_name(f".{path.name}.draft")


def put_in_place(draft: Path, path: Path) -> None:
    if path.exists():
        shutil.copymode(path, draft)
    draft.replace(path)


def _repack(path: Path, content: Content, ending: Ending, module: Any) -> None:
    """A compressed stream that was cut short cannot be followed by another."""
    with module.open(draft_of(path), "wb") as file, memoryview(content) as view:
        file.write(view[: ending.length])
        file.write(ending.glue)
    put_in_place(draft_of(path), path)


def _is_special(path: Path) -> bool:
    return os.path.exists(path) and not (path.is_file() or path.is_dir())  # noqa: PTH110 (Path raises if it may not look)
