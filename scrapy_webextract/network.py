"""Which addresses are private, and which proxy leads where. The browser, the spider and the command share it."""

import asyncio
import socket
from base64 import b64encode
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from ipaddress import ip_address
from typing import Literal
from urllib.parse import unquote, urlsplit
from urllib.request import getproxies, proxy_bypass

PRIVATE_REFUSAL = "a public page led to a private address; WEBEXTRACT_ALLOW_PRIVATE_ADDRESSES allows that"


@dataclass(frozen=True)
class Proxy:
    url: str
    authorization: bytes | None = None

    @classmethod
    def from_url(cls, url: str) -> "Proxy":
        url = url if "://" in url else f"http://{url}"
        parts = urlsplit(url)
        login = f"{unquote(parts.username or '')}:{unquote(parts.password or '')}".encode()
        return cls(url, b"Basic " + b64encode(login) if parts.username else None)


ProxyChoice = Callable[[str, str], Proxy | None]  # by scheme and host


@lru_cache(maxsize=1024)  # each look-up reads the whole environment
def environment_proxy(scheme: str, host: str) -> Proxy | None:
    url = getproxies().get(scheme)
    return Proxy.from_url(url) if url and not proxy_bypass(host) else None


def is_public(address: str) -> bool:
    parsed = ip_address(address)
    parsed = getattr(parsed, "ipv4_mapped", None) or parsed
    return parsed.is_global and not parsed.is_multicast


def is_local_name(host: str) -> bool:
    """Whether a host is private on its face, with no look-up."""
    with suppress(OSError, ValueError):
        host = socket.inet_ntoa(socket.inet_aton(host))  # 127.1 and 0x7f.0.0.1 are addresses too
    try:
        return not is_public(host)
    except ValueError:
        host = host.rstrip(".")
        return "." not in host or host.endswith((".localhost", ".local", ".internal"))


async def resolve(host: str) -> list[str]:
    with suppress(ValueError):
        return [str(ip_address(host))]
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return [str(entry[4][0]) for entry in found]


async def reaches(url: str, proxy_for: ProxyChoice = environment_proxy) -> set[Literal["public", "private"]]:
    """The kinds of address that a URL's host has. Behind a proxy, which does the look-ups, only its name is judged."""
    with suppress(OSError, ValueError):
        parts = urlsplit(url)
        host = parts.hostname or ""
        if proxy_for(parts.scheme, host):
            return {"private" if is_local_name(host) else "public"}
        return {"public" if is_public(address) else "private" for address in await resolve(host)}
    return set()


def origin(url: str) -> tuple[str, str | None, int]:
    parts = urlsplit(url)
    return parts.scheme, parts.hostname, parts.port or (443 if parts.scheme == "https" else 80)
