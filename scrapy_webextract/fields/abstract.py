"""Candidates for the abstract: stretches of blocks, and what metadata claims."""

import re
from collections.abc import Callable, Iterator

import numpy as np

from scrapy_webextract.label.clues import Clue
from scrapy_webextract.label.labelling import Candidate, Labelling
from scrapy_webextract.label.prelabels import ABSTRACT
from scrapy_webextract.language import guess_language
from scrapy_webextract.metadata import texts
from scrapy_webextract.page.model import HEADING, HIDDEN
from scrapy_webextract.text import squeezed, tokens
from scrapy_webextract.words import CUES, Phrases, table

_NOTICES = Phrases("metadata")
_HEADING, _PART = CUES["abstract"], CUES["part introduction"]
_STOPS = CUES["abstract highlights references back"]
_KEYWORDS = CUES["keywords"]


def _any_of(list_name: str, table_name: str = "cues") -> str:
    phrases = sorted(table(table_name)[list_name], key=lambda phrase: -len(phrase))
    return "|".join(r"\s?".join(phrase) if phrase[0] > "\u2fff" else phrase.replace(" ", "[ -]") for phrase in phrases)


_LABEL = re.compile(
    rf"[\[【(]?(?:内容|中文)?(?i:{_any_of('abstract')})(?:\s?[\]】):：.—–-]+\s*|\s+(?=[^a-z])|(?=[A-Z][a-z ]|[\u3400-\u9fff]))"
)
_KEYWORD_TAIL = re.compile(rf"(?<=[.。\s])[\[【]?(?i:{_any_of('keywords')})\s?[:：】\]—]")
_COPYRIGHT_TAIL = re.compile(
    r"(?:(?<=[.。!?)])\s?|\n\n)\(?(?:Crown )?(?:Copyright ?(?:©|\([cC]\)|\d{4})|©|\([cC]\) \d{4})"
)
_EXPANDER = re.compile(rf"(?<=[.。…!?])\s?[\[(]?(?i:{_any_of('expanders', 'metadata')})[\])]?$")
_CUT_OFF = ("...", "…", "[...]", "[…]")
_TAIL = 400  # characters at the end in which keywords and a copyright line are looked for
_MOST_BLOCKS = 40


def abstract_candidates(labelling: Labelling) -> list[Candidate[str]]:
    evidence, clues, probabilities = labelling.evidence, labelling.clues, labelling.abstract
    lengths = np.array([len(clue.block.text) for clue in clues])
    mass = probabilities * lengths
    found: dict[str, Candidate[str]] = {}
    texts_of: dict[tuple[int, ...], tuple[str, str]] = {}
    for way, positions in _stretches(labelling):
        if (known := texts_of.get(tuple(positions))) is None:
            text = abstract_text([clues[position] for position in positions])
            known = texts_of[tuple(positions)] = (text, _key(text))
        text, key = known
        if key and key not in found:
            start, end = positions[0], positions[-1] + 1
            found[key] = Candidate(text, "page", {
                "mean": mass[positions].sum() / lengths[positions].sum(),
                "least": probabilities[positions].min(),
                "share": mass[positions].sum() / (mass.sum() + 1),
                "body": labelling.body[positions] @ lengths[positions] / lengths[positions].sum(),
                "blocks": len(positions),
                "before": probabilities[max(start - 2, 0) : start].max(initial=0),
                "after": probabilities[end : end + 2].max(initial=0),
                "mass-before": mass[:start].sum(),
                "mass-after": mass[end:].sum(),
                "kin-after": end < len(clues) and clues[end].place.path == clues[end - 1].place.path,
                "kin-before": start > 0 and clues[start - 1].place.path == clues[start].place.path,
                "paths": len({clues[position].place.path for position in positions}),
            }, positions)  # fmt: skip
        if key:
            found[key].features[way] = 1

    claims = {source: values[:2] for source, values in evidence.claims.descriptions.items()}
    if (
        evidence.claims.is_scholarly
        or any(clue.is_label and clue.opening & _HEADING for clue in clues)
        or not mass.max() > 100
    ):
        claims["script"] = (
            texts(evidence.metadata.inline.values("abstract"))[:1] if not found or mass.max() < 300 else []
        )
    claimed: dict[str, str] = {}
    for source, values in claims.items():
        for value in values:
            if (text := _trimmed(value)) and (key := squeezed(text)):
                claimed[key] = source
                # Outside scholarly pages a description that no reader sees is written for search engines.
                may_stand = (
                    evidence.claims.is_scholarly
                    or source in ("citation", "script")
                    or "scholarlyarticle" in evidence.metadata.types
                )
                is_cut = text.endswith(_CUT_OFF) or (
                    text[-1].isalnum() and any(other != _key(text) and other.startswith(key[:200]) for other in found)
                )
                if _key(text) in found or (may_stand and not is_cut):
                    found.setdefault(_key(text), Candidate(text, f"metadata ({source})", {})).features[source] = 1

    title_language = guess_language(clues[labelling.title_position].block.text)
    title_words = {word for word in clues[labelling.title_position].words if len(word) > 3 or not word.isascii()}
    longest = max(
        (len(candidate.value) for candidate in found.values() if candidate.features.get("mean", 1) > 0.5), default=1
    )
    for key, candidate in found.items():
        text = candidate.value
        language = guess_language(text)
        related = [len(text) / len(other) for other in claimed if other[:40] in key or key[:40] in other]
        candidate.features |= {
            "length": len(text),
            "of-longest": len(text) / longest,
            "ends": text[-1] in '.。!?”")',
            "cut-off": text.endswith(_CUT_OFF),
            "page-language": language == evidence.language,
            "title-language": language == title_language if title_language else -1,
            "title-words": len(title_words.intersection(tokens(text[:1500]))) / (len(title_words) or 1),
            "claims": len(related) if claimed else -1,
            "least-of-claim": min(related, default=0),
            "most-of-claim": max(related, default=0),
            "longest-claim": max(map(len, claimed), default=0) / len(text),
            "same-opening": sum(other[:40] == key[:40] and len(other) > len(key) for other in found),
            "best-block": probabilities.max(),
            "scholarly": evidence.claims.is_scholarly,
        }
    return [
        candidate for candidate in found.values() if not (candidate.features["cut-off"] and len(candidate.value) > 150)
    ]


def abstract_text(clues: list[Clue]) -> str:
    """The blocks as paragraphs, with each heading of a structured abstract before its text."""
    text = ""
    is_heading = False
    for clue in clues:
        if text:
            text += (" " if text[-1] in ":：." else ": ") if is_heading else "\n" if clue.block.continues else "\n\n"
        text += clue.block.text
        is_heading = _is_heading(clue)
    return _trimmed(text)


def _key(text: str) -> str:
    return squeezed(text[:200]) + "|" * (len(text) // 150) + squeezed(text[200:][-40:])


def _trimmed(text: str) -> str:
    if label := _LABEL.match(text):
        text = text[label.end() :]
    for tail in (_KEYWORD_TAIL, _COPYRIGHT_TAIL, _EXPANDER):
        if found := tail.search(text, max(len(text) - (30 if tail is _EXPANDER else _TAIL), 20)):
            text = text[: found.start()].rstrip()
    is_notice = len(text) < 250 and _NOTICES.within(tokens(text)) & _NOTICES["no_abstract"]
    return "" if is_notice or len(text) < 15 else text


def _is_heading(clue: Clue) -> bool:
    return len(clue.block.text) < 60 and bool(clue.within & HEADING or (clue.is_label and clue.opening & _PART))


def _stops(clue: Clue) -> bool:
    is_keywords = clue.opening & _KEYWORDS and (clue.is_label or _KEYWORD_TAIL.match(" " + clue.block.text[:40], 1))
    return bool(
        is_keywords or (clue.opening & _STOPS and (clue.is_label or _is_heading(clue))) or clue.block.text[0] == "©"
    )


def _stretches(labelling: Labelling) -> Iterator[tuple[str, list[int]]]:
    """Ways to cut an abstract out of the page: by probability, by container, and by what follows a heading."""
    clues, probabilities = labelling.clues, labelling.abstract.tolist()
    ranked = sorted(
        (p for p in labelling.open_to(ABSTRACT).tolist() if probabilities[p] > 0.01 and len(clues[p].block.text) > 25),
        key=lambda p: -probabilities[p],
    )
    covered: set[int] = set()
    seeds = 0
    for seed in ranked[:20]:
        if seed in covered or _stops(clues[seed]):
            continue
        yield "single", [seed]
        for name, least in (("sure", 0.7), ("likely", 0.4), ("possible", 0.1)):
            positions = _grown(clues, seed, lambda p, least=least: probabilities[p] > least)  # type: ignore[misc]
            covered.update(positions if name == "likely" else ())
            yield name, positions
        block = clues[seed].block
        sizes = {
            node.end - node.start: node for node in block.node.lineage() if 1 < node.end - node.start <= _MOST_BLOCKS
        }
        for level, size in enumerate(sorted(sizes)[:2]):
            inside = range(sizes[size].start, sizes[size].end)
            yield (
                f"container-{level}",
                _grown(clues, seed, lambda p, inside=inside: clues[p].block.index in inside and _is_text(clues[p])),
            )  # type: ignore[misc]
        if (seeds := seeds + 1) == 3:
            break
    headings = [
        p
        for p, clue in enumerate(clues[:-1])
        if clue.opening & _HEADING and not clue.block.link_length and (clue.is_label or _LABEL.match(clue.block.text))
    ]
    for position in headings[:4]:
        if section := _section(clues, position + clues[position].is_label):
            yield "section", section


def _is_text(clue: Clue) -> bool:
    return clue.block.link_length < 0.8 * len(clue.block.text)


def _grown(clues: list[Clue], seed: int, belongs: Callable[[int], bool]) -> list[int]:
    """The seed with its neighbours that belong, and the headings among them."""
    positions = [seed]
    for step in (-1, 1):
        position, waiting = seed + step, []
        while 0 <= position < len(clues) and len(positions) < _MOST_BLOCKS and not _stops(clues[position]):
            clue = clues[position]
            if step > 0 and clue.opening & _HEADING and _LABEL.match(clue.block.text):
                break
            if belongs(position) and not (step > 0 and _is_heading(clue)):
                positions += [*waiting, position]
                waiting = []
            elif _is_heading(clue) and not waiting:
                if step < 0 and clue.opening & _PART:
                    positions.append(position)
                else:
                    waiting.append(position)
            elif len(clue.block.text) > 3:
                break
            position += step
    return sorted(positions)


def _section(clues: list[Clue], start: int) -> list[int]:
    """What follows an abstract's heading, up to the next heading that is not of one of its parts."""
    positions: list[int] = []
    parts: set[str] = set()
    for position in range(start, min(start + _MOST_BLOCKS, len(clues))):
        clue = clues[position]
        if _stops(clue) or (positions and (not _is_text(clue) or (clue.within ^ clues[start].within) & HIDDEN)):
            break
        if _is_heading(clue):
            is_structured = not positions or parts
            if (
                not (is_structured and clue.words)
                or clue.words[0] in parts
                or (positions and clue.opening & CUES["introduction"])
            ):
                break
            parts.add(clue.words[0])
        elif not _is_text(clue):
            continue
        positions.append(position)
    while positions and _is_heading(clues[positions[-1]]):
        positions.pop()
    return positions
