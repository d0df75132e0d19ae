"""URLs and DOIs as people write them."""

import re
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

from w3lib.url import canonicalize_url, safe_url_string

from scrapy_webextract.core.text.identifiers import DOI_PATTERN, without_closing_marks

_DOI = rf"(?>{DOI_PATTERN})\S*+"  # in a list, nothing is glued to its end
_DOI_LEAD = r"(?:(?:urn:|info:)?doi ?[:/：]? ?)?(?P<link>(?:https?://)?(?:dx\.|www\.)?doi\.org/(?:doi:)?)?"
_WRITTEN_DOI = re.compile(f"{_DOI_LEAD}(?P<doi>{_DOI})", re.IGNORECASE)
_IN_TEXT = re.compile(rf"https?://\S+|(?<![\w.]){_DOI}", re.IGNORECASE)
_WITHOUT_SCHEME = re.compile(r"www\.[^\s@]+|(?:[\w-]+\.)++[a-z]{2,}(?::[0-9]+)?/\S*", re.IGNORECASE)
# Parameters that tell about the visit, and not about the page.
_TRACKING = re.compile(
    r"(?<=[?&])(?:utm_\w+|fbclid|gclid|phpsessid|jsessionid|aspsessionid\w*|session_?id|cfid|cftoken"
    r"|back(?:url)?|return_?(?:url|to)?|referr?er)=[^&#]*&?|;jsessionid=[^?#]*",
    re.IGNORECASE,
)
# A comma may be part of an address, so it parts two only where the next one begins.
BETWEEN_ADDRESSES = re.compile(r"[,;] *+(?=https?://|doi:|www\.|10\.[0-9]{4,9}/)", re.IGNORECASE)
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"))
_WRAPPING = " \t\u00a0\u3000\"'<“”‘’«»"


class Address(NamedTuple):
    """Either a DOI or a URL."""

    doi: str | None = None
    url: str | None = None

    def location(self, resolver: str) -> str:
        return self.url or f"{resolver.rstrip('/')}/{quote(self.doi or '', safe='/:;()')}"

    @property
    def identity(self) -> str:
        """The same for all ways to write this address."""
        return url_identity(self.url) if self.url else f"doi:{self.doi}".lower()


def parse_address(text: str) -> Address | None:
    """The address that a text is, as a whole."""
    text = text.translate(_INVISIBLE).strip(_WRAPPING)
    text = text.removesuffix(">") if "<" not in text else text
    if found := _WRITTEN_DOI.fullmatch(text):
        doi = re.split("[?#](?!$)", found["doi"])[0] if found["link"] else found["doi"]
        return Address(doi=without_closing_marks(unquote(doi)))
    if _WITHOUT_SCHEME.fullmatch(text):
        text = f"https://{text}"
    return Address(url=url) if len(text.split()) == 1 and (url := web_url(text)) else None


def addresses_within(text: str) -> list[str]:
    """The URLs and DOIs in running text, such as a pasted reference."""
    return [without_closing_marks(found) for found in _IN_TEXT.findall(text.translate(_INVISIBLE))]


def written_addresses(text: str) -> list[str]:
    """The addresses that a line or a cell consists of, or else those that it mentions."""
    names = [name.strip().rstrip(",;") for name in BETWEEN_ADDRESSES.split(text)]
    return names if all(map(parse_address, names)) else list(filter(parse_address, addresses_within(text)))


def web_url(text: str) -> str | None:
    """The URL in its safe form, if it is a valid http or https one."""
    try:
        parts = urlsplit(text)
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        return safe_url_string(text) if is_valid else None
    except ValueError:
        return None


def url_identity(url: str) -> str:
    # A fragment such as #/article/7 names a page of a script-built site; any other, a place on the page.
    is_route = urlsplit(url).fragment.startswith(("/", "!"))
    return canonicalize_url(_TRACKING.sub("", url), keep_fragments=is_route).partition("://")[2]
