"""Telling a listing's pages apart, when their links carry a fresh session or return address on every page."""

from collections.abc import Iterable
from urllib.parse import parse_qsl, urlsplit

from scrapy_webextract.sources.addresses import Address

_LONGEST_SETTING = 12  # characters of a parameter that may choose a page; a longer one is a token
FIRST_PAGE = "1 "  # opens the identity of a link that says 1


def page_identities(links: Iterable[tuple[Address, str]]) -> dict[Address, str]:
    """One link for each page of a pager, given the links with their texts.

    A numbered link is known by its number. "Next" is known by its whole address, which may hold a cursor, unless it
    repeats a numbered link.
    """
    numbered: dict[str, Address] = {}
    others: dict[str, Address] = {}
    for address, text in links:
        if text.isdecimal():
            numbered.setdefault(f"{text} {_without_tokens(address)}", address)
        else:
            others.setdefault(address.identity, address)
    shown = [identity.partition(" ")[2] for identity in numbered]
    # Numbers whose links differ only in tokens do not say where "Next" leads.
    known = set(shown) if len(set(shown)) == len(shown) else set()
    pages = {address: identity for identity, address in others.items() if _without_tokens(address) not in known}
    return pages | {address: identity for identity, address in numbered.items()}


def _without_tokens(address: Address) -> str:
    parts = urlsplit(address.url or "")
    query = [(name, value) for name, value in parse_qsl(parts.query) if not _is_token(value)]
    return repr((parts.path.partition(";")[0], sorted(query), parts.fragment))


def _is_token(value: str) -> bool:
    return len(value) > _LONGEST_SETTING or "/" in value
