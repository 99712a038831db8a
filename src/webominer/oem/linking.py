"""From the scans of pages to one graph."""

from collections.abc import Iterator, Mapping
from typing import Any

from webominer.oem.model import COMPLEX, Graph, Object
from webominer.oem.scanning import Scan
from webominer.patterns.documents import check_depth

Visit = tuple[str, str]
"""An address and a page type."""

PAGE = "Page"


def links(entries: list[Any]) -> Iterator[Visit]:
    for _, kind, value, page_type in entries:
        if kind == COMPLEX:
            yield from links(value)
        elif page_type:
            yield _visit(value, page_type)


def _visit(url: str, page_type: str) -> Visit:
    return url.partition("#")[0], page_type


def link_pages(starts: list[Visit], scans: Mapping[Visit, Scan]) -> Graph:
    """A single start page is the root; several are its children. A link to a page that was not read stays a URL."""
    linker = _Linker(scans)
    pages = list(dict.fromkeys(linker.page(start) for start in starts if start in scans))
    for page, visit in linker.unfilled:
        linker.fill(page, scans[visit].entries, {(scans[visit].url, visit[1])})
    return Graph(pages[0] if len(starts) == 1 else Object(edges=[(PAGE, page) for page in pages]))


class _Linker:
    def __init__(self, scans: Mapping[Visit, Scan]) -> None:
        self.scans = scans
        self.pages: dict[Visit, Object] = {}
        self.addresses: set[str] = set()
        self.unfilled: list[tuple[Object, Visit]] = []

    def page(self, visit: Visit) -> Object:
        """Addresses that redirect to one page share its object."""
        url, page_type = final = self._final(visit)
        if final not in self.pages:
            suffix = f"#{'-'.join(filter(str.isalnum, page_type.split())) or len(self.pages)}"
            self.pages[final] = Object(address=url + suffix if url in self.addresses else url)
            self.addresses.add(url)
            self.unfilled.append((self.pages[final], visit))
        return self.pages[final]

    def fill(self, parent: Object, entries: list[Any], enclosing: set[Visit], depth: int = 1) -> Object:
        """A link with no label pours its page into `parent`, unless that page is there or around it already."""
        parts, merged = [entries], enclosing
        check_depth(depth)
        linked: set[tuple[str, object]] = set()
        for part in parts:
            for label, kind, value, page_type in part:
                target = _visit(value, page_type) if page_type else None
                if kind == COMPLEX:
                    parent.edges.append((label, self.fill(Object(), value, merged, depth + 1)))
                elif target is None:
                    parent.edges.append((label, Object(kind, value)))
                elif label is None:
                    if target in self.scans and self._final(target) not in merged:
                        merged = {*merged} if merged is enclosing else merged
                        merged.add(self._final(target))
                        parts.append(self.scans[target].entries)
                elif (edge := (label, self._final(target))) not in linked:
                    linked.add(edge)
                    parent.edges.append((label, self.page(target) if target in self.scans else Object(kind, value)))
        return parent

    def _final(self, visit: Visit) -> Visit:
        return (self.scans[visit].url, visit[1]) if visit in self.scans else visit
