"""One name: its usual form, and whether two are the same."""

import re
import unicodedata
from functools import lru_cache

from scrapy_webextract.core.text import tokens
from scrapy_webextract.core.text.words import Phrases, table, words

NAME_WORDS = Phrases("names")
_RUN_TOGETHER_INITIALS = re.compile(r"(?:[A-Z]\.?){1,3}")
HAN = re.compile("[\u3400-\u9fff]+")
_PADDED_NAME = re.compile(r"\b([\u3400-\u9fff]) ([\u3400-\u9fff])(?![\u3400-\u9fff])")
_LONGEST_NAME = 120
_GROUP = NAME_WORDS["groups"]


@lru_cache(maxsize=4096)
def is_group(name: str) -> bool:
    return bool(NAME_WORDS.within(tokens(name)) & _GROUP)


def is_chinese_name(text: str) -> bool:
    if text[:2] in words("citation", "two_character_families"):
        return 2 < len(text) < 5
    return 1 < len(text) < 4 and text[0] in table("names")["chinese"][0] and text not in words("names", "not_chinese")


def share_of_chinese_names(text: str) -> float:
    """Of a line's Chinese characters."""
    pieces = HAN.findall(_PADDED_NAME.sub(r"\1\2", text))
    return sum([len(piece) for piece in pieces if is_chinese_name(piece)]) / (sum(map(len, pieces)) or 1)


def bare_word(word: str) -> str:
    """A word as the lists hold it."""
    return word.replace(".", "").lower()


def is_degree(text: str) -> bool:
    """MD or Ph.D., but not the family names Ma and Do."""
    return bare_word(text) in words("names", "degrees") and (not text.istitle() or "." in text or len(text) > 4)


@lru_cache(maxsize=4096)
def usual_form(name: str) -> str:
    """'Given Family', without honorifics or degrees. A group stays as it is."""
    if len(name) > _LONGEST_NAME or is_group(name):
        return name
    parts = name.split()
    while len(parts) > 2 and bare_word(parts[0]) in words("names", "honorifics") and not parts[0].isupper():
        del parts[0]
    while len(parts) > 2 and is_degree(parts[-1]) and not parts[-2].endswith(",") and len(parts[-2]) > 2:
        if parts[-1].count(".") > 1 and len(parts[-1]) < 5 and "," in name:  # initials, in "Doe Smith, Jane M.D."
            break
        del parts[-1]
    name = " ".join(parts)
    if "," in name:
        return _turned_round(name)
    if len(parts) == 2 and _RUN_TOGETHER_INITIALS.fullmatch(parts[1]) and parts[0].istitle():
        return " ".join([*(f"{initial}." for initial in parts[1].replace(".", "")), parts[0]])
    return name


def same_person(one: str, other: str) -> bool:
    """Order and accents are free, and an initial stands for its word."""
    first, second = sorted((name_parts(one), name_parts(other)), key=len)
    if "".join(first) == "".join(second):
        return True
    if (
        len(first) < 2
        or len(second) > len(first) + 2
        or not any(len(w) > 1 or not w.isascii() for w in {*first} & {*second})
    ):
        return False
    unmatched = [word for word in second if word not in first]
    for word in first:
        if word not in second:
            twin = next((w for w in unmatched if w[0] == word[0] and min(len(w), len(word)) == 1), None)
            if twin is None:
                return False
            unmatched.remove(twin)
    return all(len(word) == 1 and word.isascii() for word in unmatched)


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """The same for most ways to write one name: its letters, in any order of the words."""
    parts = name_parts(name)
    return "".join(sorted(part for part in parts if len(part) > 1 or not part.isascii())) or "".join(parts)


@lru_cache(maxsize=4096)
def name_parts(name: str) -> tuple[str, ...]:
    if not name.isascii():
        decomposed = unicodedata.normalize("NFKD", name)
        name = "".join(char for char in decomposed if not unicodedata.combining(char))
    return tuple(tokens(name))


def _turned_round(name: str) -> str:
    from nameparser import parse  # slow to import, and most pages write no name this way

    parsed = parse(name)
    generation = [
        part for part in parsed.suffix.replace(",", " ").split() if bare_word(part) in words("names", "generations")
    ]
    if not (parsed.given and parsed.family):  # a given name was taken for a title or a degree
        family, _, given = (part.strip() for part in name.partition(","))
        return family if is_degree(given) and " " in family else f"{given} {family}".strip()
    if not any(char.isascii() for char in parsed.family) and len(parsed.family + parsed.given) <= 4:
        return parsed.family + parsed.given
    return " ".join(filter(None, (parsed.given, parsed.middle, parsed.family, *generation)))
