"""The writers as Scrapy item exporters."""

import logging
from collections.abc import Mapping, Sequence
from io import BytesIO
from typing import Any, ClassVar, Self

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.exporters import BaseItemExporter, CsvItemExporter, JsonItemExporter

from scrapy_webextract.exporters.bibtex import BibTexWriter
from scrapy_webextract.exporters.csl import CslJsonWriter
from scrapy_webextract.exporters.feeds.files import FeedFile, earlier_in
from scrapy_webextract.exporters.feeds.guard import FeedGuard
from scrapy_webextract.exporters.ris import RisWriter
from scrapy_webextract.exporters.table import ARTICLE_COLUMNS, SEPARATOR, cell, columns_for
from scrapy_webextract.exporters.writer import Row, Writer
from scrapy_webextract.service import filled_row

logger = logging.getLogger(__name__)


class _Exporter(BaseItemExporter):
    _crawler: Crawler | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        exporter = cls(*args, **kwargs)
        exporter._crawler = crawler
        return exporter

    def _row(self, item: Any) -> Row | None:
        """Under our names for the fields; None if the item is another spider's affair."""
        if self._crawler is None:
            return ItemAdapter(item)
        row = filled_row(item, self._crawler)
        return ItemAdapter(item) if row is None and FeedGuard.of(self._crawler).journal else row


class ReferenceExporter(_Exporter):
    """Always UTF-8, which is what reference managers expect."""

    writer_class: ClassVar[type[Writer]]

    def __init__(self, file: BytesIO, **kwargs: Any) -> None:
        super().__init__(dont_fail=True, **kwargs)
        self._file = file
        self._writer = self.writer_class(earlier_in(file))

    def start_exporting(self) -> None:
        self._write(self._writer.start())

    def export_item(self, item: Any) -> None:
        self._write(self._writer.row(self._row(item) or ItemAdapter(item)))

    def finish_exporting(self) -> None:
        self._write(self._writer.end())

    def _write(self, text: str) -> None:
        self._file.write(text.encode(errors="replace"))


class BibTexExporter(ReferenceExporter):
    writer_class = BibTexWriter


class RisExporter(ReferenceExporter):
    writer_class = RisWriter


class CslJsonExporter(ReferenceExporter):
    writer_class = CslJsonWriter


class JsonExporter(JsonItemExporter):
    """Goes on with the array that its file holds."""

    def start_exporting(self) -> None:
        if (earlier := earlier_in(self.file)).is_begun:
            self.first_item = not earlier.has_rows
        else:
            super().start_exporting()


class _TableExporter(_Exporter):
    _columns: set[str] | None = None  # if they were not chosen by the user

    def _choose_columns(self, item: Any, earlier: Sequence[str]) -> None:
        """Those that the settings name, or that the file has if it is such a table, or that the first item has."""
        if self.fields_to_export is not None:
            return
        names = ItemAdapter(item).field_names()
        own = columns_for(names) if set(ARTICLE_COLUMNS) <= set(names) else list(names)
        self.fields_to_export = list(earlier) if set(earlier) & set(own) else own
        self._columns = set(self.fields_to_export)

    def _report_missing_columns(self, item: Any) -> None:
        if self._columns is not None and (missing := set(ItemAdapter(item).field_names()) - self._columns):
            logger.warning("The table has no column for %s. FEED_EXPORT_FIELDS chooses the columns.", sorted(missing))
            self._columns |= missing


class CsvExporter(_TableExporter, CsvItemExporter):
    """An item that we did not fill is written as Scrapy writes it."""

    def __init__(self, file: BytesIO, **kwargs: Any) -> None:
        self._earlier = earlier_in(file)
        self._is_begun = self._earlier.is_begun or (file.seekable() and file.tell() > 0)
        if self._is_begun and str(kwargs.get("encoding")).lower().replace("_", "-") == "utf-8-sig":
            kwargs["encoding"] = "utf-8"
        self._separator = kwargs.get("join_multivalued", SEPARATOR)
        self._is_first = self._is_ours = True
        kwargs.setdefault("errors", "replace")
        super().__init__(file, **kwargs)

    def export_item(self, item: Any) -> None:
        self._is_ours = self._row(item) is not None
        if self._is_first and self._is_ours:
            self._choose_columns(item, self._earlier.columns if self.include_headers_line else ())
            self.include_headers_line &= not self._is_begun
        self._is_first = False
        self._report_missing_columns(item)
        super().export_item(item)

    def serialize_field(self, field: Mapping[str, Any], name: str, value: Any) -> Any:
        if not self._is_ours:
            return super().serialize_field(field, name, value)
        value = BaseItemExporter.serialize_field(self, field, name, value)
        text = value.decode(self.encoding or "utf-8", "replace") if isinstance(value, bytes) else value
        return cell(text, self._separator)


class WorkbookExporter(_TableExporter):
    def __init__(self, file: BytesIO, **kwargs: Any) -> None:
        from scrapy_webextract.exporters.workbook import Sheet  # openpyxl is slow to import

        super().__init__(dont_fail=True, **kwargs)
        self._file = file
        self._sheet = (file.sheet if isinstance(file, FeedFile) else None) or Sheet()

    def export_item(self, item: Any) -> None:
        self._choose_columns(item, self._sheet.columns if self._sheet.length else ())
        self._report_missing_columns(item)
        cells = list(self.get_serialized_fields(item, include_empty=True))
        if not self._sheet.length:
            self._sheet.head(name for name, _ in cells)
        self._sheet.add([value for _, value in cells], bool((self._row(item) or {}).get("doubts")))

    def finish_exporting(self) -> None:
        guard = self._crawler and FeedGuard.of(self._crawler)
        try:
            if not (guard and guard.failed() and isinstance(self._file, FeedFile)):  # which then keeps the old one
                self._file.write(self._sheet.packed())
        except OSError as error:
            if not guard:
                raise
            guard.failed(error)
