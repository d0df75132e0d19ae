"""Every element with enough text of its own votes for the container that holds it."""

from scrapy_webextract.core.page import Node, Page
from scrapy_webextract.core.page.model import DIALOG, HIDDEN, LINK


def count_votes(page: Page, threshold: int) -> dict[Node, int]:
    """Containers with their votes, in breadth-first order of the voters, so that a tie goes to the outer one."""
    own_text: dict[Node, int] = {}
    for block in page.blocks:
        if len(block.text) > threshold or block.node.end - block.node.start > 1:
            for text, node in block.runs:
                if not node.within & (LINK | HIDDEN | DIALOG):
                    own_text[node] = own_text.get(node, 0) + len(text.strip())
    voters = [node for node, length in own_text.items() if length > threshold]
    votes: dict[Node, int] = {}
    for voter in sorted(voters, key=lambda node: node.depth):
        container = (voter.holder.parent or voter.holder).holder
        votes[container] = votes.get(container, 0) + 1
    return votes
