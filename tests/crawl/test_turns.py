"""More pages than cores are opened only while the browser has time to spare."""

import asyncio
import time

import pytest
from scrapy.settings import Settings

from scrapy_webextract.browser.chromium import launch
from scrapy_webextract.browser.turns import Turns, _processor_times


class Browser:
    """Its one process is busy for a share of the time."""

    def __init__(self, load):
        self.load, self.looks = load, 0

    async def send(self, method):
        self.looks += 1
        if self.load is None:
            raise ConnectionError
        return {"processInfo": [{"id": 1, "cpuTime": self.load * time.monotonic()}]}


@pytest.mark.parametrize(("load", "looks"), [(0, 2), (1, 5), (None, 1)], ids=["waiting", "in a loop", "dead"])
def test_a_page_that_never_ends_gives_up_its_turn(load, looks):
    async def run():
        turns = Turns(cores=1)
        async with turns.take(browser) as end_turn_after:
            end_turn_after(0.01)
            async with asyncio.timeout(60), turns.take(browser):
                return browser.looks

    browser = Browser(load)
    assert asyncio.run(run()) == looks


def test_chromium_tells_its_processor_time():
    async def run():
        async with launch(Settings()) as browser:
            await browser.new_page()
            return await _processor_times(await browser.new_browser_cdp_session())

    assert 0 < sum(asyncio.run(run()).values()) < 60
