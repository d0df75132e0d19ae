"""Resuming among scrapy-redis workers.

Redis forgets a request once a worker has taken it, so only rows can be trusted. A worker that finds no other at work
begins a round: it drops the queue and goes through the inputs again, leaving out the rows of all workers.
"""

import json
import uuid
from collections.abc import Iterable
from typing import Any

from scrapy import Spider
from scrapy.utils.misc import load_object

_PATIENCE = 60  # seconds


def uses_redis(spider: Spider) -> bool:
    return any(
        base.__module__.startswith("scrapy_redis.") for base in load_object(spider.settings["SCHEDULER"]).__mro__
    )


class Rounds:
    def __init__(self, spider: Spider) -> None:
        from scrapy_redis.connection import from_settings

        self._server = from_settings(spider.settings)
        self._prefix = f"{spider.name}:webextract"
        self._queue = spider.settings.get("SCHEDULER_QUEUE_KEY", "%(spider)s:requests") % {"spider": spider.name}
        # A subscription ends with its process, however that ends. Databases share their channels.
        self._channel = f"{self._prefix}:{self._server.get_connection_kwargs().get('db', 0)}"
        self._presence = self._server.pubsub()
        self._server.setnx(f"{self._prefix}:job", uuid.uuid4().hex)
        self.job = self._text("job")  # changes when the keys are deleted
        self.round = ""

    def join(self, may_begin: bool, lost_round: str | None) -> bool:
        """False if the others are still at the round in which this worker lost requests."""
        with self._server.lock(f"{self._prefix}:lock", timeout=_PATIENCE):
            is_alone = not self._server.pubsub_numsub(self._channel)[0][1]
            if is_alone and may_begin:
                self._server.delete(self._queue)
                self._server.set(f"{self._prefix}:round", uuid.uuid4().hex)
            self.round = self._text("round")
            if may_begin and self.round == lost_round:
                return False
            self._presence.subscribe(self._channel)
            self._presence.get_message(timeout=_PATIENCE)
        return True

    def leave(self) -> None:
        self._presence.close()

    def share(self, attempt: str, outcomes: Iterable[dict[str, str]]) -> None:
        if members := [json.dumps(outcome) for outcome in outcomes]:
            self._server.sadd(f"{self._prefix}:rows:{attempt}", *members)

    def outcomes(self, attempt: str) -> list[dict[str, Any]]:
        return [json.loads(member) for member in self._server.smembers(f"{self._prefix}:rows:{attempt}")]

    def note_feeds(self, names: Iterable[str]) -> None:
        for name in names:
            self._server.sadd(f"{self._prefix}:feeds", name)

    def knows_feed(self, name: str) -> bool:
        return bool(self._server.sismember(f"{self._prefix}:feeds", name))

    def _text(self, name: str) -> str:
        value = self._server.get(f"{self._prefix}:{name}") or ""
        return value.decode() if isinstance(value, bytes) else str(value)
