"""Counting the lexicon: by how many sites use each word, and how."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from math import log
from pkgutil import iter_modules

from babel.core import Locale, get_global

from scrapy_webextract.core.features import lexicon
from scrapy_webextract.core.features.evidence import Evidence
from scrapy_webextract.core.features.genre import WORK_TYPES
from scrapy_webextract.core.features.lexicon import Lexicon, Topic, frame_words, naming_words, site_words
from scrapy_webextract.core.features.prelabels import AFTER, BEFORE, BETWEEN, BODY, TITLE
from scrapy_webextract.core.features.spelling import Spelling
from scrapy_webextract.core.text import tokens
from scrapy_webextract.core.text.names import name_parts
from scrapy_webextract.core.text.words import table
from scrapy_webextract.training.alignment import UNKNOWN
from scrapy_webextract.training.examples import Expected

Usage = dict[str, set[str]]  # a way to use words -> those that one site uses so

LEAST_SITES = 6  # what fewer sites use would only help to remember them
_LEAST_SITES_OF_A_NAME = 2
_COMMONEST = 7  # of the spread
_SLIGHT = 3  # tenths of the log of the odds
_PRIOR = 4  # sites
_RIVALS = 4  # blocks on either side of a title
_BESIDE_AN_INITIAL = re.compile(r"\b[A-Z]\. ([A-ZÀ-Þ][a-zß-ÿ]{1,20})\b|\b([A-ZÀ-Þ][a-zß-ÿ]{1,20}),? [A-Z]{1,2}[.,]")


def usage_of(evidence: Evidence, labels: list[int], expected: Expected) -> Usage:
    usage: Usage = defaultdict(set)
    text = " ".join(block.text[:400] for block in evidence.page.blocks[:800])
    names = [*(expected.get("author") or ()), *map("".join, _BESIDE_AN_INITIAL.findall(text))]
    usage["anyhow"].update(tokens(text))
    usage["in lower case"].update(word for word in text.split() if word.islower())
    usage["as a name"].update(tokens(" ".join(names)))
    for name in [tokens(name) for name in expected.get("author") or () if " " in name and "," not in name]:
        usage["given"].update(name[:1])
        usage["family"].update(name[-1:])
    for seen, label in zip(evidence.seen, labels, strict=True):
        if label in (BEFORE, BETWEEN, AFTER, BODY) and seen.length > 20 > seen.block.link_length:
            usage[f"wording {label == BODY}"].update(seen.words[:30])
            usage[f"naming {label == BODY}"].update(seen.place.words, seen.place.outer_words)
    for position in _prominent(evidence, labels):
        usage[f"titling {labels[position] == TITLE}"].update(evidence.seen[position].words)
    if expected["paper"] and "work_type" in expected:
        of_site = site_words(evidence)
        for kind in WORK_TYPES.bits:
            usage[f"{kind} {expected['work_type'] == kind}"].update(of_site)
    usage[f"article {expected['kind'] == 'article'}"].update(naming_words(evidence))
    usage[f"topic {expected['paper']}"].update(Topic(evidence.seen).words)
    usage[f"frame {expected['paper']}"].update(frame_words(evidence))
    return usage


def _prominent(evidence: Evidence, labels: list[int]) -> list[int]:
    """The title, and the lines that could be taken for it."""
    if TITLE not in labels:
        return []
    at = labels.index(TITLE)
    own, near = set(evidence.seen[at].words), range(at - _RIVALS, at + _RIVALS)
    return [at] + [
        position
        for position, seen in enumerate(evidence.seen[: near.stop])
        if labels[position] not in (UNKNOWN, BODY) and seen.length < 150 and not own <= set(seen.words)
        if (position in near and not seen.block.link_length) or position < 2 or seen.block.node.tag == "h1"
    ]


def count_lexicon(sites: Iterable[Usage], spelling: Spelling) -> Lexicon:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for usage in sites:
        for way, words in usage.items():
            counts[way].update(words)
    entries = {}
    for word in sorted(counts["anyhow"].keys() | listed_names()):
        anyhow, in_lower_case, as_a_name = (counts[way][word] for way in ("anyhow", "in lower case", "as a name"))
        is_listed = word in listed_names() and in_lower_case <= 0.2 * anyhow
        is_name = is_listed or as_a_name >= max(_LEAST_SITES_OF_A_NAME, 0.08 * anyhow, 0.7 * in_lower_case)
        if (is_name or anyhow >= LEAST_SITES) and len(word) > 1 and word.isalpha():
            is_given = word in listed_names("first|middle") or counts["given"][word] > counts["family"][word]
            is_family = word in listed_names("last") or counts["family"][word] > counts["given"][word]
            parts = lexicon.GIVEN * is_given | lexicon.FAMILY * is_family
            entries[word] = _entry(is_name, anyhow, in_lower_case) | parts * is_name
    for word in sorted(listed_places()):
        if counts["in lower case"][word] <= 0.2 * counts["anyhow"][word]:
            entries[word] = entries.get(word, 0) | lexicon.PLACE
    for word, leaning in _leanings(counts, "wording").items():
        entries[word] = entries.get(word, 0) | (leaning & 255) << lexicon.TOWARDS_BODY
    for word, leaning in _leanings(counts, "titling").items():
        entries[word] = entries.get(word, 0) | leaning << lexicon.TOWARDS_TITLE
    # Common words are looked up faster if they lie together in memory.
    entries = dict(sorted(entries.items(), key=lambda item: -(item[1] >> lexicon.SPREAD & 15)))
    leanings = {name: _leanings(counts, name) for name in ("naming", "topic", "frame", "article", *WORK_TYPES.bits)}
    return Lexicon(entries, leanings, spelling)


def thinned(whole: Lexicon) -> Lexicon:
    """For composed pages, whose names all come from the lists: a real page's are often unknown."""
    only_a_name = lexicon.NAME | lexicon.GIVEN | lexicon.FAMILY
    known = {w: entry for w, entry in whole.entries.items() if entry & ~only_a_name or zlib.crc32(w.encode()) % 2}
    return Lexicon(known, whole.leanings, whole.spelling)


@cache
def listed_names(parts: str = "first|middle|last") -> frozenset[str]:
    """The given and family names that Faker lists for all its locales, with and without their accents."""
    people = import_module("faker.providers.person")
    names: set[str] = set()
    for locale in iter_modules(people.__path__):
        for attribute, listed in vars(import_module(f"{people.__name__}.{locale.name}").Provider).items():
            if re.search(f"({parts})_.*names", attribute) and isinstance(listed, Iterable):
                names.update(name for name in listed if isinstance(name, str))
    text = " ".join(names)
    return frozenset(word for word in (*tokens(text), *name_parts(text)) if len(word) > 2)


@cache
def listed_places() -> frozenset[str]:
    """The countries that CLDR names with one word in our languages, and the cities of its time zones."""
    countries = [name for code in table("languages") for name in Locale(code).territories.values()]
    cities = [zone.rpartition("/")[2] for zone in get_global("zone_territories")]
    names = [said for said in map(tokens, [*countries, *cities, "USA", "UK"]) if len(said) == 1]
    return frozenset(word for said in names for word in (said[0], *name_parts(said[0])))


def _entry(is_name: bool, sites: int, in_lower_case: int) -> int:
    spread, lower_case = min((sites // LEAST_SITES).bit_length(), 9), min(9 * in_lower_case // (sites or 1), 9)
    flags = (
        lexicon.NAME if is_name else lexicon.ORDINARY * (lower_case > 1) | lexicon.COMMONEST * (spread >= _COMMONEST)
    )
    return flags | spread << lexicon.SPREAD | lower_case << lexicon.LOWER_CASE


def _leanings(counts: dict[str, Counter[str]], name: str) -> dict[str, int]:
    against, for_it = counts[f"{name} False"], counts[f"{name} True"]
    usual = (for_it.total() + 1) / (for_it.total() + against.total() + 2)
    leanings = {}
    for word, count in sorted((against + for_it).items()):
        share = (for_it[word] + _PRIOR * usual) / (count + _PRIOR)
        leaning = round(10 * log(share / (1 - share) * (1 - usual) / usual))
        if max(against[word], for_it[word]) >= LEAST_SITES and abs(leaning) >= _SLIGHT:
            leanings[word] = leaning
    return leanings
