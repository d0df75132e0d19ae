"""A stretch of a Chinese, Japanese or Korean byline, in which labels are glued to names."""

from typing import Final

from scrapy_webextract.core.text import tokens
from scrapy_webextract.core.text.byline_words import BY, LABELS, Part
from scrapy_webextract.core.text.names import is_chinese_name, is_group
from scrapy_webextract.core.text.scripts import LazyPattern, has_cjk, is_han
from scrapy_webextract.core.text.words import CUES, table, words

_GLUED_LABELS: Final = [
    phrase
    for key in ("author", "editor", "credit", "source", "by")
    for phrase in table("cues")[key]
    if len(phrase) > 1 and has_cjk(phrase)
]
_LABEL: Final = LazyPattern("|".join(sorted(_GLUED_LABELS, key=len, reverse=True)))
_WORD: Final = LazyPattern(r"[A-Za-z][A-Za-z. ]*[A-Za-z](?!\S)|[!-~]+(?!\S)|[^\s.]+")
_LONGEST_NAME: Final = 12  # characters
_LONGEST_GROUP: Final = 30
_LONGEST_JAPANESE_PART: Final = 4


def cjk_parts(text: str, start: int, end: int, language: str) -> list[Part]:
    parts: list[Part] = []
    for label in _LABEL().finditer(text, start, end):
        before = _parts_between_labels(text, start, label.start(), language)
        if (
            before
            and before[-1].end == label.start()
            and not _may_precede_label(text[before[-1].start : label.start()])
        ):
            del before[-1]  # an outlet, as in 本报记者
        parts += [*before, Part(label.start(), label.end(), _cues_of(label[0]))]
        start = label.end()
    parts += _parts_between_labels(text, start, end, language)
    for part in parts:
        part.whole = len(parts) == 1
    return parts


def _may_precede_label(word: str) -> bool:
    is_outlet = word.endswith(table("names")["outlets"])
    return not is_han(word[0]) or (len(word) == 3 and is_chinese_name(word) and not is_outlet)


def _cues_of(word: str) -> int:
    if word in words("names", "credit_marks"):
        return CUES["credit"]
    cues = CUES.within(tokens(word)) & LABELS
    return cues if word in words("cues", "by") else cues & ~BY  # 文 alone is "by"; in a word it is "text"


def _parts_between_labels(text: str, start: int, end: int, language: str) -> list[Part]:
    """Spaces part names, unless they pad a short one or stand within a Japanese one."""
    parts: list[Part] = []
    found = list(_WORD().finditer(text, start, end))
    position = 0
    while position < len(found):
        word = found[position]
        if position + 1 < len(found) and _are_one_name(word[0], found[position + 1][0], language):
            parts.append(Part(word.start(), found[position + 1].end()))
            position += 1
        else:
            is_at_comma = "," in text[max(word.start() - 2, 0) : word.end() + 1]
            parts += _parts_of_word(word[0].rstrip("."), word.start(), language, is_at_comma)
        position += 1
    return parts


def _are_one_name(first: str, second: str, language: str) -> bool:
    if len(first) == len(second) == 1:
        return not _cues_of(second) or is_chinese_name(first + second)
    if language == "zh" or language == "ko" or max(len(first), len(second)) > _LONGEST_JAPANESE_PART:
        return False
    could_be_chinese = language != "ja" and (
        (is_chinese_name(first) and is_chinese_name(second)) or not is_han(first[0])
    )
    return min(len(first), len(second)) < _LONGEST_JAPANESE_PART and not (could_be_chinese or _cues_of(second))


def _parts_of_word(word: str, start: int, language: str, is_at_comma: bool) -> list[Part]:
    end = start + len(word)
    if len(word) < 2 or word in words("cues", "role"):
        cues = _cues_of(word)
        is_half = is_at_comma and has_cjk(word)  # of "林, 晓岚"
        return [Part(start, end, cues)] if cues or is_half else []
    if language == "zh" and (word[-1] in "等摄" or not is_chinese_name(word)):
        for suffix in table("names")["after_names"]:
            if word.endswith(suffix) and is_chinese_name(word[: -len(suffix)]):
                cues = _cues_of(suffix)
                return [Part(start, end - len(suffix))] + ([Part(end - len(suffix), end, cues)] if cues else [])
        for length in (3, 2):  # 青川日报林晓岚
            if (
                len(word) > length + 1
                and word[-length - 1] in words("names", "outlets")
                and is_chinese_name(word[-length:])
            ):
                return [Part(end - length, end)]
    if len(word) <= _LONGEST_NAME or (len(word) <= _LONGEST_GROUP and is_group(word)):
        return [Part(start, end)]
    return []
