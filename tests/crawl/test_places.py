"""The number of extraction workers follows the queue."""

import asyncio

from scrapy_webextract.workers.places import Places


async def most_at_once(places, tasks, until):
    """Each task holds its place until that many are held, or for one turn of the loop if that is 1."""
    held, most, enough = 0, 0, asyncio.Event()

    async def work():
        nonlocal held, most
        async with places.take():
            held += 1
            most = max(most, held)
            if held >= until:
                enough.set()
            await enough.wait()
            await asyncio.sleep(0)
            held -= 1

    await asyncio.wait_for(asyncio.gather(*(work() for _ in range(tasks))), 30)
    return most


def test_a_queue_that_empties_in_time_is_served_by_one():
    assert asyncio.run(most_at_once(Places(4, patience=60), tasks=20, until=1)) == 1


def test_a_lasting_queue_gets_all_places_and_no_more():
    assert asyncio.run(most_at_once(Places(5, patience=0.01), tasks=20, until=5)) == 5


def test_time_without_a_queue_adds_no_place():
    async def after_a_pause():
        places = Places(4, patience=0.5)
        async with places.take():
            await asyncio.sleep(0.7)
        return await most_at_once(places, tasks=20, until=1)

    assert asyncio.run(after_a_pause()) == 1
