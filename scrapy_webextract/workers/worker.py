"""An extraction worker: a process that answers jobs on its standard input until that closes."""

import hashlib
import os
import pickle
import struct
import sys
import traceback
from dataclasses import dataclass
from pathlib import Path

from scrapy_webextract.core.article import Article
from scrapy_webextract.core.extraction import analyse
from scrapy_webextract.core.garbage import paused_collection
from scrapy_webextract.core.options import Options
from scrapy_webextract.core.page import Document, LimitError
from scrapy_webextract.core.page.document import SUFFIX
from scrapy_webextract.core.render_need import render_need

LENGTH = struct.Struct("!Q")  # opens each message


@dataclass(frozen=True)
class Job:
    document: Document
    options: Options
    save_in: Path | None = None


@dataclass(frozen=True)
class Outcome:
    article: Article
    render_need: str | None = None


@dataclass(frozen=True)
class Fault:
    summary: str
    traceback: str


def message(value: object) -> bytes:
    pickled = pickle.dumps(value)
    return LENGTH.pack(len(pickled)) + pickled


def serve() -> None:
    jobs, answers = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not land among the answers
    while header := jobs.read(LENGTH.size):
        job = pickle.loads(jobs.read(*LENGTH.unpack(header)))
        try:
            with paused_collection():
                answer: Outcome | Fault = _do(job)
        except Exception as error:
            answer = Fault(f"{type(error).__name__}: {error}", traceback.format_exc())
        answers.write(message(answer))
        answers.flush()


def _do(job: Job) -> Outcome:
    if job.save_in:
        _save(job.document, job.save_in)
    try:
        analysis = analyse(job.document, job.options)
    except LimitError as error:
        return Outcome(Article(job.document.url, "failed", str(error)))
    return Outcome(analysis.article, render_need(analysis))


def _save(document: Document, folder: Path) -> None:
    name = hashlib.sha256((document.url or "").encode()).hexdigest()[:32]
    unfinished = folder / f".{name}.{os.getpid()}"
    document.save(unfinished)
    unfinished.replace(folder / f"{name}{SUFFIX}")
