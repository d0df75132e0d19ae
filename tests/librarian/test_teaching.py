"""`webextract train` and `evaluate`."""

import json
import re
from dataclasses import asdict
from pathlib import Path

import cited_site
import odd_site
import pytest
import soup_site
from library import DEMO_SITE, PROJECT, QUICK, SPIDER, paper, title
from parsel import Selector

from scrapy_webextract import extract
from scrapy_webextract.cli import main
from scrapy_webextract.core.extraction import analyse
from scrapy_webextract.core.model.lesson_files import load_lessons
from scrapy_webextract.core.options import Options
from scrapy_webextract.core.page import Document
from scrapy_webextract.core.page.document import SUFFIX
from scrapy_webextract.exporters import writer_for
from scrapy_webextract.report import write_report
from scrapy_webextract.training.corrections import load_examples

FIELDS = ("title", "author", "date", "abstract")
SITE = "https://foray.example"
URL = f"{SITE}/0"


def fields_of(row):
    return {name: row[name] for name in FIELDS}


def write_rows(path, rows):
    writer = writer_for(path.suffix[1:])
    path.write_bytes((writer.start() + "".join(map(writer.row, rows)) + writer.end()).encode())
    return str(path)


@pytest.fixture
def train(tmp_path):
    """Trains on (URL, HTML, corrections) triples, and gives the exit code and the model."""

    def trained(examples, *arguments, name="mine"):
        (folder := tmp_path / name).mkdir()
        for number, (url, html, _) in enumerate(examples):
            Document(url, html).save(folder / f"{number}{SUFFIX}")
        items = write_rows(tmp_path / f"{name}.jsonl", [{"url": url, **row} for url, _, row in examples])
        model = str(tmp_path / f"{name}.model")
        return main(["train", items, str(folder), "-o", model, *arguments]), model

    return trained


def assert_reads(html, model, right, url=None):
    article = extract(html, url, model=model)
    assert {name: getattr(article, name) for name in right} == right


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
    assert not [url for url in urls if before[url]["title"] == right[url]["title"]]

    corrected = [{"url": url, "status": before[url]["status"], **right[url]} for url in urls]
    taught, unseen = write_rows(tmp_path / "a.jsonl", corrected[:5]), write_rows(tmp_path / "b.jsonl", corrected[5:])
    assert main(["train", taught, pages, "-o", model]) == 0
    assert re.search("5 like .*: learnt .*title\n", capsys.readouterr().out)
    assert Path(model).stat().st_size < 20_000
    assert main(["evaluate", unseen, pages, "--min-score", "0.5"]) == 1
    assert f"wanted: {right[urls[5]]['title']!r}" in capsys.readouterr().out
    assert main(["evaluate", unseen, pages, "--min-score", "1", "--model", model]) == 0

    # Taught on rendered pages, it holds for plain ones too.
    after = crawl(spider=SPIDER, arguments={"urls": urls}, settings=QUICK | {"WEBEXTRACT_MODEL": model})
    assert {row["url"]: fields_of(row) for row in after.items} == right

    others = [*DEMO_SITE.glob("*/*.html"), *(PROJECT / "tests" / "traps").glob("*.html")]
    assert len(others) > 30
    for file in sorted(others)[::3]:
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


@pytest.mark.parametrize("line", cited_site.LINES)
def test_a_citation_is_learnt_from_any_kind_of_line(line, train):
    code, model = train([(f"{SITE}/{n}", cited_site.page(n, line), cited_site.record(n)) for n in range(5)])
    assert code == 0
    for number in range(5, 8):
        assert_reads(cited_site.page(number, line), model, cited_site.record(number))
    assert extract(cited_site.page(5, line), model=model).type != "web-article"


def test_a_journal_that_no_page_names_is_kept_to_its_own_site(train):
    def page(number, issn="1234-5679"):
        return cited_site.page(number, None, f'<meta name="citation_issn" content="{issn}">')

    code, model = train([(f"{SITE}/foray/view/{n}", page(n), {"journal": cited_site.JOURNAL}) for n in range(3)])
    assert code == 0
    for url in (f"{SITE}/foray/view/6?lang=en", "http://www.foray.example/foray/view/6/", None):
        assert extract(page(6), url, model=model).journal == cited_site.JOURNAL
    for html, url in (
        (page(6), "https://other.example/foray/view/6"),
        (page(6), f"{SITE}/lichens/view/6"),
        (page(6, "2049-3630"), f"{SITE}/foray/view/6"),
    ):
        assert extract(html, url, model=model).journal == extract(html, url).journal
    tagged = page(6).replace("</head>", '<meta name="citation_journal_title" content="Lichen Notes"></head>')
    assert extract(tagged, "https://other.example/6", model=model).journal == "Lichen Notes"


def test_wrong_tags_are_overruled_or_emptied_and_a_title_is_cut_out_of_its_line(train, tmp_path, capsys):
    def page(number):
        tags = {"journal_title": "Default Journal Name", "volume": "1", "issue": "1", "firstpage": "1"}
        head = "".join(f'<meta name="citation_{name}" content="{value}">' for name, value in tags.items())
        return cited_site.page(number, head=head, title="Note {1}0: {0} (free to read)")

    def right(number):
        return cited_site.record(number) | {"issue": None, "title": odd_site.record(number)["title"]}

    code, model = train([(f"{SITE}/{n}", page(n), right(n)) for n in range(5)])
    assert code == 0
    assert "learnt issue, journal, pages, title, volume\n" in capsys.readouterr().out
    assert_reads(page(5), model, right(5), f"{SITE}/5")
    # That this journal has no issues says nothing about another on the same platform.
    assert extract(page(5), "https://other.example/5", model=model).issue == "1"
    assert main(["evaluate", str(tmp_path / "mine.jsonl"), str(tmp_path / "mine"), "--min-score", "0.1"]) == 1
    # The tags give the first of the pages 1-9, which is not enough.
    assert re.search(r"journal +0.0% +5\nvolume +0.0% +5\nissue +0.0% +5\npages +0.0% +5", capsys.readouterr().out)


@pytest.mark.parametrize(
    ("correction", "code", "told"),
    [
        ({}, 0, "read right already"),
        ({"volume": "77"}, 1, "could not learn volume"),
        ({"doi": "10.5555/other", "keywords": ["fungi"]}, 1, "ignored, as no lesson can change them: doi, keywords"),
        ({"doi": None}, 1, "ignored, as no lesson can change them: doi"),
        ({"title": title(1).upper()}, 0, "not exactly as corrected: title"),
    ],
)
def test_train_tells_of_each_correction_that_had_no_effect(correction, code, told, train, capsys):
    row = asdict(extract(paper(1), URL, body_format="markdown")) | correction
    assert train([(URL, paper(1), row)])[0] == code
    assert f"1 like {URL}: {told}\n" in capsys.readouterr().out


@pytest.mark.parametrize("export", ["rows.xlsx", "rows.csv"])
def test_an_export_of_saved_html_that_nobody_changed_needs_no_lesson(export, tmp_path, capsys):
    pages, rows, model = str(DEMO_SITE / "estuarine"), str(tmp_path / export), str(tmp_path / "mine.model")
    assert main(["extract", pages, "-j", "1", "-o", rows]) == 0
    assert main(["train", rows, pages, "-o", model]) == 0
    assert set(re.findall(r"like .*: (.*)", capsys.readouterr().out)) == {"read right already"}
    assert load_lessons(model) == []


def test_a_body_is_learnt_and_the_report_shows_what_was_taught(train):
    code, model = train([(f"{SITE}/{n}", soup_site.page(n), soup_site.record(n)) for n in range(5)])
    assert code == 0
    assert_reads(soup_site.page(6), model, soup_site.record(6))
    data = json.dumps({"@type": "Article", "articleBody": "These are the terms of our membership. " * 200})
    assert_reads(f'{soup_site.page(6)}<script type="application/ld+json">{data}</script>', model, soup_site.record(6))
    options = Options(model=model)
    report = Selector(write_report(analyse(Document(html=soup_site.page(6)), options), None, options))
    first = report.xpath("//section[h2 = 'Candidates']//tbody/tr[1]")
    assert first.css("td::text").getall() == [soup_site.record(6)["title"], "page (taught)"]
    assert re.search("taught .*title", report.css(".facts").get())


def test_lessons_of_the_first_format_keep_their_answers_and_can_be_built_on(train):
    """Written by 0.1.0 from the first five pages of each site. Its copy of that release's model was taken out."""
    old = str(Path(__file__).with_name("taught-by-0.1.0.model"))
    labels = {name for name in load_lessons(old)[1].crf.names if name.startswith("name-label=")}
    assert {"name-label=author", "name-label=source"} <= labels
    slips = [(f"{SITE}/{n}", odd_site.page(n), {"volume": f"30{n + 1}"}) for n in range(3)]
    notes = [(f"{SITE}/note/{n}", soup_site.page(n), {"issue": str(n)}) for n in range(1, 4)]
    code, new = train(slips + notes, "--base", old)
    assert code == 0
    for number in range(odd_site.COUNT):
        for site in (odd_site, soup_site):
            assert_reads(site.page(number), old, {"status": "ok", **site.record(number)})
    assert_reads(odd_site.page(6), new, {"volume": "307", **odd_site.record(6)})
    assert_reads(soup_site.page(6), new, {"issue": "6", **soup_site.record(6)})
