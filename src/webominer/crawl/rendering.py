"""Pages as a browser draws them. The browser has no network of its own: the fetcher makes every request for it."""

from __future__ import annotations

import asyncio
import os
import shutil
from contextlib import suppress
from dataclasses import replace
from importlib.util import find_spec
from time import monotonic
from typing import TYPE_CHECKING

from webominer.crawl.fetcher import Fetcher
from webominer.crawl.responses import FetchError, Response
from webominer.crawl.settings import USER_AGENT
from webominer.errors import WebominerError

if TYPE_CHECKING:
    from playwright.async_api import Browser, Page, Playwright, Route

HOW_TO_INSTALL = "pip install 'webominer[browser]', and install Chromium (or run `playwright install chromium`)"

_UTF8_HTML = "text/html; charset=utf-8"
_ROUNDS = 200
_SECONDS = 600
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


def require_browser() -> None:
    if find_spec("playwright") is None:
        raise WebominerError(f"--render needs a browser: {HOW_TO_INSTALL}")


class Renderer:
    """One Chromium, started when first needed."""

    def __init__(self) -> None:
        self._playwright: Playwright | None = None
        self._browser: Browser | None = None
        self._starting = asyncio.Lock()
        self._tabs = asyncio.Semaphore(3)

    async def close(self) -> None:
        with suppress(Exception):  # Ctrl-C reaches the browser too, and may have ended it
            if self._browser:
                await self._browser.close()
            if self._playwright:
                await self._playwright.stop()

    async def render(self, response: Response, fetcher: Fetcher) -> Response:
        """Draw a fetched page, scrolling and pressing "load more" until it stops growing."""
        from playwright.async_api import Error

        browser = await self._started()
        try:
            async with self._tabs, asyncio.timeout(_SECONDS + 60):
                context = await browser.new_context(
                    user_agent=USER_AGENT, service_workers="block", accept_downloads=False
                )
                try:
                    return await _Tab(await context.new_page(), response, fetcher).draw()
                finally:
                    await context.close()
        except (Error, TimeoutError) as error:
            reason = str(error).partition("\n")[0] or "it took too long"
            raise FetchError("timeout", response.url, f"the browser could not draw it: {reason}") from error

    async def _started(self) -> Browser:
        from playwright.async_api import Error, async_playwright

        async with self._starting:
            if self._browser is None or not self._browser.is_connected():
                found = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
                self._playwright = self._playwright or await async_playwright().start()
                try:
                    self._browser = await self._playwright.chromium.launch(
                        executable_path=os.environ.get("WEBOMINER_CHROMIUM") or next(filter(None, found), None),
                        args=[
                            "--host-resolver-rules=MAP * ~NOTFOUND",
                            "--no-proxy-server",
                            "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
                        ],
                    )
                except Error as error:
                    reason = str(error).partition("\n")[0]
                    raise WebominerError(f"Chromium did not start ({reason}): {HOW_TO_INSTALL}") from error
        return self._browser


class _Tab:
    def __init__(self, page: Page, response: Response, fetcher: Fetcher) -> None:
        self._page = page
        self._response = response
        self._fetcher = fetcher
        self._opened = False
        self._waiting = 0
        self._last_activity = monotonic()
        self._deadline = monotonic() + _SECONDS
        self._trouble: str | None = None

    async def draw(self) -> Response:
        page = self._page
        await page.context.route("**/*", self._answer)
        await page.context.route_web_socket("**/*", lambda socket: socket.close())
        await page.goto(self._response.url, wait_until="domcontentloaded", timeout=_SECONDS * 1000)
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
            if monotonic() > self._deadline:
                self._trouble = f"it was still loading after {_SECONDS} s"
                break
            await asyncio.sleep(0.1)
            before, size = size, await self._page.evaluate(_SIZE)
            # A carousel or a clock never stops.
            if size != before and monotonic() - began < 5:
                self._last_activity = monotonic()
        return size or [0, 0]

    async def _answer(self, route: Route) -> None:
        request = route.request
        if not self._opened:
            self._opened = True
            await route.fulfill(body=self._response.body, content_type=_content_type(self._response))
            return
        is_data = request.resource_type in ("xhr", "fetch")
        if not is_data and request.resource_type not in ("script", "stylesheet"):
            await route.abort("aborted")
            return
        headers = {name: value for name, value in request.headers.items() if name != "accept-encoding"}
        # Only the shop's own data is waited for: trackers never rest.
        is_awaited = self._fetcher.holds(request.url) or not is_data or monotonic() - self._last_activity < 2
        self._waiting += is_awaited
        try:
            answer = await self._fetcher.relay(request.url, headers, request.method, request.post_data_buffer, is_data)
            if is_data and self._fetcher.holds(request.url) and (answer.status >= 500 or answer.status in (403, 429)):
                self._trouble = f"its request for {request.url} got HTTP {answer.status}"
            kept = {name: value for name, value in answer.headers.items() if name not in _DROPPED_HEADERS}
            await route.fulfill(status=answer.status, headers=kept, body=answer.body)
        except FetchError as error:
            if is_data and self._fetcher.holds(request.url):
                self._trouble = f"its request for {error}"
            await route.abort()
        finally:
            self._waiting -= is_awaited
            self._last_activity = monotonic()


def _content_type(response: Response) -> str:
    try:
        response.body.decode()
    except UnicodeDecodeError:
        return response.headers.get("content-type", "text/html")
    return _UTF8_HTML
