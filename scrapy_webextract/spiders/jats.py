"""The text of a DOI record's values, which may hold JATS, MathML or HTML, escaped or not."""

import re
from html import unescape

from scrapy_webextract.core.page.notation import scripted
from scrapy_webextract.core.text import plain

_PREFIX = r"(?:(?:jats|ns[0-9]):)?"
_BLOCKS = "p|div|br|sec|title|li|list-item|h[1-6]"
_INLINE = "a|b|i|u|em|strong|span|font|sc|scp|tt|sub|sup|italic|bold|ul|ol|ovl|inline-formula|tex-math|math"
_ATTRIBUTES = r"""(?:\s+[\w:-]+=(?:"[^"<>]*"|'[^'<>]*'))*\s*/?"""
# Only known tags go, since plain text such as "a<b and c>d" stands among them.
_TAG = re.compile(rf"</?(?:(?:jats|mml|ns[0-9]):[\w-]+|{_BLOCKS}|{_INLINE}){_ATTRIBUTES}>", re.IGNORECASE)
_BREAK = re.compile(rf"</?{_PREFIX}(?:{_BLOCKS}){_ATTRIBUTES}>", re.IGNORECASE)
_SCRIPT = re.compile(rf"(?:(?<=(.))|^)<{_PREFIX}su([bp])>\s*([^<\s][^<]*)</{_PREFIX}su[bp]>", re.IGNORECASE | re.DOTALL)
_SECOND_FORM = re.compile(rf"<{_PREFIX}tex-math[^<>]*>[^<]*</{_PREFIX}tex-math>(?=\s*<mml:math)")
_OWN_HEADING = re.compile(rf"\s*<{_PREFIX}title>([^<]*)</{_PREFIX}title>")
_PART_HEADING = re.compile(rf"[:.]? ?</{_PREFIX}title>")
_HEADING_WORDS = ("abstract", "summary")


def line_text(markup: str) -> str:
    text = _SECOND_FORM.sub("", unescape(markup))
    text = _SCRIPT.sub(lambda found: scripted(found[3], found[2] in "pP", found[1] or " "), text)
    return plain(unescape(_TAG.sub("", _BREAK.sub(" ", text))))


def abstract_text(markup: str) -> str | None:
    """Without its own heading. Those of its parts stay, as in "Methods: We..."."""
    if (heading := _OWN_HEADING.match(markup)) and heading[1].strip(" :.").casefold() in _HEADING_WORDS:
        markup = markup[heading.end() :]
    return line_text(_PART_HEADING.sub(": ", markup)) or None
