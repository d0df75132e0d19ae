"""Finding and launching Chromium, and what to say when it does not start."""

import asyncio
import os
import shutil
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from typing import Any, Self

from playwright.async_api import Browser
from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object
from scrapy_playwright.handler import Config as PlaywrightConfig
from scrapy_playwright.provider import PlaywrightBrowserProvider

from scrapy_webextract.browser.visit import BrowserError

GRACE = 10  # seconds for a browser to do as it is told before it counts as dead
# The headless shell first: it is the cheapest.
_NAMES = ("chromium-headless-shell", "chrome-headless-shell", "chromium", "chromium-browser", "google-chrome")
_FLAGS = (
    "--blink-settings=imagesEnabled=false",
    "--disable-remote-fonts",
    "--js-flags=--max-old-space-size=1024",  # MB; a page that wants more crashes, alone
    "--renderer-process-limit=1",  # a context's pages reuse its process; contexts never share one
    # A tab's pages reuse its frame and compositor. The second is Playwright's own, which this would replace.
    "--enable-features=RenderDocument:level/crashed-frame,CDPScreenshotNewSurface",
    "--block-new-web-contents",
    # Everything leaves through our proxy: no name look-ups and no UDP of the browser's own.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
)
_DO_WITHOUT = 'To do without a browser, set WEBEXTRACT_RENDER = "never".'


@dataclass(frozen=True)
class Chromium:
    executable: str | None = None  # None: one on PATH, else Playwright's own
    sandbox: bool = True

    @classmethod
    def configured(cls, settings: Mapping[Any, Any]) -> Self:
        """From settings, and else from environment variables of the same names."""

        def read(name: str) -> Any:
            return os.environ.get(name) if settings.get(name) is None else settings[name]

        executable = read("WEBEXTRACT_BROWSER")
        sandbox = str(read("WEBEXTRACT_BROWSER_SANDBOX")).lower() not in ("0", "false")
        return cls(str(executable) if executable else None, sandbox)

    def launch_options(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Playwright's launch options: the user's, on top of ours."""
        executable: str | None
        if self.executable:
            executable = shutil.which(self.executable) or self.executable
        else:
            executable = given.get("executable_path") or next(filter(None, map(shutil.which, _NAMES)), None)
        return {
            "chromium_sandbox": self.sandbox and not _is_root(),  # for whom Chromium has none
            **given,
            "executable_path": None if "channel" in given and not self.executable else executable,
            "args": [*_FLAGS, *given.get("args", ())],
            "handle_sigint": False,  # after Ctrl-C the crawl finishes its pages, and closes the browser itself
        }


@asynccontextmanager
async def launch(settings: BaseSettings) -> AsyncIterator[Browser]:
    """Through scrapy-playwright, with its launch options and browser provider."""
    given = PlaywrightConfig.from_settings(settings)
    # Always a local Chromium: its proxy listens on this machine's loopback.
    options = Chromium.configured(settings).launch_options(given.launch_options)
    config = replace(given, browser_type_name="chromium", cdp_url=None, connect_url=None, launch_options=options)
    provider = load_object(settings.get("PLAYWRIGHT_BROWSER_PROVIDER") or PlaywrightBrowserProvider)(config)
    await provider.start()
    try:
        browser = await provider.launch_browser()
        try:
            yield browser
        finally:
            await asyncio.wait_for(browser.close(), GRACE)  # if it hangs, stopping the driver kills it
    finally:
        await provider.close()


def launch_failure(error: Exception) -> BrowserError:
    said = str(error)
    if "executable doesn't exist" in said.lower():
        return BrowserError(
            f"No Chromium was found to render pages with ({_first_line(said)}). Install one (`playwright install "
            "--only-shell chromium`, or on Debian `apt install chromium-headless-shell`), or set WEBEXTRACT_BROWSER "
            f"to its path. {_DO_WITHOUT}"
        )
    if "sandbox" in said.lower().replace("--no-sandbox", ""):
        return BrowserError(
            "Chromium's sandbox cannot start: it needs unprivileged user namespaces, which containers and some "
            "systems forbid, or its helper (on Debian, `apt install chromium-sandbox`). Provide one of them, or, if "
            f"the crawl is isolated in another way, set WEBEXTRACT_BROWSER_SANDBOX = False. {_DO_WITHOUT}"
        )
    return BrowserError(
        f"Chromium did not start ({_first_line(said)}). Set WEBEXTRACT_BROWSER to one that does. {_DO_WITHOUT}"
    )


def _is_root() -> bool:
    return hasattr(os, "geteuid") and os.geteuid() == 0


def _first_line(text: str) -> str:
    return text.partition("\n")[0].removeprefix("BrowserType.launch: ")
