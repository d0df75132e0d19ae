"""An OAI-PMH endpoint's answers as lists of articles."""

from urllib.parse import parse_qsl, urlencode, urlsplit

from lxml import etree

from scrapy_webextract.sources.addresses import Address, parse_address
from scrapy_webextract.spiders.links import Links, distinct, is_download, same_site

_SELECTION = ("set", "from", "until")
_PROTOCOL = ("verb", "metadataPrefix", "resumptionToken", "identifier", *_SELECTION)
_LIST = {"verb": "ListRecords", "metadataPrefix": "oai_dc"}  # the one format that every endpoint has


class OaiError(ValueError):
    """The endpoint refused the request; the message is the row's reason."""


def links_in_oai(root: etree._Element, url: str) -> Links:
    """Any request that is not for Dublin Core records leads on to the one that is, with the same selection."""
    query = dict(parse_qsl(urlsplit(url).query))
    is_for_records = query.get("verb") == "GetRecord" or (
        query.get("verb") == _LIST["verb"] and ("resumptionToken" in query or _LIST.items() <= query.items())
    )
    if not is_for_records:
        return Links(next_pages=_page(url, _LIST | {name: query[name] for name in _SELECTION if name in query}))
    if (error := root.find("{*}error")) is not None and error.get("code") != "noRecordsMatch":
        message = " ".join(f"{error.get('code')}: {error.text or ''}".split()).rstrip(":.")
        raise OaiError(f"The OAI-PMH endpoint refused the request ({message[:200]}).")
    links = Links()
    for record in root.iterfind("{*}record"):
        is_deleted = record.find("{*}header[@status='deleted']") is not None
        if not is_deleted and (address := _address(record, url)):
            links.articles.append(address)
        else:
            links.passed_over.append(record.findtext("{*}header/{*}identifier") or "")
    links.articles = distinct(links.articles)
    if token := (root.findtext("{*}resumptionToken") or "").strip():
        links.next_pages = _page(url, {"verb": _LIST["verb"], "resumptionToken": token})
    return links


def _address(record: etree._Element, url: str) -> Address | None:
    """Its page on the endpoint's site, or else its DOI, or else a page elsewhere, such as a handle's."""

    def pages(name: str) -> list[Address]:
        found = (parse_address(element.text or "") for element in record.iterfind(f"{{*}}metadata/{{*}}{name}"))
        return [address for address in found if address and not is_download(address)]

    def on_site(addresses: list[Address]) -> list[Address]:
        return [address for address in addresses if address.url and same_site(address.url, url)]

    own = pages("identifier")
    dois = [address for address in own if address.doi]
    # EPrints gives the file as the identifier, and its page as a relation.
    return next(iter(on_site(own) or dois or own or on_site(pages("relation"))), None)


def _page(url: str, arguments: dict[str, str]) -> dict[Address, str]:
    """The endpoint may have parameters of its own, such as ?page=oai."""
    parts = urlsplit(url)
    own = [(name, value) for name, value in parse_qsl(parts.query) if name not in _PROTOCOL]
    address = Address(url=parts._replace(query=urlencode([*own, *arguments.items()]), fragment="").geturl())
    return {address: address.identity}
