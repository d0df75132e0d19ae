"""The language of a page."""

import re

from scrapy_webextract.core.metadata import Metadata, texts
from scrapy_webextract.core.page import Page
from scrapy_webextract.core.text.languages import known_languages, possible_languages

_TAG = re.compile(r"([a-z]{2,3})(?:[-_](?:[a-z]{4}[-_])?([a-z]{2})\b|\b)", re.I)
_COUNTRY_DOMAIN = re.compile(
    r"https?://[^/]{1,250}\.(uk|au|nz|ie|in|za|sg|pk|ng|ke)(?:/|$)"
)  # English, with the day first
_SAMPLE = 600


def page_locale(page: Page, metadata: Metadata) -> tuple[str | None, str | None]:
    """Language and region. The text overrules a declaration, which is often a template's default."""
    declarations = (
        *metadata.all("citation_language", "dc.language"),
        page.language,
        *metadata.all("content-language", "og:locale"),
        *texts(metadata.work.get("inLanguage")),
    )
    tags = [(found[1].lower(), found[2] and found[2].upper()) for found in map(_TAG.match, declarations) if found]
    tags = [tag for tag in tags if len(tag[0]) == 2]
    long = [block for block in page.blocks if len(block.text) > 100] or page.blocks
    longest = sorted(long, key=lambda block: block.link_length - len(block.text))[:3]
    possible = possible_languages(" ".join(block.text[: _SAMPLE // 2] for block in longest))
    # A paper may show its abstract in two languages: the title says which is its own.
    titled = possible_languages(metadata.first("citation_title") or page.title, least_words=1)
    known = known_languages()
    domain = _COUNTRY_DOMAIN.match(page.url or "")
    country = domain[1].upper().replace("UK", "GB") if domain else None
    for language, _ in tags:
        if not possible or language in possible or language in titled or language not in known:
            return language, next((region for other, region in tags if other == language and region), country)
    return next(iter(possible), None), country
