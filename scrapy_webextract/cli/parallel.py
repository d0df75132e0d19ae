"""Pages that are read, rendered and extracted side by side, and come out in their order."""

import asyncio
from argparse import Namespace
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

from scrapy_webextract.cli.reader import Reader
from scrapy_webextract.core.article import Article
from scrapy_webextract.core.options import Options
from scrapy_webextract.sources.pages import Source, Sources
from scrapy_webextract.workers import EXTRACTION_TIMEOUT
from scrapy_webextract.workers.pool import WorkerPool
from scrapy_webextract.workers.task import Task

_PAGES_AHEAD = 16  # for each process; bounds the memory that waits behind a slow page

Result = tuple[Source, Article]


@contextmanager
def extract_side_by_side(
    sources: Sources, options: Options, arguments: Namespace, jobs: int
) -> Iterator[Iterator[Result]]:
    """Entering it raises ValueError if the model or the browser is unusable."""
    reader, pool = Reader(arguments, jobs), WorkerPool(jobs, EXTRACTION_TIMEOUT, patience=0)
    started: deque[asyncio.Task[Result]] = deque()

    async def result_of(source: Source) -> Result:
        page, notes = await reader.read(source)
        return source, page if isinstance(page, Article) else (await pool.run(Task(page, options, notes))).article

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
            runner.run(pool.check(options))
            runner.run(reader.__aenter__())
            waiting = iter(sources)
            yield iter(lambda: runner.run(next_result(waiting)), None)
        finally:
            runner.run(close())
