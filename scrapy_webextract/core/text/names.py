"""One name: its usual form, its given and family part, and whether two are the same."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Final

from scrapy_webextract.core.text import tokens
from scrapy_webextract.core.text.scripts import HAN_RANGE, HAN_RUN, LazyPattern, has_cjk, is_han
from scrapy_webextract.core.text.words import CUES, Phrases, table, words

NAME_WORDS: Final = Phrases("names")
_GROUP: Final = NAME_WORDS["groups"]
_AFFILIATION: Final = CUES["affiliation"]
PARTICLES: Final = words("names", "particles")
GENERATIONS: Final = words("names", "generations")
_CHINESE_FAMILIES: Final = table("names")["chinese"][0]
_LONG_FAMILIES: Final = words("names", "two_character_families")
_PADDED_NAME: Final = LazyPattern(rf"\b([{HAN_RANGE}]) ([{HAN_RANGE}])(?![{HAN_RANGE}])")
_JAPANESE_NAME: Final = LazyPattern(rf"(?<![^\W\d])[{HAN_RANGE}々]{{1,3}},?\s[{HAN_RANGE}ぁ-ん]{{1,3}}(?![^\W\d])")
_DOTTED_INITIALS: Final = re.compile(r"(?:(?:[^\W\d_]|Y[ua]|[CKPSTZ]h)(?:\.[-‐]?|[-‐]|$)){1,4}")
# Life dates and what follows them in a catalogue, an aside in brackets, and a nickname.
_ASIDE: Final = LazyPattern(
    r",? \(?(?:[bd]\. |ca\. )?[12][0-9]{3}\??(?:[-–].*|\)?\.?$)| ?[(\[][^()\[\]]*[)\]]| [\"“][^\"”]*[\"”]"
)
_GIVEN_THEN_FAMILY: Final = re.compile(r"(?:[A-ZÀ-Þ](?:\.[ -]?| |[a-zß-ž]+[ -])){0,4}[A-ZÀ-Þ][a-zß-ž]+")
_PATRONYMIC: Final = ("вич", "вна", "ична", "ьич", "івна", "ovich", "evich", "ovych", "ovna", "evna", "ivna")
_SLAVIC_FAMILY: Final = ("ов", "ев", "ёв", "ова", "ева", "ёва", "ский", "ская", "ський", "ська", "енко", "чук")
_PART_OF_FAMILY: Final = ("júnior", "filho", "neto", "sobrinho")  # as against Jr. and III
_VOWELS: Final = frozenset("aeiouyæøıаеиоуяіыэюαεηιουω")  # without their accents
_LONGEST_NAME: Final = 120


@lru_cache(maxsize=4096)
def is_plain(name: str) -> bool:
    """Like "Jane B. Doe", with no word that a list knows. Most names are, and need no closer look."""
    is_shaped = _GIVEN_THEN_FAMILY.fullmatch(name) is not None and not name.endswith(_PATRONYMIC)
    return is_shaped and listed_words().isdisjoint(tokens(name)) and not is_degree(name)


@cache
def listed_words() -> frozenset[str]:
    """A word from each phrase that may change how a name is read."""
    cues = "by author editor credit source role published updated comments share affiliation"
    others = "groups controls conjunctions honorifics degrees particles generations leftovers"
    lists = [*[table("cues")[key] for key in cues.split()], *[table("names")[key] for key in others.split()]]
    longest = [max(phrase.split(), key=len) for phrases in lists for phrase in phrases]
    return frozenset([word for word in tokens(" ".join(longest)) if len(word) > 1] + ["for"])


@lru_cache(maxsize=4096)
def is_group(name: str) -> bool:
    """Any body of people: a consortium, a news desk or a university."""
    said = tokens(name)
    is_named = NAME_WORDS.within(said) & _GROUP or CUES.within(said) & _AFFILIATION
    return bool(is_named) and not is_chinese_name(name)


def is_institution(name: str) -> bool:
    """Where authors work, such as a university, a hospital or a firm. A consortium or study group signs for itself."""
    return is_group(name) and not NAME_WORDS.within(tokens(name)) & _GROUP


def is_chinese_name(text: str) -> bool:
    if text[:2] in _LONG_FAMILIES:
        return 2 < len(text) < 5
    return 1 < len(text) < 4 and text[0] in _CHINESE_FAMILIES and text not in words("names", "not_chinese")


def share_of_names(text: str, language: str) -> float:
    """Of a line's letters in Chinese, Japanese or Korean, which have no capitals to tell a name by."""
    if language == "ja":
        return sum([len(name) for name in _JAPANESE_NAME().findall(text)]) / (len(text) or 1)
    if language == "ko":
        said = [word for word in tokens(text) if not word.isascii()]
        return sum([len(word) == 3 and word[0] in table("names")["korean"][0] for word in said]) / (len(said) or 1)
    pieces = HAN_RUN().findall(_PADDED_NAME().sub(r"\1\2", text) if " " in text else text)
    return sum([len(piece) for piece in pieces if is_chinese_name(piece)]) / (sum(map(len, pieces)) or 1)


def bare_word(word: str) -> str:
    """A word as the lists hold it."""
    return word.replace(".", "").lower()


def is_degree(text: str) -> bool:
    """MD or Ph.D., but not the family names Ma and Do."""
    return bare_word(text) in words("names", "degrees") and (not text.istitle() or "." in text[:-1] or len(text) > 5)


@lru_cache(maxsize=4096)
def is_honorific(word: str) -> bool:
    """Dr, Prof.Dr. or Dipl.-Ing., but not the initials D.R. or PD, nor the given name Phil."""
    if bare_word(word) in words("names", "honorifics") and not word.isascii():
        return True
    *dotted, last = word.lower().replace(".-", ".").split(".")
    plain, short = words("names", "honorifics"), words("names", "short_honorifics")
    is_listed = all(part in plain or part in short for part in dotted) and (last in plain if last else bool(dotted))
    return is_listed and not (word.isupper() and len(word) == 2)


@lru_cache(maxsize=4096)
def is_initials(word: str) -> bool:
    """J., J.-P. or JA, but not the family names LI and ROY."""
    if not word[:1].isupper():
        return False
    if word.isupper() and (letters := word.rstrip(".").lower()).isalpha() and len(letters) > 1:
        is_unspeakable = len(letters) == 2 or (len(letters) < 5 and _VOWELS.isdisjoint(name_parts(letters)[0]))
        return is_unspeakable and letters not in words("names", "short_families")
    return ("." in word or word.isupper()) and _DOTTED_INITIALS.fullmatch(word) is not None


def is_family_name(parts: list[str]) -> bool:
    """Whether these words can only be one: "Doe", "van der Berg", "Silva Filho" or "García López"."""
    proper = [part for part in map(bare_word, parts) if part not in PARTICLES and part not in GENERATIONS]
    if len(proper) > 1:
        return len(proper) < 4 and is_iberian_family(proper[0]) and not is_initials(parts[-1])
    if not parts or is_initials(parts[-1]) or parts[-1].count(".", 0, -1):
        return False
    return len(parts) == 1 or bare_word(parts[-1]) not in PARTICLES


@lru_cache(maxsize=4096)
def usual_form(name: str) -> str:
    """'Given Family', without titles, degrees and a catalogue's additions. A group stays as it is."""
    if len(name) > _LONGEST_NAME or is_plain(name) or is_group(name):
        return name
    written = name if name.replace(" ", "").isalpha() else _ASIDE().sub("", name).replace("，", ",").replace("،", ",")
    sections = [parts for section in written.split(",") if (parts := _without_honorifics(section.split()))]
    if not sections:
        return name
    first = sections[0]
    rest = [parts for parts in sections[1:] if not _is_addition(parts, is_family_name(first) and parts is sections[1])]
    generation = [parts[0] for parts in rest if bare_word(" ".join(parts)) in GENERATIONS]
    given = [parts for parts in rest if parts[0] not in generation]
    if given:
        return " ".join([_turned_round(first, given[0]), *generation])
    return " ".join([*_given_first(first), *generation])


def initials_first(parts: list[str]) -> list[str]:
    """From "Doe JA" or "Иванов И. И."."""
    start = len(parts) - 1
    while start > 1 and is_initials(parts[start - 1]):
        start -= 1
    return [*_spaced_initials(parts[start:]), *parts[:start]]


def split_name(name: str, stated_family: str = "", language: str = "") -> tuple[str | None, str | None]:
    """Given names, middle ones included, and family name. The page knows a double family name best."""
    parts = name.split()
    if not parts or len(name) > _LONGEST_NAME or is_group(name):
        return None, None
    if stated_family and name.endswith(" " + stated_family):
        return name.removesuffix(stated_family).strip(), stated_family
    if stated_family and name != stated_family and name.startswith(stated_family + ("" if has_cjk(name) else " ")):
        return name.removeprefix(stated_family).strip(), stated_family
    if has_cjk(name):
        return _split_cjk(name, language)
    if "," in name or "(" in name or '"' in name or "“" in name:
        parts = usual_form(name).split()
    if len(parts) > 2 and bare_word(parts[-1]) in GENERATIONS and bare_word(parts[-1]) not in _PART_OF_FAMILY:
        del parts[-1]
    if length := _leading_family(parts, language):
        return " ".join(parts[length:]), " ".join(parts[:length])
    start = _family_start(parts, language)
    return " ".join(parts[:start]) or None, " ".join(parts[start:])


def same_person(one: str, other: str) -> bool:
    """Order and accents are free, and an initial stands for its word."""
    first, second = name_parts(one), name_parts(other)
    if len(first) > len(second):
        first, second = second, first
    if "".join(first) == "".join(second):
        return True
    shares_a_word = any(_is_whole_word(word) for word in first if word in second)
    if len(first) < 2 or len(second) > len(first) + 2 or not shares_a_word:
        return False
    unmatched, missing = list(second), []
    for word in first:
        if word in unmatched:
            unmatched.remove(word)
        else:
            missing.append(word)
    for word in missing:
        twins = [twin for twin in unmatched if twin[0] == word[0] and min(len(twin), len(word)) == 1]
        if not twins:
            return False
        unmatched.remove(twins[0])
    return not any(_is_whole_word(word) for word in unmatched)


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """The same for most ways to write one name: its letters, in any order of the words."""
    parts = name_parts(name)
    return "".join(sorted([part for part in parts if _is_whole_word(part)])) or "".join(parts)


@lru_cache(maxsize=4096)
def name_parts(name: str) -> tuple[str, ...]:
    if not name.isascii():
        name = "".join([char for char in unicodedata.normalize("NFKD", name) if not unicodedata.combining(char)])
    return tuple(tokens(name))


def _is_whole_word(part: str) -> bool:
    return len(part) > 1 or part.upper() == part


def is_iberian_family(word: str) -> bool:
    first = word.partition("-")[0]
    return first in words("names", "family_names") or (len(first) > 4 and first.endswith("ez"))


def _without_honorifics(parts: list[str]) -> list[str]:
    if parts and "." in parts[0][:-1]:
        parts[0] = _without_glued_honorifics(parts[0])
    start = 0
    while start < len(parts) - 1 and is_honorific(parts[start]):
        start += 1
    return [part for part in parts[start:] if part not in words("names", "leftovers") and part.strip("-.")]


def _without_glued_honorifics(word: str) -> str:
    """As in "Prof.Dr.Quill". Capitals alone are initials."""
    while not is_honorific(word):
        head, _, rest = word.partition(".")
        if not rest[:1].isalpha() or rest[0].islower() or head.isupper() or not is_honorific(f"{head}."):
            break
        word = rest
    return word


def _is_addition(parts: list[str], may_be_given: bool) -> bool:
    """What a comma adds to a name: degrees, or a role. After a family name, "M.D." are initials."""
    if may_be_given and all(is_initials(part) or part.isupper() for part in parts):
        return False
    is_role = not may_be_given and CUES.opening(tokens(parts[0]))[0] & CUES["author editor role"]
    return bool(is_role) or all(is_degree(part) or is_honorific(part) for part in parts) or is_degree(" ".join(parts))


def _turned_round(family: list[str], given: list[str]) -> str:
    if has_cjk(family[0]) and has_cjk(given[0]) and not "ァ" <= family[0][0] <= "ヶ":  # katakana spells foreign names
        return ("" if len(family[0]) == 1 else " ").join([*family, *given])
    if len(given) > 1 and bare_word(given[-1]) in GENERATIONS:
        family, given = [*family, given[-1]], given[:-1]
    if len(given[-1].rstrip(".")) > 2 and given[-1].count(".") == 1:
        given[-1] = given[-1].rstrip(".")
    return " ".join([*(_spaced_initials(given) if is_initials(given[0]) else given), *family])


def _given_first(parts: list[str]) -> list[str]:
    """Of a name without a comma."""
    family = [part for part in parts if not is_initials(part)]
    if family != parts and family == parts[: len(family)] and is_family_name(family):
        return initials_first(parts)
    end = len(parts)
    while end > 2 and (is_degree(parts[end - 1]) or _are_letters_after_name(parts[:end])):
        end -= 1
    return [*parts[1:end], parts[0]] if _is_slavic_family_first(" ".join(parts[:end]).lower().split()) else parts[:end]


def _are_letters_after_name(parts: list[str]) -> bool:
    """Unlisted ones, as in "Jane B. Doe CPP". Without the initial, they might be a catalogue's given names."""
    is_unspeakable = len(parts[-1]) > 2 and parts[-1].isalpha() and is_initials(parts[-1])
    return is_unspeakable and parts[0].istitle() and parts[-2].istitle() and any("." in part for part in parts[1:-2])


def _is_slavic_family_first(parts: list[str]) -> bool:
    if len(parts) == 2:
        return len(parts[0]) > 4 and parts[0].endswith(_SLAVIC_FAMILY) and not parts[1].endswith(_SLAVIC_FAMILY)
    has_patronymic_last = len(parts) == 3 and parts[2].endswith(_PATRONYMIC) and not parts[1].endswith(_PATRONYMIC)
    return has_patronymic_last and (not parts[0].isascii() or parts[0].endswith(("ov", "ev", "in", "va", "na", "ko")))


def _spaced_initials(parts: list[str]) -> list[str]:
    spaced = []
    for part in parts:
        letters = part.replace(".", "")
        is_run_together = letters.isalpha() and letters.isupper() and len(letters) < 5
        spaced += [f"{letter}." for letter in letters] if is_run_together else [part]
    return spaced


def _split_cjk(name: str, language: str) -> tuple[str | None, str | None]:
    """Only a page's language tells a Chinese name from a Japanese one, whose parts have no fixed length."""
    parts = re.split("[·・]", name)
    if len(parts) > 1:  # a foreign name
        return name[: -len(parts[-1]) - 1], parts[-1]
    parts = name.split()
    if len(parts) == 2:
        return parts[1], parts[0]
    length = 2 if name[:2] in _LONG_FAMILIES and len(name) > 2 else 1
    is_regular = language == "zh" if is_han(name[0]) else name[0] >= "가"
    return (name[length:], name[:length]) if is_regular and 0 < len(name) - length < 3 else (None, name)


def _leading_family(parts: list[str], language: str) -> int:
    """How many words at the start are the family name: "ZHANG Wei", "Nguyễn Thị Hạnh", "Kovács János"."""
    if len(parts) < 2:
        return 0
    capitals = _capitalised(parts)
    if capitals and capitals[0] == 0 and len(capitals) < len(parts):
        return capitals[-1] + 1 if capitals[-1] == len(capitals) - 1 else 0
    first, last = parts[0].lower(), parts[-1].lower()
    vietnamese, hungarian = words("names", "leading_families"), words("names", "given_names")
    if first in vietnamese and (language == "vi" or not first.isascii() or (len(parts) > 2 and len(first) > 3)):
        return int(last not in ("nguyen", "nguyễn"))
    return int(language == "hu" and last in hungarian and first not in hungarian and not is_initials(parts[0]))


def _family_start(parts: list[str], language: str) -> int:
    capitals = _capitalised(parts)
    if capitals and capitals[-1] == len(parts) - 1 and 0 < capitals[0] == len(parts) - len(capitals):
        last = capitals[0]
    else:
        is_second = len(parts[-1].rstrip(".")) == 1 or bare_word(parts[-1]) in _PART_OF_FAMILY  # "Ferrer S."
        last = len(parts) - 1 - (len(parts) > 2 and is_second)
    for position in range(1, last):
        word = parts[position].lower()
        is_double = language == "es" and _opens_spanish_families(parts, position)
        is_double = is_double or (language != "pt" and is_iberian_family(word))
        if word in PARTICLES or is_double or (position + 2 == last and parts[position + 1] in ("y", "e", "i")):
            is_given = word in PARTICLES and language in ("es", "pt") and position == 1 and last - position > 2
            if not is_given:  # as it is in "María del Carmen Ruiz Soto"
                return position
    return last


def _opens_spanish_families(parts: list[str], position: int) -> bool:
    """Whether the last word but one, in a name that opens as a Spanish one, is no further given name."""
    given = words("names", "spanish_given_names")
    is_placed = position == len(parts) - 2 and (position > 1 or parts[0].lower() in given)
    return is_placed and parts[position].lower() not in given and not is_initials(parts[position])


def _capitalised(parts: list[str]) -> list[int]:
    """The positions of words in capitals, if others are not: a way to mark the family name."""
    if not any(part.istitle() and len(part) > 2 and "." not in part for part in parts):
        return []
    return [position for position, part in enumerate(parts) if part.isupper() and not is_initials(part)]
