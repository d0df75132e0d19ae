"""The page as a whole, for the model to say whether it is one article."""

import re
from collections import Counter
from typing import Final

import numpy as np

from scrapy_webextract.core.features.columns import Features
from scrapy_webextract.core.features.hints import HINTS
from scrapy_webextract.core.features.lexicon import naming_words
from scrapy_webextract.core.features.prelabels import BYLINE, DATE, TITLE
from scrapy_webextract.core.fields.authors.names import name_candidates
from scrapy_webextract.core.fields.date import dates
from scrapy_webextract.core.fields.reading import Candidate, Reading
from scrapy_webextract.core.fields.status.obstacles import STATUS_WORDS
from scrapy_webextract.core.fields.title import titles
from scrapy_webextract.core.page.model import ASIDE, BOLD, FOOTER, HEADING, LINK, NAV
from scrapy_webextract.core.text import tokens
from scrapy_webextract.core.text.dates import MAY_HOLD_DATE
from scrapy_webextract.core.text.page_titles import is_exhibit, is_issue, names_listing
from scrapy_webextract.core.text.words import CUES

_PRICE: Final = re.compile(r"[$€£¥₹]\s?\d|\d\s?[€$]")
_RANGE: Final = re.compile(r"\d ?[-–] ?\d{1,4}\.?\n")
_CUES: Final = ("shop", "listing", "cite", "comments", "published", "issue", "affiliation", "abstract", "author")
_HINTS: Final = ("shop", "listing", "article", "author", "title")
_SHOP_TYPES: Final = frozenset(("product", "productgroup", "collectionpage", "itemlist", "offer"))
_ARTICLE_TYPES: Final = frozenset(("article", "newsarticle", "blogposting", "scholarlyarticle", "recipe"))
_AFTER_TITLE: Final = 60  # blocks
_LINE: Final = 60  # characters
_LONG_LINK: Final = 30


def page_candidates(reading: Reading) -> list[Candidate[bool]]:
    features = _of_fields(reading) | _of_declarations(reading) | _of_text(reading) | _of_entries(reading)
    return [Candidate(True, "page", features, [reading.labelling.title_position])]


def _of_fields(reading: Reading) -> Features:
    labelling, page = reading.labelling, reading.evidence.page
    ranked, dated, names = titles(reading), dates(reading), reading.ranked("name", name_candidates)
    best, spelling = ranked[:1], labelling.model.lexicon.spelling
    title = best[0].value if best else ""
    words = tokens(title)
    address = tokens((page.url or "").partition("//")[2].partition("/")[2].partition("?")[0][:300])
    sums = labelling.marginals.sum(axis=0).tolist()
    return {
        "titles": sums[TITLE],
        "bylines": sums[BYLINE],
        "dates": sums[DATE],
        "title": best[0].probability if best else 0,
        "title words": len(words),
        "title of an issue": is_issue(title),
        "title of an exhibit": is_exhibit(title),
        "title is site": best[0].features.get("is site", 0) if best else 0,
        "title of a periodical": best[0].features.get("says: periodical", 0) if best else 0,
        "title reads as listing": best[0].features.get("reads as listing", 0) if best else 0,
        "title reads as title": best[0].features.get("reads as title", 0) if best else 0,
        "tag reads as listing": spelling.odds_of("listing", [page.title])[0] if page.title else 0,
        "title is cited": best[0].features.get("cited", 0) if best else 0,
        "title of another page": _names_other_page(words),
        "tag of another page": _names_other_page(tokens(page.title[:100])) or is_issue(page.title[:100]),
        "heading of another page": any(_names_other_page(s.words) for s in reading.seen if s.block.node.tag == "h1"),
        "date": dated[0].probability if dated else 0,
        "name": names[0].probability if names else 0,
        "name blocks": len({name.positions[0] for name in names if name.probability > 0.2}),
        "abstract": float(labelling.abstract.max()),
        "abstract length": float(labelling.abstract @ labelling.lengths),
        "address of another page": bool(STATUS_WORDS.within(address) & STATUS_WORDS.bits["address"]),
        "naming": labelling.model.lexicon.leaning("article", naming_words(reading.evidence)),
        "rival title": ranked[1].probability if ranked[1:] and ranked[1].positions != ranked[0].positions else 0,
        "title in tag": len(set(words) & set(tokens(page.title[:300]))) / (len(set(words)) or 1) if page.title else -1,
        "headings before": sum([bool(seen.within & HEADING) for seen in reading.seen[: labelling.title_position]]),
        "teasers": sum([seen.length > _LINE and _is_cut_off(seen.block.text) for seen in reading.seen]),
        "address has year": bool(MAY_HOLD_DATE(" ".join(address))),
        "address has title": len(set(address) & set(words)),
    }


def _of_declarations(reading: Reading) -> Features:
    metadata = reading.evidence.metadata
    kind = " ".join(metadata.claims("type").get("og", [])).lower()
    features: Features = {
        "declared": ("article" in kind) + len(_ARTICLE_TYPES & metadata.types),
        "declared date": "og" in metadata.claims("date"),
        "for sale": ("product" in kind) + len(_SHOP_TYPES & metadata.types),
    }
    for source in ("citation", "dc", "bibtex", "coins"):
        features[f"titled by: {source}"] = source in metadata.claims("title")
    return features


def _of_text(reading: Reading) -> Features:
    evidence, lengths = reading.evidence, reading.labelling.lengths
    is_body = reading.labelling.body > 0.5
    body = lengths[is_body]
    cues, hints = evidence.bits["cue"][evidence.measures["words"] < 20], evidence.bits["hint"] | evidence.bits["near"]
    lines = "\n".join([block.text for block in evidence.page.blocks if len(block.text) < _LINE // 2]) + "\n"
    features: Features = {
        "blocks": len(evidence.page.blocks),
        "kept": len(lengths) / len(evidence.page.blocks),
        "body": float(body.sum()),
        "body share": float(body.sum() / lengths.sum()),
        "paragraphs": int(np.count_nonzero(body > 200)),
        "paragraph length": float(body.sum()) / (len(body) or 1),
        "body runs": int(np.count_nonzero(is_body[1:] > is_body[:-1])),
        "longest": float(lengths.max()),
        "all prices": len(_PRICE.findall(lines)),
        "ranges": len(_RANGE.findall(lines)),
        "pdfs": lines.count("PDF"),
        "images": len(evidence.page.images) / len(evidence.page.blocks),
        "inputs": len(evidence.page.inputs),
    }
    features |= {f"cues: {name}": int(np.count_nonzero(cues & CUES.bits[name])) for name in _CUES}
    return features | {f"hints: {name}": np.count_nonzero(hints & HINTS[name]) / len(hints) for name in _HINTS}


def _of_entries(reading: Reading) -> Features:
    """A listing is made of like entries, each with a title and often with people."""
    title, personal = reading.seen[reading.labelling.title_position], reading.labelling.personal
    blocks = reading.evidence.page.blocks
    after = blocks[title.block.index + 1 : title.block.index + _AFTER_TITLE]
    main = [block for block in blocks if not block.within & (NAV | ASIDE | FOOTER)]
    linked = Counter([(b.node.tag, b.node.classes, b.node.depth) for b in main if b.link_length > _LONG_LINK])
    entries = [
        p
        for p, seen in enumerate(reading.seen)
        if _reads_as_title(seen.words, seen.sentences, seen.block.link_length, seen.within)
    ]
    first_entry = next((p for p in entries if p > reading.labelling.title_position), len(reading.seen))
    signed = [p for p in entries if max(personal[max(p - 1, 0) : p + 3]) > 0.4]
    kin = [p for p, seen in enumerate(reading.seen) if seen.place.path == title.place.path]
    return {
        "prices": sum([bool(_PRICE.search(block.text)) for block in after if len(block.text) < _LINE]),
        "buying": sum([bool(CUES.within(tokens(b.text)) & CUES.bits["shop"]) for b in after if len(b.text) < 25]),
        "people": sum([share > 0.5 for share in personal]),
        "linked headings": sum([bool(block.within & HEADING and block.link_length) for block in after]),
        "long links": sum([block.link_length > _LONG_LINK for block in after]),
        "links after": sum([b.link_length for b in after]) / (sum([len(b.text) for b in after]) + 1),
        "links in main": sum([b.link_length for b in main]) / (sum([len(b.text) for b in main]) + 1),
        "like links": max(linked.values(), default=0),
        "like titles": max(Counter([reading.seen[p].place.path for p in entries]).values(), default=0),
        "like signed titles": max(Counter([reading.seen[p].place.path for p in signed]).values(), default=0),
        "whole records": sum([_heads_a_record(reading, p) for p in kin]),
        "text before entries": float(reading.labelling.lengths[reading.labelling.title_position : first_entry].sum()),
        "title's kin": len(kin),
    }


def _heads_a_record(reading: Reading, position: int) -> bool:
    """Whether a line is set off like a title, with names and then a long text under it."""
    seen, personal = reading.seen, reading.labelling.personal
    if len(seen[position].words) < 3 or not seen[position].within & (BOLD | HEADING | LINK):
        return False
    is_signed = max(personal[position + 1 : position + 3], default=0) > 0.4
    return is_signed and any(one.length > 3 * _LINE for one in seen[position + 2 : position + 4])


def _is_cut_off(text: str) -> bool:
    return "…" in text[-_LONG_LINK:] or "..." in text[-_LONG_LINK:]


def _reads_as_title(words: list[str], sentences: int, link_length: int, within: int) -> bool:
    return len(words) > 4 and (link_length > 25 or (not sentences and bool(within & (BOLD | HEADING))))


def _names_other_page(title: list[str]) -> bool:
    return bool(STATUS_WORDS.opening(title)[0] & STATUS_WORDS.bits["other"]) or names_listing(title)
