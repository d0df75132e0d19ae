"""How many workers are at work. Each holds a model and a page in memory, so there are no more than keep up."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager


class Places:
    """One at first. Their number doubles, up to `most`, whenever the queue has not been empty for `patience`."""

    def __init__(self, most: int, patience: float) -> None:
        self._most = most
        self._patience = patience
        self._count = 1
        self._free = asyncio.Semaphore(1)
        self._waiting = 0
        self._growth: asyncio.TimerHandle | None = None

    @asynccontextmanager
    async def take(self) -> AsyncIterator[None]:
        if not self._waiting:
            self._grow_later()
        self._waiting += 1
        try:
            await self._free.acquire()
        finally:
            self._waiting -= 1
            if self._growth and not self._waiting:
                self._growth.cancel()
        try:
            yield
        finally:
            self._free.release()

    def _grow_later(self) -> None:
        if self._count < self._most:
            self._growth = asyncio.get_running_loop().call_later(self._patience, self._grow)

    def _grow(self) -> None:
        for _ in range(min(self._count, self._most - self._count)):
            self._count += 1
            self._free.release()
        self._grow_later()
