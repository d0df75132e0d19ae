"""The authors: single names on the page, then whole lists of them, then each one's details."""

from typing import Final

from scrapy_webextract.core.article import Article
from scrapy_webextract.core.fields.authors.affiliations import add_shown_details
from scrapy_webextract.core.fields.authors.details import describe_authors
from scrapy_webextract.core.fields.authors.lists import list_candidates
from scrapy_webextract.core.fields.reading import Candidate, Reading
from scrapy_webextract.core.text.names import name_key, name_parts, same_person

_CITING: Final = ("citation", "bibtex", "dc")
_TAGS_ODDS: Final = 5
_SHOWN: Final = 0.1  # the probability of a name on the page
_LIKELY_NAME: Final = 0.3
_MOST_RIVALS: Final = 6
# Without a witness, and with one.
_LEAST: Final = (0.3, 0.15)
_LEAST_ON_A_PAPER: Final = (0.15, 0.05)  # which lacks authors far more rarely than in training


def read_authors(reading: Reading, article: Article) -> None:
    ranked = reading.ranked("author", list_candidates)
    if reading.is_paper and "author" not in reading.taught:
        _favour_the_catalogued(ranked)
    if fuller := next((one for one in ranked[1:_MOST_RIVALS] if _spells_out(one.value, ranked[0].value)), None):
        fuller.probability += ranked[0].probability
        ranked = [fuller, *ranked]
    has_witness = bool(ranked) and _has_witness(ranked[0], reading)
    least = _LEAST_ON_A_PAPER if reading.is_paper else _LEAST
    article.author = reading.take("author", ranked, least[has_witness]) or []


def _has_witness(names: Candidate[list[str]], reading: Reading) -> bool:
    """A stray name on a page without authors stands alone, unlabelled, and away from the title."""
    features = names.features
    is_under_title = reading.is_paper and features.get("from title") == 1
    return bool(features.get("sources") or features.get("credited") or len(names.value) > 1 or is_under_title)


def _favour_the_catalogued(ranked: list[Candidate[list[str]]]) -> None:
    """Scholarly tags are wrong far more often on the made-up pages of training than on real ones."""
    shown = [one for one in ranked if one.features["least"] > _SHOWN and len(one.value) >= len(ranked[0].value)]
    catalogued = [one for one in shown if _is_catalogued(one)]
    total = 1 + (_TAGS_ODDS - 1) * sum([one.probability for one in catalogued])
    for one in ranked:
        one.probability *= (_TAGS_ODDS if one in catalogued else 1) / total
    ranked.sort(key=lambda one: -one.probability)


def _is_catalogued(names: Candidate[list[str]]) -> bool:
    return not (names.features.keys().isdisjoint(_CITING) or names.features["other people"])


def _spells_out(other: list[str], best: list[str]) -> bool:
    """The same people, with given names where a citation line has initials."""
    if len(other) != len(best) or _initials(other) >= _initials(best):
        return False
    pairs = list(zip(other, best, strict=True))
    return all(len(name_parts(full)) >= len(name_parts(short)) and same_person(full, short) for full, short in pairs)


def _initials(names: list[str]) -> int:
    return sum([len(part) == 1 and part.isascii() for name in names for part in name_parts(name)])


def read_author_details(reading: Reading, article: Article) -> None:
    metadata = reading.evidence.metadata
    in_scripts = reading.sources.get("author") == "metadata (script)"
    article.author_details = describe_authors(article.author, metadata, article.language or "", in_scripts)
    if reading.is_paper and article.author:
        # The list may have been read from a later copy, such as the citation, which has no affiliations.
        keys = {name_key(name) for name in article.author}
        named = [one for one in reading.rankings.get("name", []) if one.probability > _LIKELY_NAME]
        positions = {*reading.positions("author"), *[one.positions[0] for one in named if name_key(one.value) in keys]}
        byline = [reading.seen[position].block.index for position in sorted(positions)]
        add_shown_details(article.author_details, byline, reading.surroundings)
