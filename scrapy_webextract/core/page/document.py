"""What a page is built from, in a form that can cross processes and be saved."""

import gzip
import json
import zlib
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from w3lib.encoding import html_to_unicode

from scrapy_webextract.core.page.limits import MAX_BYTES, LimitError

_LARGEST_FILE = 3 * MAX_BYTES  # unpacked: it may hold both HTML and a capture, each escaped
FORMAT_VERSION = 1
SUFFIX = ".page.json.gz"


@dataclass(frozen=True)
class Document:
    """A page's HTML, or the JSON that browser/capture.js made of it. A capture wins if there are both."""

    url: str | None = None
    html: str = ""
    capture: str | None = None

    @classmethod
    def from_html(cls, html: str | bytes, url: str | None = None, content_type: str | None = None) -> Self:
        return cls(url, html if isinstance(html, str) else html_to_unicode(content_type, html, url=url)[1])

    def save(self, path: Path) -> None:
        path.write_bytes(gzip.compress(json.dumps({"version": FORMAT_VERSION, **asdict(self)}).encode(), 4))

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            with gzip.open(path) as file:
                data = file.read(_LARGEST_FILE + 1)
            if len(data) > _LARGEST_FILE:
                raise LimitError(f"The page is larger than {MAX_BYTES >> 20} MB.")
            saved = json.loads(data)
            version = saved.pop("version")
            if version == FORMAT_VERSION:
                return cls(**saved)
        except LimitError:
            raise
        except (gzip.BadGzipFile, EOFError, zlib.error, ValueError, LookupError, TypeError, AttributeError) as error:
            raise ValueError(f"{path} is not a saved page, or is damaged") from error
        raise ValueError(f"{path} has page format {version}; this release reads format {FORMAT_VERSION}")
