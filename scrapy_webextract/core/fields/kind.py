"""The page as a whole, for the model to say whether it is one article."""

import re
from collections import Counter
from typing import Any

from scrapy_webextract.core.fields.status import STATUS_WORDS
from scrapy_webextract.core.label.clues import Clue
from scrapy_webextract.core.label.hints import HINTS
from scrapy_webextract.core.label.labelling import Candidate, Labelling
from scrapy_webextract.core.label.prelabels import BYLINE, DATE, TITLE
from scrapy_webextract.core.page.model import BOLD, HEADING
from scrapy_webextract.core.text import tokens
from scrapy_webextract.core.text.dates import MAY_HOLD_DATE
from scrapy_webextract.core.text.page_titles import is_exhibit, is_issue, names_listing
from scrapy_webextract.core.text.words import CUES

_PRICE = re.compile(r"[$€£¥₹]\s?\d|\d\s?[€$]")
_CUES = {name: CUES[name] for name in ("shop", "listing", "cite", "comments", "published", "issue", "affiliation")}
_HINTS = {name: HINTS[name] for name in ("shop", "listing", "article", "author", "title")}
_SHOP_TYPES = frozenset(("product", "productgroup", "collectionpage", "itemlist", "offer"))
_ARTICLE_TYPES = frozenset(("article", "newsarticle", "blogposting", "scholarlyarticle", "recipe"))
_AFTER_TITLE = 60  # blocks


def article_candidate(
    labelling: Labelling, titles: list[Candidate[str]], dates: list[Candidate[Any]], names: list[Candidate[str]]
) -> Candidate[bool]:
    evidence, clues, marginals = labelling.evidence, labelling.clues, labelling.marginals
    page, metadata = evidence.page, evidence.metadata
    lengths = labelling.lengths
    title = clues[labelling.title_position]
    is_body = labelling.body > 0.5
    body = lengths[is_body]
    short = [clue for clue in clues if len(clue.words) < 20]
    cues, hints = Counter([clue.cues for clue in short]), Counter([clue.own | clue.place.near for clue in clues])
    kinds = (metadata.first("og:type") or "").lower()
    after_title = page.blocks[title.block.index + 1 : title.block.index + _AFTER_TITLE]
    heading = tokens(titles[0].value) if titles else []
    address = tokens((page.url or "").partition("//")[2].partition("/")[2].partition("?")[0][:300])
    features = {
        **{f"cue-{name}": _count(cues, bit) for name, bit in _CUES.items()},
        **{f"hint-{name}": _count(hints, bit) / len(clues) for name, bit in _HINTS.items()},
        **dict(zip(("titles", "bylines", "dates"), marginals[:, (TITLE, BYLINE, DATE)].sum(axis=0), strict=True)),
        "title": titles[0].probability if titles else 0,
        "title-words": len(heading),
        "title-is-numbered": bool(titles) and (is_issue(titles[0].value) or is_exhibit(titles[0].value)),
        "title-is-site": titles[0].features.get("is-site", 0) if titles else 0,
        "title-of-other-page": sum(map(_names_other_page, (heading, tokens(page.title[:100])))),
        "date": dates[0].probability if dates else 0,
        "name": max([name.probability for name in names], default=0),
        "name-blocks": len({name.positions[0] for name in names if name.probability > 0.2}),
        "abstract": labelling.abstract.max(),
        "abstract-length": labelling.abstract @ lengths,
        "declared": ("article" in kinds) + len(_ARTICLE_TYPES & metadata.types),
        "declared-date": "article:published_time" in metadata.tags,
        "for-sale": ("product" in kinds) + len(_SHOP_TYPES & metadata.types),
        "cited-title": bool(evidence.claims.titles["citation"]) + 0.5 * bool(evidence.claims.titles["dc"]),
        "blocks": len(page.blocks),
        "kept": len(clues) / len(page.blocks),
        "body": body.sum(),
        "body-share": body.sum() / lengths.sum(),
        "paragraphs": (body > 200).sum(),
        "paragraph-length": body.sum() / (len(body) or 1),
        "body-runs": (is_body[1:] > is_body[:-1]).sum(),
        "longest": lengths.max(),
        "prices": sum([bool(_PRICE.search(block.text)) for block in after_title if len(block.text) < 60]),
        "people": sum([wording.personal > 0.5 for wording in labelling.wording]),
        "linked-headings": sum([bool(block.within & HEADING and block.link_length) for block in after_title]),
        "long-links": sum([block.link_length > 40 for block in after_title]),
        "links-after": sum([b.link_length for b in after_title]) / (sum([len(b.text) for b in after_title]) + 1),
        "most-kin-titles": max(Counter([c.place.path for c in clues if _reads_as_title(c)]).values(), default=0),
        "title-kin": sum([clue.place.path == title.place.path for clue in clues]),
        "buying": sum([bool(CUES.within(tokens(b.text)) & CUES["shop"]) for b in after_title if len(b.text) < 25]),
        "all-prices": len(_PRICE.findall(" ".join([block.text for block in page.blocks if len(block.text) < 25]))),
        "address-of-other-page": bool(STATUS_WORDS.within(address) & STATUS_WORDS["address"]),
        "address-has-year": bool(MAY_HOLD_DATE(" ".join(address))),
        "address-has-title": len(set(address) & set(heading)),
        "images": len(page.images) / len(page.blocks),
        "inputs": len(page.inputs),
    }  # fmt: skip
    return Candidate(True, "page", features, [labelling.title_position])


def _reads_as_title(clue: Clue) -> bool:
    return len(clue.words) > 4 and not clue.sentences and bool(clue.block.link_length > 25 or clue.within & BOLD)


def _count(blocks_by_bits: Counter[int], bit: int) -> int:
    return sum([count for bits, count in blocks_by_bits.items() if bits & bit])


def _names_other_page(title: list[str]) -> bool:
    return bool(STATUS_WORDS.opening(title)[0] & STATUS_WORDS["other"]) or names_listing(title)
