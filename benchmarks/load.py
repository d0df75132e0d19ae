"""Long crawls of small invented pages: is every URL accounted for, and does memory stay level?

    python benchmarks/load.py [--rendered 3000] [--unrendered 100000]

One rendered page in twenty is faulty. Memory is the whole process tree's (PSS), averaged over a twentieth of the
crawl: the one after the first tenth, and the last before the pages run out. The duplicate filter is not used.
"""

import argparse
import json
import random
import sys
import tempfile
import threading
import time
from collections import Counter
from pathlib import Path
from statistics import mean

import psutil
from crawl_site import HTML, Answer, serving
from interleave import memory_of

ALLOWED_GROWTH = 0.10
SETTINGS = {
    "LOG_LEVEL": "ERROR",
    "DOWNLOAD_TIMEOUT": 30,  # Twisted keeps each download's cancelled timers for this long, 1 KB a page
    # So that the faulty pages do not take all day.
    "WEBEXTRACT_RENDER_WAIT": 2,
    "WEBEXTRACT_RENDER_TIMEOUT": 10,
    "PLAYWRIGHT_LAUNCH_OPTIONS": {"args": ["--js-flags=--max-old-space-size=64"]},
}
SCRIPT_FAULTS = (
    "for (;;) {}",
    "onload = () => setTimeout(() => { for (;;) {} })",
    "const all = []; for (;;) all.push(new Array(1e6).fill(1.5))",
    "document.write('<script src=/never></' + 'script>')",
    "fetch('/never')",
    "alert(1); confirm(2); onbeforeunload = () => 'stay'",
    "for (let n = 0; n < 5; n++) open('/popup')",
    "setInterval(() => location.reload(), 10)",
)
SERVER_FAULTS: tuple[Answer | None, ...] = (
    None,
    (429, HTML, b"Slow down"),
    (503, HTML, b"Come back later"),
    (200, "application/pdf", b"%PDF-1.7"),
    (200, "application/json", b"{}"),
    (200, HTML, b""),
)
_PADDING = " " * 20_000  # Scrapy holds downloads back by their bytes, and real pages are not tiny
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstv" for vowel in "aeiou"]


def article(number: int, script: str = "") -> Answer:
    """No two pages share their words or class names, so a cache without a bound would show."""
    pick = random.Random(number)

    def text(words: int) -> str:
        return " ".join("".join(pick.choices(_SYLLABLES, k=3)) for _ in range(words)).capitalize()

    html = (
        f'<!doctype html><html lang="en"><title>Study {number}</title><link rel="stylesheet" href="/assets/site.css">'
        f'<nav><a href="/">Home</a></nav><article class="paper-{text(1)}"><h1>{text(8)}</h1>'
        f'<p class="authors">{text(2).title()}, {text(2).title()}</p><p>Published 14 March {1950 + number % 70}</p>'
        f"<h2>Abstract</h2><p>{text(50)}.</p></article><script>{script}</script><!--{_PADDING}-->"
    )
    return 200, HTML, html.encode()


class Journal:
    def __init__(self, has_faults: bool) -> None:
        self.has_faults = has_faults
        self.requested = 0  # the highest number so far
        self.closing = threading.Event()

    def answer(self, path: str) -> Answer | None:
        if path == "/never":
            self.closing.wait(60)
            return None
        if not path.startswith("/article/"):
            return 200, "text/css", b"article { max-width: 40em }"
        number = int(path.rpartition("/")[2])
        self.requested = max(self.requested, number)
        if not self.has_faults or number % 20 != 7:
            return article(number)
        fault = number // 20 % (len(SCRIPT_FAULTS) + len(SERVER_FAULTS))
        if fault < len(SCRIPT_FAULTS):
            return article(number, SCRIPT_FAULTS[fault])
        return SERVER_FAULTS[fault - len(SCRIPT_FAULTS)]


def run(mode: str, pages: int) -> bool:
    """Prints the crawl's figures, and returns whether it passed."""
    journal = Journal(has_faults=mode == "always")
    samples: list[tuple[float, float]] = []  # share of the pages requested, MB
    processes: set[psutil.Process] = set()
    with serving(journal.answer) as origin, tempfile.TemporaryDirectory() as name:
        folder, urls = Path(name), [f"{origin}/article/{number}" for number in range(pages)]
        (folder / "urls.txt").write_text("\n".join(urls))
        command = [sys.executable, Path(__file__).with_name("crawl_once.py"), mode, folder, json.dumps(SETTINGS)]
        crawl = psutil.Popen(command)
        while crawl.poll() is None:
            tree = psutil.Process().children(recursive=True)
            processes.update(tree)
            samples.append((journal.requested / (pages - 1), memory_of(tree)))
            time.sleep(0.5)
        journal.closing.set()
        with (folder / "items.jsonl").open("rb") as lines:
            rows = [(item["url"], item["status"], item["reason"]) for item in map(json.loads, lines)]

    is_complete = sorted(url for url, _, _ in rows) == sorted(urls)
    unrendered = [url for url, _, reason in rows if "could not be rendered" in (reason or "")]
    harmed = sum(int(url.rpartition("/")[2]) % 20 != 7 for url in unrendered)
    survivors = psutil.wait_procs(processes, timeout=10)[1]
    early, late = (mean(mb for share, mb in samples if start <= share < start + 0.05) for start in (0.1, 0.94))
    print(
        f"{mode}: {len(rows):,} rows for {pages:,} URLs, {'one each' if is_complete else 'NOT one each'}: "
        f"{dict(Counter(status for _, status, _ in rows))}\n"
        f"  read from plain HTML after a failed rendering: {len(unrendered)}, of which sound pages: {harmed}\n"
        f"  memory: {early:,.0f} MB after the first tenth, {late:,.0f} MB at the end ({late / early - 1:+.1%}), "
        f"{max(mb for _, mb in samples):,.0f} MB at the peak\n"
        f"  processes left: {len(survivors)}",
        flush=True,
    )
    return is_complete and not harmed and not survivors and late <= early * (1 + ALLOWED_GROWTH)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rendered", type=int, default=3_000, help="at least 300, or 0 to skip")
    parser.add_argument("--unrendered", type=int, default=100_000, help="at least 5,000, or 0 to skip")
    arguments = parser.parse_args()
    sizes = {"always": arguments.rendered, "never": arguments.unrendered}
    passed = [run(mode, pages) for mode, pages in sizes.items() if pages]
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
