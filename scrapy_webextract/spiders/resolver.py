"""The DOI resolver, and asking it for the citation of a DOI whose page gives none."""

from urllib.parse import unquote

from scrapy import Request
from scrapy.http import Response
from scrapy.settings import BaseSettings
from twisted.python.failure import Failure

from scrapy_webextract.errbacks import describe
from scrapy_webextract.sources.statuses import FROM_RESOLVER
from scrapy_webextract.spiders.csl import citation_in
from scrapy_webextract.spiders.trail import Row, Trail

RESOLVER_SLOT = "doi-resolver"
RECORD_FRAGMENT = "#csl"  # never sent; it keeps a record apart from the page in the HTTP cache, which ignores headers
_CSL_JSON = "application/vnd.citationstyles.csl+json"
_MEANINGS = {204: "no metadata", 404: "no such DOI", 406: "no CSL-JSON for this DOI"}


def resolver_of(settings: BaseSettings) -> str:
    """Its address, with a closing slash."""
    return str(settings.get("WEBEXTRACT_DOI_RESOLVER", "https://doi.org")).rstrip("/") + "/"


def record_request(page_request: Request) -> Request:
    meta = page_request.meta | {"webextract": False, "verbatim_url": True}
    return page_request.replace(url=page_request.url + RECORD_FRAGMENT, headers={"Accept": _CSL_JSON}, meta=meta)


def with_record(trail: Trail, resolver: str, answer: Response | Failure) -> Row:
    """The row that waited for this answer. It keeps its status."""
    row = trail.last_resort
    assert row
    doi = unquote(trail.step["url"].removeprefix(resolver))
    if isinstance(answer, Failure):
        assert answer.value
        cause = describe(answer.value)
    elif answer.status != 200:
        cause = f"HTTP status {answer.status}: {_MEANINGS.get(answer.status, '')}".removesuffix(": ")
    elif citation := citation_in(answer.body, doi):
        return row | citation | {"reason": f"{row['reason']} {FROM_RESOLVER}"}
    else:
        cause = "its answer is not a record with a title"
    return row | {"reason": f"{row['reason']} The DOI resolver gave no citation ({cause})."}
