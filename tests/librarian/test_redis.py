"""The example project on scrapy-redis, with a real Redis."""

import json
import subprocess
import threading

import pytest
import redis
from library import BIN, EXAMPLE, QUICK, add_papers, contents, paper, rows_in, scrapy, setting_options
from support.crawling import DEADLINE, wait_until

REDIS_PROJECT = {"SCRAPY_PROJECT": "redis"}
ALL = sorted(f"10.5555/{number}" for number in range(1, 25))


@pytest.fixture
def redis_url(tmp_path_factory):
    folder = tmp_path_factory.mktemp("r")
    command = ["redis-server", "--port", "0", "--unixsocket", folder / "s", "--save", ""]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as process:
        try:
            wait_until((folder / "s").exists, "Redis")
            yield f"unix://{folder / 's'}"
        finally:
            process.kill()


@pytest.fixture
def options(server, redis_url, tmp_path):
    """Of every worker. The list has a contents page, DOIs, and a DOI that the contents page leads to as well."""
    add_papers(server, range(1, 25))
    inputs = [server.add("/toc", contents(range(1, 17))), *(f"10.5555/{number}" for number in range(16, 25))]
    (tmp_path / "list.txt").write_text("\n".join(inputs))
    settings = QUICK | {"REDIS_URL": redis_url, "WEBEXTRACT_DOI_RESOLVER": server.url("/doi")}
    settings |= {"CONCURRENT_REQUESTS": 3, "CONCURRENT_REQUESTS_PER_DOMAIN": 3}
    return ["-a", f"urls={tmp_path / 'list.txt'}", *setting_options(settings | {"MAX_IDLE_TIME_BEFORE_CLOSE": 0})]


@pytest.fixture
def start_worker(options, tmp_path, monkeypatch):
    monkeypatch.setenv("SCRAPY_PROJECT", "redis")
    workers = []

    def start(name, *more):
        named = ["-s", f"USER_AGENT={name}", "-O", tmp_path / f"{name}.jsonl", "--logfile", tmp_path / f"{name}.log"]
        workers.append(subprocess.Popen([BIN / "scrapy", "crawl", "journals", *options, *named, *more], cwd=EXAMPLE))
        return workers[-1]

    yield start
    for worker in workers:
        worker.kill()
        worker.wait()


def articles(rows):
    return sorted(row["doi"] for row in rows if row["status"] == "ok")


def test_two_workers_get_each_article_exactly_once(server, start_worker, tmp_path):
    """The second worker starts with nothing to do, and has to wait for the first to read the contents page."""
    second_is_idle, both_work = threading.Event(), threading.Event()

    def shared(number):
        def answer(hit):
            if hit.headers["User-Agent"] == "b":
                both_work.set()
            both_work.wait(DEADLINE)
            return paper(number)

        return answer

    server.pages |= {f"/paper/{number}": shared(number) for number in range(2, 16)}
    server.add("/toc", lambda hit: second_is_idle.wait(DEADLINE) and contents(range(1, 17)))
    first = start_worker("a")
    wait_until(lambda: server.hits_on("/toc") and all(server.hits_on(f"/paper/{n}") for n in range(16, 25)))
    second = start_worker("b", "-s", "MAX_IDLE_TIME_BEFORE_CLOSE=600")
    log = tmp_path / "b.log"
    wait_until(lambda: log.exists() and "Every input was taken" in log.read_text(), "the second worker")
    second_is_idle.set()
    assert first.wait(DEADLINE) == 0
    wait_until(lambda: all(server.hits_on(f"/paper/{n}") for n in range(1, 25)), "the queue to empty")
    second.terminate()
    second.wait(DEADLINE)

    one, other = (articles(rows_in(tmp_path / f"{name}.jsonl")) for name in "ab")
    assert one
    assert other
    assert sorted(one + other) == ALL
    assert len(server.hits_on("/toc")) == 1


def test_what_a_killed_worker_left_is_queued_again(server, start_worker, options, redis_url, tmp_path):
    """It dies with requests in hand, and with rows that it had claimed but not yet written out."""
    server.pages |= {"/paper/9": server.hang, "/paper/20": server.hang}
    killed = start_worker("a")
    wait_until(lambda: sum(hit.path.startswith("/paper/") for hit in server.hits) == 25, "the queue to empty")
    killed.kill()
    killed.wait()
    assert not redis.from_url(redis_url).exists("journals:requests")
    export = tmp_path / "a.jsonl"
    lines = export.read_bytes().split(b"\n")[:-1][:8]
    export.write_bytes(b"\n".join([*lines, b'{"input": "10.5555/24", "url": "ht']))
    kept = list(map(json.loads, lines))

    add_papers(server, [9, 20])
    server.hits.clear()
    scrapy(*options, "-a", f"skip={tmp_path}/*.jsonl", "-O", tmp_path / "rest.jsonl", env=REDIS_PROJECT)
    assert articles(kept + rows_in(tmp_path / "rest.jsonl")) == ALL
    fetched = {server.url(hit.path) for hit in server.hits}
    assert fetched & {row["url"] for row in kept} <= {server.url("/paper/16")}  # which two inputs lead to
