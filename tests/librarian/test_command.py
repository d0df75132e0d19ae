"""`webextract extract`"""

import gzip
import os
import plistlib
import pty
import signal
import subprocess
import sys
import termios
from contextlib import suppress
from email.message import EmailMessage
from functools import partial

import psutil
import pytest
from library import BIN, DEMO_SITE, archive, json_rows, paper, redirect, run, title
from pybtex.database import parse_file
from support.crawling import DEADLINE, wait_until
from support.server import Reply

from scrapy_webextract.cli import main

URL = "https://journal.example/paper"
ACCENTED = paper(1).replace("station", "Sørlie’s café")
ACCENTED_TITLE = title(1).replace("station", "Sørlie’s café")


@pytest.fixture
def extracted(capsys):
    def extract(*arguments, code=0):
        assert main(["extract", *map(str, arguments)]) == code
        return json_rows(capsys.readouterr().out)

    return extract


def write_papers(folder, count):
    folder.mkdir(exist_ok=True)
    for number in range(count):
        (folder / f"{number:02}.html").write_text(paper(number))


def mhtml():
    message = EmailMessage()
    message["From"] = "<Saved by a browser>"
    message.add_related(ACCENTED, subtype="html", cte="quoted-printable", headers=[f"Content-Location: {URL}"])
    return message.as_bytes()


def test_one_page_from_standard_input_needs_no_heavy_import():
    done = run(
        *(sys.executable, "-X", "importtime", BIN / "webextract", "extract", "--url", URL),
        stdin=ACCENTED.encode(),
        env={"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"},
    )
    [row] = json_rows(done.stdout)
    assert (row["input"], row["url"], row["title"]) == ("-", URL, ACCENTED_TITLE)
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}
    assert "scrapy_webextract" in imported
    assert not imported & {"scrapy", "twisted", "playwright", "scipy", "asyncio", "tqdm", "openpyxl", "sqlite3"}


def test_pages_as_browsers_save_them(tmp_path, extracted):
    safari = {"WebMainResource": {"WebResourceData": ACCENTED.encode(), "WebResourceURL": URL}}
    files = {
        "a.html": (ACCENTED.encode("utf-8-sig"), None),
        "b.HTM": (ACCENTED.encode("utf-16"), None),
        "c.html": (f"<!-- saved from url=({len(URL):04}){URL} -->\r\n{ACCENTED}".encode("cp1252"), URL),
        "d.html.gz": (gzip.compress(ACCENTED.encode()), None),
        "e.mhtml": (mhtml(), URL),
        "f.webarchive": (plistlib.dumps(safari, fmt=plistlib.FMT_BINARY), URL),
        "view.php?id=7": (ACCENTED.encode(), None),
    }
    (tmp_path / "a_files").mkdir()
    for name, (content, _) in {**files, "a_files/advert.html": (b"<p>Buy", None), "notes.txt": (b"Hi", None)}.items():
        (tmp_path / name).write_bytes(content)
    assert [(row["input"], row["url"], row["title"]) for row in extracted(tmp_path, tmp_path / "a.html")] == [
        (str(tmp_path / name), url, ACCENTED_TITLE) for name, (_, url) in files.items()
    ]


def test_charset_overrules_a_wrong_declaration(tmp_path, extracted, capsys):
    (page := tmp_path / "page.html").write_bytes(
        ACCENTED.replace("<head>", "<head><meta charset=gbk>").encode("cp1252")
    )
    assert extracted(page, "--charset", "cp1252")[0]["title"] == ACCENTED_TITLE
    with pytest.raises(SystemExit, match="2"):
        main(["extract", str(page), "--charset", "klingon"])
    assert "'klingon' is not an encoding" in capsys.readouterr().err


def test_workers_give_the_same_rows_in_the_same_order(tmp_path, extracted):
    write_papers(tmp_path, 12)
    (tmp_path / "05.html").write_bytes(b"%PDF-1.7")
    rows = extracted(tmp_path, code=1)
    assert [row["doi"] for row in rows] == [None if n == 5 else f"10.5555/{n}" for n in range(12)]
    assert extracted(tmp_path, "--jobs", 2, code=1) == rows


def test_a_reference_file_names_what_it_leaves_out(tmp_path, capsys):
    write_papers(tmp_path, 2)
    (tmp_path / "empty.html").touch()
    assert main(["extract", str(tmp_path), "-o", str(tmp_path / "out.bib")]) == 1
    assert len(parse_file(tmp_path / "out.bib").entries) == 2
    told = capsys.readouterr().err
    assert "empty.html' (failed): The file is empty." in told
    assert "Rows: 3 (2 ok, 1 failed)" in told


def test_archives(tmp_path, extracted):
    html, packed = {"Content-Type": "text/html"}, gzip.compress(ACCENTED.encode())
    responses = [
        ("200 OK", {"Content-Type": "text/html; charset=windows-1252"}, ACCENTED.encode("cp1252")),
        ("200 OK", {"Content-Type": "image/png"}, b"\x89PNG"),
        ("302 Found", html, b"<p>Moved</p>"),
        ("403 Forbidden", html, b"<p>No</p>"),
        ("200 OK", {}, ACCENTED.encode()),
        (
            "200 OK",
            html | {"Content-Encoding": "gzip", "Transfer-Encoding": "chunked"},
            b"%x\r\n%b\r\n0\r\n\r\n" % (len(packed), packed),
        ),
    ]
    plain, by_record = archive(responses, False), archive(responses, True)
    files = {"a.warc": plain, "b.warc.gz": by_record, "c.warc.gz": gzip.compress(plain), "d.bin": by_record}
    files |= {"e.warc": plain[:-200], "f.warc.gz": by_record[:-200], "g.warc": b"Not an archive", "h.warc": b""}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    rows = extracted(*(tmp_path / name for name in files), "--jobs", 1, code=1)
    whole = [(f"https://archived.example/{n}", "blocked" if n == 3 else ACCENTED_TITLE) for n in (0, 3, 4, 5)]
    cut = [*whole[:3], ("https://archived.example/5", "failed")]
    assert [(row["url"], row["title"] or row["status"]) for row in rows] == whole * 4 + cut * 2 + [(None, "failed")] * 2


def test_urls(server, extracted, tmp_path):
    (local := tmp_path / "local.html").write_text(paper(2))
    urls = [
        server.add("/old", redirect(server.add("/paper", paper(1)))),
        server.add("/wall", Reply("No", 403)),
        server.add("/file", Reply(b"%PDF-1.7", content_type="application/pdf")),
        server.add("/local", redirect(local.as_uri())),
        server.add("/reset", lambda hit: None),
    ]
    rows = extracted(*urls, "--jobs", 1, code=1)
    assert [row["status"] for row in rows] == ["ok", "blocked", "failed", "failed", "failed"]
    assert (rows[0]["input"], rows[0]["url"]) == (urls[0], server.url("/paper"))
    assert extracted(urls[0]) == rows[:1]


def test_render_runs_a_files_scripts_but_loads_nothing(server, tmp_path, extracted):
    script = f"<script>document.write({paper(1)!r})</script><img src='{server.url('/pixel')}'>"
    (page := tmp_path / "page.html").write_text(script)
    assert extracted(page, "--render")[0]["title"] == title(1)
    assert server.hits == []


def test_markdown(extracted):
    [row] = extracted(DEMO_SITE / "estuarine" / "eelgrass.html", "--body-format", "markdown")
    assert "\n\n## " in row["body"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent.html"], "absent.html is not a file"),
        (["empty"], "empty holds no HTML"),
        (["00.html", "-o", "out.docx"], "no format is called 'docx'"),
        (["00.html", "-o", "00.html", "-f", "csv"], "would be overwritten"),
        (["00.html", "01.html", "--url", URL], "--url is the address of one page"),
        (["00.html", "-o", "absent/out.bib"], "absent/out.bib"),
    ],
)
def test_a_wrong_argument_exits_with_2_and_its_cause(arguments, cause, tmp_path, monkeypatch, capsys):
    write_papers(tmp_path, 2)
    (tmp_path / "empty").mkdir()
    monkeypatch.chdir(tmp_path)
    assert main(["extract", *arguments]) == 2
    assert cause in capsys.readouterr().err
    assert (tmp_path / "00.html").read_text() == paper(0)


def test_ctrl_c_exits_with_130_and_leaves_no_worker(server):
    command = [BIN / "webextract", "extract", server.add("/1", paper(1)), server.add("/2", server.hang)]
    heeding = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job inherits "ignore"
    with subprocess.Popen([*command, "--timeout", "600"], preexec_fn=heeding) as process:
        try:
            workers = wait_until(lambda: server.hits_on("/2") and psutil.Process(process.pid).children())
            process.send_signal(signal.SIGINT)
            assert process.wait(DEADLINE) == 130
        finally:
            process.kill()
    assert not any(worker.is_running() for worker in workers)


def test_a_terminal_gets_a_progress_bar_and_a_closed_pipe_no_traceback(tmp_path):
    write_papers(tmp_path, 40)
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    command = [BIN / "webextract", "extract", tmp_path, "--jobs", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal) as process:
        os.close(terminal)
        process.stdout.close()
        shown = b""
        with suppress(OSError):  # which is how a terminal says that its other end has closed
            while chunk := os.read(screen, 4096):
                shown += chunk
    os.close(screen)
    assert process.returncode == 141
    assert b"0/40" in shown
    assert b"Traceback" not in shown
