"""How a block's words compare with what metadata claims."""

from typing import Final

from scrapy_webextract.core.metadata import Claims, Metadata
from scrapy_webextract.core.page import Page
from scrapy_webextract.core.text import squeezed, tokens

_LONGEST_TITLE: Final = 1000
_DESCRIPTION: Final = 1500  # characters that are compared


class Claimed:
    def __init__(self, page: Page, metadata: Metadata) -> None:
        titles = metadata.claims("title") | ({"tag": [page.title]} if page.title else {})
        self.titles: Claims = {
            source: [title for title in values[:2] if len(title) < _LONGEST_TITLE] for source, values in titles.items()
        }
        host = (page.url or "").partition("//")[2].partition("/")[0]
        owners = [values[0] for field in ("site", "journal", "publisher") for values in metadata.claims(field).values()]
        self.site_keys = [key for key in map(squeezed, [host, *owners]) if key]
        authors = [name for names in metadata.claims("author").values() for name in names if "://" not in name]
        self.author_words = {word for word in tokens(" ".join(authors)) if len(word) > 2}
        self._titles = [set(tokens(title)) for title in {one for values in self.titles.values() for one in values}]
        self._title_words = {word for title in self._titles for word in title}
        openings = {value[:_DESCRIPTION] for values in metadata.claims("abstract").values() for value in values[:2]}
        self._described = " ".join(tokens(" ".join(sorted(openings))))

    def title_match(self, words: list[str]) -> float:
        """How much of a claimed title these words are, and nothing else."""
        if not words or (words[0] not in self._title_words and words[-1] not in self._title_words):
            return 0.0
        own = set(words)
        return max([2 * len(own & title) / (len(own) + len(title)) for title in self._titles])

    def describes(self, words: list[str]) -> bool:
        return len(words) > 4 and bool(self._described) and " ".join(words[2:10]) in self._described
