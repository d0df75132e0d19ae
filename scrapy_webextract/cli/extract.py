"""`webextract extract`"""

import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from scrapy_webextract.cli.arguments import options_from
from scrapy_webextract.cli.output import chosen_format, open_output
from scrapy_webextract.core.article import Article
from scrapy_webextract.core.options import Options
from scrapy_webextract.exporters import FORMATS_FOR_WORKS
from scrapy_webextract.sources.pages import Source, Sources
from scrapy_webextract.sources.statuses import UNREAD
from scrapy_webextract.tally import Tally
from scrapy_webextract.workers import usable_cores
from scrapy_webextract.workers.task import Task

_FEW_PAGES = 24  # are done before workers would have started

Results = Iterator[tuple[Source, Article]]


def run(arguments: Namespace) -> bool:
    options, sources = options_from(arguments), Sources(arguments.inputs, arguments.url, arguments.charset)
    sources.protect(arguments.output)
    if (format_name := chosen_format(arguments, sources.count)) == "md":
        options = replace(options, body_format="markdown")
    tally = Tally()
    with (
        _results(sources, options, arguments) as results,
        open_output(format_name, arguments) as write,
        _progress(sources.count, arguments.quiet) as (advance, tell),
    ):
        for source, article in results:
            write(row := {"input": source.name, **vars(article)})
            if article.status != "ok" and format_name in FORMATS_FOR_WORKS:
                tell(f"Left out {article.url or source.name!r} ({article.status}): {article.reason}")
            tally.add(row)
            advance()
    if not arguments.quiet and (sources.count != 1 or not tally.statuses["ok"]):
        print(tally.report(), file=sys.stderr)
    return not any(tally.statuses[status] for status in UNREAD)


@contextmanager
def _results(sources: Sources, options: Options, arguments: Namespace) -> Iterator[Results]:
    is_little = sources.count is not None and sources.count <= _FEW_PAGES
    if not (arguments.render or sources.has_urls) and (sources.count == 1 or (is_little and not arguments.jobs)):
        yield ((source, _extract(source, options)) for source in sources)
        return
    from scrapy_webextract.cli.parallel import extract_side_by_side  # with asyncio, too slow to import for one page

    with extract_side_by_side(sources, options, arguments, arguments.jobs or usable_cores()) as results:
        yield results


def _extract(source: Source, options: Options) -> Article:
    from scrapy_webextract.workers.worker import perform  # a process that has workers needs no core

    return page if isinstance(page := source.load(), Article) else perform(Task(page, options)).article


@contextmanager
def _progress(total: int | None, quiet: bool) -> Iterator[tuple[Callable[[], Any], Callable[[str], Any]]]:
    """How to count a page, and how to print a line without breaking the bar."""
    if quiet or total == 1 or not sys.stderr.isatty():
        yield lambda: None, lambda line: quiet or print(line, file=sys.stderr)
        return
    from tqdm import tqdm

    with tqdm(total=total, unit=" pages", leave=False) as bar:
        yield bar.update, lambda line: bar.write(line, sys.stderr)
