"""Method B: the body root by weighted votes, and the title by a search back from it."""

from dataclasses import dataclass

from scrapy_webextract.core.options import Options
from scrapy_webextract.core.page import Block, Node, Page
from scrapy_webextract.core.structure.body_root import count_votes
from scrapy_webextract.core.structure.title_search import rank_titles


@dataclass
class Structure:
    votes: dict[Node, int]
    root: Node | None
    titles: list[tuple[Block, float]]  # candidates with their scores, best first


def find_structure(page: Page, options: Options) -> Structure:
    votes = count_votes(page, options.vote_threshold)
    root = max(votes, key=votes.__getitem__, default=None)
    return Structure(votes, root, rank_titles(page, root, options))
