"""Tiny pages, each with one known fault in a paper's parts, read with the shipped model."""

import json
from pathlib import Path

import pytest

from scrapy_webextract import extract

FOLDER = Path(__file__).parent / "traps"
TRAPS = [json.loads(line) for line in (FOLDER / "expected.jsonl").read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize("trap", TRAPS, ids=lambda trap: trap["id"])
def test_trap(trap):
    html = (FOLDER / f"{trap['id']}.html").read_bytes()
    article, markdown = extract(html, trap["url"]), extract(html, trap["url"], body_format="markdown").body
    text = " ".join(f"{article.abstract} {article.body}".split())
    assert article.status == "ok"
    assert {name: getattr(article, name) for name in trap.get("fields", ())} == trap.get("fields", {})
    assert [snippet for snippet in trap.get("with", ()) if snippet not in text] == []
    assert [snippet for snippet in trap.get("without", ()) if snippet in text] == []
    assert [snippet for snippet in trap.get("markdown_with", ()) if snippet not in markdown] == []
