"""A damaged file is never plain `ok`, and costs no other file its row."""

import gzip
import io
import plistlib
import tracemalloc
import zlib

import brotli
import pytest
from library import archive, json_rows, paper, title
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from scrapy_webextract.cli import main
from scrapy_webextract.compression import zstd
from scrapy_webextract.core.article import Article
from scrapy_webextract.core.page.document import SUFFIX
from scrapy_webextract.core.page.limits import MAX_BYTES
from scrapy_webextract.sources.pages import Sources

PAGE = paper(1).encode()
HTML = {"Content-Type": "text/html"}


@pytest.fixture
def read(tmp_path):
    def pages(*contents, name="{}.warc"):
        paths = [tmp_path / name.format(number) for number in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content)
        return [source.load() for source in Sources(list(map(str, paths)))]

    return pages


def verdicts(pages):
    return [page.status if isinstance(page, Article) else page.html.encode() == PAGE for page in pages]


def chunked(body):
    pieces = [body[start : start + 100] for start in range(0, len(body), 100)]
    return b"".join(b"%X;a=b\r\n%b\r\n" % (len(piece), piece) for piece in pieces) + b"0\r\nExpires: 0\r\n\r\n"


def mhtml(location=b"https://journal.example/1", picture=b"AAAA" * 50):
    return (
        b'From: <Saved by Blink>\r\nContent-Type: multipart/related;\r\n\ttype="text/html";\r\n\tboundary="b"\r\n\r\n'
        b"--b\r\nContent-Type: text/html\r\nContent-Transfer-Encoding: binary\r\nContent-Location: %b\r\n\r\n%b\r\n"
        b"--b\r\nContent-Type: image/png\r\nContent-Transfer-Encoding: base64\r\n\r\n%b\r\n--b--\r\n"
    ) % (location, PAGE, picture)


@pytest.mark.parametrize(
    ("headers", "body"),
    [
        ({"Content-Encoding": "br"}, brotli.compress(PAGE)),
        ({"Content-Encoding": "zstd"}, zstd.compress(PAGE)),
        ({"Content-Encoding": "Deflate"}, zlib.compress(PAGE)),
        ({"Content-Encoding": "gzip"}, gzip.compress(PAGE)),
        ({"Transfer-Encoding": "Chunked"}, chunked(PAGE)),
        ({"Transfer-Encoding": "chunked", "Content-Encoding": "br"}, chunked(brotli.compress(PAGE))),
        ({"Content-Length": str(len(PAGE))}, PAGE),
    ],
    ids=lambda value: " ".join(value.values()) if isinstance(value, dict) else "",
)
def test_a_record_in_any_encoding_is_read_whole_or_not_at_all(headers, body, read):
    responses = [("200 OK", HTML | headers, stored) for stored in (body, body[: len(body) * 3 // 4], PAGE)]
    assert verdicts(read(archive(responses, compress=True))) == [True, "failed", True]


@pytest.mark.parametrize("compress", [False, True])
def test_an_archive_cut_anywhere_says_so(compress, read):
    first = len(archive([("200 OK", HTML, PAGE)], compress))
    whole = archive([("200 OK", HTML, PAGE)] * 2, compress)
    for end in [*range(first + 12, first + 450), *range(first + 450, len(whole) - 20, 97)]:
        assert verdicts(read(whole[:end], whole)) == [True, "failed", True, True], end


def test_a_revisit_gets_the_page_that_it_refers_to_in_any_archive(read):
    files = io.BytesIO(), io.BytesIO()
    earlier, later = (WARCWriter(file) for file in files)
    http = StatusAndHeaders("200 OK", list(HTML.items()), "HTTP/1.1")
    record = earlier.create_warc_record(
        "https://a.example/1", "response", io.BytesIO(PAGE), len(PAGE), http_headers=http
    )
    earlier.write_record(record)
    for number, digest in ((2, record.rec_headers["WARC-Payload-Digest"]), (3, "sha1:UNKNOWN")):
        url = f"https://a.example/{number}"
        later.write_record(
            later.create_revisit_record(url, digest, "https://a.example/1", "2020-01-01T00:00:00Z", http)
        )
    pages = read(files[1].getvalue(), files[0].getvalue())
    assert verdicts(pages) == [True, "failed", True]
    assert [page.url[-1] for page in pages] == ["2", "3", "1"]


def test_mhtml_cut_anywhere_has_its_whole_page_or_fails(read):
    whole = mhtml()
    page_end = whole.index(PAGE) + len(PAGE)
    for end in [*range(1, 300), *range(300, len(whole), 41)]:
        [verdict] = verdicts(read(whole[:end], name="a.mhtml"))
        assert verdict == "failed" if end < page_end else verdict is True or end < page_end + 10, end


@pytest.mark.parametrize(
    ("content", "url"),
    [
        (mhtml("https://journal.example/été/茶".encode()), "https://journal.example/été/茶"),
        (mhtml(b"=?utf-8?Q?https://journal.example/=C3=A9?=\r\n =?utf-8?Q?t?="), "https://journal.example/ét"),
        (mhtml(b"cid:frame@mhtml.blink"), None),
        (
            b"<html><!--\n Page saved with SingleFile \n url: https://a.example/1 \n saved date: x\n--><p>",
            "https://a.example/1",
        ),
        (b"<link href='https://a.example/?a=1&amp;b=2&copy=3' rel=canonical><p>", "https://a.example/?a=1&b=2&copy=3"),
        (b'<link rel="canonical" href="https://a.example/"><p>', None),
        (b'<link rel="canonical" href="/paper"><link rel="icon" href="https://a.example/i"><p>', None),
    ],
    ids=range(7),
)
def test_a_saved_page_knows_its_address(content, url, read):
    [page] = read(content, name="a.html")
    assert (page.url, bool(page.html)) == (url, True)


@pytest.mark.parametrize("name", ["a.html.gz", f"a{SUFFIX}", "a.warc", "a.warc.gz"])
def test_a_bomb_is_refused_without_being_unpacked(name, read):
    bomb = gzip.compress(b"a" * (1 << 20)) * 1000
    content = archive([("200 OK", HTML | {"Content-Encoding": "gzip"}, bomb)], False) if name == "a.warc" else bomb
    tracemalloc.start()
    try:
        assert verdicts(read(content, name=name)) == ["failed"]
        assert tracemalloc.get_traced_memory()[1] < 7 * MAX_BYTES
    finally:
        tracemalloc.stop()


def test_no_damaged_file_ends_a_batch(tmp_path, capsys):
    safari = plistlib.dumps({"WebMainResource": {"WebResourceData": 7}}, fmt=plistlib.FMT_BINARY)
    damaged = {"a.webarchive": safari, "b.webarchive": safari[:40], "c.html.gz": gzip.compress(PAGE)[:-30]}
    damaged |= {"d.warc": b"WARC/1.0\r\nWARC-Type: resp", "e.mhtml": mhtml()[:600], f"f{SUFFIX}": gzip.compress(b"[]")}
    for name, content in (damaged | {"z.html": PAGE}).items():
        (tmp_path / name).write_bytes(content)
    assert main(["extract", str(tmp_path), "--jobs", "1"]) == 1
    rows = json_rows(capsys.readouterr().out)
    assert [row["title"] or row["status"] for row in rows] == [*["failed"] * len(damaged), title(1)]
