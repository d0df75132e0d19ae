"""The stretches of blocks that could be an abstract."""

import re
from collections.abc import Container, Iterator

from scrapy_webextract.core.label.clues import Clue
from scrapy_webextract.core.label.labelling import Labelling
from scrapy_webextract.core.page.model import HEADING, HIDDEN
from scrapy_webextract.core.text.languages import guess_language
from scrapy_webextract.core.text.words import CUES, table

_MOST_BLOCKS = 40
_MOST_SEEDS = 3
HEADING_CUES, _PART = CUES["abstract"], CUES["part introduction"]
_STOPS = CUES["abstract highlights references back"]
_KEYWORDS, _HISTORY = CUES["keywords"], CUES["history updated copyright"]


def any_of(list_name: str, table_name: str = "cues") -> str:
    phrases = sorted(table(table_name)[list_name], key=lambda phrase: -len(phrase))
    return "|".join(r"\s?".join(phrase) if phrase[0] > "\u2fff" else phrase.replace(" ", "[ -]") for phrase in phrases)


LABEL = re.compile(
    rf"[\[【(]?(?:内容|中文)?(?i:{any_of('abstract')})"
    r"(?:\s?[\]】):：.—–-]+\s*|\s+(?=[^a-z])|(?=[A-Z][a-z ]|[\u3400-\u9fff]))"
)
LAST_CONTROL = rf"\s?[\[(]?(?i:{any_of('expanders', 'metadata')})[\])]?$"  # such as "Read more"
_TEASER = re.compile(rf"(?:…|\.\.\.){LAST_CONTROL}")
KEYWORD_TAIL = re.compile(rf"(?<=[.。\s])[\[【]?(?i:{any_of('keywords')})\s?[:：】\]—]")


def is_heading(clue: Clue) -> bool:
    return len(clue.block.text) < 60 and bool(clue.within & HEADING or (clue.is_label and clue.opening & _PART))


def _stops(clue: Clue) -> bool:
    is_keywords = clue.opening & _KEYWORDS and (clue.is_label or KEYWORD_TAIL.match(" " + clue.block.text[:40], 1))
    is_history = clue.opening & _HISTORY and clue.has_date and len(clue.block.text) < 150
    is_note = is_history or clue.block.text[0] in "©†‡" or _TEASER.search(clue.block.text[-25:])
    return bool(is_keywords or is_note or (clue.opening & _STOPS and (clue.is_label or is_heading(clue))))


def stretches(labelling: Labelling) -> Iterator[tuple[str, list[int]]]:
    """Ways to cut an abstract out of the page: by probability, by container, and by what follows a heading."""
    clues, probabilities = labelling.clues, labelling.abstract.tolist()
    least = max(0.02, 0.1 * max(probabilities))
    seeds = [p for p, one in enumerate(probabilities) if one > least and len(clues[p].block.text) > 25]
    seeds.sort(key=lambda position: -probabilities[position])
    levels = {
        name: {position for position, probability in enumerate(probabilities) if probability > least}
        for name, least in (("sure", 0.7), ("likely", 0.4), ("possible", 0.1))
    }
    for _ in range(_MOST_SEEDS):
        if (seed := next((seed for seed in seeds if not _stops(clues[seed])), None)) is None:
            break
        yield "single", [seed]
        grown = {name: _grown(clues, seed, members) for name, members in levels.items()}
        yield from grown.items()
        seeds = [other for other in seeds if other not in grown["likely"]]
        nearby = range(max(seed - _MOST_BLOCKS, 0), min(seed + _MOST_BLOCKS, len(clues)))
        lineage = clues[seed].block.node.lineage()
        ranges = {(node.start, node.end): None for node in lineage if 1 < node.end - node.start <= _MOST_BLOCKS}
        for level, (start, end) in enumerate(list(ranges)[: 2 * labelling.evidence.is_scholarly]):
            inside = {p for p in nearby if start <= clues[p].block.index < end and _is_text(clues[p])}
            yield f"container-{level}", _grown(clues, seed, inside)
        if clues[seed].section & HEADING_CUES:
            yield (
                "outline",
                _grown(clues, seed, {p for p in nearby if clues[p].section & HEADING_CUES and _is_text(clues[p])}),
            )
    headings = [
        position
        for position, clue in enumerate(clues[:-1])
        if clue.opening & HEADING_CUES
        and not clue.block.link_length
        and (clue.is_label or LABEL.match(clue.block.text))
    ]
    for position in headings[:4]:
        if section := _section(clues, position + clues[position].is_label):
            yield "section", section


def _is_translation(clue: Clue, of: Clue) -> bool:
    """Journals print an abstract in two languages, often with nothing between them."""
    if min(len(clue.block.text), len(of.block.text)) < 100 or (clue.block.text.isascii() and of.block.text.isascii()):
        return False
    languages = {guess_language(one.block.text) for one in (clue, of)}
    return len(languages) > 1 and None not in languages


def _begins_full_text(before: Clue, clue: Clue) -> bool:
    has_left = before.section & HEADING_CUES and not clue.section & HEADING_CUES
    return bool(has_left and clue.within & HEADING and clue.opening & _PART)


def _is_text(clue: Clue) -> bool:
    return clue.block.link_length < 0.8 * len(clue.block.text) or bool(clue.section & _PART and clue.ending == 1)


def _grown(clues: list[Clue], seed: int, members: Container[int]) -> list[int]:
    """The seed with its neighbours that belong, and the headings among them."""
    positions = [seed]
    for step in (-1, 1):
        position = seed + step
        waiting: list[int] = []
        while 0 <= position < len(clues) and len(positions) < _MOST_BLOCKS and not _stops(clues[position]):
            clue = clues[position]
            if step > 0 and clue.opening & HEADING_CUES and LABEL.match(clue.block.text):
                break
            if _begins_full_text(clues[min(position, position - step)], clues[max(position, position - step)]):
                break
            if position in members and _is_translation(clue, clues[seed]):
                break
            if position in members and not (step > 0 and is_heading(clue)):
                positions += [*waiting, position]
                waiting = []
            elif is_heading(clue) and not waiting:
                if step < 0 and clue.opening & _PART:
                    positions.append(position)
                else:
                    waiting.append(position)
            elif len(clue.block.text) > 3:
                break
            position += step
    return _without_last_headings(clues, sorted(positions))


def _without_last_headings(clues: list[Clue], positions: list[int]) -> list[int]:
    while positions[1:] and (is_heading(last := clues[positions[-1]]) or (len(last.words) < 5 and not last.ending)):
        positions.pop()
    return positions


def _section(clues: list[Clue], start: int) -> list[int]:
    """What follows an abstract's heading, up to the next heading that is not of one of its parts."""
    positions: list[int] = []
    parts: set[str] = set()
    for position in range(start, min(start + _MOST_BLOCKS, len(clues))):
        clue = clues[position]
        if not positions and _TEASER.search(clue.block.text[-25:]):
            start += 1
            continue
        if _stops(clue) or (positions and (not _is_text(clue) or (clue.within ^ clues[start].within) & HIDDEN)):
            break
        if is_heading(clue):
            is_structured = not positions or parts
            if (
                not (is_structured and clue.words)
                or clue.words[0] in parts
                or (positions and clue.opening & CUES["introduction"])
            ):
                break
            parts.add(clue.words[0])
        elif positions and _is_translation(clue, clues[positions[-1]]):
            break
        elif not _is_text(clue) or (len(clue.block.text) < 8 and not positions):
            continue
        positions.append(position)
    return _without_last_headings(clues, positions)
