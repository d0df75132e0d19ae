"""The spider middleware that decides which items are to be filled, and pairs them with their page."""

from collections.abc import AsyncIterator
from typing import Any

from itemadapter import is_item
from scrapy import Request
from scrapy.http import Response

from scrapy_webextract.items import asks_to_be_filled, wanted_fields
from scrapy_webextract.responses import is_html
from scrapy_webextract.service import Component


class PairingMiddleware(Component):
    """An item that does not ask to be filled is taken for the article only if its page yields no other."""

    async def process_spider_output(self, response: Response | None, result: AsyncIterator[Any]) -> AsyncIterator[Any]:
        items, fault = 0, None
        held: list[Any] = []  # the first item, until it is known whether a second follows
        try:
            async for output in result:
                if response is not None and not isinstance(output, Request) and is_item(output):
                    items += 1
                    if held:
                        yield held.pop()
                    if asks_to_be_filled(output):
                        self._pair(output, response)
                    elif items == 1 and self._could_fill(output, response):
                        held.append(output)
                        continue
                yield output
        except Exception as error:  # what a callback yields before it raises is kept
            fault = error
        if response is not None and held:
            self._pair(held[0], response)
            yield held.pop()
        if fault:
            try:
                raise fault
            finally:
                del fault  # or its traceback would keep the response alive, in a cycle through this frame

    def _could_fill(self, item: Any, response: Response) -> bool:
        return _is_wanted(response) and is_html(response) and bool(wanted_fields(item, self.service.config.fields))

    def _pair(self, item: Any, response: Response) -> None:
        if _is_wanted(response):
            self.service.pair(item, response)


def _is_wanted(response: Response) -> bool:
    return bool(response.meta.get("webextract", True))
