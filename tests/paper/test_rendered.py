"""What only a stylesheet says, as a real Chromium captures it."""

import json
import subprocess
import sys
from pathlib import Path

from whole_pages import CLOSING, OPENING, TITLE


def test_white_space_marks_code_but_not_prose(tmp_path):
    (file := tmp_path / "page.html").write_text(
        "<style>.a { white-space: pre } .b { white-space: pre-wrap }</style>"
        f"<article><h1>{TITLE}</h1><p>{OPENING}</p><div class=a>a = 1\n  b = 2</div>"
        f"<p class=b>{CLOSING}\n{OPENING}</p></article>"
    )
    command = [Path(sys.executable).with_name("webextract"), "extract", "--render", "--body-format", "markdown"]
    done = subprocess.run([*command, "--method", "structure", file], capture_output=True, check=True, timeout=180)
    assert f"```\na = 1\n  b = 2\n```\n\n{CLOSING} {OPENING}" in json.loads(done.stdout)["body"]
