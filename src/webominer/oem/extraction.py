"""Algorithm 1: a queue of addresses, each page scanned by the rules of its type."""

import asyncio
import os
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from webominer.api.warehouse import Warehouse
from webominer.errors import LimitError, UsageError, WebominerError
from webominer.fetch import FetchError, FetchSettings
from webominer.fetch.credentials import hide_keys, require_one_site
from webominer.fetch.event_loop import run_blocking
from webominer.oem.checkpoints import Checkpoints
from webominer.oem.linking import Visit, link_pages, links
from webominer.oem.model import Graph
from webominer.oem.queries import path_text
from webominer.oem.scanning import Scan, scan
from webominer.oem.sites import Folder, LiveSite, live_sites
from webominer.oem.specification import Specification
from webominer.oem.storage import loss_in_replacing, save
from webominer.output.rows import Rows
from webominer.patterns.data_files import FilePath
from webominer.patterns.results import require_positive

_PAGES_AT_ONCE = 4
_WHOLE_HOST_FAULTS = ("robots_unreachable", "bot_check", "busy")


@dataclass
class Extraction:
    graph: Graph
    rules: Rows
    """For each rule: on how many of its type's pages it matched, and how many values it gave."""
    pages: int
    resumed: int = 0
    """Of the pages, those that an interrupted run had read."""
    unvisited: int = 0
    """Addresses still queued when `max_pages` was reached."""
    dead_links: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


def extract(
    specification: Specification | FilePath,
    sources: FilePath | Iterable[FilePath],
    *,
    url: str | None = None,
    start: str | None = None,
    max_pages: int | None = None,
    warehouse: Warehouse | None = None,
    name: str | None = None,
    restart: bool = False,
    replace: bool | Callable[[str], bool] = False,
    progress: Callable[[int, int], None] | None = None,
    **fetching: Any,
) -> Extraction:
    """Follow a specification through sites, folders or files.

    `url` is the address that a folder stands for, and `start` the path of its first page.
    With a `warehouse`, the graph is stored there as `name`, and a run that was interrupted resumes.
    A stored graph is replaced by a newer reading of the same pages. Anything else needs `replace`, which may also be a
    function that is told what would be lost, and says whether to go on.
    `progress` is told the pages read and queued. Other keywords, such as `delay`, are `FetchSettings`.
    """
    require_positive(max_pages=max_pages)
    if not isinstance(specification, Specification):
        specification = Specification.read(specification)
    places = [str(sources)] if isinstance(sources, str | os.PathLike) else list(map(str, sources))
    if not places:
        raise UsageError("give a site's address, a folder or a file to start from")
    if (url or start) and any("://" in place for place in places):
        raise UsageError("--url and --start are for a folder; a site starts at the address given")
    require_one_site((place for place in places if "://" in place), fetching)
    settings = FetchSettings(**fetching)
    run = _Run(specification, max_pages, progress)
    if warehouse is None:
        return run_blocking(run.over(places, url, start, settings))
    name = name or Path(specification.name).stem
    named = [hide_keys(place)[0] if "://" in place else os.path.abspath(place) for place in places]
    run.checkpoints = Checkpoints(warehouse, name, [specification.text, [url, start], named], restart)
    try:
        extraction = run_blocking(run.over(places, url, start, settings))
    finally:
        run.checkpoints.flush()
    is_whole = not (extraction.failures or extraction.unvisited)
    loss = None if replace is True else loss_in_replacing(warehouse, name, extraction.graph, is_whole)
    is_refused = bool(loss and not (callable(replace) and replace(loss)))
    if not is_refused:
        save(warehouse, name, extraction.graph, pages=extraction.pages)
    # The next run may use these pages once. After that the same command starts afresh, so nothing stays stale.
    if not (extraction.failures or is_refused) or extraction.resumed:
        run.checkpoints.clear()
    if is_refused:
        advice = "".join(f" ({failure})" for failure in extraction.failures[:1])
        raise WebominerError(f"{loss}{advice}. The stored objects were kept; give another --name, or --replace")
    return extraction


class _Run:
    def __init__(
        self, specification: Specification, max_pages: int | None, progress: Callable[[int, int], None] | None
    ) -> None:
        self.specification, self.max_pages, self.progress = specification, max_pages, progress
        self.keep_comments = any(rule.pattern and rule.pattern.mentions_comment for *_, rule in specification._walk())
        self.checkpoints: Checkpoints | None = None
        self.scans: dict[Visit, Scan] = {}
        self.errors: dict[Visit, WebominerError] = {}
        self.read = self.resumed = 0

    async def over(self, places: list[str], url: str | None, start: str | None, settings: FetchSettings) -> Extraction:
        first_type = self.specification.page_types[0]
        has_links = any(rule.page_type for *_, rule in self.specification._walk())
        async with AsyncExitStack() as stack:
            live = await live_sites([place for place in places if "://" in place], settings, stack)
            sites = [live.get(place) or Folder(place, url, start, has_links) for place in places]
            starts = {(first, first_type): site for site in sites for first in site.starts}
            if len(starts) < sum(len(site.starts) for site in sites):
                raise UsageError("two sources have a page of one name: give a folder that holds both")
            unvisited = await self._work_off(deque(starts.items()))
        if not self.scans:
            raise next(iter(self.errors.values()))
        dead = {v for v, e in self.errors.items() if isinstance(e, FetchError) and e.kind == "missing"} - starts.keys()
        pages = {(found.url, page_type): found for (_, page_type), found in self.scans.items()}
        return Extraction(
            link_pages(list(starts), self.scans),
            _rule_counts(self.specification, pages),
            len(pages),
            self.resumed,
            unvisited,
            sorted(address for address, _ in dead),
            [str(error) for visit, error in self.errors.items() if visit not in dead],
        )

    async def _work_off(self, queue: deque[tuple[Visit, LiveSite | Folder]]) -> int:
        seen = {visit for visit, _ in queue}
        while queue and self.read != self.max_pages:
            room = self.max_pages - self.read if self.max_pages else _PAGES_AT_ONCE
            batch = [queue.popleft() for _ in range(min(len(queue), room, _PAGES_AT_ONCE))]
            await asyncio.gather(*(self._visit(*entry) for entry in batch))
            await asyncio.sleep(0)  # a folder never waits, and Ctrl-C needs a turn
            for visit, site in batch:
                error = self.errors.get(visit)
                if isinstance(error, FetchError) and error.kind in _WHOLE_HOST_FAULTS:
                    raise error
                if visit in self.scans:
                    self.read += 1
                    seen.add((self.scans[visit].url, visit[1]))
                    self.scans.setdefault((self.scans[visit].url, visit[1]), self.scans[visit])
                    for link in links(self.scans[visit].entries):
                        if link not in seen and site.holds(link[0]):
                            seen.add(link)
                            queue.append((link, site))
            if self.progress:
                self.progress(self.read, len(queue))
        return len(queue)

    async def _visit(self, visit: Visit, site: LiveSite | Folder) -> None:
        if visit in self.scans:  # another address has redirected here
            return
        if self.checkpoints and visit in self.checkpoints.scans:
            self.scans[visit] = self.checkpoints.scans[visit]
            self.resumed += 1
            return
        try:
            url, html = await site.get(visit[0])
            self.scans[visit] = scan(html, url, self.specification._pages[visit[1]], self.keep_comments)
        except FetchError as error:
            self.errors[visit] = error
        except LimitError as error:
            self.errors[visit] = LimitError(f"{visit[0]}: {error}")
        else:
            if self.checkpoints:
                self.checkpoints.add(visit, self.scans[visit])


def _rule_counts(specification: Specification, pages: dict[Visit, Scan]) -> Rows:
    rows = []
    for page_type, labels, rule in specification._walk():
        scans, line = [found for (_, own), found in pages.items() if own == page_type], str(rule.line)
        unreadable = sum(found.unreadable.get(line, 0) for found in scans)
        early = sum(bool(found.out_of_order.get(line)) and not found.values.get(line) for found in scans)
        notes = [f"{unreadable} values are no {rule.type}, and were kept as strings"] if unreadable else []
        notes += [f"on {early} pages it matches only before the rule above it: move it up"] if early else []
        rows.append(
            {
                "page_type": page_type,
                "line": rule.line,
                "label": path_text(labels) or None,
                "matched": sum(bool(found.values.get(line)) for found in scans),
                "pages": len(scans),
                "values": sum(found.values.get(line, 0) for found in scans),
                "note": "; ".join(notes) or None,
            }
        )
    return Rows(rows)
