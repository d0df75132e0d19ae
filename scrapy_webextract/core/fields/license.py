"""The address of the work's licence: not the site's, and not a picture's."""

import re
from functools import cache
from typing import Final

from scrapy_webextract.core.metadata import Metadata
from scrapy_webextract.core.metadata.names import LICENSE_TAGS
from scrapy_webextract.core.page import Block, Node, Page
from scrapy_webextract.core.page.model import ARTICLE, ASIDE, CAPTION, FIGURE, FOOTER, LINK, MAIN, NAV
from scrapy_webextract.core.text import tokens
from scrapy_webextract.core.text.identifiers import without_closing_marks
from scrapy_webextract.core.text.scripts import LazyPattern
from scrapy_webextract.core.text.words import table

_OPEN_LICENCE: Final = LazyPattern(
    r"(?:https?:)?//(?:www\.)?creativecommons\.org/(?:licenses/[a-z-]{2,8}|publicdomain/[a-z]{4})(?:/[\w./-]{0,40})?"
)
_NAMED: Final = LazyPattern(
    r"(?i)(?:\bCC[ -]BY|Creative Commons[ :(]{1,3}(?:Attribution|BY))"
    r"((?:[ ,–-]{1,3}(?:NC|ND|SA|Non[ -]?Commercial|No[ -]?Deriv\w{0,7}(?: Works)?|Share[ -]?Alike)\b){0,2})"
    r"[ -](?:Licen[cs]e,? )?(?:\(CC[ A-Z-]{2,10}\)? ?)?v?([1-4]\.[05])"
)
_CONDITIONS: Final = (("nc", "nc|commercial"), ("nd", r"\bnd|deriv"), ("sa", "sa|alike"))
_LEVELS: Final = 8
_LONGEST_STATEMENT: Final = 1500  # characters
_LONGEST_CREDIT: Final = 500
_LONGEST_NAME: Final = 25


def find_license(page: Page, metadata: Metadata, body: set[int], cited: set[int]) -> str | None:
    """`body` and `cited` are the indices of the blocks of the running text and of the reference list."""
    stated = metadata.work.get("license")
    for value in stated if isinstance(stated, list) else [stated]:
        value = value.get("url") or value.get("@id") if isinstance(value, dict) else value
        if isinstance(value, str) and (address := _in_text(value) or _as_address(value)):
            return address
    for name in LICENSE_TAGS:
        for value in metadata.tags.get(name, ()):
            if address := _in_text(value) or (_as_address(value) if "licen" in f"{name} {value}" else None):
                return address
    for node, index in page.links:
        href = "" if node.within & NAV or index in cited else node.get("href")
        if "creativecommons.org/" in href or (("icen" in href or node.tag == "link") and "license" in node.get("rel")):
            address = _in_text(href) or (_as_address(href) if "license" in node.get("rel") else None)
            if address and (node.tag == "link" or _is_of_work(page, node, index, body)):
                return address
    for block in page.blocks:
        text = block.text
        if (
            len(text) < _LONGEST_STATEMENT
            and not block.within & LINK
            and ("CC" in text or "ommons" in text)
            and block.index not in cited
        ):
            address = _in_text(text)
            if address and _is_of_work(page, block.node, block.index, body):
                return address
    return None


def _as_address(value: str) -> str | None:
    value = value.strip()
    return value if value.startswith(("http://", "https://")) and len(value.split()) == 1 else None


def _in_text(text: str) -> str | None:
    """A Creative Commons licence, by its address or by its name and version."""
    if "creativecommons" in text and (found := _OPEN_LICENCE().search(text)):
        address = without_closing_marks(found[0])
        return address if address.startswith("http") else "https:" + address
    if ("CC" in text or "ommons" in text) and (found := _NAMED().search(text)):
        codes = [code for code, signs in _CONDITIONS if re.search(signs, found[1].lower())]
        return f"https://creativecommons.org/licenses/{'-'.join(['by', *codes])}/{found[2]}/"
    return None


def _is_of_work(page: Page, node: Node, index: int, body: set[int]) -> bool:
    if node.within & (FIGURE | CAPTION):
        return False
    holder = node.holder
    near: list[Block] = (
        page.blocks[max(index - 1, holder.start) : min(index + 2, holder.end)] or page.blocks[index : index + 1]
    )
    text = " ".join([block.text[:_LONGEST_STATEMENT] for block in near])
    said = f" {' '.join(tokens(text))} "
    if _says(said, "work"):
        return True
    if _says(said, "site") or (_says(said, "pictures") and len(text) < _LONGEST_CREDIT):
        return False
    names = " ".join(
        [f"{one.classes} {one.get('id')}" for one in list(node.lineage())[:_LEVELS] if one.tag != "body"]
    ).lower()
    is_framed = bool(node.within & (ARTICLE | MAIN))
    is_margin = node.within & (FOOTER | NAV | ASIDE) or "footer" in names or "sidebar" in names or "textwidget" in names
    if (is_margin and not is_framed) or "caption" in names or "credit" in names:
        return False
    is_statement = "license" in node.get("rel") or "©" in text or " this work " in said or " under " in said
    return (
        index not in body
        or is_statement
        or " licen" in said[:_LONGEST_NAME]
        or " lizenz" in said
        or len(text) < _LONGEST_NAME
    )


def _says(said: str, kind: str) -> bool:
    return any(phrase in said for phrase in _phrases(kind))


@cache
def _phrases(kind: str) -> list[str]:
    return [f" {' '.join(tokens(phrase))} " for phrase in table("license")[kind]]
