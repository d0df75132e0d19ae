"""Spreading jobs over the processor's cores."""

import gc
import multiprocessing
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from tqdm import tqdm

from scrapy_webextract.core.garbage import paused_collection

Job = TypeVar("Job")
Result = TypeVar("Result")
_work: Callable[[Any], Any]


def in_parallel(work: Callable[[Job], Result], jobs: Sequence[Job], description: str) -> Iterator[Result]:
    """Forked workers inherit `work` with all that it refers to, so nothing large is pickled."""
    global _work
    _work = work
    gc.freeze()
    with multiprocessing.get_context("fork").Pool() as pool:
        yield from tqdm(pool.imap(_do, jobs, 1 + len(jobs) // 300), description, len(jobs), disable=None)


def _do(job: Any) -> Any:
    try:
        with paused_collection():
            return _work(job)
    except StopIteration as error:  # which would pass for the end of the jobs
        raise RuntimeError(f"Job {job} failed") from error
