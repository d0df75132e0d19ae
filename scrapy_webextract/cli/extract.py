"""`webextract extract`: pages are read, rendered and extracted side by side, and written in their order."""

import asyncio
import codecs
import os
import sys
from argparse import Namespace
from collections import deque
from collections.abc import AsyncGenerator, Callable, Iterator
from contextlib import AsyncExitStack, aclosing, contextmanager, nullcontext
from dataclasses import asdict
from itertools import islice
from typing import Any

from scrapy_webextract.article import Article
from scrapy_webextract.cli.arguments import options_from
from scrapy_webextract.cli.reader import Reader
from scrapy_webextract.cli.sources import Source, Sources
from scrapy_webextract.exporters import WRITERS
from scrapy_webextract.exporters.writer import Row, Writer
from scrapy_webextract.extraction import extract_document
from scrapy_webextract.options import Options
from scrapy_webextract.page import Document
from scrapy_webextract.pool import WorkerError, WorkerPool
from scrapy_webextract.tally import UNREAD, Tally
from scrapy_webextract.worker import Job

_PAGES_AHEAD = 8  # for each process; bounds the memory that waits behind a slow page
_EXTRACTION_TIMEOUT = 120.0


def run(arguments: Namespace) -> bool:
    options, writer = options_from(arguments), _writer(arguments)
    sources = Sources(arguments.inputs, arguments)
    sources.protect(arguments.output)
    tally = asyncio.run(_export(sources, options, writer, arguments))
    if not arguments.quiet and (sources.count != 1 or not tally.statuses["ok"]):
        print(tally.report(), file=sys.stderr)
    return not any(tally.statuses[status] for status in UNREAD)


def _writer(arguments: Namespace) -> Writer:
    name = arguments.format or (arguments.output and arguments.output.suffix[1:].lower()) or "jsonl"
    if name not in WRITERS:
        raise ValueError(f"no format is called {name!r}; choose one with --format: {', '.join(WRITERS)}")
    return WRITERS[name]()


async def _export(sources: Sources, options: Options, writer: Writer, arguments: Namespace) -> Tally:
    tally = Tally()
    async with AsyncExitStack() as stack:
        reader = await stack.enter_async_context(Reader(arguments))
        jobs = arguments.jobs or _usable_cores()
        # Starting workers takes longer than one page does.
        pool = None if sources.count == 1 else WorkerPool(jobs, _EXTRACTION_TIMEOUT)
        if pool:
            stack.push_async_callback(pool.close)
        write = stack.enter_context(_output(arguments))
        advance = stack.enter_context(_progress(sources.count, arguments.quiet))

        async def row_of(source: Source) -> Row:
            page, note = await reader.read(source)
            article = page if isinstance(page, Article) else await _extract(page, options, pool)
            article.reason = " ".join(filter(None, (article.reason, note))) or None
            return {"input": source.name, **asdict(article)}

        write(writer.start())
        tasks = (asyncio.create_task(row_of(source)) for source in sources)
        async for row in await stack.enter_async_context(aclosing(_in_order(tasks, jobs * _PAGES_AHEAD))):
            write(writer.row(row))
            tally.add(row)
            advance()
        write(writer.end())
    return tally


async def _extract(document: Document, options: Options, pool: WorkerPool | None) -> Article:
    if pool is None:
        return extract_document(document, options)
    try:
        return (await pool.run(Job(document, options))).article
    except WorkerError as error:
        return Article(document.url, "failed", f"Extraction failed ({error}).")


async def _in_order(tasks: Iterator[asyncio.Task[Row]], ahead: int) -> AsyncGenerator[Row]:
    started = deque(islice(tasks, ahead))
    try:
        while started:
            yield await started.popleft()
            started.extend(islice(tasks, 1))
    finally:  # or they would start new workers while the pool closes
        for task in started:
            task.cancel()
        await asyncio.gather(*started, return_exceptions=True)


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def _output(arguments: Namespace) -> Iterator[Callable[[str], Any]]:
    encoder = codecs.getincrementalencoder(arguments.encoding)("backslashreplace")
    is_file = arguments.output and str(arguments.output) != "-"
    with arguments.output.open("wb") if is_file else nullcontext(sys.stdout.buffer) as file:
        yield lambda text: file.write(encoder.encode(text))
        file.flush()


@contextmanager
def _progress(total: int | None, quiet: bool) -> Iterator[Callable[[], Any]]:
    if quiet or total == 1 or not sys.stderr.isatty():
        yield lambda: None
        return
    from tqdm import tqdm

    with tqdm(total=total, unit=" pages", leave=False) as bar:
        yield bar.update
