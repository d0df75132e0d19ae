"""A site of invented journals, served on loopback. expected.json says what each of its articles holds."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

SITE = Path(__file__).parent / "site"
INPUTS = (
    "estuarine/contents.html",  # leads to two articles with full text, one with a table, a figure and formulas
    "soil/burrows.html",
    "horology/penhallow.html",  # tables, and no meta tags
    "rural-medicine/reminders.html",
    "storage/cold-charging.html",  # built by JavaScript
    "tea/shade.html",  # Chinese
    "courier/ferry.html",  # news
)


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def start_demo_site():
    """Serves the site until the process ends, and returns the URLs to crawl."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietHandler, directory=SITE))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return [f"http://127.0.0.1:{server.server_port}/{path}" for path in INPUTS]
