"""The polite fetcher: every request for a site's pages goes through it."""

import asyncio
import warnings
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Self

from yarl import URL

from webominer import addresses
from webominer.fetch.credentials import public_headers, same_origin
from webominer.fetch.event_loop import run_blocking
from webominer.fetch.pacing import Pace
from webominer.fetch.responses import BOT_CHECK, FetchError, Response, status_in_words
from webominer.fetch.robots import ROBOTS_BYTES, Robots
from webominer.fetch.settings import FetchSettings
from webominer.fetch.sites import Site, parse_address, resolve, start_address
from webominer.fetch.transport import Request, Transport

_REDIRECTS = frozenset((301, 302, 303, 307, 308))
_WORTH_RETRYING = frozenset((408, 425, 429, 500, 502, 503, 504, 520, 521, 522, 523, 524))
_VALIDATORS = {"etag": "if-none-match", "last-modified": "if-modified-since"}
_TIMEOUTS_IN_A_ROW = 6


class Fetcher:
    """Fetches the pages of the site that `url` is on. Use it in `async with`.

    The private headers and the cookies of `settings` are sent to the origin of `url` alone.
    """

    def __init__(self, url: str, settings: FetchSettings | None = None, *, public: bool | None = None) -> None:
        self.settings = settings or FetchSettings()
        self.requests = 0
        self.origin = URL(start_address(url)).origin()
        self._public = public
        self._paces = defaultdict[str, Pace](lambda: Pace(self.settings.delay))
        self._robots: dict[URL, Robots] = {}
        self._reading_robots = asyncio.Lock()
        self._closed_hosts: dict[str, str] = {}
        self._timeouts = Counter[str]()

    async def __aenter__(self) -> Self:
        proxy_host = URL(self.settings.proxy).raw_host if self.settings.proxy else None
        self.site = Site(self.origin, public=self._public, proxy_host=proxy_host)
        self.transport = Transport(self.origin, self.site, self.settings)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.transport.close()

    @property
    def delay(self) -> float:
        """Between requests to the site, with what its robots.txt has asked for."""
        return self._paces[self.site.key].delay

    @property
    def warnings(self) -> list[str]:
        denied = [
            f"your headers and cookies are for {self.origin} and were not sent to {origin}; "
            "if that address needs them, give it as the shop's address"
            for origin in sorted(self.transport.denied_origins)
        ]
        cut = (origin for origin, rules in self._robots.items() if rules.is_cut)
        return [*denied, *(f"only the first 1 MB of {origin}/robots.txt was read" for origin in cut)]

    def warn(self) -> None:
        """For callers that have no report to put the warnings in."""
        for warning in self.warnings:
            warnings.warn(warning, stacklevel=2)

    def holds(self, url: str) -> bool:
        """Whether the address is on the site."""
        address = parse_address(url)
        return address is not None and self.site.holds(address)

    async def get(self, url: str, earlier: Mapping[str, str] | None = None, *, asset: bool = False) -> Response:
        """A 2xx response, or 304 if the headers of an `earlier` one still hold. An asset may be on any public host."""
        headers = {asked: text for name, asked in _VALIDATORS.items() if earlier and (text := earlier.get(name))}
        response = await self.request(url, headers, asset=asset)
        if response.status < 300 or (response.status == 304 and headers):
            return response
        kind = "missing" if response.status in (404, 410) else "status"
        raise FetchError(kind, url, status_in_words(response.status))

    async def robots(self, url: str) -> Robots:
        origin = URL(url).origin()
        async with self._reading_robots:
            if origin not in self._robots or self._robots[origin].stale:
                answer = self.request(
                    f"{origin}/robots.txt", {"accept-encoding": "identity"}, asset=True, is_robots=True
                )
                rules = self._robots[origin] = await Robots.read(answer)
                host = addresses.host(url)
                if rules.delay > max(self.settings.max_wait, self.settings.delay):
                    asked = f"robots.txt asks for {rules.delay:g} s between requests; give that as --delay to go on"
                    self._closed_hosts[host] = asked
                else:
                    self._paces[host].delay = max(self._paces[host].delay, rules.delay)
        return self._robots[origin]

    async def request(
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
        """Follow the redirects, under every guard. Any status is returned."""
        target: str | None = url
        visited: list[URL] = []
        for _ in range(self.settings.max_redirects + 1):
            if target is None:
                raise FetchError("redirects", url, "it redirects to something that is no address")
            address = parse_address(target)
            if address is None or not (self.site.holds(address) or (asset and self.site.public)):
                raise FetchError("off_site", url, f"it leads off the site, to {target}")
            # A second visit is fair: the first may have set a cookie.
            if visited.count(address) == 2:
                raise FetchError("redirects", url, "it redirects in a loop")
            if visited and not same_origin(visited[-1], address):
                headers = public_headers(headers)  # a script's own tokens stay with their origin too
            visited.append(address)
            if not is_robots:
                (await self.robots(str(address))).check(str(address))
            request = Request(address.with_user(None), headers, method, data, ROBOTS_BYTES if is_robots else None)
            response = await self._persist(request, paced)
            if response.status not in _REDIRECTS or "location" not in response.headers:
                return response
            if response.status < 307:
                method, data = "GET", None
            target = resolve(response.url, response.headers["location"].strip())
        raise FetchError("redirects", url, f"it redirects more than {self.settings.max_redirects} times")

    async def _persist(self, request: Request, paced: bool) -> Response:
        """Ask until the answer is final or the retries are spent."""
        url = str(request.url)
        host = addresses.host(url)
        pace = self._paces[host] if paced else Pace(0)
        attempt = 0
        while True:
            backoff = min(self.settings.backoff * 2**attempt, self.settings.max_wait)
            is_last = attempt >= self.settings.retries or request.method != "GET"
            attempt += 1
            try:
                self._check_open(host, url)
                async with pace.turn():
                    self._check_open(host, url)
                    self.requests += 1
                    response = await self.transport.exchange(request)
                    self._heed(response, host, backoff)
            except FetchError as error:
                self._timeouts[host] += error.kind == "timeout"
                if self._timeouts[host] >= _TIMEOUTS_IN_A_ROW:
                    self._closed_hosts[host] = f"the site did not answer {_TIMEOUTS_IN_A_ROW} requests in a row in time"
                # A timeout is costly, so it gets one more try only.
                if is_last or not (error.kind == "network" or (error.kind == "timeout" and attempt == 1)):
                    raise
            else:
                self._timeouts[host] = 0
                if is_last or response.status not in _WORTH_RETRYING:
                    return response
            await asyncio.sleep(backoff)

    def _check_open(self, host: str, url: str) -> None:
        if reason := self._closed_hosts.get(host):
            raise FetchError("busy", url, reason)

    def _heed(self, response: Response, host: str, backoff: float) -> None:
        """Act on a refusal before the next request gets its turn."""
        if not response.url.endswith("/robots.txt") and _is_bot_check(response):
            raise FetchError("bot_check", response.url, BOT_CHECK)
        if response.status in (429, 503):
            wait = response.retry_after or backoff
            if wait > self.settings.max_wait:
                self._closed_hosts[host] = f"the site asks to be left alone for {wait:.0f} s"
                self._check_open(host, response.url)
            self._paces[host].pause(wait)


def _is_bot_check(response: Response) -> bool:
    if response.status not in (202, 403, 405, 429, 503):
        return False
    if {response.headers.get(name) for name in ("cf-mitigated", "x-amzn-waf-action")} & {"challenge", "captcha"}:
        return True
    if "html" not in response.media_type and not response.is_html:
        return False
    from webominer.miner.extraction import extract

    # "202 Accepted" with a blank page or a script is how several firewalls set their challenge.
    failure = extract(response.body[:500_000], response.url).failure
    return failure == "bot_check" or (response.status == 202 and failure is not None)


def fetch(url: str, settings: FetchSettings | None = None) -> Response:
    """Fetch one page politely. It raises `FetchError`, and works inside a running event loop too."""

    async def get() -> Response:
        async with Fetcher(url, settings or FetchSettings(delay=0)) as fetcher:
            try:
                return await fetcher.get(start_address(url))
            finally:
                fetcher.warn()

    return run_blocking(get())
