"""The pages in WARC archives, judged as a crawl judges its responses."""

import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, Any, NamedTuple

from warcio.archiveiterator import WARCIterator
from warcio.exceptions import ArchiveLoadFailed

from scrapy_webextract.compression import decompress
from scrapy_webextract.core.article import Article
from scrapy_webextract.core.page import Document
from scrapy_webextract.core.page.limits import MAX_BYTES
from scrapy_webextract.responses import page_in
from scrapy_webextract.sources.packing import DAMAGE, unpacked

_CHUNK_SIZE = re.compile(rb"(?:\r?\n)?([0-9a-f]{1,16})[ \t]*+(?:;[^\r\n]*+)?\r?\n", re.IGNORECASE)
_MARKUP_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*+<")
_LONGEST_HEADERS = 1 << 20
_CUT = "it ends in the middle of a record"
_ARCHIVE_DAMAGE = (*DAMAGE, ArchiveLoadFailed)


class _Payload(NamedTuple):
    status: int
    content_type: str
    body: bytes  # decoded
    is_whole: bool


_Originals = dict[str, tuple[_Payload, int, int]]  # by each name of a record; with its body's place in a spool


class Archives(ExitStack):
    """A revisit, which only says that a page was as before, may refer to a record in any of them."""

    def __init__(self, paths: Sequence[Path]) -> None:
        super().__init__()
        self._paths = paths
        self._originals: _Originals | None = None

    def pages_in(self, path: Path) -> Iterator[Document | Article]:
        """Its HTML responses, redirects aside. If it is damaged, a last `failed` verdict says so."""
        has_pages, url = False, None
        try:
            for record in _records(path):
                url = _url(record)
                if page := self._page(record):
                    has_pages = True
                    yield page
                url = None
        except _ARCHIVE_DAMAGE as error:
            yield Article(
                url, "failed", f"The archive cannot be read to its end ({' '.join(str(error).split())[:200]})."
            )
        else:
            if not has_pages:
                yield Article(None, "failed", "The archive holds no HTML page.")

    def _page(self, record: Any) -> Document | Article | None:
        if not _may_be_page(record):
            return None
        url = _url(record)
        payload = self._original(record) if record.rec_type == "revisit" else _payload(record)
        if payload is None:
            return Article(url, "failed", "The record is a revisit of a page that none of these archives holds.")
        if not (payload.content_type or _MARKUP_START.match(payload.body)) or _is_other_type(payload.content_type):
            return None
        if not payload.is_whole and len(payload.body) <= MAX_BYTES and payload.status < 300:
            return Article(url, "failed", "The archive holds only the start of the page.")
        try:
            return page_in(url, payload.status, payload.content_type or "text/html", payload.body)
        except ValueError as error:  # for an address that is none
            return Article(url, "failed", f"The record cannot be read ({error}).")

    def _original(self, revisit: Any) -> _Payload | None:
        if self._originals is None:
            self._spool = self.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            self._originals = self._gather_originals(self._spool)
        for name in _names_referred_to(revisit):
            if name in self._originals:
                payload, start, length = self._originals[name]
                self._spool.seek(start)
                return payload._replace(body=self._spool.read(length))
        return None

    def _gather_originals(self, spool: IO[bytes]) -> _Originals:
        """Two more passes, which only archives with revisits pay for."""
        revisits = (record for record in self._sound_records() if record.rec_type == "revisit" and _may_be_page(record))
        wanted = {name for record in revisits for name in _names_referred_to(record)}
        originals: _Originals = {}
        for record in self._sound_records():
            if record.rec_type in ("response", "resource") and (names := wanted.intersection(_names(record))):
                with suppress(*_ARCHIVE_DAMAGE):
                    payload = _payload(record)
                    body = b"" if _is_other_type(payload.content_type) else payload.body
                    originals |= dict.fromkeys(names, (payload._replace(body=b""), spool.tell(), spool.write(body)))
                    wanted -= names
        return originals

    def _sound_records(self) -> Iterator[Any]:
        for path in self._paths:
            with suppress(*_ARCHIVE_DAMAGE):
                yield from _records(path)


def _records(path: Path) -> Iterator[Any]:
    with unpacked(path) as file:
        records = WARCIterator(stream := _Stream(file), no_record_parse=True)
        for record in records:
            headers = record.rec_headers
            if not (headers.get_header("Content-Length") or "").isdecimal():
                raise OSError(f"{_CUT}, or a record has no length")
            try:
                record.http_headers = records.loader.load_http_headers(
                    record.rec_type, _url(record), record.raw_stream, record.length
                )
            except EOFError:
                raise OSError(_CUT) from None
            stream.allowance += record.length
            yield record
            _drain(record)
            stream.allowance = _LONGEST_HEADERS


class _Stream:
    """warcio takes a gzip file that is cut short for an archive's proper end, and reads a header line of any length."""

    def __init__(self, file: Any) -> None:
        self._file = file
        self.allowance = _LONGEST_HEADERS

    def read(self, size: int = -1) -> bytes:
        try:
            piece: bytes = self._file.read1(size)
        except EOFError:
            raise OSError(_CUT) from None
        self.allowance -= len(piece)
        if self.allowance < 0:
            raise OSError("a record's headers do not end")
        return piece


def _drain(record: Any) -> None:
    while record.raw_stream.read(1 << 16):
        pass
    if record.raw_stream.limit:
        raise OSError(_CUT)


def _url(record: Any) -> str:
    return str(record.rec_headers.get_header("WARC-Target-URI", ""))


def _http_header(record: Any, name: str) -> str:
    return str(record.http_headers.get_header(name, "")).lower() if record.http_headers else ""


def _status(record: Any) -> int:
    code = record.http_headers.get_statuscode() if record.http_headers else ""
    return int(code) if code.isdecimal() and len(code) == 3 else 200


def _content_type(record: Any) -> str:
    is_bare = record.rec_type == "resource"
    return str(record.content_type or "").lower() if is_bare else _http_header(record, "Content-Type")


def _is_other_type(content_type: str) -> bool:
    return bool(content_type) and "html" not in content_type


def _may_be_page(record: Any) -> bool:
    url, status = _url(record), _status(record)
    is_redirect = 300 <= status < 400 and not (status == 304 and record.rec_type == "revisit")
    is_of_a_page = record.rec_type in ("response", "resource", "revisit") and "://" in url
    return is_of_a_page and not (is_redirect or url.endswith("/robots.txt") or _is_other_type(_content_type(record)))


def _payload(record: Any) -> _Payload:
    body = record.raw_stream.read(MAX_BYTES + 1)
    _drain(record)
    length, status = _http_header(record, "Content-Length"), _status(record)
    is_whole = not record.rec_headers.get_header("WARC-Truncated") and status != 206
    # Some archivers store a body decoded, under the headers that it came with.
    if "chunked" in _http_header(record, "Transfer-Encoding"):
        if _CHUNK_SIZE.match(body) and len(body) <= MAX_BYTES:
            body, has_ended = _unchunked(body)
            is_whole &= has_ended
    elif length.isdecimal() and len(length) < 20:
        is_whole &= len(body) >= int(length)
    if (encoding := _http_header(record, "Content-Encoding")) and len(body) <= MAX_BYTES:
        decoded, has_ended = decompress(body, encoding)
        if has_ended or not _MARKUP_START.match(body):
            body, is_whole = decoded, is_whole and has_ended
    return _Payload(status, _content_type(record), body, is_whole)


def _unchunked(body: bytes) -> tuple[bytes, bool]:
    """warcio's reader does not say whether the last chunk came."""
    pieces: list[bytes] = []
    position = 0
    while found := _CHUNK_SIZE.match(body, min(position, len(body))):
        if not (size := int(found[1], 16)):
            return b"".join(pieces), True
        position = found.end() + size
        pieces.append(body[found.end() : position])
    return b"".join(pieces), False


def _names(record: Any) -> list[str]:
    header = record.rec_headers.get_header
    return [
        header("WARC-Record-ID"),
        f"{_url(record)} {header('WARC-Date')}",
        header("WARC-Payload-Digest"),
        _url(record),
    ]


def _names_referred_to(revisit: Any) -> list[str]:
    header = revisit.rec_headers.get_header
    url = header("WARC-Refers-To-Target-URI", _url(revisit)).strip("<>")
    is_unmodified = "not-modified" in header("WARC-Profile", "")  # its digest is that of an empty body
    content = url if is_unmodified else header("WARC-Payload-Digest")
    return [name for name in (header("WARC-Refers-To"), f"{url} {header('WARC-Refers-To-Date', '?')}", content) if name]
