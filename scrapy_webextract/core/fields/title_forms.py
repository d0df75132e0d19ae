"""The texts that a line may give as a title: whole, cut, or joined with its neighbour."""

import re
from typing import Final

from scrapy_webextract.core.features.columns import Features
from scrapy_webextract.core.features.lexicon import NAME, TOWARDS_TITLE
from scrapy_webextract.core.features.pairs import PAIR_LABELS
from scrapy_webextract.core.features.prelabels import TITLE
from scrapy_webextract.core.fields.reading import Reading
from scrapy_webextract.core.page import Block
from scrapy_webextract.core.page.blocks import shown
from scrapy_webextract.core.page.model import BOLD, HEADING, ITALIC, LINK, SUB, SUP, Run
from scrapy_webextract.core.text import plain, tokens
from scrapy_webextract.core.text.languages import guess_language
from scrapy_webextract.core.text.scripts import HAN_RANGE, LazyPattern
from scrapy_webextract.core.text.words import words

Form = tuple[str, str]  # a text, and the name of the way in which it was found

_SPACED_SEPARATOR: Final = r"\s+(?:[-–—|·•»«:/~>]|::|--)\s+|\s?[|｜_]\s?"
_SEPARATOR: Final = re.compile(_SPACED_SEPARATOR)
_HAN_SEPARATOR: Final = LazyPattern(rf"{_SPACED_SEPARATOR}|(?<=[{HAN_RANGE}])\s?[-—－]+\s?")
_MARKS: Final = "*†‡§¶☆★⁎∗¤ "
_LAST_REMARK: Final = re.compile(r" (?:\[[^\[\]]{3,120}\]|\((?:(?:19|20)\d\d|pp?\. ?[\d–-]+)\))$")
# A paper's number or kind: "[P3-07]", "TU4.2:", "12.", "P-42" or "Poster:"
_NUMBER: Final = re.compile(
    r"[\[(【][A-Z\d][\w.-]{1,14}[\])】] ?|(?:[A-Z]{0,6}|N[°ºo]\.?)[ -]?\d[\w./-]{0,10}(?:[:.)]| [-–—|/]) "
    r"|[A-Z]{1,2}-?\d{2,4} (?=[A-Z])|[A-Z]\w{2,9}(?: for| #?\d{1,5})?: "
)
_LAST_DASH: Final = re.compile(r"(?: [-–—|]|,? [Bb]y) [^–—|]{5,60}$")  # before the author's name
_AFTER_YEAR: Final = re.compile(r"\((?:19|20)\d\d\)[:.,]? ([^.]{15,300}?)(?:\. |\.?$|(?<=\?) )")
_SIGNED: Final = re.compile(r"(?: [-–—|/](?: (?:[A-Z][a-z]+ )?by)?|,? [Bb]y) $")
_QUOTED: Final = re.compile('["“]([^"“”]+)["”]')
_TITLE_LABEL: Final = PAIR_LABELS["title"]
_SUBTITLE: Final = 200  # characters
_LEAST_TRANSLATION: Final = 15
_LIKELY: Final = 0.1  # a marginal


def title_text(block: Block) -> str:
    """A block's text without footnote marks."""
    runs = [run for run in block.runs if not (run[1].within & SUP and _is_mark(run[0], run[1].within & ~block.within))]
    while runs and (runs[-1][0].isspace() or (runs[-1][1].within & SUP and _follows_word(runs))):
        runs.pop()
    return plain("".join([text for text, _ in shown(runs)])).removesuffix(" #").rstrip(_MARKS) or block.text


def split_at_separators(text: str) -> list[str]:
    return _separator(text).split(text)


def describe_cut(text: str, forms: list[Form], reading: Reading) -> Features:
    """What a form lacks that the whole line has, and what it adds to a shorter one."""
    whole, known = forms[0][0], reading.labelling.model.lexicon.entries
    shorter = [(other, form) for other, form in forms if len(other) < len(text) and other in text]
    features: Features = {f"has form: {form}": 1 for _, form in shorter}
    if text != whole and text in whole:
        features |= _of_rest("lacks", whole, text, known)
    if shorter:
        features |= _of_rest("adds", text, shorter[0][0], known)
    return features


def _of_rest(side: str, longer: str, kept: str, known: dict[str, int]) -> Features:
    rest = longer.replace(kept, " ")
    entries = [known.get(word, 0) for word in tokens(rest)] or [0]
    return {
        f"{side}: share": 1 - len(kept) / len(longer),
        f"{side}: names": sum([entry & NAME for entry in entries]) / len(entries),
        f"{side}: titling": sum([entry >> TOWARDS_TITLE for entry in entries]),
        f"{side}: digits": any(char.isdigit() for char in rest),
        f"{side}: translation": len(rest) > _LEAST_TRANSLATION and guess_language(rest) != guess_language(kept),
    }


def _is_mark(text: str, within: int) -> bool:
    return bool(within & LINK) or not text.strip(_MARKS + ",#")


def _follows_word(runs: list[Run]) -> bool:
    """A raised character after a whole word is a footnote's; after "m" or "10" it is an exponent."""
    return len(runs) > 1 and runs[-2][0][-4:].isalpha() and runs[-1][0].strip().isalnum()


def forms_of(reading: Reading, position: int) -> list[Form]:
    """A block's text, and what it gives without a kicker or with the subtitle that follows."""
    seen, labelling = reading.seen[position], reading.labelling
    is_labelled = bool(seen.labels & _TITLE_LABEL) and len(seen.value) < seen.length
    text = seen.value.rstrip(_MARKS) or seen.value if is_labelled else title_text(seen.block)
    forms = _by_punctuation(text) if labelling.may_be_paper else [(text, "whole")]
    forms += _by_markup(seen.block, labelling.may_be_paper and not is_labelled)
    if position == labelling.title_position or labelling.marginals[position, TITLE] > _LIKELY:
        forms += _with_neighbours(text, position, reading)
    if labelling.may_be_paper and seen.has_date and seen.length > _SUBTITLE // 2:  # it may stand only in its citation
        styled = [plain(part) for part, node in seen.block.runs if node.within & ~seen.block.within & (BOLD | ITALIC)]
        forms += [(max(styled, key=len).rstrip("."), "in citation")] if styled else []
    if labelling.may_be_paper and seen.has_date and seen.commas and (cited := _AFTER_YEAR.search(text)):
        forms.append((cited[1], "after year"))
    return forms


def _by_punctuation(text: str) -> list[Form]:
    medium = text.rstrip(" /.").rpartition(" [")[2]
    if medium.endswith("]") and medium[:-1].lower() in words("metadata", "media"):
        text = text.rpartition(" [")[0]
    forms = [(text, "whole")]
    if number := _NUMBER.match(text):
        forms.append((text[number.end() :].removesuffix(" /"), "after number"))
    if " = " in text:  # as a catalogue gives a translation
        forms.append((text.partition(" = ")[0], "before equals"))
    if dash := _LAST_DASH.search(text, 15):
        forms.append((text[: dash.start()], "before dash"))
    if " / " in text:  # a catalogue's statement of responsibility may follow
        forms.append((text.partition(" / ")[0], "before slash"))
        forms = forms[1:] if text.endswith(".") else forms
    if remark := _LAST_REMARK.search(text, 20):
        forms.append((text[: remark.start()], "before remark"))
    return forms


def _by_markup(block: Block, may_hold_more: bool) -> list[Form]:
    forms: list[Form] = []
    parts = [plain(part) for part, _ in block.runs if part.strip()]
    has_notation = any(node.within & ~block.within & (ITALIC | SUB) for _, node in block.runs)
    if 1 < len(parts) <= 3 and block.within & HEADING and not has_notation:
        forms.append((max(parts, key=len), "longest part"))
        if len(parts) == 2 and parts[0][-1:].isalnum():
            forms.append((": ".join(parts), "parted"))
    if may_hold_more and block.cells:
        forms.append((max([cell.text for cell in block.cells], key=len), "longest cell"))
    elif may_hold_more and len(parts) > 1 and len(parts[0]) > 10 and not has_notation:
        forms.append((parts[0].rstrip(".,"), "first part"))
    return forms


def _with_neighbours(text: str, position: int, reading: Reading) -> list[Form]:
    forms = []
    for other in (position - 1, position + 1):
        if 0 <= other < len(reading.seen) and reading.seen[other].length < _SUBTITLE:
            beside, node = reading.seen[other].block, reading.seen[position].block.node
            first, second = (text, beside.text) if other > position else (beside.text, text)
            joint = " " if beside.node is node or not first[-1].isalnum() or second[0] in "—–-(（:" else ": "
            forms.append((first + joint + second, "with next" if other > position else "with previous"))
    return forms


def without_authors(title: str, authors: list[str]) -> str:
    text, found, rest = title.rpartition(authors[0])
    if not (found and (signature := _SIGNED.search(text, _LEAST_TRANSLATION))):
        return title
    for name in authors[1:]:
        rest = rest.replace(name, "")
    if not words("names", "conjunctions").issuperset(tokens(rest)):
        return title
    text = text[: signature.start()]
    return quoted[1] if (quoted := _QUOTED.fullmatch(text)) else text


def without_site(title: str) -> list[tuple[str, int]]:
    """A claimed title whole (0), without its last part (1), without several (2), and without its first (3)."""
    separators = list(_separator(title).finditer(title))[-4:]
    forms = [(title, 0), *[(title[: one.start()], 1 + bool(n)) for n, one in enumerate(separators[::-1])]]
    return forms + [(title[one.end() :], 3) for one in separators[:1] + separators[-1:]]


def _separator(text: str) -> re.Pattern[str]:
    return _HAN_SEPARATOR() if not text.isascii() and max(text) > "\u3000" else _SEPARATOR
