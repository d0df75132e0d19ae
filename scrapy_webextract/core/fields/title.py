"""The title, from blocks and from metadata."""

import re
from heapq import nlargest
from typing import Final

from scrapy_webextract.core.article import Article
from scrapy_webextract.core.features.columns import Features, named_bits
from scrapy_webextract.core.features.evidence import Evidence
from scrapy_webextract.core.features.genre import CITING, WORK_TYPES
from scrapy_webextract.core.features.lexicon import TOWARDS_TITLE
from scrapy_webextract.core.features.pairs import PAIR_LABELS
from scrapy_webextract.core.features.prelabels import BYLINE, TITLE
from scrapy_webextract.core.fields.reading import Candidate, Reading
from scrapy_webextract.core.fields.title_forms import (
    describe_cut,
    forms_of,
    split_at_separators,
    without_authors,
    without_site,
)
from scrapy_webextract.core.model.files import Model
from scrapy_webextract.core.model.labelling import Labelling
from scrapy_webextract.core.options import Options
from scrapy_webextract.core.page.model import HEADING
from scrapy_webextract.core.text import plain, squeezed, tokens

_NOTICE: Final = re.compile(r"©|[Cc]opyright ?[©\d]|title ?= ?[{\"]")  # or a line of BibTeX
_TITLE_LABEL: Final = PAIR_LABELS["title"]
_LIKELIEST: Final = 4
_LEAST_MARGINAL: Final = 0.002
_LEAST: Final = 0.02
_LEAST_TO_LABEL_AGAIN: Final = 0.1
_LINE: Final = 600  # characters


def read_title(reading: Reading, article: Article) -> None:
    article.title = reading.take("title", titles(reading), _LEAST)


def drop_authors_from_title(reading: Reading, article: Article) -> None:
    """Small journals sign a paper in its heading: "Salt Wedges | Ada Quill"."""
    if reading.is_paper and article.title and article.author and "title" not in reading.taught:
        article.title = without_authors(article.title, article.author)


def read_around_title(evidence: Evidence, model: Model, options: Options) -> Reading:
    """Everything is measured from the title, so the page is labelled again if the first guess at that was wrong."""
    reading = Reading(first := Labelling(evidence, model), options)
    ranked = titles(reading)
    shown = ranked[0].positions if ranked and ranked[0].probability > _LEAST_TO_LABEL_AGAIN else []
    if not shown or (first.guessed_title in shown and first.title_position in shown):
        return reading
    position = first.title_position if first.title_position in shown else shown[0]
    again = Reading(Labelling(evidence, model, position), options)
    again.rankings["title"] = ranked
    return again


def titles(reading: Reading) -> list[Candidate[str]]:
    return reading.ranked("title", title_candidates)


def title_candidates(reading: Reading) -> list[Candidate[str]]:
    found: dict[str, Candidate[str]] = {}
    marginals = reading.labelling.marginals[:, TITLE]
    for position in _positions(reading):
        forms = forms_of(reading, position)
        for text, form in forms:
            features = {form: 1, "marginal": float(marginals[position])} | describe_cut(text, forms, reading)
            _add(found, Candidate(text, "page", features, [position]))
    for source, claimed in reading.evidence.claimed.titles.items():
        for number, title in enumerate(claimed):
            for text, cut in without_site(plain(title)):
                _add(found, Candidate(text, f"metadata ({source})", {source: 1 + cut + 4 * number}))
    for key, one in found.items():
        is_subtitled = "with next" in one.features and not one.features.get("adds: translation")
        if is_subtitled and "citation" in one.features:
            found = {key: one}
            break
    _compare(found, reading)
    _describe(found, reading)
    reading.add_spelling(list(found.values()), "title", "journal", "name", "listing")
    for name in ("titling", "of the topic"):
        most = max([one.features[name] for one in found.values()], default=0)
        for one in found.values():
            one.features[f"{name} beside best"] = one.features[name] - most
    return list(found.values())


def _positions(reading: Reading) -> list[int]:
    marginals = reading.labelling.marginals[:, TITLE]
    likeliest: list[int] = (-marginals).argsort(kind="stable")[:_LIKELIEST].tolist()
    marked = [
        position
        for position, seen in enumerate(reading.seen)
        if (seen.title_match > 0.7 or seen.block.node.tag == "h1" or seen.labels & _TITLE_LABEL) and marginals[position]
    ]
    positions = [
        *[position for position in likeliest if marginals[position] > _LEAST_MARGINAL],
        *nlargest(_LIKELIEST, marked, key=marginals.item),
    ]
    if reading.labelling.may_be_paper and "citation" not in reading.evidence.claimed.titles:
        headings = [p for p, seen in enumerate(reading.seen) if seen.within & HEADING and not seen.is_label]
        headings = [p for p in headings if reading.seen[p].length > 12 and not reading.seen[p].block.link_length]
        positions += [p for p in _above_bylines(reading) + headings[:_LIKELIEST] if marginals[p]]
    return [p for p in dict.fromkeys(positions) if not _NOTICE.match(reading.seen[p].block.text)]


def _above_bylines(reading: Reading) -> list[int]:
    """A paper's title may be marked up as any text, and be known only by the names under it."""
    personal = reading.labelling.personal
    signed = [p for p, seen in enumerate(reading.seen) if personal[p] > 0.45 or seen.labels & PAIR_LABELS["author"]]
    likeliest = int(reading.labelling.marginals[:, BYLINE].argmax())
    above = [p - back for p in (likeliest, *signed[:3]) for back in (0, 1, 2) if p >= back]
    return [p for p in above if reading.seen[p].length > 8 and personal[p] < 0.45]


def _add(found: dict[str, Candidate[str]], candidate: Candidate[str]) -> None:
    if (key := squeezed(candidate.value)) and (first := found.setdefault(key, candidate)) is not candidate:
        first.features = candidate.features | first.features
        first.positions += [position for position in candidate.positions if position not in first.positions]


def _compare(found: dict[str, Candidate[str]], reading: Reading) -> None:
    """Adds how each candidate's letters lie to those of the others."""
    labelling, sources = reading.labelling, reading.evidence.claimed.titles
    likeliest = reading.seen[labelling.title_position]
    best = squeezed(likeliest.value[:_LINE])
    claims = {key: len(sources.keys() & one.features.keys()) for key, one in found.items()}
    claimed = {key for key, count in claims.items() if count > 1 or "citation" in found[key].features}
    whole = {key for key, one in found.items() if "whole" in one.features}
    of_page: Features = {f"has: {source}": 1 for source in sources}
    of_page["best is claimed"] = likeliest.title_match
    of_page["most claims"] = max(claims.values(), default=0)
    of_page["most claims of shown"] = max([claims[key] for key in whole], default=0)
    for key, candidate in found.items():
        around = [other for other in found if key in other]
        inside = [other for other in found if other in key]
        candidate.features |= of_page | {
            "claims": claims[key],
            "inside best": len(key) / len(best) if key in best else 0,
            "around best": len(best) / len(key) if best in key else 0,
            "inside others": len(around) - 1,
            "around others": len(inside) - 1,
            "of claimed": max([len(key) / len(other) for other in around if other in claimed], default=0),
            "holds claimed": max([len(other) / len(key) for other in inside if other in claimed], default=0),
            "within shown": any(other in whole and other != key for other in around),
        }


def _describe(found: dict[str, Candidate[str]], reading: Reading) -> None:
    evidence = reading.evidence
    sites, lexicon, topic = evidence.claimed.site_keys, reading.labelling.model.lexicon, reading.labelling.topic
    known = lexicon.entries
    lines = "\n".join([block.text for block in evidence.page.blocks if 10 < len(block.text) < _LINE])
    searched = [squeezed(block.text[:_LINE]) for block, _ in evidence.structure.titles[:3]]
    address = set(tokens((evidence.page.url or "").partition("//")[2].partition("/")[2][:300]))
    for key, candidate in found.items():
        text, words = candidate.value, tokens(candidate.value)
        echoes = lines.count(text[-60:])
        candidate.features |= {
            "characters": len(text),
            "tokens": len(words),
            "copies": len(candidate.positions),
            "separators": len(split_at_separators(text)) - 1,
            "is site": any(key in site for site in sites),
            "holds site": any(site in key for site in sites),
            "echoes": echoes,
            "cited": echoes and echoes - lines.count(text[-60:] + "\n"),
            "searched": 3 - searched.index(key) if key in searched else 0,
            "is cut": text.endswith(("...", "…")),
            "in address": len(address.intersection(words)) / len(words or key),
            "has issn": "issn" in words,
            "numbers": sum([word.isdigit() for word in words]),
        }
        titling = [known.get(word, 0) >> TOWARDS_TITLE for word in words]
        candidate.features["titling"], candidate.features["least titling"] = sum(titling), min(titling, default=0)
        candidate.features["of the topic"] = len(topic.intersection(rare := lexicon.rare(words))) / (len(rare) + 1)
        if reading.labelling.may_be_paper:
            candidate.features |= named_bits("says", CITING.within(words), CITING.bits)
            candidate.features |= named_bits("names", WORK_TYPES.within(words), WORK_TYPES.bits)
