"""The user's headers and cookies, and the one origin that they are sent to."""

from collections.abc import Mapping

from yarl import URL

PUBLIC_HEADERS = frozenset(("accept", "accept-language", "from", "user-agent", "dnt", "cache-control"))
"""Any other header may hold a secret."""

PROXY_HEADER = "proxy-authorization"


def same_origin(own: URL, url: URL) -> bool:
    """The same scheme, host and port. A step up from http to https stays with the same owner."""
    is_upgrade = (own.scheme, own.port, url.scheme, url.port) == ("http", 80, "https", 443)
    return own.raw_host == url.raw_host and (is_upgrade or (own.scheme, own.port) == (url.scheme, url.port))


def public_headers(headers: Mapping[str, str]) -> dict[str, str]:
    return {name: text for name, text in headers.items() if name.lower() in PUBLIC_HEADERS}


def private_headers(headers: Mapping[str, str]) -> dict[str, str]:
    return {name: text for name, text in headers.items() if name.lower() not in PUBLIC_HEADERS}


def cookies_in(header: str) -> dict[str, str]:
    pairs = (pair.partition("=") for pair in header.split(";") if pair.strip())
    return {name.strip(): value.strip() for name, _, value in pairs}
