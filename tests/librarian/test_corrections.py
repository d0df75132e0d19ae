"""Corrections as a spreadsheet saves them, on pages as a browser saves them."""

from datetime import datetime

import openpyxl
import pytest
from library import paper

from scrapy_webextract.cli import main
from scrapy_webextract.sources.cell_dates import DateColumn
from scrapy_webextract.training.corrections import load_examples


@pytest.fixture
def pages(tmp_path):
    (folder := tmp_path / "saved" / "2021").mkdir(parents=True)
    (folder / "a.html").write_bytes(paper(1).replace("station", "café").encode("utf-16"))
    (folder / "b.html").write_text(paper(2).replace("<head>", '<head><link rel=canonical href="https://a.example/2">'))
    return folder.parent


def test_a_corrected_workbook_of_ordinary_saved_pages(pages, tmp_path):
    path = tmp_path / "sheet.xlsx"
    assert main(["extract", str(pages), "-o", str(path)]) == 0
    book = openpyxl.load_workbook(path)
    first, second = (dict(zip(next(book.active.values), book.active[number], strict=True)) for number in (2, 3))
    first["volume"].value, first["pages"].value, first["journal"].value = 12.0, "3-4", None
    first["date"].value, first["date"].number_format = datetime(2019, 5, 1), "mmm-yy"
    second["input"].value = None
    second["date"].value, second["date"].number_format = datetime(2019, 4, 3), "dd/mm/yyyy"
    book.save(path)
    one, other = load_examples(path, pages.rename(tmp_path / "moved"))
    assert [one.expected[name] for name in ("journal", "volume", "issue", "pages")] == [None, "12", None, "3-4"]
    assert (one.expected["date"], other.expected["date"]) == (["2019-05"], ["2019-04-03"])
    assert "café" in one.document().html
    assert (other.file.name, other.document().url) == ("b.html", "https://a.example/2")


@pytest.mark.parametrize(
    ("cells", "date"),
    [
        (["4/25/2019"], "2019-04-25"),
        (["25/04/19 0:00"], "2019-04-25"),
        (["3/4/2019", "25/4/2019"], "2019-04-03"),
        (["3/4/2019", "4/25/2019"], "2019-03-04"),
        (["4/4/2019"], "2019-04-04"),
        (["03.04.2019"], "2019-04-03"),
        (["3-Apr-19"], "2019-04-03"),
        (["May-19"], "2019-05"),
        (["May-58"], "1958-05"),
        (["05/2019"], "2019-05"),
        (["2019年4月3日"], "2019-04-03"),
        (["43558"], "2019-04-03"),
    ],
)
def test_dates_as_spreadsheets_write_them(cells, date):
    assert DateColumn(cells).read(cells[0]) == date


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("date\na.html,3/4/2019\nb.html,4/4/2019", "could be 2019-03-04 or 2019-04-03"),
        ("date\na.html,3/4/2019\nb.html,4/25/2019\nb.html,25/4/2019", "could be"),
        ("date\na.html,201", "date must be written as"),
        ("pages\na.html,4-Mar", "turned pages into the date '4-Mar'"),
        ("issue\na.html,04.03.2027", "turned issue into the date"),
    ],
)
def test_what_a_spreadsheet_has_made_unclear_is_refused(rows, cause, pages, tmp_path):
    (path := tmp_path / "a.csv").write_text(f"input,{rows}")
    with pytest.raises(ValueError, match=cause):
        load_examples(path, pages / "2021")
