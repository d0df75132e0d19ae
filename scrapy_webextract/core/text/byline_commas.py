"""Joins the parts of a byline that punctuation has cut out of one name: "Doe, Jane", "Tidal Council (TC)"."""

import re
from typing import Final

from scrapy_webextract.core.text.byline_words import EDGE, Part
from scrapy_webextract.core.text.names import (
    GENERATIONS,
    PARTICLES,
    bare_word,
    is_chinese_name,
    is_degree,
    is_family_name,
    is_group,
    is_honorific,
    is_initials,
    is_institution,
    is_plain,
)
from scrapy_webextract.core.text.scripts import has_cjk, is_han
from scrapy_webextract.core.text.words import words

_SHORT: Final = 60  # characters
_COMMAS: Final = (",", "،", "，")
_NUMBER_IN_NAME: Final = re.compile(r"(?:[ -][0-9]{2,4}|-[0-9]|(?<=Type) [0-9]) ")  # "COVID-19 Study Group"
_MORE_TOPICS: Final = re.compile(r"(?:, [A-Z]\w+){1,3},? (?:and|&) [A-Z]\w+(?: [A-Z]\w+)?(?= ?(?:[;,.(\x1f]|$))")
_AFTER_NICKNAME: Final = re.compile(r"[\"”)] [A-Z]\w+")
_POSTCODE: Final = re.compile(r",? [0-9]{5}\b")
_YEAR_AFTER: Final = re.compile(r"[ ,.\x1f]{1,4}(?:\([0-9]{4}\)|[0-9]{4}[-–])")


def joined(text: str, parts: list[Part], language: str) -> list[Part]:
    chains: list[list[Part]] = []  # of names with only commas between them
    for part in _with_whole_groups(text, parts):
        if chains and not (part.cues or chains[-1][-1].cues) and _gap(text, chains[-1][-1], part) in _COMMAS:
            chains[-1].append(part)
        else:
            chains.append([part])
    # "Doe, Jane; Ortega Ibarra, Ana Luz" lists pairs, and the clear ones show how to read the others.
    pairs = [chain for chain in chains if len(chain) == 2]
    has_pairs = len(pairs) > 1 and any(_Chain(text, pair, language, False).is_inverted(0) for pair in pairs)
    result: list[Part] = []
    for chain in chains:
        is_list = len(chain) == 1 or (len(chain) > 2 and all(_is_full_name(text, part) for part in chain))
        result += chain if is_list else _Chain(text, chain, language, has_pairs).names()
    return result


def _is_full_name(text: str, part: Part) -> bool:
    name = text[part.start : part.end]
    return " " in name and is_plain(name)


def _gap(text: str, one: Part, other: Part) -> str:
    return text[one.end : other.start].strip(EDGE + " ")


def _with_whole_groups(text: str, parts: list[Part]) -> list[Part]:
    result: list[Part] = []
    for part in parts:
        last = result[-1] if result else None
        if last and part.start < last.end:
            last.end = max(last.end, part.end)
        elif last and not (last.cues or part.cues) and (end := _end_of_both(text, last, part)):
            last.end = end
        else:
            result.append(part)
    return result


def _end_of_both(text: str, one: Part, other: Part) -> int:
    """0 unless the second goes on with the first."""
    first, gap, second = text[one.start : one.end], text[one.end : other.start], text[other.start : other.end]
    if gap == ", ":
        topics = _MORE_TOPICS.match(text, one.end) if " of " in first or " for " in first else None
        return topics.end() if topics and is_group(first) else 0
    if gap in (' "', " “", " (") and " " not in first + second and second.istitle():  # Wei (David) Chen
        family = _AFTER_NICKNAME.match(text, other.end)
        return family.end() if family else 0
    if gap == " (" and second.isupper() and " " not in second and text[other.end : other.end + 1] == ")":
        rest = text[other.end + 2 : other.end + 14].partition(" ")[0]
        return other.end + 1 if is_group(first) or is_group(rest) else 0
    if gap == " & ":
        is_one = is_group(second) if " " not in first else is_group(first) and second.count(" ") < 1
        return other.end if is_one else 0
    if (gap == " " and first.endswith(")")) or _NUMBER_IN_NAME.fullmatch(text, one.end, other.start):
        return other.end if is_group(second) else 0
    if gap in (EDGE + " ", " " + EDGE):  # markup around a part of one name
        before, after = text[max(one.start - 4, 0) : one.start], text[other.end : other.end + 4]
        before, after = before.rstrip(EDGE + " ")[-1:], after.lstrip(EDGE + " ")[:1]
        is_item = before in ",;" and after in ",;^" and " " not in first + second and first.istitle()
        are_two_words = (is_item or (len(text) < _SHORT and len(text.split()) == 2)) and not has_cjk(first + second)
        has_initials = _is_initials(first.split()) or (_is_initials(second.split()) and " " not in first)
        return other.end if are_two_words or (has_initials and "." in first + second) else 0
    return 0


def _is_initials(written: list[str]) -> bool:
    """Particles may follow them: "J. van der"."""
    return is_initials(written[0]) and all(is_initials(word) or word in PARTICLES for word in written)


class _Chain:
    def __init__(self, text: str, parts: list[Part], language: str, is_among_pairs: bool) -> None:
        self._text, self._parts, self._language, self._is_among_pairs = text, parts, language, is_among_pairs
        self._written = [text[part.start : part.end] for part in parts]
        self._words = [written.split() for written in self._written]
        self._families = [is_family_name(written) for written in self._words]
        firsts = self._families[::2]
        self._alternates = len(parts) % 2 == 0 and 2 * sum(firsts) > len(firsts)
        self._has_initials = sum([_is_initials(written) for written in self._words]) > 1 and any(self._families[:-1:2])

    def names(self) -> list[Part]:
        names: list[Part] = []
        position, is_in_address = 0, False
        while position < len(self._parts):
            part, end = self._parts[position], position + 1
            is_before_initials = end < len(self._parts) and _is_initials(self._words[end])
            is_before_state = is_before_initials and len(self._written[end]) == 2 and self._written[end].isalpha()
            if is_before_state and _POSTCODE.match(self._text, self._parts[end].end):
                position += 2
                continue
            is_place = is_before_state or (len(self._words[position]) == 1 and not is_before_initials)
            if is_in_address and is_place:
                position += 1
                continue
            is_in_address = is_in_address or is_institution(self._written[position])
            has_generation = self._is_generation(end)
            if end + has_generation < len(self._parts) and self.is_inverted(position, end + has_generation):
                end += has_generation + 1
            end += self._is_generation(end)
            part.end = self._parts[end - 1].end
            if not (names and self._is_letters_after_name(position)):
                names.append(part)
            position = end
        return names

    def _is_generation(self, position: int) -> bool:
        return position < len(self._parts) and bare_word(self._written[position]) in GENERATIONS

    def _is_letters_after_name(self, position: int) -> bool:
        """Such as FRACGP, among names that are not in capitals."""
        written, before = self._written[position], self._written[position - 1]
        is_letters = written.isupper() and len(written) < 8 and " " not in written and not self._written[0].isupper()
        is_after_name = " " in before or before.isupper() or is_degree(before)
        is_family = self._alternates and position + 1 < len(self._parts) and self._written[position + 1].istitle()
        return is_letters and is_after_name and not is_family

    def is_inverted(self, first: int, second: int = 1) -> bool:
        """Whether these two are a family name and its given names."""
        family, given = self._words[first], [word for word in self._words[second] if not is_honorific(word)]
        if not given or family[-1].islower() or given[0].islower() or is_degree(self._written[first]):
            return False
        is_shouted_particle = self._families[first] and family[-1].isupper() and len(given) == 1  # "DE LUCA, Gino"
        if is_initials(family[0]) and not (is_shouted_particle and family[0].lower() in PARTICLES):
            return False
        if is_honorific(self._written[first]) or is_group(self._written[first]) or is_group(self._written[second]):
            return False
        if has_cjk(family[0]):
            return self._is_inverted_cjk(family, given)
        if _is_initials(given) or (len(given) == 1 and len(given[0]) == 2 and given[0].isupper()):
            is_letters = self._written[second].isalpha() and len(given[0]) > 2 and is_plain(self._written[first])
            is_title = (is_degree(self._written[second]) or is_letters) and (
                self._language == "id" or not self._families[first]
            )
            return not is_initials(family[-1]) and (not is_title or (self._has_initials and self._language != "id"))
        is_linked_apart = self._text[self._parts[first].end : self._parts[second].start].count(EDGE) > 1
        return not (is_linked_apart or is_degree(self._written[second])) and self._is_inverted_in_full(first, given)

    def _is_inverted_in_full(self, first: int, given: list[str]) -> bool:
        is_one_word = len([word for word in given if not is_initials(word) and word not in PARTICLES]) == 1
        is_one_word = is_one_word and not is_initials(given[0])
        if len(self._parts) > 2:
            is_regular = self._alternates and first % 2 == 0
            return is_regular or (self._families[first] and is_one_word and (first == 0 or self._language != "id"))
        if self._families[0]:
            return is_one_word or self._is_among_pairs or self._language != "id"
        if not self._parts[1].whole or any(is_initials(word) for word in self._words[0]):
            return False
        is_marked = self._written[0].isupper() and not self._written[1].isupper()
        is_catalogued = is_one_word and _YEAR_AFTER.match(self._text, self._parts[1].end) is not None
        is_caseless = is_one_word and "،" in self._text and "؛" in self._text
        is_clear = self._is_among_pairs or is_marked or is_catalogued or is_caseless
        return len(self._words[0]) < 5 and (is_clear or self._is_spanish(is_one_word))

    def _is_spanish(self, has_one_given_name: bool) -> bool:
        """Two family names, and then the given ones."""
        given = words("names", "spanish_given_names")
        if self._language != "es" or self._words[0][0].lower() in given:
            return False
        return has_one_given_name or all(word.lower() in given for word in self._words[1])

    def _is_inverted_cjk(self, family: list[str], given: list[str]) -> bool:
        """One character is no whole name, and in Japanese two seldom are."""
        if len(family) > 1 or len(given) > 1 or not has_cjk(given[0]):
            return False
        may_be_japanese = self._language == "ja" or (self._language != "zh" and not is_chinese_name(family[0]))
        is_japanese = may_be_japanese and is_han(family[0][0]) and len(given[0]) < 5
        is_short = len(family[0]) == 2 or (
            len(family[0]) == 3 and (len(given[0]) < 3 or self._is_among_pairs or not is_han(given[0][0]))
        )
        return len(family[0]) == 1 or (is_japanese and is_short)
