"""The language of a page or a text."""

import re
from functools import lru_cache

from scrapy_webextract.core.metadata import Metadata, texts
from scrapy_webextract.core.page import Page
from scrapy_webextract.core.text import tokens
from scrapy_webextract.core.text.words import table, words

_TAG = re.compile(r"([a-z]{2,3})(?:[-_](?:[a-z]{4}[-_])?([a-z]{2})\b|\b)", re.I)
# The first language of each script is the guess; a declaration of any of the others stands.
_SCRIPTS = (
    (re.compile("[\u3040-\u30ff]"), ("ja",)),
    (re.compile("[\uac00-\ud7af]"), ("ko",)),
    (re.compile("[\u4e00-\u9fff]"), ("zh", "ja")),
    (re.compile("[\u0400-\u04ff]"), ("ru", "uk", "bg", "sr", "be", "mk", "kk", "mn")),
    (re.compile("[پچژگکی]"), ("fa", "ur", "ps")),
    (re.compile("[\u0600-\u06ff]"), ("ar", "fa", "ur")),
)
_OTHER_SCRIPT = re.compile("[\u0400-\u06ff\u3040-\ud7af]")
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
    possible = _possible_languages(" ".join(block.text[: _SAMPLE // 2] for block in longest))
    # A paper may show its abstract in two languages: the title says which is its own.
    titled = _possible_languages(metadata.first("citation_title") or page.title, least_words=1)
    known = {*table("languages"), *(language for _, languages in _SCRIPTS for language in languages)}
    domain = _COUNTRY_DOMAIN.match(page.url or "")
    country = domain[1].upper().replace("UK", "GB") if domain else None
    for language, _ in tags:
        if not possible or language in possible or language in titled or language not in known:
            return language, next((region for other, region in tags if other == language and region), country)
    return next(iter(possible), None), country


@lru_cache(maxsize=64)
def guess_language(text: str) -> str | None:
    return next(iter(_possible_languages(text, least_words=1)), None)


def _possible_languages(text: str, least_words: int = 3) -> tuple[str, ...]:
    text = text[:_SAMPLE]
    if not text.isascii() and _OTHER_SCRIPT.search(text):
        for script, languages in _SCRIPTS:
            if len(script.findall(text)) > 0.08 * len(text):
                return languages
    seen = set(tokens(text))
    counts = {language: len(words("languages", language) & seen) for language in table("languages")}
    best = max(counts.values())
    if best < least_words:
        return ()
    return tuple(sorted((name for name, count in counts.items() if count > 0.6 * best), key=lambda name: -counts[name]))
