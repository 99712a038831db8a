"""One HTTP exchange, bounded in time and size. No redirect is followed and nothing is retried."""

import asyncio
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import NamedTuple

import aiohttp
from yarl import URL

from webominer.fetch.credentials import PROXY_HEADER, cookies_in, private_headers, public_headers, same_origin
from webominer.fetch.responses import FetchError, Response, as_fetch_error
from webominer.fetch.settings import USER_AGENT, FetchSettings
from webominer.fetch.sites import PrivateAddressError, Site
from webominer.formats.compression import CONTENT_ENCODINGS, decode_content, too_large

_HEADERS = {
    "user-agent": USER_AGENT,
    "accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
    "accept-encoding": CONTENT_ENCODINGS,
}


class Request(NamedTuple):
    url: URL
    headers: Mapping[str, str]
    method: str = "GET"
    data: bytes | None = None
    first_bytes: int | None = None
    """A longer body is cut soon after this, and is no error."""


class Transport:
    def __init__(self, origin: URL, site: Site, settings: FetchSettings) -> None:
        self.denied_origins: set[str] = set()
        """Those of the site's own origins that were asked without the user's private headers and cookies."""
        self._origin = origin
        self._site = site
        self._settings = settings
        headers = {name.lower(): text for name, text in settings.headers.items()}
        self._for_proxy = {name: headers.pop(name) for name in (PROXY_HEADER,) if name in headers}
        self._cookies = cookies_in(headers.pop("cookie", "")) | dict(settings.cookies)
        self._public, self._private = public_headers(headers), private_headers(headers)
        self._connector = aiohttp.TCPConnector(resolver=site, limit_per_host=6)
        self._others = self._session()
        # What a server sets in return for a secret is a secret too, so it gets a cookie jar of its own.
        self._own = self._session() if self._cookies or self._private or settings._address_keys else self._others

    def _session(self) -> aiohttp.ClientSession:
        return aiohttp.ClientSession(
            connector=self._connector,
            cookie_jar=aiohttp.CookieJar(unsafe=True, quote_cookie=False),
            timeout=aiohttp.ClientTimeout(),
            auto_decompress=False,
            max_line_size=65536,
            max_field_size=65536,
        )

    async def close(self) -> None:
        await self._own.close()
        await self._others.close()

    def script_cookies(self, address: str) -> dict[str, str]:
        """Those that the server has set and that a page's scripts may read."""
        url = URL(address)
        jar = (self._own if same_origin(self._origin, url) else self._others).cookie_jar
        hidden = {cookie.key for cookie in jar if cookie["httponly"]}
        return {name: cookie.value for name, cookie in jar.filter_cookies(url).items() if name not in hidden}

    async def exchange(self, request: Request) -> Response:
        url, settings = str(request.url), self._settings
        try:
            async with asyncio.timeout(settings.timeout):
                await self._site.check(request.url)
                async with await self._send(request) as reply:
                    is_packed = "content-encoding" in reply.headers
                    body = bytearray()
                    async for chunk in reply.content.iter_any():
                        body += chunk
                        if request.first_bytes and len(body) > request.first_bytes and not is_packed:
                            break
                        if len(body) > max(settings.max_bytes, request.first_bytes or 0):
                            raise FetchError("too_large", url, str(too_large("the answer", settings.max_bytes)))
        except TimeoutError:
            raise FetchError("timeout", url, f"no whole answer came within {settings.timeout:g} s") from None
        except (aiohttp.ClientError, OSError, ValueError) as error:
            raise _explained(error, url) from None  # the cause holds the request, with its secrets
        received = {name.lower(): ", ".join(reply.headers.getall(name)) for name in reply.headers}
        received |= {name: reply.headers[name] for name in ("location", "content-type") if name in received}
        content, packing = bytes(body), received.get("content-encoding", "")
        with as_fetch_error(url):
            content = decode_content(content, packing, settings.max_bytes, "the answer")
        for hidden, key in settings._address_keys.items():  # a link to the next page often repeats it
            received = {name: text.replace(key, hidden) for name, text in received.items()}
            content = content.replace(key.encode(), hidden.encode())
        is_delimited = is_packed or "content-length" in received or "chunked" in received.get("transfer-encoding", "")
        trouble = None if is_delimited else _broken_off(url, received, content)
        return Response(url, reply.status, received, content, datetime.now(UTC), trouble)

    async def _send(self, request: Request) -> aiohttp.ClientResponse:
        url, is_own = request.url, same_origin(self._origin, request.url)
        headers = {**_HEADERS, **request.headers, **(self._public if self._site.holds(url) else {})}
        cookies = cookies_in(headers.pop("cookie", ""))
        if is_own:
            headers |= self._private
            cookies = self._cookies | cookies
            for hidden, key in self._settings._address_keys.items():
                url = URL(str(url).replace(hidden, key), encoded=True)
        elif self._site.holds(url) and self._own is not self._others:
            self.denied_origins.add(str(url.origin()))
        if self._settings.proxy and url.scheme == "http":  # there is no tunnel to carry it
            headers |= self._for_proxy
        reply = await (self._own if is_own else self._others).request(
            request.method,
            url,
            data=request.data,
            headers=headers,
            cookies=cookies or None,
            proxy=self._settings.proxy,
            proxy_headers=self._for_proxy if self._settings.proxy else None,
            allow_redirects=False,
        )
        for name in reply.cookies if is_own else ():
            self._cookies.pop(name, None)  # the server's later value replaces the user's
        return reply


def _broken_off(url: str, headers: Mapping[str, str], content: bytes) -> str | None:
    """With no stated length and no last chunk, a server that dies half-way looks like one that has finished."""
    html = content.lower() if "html" in headers.get("content-type", "") else b""
    if b"<body" not in html or b"</body" in html or b"</html" in html:
        return None
    if not html.rstrip().endswith(b">"):  # its last words may be half a price
        raise FetchError("network", url, "the answer was cut short")
    return "it breaks off before </body>"


def _explained(error: Exception, url: str) -> FetchError:
    """In words of our own, since the library's may quote a proxy's password."""
    cause = error.os_error if isinstance(error, aiohttp.ClientConnectorError) else error
    party = "the proxy" if isinstance(error, aiohttp.ClientProxyConnectionError) else "the host"
    if isinstance(cause, PrivateAddressError):
        return FetchError("private_address", url, str(cause))
    if isinstance(error, aiohttp.ClientPayloadError):
        reason = "the answer was cut short"
    elif isinstance(error, aiohttp.ClientConnectorDNSError):
        reason = f"no host is named {error.host}"
    elif isinstance(error, aiohttp.ClientConnectorCertificateError):
        reason = "the site's TLS certificate is not valid"
    elif isinstance(cause, ConnectionRefusedError):
        reason = f"{party} refused the connection"
    elif isinstance(error, aiohttp.ClientHttpProxyError):
        reason = f"the proxy answered HTTP {error.status}"
    elif isinstance(error, aiohttp.ClientResponseError):
        reason = "the answer is not valid HTTP"
    elif isinstance(error, aiohttp.ServerDisconnectedError):
        reason = "the host closed the connection without an answer"
    else:
        reason = f"the connection failed ({getattr(cause, 'strerror', None) or type(cause).__name__})"
    return FetchError("network", url, reason)
