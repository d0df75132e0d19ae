"""Real crawls that are stopped in every way, and run again by the same command."""

import csv
import gzip
import io
import json
import os
import resource
import signal
import subprocess
import threading
from xml.etree import ElementTree

import openpyxl
import pytest
import redis
import rispy
from library import BIN, QUICK, add_papers, contents, paper, redirect, run, setting_options
from pybtex.database import parse_string
from support.crawling import DEADLINE, wait_until
from test_redis import redis_url  # noqa: F401 (a fixture)

PAPERS = range(1, 19)
DOIS = sorted(f"10.5555/{number}" for number in PAPERS)
ROWS = sorted([*DOIS, "failed", "failed"])
NOT_HELD_BACK = len(ROWS) - 2
GZIP = {"postprocessing": ["scrapy.extensions.postprocessing.GzipPlugin"]}
SPIDER = """
from scrapy_webextract import spiders

class Journals(spiders.JournalsSpider):
    custom_settings = {"ADDONS": {"scrapy_webextract.Addon": 500}}
"""


def outcomes(path):
    """Each row's DOI or else its status, by a parser that is not ours."""
    name, content = path.name.removesuffix(".gz"), path.read_bytes()
    content = gzip.decompress(content) if path.suffix == ".gz" else content
    if name.endswith(".xlsx"):
        header, *cells = openpyxl.load_workbook(path).active.values
        rows = [dict(zip(header, row, strict=True)) for row in cells]
    else:
        rows = {
            "jsonl": lambda text: map(json.loads, text.splitlines()),
            "json": json.loads,
            "csv": lambda text: csv.DictReader(io.StringIO(text, newline=""), strict=True),
            "bib": lambda text: [entry.fields for entry in parse_string(text, "bibtex").entries.values()],
            "ris": lambda text: rispy.load(io.StringIO(text, newline=None)),
            "xml": lambda text: [{part.tag: part.text for part in item} for item in ElementTree.fromstring(text)],
        }[name.rpartition(".")[2]](content.decode("utf-8-sig"))
    return sorted(row.get("DOI") or (row["doi"] if row.get("status", "ok") == "ok" else row["status"]) for row in rows)


class Project:
    """A spider in a file, and a site that holds back its later papers until `release()`."""

    def __init__(self, folder, server):
        self.folder, self.server, self._released, self._started = folder, server, threading.Event(), []
        add_papers(server, PAPERS)
        for number in (11, 18):
            server.add(f"/paper/{number}", lambda hit, n=number: self._released.wait(DEADLINE) and paper(n))
        inputs = [server.add("/toc", contents(range(1, 12))), *(f"10.5555/{number}" for number in range(12, 19))]
        inputs += ["doi:10.5555/12", server.add("/moved", redirect(server.url("/gone"))), "ask Maria"]
        (folder / "list.txt").write_text("\n".join(inputs))
        (folder / "spider.py").write_text(SPIDER)
        self.settings = QUICK | {"WEBEXTRACT_DOI_RESOLVER": server.url("/doi"), "CONCURRENT_REQUESTS_PER_DOMAIN": 6}
        self.settings |= {"LOG_LEVEL": "INFO", "ROBOTSTXT_OBEY": False}

    def command(self, *more):
        options = setting_options(self.settings)
        return [BIN / "scrapy", "runspider", "spider.py", "-a", "urls=list.txt", *options, *more]

    def release(self):
        self._released.set()

    def run(self, *more, code=0):
        done = run(*self.command(*more), cwd=self.folder, code=code)
        assert "Traceback" not in done.stderr, done.stderr
        return done.stderr

    def start(self, *more, watched="out.jsonl", rows=NOT_HELD_BACK):
        """Returns once only the papers that are held back are missing."""
        process = subprocess.Popen(
            self.command(*more), cwd=self.folder, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
        )
        self._started.append(process)
        file = self.folder / watched
        wait_until(lambda: process.poll() is not None or (file.exists() and file.read_bytes().count(b"\n") >= rows))
        assert process.poll() is None
        return process

    def kill(self, *more, **until):
        (process := self.start(*more, **until)).kill()
        process.wait()

    def follow_advice(self, told):
        run("sh", "-c", told.strip().splitlines()[-1], cwd=self.folder)

    def close(self):
        self.release()
        for process in self._started:
            process.kill()
            process.wait()


@pytest.fixture
def project(tmp_path, server):
    yield (made := Project(tmp_path, server))
    made.close()


def every_format(option, *more):
    names = ["out.jsonl", "out.json", "out.csv", "out.xlsx", "out.bib", "out.ris", "out.csl.json", *more]
    mode = {"-o": "append", "-O": "overwrite"}[option]
    packed = {f"packed.{name}.gz": GZIP | {"format": name, "mode": mode} for name in ("jsonl", "json", "csv", "bib")}
    packed["packed.csv.gz"]["encoding"] = "utf-8-sig"
    return [*names, *packed], [
        *(part for name in names for part in (option, name)),
        "-s",
        f"FEEDS={json.dumps(packed)}",
    ]


def assert_whole(folder, names, more=()):
    for name in names:
        has_works_only = any(part in name for part in (".bib", ".ris", ".csl"))
        assert outcomes(folder / name) == sorted([*(DOIS if has_works_only else ROWS), *more]), name


def test_a_job_outlives_a_kill_a_ctrl_c_and_its_own_end(project, server, tmp_path):
    names, options = every_format("-O", "out.xml")
    options += ["-s", "JOBDIR=job"]
    project.kill(*options)
    server.hits.clear()
    interrupted = project.start(*options)
    wait_until(lambda: server.hits_on("/paper/11") and server.hits_on("/paper/18"))
    assert "another crawl is using it" in project.run(*options, code=2)
    interrupted.send_signal(signal.SIGINT)
    project.release()
    assert interrupted.wait(DEADLINE) == 130
    assert not server.hits_on("/paper/1")
    for _ in range(2):
        project.run(*options)
        assert_whole(tmp_path, names)
    (tmp_path / "out.csv").unlink()
    project.run("-s", "JOBDIR=job", "-o", "out.csv", "-o", "out.jsonl")
    assert_whole(tmp_path, names)


def test_appended_feeds_keep_their_rows_through_kills(project, server, tmp_path):
    names, options = every_format("-o")
    project.run(*options, "-a", f"urls={server.add('/old', paper(99))}")
    project.kill(*options, rows=len(ROWS) - 1)
    with (tmp_path / "out.csv").open("ab") as file:
        file.write(b'half,"a row')
    server.hits.clear()
    process = project.start(*options)
    wait_until(lambda: server.hits_on("/paper/11"))
    process.kill()
    process.wait()
    project.release()
    project.run(*options)
    assert_whole(tmp_path, names, ["10.5555/99"])
    assert not server.hits_on("/paper/1")
    assert list(tmp_path.glob(".*")) == []


def test_a_second_ctrl_c_fails_no_page(project, tmp_path):
    process = project.start("-o", "out.jsonl", "--logfile", "log")
    process.send_signal(signal.SIGINT)
    wait_until(lambda: "Closing spider" in (tmp_path / "log").read_text())
    process.send_signal(signal.SIGINT)
    assert process.wait(DEADLINE) == 130
    project.release()
    project.run("-o", "out.jsonl")
    assert_whole(tmp_path, ["out.jsonl"])


@pytest.mark.parametrize(("option", "room"), [("-O", 9_000), ("-o", 150_000)])
def test_a_full_disk_fails_the_crawl_and_the_next_run_ends_it(option, room, project, tmp_path):
    """With -O a feed is the first to find no room; with -o, the journal."""
    names, options = every_format(option)
    project.release()
    full = subprocess.run(
        project.command(*options),
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=DEADLINE,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert (full.returncode, "The feeds are incomplete" in full.stderr) == (1, True), full.stderr
    assert "Traceback" not in full.stderr
    project.run(*options)
    assert_whole(tmp_path, names)


def test_a_crawl_that_cannot_start_leaves_the_old_export(project, tmp_path, server):
    (export := tmp_path / "out.jsonl").write_text("old\n")
    (tmp_path / "folder.csv").mkdir()
    project.run("-O", "out.jsonl", "-s", "WEBEXTRACT_MODEL=mistyped.model", code=1)
    project.run("-O", "out.jsonl", "-s", "WEBEXTRACT_RENDER=always", "-s", "WEBEXTRACT_BROWSER=mistyped", code=1)
    assert "folder.csv cannot be written" in project.run("-O", "out.jsonl", "-O", "folder.csv", code=1)
    assert "'dois.txt' is not a file" in project.run("-O", "out.jsonl", "-a", "urls=dois.txt", code=2)
    assert "depth must be a whole number" in project.run("-O", "out.jsonl", "-a", "depth=x", code=2)
    assert (export.read_text(), server.hits) == ("old\n", [])


def test_an_input_is_never_a_feed_and_the_advice_works(project, tmp_path):
    project.release()
    (own := tmp_path / "own.csv").write_text(listed := "Title,DOI\nMud,10.5555/1\n")
    (tmp_path / "link.csv").symlink_to(own)
    for option, name in (("-O", own.as_uri()), ("-o", "own.csv"), ("-O", "link.csv")):
        told = project.run("-a", "urls=own.csv", option, name, code=2)
    project.follow_advice(told)
    assert (own.read_text(), outcomes(tmp_path / "link-2.csv")) == (listed, ["10.5555/1"])
    project.follow_advice(project.run("-a", "skip=link-2.csv", "-O", "link-2.csv", code=2))
    assert_whole(tmp_path, ["link-2.csv"])


def test_a_feed_that_was_edited_after_a_kill_is_kept(project, tmp_path):
    project.kill("-o", "out.jsonl")
    with (export := tmp_path / "out.jsonl").open("a") as file:
        file.write('{"input": "mine", "url": "https://a.example/", "status": "ok", "doi": "10.5555/99"}\n')
    os.utime(export, (later := export.stat().st_mtime + 60, later))
    project.release()
    project.follow_advice(project.run("-o", "out.jsonl", code=2))
    assert_whole(tmp_path, ["out.jsonl"], ["10.5555/99"])


def test_redis_workers_go_on_by_their_own_commands(project, server, redis_url, tmp_path):  # noqa: F811
    project.settings |= {"SCHEDULER": "scrapy_redis.scheduler.Scheduler", "REDIS_URL": redis_url}
    project.settings |= {"DUPEFILTER_CLASS": "scrapy_redis.dupefilter.RFPDupeFilter"}
    killed = project.start("-O", "out.jsonl")
    wait_until(lambda: server.hits_on("/paper/11") and server.hits_on("/paper/18"))
    idle = project.start(
        "-O", "b.csv", "-s", "MAX_IDLE_TIME_BEFORE_CLOSE=600", "--logfile", "log", watched="log", rows=1
    )
    wait_until(lambda: "Every input was taken" in (tmp_path / "log").read_text())
    killed.kill()
    killed.wait()
    assert "others are still at work" in project.run("-O", "out.jsonl", code=2)
    idle.kill()
    idle.wait()
    project.release()
    for name in ("b.csv", "out.jsonl"):
        project.run("-O", name)
    assert sorted(outcomes(tmp_path / "out.jsonl") + outcomes(tmp_path / "b.csv")) == ROWS
    assert outcomes(tmp_path / "b.csv") == ["10.5555/11", "10.5555/18"]

    (tmp_path / ".b.csv.journal").unlink()
    project.follow_advice(project.run("-O", "b.csv", code=2))
    assert len(outcomes(tmp_path / "b.csv")) == 2
    redis.from_url(redis_url).flushall()
    project.run("-O", "out.jsonl")
    assert_whole(tmp_path, ["out.jsonl"])


@pytest.mark.parametrize("library", ["library.bib", "library.xlsx"])
def test_one_command_adds_what_is_new_each_month(library, project, server, tmp_path):
    project.release()
    for numbers in (range(1, 4), range(1, 6)):
        server.hits.clear()
        project.run("-a", f"urls={server.add('/toc', contents(numbers))}", "-a", f"skip={library}", "-o", library)
        assert outcomes(tmp_path / library) == [f"10.5555/{number}" for number in numbers]
    assert sorted(hit.path for hit in server.hits) == ["/paper/4", "/paper/5", "/toc"]
