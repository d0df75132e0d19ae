"""ORCID iDs, and whose they are."""

from scrapy_webextract.core.page import Node

_SEVERAL = -1


def owners(links: list[Node], names: list[tuple[Node, int]]) -> dict[int, Node]:
    """Each author's link, given the elements in which the authors' names stand.

    A link belongs to the one name in the smallest element around both.
    """
    inside: dict[Node, int] = {}
    for node, author in names:
        for ancestor in node.lineage():
            if inside.get(ancestor) in (author, _SEVERAL):
                break
            inside[ancestor] = _SEVERAL if ancestor in inside else author
    found: dict[int, Node] = {}
    for link in links:
        around = next((ancestor for ancestor in link.lineage() if ancestor in inside), None)
        if around and inside[around] != _SEVERAL and around.holder.end - around.holder.start < 20:
            found.setdefault(inside[around], link)
    return found
