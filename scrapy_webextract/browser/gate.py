"""The proxy on loopback through which a browser context reaches the network.

Being the only way out, it holds for every kind of request (scripts, workers, WebSockets, redirects), and it connects
to the very address that it checked, so a name cannot resolve to something else in between.
"""

import asyncio
import socket
from asyncio import StreamReader, StreamWriter
from base64 import b64encode
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import SplitResult, unquote, urlsplit
from urllib.request import getproxies, proxy_bypass

_PORTS = {"http": 80, "https": 443}
_CHUNK = 1 << 18


@dataclass(frozen=True)
class Proxy:
    url: str
    authorization: bytes | None = None

    @classmethod
    def from_url(cls, url: str) -> "Proxy":
        url = url if "://" in url else f"http://{url}"
        parts = urlsplit(url)
        login = f"{unquote(parts.username or '')}:{unquote(parts.password or '')}".encode()
        return cls(url, b"Basic " + b64encode(login) if parts.username else None)


def environment_proxy(scheme: str, host: str) -> Proxy | None:
    url = getproxies().get(scheme)
    return Proxy.from_url(url) if url and not proxy_bypass(host) else None


@dataclass(frozen=True)
class Rules:
    offline: bool = False
    allow_private: bool = False
    proxy_for: Callable[[str, str], Proxy | None] = environment_proxy  # by scheme and host
    max_bytes: int = 0  # that one connection may bring in; 0 is no limit


def is_public(address: str) -> bool:
    parsed = ip_address(address)
    parsed = getattr(parsed, "ipv4_mapped", None) or parsed
    return parsed.is_global and not parsed.is_multicast


def is_local_name(host: str) -> bool:
    """Whether a host is private on its face, with no look-up."""
    try:
        return not is_public(host)
    except ValueError:
        host = host.rstrip(".")
        return "." not in host or host.endswith((".localhost", ".local", ".internal"))


async def resolve(host: str) -> list[str]:
    with suppress(ValueError):
        return [str(ip_address(host))]
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return [str(entry[4][0]) for entry in found]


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
        with suppress(OSError, EOFError, ValueError, asyncio.LimitOverrunError):
            head = _Head(await browser.readuntil(b"\r\n\r\n"))
            rules = self._rules
            if rules.offline:
                return
            proxy = rules.proxy_for("https" if head.is_tunnel else "http", head.host)
            server, to_server = await _connect(head, proxy, rules.allow_private)
            with closing(to_server):
                if head.is_tunnel and not proxy:
                    to_browser.write(b"HTTP/1.1 200 OK\r\n\r\n")
                else:
                    to_server.write(head.forwarded(proxy))
                # A plain request has its connection to itself: the next may be meant for another host.
                upward = _pipe(browser, to_server, None if head.is_tunnel else head.length)
                pipes = [*map(asyncio.create_task, (upward, _pipe(server, to_browser, rules.max_bytes or None)))]
                try:
                    await asyncio.wait(pipes, return_when=asyncio.FIRST_COMPLETED)
                finally:
                    for pipe in pipes:
                        pipe.cancel()


class _Head:
    """The request line and headers that the browser sends to its proxy."""

    def __init__(self, raw: bytes) -> None:
        line, *lines = raw.decode("latin-1").rstrip("\r\n").split("\r\n")
        self.method, self.target, _ = line.split(" ")
        self.is_tunnel = self.method == "CONNECT"
        self.host, self.port = _endpoint(urlsplit(f"//{self.target}" if self.is_tunnel else self.target))
        named = [(line.partition(":")[0].lower(), line) for line in lines]
        self.headers = [line for name, line in named if name not in ("connection", "proxy-connection")]
        self.length = next((int(line.partition(":")[2]) for name, line in named if name == "content-length"), 0)

    def forwarded(self, proxy: Proxy | None) -> bytes:
        target = self.target if proxy else "/" + self.target.split("/", 3)[-1]
        lines = [f"{self.method} {target} HTTP/1.1", *self.headers]
        if not self.is_tunnel:
            lines.append("Connection: close")
        if proxy and proxy.authorization:
            lines.append(f"Proxy-Authorization: {proxy.authorization.decode('latin-1')}")
        return "\r\n".join([*lines, "", ""]).encode("latin-1")


def _endpoint(url: SplitResult) -> tuple[str, int]:
    port = url.port or _PORTS.get(url.scheme)
    if not url.hostname or not port:
        raise ValueError("no host and port")
    return url.hostname, port


async def _connect(head: _Head, proxy: Proxy | None, allow_private: bool) -> tuple[StreamReader, StreamWriter]:
    if proxy:
        # The proxy resolves names, and nothing here may: a look-up would be traffic behind its back.
        parts = urlsplit(proxy.url)
        if parts.scheme not in _PORTS or (is_local_name(head.host) and not allow_private):
            raise PermissionError(head.host)
        return await asyncio.open_connection(*_endpoint(parts), ssl=parts.scheme == "https", limit=_CHUNK)
    for address in await resolve(head.host):
        if allow_private or is_public(address):
            with suppress(OSError):
                return await asyncio.open_connection(address, head.port, limit=_CHUNK)
    raise ConnectionError(head.host)


async def _pipe(source: StreamReader, sink: StreamWriter, limit: int | None) -> None:
    """Copies until the source ends or passes the limit."""
    total = 0
    with suppress(OSError):
        while chunk := await source.read(_CHUNK):
            total += len(chunk)
            if limit is not None and total > limit:
                return
            sink.write(chunk)
            await sink.drain()
