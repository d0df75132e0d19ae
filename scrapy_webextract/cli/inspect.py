"""`webextract inspect`"""

import asyncio
import sys
from argparse import Namespace

from scrapy_webextract.cli.arguments import options_from
from scrapy_webextract.cli.reader import Reader
from scrapy_webextract.core.article import Article
from scrapy_webextract.core.extraction import Analysis, analyse
from scrapy_webextract.core.options import Options
from scrapy_webextract.core.page import Document, LimitError, Page
from scrapy_webextract.core.structure import Structure
from scrapy_webextract.report import write_report
from scrapy_webextract.sources.pages import Source, Sources


def run(arguments: Namespace) -> bool:
    options, sources = options_from(arguments), Sources([arguments.input], arguments.url, arguments.charset)
    if sources.count != 1:
        raise ValueError(f"{arguments.input} holds several pages; name one")
    sources.protect(arguments.output)
    page, screenshot = asyncio.run(_read(next(iter(sources)), arguments))
    analysis = _analyse(page, options)
    arguments.output.write_text(write_report(analysis, screenshot, options), encoding="utf-8", errors="replace")
    if analysis.article.reason:
        print(analysis.article.reason, file=sys.stderr)
    print(f"Wrote {arguments.output}", file=sys.stderr)
    return isinstance(page, Document) and analysis.article.status != "failed"


def _analyse(page: Document | Article, options: Options) -> Analysis:
    """A page that could not be read gets a report too, with its verdict alone."""
    if isinstance(page, Document):
        try:
            return analyse(page, options)
        except LimitError as error:
            page = Article(page.url, "failed", str(error))
    return Analysis(page, Page(page.url), Structure({}, None, []))


async def _read(source: Source, arguments: Namespace) -> tuple[Document | Article, bytes | None]:
    async with Reader(arguments) as reader:
        page, notes = await reader.read(source, screenshot=True)
        for note in notes:
            print(note, file=sys.stderr)
        return page, reader.screenshot
