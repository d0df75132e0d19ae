"""The package away from the checkout, in an environment that borrows only its dependencies from this one."""

import os
import shutil
import site
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

from library import DEMO_SITE, PROJECT, json_rows, paper, run, title
from pybtex.database import parse_file

SPIDER = """
from scrapy_webextract import spiders

class Mine(spiders.JournalsSpider):
    custom_settings = {"ADDONS": {"scrapy_webextract.Addon": 500}, "AUTOTHROTTLE_ENABLED": False}
"""
# These test training and imports rather than the core, or take long to start a browser.
NOT_OF_THE_CORE = ("test_composing.py", "test_imports.py", "test_report.py", "test_training.py", "test_rendered.py")
PATIENCE = 1500  # seconds


def sdist_of(source):
    run(sys.executable, "-m", "build", "--sdist", "--no-isolation", source)
    [sdist] = source.glob("dist/*.tar.gz")
    return sdist


def git_url_of(source):
    identity = ["-c", "user.name=Tests", "-c", "user.email=tests@example.org", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], [*identity, "commit", "--no-verify", "--message", "All"]):
        run("git", *command, cwd=source)
    return f"git+{source.as_uri()}"


def test_with_a_compiler_the_core_is_compiled_and_passes_its_tests(server, tmp_path):
    """One test, because the build takes a minute."""
    compiler = tmp_path / "quick-compiler"
    compiler.write_text(f'#!/bin/sh\nexec {sysconfig.get_config_var("CC")} "$@" -O0 -w\n')  # optimising takes minutes
    compiler.chmod(0o700)
    python = install(sdist_of, tmp_path, {"WEBEXTRACT_COMPILE": "", "CC": str(compiler)})
    assert file_of_builder(python).suffix != ".py"
    use_as_a_librarian(python, server, tmp_path)

    files = [*PROJECT.glob("tests/test_*.py"), *PROJECT.glob("tests/paper/test_*.py")]
    tests = sorted(file for file in files if file.name not in NOT_OF_THE_CORE)
    run_long(python, "-m", "pytest", "--quiet", "-p", "no:cacheprovider", *tests, cwd=tmp_path, env={"PYTHONPATH": ""})


def test_without_a_compiler_it_is_plain_python(server, tmp_path):
    python = install(git_url_of, tmp_path, {"CC": str(tmp_path / "no-compiler")})
    assert file_of_builder(python).suffix == ".py"
    use_as_a_librarian(python, server, tmp_path)


def run_long(*command, cwd, env):
    done = subprocess.run(command, cwd=cwd, env=os.environ | env, capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 0, done.stdout[-8000:] + done.stderr[-8000:]


def install(packed, tmp_path, env):
    source, home = tmp_path / "source", tmp_path / "environment"
    shutil.copytree(PROJECT / "scrapy_webextract", source / "scrapy_webextract")
    for name in ("setup.cfg", "setup.py", "pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(PROJECT / name, source)
    venv.create(home, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(home)}))
    (packages / "dependencies.pth").write_text("\n".join(site.getsitepackages()))
    python = home / "bin" / "python"
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir", "--ignore-installed"]
    run_long(python, "-m", "pip", "install", *offline, packed(source), cwd=tmp_path, env=env)
    shutil.rmtree(source)
    return python


def file_of_builder(python):
    home, code = python.parents[1], "from scrapy_webextract.core.page import builder; print(builder.__file__)"
    file = Path(run(python, "-c", code, cwd=home, env={"PYTHONPATH": ""}).stdout.strip())
    assert file.is_relative_to(home)
    return file


def use_as_a_librarian(python, server, tmp_path):
    away = {"cwd": tmp_path, "env": {"PYTHONPATH": ""}}
    [row] = json_rows(run(python.with_name("webextract"), "extract", stdin=paper(1).encode(), **away).stdout)
    assert row["title"] == title(1)

    (tmp_path / "mine.py").write_text(SPIDER)
    url = server.add("/scripted", f"<script>document.write({paper(2)!r})</script>")
    run(python, "-m", "scrapy", "runspider", "mine.py", "-a", f"urls={url}", "-O", "out.bib", **away)
    [entry] = parse_file(tmp_path / "out.bib").entries.values()
    assert entry.fields["title"] == title(2)

    run(python.with_name("webextract"), "inspect", "--no-render", DEMO_SITE / "soil" / "burrows.html", **away)
    assert "Earthworm burrows" in (tmp_path / "report.html").read_text(encoding="utf-8")
