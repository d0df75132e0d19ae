"""What the lexicon and the page's own prose say about the words of each block."""

from functools import cache
from heapq import nlargest
from itertools import repeat
from typing import NamedTuple

from scrapy_webextract.core.label.clues import SHORT, Clue
from scrapy_webextract.core.label.evidence import Evidence
from scrapy_webextract.core.label.lexicon import LEANINGS, Lexicon
from scrapy_webextract.core.text import tokens
from scrapy_webextract.core.text.names import share_of_chinese_names

_PASSAGES, _PASSAGE = 5, 700  # the prose that stands for a page's topic: how many blocks, and how much of each


class Wording(NamedTuple):
    """The first three are shares of a block's distinct words."""

    ordinary: float
    names: float
    topical: float  # of its less common ones, those that the page's prose uses too
    topic_words: int
    leaning: float  # towards the body, on average
    least_leaning: int
    naming: int  # how its element's names lean
    outer_naming: int  # those of the nearest ancestors
    academic: float  # how the page's prose leans towards a paper's
    personal: float  # how much it reads like a list of people


def read_wording(evidence: Evidence, lexicon: Lexicon) -> list[Wording]:
    clues, is_chinese = evidence.clues, evidence.language == "zh"
    ordinary, names, commonest = lexicon.ordinary, lexicon.names, lexicon.commonest
    of_word, of_name, of_topic = (lexicon.leanings[name].get for name in LEANINGS)
    passages = topic_passages(clues)
    topic = topic_of(passages)
    academic = sum(map(of_topic, topic, repeat(0))) / (len(topic) + 10) * (not is_chinese)  # too few papers to tell
    topic -= commonest
    in_topic = set(map(id, passages))

    @cache
    def naming(words: tuple[str, ...]) -> int:
        leanings = [0, *map(of_name, words, repeat(0))]
        return min(leanings) + max(leanings)

    wording = []
    for clue in clues:
        words, place = set(clue.words), clue.place
        count = len(words) or 1
        plain, named = len(words & ordinary) / count, len(words & names) / count
        shared = 0 if id(clue) in in_topic else len(words & topic)
        personal = clue.capitals * (1 - plain) * min(0.4 + named + 0.2 * (clue.initials + clue.marks), 1) * (count > 1)
        if is_chinese and count < 50 and not clue.sentences:
            personal = max(personal, share_of_chinese_names(clue.block.text[:_PASSAGE]))
        leanings = [0, *map(of_word, words, repeat(0))]
        wording.append(Wording(
            plain, named, shared and shared / (len(words - commonest) + 1), shared,
            sum(leanings) / (count + 1), min(leanings), naming(place.words), naming(place.outer_words), academic,
            personal,
        ))  # fmt: skip
    return wording


def topic_passages(clues: list[Clue]) -> list[Clue]:
    prose = [clue for clue in clues if clue.sentences and clue.capitals < 0.5 and len(clue.block.text) > SHORT // 3]
    return [*prose[:2], *nlargest(_PASSAGES, prose[2:40], key=lambda clue: len(clue.block.text))]


def topic_of(passages: list[Clue]) -> set[str]:
    return set(tokens(" ".join([clue.block.text[:_PASSAGE] for clue in passages])))
