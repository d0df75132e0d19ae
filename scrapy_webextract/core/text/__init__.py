"""Comparing texts in any script."""

import re
import unicodedata
from collections.abc import Callable

UNSPACED = "\u3040-\u30ff\u3400-\u9fff\u0e00-\u0e7f"  # scripts in which each character counts as a word
INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u2060-\u2064\ufeff\ud800-\udfff]")
_ASCII = bytes(range(128))
_IS_UNSPACED = re.compile(f"[{UNSPACED}]").match


class _Translation(dict[int, str]):
    """Replaces each character by what a function makes of it, several times as fast as a regular expression."""

    def __init__(self, replace: Callable[[str], str]) -> None:
        self._replace = replace
        self._ascii = "".join(replace(chr(code)) for code in range(128)).encode() + bytes(range(128, 256))

    def __missing__(self, code: int) -> str:
        self[code] = self._replace(chr(code))
        return self[code]

    def of(self, text: str) -> str:
        if text.isascii():
            return text.encode().translate(self._ascii).decode()
        text = unicodedata.normalize("NFKC", text)
        encoded = text.encode(errors="replace")
        if len(encoded) > 1.1 * len(text):
            return text.translate(self)
        text = encoded.translate(self._ascii).decode()
        for char in set(encoded.translate(None, _ASCII).decode()):
            text = text.replace(char, self[ord(char)])
        return text


def _folded(char: str) -> str:
    return " " if not char.isalnum() else f" {char} " if _IS_UNSPACED(char) else char.casefold()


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


_fold = _Translation(_folded).of
# A capital is "A", a small letter "a", a letter without case "x", a digit "0", and a mark one of ",", "." and "-".
shape = _Translation(_class_of).of


def tokens(text: str) -> list[str]:
    return _fold(text).split()


def squeezed(text: str) -> str:
    """Letters and digits alone, so that spacing, case and punctuation do not count."""
    return _fold(text).replace(" ", "")


def plain(text: str) -> str:
    """Text with single spaces and without characters that are never drawn."""
    if text.isprintable() and "  " not in text:
        return text.strip()
    text = " ".join(text.split())
    return text if text.isprintable() else " ".join(INVISIBLE.sub("", text).split())
