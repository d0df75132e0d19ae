import subprocess

import pytest
from support.crawling import Crawl
from support.server import Server


@pytest.fixture
def server():
    with Server() as running:
        yield running


@pytest.fixture
def other_server():
    """A second origin."""
    with Server() as running:
        yield running


@pytest.fixture
def tls_server(tmp_path):
    pem = tmp_path / "server.pem"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -days 2"
    subprocess.run([*command.split(), "-keyout", pem, "-out", pem], check=True, capture_output=True)
    with Server(pem) as running:
        yield running


@pytest.fixture
def start_crawl(tmp_path):
    """Starts a `Crawl` and does not wait for it."""
    crawls = []

    def start(*arguments, **keywords):
        crawls.append(Crawl(tmp_path, *arguments, **keywords))
        return crawls[-1]

    yield start
    for started in crawls:
        started.kill()


@pytest.fixture
def crawl(start_crawl):
    """Runs a `Crawl` to its end."""
    return lambda *arguments, **keywords: start_crawl(*arguments, **keywords).wait()
