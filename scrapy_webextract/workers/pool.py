"""Worker processes for extraction.

The standard library's pool does not fit: one dead worker fails every job in it, a job cannot be timed out,
and its workers import the user's main script and outlive a killed parent.
"""

import asyncio
import os
import pickle
import sys
from asyncio.subprocess import PIPE, Process
from contextlib import suppress

from scrapy_webextract.workers.worker import LENGTH, Fault, Job, Outcome, message

_SERVE = "from scrapy_webextract.workers.worker import serve; serve()"
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
_HEAVY_PAGE = 2_000_000  # characters; a worker that has read one is replaced, which gives its memory back


class WorkerError(Exception):
    def __init__(self, summary: str, details: str = "") -> None:
        super().__init__(summary)
        self.details = details


class WorkerPool:
    """Starts up to `size` workers as they are needed. Each has one job at a time, so a fault costs only that job."""

    def __init__(self, size: int, timeout: float) -> None:
        self._places = asyncio.Semaphore(size)
        self._timeout = timeout
        self._workers: set[Process] = set()
        self._idle: list[Process] = []

    async def run(self, job: Job) -> Outcome:
        async with self._places:
            try:
                # A worker may have been killed through no fault of the page, so a new one gets a second try.
                answer = await self._ask(self._idle.pop() if self._idle else await self._start(), job)
                answer = answer or await self._ask(await self._start(), job)
            except TimeoutError:
                raise WorkerError(f"it took longer than {self._timeout:g} seconds") from None
            except OSError as error:
                raise WorkerError(f"no worker could be started: {error}") from None
        if answer is None:
            raise WorkerError("its worker process died, twice")
        if isinstance(answer, Fault):
            raise WorkerError(answer.summary, answer.traceback)
        return answer

    async def close(self) -> None:
        self._idle.clear()
        await asyncio.gather(*map(self._stop, list(self._workers)))

    async def _start(self) -> Process:
        environment = {**_ONE_THREAD, **os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
        # In a session of its own, Ctrl-C does not reach it while the crawl is finishing its pages.
        worker = await asyncio.create_subprocess_exec(
            sys.executable, "-P", "-c", _SERVE, stdin=PIPE, stdout=PIPE, env=environment, start_new_session=True
        )
        self._workers.add(worker)
        return worker

    async def _ask(self, worker: Process, job: Job) -> Outcome | Fault | None:
        """None if the worker died."""
        assert worker.stdin and worker.stdout
        answer: Outcome | Fault | None = None
        try:
            async with asyncio.timeout(self._timeout):
                worker.stdin.write(message(job))
                header = await worker.stdout.readexactly(LENGTH.size)
                answer = pickle.loads(await worker.stdout.readexactly(*LENGTH.unpack(header)))
        except (asyncio.IncompleteReadError, ConnectionError):
            pass
        finally:
            if answer is None or len(job.document.capture or job.document.html) > _HEAVY_PAGE:
                await self._stop(worker)
            else:
                self._idle.append(worker)
        return answer

    async def _stop(self, worker: Process) -> None:
        with suppress(ProcessLookupError):
            worker.kill()
        await worker.communicate()
        self._workers.discard(worker)
