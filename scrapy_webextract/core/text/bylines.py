"""A byline taken apart into what might be names, each with the label that it stands under."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from scrapy_webextract.core.text import plain, tokens
from scrapy_webextract.core.text.dates import MAY_HOLD_DATE, DateReader
from scrapy_webextract.core.text.names import NAME_WORDS, bare_word, is_degree, is_group, usual_form
from scrapy_webextract.core.text.words import CUES, table, words

EDGE = "\x1f"  # stands where markup parts two stretches of text
LABELS = CUES["by author editor credit source role published updated comments related share affiliation about cite"]
NOT_AUTHORS = CUES["editor credit"]
_BY, _ROLE = CUES["by"], CUES["role"]
_ENDS_A_NAME = CUES["role published updated comments share editor credit author source"]
_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
HAS_CJK = re.compile(f"[{_CJK}]")
_ADDRESS = re.compile(r"(?<![^\s(])(?:[^\s@,;]{0,64}@|https?://|orcid\.org/)[^\s,;]{1,200}")
_TIME = re.compile(r"\d:\d\d(?: ?[AaPp]\.?[Mm]\b\.?)?(?: (?:[A-Z]{1,3}T|UTC|MES?Z|Uhr)\b)?")
_PIECE = re.compile(
    r"(?:[^\W\d⁰¹²³⁴-⁹]|[\u0300-\u036f\u0900-\u0dff.'’‘`´ \xa0\u200c]|(?<! )[-‐‑](?! )"
    r"|(?<=[a-z])\d{1,4}(?=[a-z])|(?<=[\u3040-\u9fff])[·・](?=[\u3040-\u9fff]))+"
)
_INITIALS = re.compile(r"(?:[^\W\d_]\.?[\s-]?){1,4}")
_CJK_LABEL = re.compile(
    "|".join(
        sorted(
            (
                p
                for key in ("author", "editor", "credit", "source", "by")
                for p in table("cues")[key]
                if HAS_CJK.match(p) and len(p) > 1
            ),
            key=lambda phrase: -len(phrase),
        )
    )
)
_MOST_WORDS = 6


@dataclass
class Name:
    text: str
    start: int  # in the byline
    end: int
    label: int = 0  # the cues of the last label before it
    trailer: int = 0  # the cues of the words that follow it
    whole: bool = True  # punctuation or markup bounds it on both sides
    first_after_label: bool = False


def split_names(text: str, dates: DateReader, language: str | None = None) -> list[Name]:
    """Whatever could be a name. Telling names from other capitalised words is left to the model."""
    text = _ADDRESS.sub(lambda found: EDGE * len(found[0]), text) if "@" in text or "/" in text else text
    if len(text) < 1000 and MAY_HOLD_DATE(text):
        for found in list(dates.find(text)):
            text = text[: found.start] + "0" * (found.end - found.start) + text[found.end :]
    text = _TIME.sub(lambda found: "0" * len(found[0]), text) if ":" in text else text
    names: list[Name] = []
    label, fresh = 0, False
    for start, piece in _pieces(text):
        follows = text[start + len(piece) : start + len(piece) + 3].strip(EDGE + " ")[:1]
        parts = _cjk_parts(piece, language) if HAS_CJK.search(piece) else _spaced_parts(piece, fresh and label & _BY)
        parts_found = list(parts)
        for position, (offset, part, is_name) in enumerate(parts_found):
            cues = CUES.within(tokens(part)) & LABELS
            if (
                cues & _BY and HAS_CJK.match(part[-1]) and part not in words("cues", "by")
            ):  # 文 alone is "by"; in a word it is "text"
                cues &= ~_BY
            heads_a_value = follows in (":", "：") and position == len(parts_found) - 1
            if is_name and not (heads_a_value and (cues or HAS_CJK.match(part))):
                whole = len(parts_found) == 1
                names.append(Name(part, start + offset, start + offset + len(part), label, 0, whole, fresh))
                fresh = False
            elif cues:
                if names and not fresh and start + offset - names[-1].end < 4:
                    names[-1].trailer |= cues
                # "Edited by" is one label; "Jane Doe, editor" labels nobody after it.
                if cues & ~(_ROLE | CUES["affiliation"]) or not names:
                    label, fresh = (label if fresh and label & NOT_AUTHORS and cues & _BY else 0) | cues, True
    for name in names:
        name.text = usual_form(plain(name.text))
    return names


def _pieces(text: str) -> Iterator[tuple[int, str]]:
    """Stretches between punctuation, with "Doe, J." and "Doe, Jr." kept together."""
    pieces = [
        (found.start() + len(found[0]) - len(found[0].lstrip(" .")), found[0].strip().lstrip(" ."))
        for found in _PIECE.finditer(text)
    ]
    pieces = [piece for piece in pieces if piece[1]]
    # Semicolons part "Doe, Jane; Roe, Ann", but also "Jane Doe, Quay University; Ann Roe, Dune Labs".
    has_semicolons = ";" in text
    may_be_surnames = has_semicolons and not CUES.within(tokens(text[:1000])) & CUES["affiliation"]
    singles = sum(" " not in piece for _, piece in pieces)
    position = 0
    while position < len(pieces):
        start, piece = pieces[position]
        position += 1
        while position < len(pieces):
            next_start, following = pieces[position]
            if text[start + len(piece) : next_start].replace(EDGE, "").strip() != "," or HAS_CJK.search(piece):
                break
            first = following.split()[0]
            is_family = (
                "," not in piece
                and not is_degree(piece)
                and all(bare_word(word) in words("names", "particles") for word in _without_generation(piece)[:-1])
            )
            turned = (
                is_family
                and piece.split()[-1][0].isupper()
                and following[0].isupper()
                and (
                    (following.isupper() and _INITIALS.fullmatch(following))
                    or has_semicolons
                    or len(pieces) == 2
                    or 3 * singles > len(pieces)
                    or (_INITIALS.fullmatch(first) and "." in first)
                )
            )
            is_surnames = (
                may_be_surnames
                and piece.istitle()
                and text[max(start - 2, 0) : start].strip() in ("", ";")
                and text[next_start + len(following) :][:1] in ";"
                and len(following.split()) < 3
                and not ("," in piece or is_degree(first))
            )
            if not (turned or is_surnames or bare_word(first) in words("names", "generations")):
                break
            piece = text[start : next_start + len(following)].replace(EDGE, " ")
            position += 1
        yield start, piece


def _without_generation(piece: str) -> list[str]:
    return [word for word in piece.split() if bare_word(word) not in words("names", "generations")]


def _spaced_parts(piece: str, after_by: int) -> Iterator[tuple[int, str, bool]]:
    """Offset, text and whether it may be a name, for each stretch of capitalised words and each between them."""
    found = list(re.finditer(r"\S+", piece))
    lowered = [bare_word(word[0]).rstrip(",") for word in found]
    if len(found) > 2 and (group := _group_start(found, lowered)) is not None:
        yield from _spaced_parts(piece[: found[group].start()], after_by) if group else ()
        yield found[group].start(), piece[found[group].start() :].rstrip(". "), True
        return
    kinds = _word_kinds([word[0] for word in found], lowered, bool(after_by))
    position = 0
    while position < len(found):
        end = position + 1
        while end < len(found) and kinds[end] == kinds[position]:
            end += 1
        part = piece[found[position].start() : found[end - 1].end()]
        if len(lowered[end - 1]) > 2 and lowered[end - 1] not in words("names", "generations") and part.count(".") == 1:
            part = part.rstrip(".")
        is_name = kinds[position] and end - position <= _MOST_WORDS and len(part.strip(".")) > 1 and not is_degree(part)
        yield found[position].start(), part, is_name
        position = end


def _group_start(found: list[re.Match[str]], lowered: list[str]) -> int | None:
    """Where the name of a group begins, if the piece ends in one."""
    if (
        not is_group(" ".join(lowered))
        or sum(word[0][0].isupper() for word in found) < 0.5 * len(found)
        or lowered[-1] in words("cues", "role")
    ):
        return None
    start = 0
    for position in range(len(lowered) - 1):
        bits, length = NAME_WORDS.opening(lowered[position : position + 4])
        if is_group(" ".join(lowered[:position])):
            break
        if bits & NAME_WORDS["group_leads"] and position + length < len(lowered):
            start = position + length
        elif lowered[position] == "by" or (
            position == 0
            and lowered[0] in words("cues", "by") | words("names", "conjunctions") | {"the"}
            and (lowered[0] != "the" or found[0][0].islower())
        ):
            start = max(start, position + 1)
    return start


def _word_kinds(written: list[str], lowered: list[str], after_by: bool) -> list[bool]:
    """For each word, whether it may be part of a name."""
    kinds: list[bool] = []
    run = 0
    for position, (word, low) in enumerate(zip(written, lowered, strict=True)):
        cues = CUES.opening([low])[0]
        last = position == len(written) - 1
        capital = not word.lstrip("'’‘")[:1].islower() or (not word.islower() and len(word) > 3)
        is_short_given_name = len(low) == len(written) == 2 and word.istitle() and low in words("names", "particles")
        if (len(low) == 1 and word[0].isupper()) or is_short_given_name:
            is_name = True
        elif (
            low in words("names", "particles")
            and not last
            and (run or not cues & _BY or (position and lowered[position - 1] == "by") or "," in "".join(written))
        ):
            is_name = bool(run) or capital or position == 0 or after_by
            is_name = is_name and (
                capital or not written[position + 1].islower() or lowered[position + 1] in words("names", "particles")
            )
        elif cues & _BY and not (run == 1 and last) and (low not in words("names", "particles") or not last):
            is_name, after_by = False, True
            kinds.append(False)
            run = 0
            continue
        elif low in words("names", "conjunctions") and (
            not capital or (len(low) > 2 and (word.isupper() or (run > 1 and not last)))
        ):
            is_name = False
        elif low == "for" and run > 1:  # "Jane Doe For The Courier"
            return kinds + [False] * (len(written) - position)
        elif cues & _ENDS_A_NAME or low in words("names", "controls"):
            is_name = (
                capital and run > 0 and last and not cues & ~_ROLE and (run == 1 or len(lowered[position - 1]) == 1)
            )  # a family name such as Read
        else:
            # A user name is often in lower case.
            is_name = capital or (
                len(low) > 2
                and (
                    (len(written) <= 2 and "".join(written).islower())
                    or (after_by and len(written) - position <= 2 and not run)
                )
            )
        after_by = after_by and (is_name and not capital)
        run = run + 1 if is_name else 0
        kinds.append(is_name)
    return kinds


def _cjk_parts(piece: str, language: str | None) -> Iterator[tuple[int, str, bool]]:
    """Labels are glued to names, and spaces part names, unless they pad a short one or the page is Japanese."""
    done = 0
    for label in (*_CJK_LABEL.finditer(piece), None):
        stretch = piece[done : label.start() if label else None]
        held: re.Match[str] | None = None
        for word in re.finditer(r"[A-Za-z][A-Za-z. ]*[A-Za-z]|\S+", stretch):
            pads = held and (
                len(held[0]) == len(word[0]) == 1 or (language == "ja" and max(len(held[0]), len(word[0])) <= 3)
            )
            if held and pads:
                yield done + held.start(), held[0] + (" " if language == "ja" else "") + word[0], True
            elif held:
                yield _cjk_word(done, held, False)
            held = None if pads else word
        if held:
            yield _cjk_word(
                done, held, label is not None and held.end() == len(stretch) and language != "ko" and language != "ja"
            )
        if label:
            yield label.start(), label[0], False
            done = label.end()


def _cjk_word(offset: int, word: re.Match[str], glued_to_label: bool) -> tuple[int, str, bool]:
    text = word[0].strip(".")
    return offset + word.start(), text, 1 < len(text) <= 12 and not glued_to_label
