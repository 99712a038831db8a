"""Drawing one page: scrolling it, pressing "load more", and answering its requests through the fetcher."""

from __future__ import annotations

import asyncio
import re
from contextlib import suppress
from dataclasses import replace
from time import monotonic
from typing import TYPE_CHECKING

from webominer.fetch.fetcher import Fetcher
from webominer.fetch.responses import FetchError, Response

if TYPE_CHECKING:
    from playwright.async_api import Page, Request, Route

_KEPT_BYTES = 32 * 2**20
_NOT_THE_CATALOGUE = re.compile(r"cart|basket|account|customer|session|consent|analytics|track|collect|recommend")
_UTF8_HTML = "text/html; charset=utf-8"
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
_SCROLL = """() => {
  for (const box of document.querySelectorAll('main, section, div, ul'))
    if (box.scrollHeight > box.clientHeight + 200 && box.clientHeight > 200) box.scrollTop = box.scrollHeight;
  window.scrollTo(0, document.documentElement.scrollHeight);
}"""
# The last such control on the page: earlier ones unfold descriptions and filters. Real links are left to the crawl.
_PRESS_MORE = """words => {
  const controls = 'button, [role=button], a:not([href]), a[href^="#"], a[href^=javascript]';
  const control = [...document.querySelectorAll(controls)]
    .filter(each => each.checkVisibility() && !each.disabled && !each.closest('nav, header, footer, aside'))
    .findLast(each => new RegExp(words, 'i').test(each.innerText.trim()));
  control?.click();
  return Boolean(control);
}"""
_SIZE = "() => [document.getElementsByTagName('*').length, document.documentElement.textContent.length]"

Assets = dict[tuple[str, str], Response]
"""The scripts and styles that earlier tabs fetched, by site and address."""


class Tab:
    def __init__(self, page: Page, response: Response, fetcher: Fetcher, assets: Assets) -> None:
        self._assets = assets
        self._page = page
        self._response = response
        self._fetcher = fetcher
        self._opened = False
        self._waiting = 0
        self._began = self._last_activity = monotonic()
        self._trouble: str | None = None

    async def draw(self) -> Response:
        page = self._page
        await page.context.route("**/*", self._answer)
        await page.context.route_web_socket("**/*", lambda socket: socket.close())
        await page.goto(self._response.url, wait_until="domcontentloaded", timeout=MOST_SECONDS * 1000)
        size = await self._settled_size()
        for _ in range(_ROUNDS):
            await page.evaluate(_SCROLL)
            pressed = await page.evaluate(_PRESS_MORE, _MORE)
            before, size = size, await self._settled_size()
            if size[0] <= before[0] and not (pressed and size[1] > before[1]):
                break
        else:
            self._trouble = f"it was still growing after {_ROUNDS} rounds of scrolling"
        body = (await page.content()).encode(errors="replace")
        return replace(self._response, body=body, headers={"content-type": _UTF8_HTML}, trouble=self._trouble)

    async def _settled_size(self) -> list[int]:
        """Wait until no request is open and the page has stopped changing."""
        size: list[int] = []
        self._last_activity = began = monotonic()
        while self._waiting or monotonic() - self._last_activity < _QUIET_SECONDS:
            if monotonic() - self._began > MOST_SECONDS:
                self._trouble = f"it was still loading after {MOST_SECONDS} s"
                break
            await asyncio.sleep(0.1)
            before, size = size, await self._page.evaluate(_SIZE)
            # A carousel or a clock never stops.
            if size != before and monotonic() - began < 5:
                self._last_activity = monotonic()
        return size or [0, 0]

    async def _answer(self, route: Route) -> None:
        from playwright.async_api import Error

        with suppress(Error, RuntimeError):  # the tab or the fetcher may close while a request is open
            await self._route(route)

    async def _route(self, route: Route) -> None:
        request = route.request
        if not self._opened:
            self._opened = True
            await route.fulfill(body=self._response.body, content_type=_content_type(self._response))
            return
        is_data = request.resource_type in ("xhr", "fetch")
        if not is_data and request.resource_type not in ("script", "stylesheet"):
            await route.abort("aborted")
            return
        is_own = self._fetcher.holds(request.url)
        is_needed = is_own and request.resource_type != "stylesheet" and not _NOT_THE_CATALOGUE.search(request.url)
        # Other hosts' data is waited for only at first: trackers never rest.
        is_awaited = is_needed or not is_data or monotonic() - self._began < 10
        self._waiting += is_awaited
        try:
            answer = await (self._relay(request, paced=True) if is_data else self._asset(request))
            if is_needed and (answer.status >= 500 or answer.status in (403, 429)):
                self._trouble = f"its request for {request.url} got HTTP {answer.status}"
            kept = {name: value for name, value in answer.headers.items() if name not in _DROPPED_HEADERS}
            await route.fulfill(status=answer.status, headers=kept, body=answer.body)
        except FetchError as error:
            if is_needed:
                self._trouble = f"its request failed for {error}"
            await route.abort()
        finally:
            self._waiting -= is_awaited
            self._last_activity = monotonic() if is_awaited else self._last_activity

    async def _asset(self, request: Request) -> Response:
        key = self._fetcher.site.key, request.url
        answer = self._assets.pop(key, None) or await self._relay(request, paced=False)
        if answer.status == 200:
            self._assets[key] = answer
        while sum(len(kept.body) for kept in self._assets.values()) > _KEPT_BYTES:
            del self._assets[next(iter(self._assets))]
        return answer

    async def _relay(self, request: Request, paced: bool) -> Response:
        headers = {name: value for name, value in request.headers.items() if name != "accept-encoding"}
        return await self._fetcher.relay(request.url, headers, request.method, request.post_data_buffer, paced)


def _content_type(response: Response) -> str:
    try:
        response.body.decode()
    except UnicodeDecodeError:
        return response.headers.get("content-type", "text/html")
    return _UTF8_HTML
