"""Reading a page's tree and layout, in a world of its own, where the page cannot have changed the built-ins."""

from base64 import b64decode
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

from playwright.async_api import Error, Page

from scrapy_webextract.browser.visit import RenderError

Send = Callable[..., Awaitable[dict[str, Any]]]  # a DevTools method and its parameters

_READ, _CAPTURE = (Path(__file__).with_name(name).read_text(encoding="utf-8") for name in ("read.js", "capture.js"))
_WORLD = "webextract"  # without a name, each is a new one, and the tab sets them all up for every later page
_BLOB_PART = 4 << 20  # bytes


async def capture_with_html(send: Send, limit: int) -> tuple[str, str]:
    """Raises RenderError if the HTML is longer than the limit."""
    capture, _, html = (await _read_blob(send, f"({_READ})({_CAPTURE}, {limit})")).partition("\n")
    return capture, html


async def capture_open_page(page: Page) -> str:
    """Leaves the page as it is."""
    try:
        session = await page.context.new_cdp_session(page)
    except Error:  # Firefox and WebKit
        return str(await page.evaluate(f"({_CAPTURE})()"))
    capture = await _read_blob(session.send, f"new Blob([({_CAPTURE})()])")
    await session.detach()
    return capture


async def _read_blob(send: Send, expression: str) -> str:
    frame = (await send("Page.getFrameTree"))["frameTree"]["frame"]
    if not frame["url"].startswith(("http:", "https:")):
        raise RenderError("it replaced itself with an empty page")
    world = await send("Page.createIsolatedWorld", {"frameId": frame["id"], "worldName": _WORLD})
    call = {"expression": expression, "contextId": world["executionContextId"]}
    result = (await send("Runtime.evaluate", call))["result"]
    if result.get("className") != "Blob":
        raise RenderError(result.get("value", "it could not be captured"))
    handle = "blob:" + (await send("IO.resolveBlob", {"objectId": result["objectId"]}))["uuid"]
    content = bytearray()
    while True:
        part = await send("IO.read", {"handle": handle, "size": _BLOB_PART})
        content += b64decode(part["data"]) if part.get("base64Encoded") else part["data"].encode()
        if part["eof"]:
            await send("IO.close", {"handle": handle})
            return content.decode()
