"""Pages as a browser draws them. The browser has no network of its own: the fetcher makes every request for it."""

from __future__ import annotations

import asyncio
import os
import shutil
from contextlib import suppress
from importlib.util import find_spec
from typing import TYPE_CHECKING

from webominer.errors import WebominerError
from webominer.fetch.fetcher import Fetcher
from webominer.fetch.responses import FetchError, Response
from webominer.fetch.settings import USER_AGENT

if TYPE_CHECKING:
    from playwright.async_api import Browser, Playwright

HOW_TO_INSTALL = "pip install 'webominer[browser]', and install Chromium (or run `playwright install chromium`)"


def require_browser() -> None:
    if find_spec("playwright") is None:
        raise WebominerError(f"--render needs a browser: {HOW_TO_INSTALL}")


class Renderer:
    """One Chromium, started when first needed."""

    def __init__(self) -> None:
        self._playwright: Playwright | None = None
        self._browser: Browser | None = None
        self._starting = asyncio.Lock()
        self._assets: dict[str, Response] = {}
        self._tabs = asyncio.Semaphore(3)

    async def aclose(self) -> None:
        with suppress(Exception):  # Ctrl-C reaches the browser too, and may have ended it
            if self._browser:
                await self._browser.close()
            if self._playwright:
                await self._playwright.stop()

    async def render(self, response: Response, fetcher: Fetcher) -> Response:
        """Draw a fetched page, scrolling and pressing "load more" until it stops growing."""
        from playwright.async_api import Error

        from webominer.fetch.tab import MOST_SECONDS, Tab

        browser = await self._started()
        try:
            async with (
                self._tabs,
                asyncio.timeout(MOST_SECONDS + 60),
                await browser.new_context(
                    user_agent=USER_AGENT, service_workers="block", accept_downloads=False
                ) as context,
            ):
                return await Tab(await context.new_page(), response, fetcher, self._assets).draw()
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
