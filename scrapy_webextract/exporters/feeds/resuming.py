"""The same command, run again after any stop, ends with every row once in every feed.

Each item goes into a journal before it goes into a feed. The next run takes back what a killed one wrote, gives each
feed the items that it lacks, and goes through the inputs again, leaving out the pages that have rows.
"""

import logging
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from itemadapter import ItemAdapter
from scrapy import Spider, signals
from scrapy.extensions.feedexport import FeedExporter, FeedSlot, apply_uri_params
from scrapy.utils.conf import feed_complete_default_values_from_settings

from scrapy_webextract.exporters import format_of
from scrapy_webextract.exporters.feeds import refusals
from scrapy_webextract.exporters.feeds.files import Target
from scrapy_webextract.exporters.feeds.guard import FeedGuard
from scrapy_webextract.exporters.feeds.journal import Journal, delete_journal
from scrapy_webextract.exporters.feeds.rounds import Rounds, uses_redis
from scrapy_webextract.sources.job import Argument, Job, read_job, split_argument

logger = logging.getLogger(__name__)

_JOURNAL_NAME = "webextract.journal"
_TRAIL = "webextract_trail"
_CLOCK_SLACK = 5  # seconds by which a feed can be younger than its journal though no one has touched it


def begin_job(spider: Spider, urls: Argument, skip: Argument) -> Job:
    """What is left to do. For `from_crawler`. Raises ValueError, with no feed touched, if the crawl must not run."""
    targets = {target.path: target for target in _targets(spider) if target.path}
    job = read_job(
        urls := split_argument(urls), skip := skip if isinstance(skip, str) else split_argument(skip), targets
    )
    try:
        vars(spider.crawler)["_webextract_run"] = _Run(spider, job, targets, [urls, skip])  # signals hold it weakly
    except OSError as error:
        raise ValueError(f"Cannot keep the job's journal ({error}). The setting JOBDIR chooses its folder.") from error
    return job


def _targets(spider: Spider) -> Iterator[Target]:
    """The feeds whose names are the same in every run."""
    for uri, options in spider.settings.getdict("FEEDS").items():
        try:
            name = apply_uri_params(str(uri), {"name": spider.name, **vars(spider)})
        except KeyError:
            continue
        options = {"format": format_of(name), **options}
        yield Target(name, feed_complete_default_values_from_settings(options, spider.settings))


class _Run:
    """One run of a job."""

    def __init__(self, spider: Spider, job: Job, targets: dict[Path, Target], arguments: list[Any]) -> None:
        self._spider, self._targets, self._guard = spider, targets, FeedGuard.of(spider.crawler)
        self._folder = Path(folder) if (folder := spider.settings["JOBDIR"]) else None
        self._rounds = Rounds(spider) if uses_redis(spider) else None
        self._is_lasting = bool(self._folder or self._rounds)  # else the job is over once it finishes
        self._has_replayed = False
        self._journal = self._guard.journal = self._open_journal()
        with ExitStack() as on_refusal:
            on_refusal.callback(self._journal.close, delete=self._journal.is_new)
            self._check(job, skip=split_argument(arguments[1]))
            self._resume(job, arguments)
            on_refusal.pop_all()
        connect = spider.crawler.signals.connect  # before Scrapy's feeds do, so that each item comes here first
        connect(self._replay, signals.engine_started)
        connect(self._record, signals.item_scraped)
        connect(self._spider_closed, signals.spider_closed)
        connect(self._close, signals.feed_exporter_closed)

    def _open_journal(self) -> Journal:
        """A plain -O needs none: its command starts over."""
        self._beside = next((path.with_name(f".{path.name}.journal") for path in self._targets), None)
        if self._folder:
            return Journal(self._folder / _JOURNAL_NAME)
        appends = any(target.mode == "append" for target in self._targets.values())
        return Journal(self._beside if self._rounds or appends else None)

    def _check(self, job: Job, skip: list[str]) -> None:
        journal, rounds = self._journal, self._rounds
        written = {path: target for path, target in self._targets.items() if target.size}
        if journal.get("job") != (rounds and rounds.job) or not (self._is_lasting or written):
            journal.forget_all()  # the job's keys in Redis, or its feeds, have been deleted
        for path, target in written.items():
            refusals.check_feed(target, job, is_resumed=str(path) in journal.get("feeds", {}))
        for path, target in written.items():
            command = refusals.appending(target) if rounds else refusals.skipping(target, skip)
            is_open = target.mode == "append" and journal.start_of(path) is not None
            if is_open and journal.path and path.stat().st_mtime > journal.get("time") + _CLOCK_SLACK:
                raise refusals.changed_since(path, journal.path, command)
            has_queue = self._folder and (self._folder / "requests.queue").exists()
            if journal.is_new and (has_queue or (rounds and target.mode != "append" and rounds.knows_feed(str(path)))):
                raise ValueError(f"This job has begun, but {journal.path} is missing. Run instead:\n  {command}")

    def _resume(self, job: Job, arguments: list[Any]) -> None:
        journal, rounds, has_inputs = self._journal, self._rounds, bool(arguments[0])
        if rounds and not rounds.join(has_inputs, journal.get("lost_round")):
            raise ValueError(
                "This worker broke off with requests in hand, and others are still at work."
                " When they have ended, run the same command again."
            )
        # A file that is both read and appended to has grown since, which must not make this another job.
        if journal.get("arguments") == arguments and not journal.get("is_finished"):
            job.attempt = journal.get("attempt")
        elif not self._is_lasting or journal.get("attempt") != job.attempt:
            journal.forget_job()
        self._attempt, outcomes = job.attempt, journal.outcomes()
        journal.set(arguments=arguments, attempt=job.attempt, is_finished=False, job=rounds and rounds.job)
        if rounds:
            rounds.share(job.attempt, outcomes)
            outcomes = rounds.outcomes(job.attempt)
            job.attempt += rounds.round
        if outcomes:
            logger.info("Going on with a job that has %d rows.", len(outcomes))
        job.leave_out(outcomes)
        # A killed crawl's queue lacks the requests that it had in hand, though its filter has seen them.
        for stale in self._folder.glob("requests.*") if self._folder and has_inputs else ():
            shutil.rmtree(stale) if stale.is_dir() else stale.unlink()

    async def _replay(self) -> None:
        """Gives each feed, and no pipeline, the items that it lacks."""
        journal, exporter = self._journal, self._spider.crawler.get_extension(FeedExporter)
        with self._writing():
            if self._beside and self._beside != journal.path:
                delete_journal(self._beside)  # of a crawl whose rows this one replaces
            if self._rounds:
                journal.set(lost_round=self._rounds.round)
                self._rounds.note_feeds(map(str, self._targets))
            for place, slot in enumerate(self._guard.slots):
                name, feeds = _name(slot), journal.get("feeds", {})
                starts_over = _overwrites(slot) and not slot.feed_options["batch_item_count"]
                feeds[name] = (
                    0
                    if starts_over or self._was_deleted(Path(name), feeds)
                    else feeds.get(name, journal.get("saved", 0))
                )
                journal.set(feeds=feeds)
                assert exporter
                slots, exporter.slots = exporter.slots, [slot]
                try:
                    for item in journal.items_after(feeds[name]):
                        journal.touch()
                        await exporter.item_scraped(item, self._spider)
                finally:
                    exporter.slots = [*slots[:place], *exporter.slots, *slots[place + 1 :]]
            self._has_replayed = True

    def _was_deleted(self, path: Path, feeds: dict[str, int]) -> bool:
        is_known = path in self._targets and str(path) in feeds
        return is_known and not path.exists() and self._journal.start_of(path) is None

    def _record(self, item: Any, response: Any) -> None:
        if not self._guard.failed():
            outcome = _outcome(item, getattr(response, "request", None))
            with self._writing():
                self._journal.add(outcome, item)
                if self._rounds and outcome:
                    self._rounds.share(self._attempt, [outcome])

    def _spider_closed(self, reason: str, error: bool = False) -> None:
        self._is_finished = reason == "finished" and not error
        if self._has_replayed and not self._guard.failed():
            with self._writing():
                self._journal.touch()  # the feeds are about to get their last bytes
        if not self._spider.crawler.get_extension(FeedExporter):
            self._close()

    def _close(self) -> None:
        journal = self._journal
        if is_saved := self._has_replayed and not self._guard.failed():
            last = journal.last_number
            feeds = {_name(slot): last - _lost_with_batch(slot) for slot in self._guard.slots}
            has_dropped = self._spider.crawler.stats.get_value("downloader/request_dropped_count")
            with self._writing():
                journal.set(
                    saved=last,
                    feeds=journal.get("feeds", {}) | feeds,
                    starts=journal.starts_of_other_runs(),
                    is_finished=self._is_finished,
                    lost_round=journal.get("lost_round") if has_dropped else None,
                )
        is_over = is_saved and self._is_finished and not self._is_lasting
        journal.close(delete=is_over or (journal.is_new and not self._has_replayed and not self._folder))
        if self._rounds:
            self._rounds.leave()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self._guard.failed(error)


def _name(slot: FeedSlot) -> str:
    return str(Target(slot.uri, slot.feed_options).path or slot.uri)


def _overwrites(slot: FeedSlot) -> bool:
    return Target(slot.uri, slot.feed_options).mode == "overwrite"


def _lost_with_batch(slot: FeedSlot) -> int:
    """Scrapy resumes with the batch that was begun last, and would overwrite its items."""
    return slot.itemcount if slot.feed_options["batch_item_count"] and _overwrites(slot) else 0


def _outcome(item: Any, request: Any) -> dict[str, str] | None:
    """A subclass's items need not have our fields, so the request's trail has the last word."""
    values = ItemAdapter(item)
    outcome = {name: str(values.get(name) or "") for name in ("input", "url", "status", "doi", "title")}
    if trail := request and request.meta.get(_TRAIL):
        outcome |= {"input": trail["input"], "asked": trail["step"]["url"], "url": outcome["url"] or request.url}
    return outcome | {"status": outcome["status"] or "ok"} if outcome["input"] else None
