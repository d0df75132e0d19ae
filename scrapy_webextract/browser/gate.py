"""The proxy on loopback through which a browser context reaches the network.

Being the only way out, it holds for every kind of request (scripts, workers, WebSockets, redirects), and it connects
to the very address that it checked, so a name cannot resolve to something else in between.
"""

import asyncio
import math
from asyncio import StreamReader, StreamWriter
from contextlib import ExitStack, suppress
from urllib.parse import SplitResult, urlsplit

from scrapy_webextract.browser.visit import NetworkRules as Rules
from scrapy_webextract.network import Proxy, is_local_name, is_public, resolve

_PORTS = {"http": 80, "https": 443}
_CHUNK = 1 << 18


class Gate:
    """Shut, but for the time between `admit` and `shut`."""

    def __init__(self) -> None:
        self._rules = Rules(offline=True)
        self._relays: set[asyncio.Task[None]] = set()
        self._server: asyncio.Server | None = None

    async def start(self) -> str:
        """Returns the proxy's URL."""
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", 0, limit=_CHUNK)
        return f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"

    def admit(self, rules: Rules) -> None:
        self._rules = rules

    def shut(self) -> None:
        self._rules = Rules(offline=True)
        self.hang_up()

    def hang_up(self) -> None:
        """Fails the requests that are under way."""
        for relay in self._relays:
            relay.cancel()

    def close(self) -> None:
        self.shut()
        if self._server:
            self._server.close()

    def _accept(self, reader: StreamReader, writer: StreamWriter) -> None:
        relay = asyncio.create_task(self._relay(reader, writer))
        self._relays.add(relay)
        relay.add_done_callback(self._relays.discard)
        relay.add_done_callback(lambda _: writer.close())

    async def _relay(self, browser: StreamReader, to_browser: StreamWriter) -> None:
        # Whatever goes wrong, the browser sees its connection close, and the request fails as on any network.
        with suppress(OSError, EOFError, ValueError, asyncio.LimitOverrunError), ExitStack() as in_use:
            line = None
            while not self._rules.offline:
                head = _Head(await browser.readuntil(b"\r\n\r\n"))
                # The browser sends plain requests for any host over one connection, one after another.
                if line is None or line.destination != head.destination:
                    in_use.close()
                    line = _Line(head, self._rules, await _connect(head, self._rules), to_browser)
                    in_use.callback(line.close)
                await line.send(head, browser)


class _Line:
    """A connection to a server or a proxy. What comes in goes to the browser as it is."""

    def __init__(
        self, head: "_Head", rules: Rules, server: tuple[StreamReader, StreamWriter], to_browser: StreamWriter
    ) -> None:
        self.destination = head.destination
        self._proxy = rules.proxy_for(head.scheme, head.host)
        self._max_bytes = rules.max_bytes
        self._received = 0
        self._server, self._to_server = server
        self._to_browser = to_browser
        self._receiving = asyncio.create_task(self._receive())

    async def send(self, head: "_Head", browser: StreamReader) -> None:
        """One request with its body, or all that goes into a tunnel."""
        self._received = 0
        if head.is_tunnel and not self._proxy:
            self._to_browser.write(b"HTTP/1.1 200 OK\r\n\r\n")
        else:
            self._to_server.write(head.forwarded(self._proxy))
        left = math.inf if head.is_tunnel else head.length
        while left > 0 and (chunk := await browser.read(int(min(left, _CHUNK)))):
            left -= len(chunk)
            self._to_server.write(chunk)
            await self._to_server.drain()

    def close(self) -> None:
        self._receiving.cancel()
        self._to_server.transport.abort()

    async def _receive(self) -> None:
        with suppress(OSError):
            while chunk := await self._server.read(_CHUNK):
                self._received += len(chunk)
                if 0 < self._max_bytes < self._received:
                    break
                self._to_browser.write(chunk)
                await self._to_browser.drain()
        self._to_browser.close()


class _Head:
    """The request line and headers that the browser sends to its proxy."""

    def __init__(self, raw: bytes) -> None:
        line, *lines = raw.decode("latin-1").rstrip("\r\n").split("\r\n")
        self.method, self.target, _ = line.split(" ")
        self.is_tunnel = self.method == "CONNECT"
        self.host, self.port = _endpoint(urlsplit(f"//{self.target}" if self.is_tunnel else self.target))
        self.scheme = "https" if self.is_tunnel else "http"
        self.destination = (self.scheme, self.host, self.port)
        named = [(line.partition(":")[0].lower(), line) for line in lines]
        self.headers = [line for name, line in named if name not in ("connection", "proxy-connection")]
        self.length = next((int(line.partition(":")[2]) for name, line in named if name == "content-length"), 0)

    def forwarded(self, proxy: Proxy | None) -> bytes:
        target = self.target if proxy else "/" + self.target.split("/", 3)[-1]
        lines = [f"{self.method} {target} HTTP/1.1", *self.headers]
        if proxy and proxy.authorization:
            lines.append(f"Proxy-Authorization: {proxy.authorization.decode('latin-1')}")
        return "\r\n".join([*lines, "", ""]).encode("latin-1")


def _endpoint(url: SplitResult) -> tuple[str, int]:
    port = url.port or _PORTS.get(url.scheme)
    if not url.hostname or not port:
        raise ValueError("no host and port")
    return url.hostname, port


async def _connect(head: _Head, rules: Rules) -> tuple[StreamReader, StreamWriter]:
    if proxy := rules.proxy_for(head.scheme, head.host):
        # The proxy resolves names, and nothing here may: a look-up would be traffic behind its back.
        parts = urlsplit(proxy.url)
        if parts.scheme not in _PORTS or (is_local_name(head.host) and not rules.allow_private):
            raise PermissionError(head.host)
        return await asyncio.open_connection(*_endpoint(parts), ssl=parts.scheme == "https", limit=_CHUNK)
    for address in await resolve(head.host):
        if rules.allow_private or is_public(address):
            with suppress(OSError):
                return await asyncio.open_connection(address, head.port, limit=_CHUNK)
    raise ConnectionError(head.host)
