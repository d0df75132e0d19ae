"""The writers as Scrapy item exporters."""

from collections.abc import Mapping
from io import BytesIO
from typing import Any, ClassVar

from itemadapter import ItemAdapter
from scrapy.exporters import BaseItemExporter, CsvItemExporter

from scrapy_webextract.exporters.bibtex import BibTexWriter
from scrapy_webextract.exporters.csl import CslJsonWriter
from scrapy_webextract.exporters.ris import RisWriter
from scrapy_webextract.exporters.table import ARTICLE_COLUMNS, SEPARATOR, cell, columns_for
from scrapy_webextract.exporters.writer import Writer


class ReferenceExporter(BaseItemExporter):
    """Always UTF-8, which is what reference managers expect."""

    writer_class: ClassVar[type[Writer]]

    def __init__(self, file: BytesIO, **kwargs: Any) -> None:
        super().__init__(dont_fail=True, **kwargs)
        self._file = file
        self._writer = self.writer_class()

    def start_exporting(self) -> None:
        self._write(self._writer.start())

    def export_item(self, item: Any) -> None:
        self._write(self._writer.row(ItemAdapter(item)))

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


class CsvExporter(CsvItemExporter):
    def __init__(self, file: BytesIO, **kwargs: Any) -> None:
        # A resumed crawl appends to its file, which has its header already.
        is_appending = file.seekable() and file.tell() > 0
        defaults: dict[str, Any] = {"join_multivalued": SEPARATOR, "errors": "replace"}
        defaults["include_headers_line"] = not is_appending
        super().__init__(file, **(defaults | kwargs))

    def export_item(self, item: Any) -> None:
        if self.fields_to_export is None:
            names = ItemAdapter(item).field_names()
            if set(ARTICLE_COLUMNS) <= set(names):
                self.fields_to_export = columns_for(names)
                self._autodetected_fields = True  # keeps Scrapy's warning about fields without a column
        super().export_item(item)

    def serialize_field(self, field: Mapping[str, Any], name: str, value: Any) -> Any:
        value = BaseItemExporter.serialize_field(self, field, name, value)
        text = value.decode(self.encoding or "utf-8", "replace") if isinstance(value, bytes) else value
        return cell(text, self._join_multivalued)
