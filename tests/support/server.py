"""A web server on loopback whose pages a test sets, and which remembers what it was asked."""

import ssl
import sys
import threading
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    body: str | bytes = ""
    status: int = 200
    content_type: str | None = "text/html; charset=utf-8"
    headers: dict = field(default_factory=dict)


@dataclass
class Hit:
    method: str
    path: str  # with its query
    headers: Message
    body: bytes
    handler: BaseHTTPRequestHandler


class Server(ThreadingHTTPServer):
    """`server.pages[path]` is HTML, a Reply, or a function from a Hit to either (or to None, to send nothing)."""

    request_queue_size = 256

    def __init__(self, certificate=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.pages = {}
        self.hits = []
        self.closing = threading.Event()
        self.port = self.server_address[1]
        self.scheme = "https" if certificate else "http"
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            self.socket = context.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def url(self, path="/"):
        return f"{self.scheme}://127.0.0.1:{self.port}{path}"

    def add(self, path, page):
        """Sets a page and returns its URL."""
        self.pages[path] = page
        return self.url(path)

    def hits_on(self, path):
        return [hit for hit in self.hits if hit.path.partition("?")[0] == path]

    def hang(self, hit):
        """A page that never answers."""
        self.closing.wait()

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), OSError):  # clients do hang up
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        hit = Hit(self.command, self.path, self.headers, body, self)
        self.server.hits.append(hit)
        pages = self.server.pages
        reply = pages.get(self.path, pages.get(self.path.partition("?")[0], Reply("Not found", 404)))
        if callable(reply):
            reply = reply(hit)
        if reply is None:
            self.close_connection = True
            return
        if not isinstance(reply, Reply):
            reply = Reply(reply)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        self.send_response(reply.status)
        for name, value in {"Content-Type": reply.content_type, "Content-Length": len(body), **reply.headers}.items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    do_GET = do_POST = do_HEAD = do_OPTIONS = do_CONNECT = answer

    def log_message(self, *_):
        pass
