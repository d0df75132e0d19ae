"""The two outputs that people open themselves."""

import re
from dataclasses import asdict, fields

import openpyxl
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from library import DEMO_SITE, paper, title
from markdown_it import MarkdownIt

from scrapy_webextract import Article
from scrapy_webextract.cli import main
from scrapy_webextract.exporters.markdown import Folder, MarkdownWriter
from scrapy_webextract.exporters.table import CUT_MARK
from scrapy_webextract.exporters.workbook import LONGEST_CELL, Sheet
from scrapy_webextract.sources.workbook import sheets

quick = settings(max_examples=40, derandomize=True, deadline=None, database=None)
SYNTAX = ["<img src=x onerror=y>", "![a](http://b)", "\n---\n", "=1+1", "#N/A", "_x0041_", "1. ", "# ", "- ", "😀"]
page_text = st.lists(st.sampled_from([*SYNTAX, *"`*\\\"'\r\0\x0b\x85:|$"]) | st.text(max_size=3), min_size=1).map(
    "".join
)


def row(**values):
    return {"input": "a.html", **asdict(Article(**{"title": "Mud", "body": "Text."} | values))}


def test_a_workbook_keeps_text_and_marks_doubts(tmp_path):
    sheet = Sheet()
    sheet.head(["date", "pages", "author", "body", "doubts"])
    sheet.add(["2019-05", "3-4", ["Ann Lee", "Bo Ek"], "😀" * 20_000, []], is_doubtful=False)
    sheet.add([None, "007", [], "=1+1", ["date: missing"]], is_doubtful=True)
    (path := tmp_path / "a.xlsx").write_bytes(sheet.packed())
    opened = openpyxl.load_workbook(path).active
    sure, doubtful = opened[2], opened[3]
    assert [cell.value for cell in sure[:3]] == ["2019-05", "3-4", "Ann Lee; Bo Ek"]
    assert sure[3].value.endswith(CUT_MARK)
    assert len(sure[3].value.encode("utf-16-le")) <= 2 * LONGEST_CELL
    assert [(cell.value, cell.data_type) for cell in doubtful[1::2]] == [("007", "s"), ("=1+1", "s")]
    assert {cell.number_format for cell in (*sure, *doubtful)} == {"@"}
    assert [cells[0].fill.fill_type for cells in (sure, doubtful)] == [None, "solid"]
    assert opened.auto_filter.ref == "A1:E3"


@quick
@given(page_text)
def test_page_text_comes_back_from_a_workbook_as_it_was(text):
    sheet = Sheet()
    sheet.add(["x", f"{text}."], is_doubtful=False)
    assert sheets(sheet.packed()) == [[["x", f"{text}."]]]


def test_the_command_writes_a_workbook(tmp_path):
    (page := tmp_path / "a.html").write_text(paper(1))
    assert main(["extract", str(page), "-o", str(tmp_path / "a.xlsx")]) == 0
    header, cells = openpyxl.load_workbook(tmp_path / "a.xlsx").active.values
    assert header == ("input", *(field.name for field in fields(Article)))
    assert cells[header.index("title")] == title(1)


def test_the_command_writes_a_markdown_file_for_each_article(tmp_path, capsys):
    (tmp_path / "empty.html").touch()
    inputs = [str(DEMO_SITE / "estuarine" / "eelgrass.html"), str(DEMO_SITE / "courier"), str(tmp_path / "empty.html")]
    for _ in range(2):
        assert main(["extract", *inputs, "-o", f"{tmp_path}/new/md/", "-f", "md"]) == 1
        inputs.reverse()
    assert "empty.html' (failed)" in capsys.readouterr().err
    files = sorted((tmp_path / "new" / "md").iterdir())
    assert len(files) == 2
    [eelgrass] = [file for file in files if "eelgrass" in file.name]
    _, front, body = eelgrass.read_text(encoding="utf-8").split("---\n", 2)
    assert body.startswith(f"\n# {yaml.safe_load(front)['title']}\n")
    assert "\n\n## " in body
    assert main(["extract", *inputs, "-f", "md"]) == 2


def test_names_are_safe_and_no_article_replaces_another(tmp_path):
    folder, hostile = Folder(tmp_path), "../../CON: " + "Été " * 200
    for values in ({"body": "One."}, {"body": "Two."}, {"body": "One."}):
        folder.add(row(title=hostile, **values))
    for body in ("Short.", "The full text.", "Brief."):
        folder.add(row(doi="10.5555/1", body=body))
    assert all(re.fullmatch(r"[a-z0-9][a-z0-9-]{,100}\.md", file.name) for file in tmp_path.iterdir())
    bodies = [file.read_text(encoding="utf-8").splitlines()[-1] for file in tmp_path.iterdir()]
    assert sorted(bodies) == ["One.", "The full text.", "Two."]


@quick
@given(page_text)
def test_page_text_stays_text_in_a_markdown_file(text):
    references = [{"text": f"{text}x", "doi": f"10.5555/{text}"}, {"text": "Second.", "doi": None}]
    record = row(title=f"{text}x", author=[text], abstract=text, references=references)
    written = MarkdownWriter().row(record)
    _, front, body = re.split("(?m)^---\n", written, maxsplit=2)
    assert yaml.safe_load(front) == {name: record[name] for name in record if name not in ("body", "references")}
    assert "<img" not in MarkdownIt().render(written)
    tags = re.findall(r"<(\w+)", MarkdownIt().render(body))
    assert tags == ["h1", "p", "h2", "ol", "li", "a", "li"]
