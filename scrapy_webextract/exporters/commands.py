"""Scrapy's own commands, with our formats, which they check before any add-on is loaded, and with plain refusals."""

import asyncio
import logging
import sys
from argparse import Namespace
from typing import Any

from scrapy.commands import BaseRunSpiderCommand, crawl, runspider
from scrapy.crawler import Crawler
from scrapy.exceptions import UsageError
from scrapy.utils.project import inside_project
from twisted.python.failure import Failure

from scrapy_webextract.exporters import FEED_EXPORTERS, format_of

logger = logging.getLogger(__name__)

REFUSED, INTERRUPTED = 2, 130


class _Command(BaseRunSpiderCommand):
    _running: Crawler | None = None
    _started: Any = None

    def process_options(self, args: list[str], opts: Namespace) -> None:
        assert self.settings is not None
        known = self.settings["FEED_EXPORTERS_BASE"]
        known.update({name: path for name, path in FEED_EXPORTERS.items() if name not in known}, "default")
        for names in filter(None, (opts.output, opts.overwrite_output)):
            names[:] = [f"{name}:csl" if format_of(name) == "csl" else name for name in names]
        super().process_options(args, opts)

    def run(self, args: list[str], opts: Namespace) -> None:
        process: Any = self.crawler_process
        start = process.crawl

        def crawl(crawler: Crawler, /, **arguments: Any) -> None:
            self._running, self._started = crawler, start(crawler, **arguments)

        process.crawl = crawl  # Scrapy drops the outcome, and so logs a spider's UsageError as a crash
        super().run(args, opts)  # type: ignore[safe-super]
        if isinstance(error := self._error(), UsageError):
            print(f"scrapy: {error}", file=sys.stderr)
            self.exitcode = REFUSED
        elif error:
            logger.error("The crawl could not run.", exc_info=error)
        elif self._is_interrupted_job():
            self.exitcode = INTERRUPTED

    def _error(self) -> BaseException | None:
        if isinstance(started := self._started, asyncio.Future):
            return started.exception() if started.done() and not started.cancelled() else None
        failures: list[Failure] = []
        started.addErrback(failures.append)
        return failures[0].value if failures else None

    def _is_interrupted_job(self) -> bool:
        """Other spiders keep Scrapy's exit codes."""
        if self.exitcode or not (self._running and "_webextract_run" in vars(self._running)):
            return False
        return self._running.stats.get_value("finish_reason") in ("shutdown", None)


class Crawl(_Command, crawl.Command):
    def run(self, args: list[str], opts: Namespace) -> None:
        if not inside_project():  # Scrapy checks that for its own commands only
            raise UsageError("The crawl command is only available from within a project.", print_help=False)
        super().run(args, opts)


class RunSpider(_Command, runspider.Command):
    pass
