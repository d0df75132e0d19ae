"""Writing rows as reference files and tables. Only `feeds` and `commands` import Scrapy."""

from scrapy_webextract.exporters.bibtex import BibTexWriter
from scrapy_webextract.exporters.csl import CslJsonWriter
from scrapy_webextract.exporters.ris import RisWriter
from scrapy_webextract.exporters.table import CsvWriter
from scrapy_webextract.exporters.writer import JsonLinesWriter, JsonWriter, Writer

# By the name of a format, which is also its file extension.
WRITERS: dict[str, type[Writer]] = {
    "jsonl": JsonLinesWriter,
    "json": JsonWriter,
    "csv": CsvWriter,
    "bib": BibTexWriter,
    "ris": RisWriter,
    "csl": CslJsonWriter,
}

_FEEDS = "scrapy_webextract.exporters.feeds"

FEED_EXPORTERS = {
    "bib": f"{_FEEDS}.BibTexExporter",
    "csl": f"{_FEEDS}.CslJsonExporter",
    "csv": f"{_FEEDS}.CsvExporter",
    "ris": f"{_FEEDS}.RisExporter",
}
