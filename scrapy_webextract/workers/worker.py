"""Performing a task, and the process that does so for each task on its standard input."""

import hashlib
import os
import pickle
import sys
import traceback
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from scrapy_webextract.core.article import Article
from scrapy_webextract.core.extraction import Analysis, analyse
from scrapy_webextract.core.garbage import paused_collection
from scrapy_webextract.core.page import Document, LimitError, build_page
from scrapy_webextract.core.page.document import SUFFIX
from scrapy_webextract.core.page.template import sketch_of
from scrapy_webextract.core.render_effect import Comparison
from scrapy_webextract.core.render_need import has_substance, render_need
from scrapy_webextract.workers.task import CUT_SHORT, LENGTH, Effect, Outcome, Task, message


def serve() -> None:
    tasks, answers = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not land among the answers
    while header := tasks.read(LENGTH.size):
        answers.write(message(perform(pickle.loads(tasks.read(*LENGTH.unpack(header))))))
        answers.flush()


def perform(task: Task) -> Outcome:
    """Never raises: whatever goes wrong costs this page alone, and its article says why."""
    save_error = _save(task.document, task.save_in) if task.save_in else None
    try:
        with paused_collection():
            outcome = _extract(task)
    except LimitError as error:
        outcome = Outcome(Article(task.document.url, "failed", str(error)))
    except Exception as error:
        outcome = Outcome.of_fault(task, f"{type(error).__name__}: {error}", traceback.format_exc())
    article = outcome.article
    notes = (article.reason, *task.notes, save_error and f"The page could not be saved ({save_error}).")
    article.reason = " ".join(filter(None, notes)) or None
    if CUT_SHORT in task.notes:
        article.partial = True
        if article.status == "not_article":  # what was lost may have been one
            article.status = "failed"
    return replace(outcome, save_error=save_error)


def _extract(task: Task) -> Outcome:
    analysis = analyse(task.document, task.options)
    if task.assess_rendering:
        return assessed(analysis)
    effect = effect_of(analysis, *task.plain) if task.plain else None
    return Outcome(analysis.article, has_substance(analysis.article), effect=effect)


def assessed(plain: Analysis) -> Outcome:
    return Outcome(plain.article, has_substance(plain.article), render_need(plain), sketch_of(plain.page))


def effect_of(rendered: Analysis, document: Document, plain: Article) -> Effect:
    if plain.status == "failed":  # it may be a page that cannot even be built
        document = Document(document.url)
    comparison = Comparison(build_page(document), plain, rendered)
    return Effect(comparison.changes(), comparison.settled(), comparison.has_new_text())


def _save(document: Document, folder: Path) -> str | None:
    """Why it could not be saved, if so."""
    name = hashlib.sha256((document.url or "").encode()).hexdigest()[:32]
    unfinished = folder / f".{name}.{os.getpid()}"
    try:
        document.save(unfinished)
        unfinished.replace(folder / f"{name}{SUFFIX}")
    except OSError as error:
        with suppress(OSError):
            unfinished.unlink()
        return error.strerror or str(error)
    return None
