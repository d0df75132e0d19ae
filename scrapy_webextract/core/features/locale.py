"""The language and region of a page."""

import re
from heapq import nlargest
from typing import Final

from scrapy_webextract.core.metadata import Metadata
from scrapy_webextract.core.page import Page
from scrapy_webextract.core.text.languages import known_languages, possible_languages
from scrapy_webextract.core.text.words import words

_TAG: Final = re.compile(r"([a-z]{2})(?:[-_](?:[a-z]{4}[-_])?([a-z]{2})\b|\b)", re.I)
_COUNTRY_DOMAIN: Final = re.compile(r"https?://[^/]{1,250}\.([a-z]{2})(?::\d+)?(?:/|$)")
_ABROAD: Final = "001"  # the world, as CLDR numbers it
_PARAGRAPH: Final = 100  # characters
_SAMPLE: Final = 200


def page_locale(page: Page, metadata: Metadata) -> tuple[str | None, str | None]:
    """The text overrules a declaration, which is often a template's default."""
    claims = metadata.claims("language")
    declarations = [*claims.get("citation", []), page.language, *[one for values in claims.values() for one in values]]
    tags = [(found[1].lower(), (found[2] or "").upper()) for found in map(_TAG.match, declarations) if found]
    long = [block for block in page.blocks if len(block.text) > _PARAGRAPH] or page.blocks
    longest = nlargest(3, long, key=lambda block: len(block.text) - block.link_length)
    possible = possible_languages(" ".join([block.text[:_SAMPLE] for block in longest]))
    country = _country(page.url or "")
    for language, _ in tags:
        is_borne_out = not possible or language in possible or language not in known_languages()
        # A paper may show its abstract in two languages: the title says which is its own.
        if is_borne_out or language in possible_languages(metadata.claimed("title") or page.title, 1):
            return language, next((region for other, region in tags if other == language and region), country)
    # An abstract may be in English, but the template prints the dates.
    return possible[0] if possible else None, country or next((region or _ABROAD for _, region in tags), None)


def _country(url: str) -> str | None:
    domain = _COUNTRY_DOMAIN.match(url)
    if domain is None or domain[1] in words("dates", "of_no_country"):
        return None
    return domain[1].upper().replace("UK", "GB")
