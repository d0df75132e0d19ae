"""A person's library or workbook as `urls` and as `skip`."""

import io
import json
from dataclasses import asdict

import openpyxl
import pytest

from scrapy_webextract import Article
from scrapy_webextract.exporters import writer_for
from scrapy_webextract.sources.addresses import Address
from scrapy_webextract.sources.job import read_job

DOI, URL, OTHER = "10.5555/a_b", "https://journal.example/a;b?c=1&d=2", "https://elsewhere.example/cited"
NEW = "10.5555/new"


def ours(format_name):
    rows = [Article(f"{URL}0", title="Mud", doi=DOI, abstract=OTHER), Article(URL, title="Tides", abstract=OTHER)]
    writer = writer_for(format_name)
    return writer.start() + "".join(writer.row(asdict(row)) for row in rows) + writer.end()


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


LIBRARIES = {
    **{f"ours.{name}": ours(name) for name in ("bib", "ris", "csl")},
    "jabref.bib": rf"""% Encoding: UTF-8, url, doi
@String{{s = "Seas"}}
@Article{{a, Title = "M{{\"u}}d", Journal = s, DOI = {{https://doi.org/10.5555/a\_b}}, abstract = {{{OTHER}}}}}
@misc{{a,
  howpublished = {{\url{{{URL.replace("&", chr(92) + "&")}}}}}}}
@Comment{{jabref-meta: databaseType:bibtex;}}""",
    "endnote.txt": f"From: X\nTY  - JOUR\nUR  - http://dx.doi.org/{DOI}\nER  -\nTY - ELEC\nUR - {URL}\nER -",
    "zotero.json": json.dumps(
        [
            {"id": "http://zotero.org/users/1/items/A", "type": "book", "note": f"DOI: {DOI}\nLCCN: 1"},
            {"id": "http://zotero.org/users/1/items/B", "type": "webpage", "URL": URL, "abstract": OTHER},
        ],
        indent="\t",
    ),
    "zotero.csv": (
        '"Key","Item Type","Title","DOI","Url","Abstract Note","Link Attachments"\n'
        f'"A","journalArticle","Mud","{DOI}","{URL}0","",""\n"B","webpage","Tides","","{URL}","{OTHER}","{OTHER}"'
    ),
    "table.xlsx": workbook([["Spring order"], [], ["Title", "DOI", "Link"], ["Mud\nflats", DOI], [2021, None, URL]]),
    "column.xlsx": workbook([["Notes only"]], [[DOI], [URL]]),
}


@pytest.mark.parametrize("name", LIBRARIES)
def test_a_library_is_a_list_to_crawl_or_to_skip(name, tmp_path):
    content, path = LIBRARIES[name], tmp_path / name
    encodings = ("utf-8", "utf-8-sig", "utf-16")
    for saved in [content] if isinstance(content, bytes) else [content.encode(encoding) for encoding in encodings]:
        path.write_bytes(saved)
        assert [entry.address for entry in read_job(path).inputs] == [Address(doi=DOI), Address(url=URL)]
        job = read_job([f"doi:{DOI.upper()}", URL.replace("https", "http"), NEW, OTHER], path)
        assert [entry.name for entry in job.inputs] == [NEW, OTHER]
        assert (job.holds(DOI, OTHER), job.holds(NEW, URL), job.holds(NEW, OTHER)) == (True, True, False)


def test_a_library_may_be_missing_only_if_the_crawl_writes_it(tmp_path):
    library = tmp_path / "my library.bib"
    for skip in (str(library), library, [tmp_path / "*.bib"]):
        assert len(read_job(DOI, skip, [library]).inputs) == 1
    with pytest.raises(ValueError, match="No file is called"):
        read_job(DOI, tmp_path / "librray.bib", [library])


def test_an_entry_without_an_address_is_reported_and_a_broken_one_refused(tmp_path):
    (path := tmp_path / "a.bib").write_text(f"@book{{a, title={{Mud}}}}\n@book{{b, doi={{{DOI}}}}}\n")
    assert [tuple(entry[:2]) for entry in read_job(path).inputs] == [("Mud", None), (DOI, Address(doi=DOI))]
    path.write_text(f"\n@book{{a, title={{Mud}}\n@book{{b, doi={{{DOI}}}}}\n")
    with pytest.raises(ValueError, match=r"a\.bib.*line 2"):
        read_job(NEW, path)
