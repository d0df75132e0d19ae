"""Candidates for the abstract: stretches of blocks, and what metadata claims."""

import re
from itertools import pairwise

from scrapy_webextract.core.fields.stretches import (
    HEADING_CUES,
    KEYWORD_TAIL,
    LABEL,
    LAST_CONTROL,
    is_heading,
    stretches,
)
from scrapy_webextract.core.label.clues import Clue
from scrapy_webextract.core.label.labelling import Candidate, Labelling
from scrapy_webextract.core.metadata import texts
from scrapy_webextract.core.text import squeezed, tokens
from scrapy_webextract.core.text.languages import guess_language
from scrapy_webextract.core.text.words import CUES, Phrases

_NOTICES = Phrases("metadata")
_COPYRIGHT_TAIL = re.compile(
    r"(?:(?<=[.。!?)])\s?|\n\n)\(?(?:Crown )?(?:Copyright ?(?:©|\([cC]\)|\d{4})|©|\([cC]\) \d{4})"
)
_EXPANDER = re.compile(rf"(?<=[.。…!?]){LAST_CONTROL}")
_CUT_OFF = ("...", "…", "[...]", "[…]")
_TAIL = 400  # characters at the end in which keywords and a copyright line are looked for


def abstract_candidates(labelling: Labelling) -> list[Candidate[str]]:
    evidence, title = labelling.evidence, labelling.clues[labelling.title_position]
    if any(before.opening & HEADING_CUES and _is_notice(clue.block.text) for before, clue in pairwise(labelling.clues)):
        return []
    found = _on_page(labelling)
    claimed = _add_claimed(found, labelling)
    if not found:
        return []
    title_language = guess_language(title.block.text)
    title_words = set(title.words) - labelling.model.lexicon.commonest
    longest = max((len(one.value) for one in found.values() if one.features.get("mean", 1) > 0.5), default=1)
    best_block = float(labelling.abstract.max())
    for key, candidate in found.items():
        text = candidate.value
        language = guess_language(text[:300]) if evidence.is_scholarly else None
        related = [len(text) / len(other) for other in claimed if other[:40] in key or key[:40] in other]
        candidate.features |= {
            "length": len(text),
            "of-longest": len(text) / longest,
            "ends": text[-1] in '.。!?”")',
            "page-language": language == evidence.language if language else -1,
            "title-language": language == title_language if language and title_language else -1,
            "title-words": len(title_words.intersection(tokens(text[:600]))) / (len(title_words) or 1),
            "claims": len(related) if claimed else -1,
            "least-of-claim": min(related, default=0),
            "most-of-claim": max(related, default=0),
            "longest-claim": max(map(len, claimed), default=0) / len(text),
            "same-opening": sum(other[:40] == key[:40] and len(other) > len(key) for other in found),
            "best-block": best_block,
            "scholarly": evidence.is_scholarly,
        }
    found.pop(_key(title.block.text), None)
    whole = [one for one in found.values() if not (_is_cut_off(one.value) or _is_highlights(one, labelling))]
    # Of an abstract and its translation, the one in the title's language is the paper's own.
    own = "title-language" if title_language else "page-language"
    if any(one.features[own] == 1 and one.features.get("mean", 0) > 0.6 and len(one.value) > 150 for one in whole):
        return [one for one in whole if one.features[own] != 0]
    return whole


def _is_highlights(candidate: Candidate[str], labelling: Labelling) -> bool:
    """Whether it directly follows the heading of a paper's lay summary or key points."""
    if not (labelling.evidence.is_scholarly and candidate.positions and candidate.positions[0]):
        return False
    before = labelling.clues[candidate.positions[0] - 1]
    return bool(before.is_label and before.opening & CUES["highlights"] and not before.block.link_length)


def _is_cut_off(text: str) -> bool:
    """A teaser, alone or before the whole text."""
    return (text.endswith(_CUT_OFF) and len(text) > 150) or (len(text) > 200 and "\n" + text[:100] in text)


def _on_page(labelling: Labelling) -> dict[str, Candidate[str]]:
    clues, probabilities, body = labelling.clues, labelling.abstract.tolist(), labelling.body.tolist()
    lengths = [len(clue.block.text) for clue in clues]
    mass = [probability * length for probability, length in zip(probabilities, lengths, strict=True)]
    found: dict[str, Candidate[str]] = {}
    all_body = float(labelling.body @ labelling.lengths)
    keys: dict[tuple[int, ...], str] = {}
    for way, positions in stretches(labelling):
        if (key := keys.get(tuple(positions))) is None:
            text = abstract_text([clues[position] for position in positions])
            key = keys[tuple(positions)] = _key(text)
        if key and key not in found:
            start, end = positions[0], positions[-1] + 1
            length, own = (sum(column[position] for position in positions) for column in (lengths, mass))
            paths = [clues[position].place.path for position in positions]
            found[key] = Candidate(text, "page", {
                "mean": own / length,
                "least": min(probabilities[position] for position in positions),
                "share": own / (sum(mass) + 1),
                "body": sum(body[position] * lengths[position] for position in positions) / length,
                "blocks": len(positions),
                "labelled": bool(LABEL.match(clues[start].block.text)),
                "rest": all_body - sum(body[position] * lengths[position] for position in positions),
                "has-cut-copy": any(clue.block.text[:60] == text[:60] for clue in clues[max(start - 2, 0) : start]),
                "before": max(probabilities[max(start - 2, 0) : start], default=0),
                "after": max(probabilities[end : end + 2], default=0),
                "mass-before": sum(mass[:start]),
                "mass-after": sum(mass[end:]),
                "kin-after": any(clue.place.path == paths[-1] for clue in clues[end : end + 2]),
                "kin-before": start > 0 and clues[start - 1].place.path == paths[0],
                "in-section": all(clues[position].section & HEADING_CUES for position in positions),
                "section-goes-on": any(c.section & HEADING_CUES and c.sentences for c in clues[end : end + 2]),
                "paths": len(set(paths)),
            }, positions)  # fmt: skip
        if key:
            found[key].features[way] = 1
    return found


def _add_claimed(found: dict[str, Candidate[str]], labelling: Labelling) -> set[str]:
    """Returns all that metadata claims, squeezed."""
    evidence = labelling.evidence
    claims = {source: values[:2] for source, values in evidence.claims.descriptions.items()}
    is_shown = any(one.features["mean"] > 0.5 and len(one.value) > 300 for one in found.values())
    if not is_shown and (evidence.is_scholarly or labelling.body @ labelling.lengths < 2000):
        claims["script"] = texts(evidence.metadata.inline.values("abstract"))[:1]
    # Outside scholarly pages a description that no reader sees is written for search engines.
    is_scholarly = evidence.claims.is_scholarly or "scholarlyarticle" in evidence.metadata.types
    claimed = set()
    for source, values in claims.items():
        for text in filter(None, map(_trimmed, values)):
            claimed.add(letters := squeezed(text))
            key = _key(text)
            is_cut = text[-1].isalnum() and any(other != key and other.startswith(letters[:150]) for other in found)
            if key in found or ((is_scholarly or source in ("citation", "script")) and key and not is_cut):
                found.setdefault(key, Candidate(text, f"metadata ({source})", {})).features[source] = 1
    return claimed - {""}


def abstract_text(clues: list[Clue]) -> str:
    """The blocks as paragraphs, with each heading of a structured abstract before its text."""
    text = ""
    after_heading = False
    for clue in clues:
        if text:
            text += (" " if text[-1] in ":：." else ": ") if after_heading else "\n" if clue.block.continues else "\n\n"
        text += clue.block.text
        after_heading = is_heading(clue)
    return _trimmed(text)


def _key(text: str) -> str:
    return squeezed(text[:200]) + "|" * (len(text) // 150) + squeezed(text[200:][-40:])


def _trimmed(text: str) -> str:
    if label := LABEL.match(text):
        text = text[label.end() :]
    for tail in (KEYWORD_TAIL, _COPYRIGHT_TAIL, _EXPANDER):
        if found := tail.search(text, max(len(text) - (30 if tail is _EXPANDER else _TAIL), 20)):
            text = text[: found.start()].rstrip()
    return "" if len(text) < 15 or _is_notice(text) else text


def _is_notice(text: str) -> bool:
    return len(text) < 250 and bool(_NOTICES.within(tokens(text)) & _NOTICES["no_abstract"])
