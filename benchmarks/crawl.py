"""What a crawl costs in each mode of WEBEXTRACT_RENDER, beside stock Scrapy with trafilatura in the callback.

    python benchmarks/crawl.py CORPUS/journals [--sites 10] [--pages 40] [--rounds 1] [--modes always auto never]

Both sides crawl the corpus's largest sites from loopback, each site on a port of its own, eight pages at a time. A
site's saved pages are repeated to make up its number, and crawl_site.py says what stands in for their assets. Where a
browser takes part, one site in ten is built by scripts. Start-up is counted.
"""

import argparse
import json
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from crawl_site import Site, read_sites, serving
from interleave import HEADER, Cost, interleave, measure, row

from scrapy_webextract.browser.chromium import Chromium

PEERS = {"always": "playwright", "auto": "playwright", "never": "plain"}
RECORD = ("status", "title", "author", "date", "abstract")
UNRENDERED_ROUNDS = 3  # for each of the others: they are short

Rows = dict[str, dict[str, Any]]  # by URL


@contextmanager
def served(sites: list[list[str]], pages: int, with_scripts: bool) -> Iterator[list[str]]:
    """Yields the URLs, site after site."""
    with ExitStack() as servers:
        urls = []
        for position, saved in enumerate(sites):
            site = Site()
            origin = servers.enter_context(serving(site.answer))
            for number, html in enumerate(islice(cycle(saved), pages)):
                site.add(f"/{number}.html", html, built_by_scripts=with_scripts and position % 10 == 2)
                urls.append(f"{origin}/{number}.html")
        yield urls


def crawl(side: str, urls: list[str], settings: dict[str, str], rows: Rows) -> Cost:
    origin = urls[0].rpartition("/")[0]
    # Saved pages name outside hosts. Those requests go to our own server, as to a proxy, and end there.
    environment = {**os.environ, "http_proxy": origin, "https_proxy": origin, "no_proxy": "127.0.0.1"}
    stock = {
        "executable_path": Chromium.configured({}).launch_options({})["executable_path"],
        "args": ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    }
    given = {"PLAYWRIGHT_LAUNCH_OPTIONS": stock} if side == "playwright" else settings
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "urls.txt").write_text("".join(f"{url}\n" for url in urls))
        command = [sys.executable, Path(__file__).with_name("crawl_once.py"), side, folder, json.dumps(given)]
        cost = measure(command, env=environment)
        items = [json.loads(line) for line in (folder / "items.jsonl").read_bytes().splitlines()]
        stats = json.loads((folder / "stats.json").read_text())
    rows.update({item["url"]: item for item in items})
    with_text = sum(bool(item.get("body") or item.get("abstract")) for item in items)
    renders = {
        key.rpartition("/")[2]: count
        for key, count in stats.items()
        if key.startswith(("webextract/render/", "webextract/auto/"))
    }
    print(
        f"{side}: {len(items)} rows for {len(urls)} pages, {with_text} with text; "
        f"{cost.cpu:.1f} s of CPU in {cost.wall:.1f} s {renders or ''}",
        file=sys.stderr,
    )
    return cost


def agreement(auto: Rows, always: Rows) -> str:
    same = {
        what: sum(all(auto[url][name] == item[name] for name in names) for url, item in always.items())
        for what, names in (("record", RECORD), ("body", ["body"]))
    }
    return (
        f"Of {len(always)} rows, `auto` has the record of `always` on {same['record']}, and its body on {same['body']}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path, help="a folder with gold.jsonl and pages/ID.html.gz")
    parser.add_argument("--sites", type=int, default=10)
    parser.add_argument("--pages", type=int, default=40, help="for each site")
    parser.add_argument("--rounds", type=int, default=1, help=f"`never` gets {UNRENDERED_ROUNDS} times as many")
    parser.add_argument("--modes", nargs="+", choices=PEERS, default=list(PEERS))
    parser.add_argument("-s", dest="settings", action="append", default=[], metavar="NAME=VALUE", help="for our side")
    arguments = parser.parse_args()
    settings = dict(setting.split("=", 1) for setting in arguments.settings)

    sites = read_sites(arguments.corpus, arguments.sites)
    rows: dict[str, Rows] = {}
    print(HEADER)
    for peer in dict.fromkeys(PEERS[mode] for mode in arguments.modes):
        has_browser = peer == "playwright"
        modes = [mode for mode in arguments.modes if PEERS[mode] == peer]
        with served(sites, arguments.pages, with_scripts=has_browser) as urls:
            runs = {side: partial(crawl, side, urls, settings, rows.setdefault(side, {})) for side in (*modes, peer)}
            costs = interleave(runs, arguments.rounds * (1 if has_browser else UNRENDERED_ROUNDS))
        for mode in modes:
            print(row(f"crawl, `{mode}`, {len(urls)} pages", costs[mode], costs[peer], len(urls)), flush=True)
    if "auto" in rows and "always" in rows:
        print(f"\n{agreement(rows['auto'], rows['always'])}")


if __name__ == "__main__":
    main()
