"""Of the names on a page, leaving out those that others explain: second readings, translations and posters."""

from typing import Final

from scrapy_webextract.core.fields.authors.selections import POSSIBLE, Names, above
from scrapy_webextract.core.fields.reading import Candidate, Reading
from scrapy_webextract.core.text.names import name_key
from scrapy_webextract.core.text.words import CUES

# Of its halves' sum. Most halves are whole names, so the trees overrate them.
_JOINED: Final = 0.3
_JOINED_IF_HELD: Final = 0.08  # whole, by a link or by metadata
_SIGNED: Final = 0.35  # the probability of a name that outweighs the poster's
_HEAD: Final = 6  # blocks from the title


def winnowed(names: Names, reading: Reading) -> Names:
    return _in_one_script(_joined_or_halved(names), reading)


def posters(names: Names, reading: Reading) -> set[str]:
    """The keys of those who put an article on a blog's platform. Its own byline follows that of the platform."""
    head = [name for name in above(names, _SIGNED) if name.features["from title"] <= _HEAD]
    if not head or reading.evidence.metadata.scholarly_tags:
        return set()
    first, line = head[0], reading.seen[head[0].positions[0]]
    later = [name for name in head[1:] if name_key(name.value) != name_key(first.value)]
    if not later or later[0].positions == first.positions:
        return set()
    if first.features["group"] and reading.is_paper:
        return {name_key(first.value)} if first.features["claimed"] > 0 and not later[0].features["group"] else set()
    signed = reading.seen[later[0].positions[0]]
    is_signed = "label: by" in later[0].features and signed.opening & CUES.bits["by"] and not signed.has_date
    return {name_key(first.value)} if is_signed and (line.has_date or first.features["profile link"]) else set()


def _joined_or_halved(names: Names) -> Names:
    """Of two readings of the same words, the likelier."""
    kept: Names = []
    for name in names:
        halves = [one for one in kept[-2:] if "half" in one.features and one.positions == name.positions]
        if "joined" not in name.features:
            kept.append(name)
        elif _outweighs(name, halves):
            kept[len(kept) - len(halves) :] = [name]
    return kept


def _outweighs(joined: Candidate[str], halves: Names) -> bool:
    is_claimed = all(joined.features["claimed"] > max(half.features["claimed"], 0) for half in halves)
    least = _JOINED_IF_HELD if is_claimed or joined.features["in a link"] or _ends_with_given_names(joined) else _JOINED
    return joined.probability > least * sum([one.probability for one in halves])


def _ends_with_given_names(joined: Candidate[str]) -> bool:
    """As "Quispe Mamani, Ana Luz" does, and a second author's name would not."""
    features = joined.features
    is_turned = features["left opens as given"] <= 0 <= features["right opens as given"]
    return is_turned and features["right ends as given"] > 0


def _in_one_script(names: Names, reading: Reading) -> Names:
    """A page may give each name in Latin letters too. The authors' own script is that of the title."""
    title = reading.seen[reading.labelling.title_position].value
    likely = above(names, POSSIBLE)
    own = sum([_is_latin(name.value) == _is_latin(title) for name in likely])
    is_translated = reading.is_paper and own > 0 and len(likely) - own >= (own + 1) // 2
    if not is_translated:
        return names
    lines = {name.positions[0] for name in likely if _is_latin(name.value) == _is_latin(title)}

    def is_foreign_colleague(name: Candidate[str]) -> bool:
        return name.positions[0] in lines and any(f"before: {mark}" in name.features for mark in ",、")

    return [name for name in names if _is_latin(name.value) == _is_latin(title) or is_foreign_colleague(name)]


def _is_latin(text: str) -> bool:
    return text.isascii() or 3 * sum(["\u0370" <= char < "\u1e00" or char >= "\u3040" for char in text]) < len(text)
