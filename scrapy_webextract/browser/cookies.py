"""Cookies on their way from a request's jar into the browser, and back."""

from collections.abc import Sequence
from email.utils import formatdate
from http.cookiejar import Cookie as JarCookie

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.cookies import CookiesMiddleware
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached

from scrapy_webextract.browser.visit import Cookie


def cookies_for(crawler: Crawler, request: Request) -> list[Cookie]:
    """The cookies of the page's site. The browser decides which request gets which."""
    host = urlparse_cached(request).hostname or ""
    if not (middleware := _middleware(crawler, request)):
        header = (request.headers.get("Cookie") or b"").decode("utf-8", "replace")
        pairs = (pair.strip().partition("=") for pair in header.split(";") if "=" in pair)
        secure = request.url.startswith("https:")
        return [
            {"name": name, "value": value, "domain": host, "path": "/", "secure": secure} for name, _, value in pairs
        ]
    site = _site(host)
    return [
        _for_browser(cookie, host)
        for cookie in middleware.jars[request.meta.get("cookiejar")]
        if site in cookie.domain and not cookie.is_expired()
    ]


def keep_cookies(crawler: Crawler, request: Request, before: Sequence[Cookie], after: Sequence[Cookie]) -> None:
    """Puts into the jar what the page set for its own site, as if servers had sent it."""
    if not (middleware := _middleware(crawler, request)):
        return
    site = _site(urlparse_cached(request).hostname or "")
    known = {_identity(cookie) for cookie in before}
    for cookie in after:
        if _identity(cookie) not in known and site in cookie["domain"]:
            url = f"{'https' if cookie['secure'] else 'http'}://{cookie['domain'].lstrip('.')}/"
            source = Request(url, meta={"cookiejar": request.meta.get("cookiejar")})
            middleware.process_response(source, Response(url, headers={"Set-Cookie": _header(cookie)}))


def _middleware(crawler: Crawler, request: Request) -> CookiesMiddleware | None:
    return None if request.meta.get("dont_merge_cookies") else crawler.get_downloader_middleware(CookiesMiddleware)


def _site(host: str) -> str:
    """Enough of a host's name to pass over the cookies of most other sites."""
    return ".".join(host.split(".")[-2:])


def _identity(cookie: Cookie) -> tuple[str, ...]:
    return cookie["name"], cookie["value"], cookie["domain"], cookie["path"]


def _for_browser(cookie: JarCookie, host: str) -> Cookie:
    return {
        "name": cookie.name,
        "value": cookie.value or "",
        # Python's jar files a name without a dot, such as localhost, under ".local".
        "domain": host if cookie.domain.lstrip(".") == f"{host}.local" else cookie.domain,
        "path": cookie.path or "/",
        "secure": cookie.secure,
        "httpOnly": any(map(cookie.has_nonstandard_attr, ("HttpOnly", "httponly", "Httponly", "HTTPOnly"))),
    }


def _header(cookie: Cookie) -> str:
    parts = [f"{cookie['name']}={cookie['value']}", f"Path={cookie['path']}"]
    if cookie["domain"].startswith("."):
        parts.append(f"Domain={cookie['domain']}")
    if cookie["expires"] > 0:
        parts.append(f"Expires={formatdate(cookie['expires'], usegmt=True)}")
    return "; ".join(parts + [flag for flag, key in (("Secure", "secure"), ("HttpOnly", "httpOnly")) if cookie[key]])
