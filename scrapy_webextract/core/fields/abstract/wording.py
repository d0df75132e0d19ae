"""An abstract's text, without the labels, keywords and controls that stand in it."""

import re
from functools import cache
from itertools import pairwise
from typing import Final

from scrapy_webextract.core.features.observations import Observation
from scrapy_webextract.core.features.pairs import PAIR_LABELS
from scrapy_webextract.core.page.model import HEADING
from scrapy_webextract.core.text import tokens
from scrapy_webextract.core.text.languages import guess_language
from scrapy_webextract.core.text.scripts import LazyPattern
from scrapy_webextract.core.text.words import CUES, Phrases, any_of, table

PART_CUES: Final = CUES["part introduction"]
ABSTRACT_LABELS: Final = PAIR_LABELS["abstract"] | PAIR_LABELS["description"]
_ENDING_CUES: Final = CUES["keywords abstract"]
_NOTICES: Final = Phrases("metadata")
_COPYRIGHT_TAIL: Final = re.compile(
    r"(?:(?<=[.。!?)])\s?|\n\n)\(?(?:Crown )?(?:Copyright ?(?:©|\([cC]\)|\d{4})|©|\([cC]\) \d{4})"
)
_INNER_LABEL: Final = re.compile(r"[.。\n]\s*[\[【]?([^.。\n:：】\]—]{2,24}?)\s?[:：】\]—]")
_AFTER_LABEL: Final = re.compile(r"\s?[\]】):：.—–-]+\s*|\s+(?=[^a-z])|(?=[A-Z][a-z ]|[^\x00-\u2fff])")
_CONTROL: Final = re.compile(r"(?<=[.。…!?])\s?[\[(]?([^.。…!?\[(]{2,16}?)[\])]?$")
_SHOWN_TAG: Final = re.compile(r"</?(?:p|jats:[a-z]+)>")
# Between the part that is shown and the part that is folded away.
_FOLD: Final = LazyPattern(rf" ?(?:…|\.\.\.) ?(?i:(?!more|less|expand){any_of('metadata', 'expanders')}) ?(?=\w)")
_TAIL: Final = 400  # characters at the end in which a copyright line is looked for
_OPENING: Final = 40  # characters
_SHORTEST: Final = 15
_HEADING: Final = 60
_LONGEST_NOTICE: Final = 250


def abstract_text(blocks: list[Observation]) -> str:
    """The blocks as paragraphs, with each heading of a structured abstract before its text."""
    text = blocks[0].value if blocks[0].labels & ABSTRACT_LABELS else blocks[0].block.text
    for before, seen in pairwise(blocks):
        if is_heading(before):
            text += " " if text[-1] in ":：." else ": "
        else:
            text += "\n" if seen.block.continues else "\n\n"
        text += seen.block.text
    return trimmed(text)


def trimmed(text: str) -> str:
    """Empty if it is no abstract."""
    if text.startswith(("<p>", "<jats:")):  # markup that the site escaped by mistake
        text = _SHOWN_TAG.sub("", text.replace("</p><", "\n\n<").replace("</jats:p><", "\n\n<")).strip()
    text = _without_teaser(text[label_length(text) :])
    if "…" in text or "..." in text:
        text = _FOLD().sub(" ", text)
    for label in _INNER_LABEL.finditer(text, 20):
        if _ends_abstract(label, text):
            text = text[: label.start() + 1].rstrip()
            break
    if notice := _COPYRIGHT_TAIL.search(text, max(len(text) - _TAIL, 20)):
        text = text[: notice.start()].rstrip()
    text = without_control(text)
    if text.endswith((".…", ". …")):  # the dots that stand in for it while it is folded away
        text = text[:-1].rstrip()
    return "" if len(text) < _SHORTEST or is_notice(text) else text


def _without_teaser(text: str) -> str:
    """A shortened copy may stand before the whole text."""
    again = text.find(text[:_OPENING], _OPENING)
    return text[again:] if again > 0 and text.startswith(text[: again - _OPENING], again) else text


def _ends_abstract(label: re.Match[str], text: str) -> bool:
    """Keywords or a DOI at its end do, and so does a label after which it goes on in another language."""
    words = tokens(label[1])
    cues, length = CUES.opening(words)
    if words == ["doi"]:
        return len(text) - label.start() < _TAIL // 2
    if length < len(words) or not cues & _ENDING_CUES:
        return False
    if cues & CUES.bits["keywords"] and len(text) - label.start() < _TAIL:
        return True
    opening, ending = text[: min(label.start(), _TAIL)], text[max(label.end(), len(text) - _TAIL) :]
    languages = {guess_language(opening), guess_language(ending)}
    return len(languages) > 1 and None not in languages


def label_length(text: str) -> int:
    """Of an "Abstract" that opens a text, with its punctuation; 0 if none does."""
    start = 1 if text.startswith(("[", "【", "(")) else 0
    for label in _labels().get(text[start : start + 1].lower(), ()):
        if text[start : start + len(label)].lower() == label and (
            after := _AFTER_LABEL.match(text, start + len(label))
        ):
            return after.end()
    return 0


def without_control(text: str) -> str:
    """Without a "Read more" at its end."""
    control = _CONTROL.search(text, max(len(text) - 24, 0))
    is_control = control and control[1].strip().lower() in table("metadata")["expanders"]
    return text[: control.start()] if control and is_control else text


def is_notice(text: str) -> bool:
    """Whether it says that there is no abstract."""
    return len(text) < _LONGEST_NOTICE and bool(_NOTICES.within(tokens(text)) & _NOTICES.bits["no_abstract"])


def is_heading(seen: Observation) -> bool:
    return seen.length < _HEADING and bool(seen.within & HEADING or (seen.is_label and seen.opening & PART_CUES))


@cache
def _labels() -> dict[str, list[str]]:
    """By their first letters, longest first. Chinese pads a label of two characters with a space."""
    labels = {*table("cues")["abstract"], *table("labels")["abstract"]}
    labels |= {" ".join(label) for label in labels if len(label) == 2}
    by_letter: dict[str, list[str]] = {}
    for label in sorted(labels, key=lambda label: (-len(label), label)):
        by_letter.setdefault(label[:1], []).append(label)
    return by_letter
