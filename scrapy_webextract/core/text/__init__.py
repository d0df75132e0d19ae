"""Comparing texts in any script."""

import re
import unicodedata
from collections.abc import Callable
from typing import Final

from scrapy_webextract.core.text.scripts import UNSPACED as UNSPACED
from scrapy_webextract.core.text.scripts import is_unspaced

INVISIBLE: Final = re.compile(r"[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u2060-\u2064\ufeff\ud800-\udfff]")
_ASCII: Final = bytes(range(128))
# Letters that a keyboard or a change of case turns into others, and marks that Arabic may leave out.
_SAME_LETTER: Final = str.maketrans("İıŞşŢţЁёيىكάέήίόύώΆΈΉΊΌΎΏ", "iișșțțееییکαεηιουωαεηιουω", "ـًٌٍَُِّْ")


class _Table(dict[int, str]):
    """For `str.translate`, filled as characters are met."""

    def __init__(self, replace: Callable[[str], str]) -> None:
        self.replace = replace

    def __missing__(self, code: int) -> str:
        return self.setdefault(code, "".join([self.replace(char) for char in unicodedata.normalize("NFKC", chr(code))]))


class _Translation:
    """Replaces each character by what a function makes of it, several times as fast as a regular expression."""

    def __init__(self, replace: Callable[[str], str]) -> None:
        self._ascii = "".join([replace(chr(code)) for code in range(128)]).encode() + bytes(range(128, 256))
        self._table = _Table(replace)

    def of(self, text: str) -> str:
        if text.isascii():
            return text.encode().translate(self._ascii).decode()
        # The table does the slow part of NFKC, except where a half-width kana and its sound mark become one.
        text = unicodedata.normalize("NFKC" if "\uff9e" in text or "\uff9f" in text else "NFC", text)
        encoded = text.encode("utf-8", "replace")
        if 10 * len(encoded) > 11 * len(text):
            return text.translate(self._table)
        text = encoded.translate(self._ascii).decode()
        for char in set(encoded.translate(None, _ASCII).decode()):
            text = text.replace(char, self._table[ord(char)])
        return text


def _folded(char: str) -> str:
    char = char.translate(_SAME_LETTER)
    is_vowel_sign = "\u0900" <= char <= "\u0e7f" and unicodedata.category(char)[0] == "M"  # of Indic scripts and Thai
    return (
        " " if char and not (char.isalnum() or is_vowel_sign) else f" {char} " if is_unspaced(char) else char.casefold()
    )


def _class_of(char: str) -> str:
    if char.isalpha():
        return "A" if char.isupper() else "a" if char.islower() else "x"
    return (
        "0"
        if char.isdigit()
        else ","
        if char in ",;、،"
        else "."
        if char in ".!?。"
        else " "
        if char.isspace()
        else "-"
    )


_FOLDED: Final = _Translation(_folded)
_CLASSES: Final = _Translation(_class_of)


def shape(text: str) -> str:
    """A capital is "A", a small letter "a", a letter without case "x", a digit "0", a mark one of ",", "." and "-"."""
    return _CLASSES.of(text)


def tokens(text: str) -> list[str]:
    return _FOLDED.of(text).split()


def squeezed(text: str) -> str:
    """Letters and digits alone, so that spacing, case and punctuation do not count."""
    return _FOLDED.of(text).replace(" ", "")


def plain(text: str) -> str:
    """Text with single spaces and without characters that are never drawn."""
    text = text.strip()
    if text.isprintable() and "  " not in text:
        return text
    text = " ".join(text.split())
    return text if text.isprintable() else " ".join(INVISIBLE.sub("", text).split())
