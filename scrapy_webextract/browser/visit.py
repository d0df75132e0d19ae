"""What the browser is asked to do with a page, and what comes of it."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from scrapy_webextract.browser.network import Rules
from scrapy_webextract.core.page import Document

Cookie = dict[str, Any]  # in Playwright's form


class RenderError(Exception):
    """One page could not be rendered. The message is a clause that says why."""


@dataclass(frozen=True)
class Patience:
    """In seconds."""

    wait: float = 5.0  # for a parsed page to load and fall quiet; then it is captured as it stands
    timeout: float = 30.0  # for the whole of a page; then it is given up


@dataclass(frozen=True)
class Visit:
    """A document that has been downloaded already, and the terms on which it may load the rest."""

    url: str
    body: bytes
    content_type: str = "text/html; charset=utf-8"
    rules: Rules = field(default_factory=Rules)
    patience: Patience = field(default_factory=Patience)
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
