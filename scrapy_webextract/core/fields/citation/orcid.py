"""ORCID iDs, and whose they are."""

import re

from scrapy_webextract.core.page import Node

_ORCID = re.compile(r"(?<![\d-])(?:\d{4}-){3}\d{3}[\dXx](?!\d)")
_SEVERAL = -1


def find_orcid(text: str) -> str | None:
    """The bare iD, if its check digit is right."""
    if not (match := _ORCID.search(text)):
        return None
    total = 0
    for digit in match[0][:-1].replace("-", ""):
        total = (total + int(digit)) * 2
    orcid = match[0].upper()
    return orcid if orcid[-1] == "0123456789X"[(12 - total % 11) % 11] else None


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
