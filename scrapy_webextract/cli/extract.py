"""`webextract extract`"""

import codecs
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import asdict
from typing import Any

from scrapy_webextract.cli.arguments import options_from
from scrapy_webextract.cli.sources import Source, Sources
from scrapy_webextract.core.article import Article
from scrapy_webextract.core.extraction import extract_document
from scrapy_webextract.core.options import Options
from scrapy_webextract.exporters import WRITERS
from scrapy_webextract.exporters.writer import Writer
from scrapy_webextract.tally import UNREAD, Tally

_FEW_PAGES = 24  # are done before workers would have started

Results = Iterator[tuple[Source, Article]]


def run(arguments: Namespace) -> bool:
    options, writer = options_from(arguments), _writer(arguments)
    sources = Sources(arguments.inputs, arguments)
    sources.protect(arguments.output)
    tally = Tally()
    with (
        _results(sources, options, arguments) as results,
        _output(arguments) as write,
        _progress(sources.count, arguments.quiet) as (advance, tell),
    ):
        write(writer.start())
        for source, article in results:
            row = {"input": source.name, **asdict(article)}
            if text := writer.row(row):
                write(text)
            else:  # a reference file has no place for the reason
                tell(f"Left out {article.url or source.name!r} ({article.status}): {article.reason}")
            tally.add(row)
            advance()
        write(writer.end())
    if not arguments.quiet and (sources.count != 1 or not tally.statuses["ok"]):
        print(tally.report(), file=sys.stderr)
    return not any(tally.statuses[status] for status in UNREAD)


def _writer(arguments: Namespace) -> Writer:
    name = arguments.format or (arguments.output and arguments.output.suffix[1:].lower()) or "jsonl"
    if name not in WRITERS:
        raise ValueError(f"no format is called {name!r}; choose one with --format: {', '.join(WRITERS)}")
    return WRITERS[name]()


@contextmanager
def _results(sources: Sources, options: Options, arguments: Namespace) -> Iterator[Results]:
    is_little = sources.count is not None and sources.count <= _FEW_PAGES and not sources.has_urls
    if not arguments.render and (sources.count == 1 or (is_little and not arguments.jobs)):
        yield ((source, _extract(source, options)) for source in sources)
        return
    from scrapy_webextract.cli.parallel import extract_side_by_side  # with asyncio, too slow to import for one page

    with extract_side_by_side(sources, options, arguments, arguments.jobs or _usable_cores()) as results:
        yield results


def _extract(source: Source, options: Options) -> Article:
    if isinstance(page := source.load(), Article):
        return page
    try:
        return extract_document(page, options)
    except Exception as error:  # as in a worker, it costs this page alone
        return Article(page.url, "failed", f"Extraction failed ({type(error).__name__}: {error}).")


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def _output(arguments: Namespace) -> Iterator[Callable[[str], Any]]:
    encoder = codecs.getincrementalencoder(arguments.encoding)("replace")
    is_file = arguments.output and str(arguments.output) != "-"
    with arguments.output.open("wb") if is_file else nullcontext(sys.stdout.buffer) as file:
        yield lambda text: file.write(encoder.encode(text))
        file.flush()


@contextmanager
def _progress(total: int | None, quiet: bool) -> Iterator[tuple[Callable[[], Any], Callable[[str], Any]]]:
    """How to count a page, and how to print a line without breaking the bar."""
    if quiet or total == 1 or not sys.stderr.isatty():
        yield lambda: None, lambda line: quiet or print(line, file=sys.stderr)
        return
    from tqdm import tqdm

    with tqdm(total=total, unit=" pages", leave=False) as bar:
        yield bar.update, lambda line: bar.write(line, sys.stderr)
