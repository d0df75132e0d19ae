"""Whether the text is known to go on, behind a wall or on further pages."""

import re
from functools import cache
from typing import Final
from urllib.parse import urljoin

from scrapy_webextract.core.metadata import Metadata
from scrapy_webextract.core.metadata.names import ACCESS_TAG
from scrapy_webextract.core.page import Block, Page
from scrapy_webextract.core.page.model import FOOTER, HIDDEN, NAV
from scrapy_webextract.core.text import tokens
from scrapy_webextract.core.text.scripts import LazyPattern
from scrapy_webextract.core.text.words import Phrases, words

_AFTER_END: Final = 8  # blocks after the text in which a wall or a pager stands
_SHORTEST_PROMPT: Final = 4  # characters
_LONGEST_PROMPT: Final = 300
_LONGEST_TEASER: Final = 1200
_LONGEST_PREVIEW: Final = 10_000  # after more, a prompt is only laid over a text that is all there
_MOST_LINKS: Final = 200
_MOST_DIGITS: Final = 7
_MOST_PAGES: Final = 50
_PAGE_OF: Final = LazyPattern(
    r"(?i)^(?:page|seite|página|pagina|страница|第) ?(\d{1,2}) ?(?:of|von|sur|de|di|van|из|/|页 ?/? ?共) ?(\d{1,2})\b"
)
_PAGE_NUMBER: Final = LazyPattern(
    r"(?i)(?:[?&](?:page|pg|pagenum|seite|pagina)=|/(?:page|seite)[/-]|[/_-])(\d{1,2})(?=$|&|/$|\.\w{3,5}$)"
)


def is_wall(block: Block) -> bool:
    """Whether a line asks the reader to pay or log in for the rest."""
    if not _SHORTEST_PROMPT <= len(block.text) <= _LONGEST_PROMPT or block.within & (HIDDEN | NAV):
        return False
    if not _phrases().within(tokens(block.text)) & _phrases()["walls"]:
        return False
    text = block.text.lower()  # "To read the full report, see here" points to another work
    return "to read the" not in text or re.search("subscri|sign|log ?in|member|regist|purchase", text) is not None


@cache
def _phrases() -> Phrases:
    return Phrases("partial")


def goes_on(page: Page, metadata: Metadata, text: list[Block]) -> bool:
    """`text` is the body, or else the abstract."""
    if not text:
        return False
    end = text[-1].index
    around = page.blocks[end : end + _AFTER_END + 1]
    is_short = sum([len(block.text) for block in text]) < _LONGEST_PREVIEW
    if is_short and any(is_wall(block) for block in around if not block.within & FOOTER or block.index <= end + 1):
        return True
    return _is_teaser(metadata, text) or _has_next_page(page, around)


def _is_teaser(metadata: Metadata, text: list[Block]) -> bool:
    """Many pages that are marked as not free hold their whole text all the same."""
    is_locked = str(metadata.work.get("isAccessibleForFree")).lower() == "false"
    if not (is_locked or metadata.first(ACCESS_TAG) == "locked"):
        return False
    length, count = sum([len(block.text) for block in text]), str(metadata.work.get("wordCount"))
    if count.isdecimal() and len(count) <= _MOST_DIGITS:
        return 2 * sum([len(tokens(block.text)) for block in text]) < int(count)
    return length < _LONGEST_TEASER or text[-1].text.endswith(("…", "..."))


def _has_next_page(page: Page, around: list[Block]) -> bool:
    for block in around:
        if not block.within & HIDDEN and (found := _PAGE_OF().match(block.text)) and "omment" not in block.node.classes:
            return int(found[1]) < int(found[2])
    first = max(around[0].index, 1)
    for node, index in page.links_at(0, 1) + page.links_at(first, around[-1].index + 1)[-_MOST_LINKS:]:
        if node.tag == "link":
            if node.get("rel") == "next" and _is_next_page(page, node.get("href"), False):
                return True
        elif index >= first and not node.within & HIDDEN and _PAGE_NUMBER().search(node.get("href").partition("#")[0]):
            said = (
                " ".join([text for text, inner in page.blocks[index].runs if node in (inner, inner.parent)])
                .lower()
                .strip(" \n\t>»›→")
            )
            is_pager = said.isdecimal() or said in words("partial", "next_page")
            if (is_pager or node.get("rel") == "next") and _is_next_page(page, node.get("href"), is_pager):
                return True
    return False


def _is_next_page(page: Page, href: str, is_pager: bool) -> bool:
    """Whether an address is this page's with the next number. The next post's often differs by a number too."""
    own = (page.url or "").partition("#")[0]
    try:
        other = urljoin(own, href).partition("#")[0]
    except ValueError:
        return False
    rest, number = _unpaged(other)
    if not 1 < number <= _MOST_PAGES or "comment" in href:
        return False
    if not own:
        return is_pager and "page" in href.lower()
    if number == 2 and rest == own.rstrip("/"):
        return True
    return _unpaged(own) == (rest, number - 1) and ("page" in href.lower() or (is_pager and "_" in href))


def _unpaged(address: str) -> tuple[str, int]:
    found = _PAGE_NUMBER().search(address)
    return ((address[: found.start()] + address[found.end() :]).rstrip("/"), int(found[1])) if found else (address, 0)
