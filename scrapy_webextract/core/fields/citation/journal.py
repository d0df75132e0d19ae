"""The journal, proceedings or book that holds a paper: from metadata, or else the likeliest name on the page."""

import re
from collections import Counter
from functools import cache
from typing import Final

from scrapy_webextract.core.article import Article
from scrapy_webextract.core.features.columns import Features, named_bits
from scrapy_webextract.core.features.genre import CITING, WORK_TYPES
from scrapy_webextract.core.features.lexicon import NAME, ORDINARY
from scrapy_webextract.core.fields.citation.locator import YEAR, read_locator
from scrapy_webextract.core.fields.citation.mentions import ACRONYM_AND_YEAR, LONGEST_NAME, as_name, find_mentions
from scrapy_webextract.core.fields.citation.numbers import claimed_numbers, locator_of
from scrapy_webextract.core.fields.citation.scholarly import is_scholarly
from scrapy_webextract.core.fields.reading import Candidate, Reading
from scrapy_webextract.core.page.model import HEADING
from scrapy_webextract.core.text import squeezed, tokens
from scrapy_webextract.core.text.words import CUES, table

_LEAST: Final = 0.15
_LEAST_IF_EXPECTED: Final = 0.01
_WHOLES: Final = ("journal", "book", "meeting")
_DOUBTFUL: Final = ("says: navigation", "says elsewhere", "names others", "is sentence")
_NO_BOOK: Final = ("says: press", "says: repository", "has cue: affiliation", "has cue: cite", "in host", "copyright")
_MOST_NAMES: Final = 24
_MOST_ECHOES: Final = 12
_SHARED: Final = 0.75  # of the words of two names for one meeting
_SMALL_WORD: Final = 3  # letters
_PLACE_AND_DATES: Final = re.compile(rf"(?:, [^,]{{2,40}}){{2,6}}(?<={YEAR})$")


def read_journal(reading: Reading, article: Article) -> None:
    if "journal" not in reading.taught:
        article.journal = _claimed_name(reading)
    if not article.journal and (is_scholarly(reading) or "journal" in reading.taught):
        ranked = reading.ranked("journal", journal_candidates)
        cited = [one for one in ranked if _is_cited_with_volume(one)]
        article.journal = reading.take("journal", ranked, _LEAST) or reading.take("journal", cited, _LEAST_IF_EXPECTED)


def read_meeting(reading: Reading, article: Article) -> None:
    """Once a paper is known to be a meeting's, the name of a meeting needs less to speak for it."""
    ranked = reading.rankings.get("journal", [])
    named = [
        one for one in ranked if one.features.get("names: conference-paper") or one.features.get("acronym and year")
    ]
    article.journal = reading.take("journal", named, _LEAST_IF_EXPECTED)


def read_book(reading: Reading, article: Article) -> None:
    """A chapter has a book: the name before its editors, or the likeliest that is no publisher's or site's."""
    ranked = reading.rankings.get("journal", [])
    named = [one for one in ranked if one.features.keys().isdisjoint(_NO_BOOK)]
    named.sort(key=lambda one: "before editors" not in one.features)
    article.journal = reading.take("journal", named, _LEAST_IF_EXPECTED)


def journal_candidates(reading: Reading) -> list[Candidate[str]]:
    around = reading.surroundings
    found: dict[str, Candidate[str]] = {}
    title = _key(around.title[:LONGEST_NAME])
    for mention in find_mentions(reading):
        key, line = _key(mention.name), mention.line
        is_new = key not in found and key not in ("", title) and squeezed(key) not in _common_nouns()
        if is_new and len(found) < _MOST_NAMES:
            found[key] = Candidate(mention.name, f"page ({mention.way})", around.describe(line), around.positions(line))
        if key in found:
            features = found[key].features
            features[mention.way], features["mentions"] = 1, features.get("mentions", 0) + 1
            if mention.way == "before numbers" and (locator := locator_of(line)) and "volume" in locator.parts:
                features["before volume"] = 1
    host = (around.page.url or "").partition("//")[2].partition("/")[0].replace("-", "")
    for key, candidate in found.items():
        candidate.features |= _describe_name(candidate.value, key, reading) | _among_others(key, found)
        candidate.features["inside title"] = key in title
        candidate.features["in host"] = key.replace(" ", "") in host or (key.count(" ") > 1 and _initials(key) in host)
    _add_page(list(found.values()), reading)
    reading.add_spelling(list(found.values()), "journal", "name", "title")
    return list(found.values())


def _is_cited_with_volume(candidate: Candidate[str]) -> bool:
    """Whether a name stands before the paper's own volume. The trees distrust one that the page has nowhere else."""
    return "before volume" in candidate.features and candidate.features.keys().isdisjoint(_DOUBTFUL)


def _claimed_name(reading: Reading) -> str | None:
    metadata = reading.evidence.metadata
    for field in _WHOLES:
        for source, names in metadata.claims(field).items():
            name = _meeting_as_shown(names[0], reading) if (field, source) == ("book", "bibtex") else names[0]
            return reading.from_page("journal", name, f"metadata ({source})")
    # Dublin Core has no tag for the journal, but what has a volume is one.
    wholes = metadata.claims("source").get("dc", []) if "dc" in metadata.claims("volume") else []
    plain_names = [name for name in wholes if as_name(name) == name and not read_locator(name)]
    return reading.from_page("journal", plain_names[0], "metadata (dc)") if plain_names else None


def _meeting_as_shown(booktitle: str, reading: Reading) -> str:
    """BibTeX wraps a meeting's name in its place and dates. A heading with nearly the same words is the plain name."""
    name = _PLACE_AND_DATES.sub("", booktitle[: 2 * LONGEST_NAME])
    words = set(_key(name).removeprefix("proceedings of ").split())
    for block in reading.surroundings.near():
        if block.within & HEADING:
            shown = set(_key(block.text).split())
            if len(words & shown) >= _SHARED * max(len(words), len(shown)):
                return block.text
    return name


def _describe_name(name: str, key: str, reading: Reading) -> Features:
    words, known = key.split(), reading.labelling.model.lexicon.entries
    entries = [known.get(word, 0) for word in words]
    features: Features = {
        "characters": len(name),
        "tokens": len(words),
        "full stops": name.count("."),
        "name commas": name.count(","),
        "numbers": sum([word[0].isdigit() for word in words]),
        "capitalised": sum([not word[0].islower() for word in name.split()]) / len(name.split()),
        "upper": name.isupper(),
        "acronym and year": bool(ACRONYM_AND_YEAR.search(name)),
        "named": sum([entry & NAME for entry in entries]) / len(words),
        "ordinary": sum([bool(entry & ORDINARY) for entry in entries]) / len(words),
        "echoes": len(reading.surroundings.containing(name, _MOST_ECHOES)),
    }
    features |= named_bits("says", CITING.within(words), CITING.bits)
    features |= named_bits("names", WORK_TYPES.within(words), WORK_TYPES.bits)
    return features | named_bits("has cue", CUES.within(words), CUES.bits)


def _among_others(key: str, found: dict[str, Candidate[str]]) -> Features:
    shorter = [found[other] for other in found if len(other) < len(key) and _shortens(other, key)]
    return {
        "shortens another": sum([len(other) > len(key) and _shortens(key, other) for other in found]),
        "is shortened": len(shorter),
        "is shortened before numbers": any("before numbers" in one.features for one in shorter),
        "inside another": sum([key in other for other in found]) - 1,
        "around another": sum([other in key for other in found]) - 1,
    }


def _add_page(candidates: list[Candidate[str]], reading: Reading) -> None:
    """A site's name is the journal's if the paper has a volume, and no line has a better one."""
    around, evidence = reading.surroundings, reading.evidence
    parts = set(claimed_numbers(reading))
    for line in around.lines():
        if locator := locator_of(line):
            parts.update(locator.parts)
    types = [value for values in evidence.metadata.claims("type").values() for value in values]
    types += [pair.value[:80] for name in ("type", "degree") for pair in evidence.pairs.under(name)[:3]]
    of_page = named_bits("page names", WORK_TYPES.within(tokens(" ".join(types))), WORK_TYPES.bits)
    of_page |= {f"page has: {name}": 1 for name in [*parts, *[line.kind for line in around.lines()]]}
    signs = ("before numbers", "opens citation", "italic", "says: periodical", "names: conference-paper")
    counts = Counter([sign for one in candidates for sign in signs if one.features.get(sign)])
    most_mentions = max([one.features["mentions"] for one in candidates], default=0)
    for one in candidates:
        one.features |= of_page | {f"others: {sign}": counts[sign] - bool(one.features.get(sign)) for sign in signs}
        one.features["fewer mentions"] = most_mentions - one.features["mentions"]


@cache
def _common_nouns() -> frozenset[str]:
    """Labels and kinds of work, such as "Journal" and "Conference paper", which name nothing."""
    lists = [*table("labels").values(), *table("types").values()]
    return frozenset([squeezed(phrase) for phrases in lists for phrase in phrases])


def _key(name: str) -> str:
    return " ".join(tokens(name)).removeprefix("the ")


def _initials(key: str) -> str:
    return "".join([word[0] for word in key.split() if len(word) > 2 and word not in ("the", "and", "for")])


def _shortens(short: str, full: str) -> bool:
    """Whether each word opens a word of the full name, in order, and only small words are passed over."""
    if short[0] != full[0]:
        return False
    if short == _initials(full):
        return len(short) > 2
    pending = short.split()[::-1]
    for word in full.split():
        if pending and _contracts(pending[-1], word):
            pending.pop()
        elif len(word) > _SMALL_WORD:
            return False
    return not pending


def _contracts(short: str, word: str) -> bool:
    """As in "Acad." and "Natl."."""
    keeps_last_letter = len(short) > _SMALL_WORD and word.startswith(short[:-1]) and word.endswith(short[-1])
    return word.startswith(short) or keeps_last_letter
