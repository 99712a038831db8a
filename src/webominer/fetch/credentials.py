"""The user's headers, cookies and keys, and the one origin that they are sent to."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from typing import Any

from yarl import URL

from webominer import addresses
from webominer.errors import UsageError

PUBLIC_HEADERS = frozenset(("accept", "accept-language", "from", "user-agent", "dnt", "cache-control"))
"""Any other header may hold a secret."""

PROXY_HEADER = "proxy-authorization"

_KEY_PARAMETER = re.compile(
    r"(?<=[?&])(?:[\w.-]*(?:token|secret|password|passwd|pwd|signature|credential|(?:api|access|auth|consumer)[_-]?key)="
    # These names also stand before a word to search for, so the value must look like a key.
    r"|(?:[\w.-]*key|sig|auth|hash|pass)=(?=[^&]*\d)(?=[\w.~-]{12}))"
    r"(?!hidden-[0-9a-f]{6}(?:&|$))[^&]+",
    re.IGNORECASE,
)


def same_origin(own: URL, url: URL) -> bool:
    """The same scheme, host and port. A step up from http to https stays with the same owner."""
    is_upgrade = (own.scheme, own.port, url.scheme, url.port) == ("http", 80, "https", 443)
    return own.raw_host == url.raw_host and (is_upgrade or (own.scheme, own.port) == (url.scheme, url.port))


def public_headers(headers: Mapping[str, str]) -> dict[str, str]:
    return {name: text for name, text in headers.items() if name.lower() in PUBLIC_HEADERS}


def private_headers(headers: Mapping[str, str]) -> dict[str, str]:
    return {name: text for name, text in headers.items() if name.lower() not in PUBLIC_HEADERS}


def secret_names(options: Mapping[str, Any]) -> set[str]:
    """Of the private headers and the cookies among the keywords of a crawl."""
    cookies = (f"cookie {name}" for name in options.get("cookies", {}))
    return {*map(str.lower, private_headers(options.get("headers", {}))), *cookies}


def require_one_site(urls: Iterable[str], options: Mapping[str, Any], advice: str = "") -> None:
    """Refuse to send one site's header or cookie to another."""
    sites = sorted(set(map(addresses.shop_name, urls)))
    if len(sites) > 1 and secret_names(options) - {PROXY_HEADER}:
        raise UsageError(
            f"a header or a cookie may be a secret, so it is sent to one site only, not to both {sites[0]} and "
            f"{sites[1]}: {advice or 'run the command for each site apart'}"
        )


def cookies_in(header: str) -> dict[str, str]:
    pairs = (pair.partition("=") for pair in header.split(";") if pair.strip())
    return {name.strip(): value.strip() for name, _, value in pairs}


def hide_keys(url: str) -> tuple[str, dict[str, str]]:
    """The address with a placeholder for each key in its query; and each `name=placeholder` with its `name=key`."""
    keys = {}

    def hide(pair: re.Match[str]) -> str:
        # So short a digest tells two feeds apart, and cannot confirm a guess of a password.
        hidden = f"{pair[0].partition('=')[0]}=hidden-{hashlib.sha256(pair[0].encode()).hexdigest()[:6]}"
        keys[hidden] = pair[0]
        return hidden

    path, mark, query = url.partition("?")
    return path + _KEY_PARAMETER.sub(hide, mark + query), keys
