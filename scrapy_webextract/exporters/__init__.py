"""Writing rows as reference files, tables and Markdown. Only `feeds`, `setup` and `commands` import Scrapy."""

from importlib import import_module
from pathlib import PurePath

from scrapy_webextract.exporters.writer import Writer

_EXPORTERS = "scrapy_webextract.exporters.feeds.exporters"

FEED_EXPORTERS = {
    "bib": f"{_EXPORTERS}.BibTexExporter",
    "csl": f"{_EXPORTERS}.CslJsonExporter",
    "csv": f"{_EXPORTERS}.CsvExporter",
    "json": f"{_EXPORTERS}.JsonExporter",
    "ris": f"{_EXPORTERS}.RisExporter",
    "xlsx": f"{_EXPORTERS}.WorkbookExporter",
}
# By the name of a format, which is also its file extension: the module and the class.
_WRITERS = {
    "jsonl": ("writer", "JsonLinesWriter"),
    "json": ("writer", "JsonWriter"),
    "csv": ("table", "CsvWriter"),
    "bib": ("bibtex", "BibTexWriter"),
    "ris": ("ris", "RisWriter"),
    "csl": ("csl", "CslJsonWriter"),
    "md": ("markdown", "MarkdownWriter"),
}
FORMATS = (*_WRITERS, "xlsx")  # of the command
REFERENCE_FORMATS = ("bib", "ris", "csl")
FORMATS_FOR_WORKS = (*REFERENCE_FORMATS, "md")  # which have no place for a failure


def format_of(name: str) -> str:
    """By its extension. Pandoc takes CSL-JSON only from a file that ends in .json."""
    return "csl" if name.lower().endswith(".csl.json") else PurePath(name).suffix[1:].lower()


def writer_for(format_name: str) -> Writer:
    module, name = _WRITERS[format_name]
    writer: Writer = getattr(import_module(f"{__name__}.{module}"), name)()
    return writer
