"""Candidates for the abstract: stretches of blocks, and what metadata claims."""

from itertools import pairwise, takewhile
from typing import Final

from scrapy_webextract.core.features.columns import Features
from scrapy_webextract.core.features.observations import Observation
from scrapy_webextract.core.fields.abstract.stretches import HEADING_CUE, stops, stretches
from scrapy_webextract.core.fields.abstract.wording import (
    PART_CUES,
    abstract_text,
    is_heading,
    is_notice,
    label_length,
    trimmed,
)
from scrapy_webextract.core.fields.reading import Candidate, Reading
from scrapy_webextract.core.fields.title import titles
from scrapy_webextract.core.page.model import HEADING
from scrapy_webextract.core.text import squeezed, tokens
from scrapy_webextract.core.text.languages import guess_language
from scrapy_webextract.core.text.words import CUES

Found = dict[str, Candidate[str]]  # by a key that like texts share

_CUT_OFF: Final = ("...", "…", "[...]", "[…]")
_LIKELY: Final = 0.6
_OPENING: Final = 40  # letters by which two texts are known to be the same one
_SAMPLE: Final = 300  # characters
_SHORT_TEXT: Final = 2000


def abstract_candidates(reading: Reading) -> list[Candidate[str]]:
    seen = reading.seen
    if any(one.opening & HEADING_CUE and is_notice(after.block.text) for one, after in pairwise(seen)):
        return []
    found = _on_page(reading)
    claimed = _add_claimed(found, reading)
    title = next((one.value for one in titles(reading)), "")
    found.pop(_key(title), None)
    _describe(found, claimed, title, reading)
    whole = [one for one in found.values() if not (_is_cut_off(one.value) or _is_highlights(one, reading))]
    whole = [one for one in whole if not _is_later_part(one, whole, reading)]
    # Of an abstract and its translation, the one in the title's language is the paper's own.
    own = "title language" if any(one.features["title language"] >= 0 for one in whole) else "page language"
    if any(one.features[own] == 1 and _is_likely(one) for one in whole):
        return [one for one in whole if one.features[own] != 0]
    return whole


def is_structured(positions: list[int], reading: Reading) -> bool:
    """Whether these blocks stand under "Abstract", with several headings such as "Methods"."""
    blocks = [reading.seen[position] for position in positions]
    parts = sum([is_heading(one) and bool(one.opening & PART_CUES) for one in blocks])
    return parts > 1 and bool(blocks[0].section & HEADING_CUE)


def _is_later_part(candidate: Candidate[str], rivals: list[Candidate[str]], reading: Reading) -> bool:
    """Such as the "Summary" that closes a structured abstract."""
    if len(candidate.positions) != 1:
        return False
    wholes = [
        one.positions for one in rivals if one.positions[-1:] == candidate.positions and "outline" in one.features
    ]
    return any(is_structured(positions[:-1], reading) for positions in wholes)


def _is_likely(candidate: Candidate[str]) -> bool:
    """A stretch that takes in the title opens in its language, whatever follows."""
    features = candidate.features
    return features.get("mean", 0) > _LIKELY and len(candidate.value) > 150 and not features["holds title"]


def _describe(found: Found, claimed: set[str], title: str, reading: Reading) -> None:
    title_language = guess_language(title) if reading.is_paper else None
    title_words = reading.labelling.model.lexicon.rare(tokens(title))
    longest = max([len(one.value) for one in found.values() if one.features.get("mean", 1) > 0.5], default=1)
    best_block = float(reading.labelling.abstract.max())
    for key, candidate in found.items():
        text = candidate.value
        language = guess_language(text[:_SAMPLE]) if reading.is_paper else None
        related = [len(text) / len(other) for other in claimed if other[:_OPENING] in key or key[:_OPENING] in other]
        candidate.features |= {
            "characters": len(text),
            "of longest": len(text) / longest,
            "ends": text[-1] in '.。!?”")',
            "page language": language == reading.evidence.language if language else -1,
            "title language": language == title_language if language and title_language else -1,
            "title words": len(title_words.intersection(tokens(text[: 2 * _SAMPLE]))) / (len(title_words) or 1),
            "holds title": bool(title) and title[:60] in text[: 2 * _SAMPLE],
            "claims": len(related) if claimed else -1,
            "least of claim": min(related, default=0),
            "most of claim": max(related, default=0),
            "longest claim": max([len(other) for other in claimed], default=0) / len(text),
            "same opening": sum([other[:_OPENING] == key[:_OPENING] and len(other) > len(key) for other in found]),
            "best block": best_block,
        }


def _is_highlights(candidate: Candidate[str], reading: Reading) -> bool:
    """Whether it directly follows the heading of a paper's lay summary or key points."""
    if not (reading.is_paper and candidate.positions and candidate.positions[0]):
        return False
    before = reading.seen[candidate.positions[0] - 1]
    return before.is_label and bool(before.opening & CUES.bits["highlights"]) and not before.block.link_length


def _is_cut_off(text: str) -> bool:
    """A teaser, alone or before the whole text."""
    return (text.endswith(_CUT_OFF) and len(text) > 150) or (len(text) > 200 and "\n" + text[:100] in text)


def _on_page(reading: Reading) -> Found:
    found: Found = {}
    keys: dict[tuple[int, ...], str] = {}
    for way, positions in stretches(reading):
        if (key := keys.get(tuple(positions))) is None:
            text = abstract_text([reading.seen[position] for position in positions])
            key = keys[tuple(positions)] = _key(text)
            if key and key not in found:
                found[key] = Candidate(text, "page", _of_stretch(reading, positions, text), positions)
        if key:
            found[key].features[way] = 1
    return found


def _of_stretch(reading: Reading, positions: list[int], text: str) -> Features:
    labelling, seen, start, end = reading.labelling, reading.seen, positions[0], positions[-1] + 1
    lengths, probabilities = labelling.lengths, labelling.abstract
    mass, body = probabilities * lengths, labelling.body * lengths
    length, own, in_body = lengths[positions].sum(), mass[positions].sum(), body[positions].sum()
    paths = [seen[position].place.path for position in positions]
    before, after = seen[max(start - 2, 0) : start], seen[end : end + 2]
    return {
        "mean": own / length,
        "least": probabilities[positions].min(),
        "share": own / (mass.sum() + 1),
        "body": in_body / length,
        "rest": body.sum() - in_body,
        "blocks": len(positions),
        "paths": len(set(paths)),
        "labelled": label_length(seen[start].block.text) > 0,
        "has cut copy": any(one.block.text[:60] == text[:60] for one in before),
        "before": probabilities[max(start - 2, 0) : start].max(initial=0),
        "after": probabilities[end : end + 2].max(initial=0),
        "mass before": mass[:start].sum(),
        "mass after": mass[end:].sum(),
        "kin after": any(one.place.path == paths[-1] for one in after),
        "kin before": any(one.place.path == paths[0] for one in before[-1:]),
        "body before": body[:start].sum(),
        "heading next": any(one.within & HEADING for one in after[:1]),
        "introduction next": any(one.opening & CUES.bits["introduction"] for one in takewhile(_is_line, after)),
        "pdf next": any("pdf" in one.words for one in seen[end : end + 4] if one.length < _OPENING),
        "ends its kin": not any(one.place.path == paths[-1] and one.length > _SAMPLE // 2 for one in after[:1]),
        "stop next": any(stops(one) for one in after[:1]),
        "note marks": sum([seen[position].marks for position in positions]),
        "last length": seen[end - 1].length,
        "last links": seen[end - 1].block.link_length,
        "in section": all(seen[position].section & HEADING_CUE for position in positions),
        "section goes on": any(one.section & HEADING_CUE and one.sentences for one in after),
    }


def _is_line(seen: Observation) -> bool:
    return seen.length < _SAMPLE


def _add_claimed(found: Found, reading: Reading) -> set[str]:
    """Returns all that metadata claims, squeezed."""
    metadata, labelling = reading.evidence.metadata, reading.labelling
    claims = {source: values[:2] for source, values in metadata.claims("abstract").items()}
    is_shown = any(one.features["mean"] > 0.5 and len(one.value) > _SAMPLE for one in found.values())
    if not is_shown and (reading.is_paper or labelling.body @ labelling.lengths < _SHORT_TEXT):
        claims["script"] = [values[0] for values in metadata.scripted("abstract")[:1]]
    claimed: set[str] = set()
    for source, values in claims.items():
        for text in [text for text in map(trimmed, values) if text]:
            key, letters = _key(text), squeezed(text)
            claimed.add(letters)
            is_cut = text[-1].isalnum() and any(other != key and other.startswith(letters[:150]) for other in found)
            # Outside the literature, a description that no reader sees is written for search engines.
            if key in found or ((reading.is_paper or source in ("citation", "script")) and key and not is_cut):
                found.setdefault(key, Candidate(text, f"metadata ({source})", {})).features[source] = 1
    return claimed - {""}


def _key(text: str) -> str:
    return squeezed(text[:200]) + "|" * (len(text) // 150) + squeezed(text[200:][-_OPENING:])
