"""Comparing texts in any script."""

import re
import unicodedata

UNSPACED = "\u3040-\u30ff\u3400-\u9fff\u0e00-\u0e7f"  # scripts in which each character counts as a word
_TOKEN = re.compile(f"[{UNSPACED}]|[^\\W_{UNSPACED}]+")
_ASCII_TOKEN = re.compile("[a-z0-9]+")


def tokens(text: str) -> list[str]:
    if text.isascii():
        return _ASCII_TOKEN.findall(text.lower())
    return _TOKEN.findall(unicodedata.normalize("NFKC", text).casefold())


def squeezed(text: str) -> str:
    """Letters and digits alone, so that spacing, case and punctuation do not count."""
    return "".join(tokens(text))
