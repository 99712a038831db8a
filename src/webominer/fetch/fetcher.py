"""The polite fetcher: every request of the package goes through it."""

import asyncio
from collections.abc import Mapping
from typing import Self
from urllib.parse import urljoin

from yarl import URL

from webominer import addresses
from webominer.fetch.event_loop import run_blocking
from webominer.fetch.pacing import Pace
from webominer.fetch.responses import FetchError, Response
from webominer.fetch.robots import Robots
from webominer.fetch.settings import FetchSettings
from webominer.fetch.sites import Site, parse_address, start_address
from webominer.fetch.transport import Transport

BOT_CHECK = "the site answered with a bot check; ask its owner for access or a product feed"

_REDIRECTS = frozenset((301, 302, 303, 307, 308))
_WORTH_RETRYING = frozenset((408, 425, 429, 500, 502, 503, 504, 520, 521, 522, 523, 524))


class Fetcher:
    """Fetches the pages of the site that `url` is on. Use it in `async with`."""

    def __init__(self, url: str, settings: FetchSettings | None = None, *, public: bool | None = None) -> None:
        self.settings = settings or FetchSettings()
        self.requests = 0
        self._start = URL(start_address(url))
        self._public = public
        self._paces: dict[str, Pace] = {}
        self._robots: dict[URL, Robots] = {}
        self._reading_robots = asyncio.Lock()
        self._closed_hosts: dict[str, FetchError] = {}

    async def __aenter__(self) -> Self:
        proxy_host = URL(self.settings.proxy).raw_host if self.settings.proxy else None
        self.site = Site(self._start, public=self._public, proxy_host=proxy_host)
        self._transport = Transport(self.site, self.settings)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._transport.close()

    @property
    def delay(self) -> float:
        """Between requests to the site, with what its robots.txt has asked for."""
        return self._pace(self._start).delay

    def holds(self, url: str) -> bool:
        """Whether the address is on the site."""
        address = parse_address(url)
        return address is not None and self.site.holds(address)

    async def get(
        self, url: str, *, etag: str | None = None, last_modified: str | None = None, asset: bool = False
    ) -> Response:
        """A 2xx response, or 304 if a validator was given. An asset of a public site may be on another public host."""
        validators = {"if-none-match": etag, "if-modified-since": last_modified}
        headers = {name: value for name, value in validators.items() if value}
        response = await self._follow(url, headers, asset=asset)
        if response.status < 300 or (response.status == 304 and headers):
            return response
        raise FetchError("missing" if response.status in (404, 410) else "status", url, f"HTTP {response.status}")

    async def relay(
        self, url: str, headers: Mapping[str, str], method: str, data: bytes | None, paced: bool
    ) -> Response:
        """Make a request for a browser, under the same guards. Any status is returned."""
        return await self._follow(url, headers, method, data, asset=True, paced=paced)

    async def robots(self, url: str) -> Robots:
        origin = URL(url).origin()
        async with self._reading_robots:
            if origin not in self._robots or self._robots[origin].stale:
                answer = self._follow(f"{origin}/robots.txt", {}, asset=True, is_robots=True)
                rules = self._robots[origin] = await Robots.read(answer)
                pace = self._pace(origin)
                pace.delay = max(pace.delay, rules.delay)
                if rules.delay > max(self.settings.max_wait, self.settings.delay):
                    asked = f"robots.txt asks for {rules.delay:g} s between requests; give that as --delay to go on"
                    self._closed_hosts[addresses.host(str(origin))] = FetchError("busy", url, asked)
        return self._robots[origin]

    async def _follow(
        self,
        url: str,
        headers: Mapping[str, str],
        method: str = "GET",
        data: bytes | None = None,
        *,
        asset: bool,
        is_robots: bool = False,
        paced: bool = True,
    ) -> Response:
        target, visited = url, list[URL]()
        for _ in range(self.settings.max_redirects + 1):
            address = parse_address(target)
            if address is None or not (self.site.holds(address) or (asset and self.site.public)):
                raise FetchError("off_site", url, f"it leads off the site, to {target}")
            # A second visit is fair: the first may have set a cookie.
            if visited.count(address) == 2:
                raise FetchError("redirects", url, "it redirects in a loop")
            visited.append(address)
            if not is_robots:
                (await self.robots(str(address))).check(str(address))
            response = await self._persist(address.with_user(None), headers, method, data, paced)
            if response.status not in _REDIRECTS or "location" not in response.headers:
                return response
            if response.status < 307:
                method, data = "GET", None
            try:
                target = urljoin(response.url, response.headers["location"].strip())
            except ValueError:
                raise FetchError("redirects", url, "it redirects to something that is no address") from None
        raise FetchError("redirects", url, f"it redirects more than {self.settings.max_redirects} times")

    async def _persist(
        self, url: URL, headers: Mapping[str, str], method: str, data: bytes | None, paced: bool
    ) -> Response:
        """Ask until the answer is final or the retries are spent."""
        pace = self._pace(url) if paced else Pace(0)
        attempt = 0
        while True:
            backoff = min(self.settings.backoff * 2**attempt, self.settings.max_wait)
            is_last = attempt >= self.settings.retries or method != "GET"
            attempt += 1
            try:
                async with pace.turn():
                    if closed := self._closed_hosts.get(addresses.host(str(url))):
                        raise FetchError(closed.kind, str(url), closed.reason)
                    self.requests += 1
                    response = await self._transport.exchange(url, headers, method, data)
                    self._heed(response, url, backoff)
            except FetchError as error:
                # A timeout is dear, so it gets one more try only.
                if is_last or not (error.kind == "network" or (error.kind == "timeout" and attempt == 1)):
                    raise
            else:
                if is_last or response.status not in _WORTH_RETRYING:
                    return response
            await asyncio.sleep(backoff)

    def _heed(self, response: Response, url: URL, backoff: float) -> None:
        """Act on a refusal before the next request gets its turn."""
        if response.status in (403, 429, 503) and url.path != "/robots.txt" and _is_bot_check(response):
            raise FetchError("bot_check", response.url, BOT_CHECK)
        if response.status in (429, 503):
            wait = response.retry_after or backoff
            if wait > self.settings.max_wait:
                refusal = FetchError("busy", response.url, f"the site asks to be left alone for {wait:.0f} s")
                self._closed_hosts[addresses.host(str(url))] = refusal
                raise refusal
            self._pace(url).pause(wait)

    def _pace(self, url: URL) -> Pace:
        key = addresses.host(str(url))
        if key not in self._paces:
            self._paces[key] = Pace(self.settings.delay)
        return self._paces[key]


def _is_bot_check(response: Response) -> bool:
    from webominer.miner.extraction import extract

    if response.headers.get("cf-mitigated") == "challenge":
        return True
    return response.is_html and extract(response.body[:500_000], response.url).failure == "bot_check"


def fetch(url: str, settings: FetchSettings | None = None) -> Response:
    """Fetch one page politely. It raises `FetchError`, and works inside a running event loop too."""

    async def get() -> Response:
        async with Fetcher(url, settings or FetchSettings(delay=0)) as fetcher:
            return await fetcher.get(start_address(url))

    return run_blocking(get())
