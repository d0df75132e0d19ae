"""`webextract train` and `evaluate`."""

import json
import zipfile
from dataclasses import asdict

import odd_site
import pytest
from library import DEMO_SITE, PROJECT, QUICK, SPIDER, paper

from scrapy_webextract import extract
from scrapy_webextract.cli import main
from scrapy_webextract.core.label.model import SHIPPED
from scrapy_webextract.core.page import Document
from scrapy_webextract.core.page.document import SUFFIX
from scrapy_webextract.exporters import writer_for
from scrapy_webextract.training.corrections import load_examples

FIELDS = ("title", "author", "date", "abstract")
URL = "https://foray.example/0"


def fields_of(row):
    return {name: row[name] for name in FIELDS}


def write_rows(path, rows):
    writer = writer_for(path.suffix[1:])
    path.write_bytes((writer.start() + "".join(map(writer.row, rows)) + writer.end()).encode())
    return str(path)


@pytest.fixture
def pages(tmp_path):
    (folder := tmp_path / "pages").mkdir()
    Document(URL, odd_site.page(0)).save(folder / f"0{SUFFIX}")
    return folder


def test_five_corrected_pages_fix_an_odd_site_and_change_no_other(server, crawl, tmp_path, capsys):
    urls = [server.add(f"/slip/{number}", odd_site.page(number)) for number in range(odd_site.COUNT)]
    right = {url: odd_site.record(number) for number, url in enumerate(urls)}
    pages, model = str(tmp_path / "pages"), str(tmp_path / "mine.model")
    settings = QUICK | {"WEBEXTRACT_RENDER": "always", "WEBEXTRACT_SAVE_PAGES": pages}
    before = {row["url"]: row for row in crawl(spider=SPIDER, arguments={"urls": urls}, settings=settings).items}
    assert not [name for url in urls for name in FIELDS if before[url][name] == right[url][name]]

    corrected = [{"url": url, "status": before[url]["status"], **right[url]} for url in urls]
    taught, unseen = write_rows(tmp_path / "a.jsonl", corrected[:5]), write_rows(tmp_path / "b.jsonl", corrected[5:])
    assert main(["train", taught, pages, "-o", model]) == 0
    assert "learnt abstract, author, date" in capsys.readouterr().out
    assert main(["evaluate", unseen, pages, "--min-score", "0.5"]) == 1
    assert f"wanted: {right[urls[5]]['title']!r}" in capsys.readouterr().out
    assert main(["evaluate", unseen, pages, "--min-score", "1", "--model", model]) == 0

    # Taught on rendered pages, it holds for plain ones too.
    after = crawl(spider=SPIDER, arguments={"urls": urls}, settings=QUICK | {"WEBEXTRACT_MODEL": model})
    assert {row["url"]: fields_of(row) for row in after.items} == right

    others = [*DEMO_SITE.glob("*/*.html"), *(PROJECT / "tests" / "traps").glob("*.html")]
    assert len(others) > 30
    for file in others:
        assert extract(file.read_bytes(), model=model) == extract(file.read_bytes()), file


def test_a_second_lesson_keeps_the_first(pages, tmp_path):
    first, second = str(tmp_path / "first.model"), str(tmp_path / "second.model")
    items = write_rows(tmp_path / "a.jsonl", [{"url": URL, **odd_site.record(0)}])
    assert main(["train", items, str(pages), "-o", first]) == 0
    Document(f"{URL}/advert", paper(1)).save(pages / f"1{SUFFIX}")
    items = write_rows(tmp_path / "b.jsonl", [{"url": f"{URL}/advert", "status": "not_article"}])
    assert main(["train", items, str(pages), "--base", first, "-o", second]) == 0
    assert extract(paper(2), model=second).status == "not_article"
    assert extract(odd_site.page(0), model=second).title == odd_site.record(0)["title"]


def test_a_value_that_the_page_lacks_is_reported_and_does_no_harm(pages, tmp_path, capsys):
    items = write_rows(tmp_path / "a.jsonl", [{"url": URL, "title": "Words that stand nowhere"}])
    assert main(["train", items, str(pages), "-o", model := str(tmp_path / "mine.model")]) == 1
    assert "could not learn title" in capsys.readouterr().out
    assert extract(odd_site.page(0), model=model) == extract(odd_site.page(0))


def test_corrections_as_people_save_them(pages, tmp_path):
    row = asdict(extract("<p>x</p>", URL)) | {"status": "ok", **odd_site.record(0), "title": "-ase in Sørlie’s café"}
    [clean] = load_examples(tmp_path / write_rows(tmp_path / "a.jsonl", [row]), pages)
    assert fields_of(clean.expected) == fields_of(row) | {"date": ["2019-04-03"]}
    write_rows(tmp_path / "a.csv", [row])
    table = (tmp_path / "a.csv").read_bytes().decode()
    for content in (
        json.dumps([row], indent=2, ensure_ascii=False).replace("\n", "\r\n").encode("utf-16"),
        json.dumps(row | {"author": "Hilda Marsh;Owen Pryce ", "date": "2019/4/3"}).encode("utf-8-sig"),
        table.encode(),
        table.replace("2019-04-03", "2019-04-03 00:00:00").encode("cp1252"),
    ):
        (tmp_path / "saved").write_bytes(content)
        assert load_examples(tmp_path / "saved", pages) == [clean]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"date": "03/04/2019"}, "row 1 .*date must be written as"),
        ({"date": "2019-02-30"}, "date must be written as"),
        ({"author": "Hilda Marsh, Owen Pryce"}, "parted by semicolons"),
        ({"status": "fine"}, "status must be one of"),
        ({"url": None}, "row 1 has no url"),
        ({"url": f"{URL}0"}, f"no saved page for {URL}0"),
    ],
)
def test_an_unclear_correction_is_refused_with_its_cause(change, cause, pages, tmp_path):
    write_rows(tmp_path / "a.jsonl", [{"url": URL, **odd_site.record(0), **change}])
    with pytest.raises(ValueError, match=cause):
        load_examples(tmp_path / "a.jsonl", pages)


def test_a_damaged_model_or_one_of_an_unknown_version_is_refused_by_name(pages, tmp_path, capsys, server, crawl):
    shipped = SHIPPED.read_bytes()
    (tmp_path / "cut.model").write_bytes(shipped[: len(shipped) // 2])
    (tmp_path / "overwritten.model").write_bytes(shipped[:5000] + bytes(100) + shipped[5100:])
    with zipfile.ZipFile(tmp_path / "newer.model", "w") as archive:
        archive.writestr("manifest.json", json.dumps({"version": 999}))
    items = write_rows(tmp_path / "a.jsonl", [{"url": URL, **odd_site.record(0)}])
    for name, cause in {"cut": "damaged", "overwritten": "damaged", "newer": "999", "absent": "be read"}.items():
        model = str(tmp_path / f"{name}.model")
        for command in (
            ["extract", str(pages), "--model"],
            ["evaluate", items, str(pages), "--model"],
            ["train", items, str(pages), "-o", str(tmp_path / "new.model"), "--base"],
        ):
            assert main([*command, model]) == 2
            message = capsys.readouterr().err
            assert model in message
            assert cause in message

    settings = QUICK | {"WEBEXTRACT_MODEL": str(tmp_path / "newer.model")}
    refused = crawl(spider=SPIDER, arguments={"urls": server.add("/a", paper(1))}, settings=settings)
    assert "newer.model has format version 999" in refused.log
    assert (refused.returncode, server.hits) == (1, [])
