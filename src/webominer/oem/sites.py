"""Where Algorithm 1 gets its pages: a live site, or a folder that stands in for one."""

from contextlib import AsyncExitStack
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

from yarl import URL

from webominer import limits
from webominer.errors import UsageError, WebominerError
from webominer.fetch import Fetcher, FetchError, FetchSettings
from webominer.fetch.credentials import hide_keys
from webominer.fetch.sites import start_address
from webominer.oem.scanning import absolute

_PAGE_SUFFIXES = (".html", ".htm", ".xhtml", ".shtml")


class LiveSite(NamedTuple):
    starts: list[str]
    fetcher: Fetcher

    def holds(self, url: str) -> bool:
        return self.fetcher.holds(url)

    async def get(self, url: str) -> tuple[str, bytes | str]:
        """The page's final address and its HTML; else a `FetchError`."""
        response = await self.fetcher.get(url)
        return response.url, response.html


async def live_sites(sources: list[str], settings: FetchSettings, stack: AsyncExitStack) -> dict[str, LiveSite]:
    """The addresses of one origin share a fetcher, so that its delay holds. Only that fetcher knows their keys."""
    hidden = {source: hide_keys(absolute(start_address(source), "") or source) for source in sources}
    keys: dict[URL, dict[str, str]] = {}
    for url, own_keys in hidden.values():
        keys.setdefault(URL(url).origin(), {}).update(own_keys)
    fetchers = {
        origin: await stack.enter_async_context(Fetcher(str(origin), replace(settings, _address_keys=keys[origin])))
        for origin in keys
    }
    for fetcher in fetchers.values():
        stack.callback(fetcher.warn)
    return {source: LiveSite([url], fetchers[URL(url).origin()]) for source, (url, _) in hidden.items()}


class Folder:
    """The folder is the site's top: `/a.html` is its own file, and no link leads out of it."""

    def __init__(self, source: str, url: str | None, start: str | None, has_links: bool) -> None:
        """`url` is the address that the folder stands for, and `start` the first page's path within it."""
        if not (path := Path(source).resolve()).exists():
            raise WebominerError(f"there is no file or folder {source}; a site's address starts with https://")
        self._top = path if path.is_dir() else path.parent
        self._base = absolute(url or "file:///", "") or ""
        if "://" not in self._base:
            raise UsageError(f"--url is the address that the folder stands for, such as https://example.org, not {url}")
        self._base += "" if self._base.endswith("/") else "/"
        if start:
            files = [(self._top / start.lstrip("/")).resolve()]
            if not (files[0].is_relative_to(self._top) and files[0].exists()):
                raise UsageError(f"{self._top} has no page {start}")
        elif path.is_file():
            files = [path]
        elif has_links and (path / "index.html").is_file():
            files = [path / "index.html"]
        else:
            files = sorted(file for file in path.rglob("*") if file.suffix.lower() in _PAGE_SUFFIXES and file.is_file())
        if not files:
            raise WebominerError(f"{path} holds no HTML file")
        self.starts = list(map(self._address, files))

    def holds(self, url: str) -> bool:
        return url.startswith(self._base)

    async def get(self, url: str) -> tuple[str, bytes | str]:
        name = unquote(url.removeprefix(self._base))
        path, _, query = name.partition("?")
        # The names that mirroring tools give. A query is never dropped: the bare page is another page.
        names = [name, f"{name}.html", f"{name}/index.html", *([f"{path}/index.html?{query}"] if query else [])]
        try:
            for file in ((self._top / name.lstrip("/")).resolve() for name in names):
                if file.is_relative_to(self._top) and file.is_file():
                    with file.open("rb") as opened:
                        return self._address(file), opened.read(min(file.stat().st_size, limits.PAGE_BYTES + 1))
        except PermissionError as error:
            raise FetchError("status", url, "the file may not be read") from error
        except (OSError, ValueError, RuntimeError):
            pass  # a name that no file can have
        raise FetchError("missing", url, "there is no such file")

    def _address(self, file: Path) -> str:
        return self._base + quote(file.relative_to(self._top).as_posix(), safe="/+=&,;:@~()!", errors="replace")
