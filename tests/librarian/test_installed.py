"""The package away from the checkout, in an environment that borrows only its dependencies from this one."""

import shutil
import site
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from library import DEMO_SITE, PROJECT, json_rows, paper, run, title
from pybtex.database import parse_file

SPIDER = """
from scrapy_webextract import spiders

class Mine(spiders.JournalsSpider):
    custom_settings = {"ADDONS": {"scrapy_webextract.Addon": 500}, "AUTOTHROTTLE_ENABLED": False}
"""


def wheel_of(source):
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", source)
    [wheel] = source.glob("dist/*.whl")
    return wheel


def git_url_of(source):
    identity = ["-c", "user.name=Tests", "-c", "user.email=tests@example.org", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], [*identity, "commit", "--no-verify", "--message", "All"]):
        run("git", *command, cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("packed", [wheel_of, git_url_of])
def test_the_add_on_and_the_command_work_when_installed(packed, server, tmp_path):
    source, home = tmp_path / "source", tmp_path / "environment"
    shutil.copytree(PROJECT / "scrapy_webextract", source / "scrapy_webextract")
    for name in ("setup.cfg", "pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(PROJECT / name, source)
    venv.create(home, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(home)}))
    (packages / "dependencies.pth").write_text("\n".join(site.getsitepackages()))
    python = home / "bin" / "python"
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir", "--ignore-installed"]
    run(python, "-m", "pip", "install", *offline, packed(source), cwd=tmp_path)
    shutil.rmtree(source)

    away = {"cwd": tmp_path, "env": {"PYTHONPATH": ""}}
    assert str(packages) in run(python, "-c", "import scrapy_webextract as w; print(w.__file__)", **away).stdout
    [row] = json_rows(run(home / "bin" / "webextract", "extract", stdin=paper(1).encode(), **away).stdout)
    assert row["title"] == title(1)

    (tmp_path / "mine.py").write_text(SPIDER)
    url = server.add("/scripted", f"<script>document.write({paper(2)!r})</script>")
    run(python, "-m", "scrapy", "runspider", "mine.py", "-a", f"urls={url}", "-O", "out.bib", **away)
    [entry] = parse_file(tmp_path / "out.bib").entries.values()
    assert entry.fields["title"] == title(2)

    run(home / "bin" / "webextract", "inspect", "--no-render", DEMO_SITE / "soil" / "burrows.html", **away)
    assert "Earthworm burrows" in (tmp_path / "report.html").read_text(encoding="utf-8")
