"""What a model knows about single words, and what that says about each block."""

from heapq import nlargest
from itertools import chain, repeat
from typing import Final

import numpy as np

from scrapy_webextract.core.features.columns import Column, Columns
from scrapy_webextract.core.features.evidence import Evidence
from scrapy_webextract.core.features.observations import Observation
from scrapy_webextract.core.features.spelling import Spelling
from scrapy_webextract.core.text import tokens
from scrapy_webextract.core.text.names import share_of_names

# A word's entry is one number, so that it takes one look-up: these flags, and four small numbers.
NAME: Final = 1
ORDINARY: Final = 2
COMMONEST: Final = 4
PLACE: Final = 8
GIVEN: Final = 1 << 20
FAMILY: Final = 1 << 21
SPREAD: Final = 4  # the shift of how many sites use it, from 0 to 9
LOWER_CASE: Final = 8  # of how often it is in lower case, from 0 to 9
TOWARDS_BODY: Final = 12  # of the log of the odds that a block with it is body, in tenths, as a signed byte
TOWARDS_TITLE: Final = 24  # of the same for a prominent line to be the title, and not a masthead or a heading

_PASSAGES: Final = 4  # the prose that stands for a page's topic: how many blocks, and how much of each
_PASSAGE: Final = 500
_LEAST_PASSAGE: Final = 100
_FRAME_LINES: Final = 120  # the short lines that stand for a page's furniture


class Lexicon:
    """Each leaning maps words to tenths of the log of the odds."""

    def __init__(self, entries: dict[str, int], leanings: dict[str, dict[str, int]], spelling: Spelling) -> None:
        self.entries = entries
        # "naming": class names towards the body. "topic" and "frame": words towards a paper. "article" and the
        # name of each type of work: words towards that.
        self.leanings = leanings
        self.spelling = spelling

    def leaning(self, name: str, words: set[str]) -> float:
        return float(sum(map(self.leanings[name].get, words, repeat(0)))) / (len(words) + 10)

    def rare(self, words: list[str]) -> set[str]:
        return {word for word in words if not self.entries.get(word, 0) & COMMONEST}


class Topic:
    """The words of a page's first and longest paragraphs."""

    def __init__(self, observations: list[Observation]) -> None:
        prose = [
            position
            for position, seen in enumerate(observations)
            if seen.length > _LEAST_PASSAGE and seen.sentences and seen.capitals < 0.5
        ]
        self.positions = prose[:2] + nlargest(_PASSAGES, prose[2:40], key=lambda p: observations[p].length)
        self.words = set(tokens(" ".join([observations[p].block.text[:_PASSAGE] for p in self.positions])))


def frame_words(evidence: Evidence) -> set[str]:
    """The words of a page's menus and labels, which tell a journal or a repository from a newspaper."""
    lines = [block.text for block in evidence.page.blocks[: 3 * _FRAME_LINES] if len(block.text) < 40]
    return set(tokens(" ".join(lines[:_FRAME_LINES])))


def site_words(evidence: Evidence) -> set[str]:
    """Those of its menus, its address and the end of its title tag, which tell what kind of work a site holds."""
    page = evidence.page
    return frame_words(evidence) | set(tokens(f"{(page.url or '')[:200]} {page.title[-60:]}"))


def naming_words(evidence: Evidence) -> set[str]:
    """Those by which a page names itself, in its address, its title tag and its first headings."""
    page = evidence.page
    address = tokens((page.url or "").partition("//")[2].partition("/")[2][:200])
    headings = [seen.words[:4] for seen in evidence.seen if seen.block.node.tag in ("h1", "h2")][:3]
    return {*[f"/{word}" for word in address if word.isalpha()], *tokens(page.title[:60]), *chain(*headings)}


def word_columns(evidence: Evidence, lexicon: Lexicon, topic: Topic) -> Columns:
    words: list[str] = []
    starts: list[int] = []
    for seen in evidence.seen:
        starts.append(len(words))
        words += seen.words
        words.append("")  # so that no block's range is empty
    entries = np.fromiter(map(lexicon.entries.get, words, repeat(0)), np.int32, len(words))
    is_rare = entries & COMMONEST == 0
    in_topic = np.fromiter(map(topic.words.__contains__, words), bool, len(words)) & is_rare
    leanings, titling = (entries >> TOWARDS_BODY).astype(np.int8), entries >> TOWARDS_TITLE
    flags = [entries & flag > 0 for flag in (NAME, ORDINARY, PLACE)]
    amounts = np.array([*flags, is_rare, in_topic, leanings, titling], np.float32)
    names, ordinary, places, rare, topical, leaning, titled = np.add.reduceat(amounts, starts, axis=1)
    topical[topic.positions] = 0
    measures = evidence.measures
    count = np.maximum(measures["words"], 1)
    names, ordinary = names / count, ordinary / count
    signs = np.minimum(0.4 + names + 0.2 * (measures["initials"] + measures["marks"]), 1)
    personal = np.maximum(measures["capitals"], (names > 0.6) * 0.6) * (1 - ordinary) * signs * (count > 1)
    spelt = lexicon.spelling.odds([seen.block.text for seen in evidence.seen])
    personal = np.maximum(personal, np.minimum(0.25 * np.minimum(spelt["byline"], spelt["name"] + 1), 0.7))
    if evidence.language in ("zh", "ja", "ko"):
        for position in np.flatnonzero((count < 50) & (measures["sentences"] == 0)).tolist():
            share = share_of_names(evidence.seen[position].block.text[:_PASSAGE], evidence.language)
            personal[position] = max(personal[position], share)
    return {f"spelt as {kind}": odds for kind, odds in spelt.items()} | {
        "ordinary words": ordinary,
        "name words": names,
        "places": places,
        "personal": personal,  # how much it reads like a list of people
        "topical": topical / rare,  # of its less common words, those that the page's prose uses too
        "topic words": topical,
        "leaning": leaning / (count + 1),
        "least leaning": np.minimum.reduceat(leanings, starts),
        "titling": titled / (count + 1),
        "least titling": np.minimum.reduceat(titling, starts),
        "naming": _naming([seen.place.words for seen in evidence.seen], lexicon),
        "outer naming": _naming([seen.place.outer_words for seen in evidence.seen], lexicon),
    }


def _naming(class_words: list[list[str]], lexicon: Lexicon) -> Column:
    """The strongest leaning for the body plus the strongest against it."""
    leanings = lexicon.leanings["naming"]
    sums: list[int] = []
    last: list[str] | None = None
    least = most = 0
    for words in class_words:
        if words is not last:
            last, least, most = words, 0, 0
            for word in words:
                leaning = leanings.get(word, 0)
                if leaning < least:
                    least = leaning
                elif leaning > most:
                    most = leaning
        sums.append(least + most)
    return np.array(sums)
