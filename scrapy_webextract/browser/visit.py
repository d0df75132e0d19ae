"""What the browser is asked to do with a page, and what comes of it."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from scrapy_webextract.core.page import Document
from scrapy_webextract.network import ProxyChoice, environment_proxy
from scrapy_webextract.settings import RenderTimeouts

Cookie = dict[str, Any]  # in Playwright's form


class BrowserError(Exception):
    """No browser could be started. The message says what to do."""


class RenderError(Exception):
    """One page could not be rendered. The message is a clause that says why."""


class StuckContextError(Exception):
    """An earlier page is holding a browser context up. The page that found it so is not at fault."""


@dataclass(frozen=True)
class NetworkRules:
    offline: bool = False
    allow_private: bool = False
    proxy_for: ProxyChoice = environment_proxy
    max_bytes: int = 0  # that one answer, or one encrypted connection, may bring in; 0 is no limit


@dataclass(frozen=True)
class Visit:
    """A document that has been downloaded already, and the terms on which it may load the rest."""

    url: str
    body: bytes
    content_type: str = "text/html; charset=utf-8"
    rules: NetworkRules = field(default_factory=NetworkRules)
    timeouts: RenderTimeouts = field(default_factory=RenderTimeouts)
    scripts: bool = True
    screenshot: bool = False
    session: Hashable = None  # pages share a cache and local storage only within one session
    cookies: Sequence[Cookie] = ()
    user_agent: str | None = None
    language: str | None = None
    own_headers: Mapping[str, str] = field(default_factory=dict)  # for requests to the page's own origin only


@dataclass(frozen=True)
class Rendered:
    document: Document  # with the rendered HTML and the capture
    screenshot: bytes | None = None  # PNG
    destination: str | None = None  # where the page tried to send the browser
    cookies: Sequence[Cookie] = ()  # as the page left them
    was_quiet: bool = True  # False if it was captured because the wait ran out
