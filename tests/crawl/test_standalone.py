import asyncio
import json
import re
import struct

from support.pages import TITLE, page
from support.server import Reply

from scrapy_webextract.browser.standalone import Renderer
from scrapy_webextract.core.page import Document, build_page


def render(*jobs, wait=20):
    async def run():
        async with Renderer(wait=wait, timeout=120) as renderer:
            return await asyncio.gather(*(renderer.render(document, **options) for document, options in jobs))

    return asyncio.run(run())


def title_block(rendered):
    return next(block for block in build_page(rendered.document).blocks if block.text == TITLE)


def test_layout_screenshots_and_offline(server):
    server.add("/a.css", Reply("h1 { font-size: 50px }", content_type="text/css"))
    html = page(head='<link rel="stylesheet" href="/a.css">', script="fetch('/data')")
    tall = page() + '<img src="/a.png" alt="A figure" width="600" height="3000">'
    styled, offline, nameless = render(
        (Document(server.url("/a"), html), {}),
        (Document(server.url("/a"), html.replace("/a.css", "/b.css").replace("/data", "/more")), {"offline": True}),
        (Document(None, tall + f"<script>fetch('{server.url('/private')}')</script>"), {"screenshot": True}),
    )
    assert (title_block(styled).font_size, title_block(styled).font_weight, styled.screenshot) == (50, 700, None)
    assert title_block(offline).font_size == 32
    assert sorted(hit.path for hit in server.hits if hit.path != "/favicon.ico") == ["/a.css", "/data"]

    assert nameless.document.url is None
    width, height = struct.unpack(">II", nameless.screenshot[16:24])
    assert (width, height > 3000) == (1280, True)
    [image] = [
        event for event in json.loads(nameless.document.capture) if isinstance(event, list) and event[1] == "img"
    ]
    assert image[3][2:] == [600, 3000]


def test_a_page_with_nothing_under_way_is_not_waited_for(server):
    """The wait is longer than the timeout, so any page that sat it out would fail."""
    scripts = ["", "probe('x')", "setTimeout(() => {}, 600_000)", "setInterval(() => document.title = Date.now(), 10)"]
    pages = render(*((Document(server.url(), page(script=script)), {}) for script in scripts), wait=1000)
    assert [title_block(rendered).text for rendered in pages] == [TITLE] * len(scripts)


def test_the_capture_marks_preformatted_text_and_keeps_srcset():
    html = (
        '<div style="white-space: pre-wrap; font-family: monospace"><b>a</b>\n  <i>b</i></div>'
        '<p><u>c</u>\n <s style="white-space: pre-wrap">d</s><img srcset="a.png 2x">'
    )
    [rendered] = render((Document(None, html), {"offline": True}))
    events = json.loads(rendered.document.capture)
    elements = {event[1]: event for event in events if isinstance(event, list) and event[0] == 1}
    assert {tag for tag, event in elements.items() if event[4] & 4} == {"div", "b", "i"}
    assert [event for event in events if isinstance(event, str)] == ["\n  ", " "]
    assert elements["img"][2] == {"srcset": "a.png 2x"}


STORES = "sessionStorage.seen = name = 'first'"
LOOPS_ON_LEAVING = "Event.prototype.stopImmediatePropagation = () => {}; onpagehide = () => { for (;;) {} }"
LOOPS_WHEN_EMPTIED = "new MutationObserver(() => { while (!document.body) {} }).observe(document, {childList: true})"


def test_what_a_page_leaves_behind_does_not_touch_the_next(server, other_server):
    same, other = server.url("/a"), other_server.url("/a")
    turns = [(STORES, same), (STORES, f"{same}#part"), (LOOPS_ON_LEAVING, same), (LOOPS_ON_LEAVING, other)]
    turns.append((LOOPS_WHEN_EMPTIED, same))
    looking = page(script="probe(`[${sessionStorage.length}${name}${location.hash}]`)")
    documents = [one for script, url in turns for one in (Document(same, page(script=script)), Document(url, looking))]

    async def run():
        async with Renderer(pages=1, wait=20, timeout=120) as renderer:
            return [await renderer.render(document) for document in documents][1::2]

    seen = [re.search(r'id="probe">(.*?)<', rendered.document.html)[1] for rendered in asyncio.run(run())]
    assert seen == ["[0]", "[0#part]", "[0]", "[0]", "[0]"]
