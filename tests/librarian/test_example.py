"""What `make demo` runs."""

import json
import sys
from pprint import pformat

from library import EXAMPLE, rows_in, run, scrapy, setting_options


def test_the_demo_crawl_gives_the_expected_items(tmp_path):
    settings = {"AUTOTHROTTLE_ENABLED": False, "DOWNLOAD_DELAY": 0, "WEBEXTRACT_RENDER_WAIT": 20}
    scrapy("-O", export := tmp_path / "articles.jsonl", *setting_options(settings | {"WEBEXTRACT_RENDER_TIMEOUT": 90}))
    expected = json.loads((EXAMPLE / "demo" / "expected.json").read_bytes())
    rows = rows_in(export)
    found = {row["url"].split("/", 3)[3]: row for row in rows}
    assert (sorted(found), len(rows)) == (sorted(expected), len(expected))
    wrong = {
        (path, name): found[path][name]
        for path, fields in expected.items()
        for name, value in (fields | {"status": "ok", "reason": None}).items()
        if found[path][name] != value
    }
    assert not wrong, pformat(wrong)

    shown = run(sys.executable, "-m", "demo.show", export, cwd=EXAMPLE, env={"PYTHONUTF8": "1"}).stdout
    assert all(fields["title"] in shown for fields in expected.values())
