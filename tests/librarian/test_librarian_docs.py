"""The `sh` and `python` examples of these pages, run in order. `console` blocks install things, and are not run."""

import json
import re
import shutil
import sys
from dataclasses import fields

import odd_site
import pytest
from library import DEMO_SITE, EXAMPLE, PROJECT, QUICK, add_papers, archive, contents, paper, run

from scrapy_webextract import Article
from scrapy_webextract.cli import main
from scrapy_webextract.sources.statuses import STATUSES

# What each page's examples leave: a file, and a text that is in it so many times.
RESULTS = {
    "README.md": {
        "articles.jsonl": ('"status": "ok"', 3),
        "library.bib": ("@article", 5),
        "papers.jsonl": ('"status": "ok"', 1),
        "library.ris": ("TY  - JOUR", 2),
    },
    "docs/fields.md": {},
    "docs/spider.md": {
        "articles.jsonl": ('"status": "ok"', 5),
        "library.bib": ("@article", 3),
        "holdings.csv": (",ok,", 3),
    },
    "docs/feeds.md": {"library.json": ("article-journal", 2), "sheet.csv": ("\ufeffinput,url,status,reason,title", 1)},
    "docs/command.md": {"library.bib": ("@article", 3)},
    "docs/training.md": {"articles.jsonl": ('"title": "Moulds of a cheese cave"', 1)},
}


@pytest.fixture
def project(server, tmp_path):
    """A copy of the example project, with the files that the examples name."""
    folder = shutil.copytree(EXAMPLE, tmp_path / "example_project", ignore=shutil.ignore_patterns("articles.*"))
    settings = QUICK | {"WEBEXTRACT_DOI_RESOLVER": server.url("/doi")}
    with (folder / "example" / "settings.py").open("a") as file:
        file.writelines(f"{name} = {value!r}\n" for name, value in settings.items())
    add_papers(server, range(1, 6))
    server.add("/toc", contents([1, 2, 3]))
    odd = [{"url": server.add(f"/slip/{n}", odd_site.page(n)), **odd_site.record(n)} for n in range(odd_site.COUNT)]
    (folder / "saved").mkdir()
    for name, text in {
        "dois.txt": "10.5555/4\n10.5555/5\n",
        "journals.txt": server.url("/toc"),
        "saved/1.html": paper(1),
        "saved/2.html": paper(2),
        "odd-site.txt": "\n".join(row["url"] for row in odd),
        "corrected.jsonl": "\n".join(map(json.dumps, odd[:5])),
        "check.jsonl": "\n".join(map(json.dumps, odd[5:])),
    }.items():
        (folder / name).write_text(text)
    shutil.copy(DEMO_SITE / "estuarine" / "eelgrass.html", folder / "page.html")
    (folder / "crawl.warc.gz").write_bytes(archive([("200 OK", {}, paper(3).encode())], compress=True))
    return folder


def read(page):
    return (PROJECT / page).read_text(encoding="utf-8")


@pytest.mark.parametrize("page", RESULTS)
def test_examples(page, project, server):
    blocks = re.findall(r"^```(sh|python)\n(.*?)^```", read(page), re.DOTALL | re.MULTILINE)
    assert blocks
    for language, written in blocks:
        code = written.replace("https://journal.example", server.url("")).removeprefix("cd example_project\n")
        if language == "sh":
            run("sh", "-ec", code, cwd=project)
        elif named := re.match(r"# (\S+\.py)\n", code):
            with (project / "example" / named[1]).open("a") as file:
                file.write(code)
        else:
            run(sys.executable, "-c", code, cwd=project, env={"PYTHONUTF8": "1"})
    for name, (text, count) in RESULTS[page].items():
        assert (project / name).read_text(encoding="utf-8").count(text) == count, name


def test_every_field_and_status_is_defined():
    names = [*(field.name for field in fields(Article)), *STATUSES]
    assert [name for name in names if f"`{name}`" not in read("docs/fields.md")] == []


@pytest.mark.parametrize("command", ["extract", "train", "evaluate"])
def test_every_option_is_described(command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    options = set(re.findall(r"--[a-z-]+", capsys.readouterr().out))
    assert [option for option in options if option not in read("docs/command.md") + read("docs/training.md")] == []


def test_the_readme_lists_every_docs_page():
    assert [page.name for page in PROJECT.glob("docs/*.md") if f"(docs/{page.name})" not in read("README.md")] == []
