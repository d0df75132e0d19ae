"""A byline taken apart into what might be names, each with the label that it stands under."""

import re
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import Final

from scrapy_webextract.core.text import plain, squeezed, tokens
from scrapy_webextract.core.text.byline_cjk import cjk_parts
from scrapy_webextract.core.text.byline_commas import joined
from scrapy_webextract.core.text.byline_words import BY, Part, spaced_parts
from scrapy_webextract.core.text.byline_words import EDGE as EDGE
from scrapy_webextract.core.text.byline_words import LABELS as LABELS
from scrapy_webextract.core.text.dates import MAY_HOLD_DATE, DateReader
from scrapy_webextract.core.text.names import initials_first, is_degree, is_group, is_initials, is_plain, usual_form
from scrapy_webextract.core.text.scripts import LazyPattern, has_cjk
from scrapy_webextract.core.text.words import CUES, squeezed_words, words

NOT_AUTHORS: Final = CUES["editor credit"]
_POSTS: Final = CUES["role affiliation"]
_EDITOR_MARKS: Final = words("names", "editor_marks")
_CUE_OF_LABEL: Final = {
    "author": "author",
    "other_people": "editor",
    "affiliation": "affiliation",
    "institution": "affiliation",
    "date": "published",
    "other_date": "updated",
    "journal": "source",
    "publisher": "source",
    "cite": "cite",
    "keywords": "related",
}
_ADDRESS: Final = LazyPattern(r"(?<![^\s(<:\x1f])(?:[^\s@,;:\x1f]{0,64}@|https?://|orcid\.org/)[^\s,;\x1f]{1,200}")
_TIME: Final = LazyPattern(r"\d:\d\d(?: ?[AaPp]\.?[Mm]\b\.?)?(?: (?:[A-Z]{1,3}T|UTC|MES?Z|Uhr|WIB)\b)?")
_MAY_HOLD_SLOT: Final = re.compile("[{$%#_]")
# What a template failed to fill in, and the language code beside a repository's value.
_TEMPLATE_SLOT: Final = LazyPattern(
    r"\b(?:null|undefined|[a-z]{2}_[A-Z]{2})\b|\{\{[^{}]{0,80}\}\}|[$#]\{[^{}]{0,80}\}|\$!?[a-z][\w.()]{1,80}|%%?\w{1,40}%|##[\w.]+##"
)
# Letters without those that serve as footnote marks; accents; and what may stand inside a name.
_PIECE: Final = LazyPattern(
    r"(?:[^\W\dº²³¹ʰ-ʸˠ-ˤᴬ-ᶿ⁰-ₜ①-⓿❶-➓]+|[ .'’‘`´\xad\u200c\u200d\u0300-\u036f\u064b-\u0652\u0900-\u0e4e]+"
    r"|(?<=[^\s\d])[-‐‑](?=[^\s\d])|(?<=[a-z_])\d{1,4}(?=[a-z])|(?<=_)\d{1,12}"
    r"|(?<=[ァ-ー])・(?=[ァ-ー])|(?<=[^\x00-\u3040가-힣])·(?=[^\x00-\u3040]))+"
)
_ASCII_PIECE: Final = re.compile(
    r"(?:[A-Za-z_ .'`]+|(?<=[^\s\d])-(?=[^\s\d])|(?<=[a-z_])\d{1,4}(?=[a-z])|(?<=_)\d{1,12})+"
)
_LONGEST_WITH_DATE: Final = 1000  # characters
_LONGEST_PIECE: Final = 400
# Between a name and its role: a mark or two, or life dates.
_BEFORE_ROLE: Final = re.compile(r"(?s).{0,3}|[\x1f ,(\[]{1,6}(?:[0-9]{4}[-–][0-9.]{0,4}[\x1f ,.()\[]{1,5})?")
_MOST_TO_JOIN: Final = 40  # a longer list has clear cases that show how to read it
_MOST_JOINED_WORDS: Final = 7
_LONGEST_LABEL: Final = 4  # words


@dataclass
class Name:
    text: str
    start: int  # in the byline
    end: int
    label: int = 0  # the cues of the last label before it
    trailer: int = 0  # the cues of the words that follow it
    whole: bool = True  # punctuation or markup bounds it on both sides
    first_after_label: bool = False
    is_joined: bool = False  # from two names that may be the parts of one


def split_names(text: str, dates: DateReader, language: str | None = None) -> list[Name]:
    """Whatever could be a name. Telling names from other capitalised words is left to the model."""
    masked, language = _masked(text, dates), language or ""
    parts: list[Part] = []
    for found in (_ASCII_PIECE if masked.isascii() else _PIECE()).finditer(masked):
        piece = found[0].lstrip(" .")
        start = found.end() - len(piece)
        if piece and len(piece) < _LONGEST_PIECE:
            parts += _parts_of_piece(masked, start, start + len(piece.rstrip()), language)
    names = _labelled(masked, joined(masked, parts, language) if len(parts) > 1 else parts)
    for name in names:
        name.text = text[name.start : name.end]
    if all(is_plain(name.text) for name in names):
        return names
    for name in names:
        name.text = _written(name.text, language)
    return _in_usual_form([name for name in names if is_plain(name.text) or _could_be_name(name.text)])


def with_joined(names: list[Name], text: str) -> list[Name]:
    """ "Ruiz Soto, Ana Luz" is two people or one. Each such pair is followed by its reading as one."""
    if len(names) > _MOST_TO_JOIN:
        return names
    result = names[:1]
    for number, (family, given) in enumerate(pairwise(names), 1):
        result.append(given)
        beside = [names[n : n + 2] for n in (number - 2, number) if 0 <= n < len(names) - 1]
        is_in_chain = any(_is_comma_between(text, one, other) for one, other in beside)
        is_in_chain = is_in_chain or _ends_with_full_name(text, names[number : number + 3])
        if _is_comma_between(text, family, given) and not (is_in_chain or _is_whole_name(family, text)):
            written = f"{given.text} {family.text}"
            is_other = has_cjk(written) or is_group(written) or given.text.lower() in words("names", "contributions")
            if written.count(" ") < _MOST_JOINED_WORDS and not is_other:
                result.append(replace(family, text=written, end=given.end, trailer=given.trailer, is_joined=True))
    return result


def _ends_with_full_name(text: str, names: list[Name]) -> bool:
    """As in "… Tom Reed and Mei Lin", where no name is turned round."""
    if len(names) < 2 or text[names[0].end : names[1].start] not in (" and ", " & ") or " " not in names[1].text:
        return False
    return is_plain(text[names[1].start : names[1].end]) and not (
        names[2:] and _is_comma_between(text, names[1], names[2])
    )


def _is_whole_name(name: Name, text: str) -> bool:
    """As "J. Doe", "Dr. Jane Doe" and "Jane DOE" are."""
    is_dotted = "." in name.text or "." in text[name.start : name.end]
    return is_dotted or (name.text[:2].istitle() and name.text[-2:].isupper())


def _is_comma_between(text: str, one: Name, other: Name) -> bool:
    return text[one.end : other.start] in (", ", ",", "، ")


def _masked(text: str, dates: DateReader) -> str:
    """Of the same length, without what has letters and is no name."""
    if not text.isascii():
        text = text.replace("\xa0", " ").replace("\u3000", " ")
        text = text.replace("丨", "|").replace("ㆍ", ",")  # letters that serve as marks
        text = text.replace("และ", EDGE * 3)  # the Thai "and"
        text = text.replace("โดย", EDGE * 3, 1)  # and "by"
    if "@" in text or "/" in text:
        text = _ADDRESS().sub(lambda found: EDGE * len(found[0]), text)
    if _MAY_HOLD_SLOT.search(text) or "null" in text or "undefined" in text:
        text = _TEMPLATE_SLOT().sub(lambda found: EDGE * len(found[0]), text)
    if len(text) < _LONGEST_WITH_DATE and MAY_HOLD_DATE(text):
        for date in list(dates.find(text)):
            text = text[: date.start] + "0" * (date.end - date.start) + text[date.end :]
    return _TIME().sub(lambda found: "0" * len(found[0]), text) if ":" in text else text


def _parts_of_piece(text: str, start: int, end: int, language: str) -> list[Part]:
    piece, following = text[start:end], text[end : end + 3].strip(EDGE + " ")[:1]
    has_colon = following in (":", "：")
    # A row of a repository's full record, or the Indonesian "by", which is a given name elsewhere.
    if " " in piece and (piece.startswith("dc.") or (language == "id" and piece[:5].lower() == "oleh ")):
        label, _, value = piece.partition(" ")
        cues = _labels().get(squeezed(label), CUES["source"])
        return [Part(start, start + len(label), cues), *_value_parts(text, end - len(value.lstrip()), end, language)]
    if " " in piece and not has_colon and is_plain(piece):
        return [Part(start, end)]
    if cues := _cues_of_whole_label(piece, text[start - 1 : start], has_colon):
        return [Part(start, end, cues)]
    if has_colon:
        return _parts_before_colon(text, start, end, language)
    return _value_parts(text, start, end, language)


def _value_parts(text: str, start: int, end: int, language: str) -> list[Part]:
    return (cjk_parts if has_cjk(text[start:end]) else spaced_parts)(text, start, end, language)


def _parts_before_colon(text: str, start: int, end: int, language: str) -> list[Part]:
    """The last words are a label, unless they are a full name or a label's value."""
    piece = text[start:end]
    for length in range(min(_LONGEST_LABEL, piece.count(" ")), 1, -1):
        before = piece.rsplit(" ", length)[0].rstrip()
        if cues := _cues_of_whole_label(piece[len(before) :], "", True):
            return [*_value_parts(text, start, start + len(before), language), Part(start + len(before) + 1, end, cues)]
    parts = _value_parts(text, start, end, language)
    if parts and (last := parts[-1]).end == end and not last.cues:
        last.cues = CUES.within(tokens(text[last.start : end])) & LABELS & ~BY
        is_value = text[max(last.start - 4, 0) : last.start].strip(EDGE + " ")[-1:] in (":", "：")
        if not (last.cues or is_value or " " in text[last.start : end]):
            del parts[-1]
    return parts


def _cues_of_whole_label(piece: str, before: str, has_colon: bool) -> int:
    """A single word must be set off as a label, since many are names as well."""
    mark = piece.rstrip(".")
    if mark.lower() in _EDITOR_MARKS and (piece.islower() or before == "("):
        return CUES["editor"]
    is_set_off = has_colon or before in ("(", "[") or 0 < piece.count(" ") < _LONGEST_LABEL
    cues = _labels().get(squeezed(piece), 0) if is_set_off else 0
    if not cues:
        return 0
    own = CUES.within(tokens(piece)) & LABELS
    is_writer = own & CUES["author"] or piece.lower().startswith(("contributor", "submitted", "uploaded"))
    return own | (0 if is_writer else cues)


@cache
def _labels() -> dict[str, int]:
    return {label: CUES.bits[cue] for key, cue in _CUE_OF_LABEL.items() for label in squeezed_words("labels", key)}


def _labelled(text: str, parts: list[Part]) -> list[Name]:
    names: list[Name] = []
    label, is_fresh, is_in_prose = 0, False, False
    for part in parts:
        if not part.cues:
            if names and not is_fresh and _is_control(text, names[-1], part):
                continue
            if is_in_prose and text[max(part.start - 4, 0) : part.start].replace(EDGE, "").endswith(" / "):
                label = 0  # a catalogue's "Images of the sea / Jane Doe"
            names.append(Name("", part.start, part.end, label, 0, part.whole, is_fresh))
            is_fresh = False
            continue
        if names and not is_fresh and _BEFORE_ROLE.fullmatch(text, names[-1].end, part.start):
            only_trails = _only_trails(text, names[-1], part)
            names[-1].trailer |= part.cues if only_trails else part.cues & ~NOT_AUTHORS
            if only_trails:
                is_photographer = part.cues & CUES["credit"] and has_cjk(text[part.start : part.end])
                names[-1].label |= part.cues if is_photographer else 0
                continue
        if part.cues & ~_POSTS or not names:
            continues_label = is_fresh and label & NOT_AUTHORS and part.cues & BY  # "Edited" and "by"
            label, is_fresh = part.cues | (label if continues_label else 0), True
            is_in_prose = not part.cues & BY and (not part.whole or text.count(" ", part.start, part.end) > 1)
    return names


def _is_control(text: str, name: Name, part: Part) -> bool:
    """A small word after a proper name, such as "mail", is no user's name."""
    word = text[part.start : part.end]
    return word.islower() and word.isalpha() and text[name.start].isupper()


def _only_trails(text: str, name: Name, part: Part) -> bool:
    """The roles in "Jane Doe, editor;" and "Jane Doe (translator)" label nobody after them."""
    following = text[part.end : part.end + 4].strip(EDGE + " .")[:1]
    return following in ",;)]，；、）" and "|" not in text[name.end : part.start]


def _written(name: str, language: str) -> str:
    name = plain(name.replace(EDGE, " ")).replace(" ,", ",")
    is_padded = len(name) == 3 and name[1] == " " and language != "ja" and has_cjk(name)
    return name.replace(" ", "") if is_padded else name


def _could_be_name(name: str) -> bool:
    """Letters after a name that found no family name to join are degrees."""
    parts = name.split()
    is_letters = len(name) < 2 or is_degree(name) or all(is_degree(part) or is_initials(part) for part in parts)
    if is_letters and len(parts) == 2 and name.isupper() and "." not in name and not is_degree(parts[0]):  # "YI MA"
        return True
    return not (is_letters or name.lower() in words("languages", "en")) and not all(
        part in words("names", "leftovers") for part in parts
    )


def _in_usual_form(names: list[Name]) -> list[Name]:
    """In a list like "Doe JA, Ortega Ibarra L, Roe MA", the clear cases show how to read the others."""
    unclear, turned = [], 0
    for name in names:
        written, name.text = name.text, usual_form(name.text)
        last = written.rpartition(" ")[2]
        if last != written and last.isupper() and len(last.replace(".", "")) < 4 and "," not in written:
            if is_initials(name.text.partition(" ")[0]):
                turned += not is_initials(written.partition(" ")[0])
            elif not is_group(written):
                unclear.append((name, written))
    for name, written in unclear if turned and turned + len(unclear) > len(names) // 2 else ():
        name.text = " ".join(initials_first(written.split()))
    return names
