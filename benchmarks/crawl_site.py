"""Saved pages as a site on loopback, with stand-ins for the stylesheets, scripts and images that they name."""

import gzip
import hashlib
import json
import random
import struct
import sys
import threading
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from lxml import html as lxml_html

Answer = tuple[int, str, bytes]  # status, content type, body
HTML = "text/html; charset=utf-8"
_STYLE_RULES = 600  # 60 KB
_SCRIPT_FUNCTIONS = (330, 110, 55, 55)  # 90, 30 and 15 KB, in turns


@contextmanager
def serving(answer: Callable[[str], Answer | None]) -> Iterator[str]:
    """Yields the server's origin. `answer` takes a path; None closes the connection."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self) -> None:
            if (found := answer(self.path)) is None:
                self.close_connection = True
                return
            status, content_type, body = found
            self.send_response(status)
            self.send_header("Content-Type", content_type)
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Cache-Control", "max-age=3600" if self.path.startswith("/assets/") else "no-cache")
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: object) -> None:
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 256

        def handle_error(self, request: object, client_address: object) -> None:
            if not isinstance(sys.exception(), OSError):  # clients do hang up
                super().handle_error(request, client_address)  # type: ignore[arg-type]

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()


def read_sites(folder: Path, count: int) -> list[list[str]]:
    """The HTML of each page of the sites that have the most, in a fixed shuffle."""
    files = defaultdict(list)
    for line in map(json.loads, (folder / "gold.jsonl").read_bytes().splitlines()):
        files[line["site"]].append(folder / "pages" / f"{line['id']}.html.gz")
    largest = sorted(files, key=lambda site: (-len(files[site]), _digest(site)))[:count]
    return [
        [gzip.decompress(file.read_bytes()).decode() for file in files[site]] for site in sorted(largest, key=_digest)
    ]


class Site:
    """Pages keep their own inline scripts and styles. What they load is shared among them, as it was."""

    def __init__(self) -> None:
        self._files: dict[str, Answer] = {}

    def answer(self, path: str) -> Answer:
        return self._files.get(path.partition("?")[0], (404, HTML, b""))

    def add(self, path: str, html: str, built_by_scripts: bool = False) -> None:
        root = lxml_html.document_fromstring(html.encode(), lxml_html.HTMLParser(encoding="utf-8"))
        for element in root.xpath("//base | //iframe | //source | //meta[@http-equiv]"):
            element.drop_tree()
        classes = sorted({name for names in root.xpath("//@class") for name in names.split() if name.isidentifier()})
        for link in root.xpath("//link[@href]"):
            if "stylesheet" in link.get("rel", "").lower():
                self._stand_in(link, "href", "text/css", _stylesheet(tuple(classes)))
            elif link.get("rel", "").lower() not in ("canonical", "alternate"):
                link.drop_tree()
        for number, script in enumerate(root.xpath("//script[@src]")):
            source = _script(_SCRIPT_FUNCTIONS[number % len(_SCRIPT_FUNCTIONS)])
            self._stand_in(script, "src", "text/javascript", source)
        for image in root.xpath("//img[@src]"):
            self._stand_in(image, "src", "image/png", _image())
        if built_by_scripts:
            self._hollow_out(root, path)
        self._files[path] = (200, HTML, lxml_html.tostring(root.getroottree(), encoding="utf-8"))

    def _stand_in(self, element: lxml_html.HtmlElement, attribute: str, kind: str, body: bytes) -> None:
        path = f"/assets/{_digest(kind + element.get(attribute))}"
        # No two files are alike, so that no cache can take one for another.
        self._files.setdefault(path, (200, kind, body + f"/*{path}*/".encode()))
        element.set(attribute, path)
        for name in ("srcset", "integrity"):
            element.attrib.pop(name, None)

    def _hollow_out(self, root: lxml_html.HtmlElement, path: str) -> None:
        """Leaves a shell, and a script that puts the page's body into it."""
        scripts = root.body.xpath(".//script[@src]")
        for element in root.xpath("//meta | //body//script"):
            element.drop_tree()
        source = f"document.body.outerHTML = {json.dumps(lxml_html.tostring(root.body, encoding='unicode'))}"
        self._files[f"{path}.js"] = (200, "text/javascript", source.encode())
        root.body.clear()
        root.body.append(root.makeelement("div", id="root"))
        root.body.append(root.makeelement("script", src=f"{path}.js", defer="defer"))
        for script in scripts:
            script.tail = None
            root.body.append(script)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


@cache
def _stylesheet(classes: tuple[str, ...]) -> bytes:
    """As on real sites, one rule in five is for a class that the page uses."""
    pick = random.Random(0)
    rules = []
    for number in range(_STYLE_RULES):
        name = pick.choice(classes) if classes and number % 5 == 0 else f"unused-{number}"
        selector = pick.choice((f".{name}", f".{name} a", f"div.{name} > p", f".{name}:hover, .{name} li"))
        colour, space = pick.randrange(0x777777), pick.randrange(8)
        rules.append(
            f"{selector} {{ color: #{colour:06x}; margin: {space}px 0; padding: 0 {space}px; line-height: 1.4 }}"
        )
    return "\n".join(rules).encode()


@cache
def _script(functions: int) -> bytes:
    """A library that defines its functions, runs one in five of them, and looks over the page once it is parsed."""
    definitions = "".join(
        f"lib.f{n} = function (list, options) {{ var out = [], seen = {{}}; options = options || {{ step: {n} }}; "
        f"for (var i = 0; i < list.length; i++) {{ var key = String(list[i]).replace(/^x{n}\\s+/, ''); "
        "if (!seen[key]) { seen[key] = true; out.push(key + options.step) } } return out };\n"
        for n in range(functions)
    )
    return (
        f"(function () {{ var lib = {{}};\n{definitions}"
        f"for (var n = 0; n < {functions}; n += 5) lib['f' + n](['a', 'b', 'a']);\n"
        "addEventListener('DOMContentLoaded', function () { document.querySelectorAll('a[href^=\"#\"], button')"
        ".forEach(function (one) { one.addEventListener('click', lib.f0) }) }) })();"
    ).encode()


@cache
def _image() -> bytes:
    """A PNG of 300 by 200 pixels and 31 KB."""
    pick = random.Random(0)
    rows = b"".join(b"\0" + pick.randbytes(150) + bytes(750) for _ in range(200))
    chunks = (b"IHDR" + struct.pack(">IIBBBBB", 300, 200, 8, 2, 0, 0, 0), b"IDAT" + zlib.compress(rows), b"IEND")
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)
