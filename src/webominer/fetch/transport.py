"""One HTTP exchange, bounded in time and size. No redirect is followed and nothing is retried."""

import asyncio
from collections.abc import Mapping
from datetime import UTC, datetime

import aiohttp
from yarl import URL

from webominer.fetch.responses import FetchError, Response, as_fetch_error
from webominer.fetch.settings import USER_AGENT, FetchSettings
from webominer.fetch.sites import PrivateAddressError, Site
from webominer.formats.compression import CONTENT_ENCODINGS, decode_content, too_large

_HEADERS = {
    "user-agent": USER_AGENT,
    "accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
    "accept-encoding": CONTENT_ENCODINGS,
}


class Transport:
    def __init__(self, site: Site, settings: FetchSettings) -> None:
        self._site = site
        self._settings = settings
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(resolver=site, limit_per_host=6),
            cookie_jar=aiohttp.CookieJar(unsafe=True, quote_cookie=False),
            timeout=aiohttp.ClientTimeout(),
            auto_decompress=False,
            max_line_size=65536,
            max_field_size=65536,
        )

    async def close(self) -> None:
        await self._session.close()

    async def exchange(
        self, url: URL, headers: Mapping[str, str], method: str = "GET", data: bytes | None = None
    ) -> Response:
        settings = self._settings
        # The user's headers and cookies may be secrets, and are meant for the site alone.
        own = self._site.holds(url)
        chosen = {name.lower(): value for name, value in settings.headers.items()} if own else {}
        try:
            async with asyncio.timeout(settings.timeout):
                await self._site.check(url)
                async with self._session.request(
                    method,
                    url,
                    data=data,
                    headers={**_HEADERS, **headers, **chosen},
                    cookies=dict(settings.cookies) if own else None,
                    proxy=settings.proxy,
                    allow_redirects=False,
                ) as reply:
                    body = bytearray()
                    async for chunk in reply.content.iter_any():
                        body += chunk
                        if len(body) > settings.max_bytes:
                            raise FetchError("too_large", str(url), str(too_large("the answer", settings.max_bytes)))
        except TimeoutError:
            raise FetchError("timeout", str(url), f"no whole answer within {settings.timeout:g} s") from None
        except (aiohttp.ClientError, OSError, ValueError) as error:
            raise _explained(error, str(url)) from error
        received = {name.lower(): value for name, value in reply.headers.items()}
        with as_fetch_error(str(url)):
            content = decode_content(
                bytes(body), received.get("content-encoding", ""), settings.max_bytes, "the answer"
            )
        trouble = "it breaks off before </body>" if _may_be_cut(received, content) else None
        if trouble and "transfer-encoding" not in received and not content.rstrip().endswith(b">"):
            # Its last words may be half a price.
            raise FetchError("network", str(url), "the answer was cut short")
        return Response(str(url), reply.status, received, content, datetime.now(UTC), trouble)


def _may_be_cut(headers: Mapping[str, str], content: bytes) -> bool:
    """With no stated length, a server that dies half-way looks like one that has finished."""
    if "content-length" in headers or "html" not in headers.get("content-type", ""):
        return False
    content = content.lower()
    return b"<body" in content and b"</body" not in content and b"</html" not in content


def _explained(error: Exception, url: str) -> FetchError:
    cause = error.os_error if isinstance(error, aiohttp.ClientConnectorError) else error
    if isinstance(cause, PrivateAddressError):
        return FetchError("private_address", url, str(cause))
    if isinstance(error, aiohttp.ClientPayloadError):
        return FetchError("network", url, "the answer was cut short")
    if isinstance(error, aiohttp.ClientConnectorDNSError):
        return FetchError("network", url, f"no host is named {error.host}")
    if isinstance(cause, ConnectionRefusedError):
        refuser = "the proxy" if isinstance(error, aiohttp.ClientProxyConnectionError) else "the host"
        return FetchError("network", url, f"{refuser} refused the connection")
    if isinstance(error, aiohttp.ClientHttpProxyError):
        return FetchError("network", url, f"the proxy answered {error.status}")
    return FetchError("network", url, str(cause) or type(cause).__name__)
