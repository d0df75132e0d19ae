"""Worker processes for extraction.

The standard library's pool does not fit: one dead worker fails every task in it, a task cannot be timed out,
and its workers import the user's main script and outlive a killed parent.
"""

import asyncio
import os
import pickle
import sys
from asyncio.subprocess import PIPE, Process
from contextlib import suppress

from scrapy_webextract.core.options import Options
from scrapy_webextract.core.page import Document
from scrapy_webextract.workers.places import Places
from scrapy_webextract.workers.task import LENGTH, Outcome, Task, message

_SERVE = "from scrapy_webextract.workers.worker import serve; serve()"
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
# For glibc, which would give each page's memory back, and fault it in again for the next.
_KEEP_MEMORY = {"MALLOC_TRIM_THRESHOLD_": str(64 << 20), "MALLOC_MMAP_THRESHOLD_": str(32 << 20)}
_HEAVY_PAGE = 5_000_000  # characters; a worker that has read one is replaced, which gives its memory back


class WorkerPool:
    """Starts up to `size` workers as they are needed. Each has one task at a time, so a fault costs only that task."""

    def __init__(self, size: int, timeout: float, patience: float = 1.0) -> None:
        """`patience` is how many seconds tasks may queue before there are more workers."""
        self._places = Places(size, patience)
        self._timeout = timeout
        self._workers: set[Process] = set()
        self._idle: list[Process] = []

    async def run(self, task: Task) -> Outcome:
        """Like `perform`, it answers a fault with a `failed` article."""
        async with self._places.take():
            try:
                # A worker may have been killed through no fault of the page, so a new one gets a second try.
                answer = await self._ask(self._idle.pop() if self._idle else await self._start(), task)
                answer = answer or await self._ask(await self._start(), task)
            except TimeoutError:
                return Outcome.of_fault(task, f"it took longer than {self._timeout:g} seconds")
            except OSError as error:
                return Outcome.of_fault(task, f"no worker could be started: {error}")
        return answer or Outcome.of_fault(task, "its worker process died, twice")

    async def check(self, options: Options) -> None:
        """Raises ValueError if every extraction would fail, as with a model that is missing or damaged."""
        if options.model and (fault := (await self.run(Task(Document(html="<p>A page</p>"), options))).fault):
            raise ValueError(fault.strip().rpartition("\n")[2])

    async def close(self) -> None:
        self._idle.clear()
        await asyncio.gather(*map(self._stop, list(self._workers)))

    async def _start(self) -> Process:
        environment = {**_ONE_THREAD, **_KEEP_MEMORY, **os.environ, "PYTHONPATH": os.pathsep.join(map(str, sys.path))}
        # In a session of its own, Ctrl-C does not reach it while the crawl is finishing its pages.
        worker = await asyncio.create_subprocess_exec(
            sys.executable, "-P", "-c", _SERVE, stdin=PIPE, stdout=PIPE, env=environment, start_new_session=True
        )
        self._workers.add(worker)
        return worker

    async def _ask(self, worker: Process, task: Task) -> Outcome | None:
        """None if the worker died."""
        assert worker.stdin and worker.stdout
        answer: Outcome | None = None
        try:
            async with asyncio.timeout(self._timeout):
                worker.stdin.write(message(task))
                header = await worker.stdout.readexactly(LENGTH.size)
                answer = pickle.loads(await worker.stdout.readexactly(*LENGTH.unpack(header)))
        except (asyncio.IncompleteReadError, ConnectionError):
            pass
        finally:
            if answer is None or len(task.document.capture or task.document.html) > _HEAVY_PAGE:
                await self._stop(worker)
            else:
                self._idle.append(worker)
        return answer

    async def _stop(self, worker: Process) -> None:
        with suppress(ProcessLookupError):
            worker.kill()
        await worker.communicate()
        self._workers.discard(worker)
