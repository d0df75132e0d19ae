"""What a crawl costs in each mode of WEBEXTRACT_RENDER, beside stock Scrapy with trafilatura in the callback.

    python benchmarks/crawl.py CORPUS/journals [--pages 120] [--rounds 2] [--modes always auto never]

Both sides crawl the same saved pages from loopback, eight at a time; crawl_site.py says what stands in for their
assets. Where a browser takes part, one page in ten is built by a script. Start-up is counted.
"""

import argparse
import json
import os
import sys
import tempfile
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from crawl_site import Site, read_corpus, serving
from interleave import HEADER, Cost, interleave, measure, row

from scrapy_webextract.browser.chromium import Chromium

PEERS = {"always": "playwright", "auto": "playwright", "never": "plain"}
UNRENDERED_FACTOR = 4  # pages without a browser are cheap, so it takes more of them to outweigh the start-up


def crawl(side: str, origin: str, paths: list[str], settings: dict[str, str]) -> Cost:
    # Saved pages name outside hosts. Those requests go to our own server, as to a proxy, and end there.
    environment = {**os.environ, "http_proxy": origin, "https_proxy": origin, "no_proxy": "127.0.0.1"}
    stock = {
        "executable_path": Chromium.configured({}).launch_options({})["executable_path"],
        "args": ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    }
    given = {"PLAYWRIGHT_LAUNCH_OPTIONS": stock} if side == "playwright" else settings
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "urls.txt").write_text("".join(f"{origin}{path}\n" for path in paths))
        command = [sys.executable, Path(__file__).with_name("crawl_once.py"), side, folder, json.dumps(given)]
        cost = measure(command, env=environment)
        items = [json.loads(line) for line in (folder / "items.jsonl").read_bytes().splitlines()]
        stats = json.loads((folder / "stats.json").read_text())
    with_text = sum(bool(item.get("body") or item.get("abstract")) for item in items)
    renders = {
        key.rpartition("/")[2]: count
        for key, count in stats.items()
        if key.startswith(("webextract/render/", "webextract/auto/"))
    }
    print(
        f"{side}: {len(items)} rows for {len(paths)} pages, {with_text} with text; "
        f"{cost.cpu:.1f} s of CPU in {cost.wall:.1f} s {renders or ''}",
        file=sys.stderr,
    )
    return cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path, help="a folder with gold.jsonl and pages/ID.html.gz")
    parser.add_argument("--pages", type=int, default=120, help=f"`never` takes {UNRENDERED_FACTOR} times as many")
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--modes", nargs="+", choices=PEERS, default=list(PEERS))
    parser.add_argument("-s", dest="settings", action="append", default=[], metavar="NAME=VALUE", help="for our side")
    arguments = parser.parse_args()
    settings = dict(setting.split("=", 1) for setting in arguments.settings)

    corpus, site = read_corpus(arguments.corpus), Site()
    print(HEADER)
    with serving(site.answer) as origin:
        for peer in dict.fromkeys(PEERS[mode] for mode in arguments.modes):
            has_browser = peer == "playwright"
            count = arguments.pages * (1 if has_browser else UNRENDERED_FACTOR)
            paths = [f"/{peer}/{number}.html" for number in range(count)]
            for number, (line, html) in enumerate(islice(cycle(corpus), count)):
                site.add(paths[number], line["site"], html, built_by_scripts=has_browser and number % 10 == 5)
            modes = [mode for mode in arguments.modes if PEERS[mode] == peer]
            runs = {side: partial(crawl, side, origin, paths, settings) for side in (*modes, peer)}
            costs = interleave(runs, arguments.rounds)
            for mode in modes:
                print(row(f"crawl, `{mode}`, {count} pages", costs[mode], costs[peer], count), flush=True)


if __name__ == "__main__":
    main()
