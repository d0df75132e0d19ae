"""The ranges of characters by which scripts are told apart, for use inside a pattern's square brackets."""

import re
from typing import Final

HAN_RANGE: Final = "\u3400-\u9fff"
KANA_RANGE: Final = "\u3040-\u30ff"
HANGUL_RANGE: Final = "\uac00-\ud7af"
THAI_RANGE: Final = "\u0e00-\u0e7f"
ARABIC_RANGE: Final = "\u0600-\u06ff"
UNSPACED: Final = HAN_RANGE + KANA_RANGE + THAI_RANGE  # scripts in which each character counts as a word


# A pattern with one of the wide ranges takes milliseconds to compile, so single characters are compared instead.
def is_han(char: str) -> bool:
    return "\u3400" <= char <= "\u9fff"


def is_cjk(char: str) -> bool:
    return char >= "\u3040" and (char <= "\u30ff" or is_han(char) or "\uac00" <= char <= "\ud7af")


def is_unspaced(char: str) -> bool:
    return is_han(char) or "\u3040" <= char <= "\u30ff" or "\u0e00" <= char <= "\u0e7f"


def has_cjk(text: str) -> bool:
    return not text.isascii() and max(text) >= "\u3040" and any(is_cjk(char) for char in text)


class LazyPattern:
    """A regular expression that is compiled when it is first used."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._compiled: re.Pattern[str] | None = None

    def __call__(self) -> re.Pattern[str]:
        if self._compiled is None:
            self._compiled = re.compile(self._source)
        return self._compiled


HAN_RUN: Final = LazyPattern(f"[{HAN_RANGE}]+")
