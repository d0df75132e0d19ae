"""The browser's proxy on loopback."""

import asyncio
from base64 import b64encode
from urllib.parse import urlsplit

from support.pages import page
from support.server import Reply

from scrapy_webextract.browser.proxy import LoopbackProxy
from scrapy_webextract.browser.standalone import Renderer
from scrapy_webextract.browser.visit import NetworkRules
from scrapy_webextract.core.page import Document
from scrapy_webextract.network import Proxy


def test_only_whoever_has_the_password_is_served(server):
    server.add("http://journal.example/a", "Hello")
    upstream = Proxy.from_url(f"http://reader:word@127.0.0.1:{server.port}")

    async def status(port, line, password):
        login = f"Proxy-Authorization: Basic {b64encode(f'browser:{password}'.encode()).decode()}\r\n" * bool(password)
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        writer.write(f"{line} HTTP/1.1\r\nHost: journal.example\r\n{login}\r\n".encode())
        answer = await reader.readline()
        writer.close()
        return int(answer.split()[1])

    async def statuses():
        proxy = LoopbackProxy()
        port = urlsplit(await proxy.start()).port
        proxy.admit(NetworkRules(proxy_for=lambda *_: upstream))
        get, connect = "GET http://journal.example/a", "CONNECT journal.example:443"
        tries = [(get, None), (get, "guess"), (connect, None), (get, proxy.password)]
        found = [await status(port, *one) for one in tries]
        proxy.close()
        return found

    assert asyncio.run(statuses()) == [407, 407, 407, 200]
    [hit] = server.hits
    assert hit.headers.get_all("Proxy-Authorization") == [upstream.authorization.decode()]


def test_pages_share_a_cache_and_no_server_learns_or_spoils_the_password(server):
    def chunked(hit):
        head = b"HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n"
        hit.handler.wfile.write(head + b"7\r\nprobe('\r\n3\r\nb')\r\n0\r\n\r\n")

    server.pages = {
        "/kept.js": Reply("probe('a')", content_type="text/javascript", headers={"Cache-Control": "max-age=600"}),
        "/chunked.js": chunked,
        "/unframed.js": Reply("probe('c')", headers={"Content-Length": None, "Connection": "close"}),
        "/challenge.js": Reply("", 407, headers={"Proxy-Authenticate": 'Basic realm="webextract"'}),
    }
    html = page(script=";") + "".join(f'<script src="{path}"></script>' for path in server.pages)

    async def render_twice():
        async with Renderer(pages=1, wait=20, timeout=120) as renderer:
            return [await renderer.render(Document(server.url("/a"), html)) for _ in range(2)]

    assert ['id="probe">abc<' in rendered.document.html for rendered in asyncio.run(render_twice())] == [True] * 2
    assert len(server.hits_on("/kept.js")) == 1
    assert {hit.headers["Proxy-Authorization"] for hit in server.hits} == {None}
