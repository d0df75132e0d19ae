"""Pages that stand in the way of an article: walls, empty shells and error messages."""

from scrapy_webextract.core.article import Status
from scrapy_webextract.core.page import Page
from scrapy_webextract.core.page.model import DIALOG, FOOTER, HEADING, HIDDEN, NAV
from scrapy_webextract.core.text import tokens
from scrapy_webextract.core.text.words import Phrases

STATUS_WORDS = Phrases("status")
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
    has_password = any(node.get("type") == "password" for node, _ in page.inputs)
    if (announced | said) & STATUS_WORDS["blocked"]:
        return "blocked", "The page is a bot check, or a login or consent wall."
    if announced & STATUS_WORDS["login"] and has_password and length < 4 * _LITTLE_TEXT:
        return "blocked", "The page asks for a login."
    if announced & STATUS_WORDS["missing"] or (said & STATUS_WORDS["missing"] and length < 2 * _LITTLE_TEXT):
        return "not_article", "The page says that it was not found."
    waits = _found([block.text[:300] for block in page.blocks[:60]]) & STATUS_WORDS["shell"] or len(page.blocks) < 5
    if length < _LITTLE_TEXT and page.scripts and waits and sum(len(block.text) for block in page.blocks) < _WALL_TEXT:
        return "blocked", "The page is an empty shell that scripts would fill."
    return None if page.blocks else ("not_article", "The page has no text.")


def _found(texts: list[str]) -> int:
    found = 0
    for text in texts:
        found |= STATUS_WORDS.within(tokens(text))
    return found
