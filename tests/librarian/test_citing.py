"""Reference files in the programs that cite from them: BibTeX, Biber, pdflatex and Pandoc."""

import re
import shutil
import subprocess
from dataclasses import asdict
from typing import get_args
from xml.etree import ElementTree

import pytest
from support.crawling import DEADLINE

from scrapy_webextract import Article
from scrapy_webextract.core.article import WorkType
from scrapy_webextract.exporters import writer_for


def needs(*programs):
    return pytest.mark.skipif(not all(map(shutil.which, programs)), reason=f"needs {' and '.join(programs)}")


def work(number, **values):
    usual = {"title": f"Work {number}", "author": ["Ann Lee"], "date": "2020", "type": "journal-article"}
    return asdict(Article(**usual | {"journal": "Seas", "doi": f"10.5555/{number}"} | values))


def person(given, family):
    return {"name": f"{given} {family}", "given": given, "family": family, "affiliations": [], "orcid": None}


PEOPLE = [
    *(person("Émile", "Durand"), person("Łukasz", "Wąsik"), person("Đức", "Nguyễn"), person("Þóra", "Sigurðardóttir")),
    *(person("Иван Петрович", "Орлов"), person("Jean-Édouard", "d’Été"), person("静", "欧阳"), person("Ștefan", "Øst")),
]
# Every letter and sign of the blocks that titles draw on.
RANGES = ((0x21, 0x7F), (0xA1, 0x250), (0x300, 0x460), (0x1E00, 0x1F00), (0x2010, 0x2300), (0x4E00, 0x4E04))
EVERY_SIGN = [chr(code) for start, end in RANGES for code in range(start, end)] + ["ﬁ", "😀", "（", "＼", "％"]
LIBRARY = [
    work(
        0,
        title="CO₂ and Vitamin D in Kenya: α-waves ≥ 10⁻³ m",
        author=[p["name"] for p in PEOPLE],
        author_details=PEOPLE,
    ),
    work(
        1, title="Über die Wirkung von Öl im Meer", volume="7", date="2016-11-02", issue_date="2020-03", retracted=True
    ),
    *(
        work(2 + number, title=f"A {kind}", type=kind, journal="Coasts & Mud", publisher="Taylor and Francis")
        for number, kind in enumerate(get_args(WorkType))
    ),
    *(
        work(
            start,
            title=(signs := " ".join(EVERY_SIGN[start : start + 200])),
            journal=signs,
            author=[f"É{signs[:9]} Lee"],
        )
        for start in range(20, len(EVERY_SIGN), 200)
    ),
    work(19, title=" ".join(EVERY_SIGN[:20]), abstract="100% {sure} \\end{document}", pdf_url="https://a.example/%7E"),
]


def write(path, format_name, rows=LIBRARY):
    writer = writer_for(format_name)
    path.write_text(writer.start() + "".join(map(writer.row, rows)) + writer.end(), encoding="utf-8")


def run(folder, *command):
    done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=DEADLINE)
    output = (done.stdout + done.stderr).decode(errors="replace")
    assert done.returncode == 0, output[-3000:]
    return output


@needs("bibtex", "pdflatex")
@pytest.mark.parametrize("style", ["plain", "abbrv"])
def test_the_library_compiles_with_no_package(style, tmp_path):
    write(tmp_path / "library.bib", "bib")
    body = rf"\nocite{{*}}\bibliographystyle{{{style}}}\bibliography{{library}}"
    (tmp_path / "paper.tex").write_text(rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}")
    latex = ("pdflatex", "-halt-on-error", "-draftmode", "paper")
    run(tmp_path, *latex)
    assert "Warning" not in run(tmp_path, "bibtex", "paper")
    missing = re.findall("no font for .*u8:(.)", run(tmp_path, *latex))
    assert "欧" in missing
    assert not set(missing) & set("ąĐưÞðȘ₂α≥")
    printed = " ".join((tmp_path / "paper.bbl").read_text(encoding="utf-8").replace("~", " ").split())
    assert printed.count(r"\bibitem") == len(LIBRARY)
    for text in (
        r"{CO\textsubscript{2}} and {Vitamin} {D} in {Kenya:} {$\alpha$}-waves {$\geq$} 10\textsuperscript{-3} m",
        r"die {Wirkung} von {{\"O}l} im {Meer}",
        r"{\em Seas}, 7, " + ("March" if style == "plain" else "Mar.") + r" 2020. \newblock Retracted.",
        r"{\'E}mile Durand" if style == "plain" else r"{\'E}. Durand",
        r"A conference-paper. \newblock In {\em Coasts \& Mud}",
        r"Thesis, {Taylor and Francis}, 2020",
        r"Technical report, {Taylor and Francis}, 2020",
    ):
        assert text in printed


@needs("biber")
def test_biber_reads_names_publishers_and_years_whole(tmp_path):
    write(tmp_path / "library.bib", "bib")
    told = run(tmp_path, "biber", "--tool", "--output-format=biblatexml", "--output-file=out.xml", "library.bib")
    assert not re.search("WARN|ERROR", told)
    entries = ElementTree.parse(tmp_path / "out.xml").findall("{*}entry")
    assert len(entries) == len(LIBRARY)

    def texts(entry, path):
        return [re.sub("[{}]", "", " ".join("".join(found.itertext()).split())) for found in entry.iterfind(path)]

    assert texts(entries[0], ".//{*}namepart[@type='family']") == [person["family"] for person in PEOPLE]
    assert texts(entries[1], "{*}date") == ["2020-03"]
    assert texts(entries[2], "{*}publisher//{*}item") == ["Taylor and Francis"]


@needs("pandoc")
@pytest.mark.parametrize(("name", "format_name"), [("library.bib", "bib"), ("library.csl.json", "csl")])
def test_pandoc_cites_every_entry(name, format_name, tmp_path):
    write(tmp_path / name, format_name, LIBRARY[:11])
    (tmp_path / "paper.md").write_text("---\nnocite: '@*'\n---\n")
    printed = run(tmp_path, "pandoc", "--citeproc", f"--bibliography={name}", "-t", "plain", "--wrap=none", "paper.md")
    assert printed.count("https://doi.org/10.5555/") == 11
    for text in ("Durand, Émile, Łukasz Wąsik, Đức Nguyễn", "Иван Петрович Орлов", "₂ and Vitamin D in Kenya"):
        assert text in printed
    assert re.search(r"2020\w?\. “Über .* Seas 7", printed)
    assert re.search(r"A Chapter.” In Coasts & Mud\. Taylor and Francis", printed)
