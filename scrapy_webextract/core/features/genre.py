"""The features from which the model decides, once, whether a page belongs to the scholarly literature."""

import re
from typing import Final

import numpy as np

from scrapy_webextract.core.features.columns import Columns, Features, named_bits
from scrapy_webextract.core.features.evidence import Evidence
from scrapy_webextract.core.features.hints import HINTS
from scrapy_webextract.core.features.lexicon import Lexicon, Topic, frame_words
from scrapy_webextract.core.features.pairs import PAIR_LABELS
from scrapy_webextract.core.page.model import LIST, NAV
from scrapy_webextract.core.text import tokens
from scrapy_webextract.core.text.words import CUES, Phrases

CITING: Final = Phrases("citing")
WORK_TYPES: Final = Phrases("types")
_NUMBERED: Final = re.compile(r"\b(?:vol|volume|issue|no)\b\.? ?\d|\d ?\(\d{1,3}\)|\d ?[卷巻期권]", re.I)
_UNIVERSITY: Final = re.compile(r"\.(?:edu|ac)(?:\.|$)")
_ACADEMIC_HOST: Final = re.compile(rf"{_UNIVERSITY.pattern}|journal|review|revista|proceedings|repos|prints|dspace|uni")
_TELLING_CUES: Final = (
    "abstract",
    "cite",
    "issue",
    "affiliation",
    "keywords",
    "history",
    "comments",
    "share",
    "signup",
)
_DECLARED: Final = ("scholarlyarticle", "newsarticle", "blogposting", "article", "dataset", "book", "product")
# What speaks for a paper in itself. The other features mostly tell how a page is unlike news.
_SIGNS: Final = (
    "scholarly tags", "claims a journal", "has a record", "references", "doi in head", "doi in address",
    "numbered in head", "numbered in address", "pdf", "marks in head", "abstract hint",
    "declared: scholarlyarticle", "declared: dataset", "declared: book", "lines with: abstract", "lines with: cite",
    "lines with: issue", "lines with: affiliation", "lines with: keywords", "lines with: history", "heading: abstract",
    "heading: introduction", "heading: references", "site says: periodical", "head says: periodical",
    "head says: employer", "label: title", "label: abstract", "label: journal", "label: type", "label: degree",
    "label: cite", "label: doi", "label: volume", "label: keywords", "label: affiliation",
)  # fmt: skip
_LINE: Final = 150  # characters
_BEFORE: Final = 6  # blocks around the headline
_AFTER: Final = 14


def genre_features(evidence: Evidence, lexicon: Lexicon, topic: Topic, words: Columns, headline: int) -> Features:
    page, metadata, bits, measures = evidence.page, evidence.metadata, evidence.bits, evidence.measures
    head = slice(max(headline - _BEFORE, 0), headline + _AFTER)
    head_text = " | ".join([seen.block.text for seen in evidence.seen[head] if seen.length < _LINE])
    masthead = [
        *page.title.split()[-12:],
        metadata.claimed("site") or "",
        *[b.text[:80] for b in page.blocks[:4] if not b.within & (NAV | LIST)],
    ]
    site_words, head_words = tokens(" ".join(masthead)), tokens(head_text)
    host, _, path = (page.url or "").partition("//")[2][:300].partition("/")
    in_lines = bits["cue"][measures["length"] < _LINE]
    features: Features = {
        "scholarly tags": metadata.scholarly_tags,
        "has metadata": bool(metadata.tags),
        "claims a journal": bool(metadata.claims("journal")),
        "has a record": "bibtex" in metadata.claims("title") or "coins" in metadata.claims("title"),
        "dublin core": "dc" in metadata.claims("title"),
        "social date": "og" in metadata.claims("date"),
        "topic": lexicon.leaning("topic", topic.words),
        "frame": lexicon.leaning("frame", frame_words(evidence)),
        "references": len(evidence.references.entries) if evidence.references else 0,
        "pairs": len(evidence.pairs.all),
        "doi in head": "10." in head_text and "doi" in head_words,
        "doi in address": "10." in path,
        "numbered in head": len(_NUMBERED.findall(head_text)),
        "numbered in address": len(_NUMBERED.findall(path.replace("-", " "))),
        "academic host": bool(_ACADEMIC_HOST.search(host)),
        "pdf in head": "pdf" in head_words,
        "pdf": any("pdf" in seen.words for seen in evidence.seen if seen.length < 40),
        "people in head": float(words["personal"][head].sum()),
        "journal in head": float(words["spelt as journal"][: head.stop].max()),
        "spelt as abstract": float(words["spelt as abstract"][topic.positions].max(initial=-9)),
        "marks in head": float(measures["marks"][head].sum()),
        "marks": float((measures["marks"] > 0).mean()),
        "clock in head": bool(re.search(r"\d:\d\d\b", head_text)),
        "abstract hint": bool(((bits["hint"] | bits["near"])[measures["length"] > _LINE] & HINTS["abstract"]).any()),
    }
    for name in _DECLARED:
        features[f"declared: {name}"] = name in metadata.types
    for name in _TELLING_CUES:
        features[f"lines with: {name}"] = int(np.count_nonzero(in_lines & CUES.bits[name]))
    features |= named_bits("heading", int(np.bitwise_or.reduce(bits["section"])), CUES.bits)
    features |= named_bits("head", int(np.bitwise_or.reduce(bits["cue"][head])), CUES.bits)
    features |= named_bits("label", evidence.pairs.labels, PAIR_LABELS)
    for place, said in (("site", site_words), ("head", head_words)):
        features |= named_bits(f"{place} says", CITING.within(said), CITING.bits)
        features |= named_bits(f"{place} names", WORK_TYPES.within(said), WORK_TYPES.bits)
    names_a_kind = WORK_TYPES.within(site_words) or WORK_TYPES.within(head_words)
    features["signs"] = sum([bool(features.get(name)) for name in _SIGNS]) + bool(names_a_kind)
    features["signs"] += bool(_UNIVERSITY.search(host))  # newspapers too are called journals and reviews
    return features
