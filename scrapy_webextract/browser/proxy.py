"""The proxy on loopback through which a browser context reaches the network.

Being the only way out, it holds for every kind of request (scripts, workers, WebSockets, redirects), and it connects
to the very address that it checked, so a name cannot resolve to something else in between.
"""

import asyncio
import secrets
from asyncio import StreamReader, StreamWriter
from base64 import b64encode
from contextlib import ExitStack, closing, suppress
from http import HTTPStatus
from typing import NamedTuple
from urllib.parse import SplitResult, urlsplit

import h11

from scrapy_webextract.browser.visit import NetworkRules
from scrapy_webextract.network import Proxy, is_local_name, is_public, resolve

LOGIN_URL = "http://webextract.invalid/"  # answered by the proxy itself, while it is shut
_PORTS = {"http": 80, "https": 443}
_CHUNK = 1 << 18  # bytes; also the most that a head may have
_FOR_THIS_HOP = (b"connection", b"proxy-connection", b"proxy-authorization")
_SHUT = NetworkRules(offline=True)


class LoopbackProxy:
    """Serves only whoever has its password, and only between `admit` and `shut`."""

    username = "browser"

    def __init__(self) -> None:
        self.password = secrets.token_urlsafe()
        self.has_met_browser = False
        self._authorization = b"Basic " + b64encode(f"{self.username}:{self.password}".encode())
        self._rules = _SHUT
        self._connections: set[asyncio.Task[None]] = set()
        self._server: asyncio.Server | None = None

    async def start(self) -> str:
        """Returns the proxy's URL."""
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", 0, limit=_CHUNK)
        return f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"

    def admit(self, rules: NetworkRules) -> None:
        self._rules = rules

    def shut(self) -> None:
        self._rules = _SHUT
        self.hang_up()

    def hang_up(self) -> None:
        """Fails the requests that are under way."""
        for connection in self._connections:
            connection.cancel()

    def close(self) -> None:
        self.shut()
        if self._server:
            self._server.close()

    def _accept(self, reader: StreamReader, writer: StreamWriter) -> None:
        connection = asyncio.create_task(self._serve(_Peer(h11.SERVER, reader, writer)))
        self._connections.add(connection)
        connection.add_done_callback(self._connections.discard)
        connection.add_done_callback(lambda _: writer.close())

    async def _serve(self, browser: "_Peer") -> None:
        # Whatever goes wrong, the browser sees its connection close, and the request fails as on any network.
        with suppress(OSError, ValueError, h11.ProtocolError), ExitStack() as in_use:
            server, connected_to = None, None
            # The browser sends plain requests for any host over one connection, one after another.
            while isinstance(request := await browser.receive(), h11.Request):
                authorization = dict(request.headers).get(b"proxy-authorization", b"")
                if not secrets.compare_digest(authorization, self._authorization):
                    challenge = ("Proxy-Authenticate", 'Basic realm="webextract"')
                    await browser.answer(HTTPStatus.PROXY_AUTHENTICATION_REQUIRED, challenge)
                    return
                self.has_met_browser = True
                if (rules := self._rules).offline:
                    if request.target == LOGIN_URL.encode():
                        await browser.answer(HTTPStatus.NO_CONTENT)
                    return
                destination = _Destination.of(request)
                proxy = rules.proxy_for(destination.scheme, destination.host)
                if server is None or destination != connected_to or not server.is_reusable():
                    in_use.close()
                    server = in_use.enter_context(closing(await _connect(destination, proxy, rules)))
                    connected_to = destination
                if request.method == b"CONNECT":
                    await _tunnel(request, browser, server, proxy, rules.max_bytes)
                    return
                await _exchange(request, browser, server, proxy, rules.max_bytes)
                browser.http.start_next_cycle()


class _Destination(NamedTuple):
    scheme: str
    host: str
    port: int

    @classmethod
    def of(cls, request: h11.Request) -> "_Destination":
        target = request.target.decode("latin-1")
        if request.method == b"CONNECT":
            return cls("https", *_endpoint(urlsplit(f"//{target}")))
        return cls("http", *_endpoint(urlsplit(target)))


class _Peer:
    """One end of an HTTP connection."""

    def __init__(self, role: type[h11.CLIENT | h11.SERVER], reader: StreamReader, writer: StreamWriter) -> None:
        self.http = h11.Connection(role, _CHUNK)
        self.reader, self.writer = reader, writer

    async def receive(self) -> object:
        while (event := self.http.next_event()) is h11.NEED_DATA:
            self.http.receive_data(await self.reader.read(_CHUNK))
        return event

    async def send(self, event: h11.Event) -> None:
        self.writer.write(self.http.send(event) or b"")
        await self.writer.drain()

    async def answer(self, status: int, *headers: tuple[str, str]) -> None:
        await self.send(
            h11.Response(status_code=status, headers=[*headers, ("Content-Length", "0"), ("Connection", "close")])
        )

    def is_reusable(self) -> bool:
        with suppress(h11.LocalProtocolError):
            self.http.start_next_cycle()
            return not self.reader.at_eof()
        return False

    def close(self) -> None:
        self.writer.transport.abort()


async def _exchange(request: h11.Request, browser: _Peer, server: _Peer, proxy: Proxy | None, max_bytes: int) -> None:
    await server.send(_forwarded(request, proxy))
    await _relay_body(browser, server, 0)
    response = await _final_response(server)
    await browser.send(h11.Response(status_code=response.status_code, headers=_end_to_end(response)))
    await _relay_body(server, browser, max_bytes)


async def _relay_body(source: _Peer, sink: _Peer, max_bytes: int) -> None:
    size = 0
    while isinstance(event := await source.receive(), h11.Data):
        size = _counted(size, event.data, max_bytes)
        await sink.send(event)
    await sink.send(h11.EndOfMessage())


async def _final_response(server: _Peer) -> h11.Response:
    while isinstance(response := await server.receive(), h11.InformationalResponse):
        pass
    # Passed on, a 407 would make the browser forget our password.
    if not isinstance(response, h11.Response) or response.status_code == HTTPStatus.PROXY_AUTHENTICATION_REQUIRED:
        raise ConnectionError
    return response


async def _tunnel(request: h11.Request, browser: _Peer, server: _Peer, proxy: Proxy | None, max_bytes: int) -> None:
    if proxy:
        await server.send(_forwarded(request, proxy))
        await server.send(h11.EndOfMessage())
        if (await _final_response(server)).status_code >= HTTPStatus.MULTIPLE_CHOICES:
            raise ConnectionError
    await browser.send(h11.Response(status_code=HTTPStatus.OK, headers=[]))
    pipes = [asyncio.create_task(_pipe(browser, server, 0)), asyncio.create_task(_pipe(server, browser, max_bytes))]
    try:
        await asyncio.wait(pipes, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for pipe in pipes:
            pipe.cancel()


async def _pipe(source: _Peer, sink: _Peer, max_bytes: int) -> None:
    with suppress(OSError):
        size, chunk = 0, source.http.trailing_data[0] or await source.reader.read(_CHUNK)
        while chunk:
            size = _counted(size, chunk, max_bytes)
            sink.writer.write(chunk)
            await sink.writer.drain()
            chunk = await source.reader.read(_CHUNK)


def _counted(size: int, chunk: bytes, max_bytes: int) -> int:
    if 0 < max_bytes < size + len(chunk):
        raise ConnectionAbortedError
    return size + len(chunk)


def _forwarded(request: h11.Request, proxy: Proxy | None) -> h11.Request:
    headers = _end_to_end(request)
    if proxy and proxy.authorization:
        headers.append((b"Proxy-Authorization", proxy.authorization))
    target = request.target if proxy else b"/" + request.target.split(b"/", 3)[-1]
    return h11.Request(method=request.method, target=target, headers=headers)


def _end_to_end(message: h11.Request | h11.Response) -> list[tuple[bytes, bytes]]:
    return [(name, value) for name, value in message.headers.raw_items() if name.lower() not in _FOR_THIS_HOP]


def _endpoint(url: SplitResult) -> tuple[str, int]:
    port = url.port or _PORTS.get(url.scheme)
    if not url.hostname or not port:
        raise ValueError("no host and port")
    return url.hostname, port


async def _connect(destination: _Destination, proxy: Proxy | None, rules: NetworkRules) -> _Peer:
    if proxy:
        # The proxy resolves names, and nothing here may: a look-up would be traffic behind its back.
        parts = urlsplit(proxy.url)
        if parts.scheme not in _PORTS or (is_local_name(destination.host) and not rules.allow_private):
            raise PermissionError(destination.host)
        streams = await asyncio.open_connection(*_endpoint(parts), ssl=parts.scheme == "https", limit=_CHUNK)
        return _Peer(h11.CLIENT, *streams)
    for address in await resolve(destination.host):
        if rules.allow_private or is_public(address):
            with suppress(OSError):
                return _Peer(h11.CLIENT, *await asyncio.open_connection(address, destination.port, limit=_CHUNK))
    raise ConnectionError(destination.host)
