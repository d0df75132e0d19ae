"""What the lexicon and the page's own prose say about the words of each block."""

from heapq import nlargest
from typing import NamedTuple

from scrapy_webextract.label.clues import SHORT, Clue
from scrapy_webextract.label.lexicon import Lexicon
from scrapy_webextract.text import tokens

_PASSAGES, _PASSAGE = 5, 700  # the prose that stands for a page's topic: how many blocks, and how much of each


class Wording(NamedTuple):
    """Shares of a block's distinct words."""

    ordinary: float
    names: float
    topical: float  # of its less common ones, those that the page's prose uses too
    topic_words: int
    personal: float  # how much it reads like a list of people


def read_wording(clues: list[Clue], lexicon: Lexicon) -> list[Wording]:
    ordinary, names, commonest = lexicon.ordinary, lexicon.names, lexicon.commonest
    prose = [clue for clue in clues if clue.sentences and clue.capitals < 0.5 and len(clue.block.text) > SHORT // 3]
    passages = [*prose[:2], *nlargest(_PASSAGES, prose[2:40], key=lambda clue: len(clue.block.text))]
    topic = set(tokens(" ".join([clue.block.text[:_PASSAGE] for clue in passages]))) - commonest
    in_topic = set(map(id, passages))
    wording = []
    for clue in clues:
        words = set(clue.words)
        count = len(words) or 1
        plain, named = len(words & ordinary) / count, len(words & names) / count
        shared = 0 if id(clue) in in_topic else len(words & topic)
        personal = clue.capitals * (1 - plain) * min(0.4 + named + 0.2 * (clue.initials + clue.marks), 1) * (count > 1)
        wording.append(Wording(plain, named, shared and shared / (len(words - commonest) + 1), shared, personal))
    return wording
