"""How many pages are at work in the browser. More busy pages than cores would only take more memory."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack, asynccontextmanager, suppress

from playwright.async_api import CDPSession

_LONGEST_TURN = 10  # seconds
_LOOKS = 4  # at the browser's load in one turn, so that a page in a loop does not hold its place for long
_BUSY = 0.35  # of the cores; where they are all in use, the browser has about 0.6 and the crawl the rest


class Turns:
    """A page's turn ends with the page, or once it has lasted a while and the browser has time to spare."""

    def __init__(self, cores: int) -> None:
        self._cores = cores
        self._pages = 0  # that have, or have had, a turn
        self._places = asyncio.Semaphore(cores)

    def is_crowded(self) -> bool:
        return self._pages > self._cores + 1

    @asynccontextmanager
    async def take(self, browser: CDPSession) -> AsyncIterator[Callable[[float], object]]:
        """Yields a function that takes how many seconds count as a while."""
        await self._places.acquire()
        with ExitStack() as turn:
            turn.callback(self._places.release)

            async def end_when_waiting(seconds: float) -> None:
                with suppress(Exception):  # time is up, or the browser has died
                    async with asyncio.timeout(_LONGEST_TURN):
                        await self._time_to_spare(browser, seconds)
                turn.close()

            self._pages += 1
            try:
                yield lambda seconds: turn.callback(asyncio.create_task(end_when_waiting(seconds)).cancel)
            finally:
                self._pages -= 1

    async def _time_to_spare(self, browser: CDPSession, seconds: float) -> None:
        await asyncio.sleep(seconds / 2)
        after = await _processor_times(browser)
        for period in (seconds / 2, *[seconds] * (_LOOKS - 1)):
            await asyncio.sleep(period)
            before, after = after, await _processor_times(browser)
            if sum(time - before.get(process, 0) for process, time in after.items()) < _BUSY * self._cores * period:
                return


async def _processor_times(browser: CDPSession) -> dict[int, float]:
    processes = (await browser.send("SystemInfo.getProcessInfo"))["processInfo"]
    return {process["id"]: process["cpuTime"] for process in processes}
