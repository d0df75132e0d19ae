"""Whether the page says that this very work was retracted or withdrawn."""

import re
from functools import cache
from typing import Final

from scrapy_webextract.core.metadata import Metadata
from scrapy_webextract.core.metadata.names import SECTION_TAGS
from scrapy_webextract.core.page import Block, Page
from scrapy_webextract.core.page.model import HIDDEN, LIST, NAV, QUOTE
from scrapy_webextract.core.text.words import table, words

_ABOVE_TITLE: Final = 15  # blocks in which a banner may stand
_BELOW_TITLE: Final = 80
_BESIDE_TITLE: Final = 6  # in which a single word is enough
_OPENING: Final = 200  # characters of a block
_STEMS: Final = (
    "etract",
    "ETRACT",
    "ithdraw",
    "ITHDRAW",
    "urückgez",
    "étract",
    "etira",
    "etiré",
    "itirat",
    "etrata",
    "тозван",
    "етрагир",
    "撤",
)
_AROUND_MARK: Final = " .:：!-–—[]()【】（）"


def is_retracted(page: Page, metadata: Metadata, title: str, title_block: Block | None, body: list[Block]) -> bool:
    """False on the notice of a retraction, and on a story about one."""
    status = metadata.work.get("creativeWorkStatus")
    at = title_block.index if title_block else 0
    end = min(at + _BELOW_TITLE, body[0].index + 2) if body and body[0].index > at else at + _BELOW_TITLE
    lines = [block for block in page.blocks[max(0, at - _ABOVE_TITLE) : end] if _has_stem(block.text[:_OPENING])]
    titles = [title, *[values[0] for values in metadata.claims("title").values()]]
    titles = [one.strip() for one in [*titles, title_block.text if title_block else ""] if _has_stem(one)]
    if not (lines or titles or status):
        return False
    kinds = [kind.strip().lower() for name in SECTION_TAGS for kind in metadata.tags.get(name, ())]
    if any(_names_notice(one) for one in [*titles, *kinds]) or any(_announces(block.text) for block in lines):
        return False
    if str(status).lower() in words("retraction", "marks") or any(_is_marked(one) for one in titles):
        return True
    return any(_says_so(block, at) for block in lines if not block.within & (HIDDEN | NAV | QUOTE))


def _has_stem(text: str) -> bool:
    return _stems().search(text) is not None


@cache
def _stems() -> re.Pattern[str]:
    return re.compile("|".join(_STEMS))


def _names_notice(title: str) -> bool:
    """A paper may be called "Retraction of the eyelid", but then it has no banner to be misread."""
    return title.lower().lstrip(_AROUND_MARK).startswith(table("retraction")["notices"])


def _announces(text: str) -> bool:
    """A notice may bear the mark and the title of the work, which it then names as another."""
    return (
        re.search(
            r"(?:retracted|retracts?|retracting) the (?:following )?(?:article|paper)(?: (?:en)?titled|:| [“\"])",
            text[: 2 * _OPENING],
        )
        is not None
    )


def _is_marked(title: str) -> bool:
    """The mark is set off from the title: "Retracted study is still cited" is a headline."""
    marks = words("retraction", "marks")
    opening = re.split(r"[:：\])】）]| [-–—|] ", title, maxsplit=1)
    closing = re.split(r"[\[(【（]", title[-_OPENING:])
    if len(opening) > 1 and opening[0].lower().strip(_AROUND_MARK) in marks:
        return True
    if len(closing) > 1 and closing[-1].lower().partition(".")[0].strip(_AROUND_MARK) in marks:
        return True
    return title.startswith(("RETRACTED ", "WITHDRAWN ")) and not title.isupper()


def _says_so(block: Block, title_index: int) -> bool:
    text = block.text[:_OPENING].lower()
    if text.strip(_AROUND_MARK) in words("retraction", "marks"):
        is_menu = block.within & LIST and block.link_length
        return abs(block.index - title_index) <= _BESIDE_TITLE and not is_menu
    works = "|".join(table("retraction")["works"])
    stated = re.search(
        rf"(?<![“\"‘'])\bthis (?:{works}) (?:has (?:now |since )?been|was|is) (?:\w+ly )?(?:retracted|withdrawn)", text
    )
    return stated is not None or any(phrase in text for phrase in table("retraction")["statements"])
