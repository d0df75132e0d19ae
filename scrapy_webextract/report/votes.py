"""Method B: the votes for the body root, and the title candidates."""

from heapq import nlargest

from scrapy_webextract.core.extraction import Analysis
from scrapy_webextract.core.options import Options
from scrapy_webextract.report.markup import Markup, meter, row, section, selector, shortened, table, tag

_MOST_ROWS = 6


def votes_section(analysis: Analysis, options: Options) -> Markup | None:
    structure, blocks = analysis.structure, analysis.page.blocks
    if not (structure.votes or structure.titles):
        return None
    most_votes = max(structure.votes.values(), default=1)
    best_score = max((abs(score) for _, score in structure.titles), default=0) or 1
    roots = (
        row(
            selector(node),
            shortened(blocks[node.start].text, 42),
            meter(votes / most_votes, str(votes)),
            chosen=node is structure.root,
        )
        for node, votes in nlargest(_MOST_ROWS, structure.votes.items(), key=lambda pair: pair[1])
    )
    titles = (
        row(selector(block.node), shortened(block.text, 42), meter(score / best_score, f"{score:.2f}"), chosen=not rank)
        for rank, (block, score) in enumerate(structure.titles[:_MOST_ROWS])
    )
    return section(
        "Method B: body root and title search",
        f"An element with more than {options.vote_threshold} characters of its own votes for its container. "
        f"Texts of more than {options.title_threshold} characters before the winner's are title candidates.",
        tag(
            "div.pair",
            table(("Body root", "Opens with", "Votes"), roots),
            table(("Title candidate", "Text", "Score"), titles),
        ),
    )
