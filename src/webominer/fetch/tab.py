"""Drawing one page: scrolling it, pressing "load more", and answering its requests through the fetcher."""

import asyncio
import json
import re
from contextlib import suppress
from dataclasses import replace
from importlib.resources import files
from time import monotonic
from typing import Any

from playwright.async_api import Error, Page, Request, Route

from webominer.fetch.fetcher import Fetcher
from webominer.fetch.responses import FetchError, Response, snapshot_of, status_in_words
from webominer.fetch.sites import resolve
from webominer.page.dom import parse

_KEPT_BYTES = 32 * 2**20
_NOT_THE_CATALOGUE = re.compile(
    r"(?<![a-z])(?:(?:mini)?cart|basket|account|customer|session|wishlist|consent|analytics|track(?:ing)?|collect"
    r"|beacon|telemetry|metrics|pixel|recommend(?:ations?)?)(?![a-z])"
)
_ROUNDS = 200
MOST_SECONDS = 600
_QUIET_SECONDS = 0.5
_DROPPED_HEADERS = ("content-encoding", "content-length", "transfer-encoding", "set-cookie", "etag", "last-modified")
_MORE = (
    r"^(load|show|view|see)\s.{0,12}more|^more (products|items|results)|^(mehr|weitere)\b.{0,20}(laden|anzeigen)|"
    r"^(voir|afficher|charger) plus|^(ver|cargar|mostrar|carregar) m(á|ai)s|^(mostra|carica) (altr|di più)|"
    r"^(meer (laden|tonen)|(toon|laad) meer)|^(pokaż|załaduj) więcej|^(visa|ladda|vis) (fler|mer)|"
    r"^(показать|загрузить) (ещ|больше)|^daha fazla|もっと見る|加载更多|더\s?보기"
)
_SCRIPTS = files(__package__).joinpath("page_scripts.js").read_text(encoding="utf-8").strip()
_RELATIVE_IMPORT = re.compile(rb"""\b(?:from|import)\s*["']\.{0,2}/|\bimport\.meta\b""")


class Tab:
    def __init__(self, page: Page, response: Response, fetcher: Fetcher, assets: dict[str, Response]) -> None:
        """`assets` are the scripts and styles that earlier tabs fetched."""
        self._assets = assets
        self._page = page
        self._response = response
        self._fetcher = fetcher
        self._opened = False
        self._waiting = 0
        self._began = self._last_activity = monotonic()
        self._trouble = response.trouble

    async def draw(self) -> Response:
        page = self._page
        await page.context.route("**/*", self._answer)
        await page.context.route_web_socket("**/*", lambda socket: socket.close())
        await self._share_cookies(self._response.url)
        await page.goto(self._response.url, wait_until="domcontentloaded", timeout=MOST_SECONDS * 1000)
        size = await self._settled_size()
        for _ in range(_ROUNDS):
            await self._call("scroll")
            pressed = await self._call("pressMore", _MORE)
            before, size = size, await self._settled_size()
            if size[0] <= before[0] and not (pressed and size[1] > before[1]):
                break
        else:
            self._trouble = f"it was still growing after {_ROUNDS} rounds of scrolling"
        body = (await self._call("htmlWithShadows") or await page.content()).encode(errors="replace")
        headers = {"content-type": "text/html; charset=utf-8", "link": self._response.headers.get("link", "")}
        return replace(self._response, body=body, headers=headers, trouble=self._trouble)

    async def _call(self, name: str, argument: str | None = None) -> Any:
        return await self._page.evaluate(f"argument => ({_SCRIPTS}).{name}(argument)", argument)

    async def _share_cookies(self, url: str) -> None:
        """Scripts read tokens from the server's cookies. The user's own cookies stay hidden from them."""
        for name, value in self._fetcher.transport.script_cookies(url).items():
            with suppress(Error):  # a cookie that no browser would take
                await self._page.context.add_cookies([{"name": name, "value": value, "url": resolve(url, "/")}])

    async def _settled_size(self) -> list[int]:
        """Wait until no request is open and the page has stopped changing."""
        size: list[int] = []
        self._last_activity = began = monotonic()
        while self._waiting or monotonic() - self._last_activity < _QUIET_SECONDS:
            if monotonic() - self._began > MOST_SECONDS:
                self._trouble = f"it was still loading after {MOST_SECONDS} s"
                break
            await asyncio.sleep(0.1)
            before, size = size, await self._call("size")
            # A carousel or a clock never stops.
            if size != before and monotonic() - began < 5:
                self._last_activity = monotonic()
        return size or [0, 0]

    async def _answer(self, route: Route) -> None:
        with suppress(Error, RuntimeError):  # the tab or the fetcher may close while a request is open
            await self._route(route)

    async def _route(self, route: Route) -> None:
        request = route.request
        if not self._opened:
            self._opened = True
            page = snapshot_of(self._response)
            charset = page.charset or parse(page.body).encoding or "utf-8"  # as when the page is not drawn
            await route.fulfill(body=page.body, content_type=f"text/html; charset={charset}")
            return
        is_data = request.resource_type in ("xhr", "fetch")
        if not is_data and request.resource_type not in ("script", "stylesheet"):
            await route.abort("aborted")
            return
        is_own = self._fetcher.holds(request.url)
        name = request.url.partition("?")[0]  # a query may hold a token, and messages are stored
        is_needed = (is_data or (is_own and request.resource_type == "script")) and not _NOT_THE_CATALOGUE.search(name)
        # Other hosts' data is waited for only at first: trackers never rest.
        is_awaited = (is_needed and is_own) or not is_data or monotonic() - self._began < 10
        self._waiting += is_awaited
        try:
            answer = await (self._relay(request, paced=True) if is_data else self._asset(request))
            # Many pages name a script that does not exist, but missing data means missing products.
            if is_needed and answer.status >= 400 and (is_data or answer.status not in (404, 410)):
                self._trouble = f"its request for {name} got {status_in_words(answer.status)}"
            if "set-cookie" in answer.headers:
                await self._share_cookies(answer.url)
            kept = {name: value for name, value in answer.headers.items() if name not in _DROPPED_HEADERS}
            await route.fulfill(status=answer.status, headers=kept, body=_body_for(request, answer))
        except FetchError as error:
            # Another host that may never be asked cannot make today's page differ from yesterday's.
            if is_needed and (is_own or error.kind not in ("off_site", "robots", "private_address")):
                self._trouble = f"its request for {name} failed: {error.reason}"
            await route.abort()
        finally:
            self._waiting -= is_awaited
            self._last_activity = monotonic() if is_awaited else self._last_activity

    async def _asset(self, request: Request) -> Response:
        key = f"{self._fetcher.origin} {request.url}"
        answer = self._assets.pop(key, None) or await self._relay(request, paced=False)
        if answer.status == 200:
            self._assets[key] = answer
        while sum(len(kept.body) for kept in self._assets.values()) > _KEPT_BYTES:
            del self._assets[next(iter(self._assets))]
        return answer

    async def _relay(self, request: Request, paced: bool) -> Response:
        headers = {name: value for name, value in request.headers.items() if name != "accept-encoding"}
        if cookies := await self._page.context.cookies(request.url):
            headers["cookie"] = "; ".join(f"{cookie['name']}={cookie['value']}" for cookie in cookies)
        data = request.post_data_buffer
        return await self._fetcher.request(request.url, headers, request.method, data, asset=True, paced=paced)


def _body_for(request: Request, answer: Response) -> bytes:
    """The browser never sees a redirect. So a module that has moved is replaced by one that imports it from there."""
    if request.resource_type != "script" or answer.url == request.url or not _RELATIVE_IMPORT.search(answer.body):
        return answer.body
    url = json.dumps(answer.url)
    return f"export * from {url}; import * as moved from {url}; export default moved.default;".encode()
