"""Title candidates between the body root and the start of the page, ranked by features that users can set."""

import re
from typing import Final

from scrapy_webextract.core.options import TITLE_WEIGHTS, Options
from scrapy_webextract.core.page import Block, Node, Page
from scrapy_webextract.core.page.model import BOLD, DIALOG, HIDDEN, NAV
from scrapy_webextract.core.text import tokens

_MOST_CANDIDATES: Final = 60
_LONGEST_READ: Final = 500  # characters
_SENTENCES_BEFORE_TITLE: Final = 4
_HEADING_RANK: Final = {"h1": 1.0, "h2": 0.6, "h3": 0.4, "h4": 0.3}
_NOT_AN_ENDING: Final = ".。,，;；:："
_SMALL_WORD: Final = re.compile("[a-z]+ ")


def rank_titles(page: Page, root: Node | None, options: Options) -> list[tuple[Block, float]]:
    weights = {**TITLE_WEIGHTS, **options.title_weights}
    # Without keywords from the user, the title tag supplies them.
    keywords = set(tokens(" ".join(options.title_keywords) or page.title[:_LONGEST_READ]))
    vocabulary = set(tokens(" ".join(options.title_vocabulary)))
    shortest, longest = options.title_length
    ranked: list[tuple[Block, float]] = []
    for steps, block in enumerate(_candidates(page, root, options)):
        text = block.text[:_LONGEST_READ]
        words = set(tokens(text))
        score = (
            weights["keywords"] * 2 * _overlap(words, keywords)
            + weights["vocabulary"] * (min(len(words & vocabulary), 2) if vocabulary else 0)
            + weights["length"] * (shortest <= len(block.text) <= longest)
            + weights["grammar"] * 0.5 * _reads_as_headline(text)
            + weights["heading"] * 1.5 * _HEADING_RANK.get(block.node.tag, 0.2 if block.within & BOLD else 0)
            + weights["nearness"] * 0.5 * (1 - steps / _MOST_CANDIDATES)
        )
        ranked.append((block, score))
    return sorted(ranked, key=lambda candidate: -candidate[1])


def _reads_as_headline(text: str) -> bool:
    return not (text[-1] in _NOT_AN_ENDING or "|" in text or "»" in text or "©" in text or _SMALL_WORD.match(text))


def _candidates(page: Page, root: Node | None, options: Options) -> list[Block]:
    """Backwards from the root's first running text, since the title often stands inside the root."""
    found: list[Block] = []
    shortest = options.title_threshold
    for block in reversed(page.blocks[: _running_text(page, root, options) if root else None]):
        is_menu = block.link_length == len(block.text) and block.node.tag not in _HEADING_RANK
        if len(block.text) > shortest and not (is_menu or block.within & (HIDDEN | NAV | DIALOG)):
            found.append(block)
            if len(found) == _MOST_CANDIDATES:
                break
    return found


def _running_text(page: Page, root: Node, options: Options) -> int:
    """Where it is sure to have begun: at a block too long for a title, or after a few whole sentences."""
    sentences = 0
    for block in page.blocks[root.start : root.end]:
        if len(block.text) > options.title_length[1] or sentences == _SENTENCES_BEFORE_TITLE:
            return block.index
        sentences += len(block.text) > options.vote_threshold and block.text[-1] in ".。"
    return root.end


def _overlap(words: set[str], keywords: set[str]) -> float:
    return 2 * len(words & keywords) / (len(words) + len(keywords) or 1)
