"""Pages that are read, rendered and extracted side by side, and come out in their order."""

import asyncio
from argparse import Namespace
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

from scrapy_webextract.cli.reader import Reader
from scrapy_webextract.cli.sources import Source, Sources
from scrapy_webextract.core.article import Article
from scrapy_webextract.core.options import Options
from scrapy_webextract.workers.pool import WorkerError, WorkerPool
from scrapy_webextract.workers.worker import Job

_PAGES_AHEAD = 16  # for each process; bounds the memory that waits behind a slow page
_MOST_TABS = 16
_EXTRACTION_TIMEOUT = 120.0

Result = tuple[Source, Article]


@contextmanager
def extract_side_by_side(
    sources: Sources, options: Options, arguments: Namespace, jobs: int
) -> Iterator[Iterator[Result]]:
    reader, pool = Reader(arguments, min(4 * jobs, _MOST_TABS)), WorkerPool(jobs, _EXTRACTION_TIMEOUT)
    started: deque[asyncio.Task[Result]] = deque()

    async def result_of(source: Source) -> Result:
        page, note = await reader.read(source)
        try:
            article = page if isinstance(page, Article) else (await pool.run(Job(page, options))).article
        except WorkerError as error:
            article = Article(page.url, "failed", f"Extraction failed ({error}).")
        article.reason = " ".join(filter(None, (article.reason, note))) or None
        return source, article

    async def next_result(waiting: Iterator[Source]) -> Result | None:
        started.extend(map(asyncio.create_task, map(result_of, islice(waiting, jobs * _PAGES_AHEAD - len(started)))))
        return await started.popleft() if started else None

    async def close() -> None:
        for task in started:  # or they would start new workers while the pool closes
            task.cancel()
        await asyncio.gather(*started, return_exceptions=True)
        await pool.close()
        await reader.aclose()

    with asyncio.Runner() as runner:
        try:
            runner.run(reader.__aenter__())
            waiting = iter(sources)
            yield iter(lambda: runner.run(next_result(waiting)), None)
        finally:
            runner.run(close())
