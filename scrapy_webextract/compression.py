"""HTTP's content encodings, with word of whether a stream reaches its end. Scrapy's decoders keep that back."""

import sys
import zlib

import brotli  # type: ignore[import-untyped]

from scrapy_webextract.core.page.limits import MAX_BYTES

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_GZIP, _ZLIB, _RAW_DEFLATE = 31, 15, -15  # zlib's names for the three framings
_STREAM_STARTS = (b"\x1f\x8b", b"\x28\xb5\x2f\xfd")  # gzip and zstd allow one stream after another


def decompress(body: bytes, content_encoding: str) -> tuple[bytes, bool]:
    """As much as can be read, up to just past MAX_BYTES, and whether that is all of it."""
    is_whole = True
    for encoding in reversed(content_encoding.lower().replace(",", " ").split()):
        try:
            body, has_ended = _decompress(body, encoding)
        except (zlib.error, brotli.error, zstd.ZstdError):
            return b"", False
        is_whole &= has_ended
    return body, is_whole


def _decompress(body: bytes, encoding: str) -> tuple[bytes, bool]:
    if encoding == "br":
        reader = brotli.Decompressor()
        return reader.process(body, output_buffer_limit=MAX_BYTES + 1), reader.is_finished()
    if encoding not in ("gzip", "x-gzip", "deflate", "zstd"):
        return body, True
    has_zlib_header = int.from_bytes(body[:2]) % 31 == 0 and body[:1] != b"" and body[0] & 15 == zlib.DEFLATED
    framing = _GZIP if encoding != "deflate" else _ZLIB if has_zlib_header else _RAW_DEFLATE
    content = bytearray()
    while True:
        stream = zstd.ZstdDecompressor() if encoding == "zstd" else zlib.decompressobj(framing)
        content += stream.decompress(body, MAX_BYTES + 1 - len(content))
        body = stream.unused_data
        if not stream.eof or len(content) > MAX_BYTES or not body.startswith(_STREAM_STARTS):
            return bytes(content), stream.eof
