"""Whether a page is an article, stands in the way of one, or is something else."""

import re
from collections import Counter

import numpy as np

from scrapy_webextract.article import Status
from scrapy_webextract.label.hints import HINTS
from scrapy_webextract.label.labelling import Candidate, Labelling
from scrapy_webextract.label.prelabels import ABSTRACT, BODY, BYLINE, DATE, TITLE
from scrapy_webextract.page import Page
from scrapy_webextract.page.model import DIALOG, FOOTER, HEADING, HIDDEN, NAV
from scrapy_webextract.text import tokens
from scrapy_webextract.words import CUES, Phrases

_WORDS = Phrases("status")
_PRICE = re.compile(r"[$€£¥₹]\s?\d|\d\s?[€$]")
_COUNTED_CUES = (
    "shop",
    "listing",
    "cite",
    "abstract",
    "references",
    "comments",
    "by",
    "published",
    "issue",
    "signup",
    "affiliation",
)
_COUNTED_HINTS = ("shop", "listing", "article", "author", "abstract", "related", "title", "comment")
_TYPES = (
    "product",
    "collectionpage",
    "itemlist",
    "article",
    "newsarticle",
    "blogposting",
    "scholarlyarticle",
    "productgroup",
)
_LITTLE_TEXT = 150  # characters
_WALL_TEXT = 2500


def obstacle(page: Page, is_signed: bool) -> tuple[Status, str] | None:
    """What the page is if it is a wall, an empty shell or an error message.

    `is_signed` says that it has an author or an abstract: such a page may be about bot checks.
    """
    if is_signed:
        return None
    seen = [block for block in page.blocks if not block.within & (HIDDEN | NAV | FOOTER)]
    prose = [block for block in seen if not block.within & DIALOG] or seen
    length = sum(len(block.text) - block.link_length for block in prose if len(block.text) - block.link_length > 40)
    if length > _WALL_TEXT:
        return None
    headings = [block.text for block in prose if block.within & HEADING and len(block.text) < 100][:3]
    announced = _found([page.title[:200], *headings])
    said = (
        _found([block.text[:300] for block in prose if not block.link_length][:30]) if length < 4 * _LITTLE_TEXT else 0
    )
    has_password = any(node.attrs.get("type") == "password" for node, _ in page.inputs)
    if (announced | said) & _WORDS["blocked"]:
        return "blocked", "The page is a bot check, or a login or consent wall."
    if announced & _WORDS["login"] and has_password and length < 4 * _LITTLE_TEXT:
        return "blocked", "The page asks for a login."
    if announced & _WORDS["missing"] or (said & _WORDS["missing"] and length < 2 * _LITTLE_TEXT):
        return "not_article", "The page says that it was not found."
    waits = _found([block.text[:300] for block in page.blocks[:60]]) & _WORDS["shell"] or len(page.blocks) < 5
    if length < _LITTLE_TEXT and page.scripts and waits:
        return "blocked", "The page is an empty shell that scripts would fill."
    return None if page.blocks else ("not_article", "The page has no text.")


def article_candidate(labelling: Labelling) -> Candidate[bool]:
    """The page as a whole, for the model to say whether it is one article."""
    evidence, clues, marginals = labelling.evidence, labelling.clues, labelling.marginals
    blocks = evidence.page.blocks
    lengths = np.array([len(clue.block.text) for clue in clues])
    title = clues[labelling.title_position]
    body = marginals[:, BODY] > 0.5
    short = [clue for clue in clues if len(clue.words) < 20]
    cues, hints = Counter(clue.cues for clue in short), Counter(clue.own | clue.place.near for clue in clues)
    kinds = (evidence.metadata.first("og:type") or "").lower()
    after_title = clues[labelling.title_position + 1 : labelling.title_position + 40]
    features = {
        **{
            f"cue-{name}": sum(n for bits, n in cues.items() if bits & CUES[name]) / len(clues)
            for name in _COUNTED_CUES
        },
        **{
            f"hint-{name}": sum(n for bits, n in hints.items() if bits & HINTS[name]) / len(clues)
            for name in _COUNTED_HINTS
        },
        **{f"type-{name}": name in evidence.metadata.types for name in _TYPES},
        **{f"sum-{label}": marginals[:, label].sum() for label in (TITLE, BYLINE, DATE, ABSTRACT, BODY)},
        "og-article": ("article" in kinds) - ("product" in kinds) if kinds else 0.5,
        "cited-title": bool(evidence.claims.titles["citation"] or evidence.claims.titles["dc"]),
        "published": "article:published_time" in evidence.metadata.tags,
        "blocks": len(blocks),
        "links": sum(block.link_length for block in blocks) / sum(len(block.text) for block in blocks),
        "body-share": lengths[body].sum() / lengths.sum(),
        "paragraphs": (lengths[body] > 200).sum(),
        "body-length": lengths[body].mean() if body.any() else 0,
        "body-runs": np.diff(body.astype(int)).clip(0).sum(),
        "longest": lengths.max(),
        "prices": sum(bool(clue.digit_share and _PRICE.search(clue.block.text)) for clue in short),
        "dates": sum(clue.has_date for clue in after_title),
        "bylines": len({clue.block.node.parent for clue in after_title if clue.name_share > 0.6 and clue.commas}),
        "linked-headings": sum(bool(clue.within & HEADING and clue.block.link_length) for clue in after_title),
        "long-links": sum(clue.block.link_length > 40 for clue in after_title),
        "links-after": sum(clue.block.link_length for clue in after_title)
        / (sum(len(clue.block.text) for clue in after_title) + 1),
        "title-kin": sum(clue.place.path == title.place.path for clue in clues),
        "images": len(evidence.page.images) / len(blocks),
        "inputs": len(evidence.page.inputs),
    }
    return Candidate(True, "page", features, [labelling.title_position])


def _found(texts: list[str]) -> int:
    found = 0
    for text in texts:
        found |= _WORDS.within(tokens(text))
    return found
