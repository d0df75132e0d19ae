"""Real crawls, each in a process of its own."""

import json
import os
import subprocess
import sys
import time
import uuid
from contextlib import suppress
from pathlib import Path

import psutil

DEADLINE = 240  # seconds; generous, for loaded machines
SETTINGS = {
    "ADDONS": {"scrapy_webextract.Addon": 500},
    "LOG_LEVEL": "INFO",
    "FEED_MODE": "create",
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
    "WEBEXTRACT_RENDER_WAIT": 20,
    "WEBEXTRACT_RENDER_TIMEOUT": 90,
}


def wait_until(condition, what="the condition"):
    deadline = time.monotonic() + DEADLINE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.05)
    return value


class Crawl:
    """A crawl that starts at once. After `wait()` it has `items`, `stats`, `log` and `returncode`.

    `requests` are URLs or keywords of `Request`, for the default spider. `spider` is the import path of another,
    which gets `arguments`. Modules in tests/ can be imported there.
    """

    def __init__(
        self,
        folder,
        requests=(),
        settings=None,
        spider="support.spiders.Pages",
        arguments=None,
        env=None,
        python_path=(),
    ):
        self._mark = uuid.uuid4().hex  # in the environment of every process that the crawl starts
        self.folder = Path(folder) / self._mark[:8]
        self.folder.mkdir(parents=True)
        self.feed = self.folder / "items.jsonl"
        plan = {
            "spider": spider,
            "arguments": {"requests": list(requests), **(arguments or {})} if requests else arguments or {},
            "settings": {**SETTINGS, "FEEDS": {str(self.feed): {"format": "jsonlines"}}, **(settings or {})},
        }
        (self.folder / "plan.json").write_text(json.dumps(plan))
        inherited = filter(None, [os.environ.get("PYTHONPATH")])  # it may name the package under test
        folders = os.pathsep.join(map(str, (Path(__file__).parents[1], *python_path, *inherited)))
        environment = {**os.environ, "PYTHONPATH": folders, "CRAWL_MARK": self._mark}
        with (self.folder / "log").open("w") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "support.run_crawl"],
                cwd=self.folder,
                env={**environment, **(env or {})},
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def wait(self):
        try:
            self.returncode = self.process.wait(DEADLINE)
        except BaseException:
            self.kill()
            print(self.log)
            raise
        print(self.log)  # pytest shows it if the test fails
        return self

    def kill(self):
        for process in self.processes():
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.process.wait()

    def processes(self, command_part=""):
        """The crawl's living processes, orphans included."""
        found = {}
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process.environ().get("CRAWL_MARK") == self._mark:
                    # Chromium's children write over their environment.
                    found.update({member.pid: member for member in (process, *process.children(recursive=True))})
        return [process for process in found.values() if _runs(process, command_part)]

    @property
    def log(self):
        return (self.folder / "log").read_text()

    @property
    def items(self):
        lines = self.feed.read_text(encoding="utf-8").split("\n")[:-1] if self.feed.exists() else []
        return [json.loads(line) for line in lines]

    @property
    def stats(self):
        return json.loads((self.folder / "stats.json").read_text())

    def item(self, ending):
        """The one item whose URL ends so."""
        [item] = [item for item in self.items if item["url"].endswith(ending)]
        return item


def _runs(process, command_part):
    with suppress(psutil.Error):
        return process.status() != psutil.STATUS_ZOMBIE and command_part in " ".join(process.cmdline())
    return False
