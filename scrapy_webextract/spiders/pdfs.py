"""Fetching each row's PDF into a folder, with Scrapy's files pipeline."""

import hashlib
from pathlib import Path
from typing import Any, NoReturn

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.pipelines.files import FilesPipeline
from scrapy.pipelines.media import FileInfo, FileInfoOrError, MediaPipeline
from twisted.python.failure import Failure

from scrapy_webextract.core.text import tokens
from scrapy_webextract.errbacks import describe
from scrapy_webextract.middlewares.private_addresses import PUBLIC_ONLY
from scrapy_webextract.sources.addresses import web_url

_Info = MediaPipeline.SpiderInfo
_PRIORITY = 1000  # before further pages, since its row waits in memory
_SIGNATURE_WITHIN = 1024  # bytes from the start
_NAME_LENGTH = 60
_CUT_SHORT = {"dataloss", "partial"}  # flags of a response


class PdfPipeline(FilesPipeline):
    """The spider runs it on a row before the item is made, so that `make_item` sees the file."""

    def __init__(self, folder: Path, crawler: Crawler) -> None:
        super().__init__(folder, crawler=crawler)
        self._folder = folder
        self.open_spider()

    async def with_pdf(self, row: dict[str, Any], public_only: bool) -> dict[str, Any]:
        """The row with `pdf_file`. If the file is not to be had, its reason says why."""
        filled: dict[str, Any] = await self.process_item({**row, "pdf_file": None, PUBLIC_ONLY: public_only})
        del filled[PUBLIC_ONLY]
        return filled

    def get_media_requests(self, item: Any, info: _Info) -> list[Request]:
        if item["status"] == "duplicate" or not (url := web_url(item["pdf_url"] or "")):
            return []
        meta = {"webextract": False, PUBLIC_ONLY: item[PUBLIC_ONLY]}
        return [
            Request(url, headers={"Accept": "application/pdf, */*"}, meta=meta, priority=_PRIORITY, dont_filter=True)
        ]

    def file_path(
        self, request: Request, response: Response | None = None, info: _Info | None = None, *, item: Any = None
    ) -> str:
        """The title's first words, and a digest that is the same from crawl to crawl."""
        words = "-".join(tokens(item["title"] or ""))[:_NAME_LENGTH].strip("-")
        digest = hashlib.sha256(repr((item["doi"] or item["url"], item["title"])).encode()).hexdigest()[:10]
        return f"{words or 'article'}-{digest}.pdf"

    async def media_downloaded(
        self, response: Response, request: Request, info: _Info, *, item: Any = None
    ) -> FileInfo:
        if response.status != 200:
            raise IgnoreRequest(f"HTTP status {response.status}")
        if not is_pdf(response.body):
            raise IgnoreRequest("the site answered with something else, such as a login page")
        if _CUT_SHORT & set(response.flags):
            raise IgnoreRequest("the download was cut short")
        return await super().media_downloaded(response, request, info, item=item)

    def file_downloaded(self, response: Response, request: Request, info: _Info, *, item: Any = None) -> str:
        """Writes it whole or not at all: a later crawl takes any file of that name for done."""
        path = self._folder / self.file_path(request, item=item)
        unfinished = path.with_suffix(".part")
        unfinished.write_bytes(response.body)
        unfinished.replace(path)
        return hashlib.sha256(response.body).hexdigest()

    def media_failed(self, failure: Failure, request: Request, info: _Info) -> NoReturn:
        # As a refusal, which is logged without a traceback.
        assert failure.value
        refusal = Failure(IgnoreRequest(describe(failure.value)))  # type: ignore[no-untyped-call]
        super().media_failed(refusal, request, info)

    def item_completed(self, results: list[FileInfoOrError], item: Any, info: _Info) -> Any:
        for _, result in results:
            self.crawler.stats.inc_value(f"webextract/pdfs/{'failed' if isinstance(result, Failure) else 'saved'}")
            if isinstance(result, Failure):
                item["reason"] = f"{item['reason'] or ''} The PDF was not saved ({result.value}).".lstrip()
            else:
                item["pdf_file"] = str(self._folder / result["path"])
        return item


def is_pdf(body: bytes) -> bool:
    before, signature, _ = body[:_SIGNATURE_WITHIN].partition(b"%PDF-")
    return bool(signature) and not before.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<")
