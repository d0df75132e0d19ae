"""Each format is read back with a parser that is not ours."""

import codecs
import csv
import io
import json
import re
from dataclasses import asdict

import latexcodec  # noqa: F401 (registers the ulatex codec)
import pytest
import rispy
from citeproc import Citation, CitationItem, CitationStylesBibliography, CitationStylesStyle, formatter
from citeproc.source.json import CiteProcJSON
from hypothesis import given, settings
from hypothesis import strategies as st
from pybtex.database import parse_string

from scrapy_webextract import Article
from scrapy_webextract.exporters import writer_for
from scrapy_webextract.exporters.feeds.exporters import CsvExporter
from scrapy_webextract.sources.statuses import FROM_RESOLVER

quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)
SYNTAX = [*"{}\\%$&#_^~@\",;=+-<>'\n\r\t\0\x85\u2028 ", " and ", "\nER  - \n", "}\n@misc{x,", "<i>", "é", "茶", "DNA"]
page_text = st.lists(st.sampled_from(SYNTAX) | st.text(max_size=3), max_size=12).map(lambda p: f"x{''.join(p)}y")


def row(**values):
    paper = {
        "url": "https://journal.example/a_b?c=1&d=50%25",
        "title": "DNA & pH in 50% of {cold} seas",
        "author": ["Ingrid van der Meulen", "Martin Luther King Jr.", "Food and Water Study Group", "欧阳静"],
        "date": "2021-03-14",
        "journal": "Seas & Shores",
        "volume": "41",
        "issue": "2",
        "pages": "101–118",
        "doi": "10.5555/a_b",
        "keywords": ["tides", "mud"],
        "abstract": "First.\n\nSecond.",
    }
    return asdict(Article(**paper | values))


def written(name, *rows):
    writer = writer_for(name)
    return writer.start() + "".join(map(writer.row, rows)) + writer.end()


def bibtex(*rows):
    return list(parse_string(written("bib", *rows), "bibtex").entries.values())


def ris(*rows):
    return rispy.load(io.StringIO(written("ris", *rows), newline=None))


def csl(*rows):
    return json.loads(written("csl", *rows))


def typeset(latex):
    """What LaTeX would print. Any other command, or a special character left bare, fails."""
    signs = {"braceleft": "{", "braceright": "}", "backslash": "\\", "asciicircum": "^", "asciitilde": "~"}
    signs |= {"less": "<", "greater": ">", "bar": "|"}

    def printed(found):
        assert not found["bare"], latex
        return signs[found["name"]] if found["name"] else found["sign"] or ""

    return re.sub(r"\\text(?P<name>[a-z]+)\{\}|\\(?P<sign>[#$%&_])|[{}]|(?P<bare>[\\#$%&_^~])", printed, latex)


def on_one_line(text):
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text).split())


def test_bibtex_fields():
    [entry] = bibtex(row())
    fields = entry.fields
    assert entry.type == "article"
    assert fields["title"] == r"{DNA} \& {pH} in 50\% of \textbraceleft{}cold\textbraceright{} seas"
    assert codecs.decode(fields["journal"], "ulatex") == "Seas & Shores"
    assert [fields[name] for name in ("volume", "number", "pages", "doi")] == ["41", "2", "101--118", "10.5555/a_b"]
    assert fields["url"] == row()["url"]
    meulen, king, group, ouyang = entry.persons["author"]
    assert (meulen.first_names, meulen.prelast_names, meulen.last_names) == (["Ingrid"], ["van", "der"], ["Meulen"])
    assert (king.last_names, king.lineage_names) == (["King"], ["Jr."])
    assert (group.first_names, group.last_names) == ([], ["{Food and Water Study Group}"])
    assert ouyang.last_names == ["{欧阳静}"]


def test_ris_fields():
    [entry] = ris(row())
    assert entry["type_of_reference"] == "JOUR"
    assert entry["title"] == row()["title"]
    assert entry["authors"] == [
        "van der Meulen, Ingrid",
        "King, Martin Luther, Jr.",
        "Food and Water Study Group",
        "欧阳静",
    ]
    assert (entry["start_page"], entry["end_page"], entry["keywords"]) == ("101", "118", ["tides", "mud"])
    assert entry["abstract"] == "First. Second."


def test_a_citation_processor_formats_csl_json():
    records = csl(row(title="Tides in cold seas"))
    assert records[0]["author"][2] == {"literal": "Food and Water Study Group"}
    style = CitationStylesStyle("harvard-cite-them-right", validate=False)
    bibliography = CitationStylesBibliography(style, CiteProcJSON(records), formatter.plain)
    bibliography.register(Citation([CitationItem(records[0]["id"])]))
    [text] = map(str, bibliography.bibliography())
    for part in ("van der Meulen, I.", "(2021)", "Tides in cold seas", "Seas & Shores", "41(2)", "101–118"):
        assert part in text


@pytest.mark.parametrize(
    ("date", "in_bibtex", "in_ris", "in_csl"),
    [
        ("2019", ["2019", None, "2019"], "2019///", [2019]),
        ("2019-05", ["2019", "May", "2019-05"], "2019/05//", [2019, 5]),
        ("2019-05-03", ["2019", "May", "2019-05-03"], "2019/05/03/", [2019, 5, 3]),
        (None, [None, None, None], None, None),
    ],
)
def test_dates_keep_their_precision(date, in_bibtex, in_ris, in_csl):
    assert [bibtex(row(date=date))[0].fields.get(name) for name in ("year", "month", "date")] == in_bibtex
    assert ris(row(date=date))[0].get("date") == in_ris
    assert csl(row(date=date))[0].get("issued") == (in_csl and {"date-parts": [in_csl]})


def test_keys_are_unique_and_do_not_depend_on_order():
    rows = [row(), row(doi="10.5555/other"), row(author=["林晓岚"], doi=None, url=None), row(title="Another work")]
    keys = [entry.key for entry in bibtex(*rows)]
    assert len(set(keys)) == 4
    assert all(re.fullmatch("[a-z0-9-]+", key) for key in keys)
    assert keys == [entry["id"] for entry in ris(*rows)] == [entry["id"] for entry in csl(*rows)]
    assert bibtex(rows[1])[0].key == keys[1]


@pytest.mark.parametrize("read", [bibtex, ris, csl])
def test_only_ok_rows_are_references(read):
    others = [row(status=status) for status in ("failed", "blocked", "not_article", "duplicate")]
    assert len(read(*others, row())) == 1
    assert read(*others) == []


@pytest.mark.parametrize("read", [bibtex, ris, csl])
def test_one_work_is_one_entry(read):
    resolved = row(status="blocked", reason=f"A wall. {FROM_RESOLVER}", url="https://wall.example/")
    full_text = row(url="https://journal.example/full", doi="10.5555/A_B", title=f"{row()['title']}: a study")
    assert len(read(resolved)) == 1
    assert written("ris", resolved, row(), full_text) == written("ris", row())
    assert len(read(row(title="Mud, part 1"), row(title="Mud, part 2"), row(), full_text)) == 3


@pytest.mark.parametrize(
    ("kind", "in_bibtex", "fields", "in_ris", "in_csl"),
    [
        ("conference-paper", "inproceedings", ["booktitle", "publisher"], "CPAPER", "paper-conference"),
        ("chapter", "incollection", ["booktitle", "publisher"], "CHAP", "chapter"),
        ("book", "book", ["series", "publisher"], "BOOK", "book"),
        ("thesis", "phdthesis", ["series", "school"], "THES", "thesis"),
        ("report", "techreport", ["series", "institution"], "RPRT", "report"),
        ("preprint", "misc", ["howpublished", "publisher"], "UNPB", "article"),
        ("dataset", "misc", ["howpublished", "publisher"], "DATA", "dataset"),
    ],
)
def test_the_type_decides_the_entry(kind, in_bibtex, fields, in_ris, in_csl):
    work = row(type=kind, journal="Coasts", publisher="Tern", isbn=[isbn := "9780306406157"], retracted=True)
    [entry], [record], [item] = bibtex(work), ris(work), csl(work)
    assert (entry.type, record["type_of_reference"], item["type"]) == (in_bibtex, in_ris, in_csl)
    assert [entry.fields[name] for name in fields] == ["Coasts", "Tern"]
    assert entry.fields["isbn"] == record["issn"] == item["ISBN"] == isbn
    assert entry.fields["note"] == record["notes"][0] == item["note"] == "Retracted"


@pytest.mark.parametrize(
    ("values", "cited"),
    [
        ({"issue_date": "2025-01"}, [2025, 1]),
        ({"issue_date": "2021"}, [2021, 3, 14]),
        ({"issue_date": "2025-01", "volume": None}, [2021, 3, 14]),
    ],
)
def test_a_work_in_a_volume_has_its_issues_date_and_keeps_its_key(values, cited):
    [entry], [item] = bibtex(row(**values)), csl(row(**values))
    assert item["issued"] == {"date-parts": [cited]}
    assert entry.fields["year"] == entry.fields["date"][:4] == ris(row(**values))[0]["year"] == str(cited[0])
    assert entry.key == bibtex(row())[0].key


def test_a_fetched_pdf_is_linked():
    fetched = row() | {"pdf_file": "/my pdfs/a;b.pdf"}
    assert bibtex(fetched)[0].fields["file"] == r"/my pdfs/a\;b.pdf"
    assert ris(fetched)[0]["file_attachments1"] == "file:///my%20pdfs/a%3Bb.pdf"
    assert list(table(exported_csv({"pdf_file": None} | fetched).decode())[0]) == list(fetched)


def test_a_news_story_is_no_journal_article():
    story = row(journal=None, doi=None, volume=None)
    kinds = bibtex(story)[0].type, ris(story)[0]["type_of_reference"], csl(story)[0]["type"]
    assert kinds == ("misc", "ELEC", "webpage")


@quick
@given(page_text)
def test_page_text_stays_text_in_reference_files(text):
    hostile = row(title=text, abstract=text, journal=text, author=[text, text], doi=text, url=text, keywords=[text])
    plain = on_one_line(text)
    entry, _ = bibtex(hostile, row())
    assert typeset(entry.fields["abstract"]) == plain
    if text.isascii():
        assert [typeset(entry.fields[name]) for name in ("title", "journal")] == [plain] * 2
    assert len(entry.persons["author"]) == 2
    entry, _ = ris(hostile, row())
    assert (entry["title"], entry["abstract"], len(entry["authors"])) == (plain, plain, 2)
    entry, _ = csl(hostile, row())
    assert entry["title"].replace("\u2060", "") == plain.replace("\u2060", "")
    assert "<i>" not in entry["title"]


def exported_csv(*items, start=b""):
    file = io.BytesIO(start)
    file.seek(0, io.SEEK_END)
    exporter = CsvExporter(file)
    for item in items:
        exporter.export_item(item)
    exporter.finish_exporting()
    return file.getvalue()


def table(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


@quick
@given(st.sampled_from(["", "=", "+", "-", "@", "\t=", "\r", " =", "\n@", "＝"]), page_text)
def test_no_cell_is_a_formula_and_no_text_is_lost(lead, text):
    hostile = {"input": "x", **row(title=lead + text, author=[lead + text, "Ann Lee"])}
    assert exported_csv(hostile).decode() == written("csv", hostile)
    [cells] = table(written("csv", hostile))
    assert cells["title"] == ("'" if lead else "") + lead + text
    assert not any(value.lstrip().startswith(tuple("=+-@＝")) for value in cells.values())
    assert cells["author"].split("; ")[1:] == ["Ann Lee"]


def test_csv_columns_are_stable_and_appending_repeats_no_header():
    shuffled = dict(reversed(row().items()))
    rows = table(exported_csv(row(), start=exported_csv(shuffled)).decode())
    assert list(rows[0]) == list(row())
    assert [cells["author"].split("; ") for cells in rows] == [row()["author"]] * 2


@quick
@given(page_text)
def test_a_json_line_is_one_line_of_utf_8(text):
    [line] = written("jsonl", row(title=text)).splitlines()
    assert json.loads(line) == row(title=text)
    assert "欧阳静" in line
