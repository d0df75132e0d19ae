"""Candidates for the title, from blocks and from metadata."""

import re
from collections.abc import Iterator

from scrapy_webextract.core.label.labelling import Candidate, Labelling
from scrapy_webextract.core.label.prelabels import TITLE
from scrapy_webextract.core.page import Block
from scrapy_webextract.core.page.blocks import shown
from scrapy_webextract.core.page.model import HEADING, ITALIC, LINK, SUB, SUP, Run
from scrapy_webextract.core.text import plain, squeezed, tokens
from scrapy_webextract.core.text.words import table

_SEPARATOR = re.compile(r"\s+(?:[-–—|·•»«:/~>]|::|--)\s+|\s?[|｜_]\s?|(?<=[\u3400-\u9fff])\s?[-—－]+\s?")
_MARKS = "*†‡§¶☆★⁎∗#¤ "
_LABEL = re.compile(rf"^(?:{'|'.join(table('cues')['title'])})\s?[:：]\s?", re.I)
_NOTICE = re.compile(r"©|[Cc]opyright ?[©\d]|title ?= ?[{\"]")  # or a line of BibTeX
_LIKELIEST = 4


def title_candidates(labelling: Labelling) -> list[Candidate[str]]:
    claims, clues = labelling.evidence.claims, labelling.clues
    marginals = labelling.marginals[:, TITLE]
    found: dict[str, Candidate[str]] = {}

    def add(text: str, source: str, features: dict[str, float], position: int | None = None) -> None:
        if key := squeezed(text):
            candidate = found.setdefault(key, Candidate(text, source, {}))
            candidate.features = features | candidate.features
            if position is not None:
                candidate.positions.append(position)

    likeliest = [int(p) for p in (-marginals).argsort(kind="stable")[:_LIKELIEST] if marginals[p] > 0.003]
    others = [
        p for p, clue in enumerate(clues) if (clue.title_match > 0.7 or clue.block.node.tag == "h1") and marginals[p]
    ]
    for position in dict.fromkeys((*likeliest, *others[:_LIKELIEST])):
        for text, form in _forms(labelling, position) if not _NOTICE.match(clues[position].block.text) else ():
            add(text, "page", {form: 1, "marginal": marginals[position]}, position)
    for source, titles in claims.titles.items():
        for number, title in enumerate(titles):
            for text, cut in _without_site(plain(title)):
                add(text, f"metadata ({source})", {source: 1 + cut + 4 * number})

    best = squeezed(clues[labelling.title_position].block.text[:600])
    lines = "\n".join([block.text for block in labelling.evidence.page.blocks if len(block.text) < 600])
    searched = {
        squeezed(block.text[:600]): rank for rank, (block, _) in enumerate(labelling.evidence.structure.titles[:3])
    }
    page_features = {f"has-{source}": 1.0 for source, titles in claims.titles.items() if titles}
    claims_of = {key: sum(source in one.features for source in claims.titles) for key, one in found.items()}
    claimed_keys = [key for key, count in claims_of.items() if count > 1 or "citation" in found[key].features]
    shown_keys = [key for key, one in found.items() if "whole" in one.features]
    for key, candidate in found.items():
        candidate.features |= page_features | {
            "claims": claims_of[key],
            "length": len(candidate.value),
            "words": len(tokens(candidate.value)),
            "copies": len(candidate.positions),
            "separators": len(_SEPARATOR.findall(candidate.value)),
            "is-site": any(key in site for site in claims.site_keys),
            "holds-site": any(site in key for site in claims.site_keys),
            "echoes": lines.count(candidate.value[:80]),
            "inside-best": len(key) / len(best) if key in best else 0,
            "around-best": len(best) / len(key) if best in key else 0,
            "best-marginal": marginals[labelling.title_position],
            "best-is-claimed": clues[labelling.title_position].title_match,
            "inside-others": sum(key in other for other in found) - 1,
            "around-others": sum(other in key for other in found) - 1,
            "of-claimed": max([len(key) / len(other) for other in claimed_keys if key in other], default=0),
            "holds-claimed": max([len(other) / len(key) for other in claimed_keys if other in key], default=0),
            "is-within-shown": any(key in other and key != other for other in shown_keys),
            "best-claims": max(claims_of.values()),
            "best-shown-claims": max([claims_of[other] for other in shown_keys], default=0),
            "searched": 3 - searched.get(key, 3),
            "is-cut": candidate.value.endswith(("...", "…")),
        }
    return list(found.values())


def title_text(block: Block) -> str:
    """A block's text without a label before it or footnote marks after it."""
    runs = [run for run in block.runs if not (run[1].within & SUP and _is_mark(run[0], run[1].within & ~block.within))]
    while runs and (runs[-1][0].isspace() or (runs[-1][1].within & SUP and _follows_word(runs))):
        runs.pop()
    return _LABEL.sub("", plain("".join(text for text, _ in shown(runs)))).rstrip(_MARKS.replace("#", "")) or block.text


def _is_mark(text: str, within: int) -> bool:
    return bool(within & LINK) or not text.strip(_MARKS + ",")


def _follows_word(runs: list[Run]) -> bool:
    """A raised character after a whole word is a footnote's; after "m" or "10" it is an exponent."""
    return len(runs) > 1 and runs[-2][0][-4:].isalpha() and runs[-1][0].strip().isalnum()


def _forms(labelling: Labelling, position: int) -> Iterator[tuple[str, str]]:
    """A block's text, and what it gives without a kicker or with the subtitle that follows."""
    block = labelling.clues[position].block
    text = title_text(block)
    yield text, "whole"
    parts = [plain(part) for part, _ in block.runs if part.strip()]
    if (
        1 < len(parts) <= 3
        and block.within & HEADING
        and not any(n.within & ~block.within & (ITALIC | SUB) for _, n in block.runs)
    ):
        yield max(parts, key=len), "longest-part"
        if len(parts) == 2 and parts[0][-1].isalnum():
            yield ": ".join(parts), "parted"
    if position == labelling.title_position:
        for other in (position - 1, position + 1):
            if 0 <= other < len(labelling.clues) and len((beside := labelling.clues[other].block).text) < 200:
                first, second = (text, beside.text) if other > position else (beside.text, text)
                joint = " " if beside.node is block.node or not first[-1].isalnum() else ": "
                yield first + joint + second, "with-next" if other > position else "with-previous"


def _without_site(title: str) -> Iterator[tuple[str, int]]:
    """A claimed title whole (0), without its last part (1), without several (2), and without its first (3)."""
    yield title, 0
    separators = list(_SEPARATOR.finditer(title))[-4:]
    for number, separator in enumerate(reversed(separators)):
        yield title[: separator.start()], 1 + bool(number)
    if separators:
        yield title[separators[0].end() :], 3
        yield title[separators[-1].end() :], 3
