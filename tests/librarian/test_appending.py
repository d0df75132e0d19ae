"""Adding rows to a file as a killed crawl or a person left it."""

import gzip
import json
from dataclasses import asdict

import pytest
from scrapy.exporters import JsonLinesItemExporter
from scrapy.extensions.postprocessing import PostProcessingManager
from scrapy.settings import Settings
from scrapy.utils.conf import feed_complete_default_values_from_settings
from scrapy.utils.misc import load_object
from support.server import Reply

from scrapy_webextract import Article
from scrapy_webextract.exporters import FEED_EXPORTERS
from scrapy_webextract.exporters.feeds.files import Target
from scrapy_webextract.sources.lists import read_rows

GZIP = {"postprocessing": ["scrapy.extensions.postprocessing.GzipPlugin"]}
RATES = """
import scrapy

class Rates(scrapy.Spider):
    name = "rates"

    def parse(self, response):
        yield {"rate": "-5%", "tags": ["a", "b"]}
"""


def row(number):
    values = {
        "title": f'茶 "{number}" [x]',
        "author": ["Ann Lee"],
        "abstract": "One,\n\n@two ]",
        "isbn": ["9780306406157"],
    }
    return {"input": "x", **asdict(Article(f"https://a.example/{number}", doi=f"10.5555/{number}", **values))}


def append(path, *rows, **options):
    options = feed_complete_default_values_from_settings(options, Settings(), path.name.removesuffix(".gz"))
    file = Target(str(path), options).open(None, lambda error: False)
    stream = PostProcessingManager(options["postprocessing"], file, options) if "postprocessing" in options else file
    exporter = load_object(FEED_EXPORTERS.get(options["format"], JsonLinesItemExporter))(stream, encoding="utf-8")
    exporter.start_exporting()
    for item in rows:
        exporter.export_item(item)
    exporter.finish_exporting()
    stream.close()
    file.store()
    return path.read_bytes()


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.csv", "a.bib", "a.ris", "a.csl"])
def test_a_file_cut_at_any_byte_of_a_row_takes_more_rows(name, tmp_path):
    path, other = tmp_path / name, tmp_path / f"other-{name}"
    first, whole = append(path, row(1)), append(other, row(1), row(2))
    for end in range(len(first) - 1, len(whole) + 1):
        path.write_bytes(whole[:end])
        text = append(path, row(3)).decode()
        dois = [found["doi"] for found in read_rows(path)]
        assert dois == ["10.5555/1", *["10.5555/2"] * (len(dois) - 2), "10.5555/3"], end
        assert len(dois) == 3 or end < len(whole) - 1
        assert len(dois) == 2 or end > len(whole) - 20
        assert name not in ("a.json", "a.csl") or json.loads(text)


def test_a_gzipped_table_that_was_cut_short_has_one_header(tmp_path):
    whole = append(path := tmp_path / "a.csv.gz", *map(row, range(3)), **GZIP)
    for end in (5, len(whole) - 12, len(whole) - 1, len(whole)):
        path.write_bytes(whole[:end])
        assert gzip.decompress(append(path, row(9), **GZIP)).count(b"input,url") == 1
        assert read_rows(path)[-1]["doi"] == "10.5555/9"


def test_rows_go_under_the_columns_that_a_table_has(tmp_path):
    (path := tmp_path / "a.csv").write_bytes(b'doi,note,status\n10.5555/1,5" disk,ok')
    assert append(path, row(2)) == b'doi,note,status\n10.5555/1,5" disk,ok\r\n10.5555/2,,ok\r\n'


def test_a_library_keeps_its_own_entries_and_gets_no_work_twice(tmp_path):
    own = '% Mine\n@Book{mine, Title="茶 {1} [x]", DOI={10.5555/1}}'
    (path := tmp_path / "a.bib").write_text(own, encoding="utf-8")
    append(path, row(1), row(2))
    assert append(path, row(2), row(3)).startswith(own.encode())
    assert [found["doi"] for found in read_rows(path)] == ["10.5555/1", "10.5555/2", "10.5555/3"]


def test_a_work_is_known_again_behind_latex(tmp_path):
    accented = row(1) | {"title": "Über Öl, CO₂ und α-Wellen"}
    assert append(tmp_path / "a.bib", accented) == append(tmp_path / "a.bib", accented)


def test_another_spiders_table_is_as_scrapy_writes_it(server, crawl, tmp_path):
    (tmp_path / "rates.py").write_text(RATES)
    url = server.add("/api", Reply("{}", content_type="application/json"))
    for name, addons in (("ours.csv", {"scrapy_webextract.Addon": 500}), ("stock.csv", {})):
        (path := tmp_path / name).write_bytes(b"rate,tags\r\nragged\r\n")
        settings = {"ADDONS": addons, "FEEDS": {str(path): {"format": "csv", "mode": "append"}}}
        done = crawl(spider="rates.Rates", arguments={"start_urls": [url]}, settings=settings, python_path=[tmp_path])
        assert done.returncode == 0
    assert (tmp_path / "ours.csv").read_bytes() == path.read_bytes()
    assert path.read_bytes().endswith(b'-5%,"a,b"\r\n')


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", b'{"a": 1}', "not a JSON array"),
        ("a.json", b'[{"a": 1}][{"a": 2}]', "goes on after the end"),
        ("a.json", b'[{"a": one},\n{"a": 2}]', "line 1"),
        ("a.csv", b'input,status\r\n"x,ok\r\ny,ok\r\n', "never closed"),
        ("a.csv", "input,status\r\n".encode("utf-16"), "UTF-16"),
        ("a.jsonl", gzip.compress(b"{}\n", mtime=0), "compressed"),
        ("a.xml", b"<items></items>", "XML"),
        ("a.xlsx", b"input,status", "no usable workbook"),
    ],
)
def test_a_file_that_cannot_take_rows_is_left_as_it_is(name, content, cause, tmp_path):
    (path := tmp_path / name).write_bytes(content)
    with pytest.raises(ValueError, match=cause):
        append(path, row(1))
    assert path.read_bytes() == content
