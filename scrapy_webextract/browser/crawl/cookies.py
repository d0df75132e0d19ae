"""Cookies on their way from a request's jar into the browser, and back."""

from collections.abc import Sequence
from http.cookiejar import Cookie as JarCookie

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.cookies import CookiesMiddleware
from scrapy.utils.httpobj import urlparse_cached

from scrapy_webextract.browser.visit import Cookie
from scrapy_webextract.hosts import split_host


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
        if _is_of(site, cookie.domain) and not cookie.is_expired()
    ]


def keep_cookies(crawler: Crawler, request: Request, before: Sequence[Cookie], after: Sequence[Cookie]) -> None:
    """Puts into the jar what the page set for its own site."""
    if not (middleware := _middleware(crawler, request)):
        return
    site = _site(urlparse_cached(request).hostname or "")
    known = {_identity(cookie) for cookie in before}
    jar = middleware.jars[request.meta.get("cookiejar")]
    for cookie in after:
        if _identity(cookie) not in known and _is_of(site, cookie["domain"]):
            jar.set_cookie(_for_jar(cookie))


def _middleware(crawler: Crawler, request: Request) -> CookiesMiddleware | None:
    return None if request.meta.get("dont_merge_cookies") else crawler.get_downloader_middleware(CookiesMiddleware)


def _site(host: str) -> str:
    return split_host(host).top_domain_under_public_suffix or host


def _is_of(site: str, domain: str) -> bool:
    return f".{domain}".endswith((f".{site}", f".{site}.local"))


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


def _for_jar(cookie: Cookie) -> JarCookie:
    domain = cookie["domain"]
    return JarCookie(
        version=0,
        name=cookie["name"],
        value=cookie["value"],
        port=None,
        port_specified=False,
        domain=domain if "." in domain else f"{domain}.local",
        domain_specified=domain.startswith("."),
        domain_initial_dot=domain.startswith("."),
        path=cookie["path"],
        path_specified=True,
        secure=cookie["secure"],
        expires=int(cookie["expires"]) if cookie["expires"] > 0 else None,
        discard=cookie["expires"] <= 0,
        comment=None,
        comment_url=None,
        rest={"HttpOnly": ""} if cookie["httpOnly"] else {},
    )
