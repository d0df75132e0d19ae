"""Values of metadata as plain text."""

import html
import re
from typing import Any, Final

from scrapy_webextract.core.page import Document, LimitError, build_page
from scrapy_webextract.core.text import plain
from scrapy_webextract.core.text.words import words

_MARKUP: Final = re.compile(r"</[a-zA-Z][\w:]{0,20}>|<(?:br|p)\s?/?>")
_TEMPLATE_SLOT: Final = re.compile(r"\{\{[^{}]{0,80}\}\}|\$\{[^{}]{0,80}\}|%%?\w{1,40}%%?|\[object \w{1,20}\]")


def clean(value: str) -> str:
    """Without markup or entities; empty for a placeholder."""
    if "&" in value:
        value = html.unescape(value)
    if "<" in value and _MARKUP.search(value):
        try:
            page = build_page(Document(html=value.replace("<![CDATA[", "").replace("]]>", "")))
        except LimitError:
            return ""
        return "\n\n".join(block.text for block in page.blocks)
    value = plain(value)
    is_placeholder = len(value) < 100 and (
        value.lower() in words("metadata", "placeholders") or _TEMPLATE_SLOT.match(value)
    )
    return "" if is_placeholder else value


def texts(value: Any) -> list[str]:
    """The texts of a JSON value: a string, an object with a name, or a list of those."""
    found = []
    for one in value if isinstance(value, list) else [value]:
        if isinstance(one, dict):
            parts = [one.get(key) for key in ("givenName", "firstName", "familyName", "lastName")]
            named = one.get("value") or one.get("name") or one.get("@value")
            one = named or " ".join([part for part in parts if isinstance(part, str)])
        for text in one if isinstance(one, list) else [one]:
            if isinstance(text, str | int) and (text := clean(str(text))):
                found.append(text)
    return found
