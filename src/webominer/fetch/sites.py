"""The bounds of a site: which addresses belong to it, and which machines may be reached for it."""

import ipaddress
import re
import socket
from functools import lru_cache
from urllib.parse import quote, unquote, urljoin, urlsplit

from aiohttp.abc import AbstractResolver, ResolveResult
from aiohttp.resolver import ThreadedResolver
from yarl import URL

from webominer import addresses
from webominer.errors import UsageError

_SAFE = "!$%&'()*+,/:;=?@[\\]^{|}~"
_DOT_SEGMENT = re.compile(r"/(?:\.|%2e){1,2}(?=/|$)", re.IGNORECASE)
_NAT64 = ipaddress.ip_network("64:ff9b::/96")


def parse_address(address: str) -> URL | None:
    """An http(s) address as it will be requested, so that what is checked is what is asked for.

    Its path and query stay as written. As in a browser, dot segments are resolved and unsafe characters escaped.
    """
    try:
        url, written = URL(address), urlsplit(address)
        if url.scheme not in ("http", "https") or not url.host or not url.port or re.search(r"[\s\\]", url.host):
            return None
        path, query = (quote(part, _SAFE, errors="surrogateescape") for part in (written.path or "/", written.query))
        if _DOT_SEGMENT.search(path):
            dotted = _DOT_SEGMENT.sub(lambda dots: unquote(dots[0]), path)
            path = urlsplit(urljoin("http://host/", f"/{dotted.lstrip('/')}")).path
        return URL.build(scheme=url.scheme, authority=url.raw_authority, path=path, query_string=query, encoded=True)
    except (ValueError, TypeError, IndexError):
        return None


@lru_cache(maxsize=5_000)
def resolve(base: str, reference: str) -> str | None:
    try:
        return urljoin(base, reference)
    except ValueError:
        return None


def start_address(typed: str) -> str:
    """An address as a user typed it, with the scheme that they left out."""
    typed = typed.strip()
    if re.match(r"(?:\w+://)?[^/?#]*@", typed):
        raise UsageError("an address would store its password with every page: use --header 'Authorization: ...'")
    local = re.match(r"(localhost|[\d.]+|\[[\da-f:]+\])(:\d+)?(/|$)", typed)
    url = parse_address(typed if "://" in typed else f"{'http' if local else 'https'}://{typed}")
    if url is None or ("://" not in typed and not local and "." not in (url.host or "")):
        raise UsageError(f"{typed!r} is not a web address. Give one such as https://shop.example/")
    return str(url)


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address.partition("%")[0])
    if isinstance(ip, ipaddress.IPv6Address):
        inner = ipaddress.IPv4Address(int(ip) & 0xFFFFFFFF) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour
        return is_public(str(inner)) if inner else ip.is_global and not ip.is_multicast
    return ip.is_global and not ip.is_multicast


class PrivateAddressError(OSError):
    pass


class Site(AbstractResolver):
    """A host with its subdomains. As the client's resolver it checks the very addresses that get connected to."""

    def __init__(self, url: URL, *, public: bool | None = None, proxy_host: str | None = None) -> None:
        self.key = addresses.host(str(url))
        self.public = public
        """Settled by the first host that is looked up, which is the site's own."""
        self._proxy_host = proxy_host
        self._resolver = ThreadedResolver()

    def holds(self, url: URL) -> bool:
        key = addresses.host(str(url))
        return key == self.key or key.endswith(f".{self.key}")

    async def check(self, url: URL) -> None:
        """Cover what `resolve` is never asked about: numeric addresses, and hosts behind a proxy."""
        host = url.raw_host or ""
        if ":" in host or host.replace(".", "").isdigit() or self._proxy_host:
            try:
                found = await self._resolver.resolve(host, url.port or 0, socket.AF_UNSPEC)
            except socket.gaierror:
                if not self._proxy_host:
                    raise
                # Only the proxy knows this name.
                self.public = self.public is not False
            else:
                self._admit(host, found)

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        found = await self._resolver.resolve(host, port, family)
        if host != self._proxy_host:
            self._admit(host, found)
        return found

    async def close(self) -> None:
        await self._resolver.close()

    def _admit(self, host: str, found: list[ResolveResult]) -> None:
        public = [is_public(result["host"]) for result in found]
        if self.public is None:
            self.public = any(public)
        if self.public and not all(public):
            raise PrivateAddressError(f"{host} is a private address, and the site is public")
