"""Finding Chromium, the options it is started with, and what to say when it does not start."""

import os
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

# The headless shell first: it is the cheapest.
_NAMES = ("chromium-headless-shell", "chrome-headless-shell", "chromium", "chromium-browser", "google-chrome")
_FLAGS = (
    "--blink-settings=imagesEnabled=false",
    "--disable-remote-fonts",
    "--js-flags=--max-old-space-size=1024",  # MB; a page that wants more crashes, alone
    "--renderer-process-limit=1",  # a lane's pages reuse its process; lanes never share one
    "--block-new-web-contents",
    # Everything leaves through the gate: no name look-ups and no UDP of the browser's own.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
)
_DO_WITHOUT = 'To do without a browser, set WEBEXTRACT_RENDER = "never".'


class BrowserError(Exception):
    """No browser could be started. The message says what to do."""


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
            "chromium_sandbox": self.sandbox and os.geteuid() != 0,  # Chromium has no sandbox for root
            **given,
            "executable_path": None if "channel" in given and not self.executable else executable,
            "args": [*_FLAGS, *given.get("args", ())],
            "handle_sigint": False,  # after Ctrl-C the crawl finishes its pages, and closes the browser itself
        }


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


def _first_line(text: str) -> str:
    return text.partition("\n")[0].removeprefix("BrowserType.launch: ")
