"""`webextract inspect`"""

import asyncio
import sys
from argparse import Namespace

from scrapy_webextract.article import Article
from scrapy_webextract.cli.arguments import options_from
from scrapy_webextract.cli.reader import Reader
from scrapy_webextract.cli.sources import Source, Sources
from scrapy_webextract.extraction import analyse
from scrapy_webextract.page import Document, LimitError
from scrapy_webextract.report import write_report


def run(arguments: Namespace) -> bool:
    options, sources = options_from(arguments), Sources([arguments.input], arguments)
    if sources.count != 1:
        raise ValueError(f"{arguments.input} holds several pages; name one")
    sources.protect(arguments.output)
    page, screenshot = asyncio.run(_read(next(iter(sources)), arguments))
    if isinstance(page, Article):
        print(page.reason, file=sys.stderr)
        return False
    try:
        analysis = analyse(page, options)
    except LimitError as error:
        print(error, file=sys.stderr)
        return False
    arguments.output.write_text(write_report(analysis, screenshot, options), encoding="utf-8", errors="replace")
    print(f"Wrote {arguments.output}", file=sys.stderr)
    return True


async def _read(source: Source, arguments: Namespace) -> tuple[Document | Article, bytes | None]:
    async with Reader(arguments) as reader:
        page, note = await reader.read(source, screenshot=True)
        if note:
            print(note, file=sys.stderr)
        return page, reader.screenshot
