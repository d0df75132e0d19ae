"""An invented journal to serve, and ways to run the two commands as a user does."""

import io
import json
import os
import subprocess
import sys
from pathlib import Path

from support import pages
from support.crawling import DEADLINE
from support.server import Reply
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

PROJECT = Path(__file__).parents[2]
EXAMPLE = PROJECT / "example_project"
DEMO_SITE = EXAMPLE / "demo" / "site"
BIN = Path(sys.executable).parent
SPIDER = "scrapy_webextract.spiders.JournalsSpider"
QUICK = {
    "AUTOTHROTTLE_ENABLED": False,
    "DOWNLOAD_DELAY": 0,
    "RETRY_ENABLED": False,
    "WEBEXTRACT_RENDER": "never",
    "WEBEXTRACT_WORKERS": 1,
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
}
MENU = """<nav><a href="/current">Current issue</a> <a href="/archive">Archive</a> <a href="/login">Log in</a>
<a href="/search">Search</a></nav>"""


def title(number):
    return f"Tidal rhythms in the growth of estuarine diatoms at station {number}"


def paper(number):
    tags = [("title", title(number)), ("doi", f"10.5555/{number}"), ("journal_title", "Letters in Coastal Biology")]
    tags += [("publication_date", "2021/03/14"), *(("author", name) for name in pages.AUTHORS)]
    head = "".join(f'<meta name="citation_{name}" content="{value}">' for name, value in tags)
    return pages.page(head=head, title=title(number))


def listing(heading, main):
    return (
        f'<!doctype html><html lang="en"><head><title>{heading} | Letters in Coastal Biology</title></head>'
        f"<body>{MENU}<main><h1>{heading}</h1>{main}</main><footer>Letters in Coastal Biology</footer></body></html>"
    )


def contents(numbers, link="/paper/{}", after=""):
    entries = "".join(
        f'<li><h3><a href="{link.format(n)}">{title(n)}</a></h3><p>Maren Oyelaran, Priya Raman</p>'
        f'<p>Pages {n}1–{n}9</p><a href="/paper/{n}.pdf">PDF</a></li>'
        for n in numbers
    )
    return listing("Table of contents: Volume 3, Issue 1", f'<ul class="toc">{entries}</ul>{after}')


def redirect(url):
    return Reply(status=302, headers={"Location": url})


def add_papers(server, numbers):
    """Each at /paper/N, with the DOI 10.5555/N for the resolver /doi/."""
    for number in numbers:
        server.add(f"/doi/10.5555/{number}", redirect(server.add(f"/paper/{number}", paper(number))))


def through(proxy):
    """The environment in which a server stands in for every host. Its pages are then set by their whole URLs."""
    return {"http_proxy": proxy.url(""), "https_proxy": proxy.url(""), "no_proxy": "127.0.0.1"}


def archive(responses, compress):
    file = io.BytesIO()
    writer = WARCWriter(file, gzip=compress)
    writer.write_record(writer.create_warcinfo_record("crawl", {"software": "tests"}))
    for number, (status, headers, body) in enumerate(responses):
        http = StatusAndHeaders(status, list(headers.items()), "HTTP/1.1")
        record = writer.create_warc_record(
            f"https://archived.example/{number}", "response", io.BytesIO(body), len(body), http_headers=http
        )
        writer.write_record(record)
    return file.getvalue()


def run(*command, cwd=None, stdin=b"", env=None, code=0):
    """Runs a command with the tests' environment first on PATH, and checks its exit code."""
    environment = {**os.environ, "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}", **(env or {})}
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, input=stdin, env=environment, capture_output=True, timeout=DEADLINE
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert code is None or done.returncode == code, done.stdout + done.stderr
    return done


def setting_options(settings):
    return [part for name, value in settings.items() for part in ("-s", f"{name}={value}")]


def scrapy(*arguments, **keywords):
    return run("scrapy", "crawl", "journals", *arguments, cwd=EXAMPLE, **keywords)


def json_rows(text):
    return [json.loads(line) for line in text.split("\n") if line]


def rows_in(path):
    return json_rows(path.read_text(encoding="utf-8"))
