"""A page's links, each with what can be told of it unfetched."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from webominer import addresses
from webominer.crawl.discovery.link_priority import Priority, priority
from webominer.fetch.sites import parse_address, resolve
from webominer.page.dom import Document

MOST_LINKS = 10_000
_LINKS = "a[href], area[href], frame[src]"
_MENUS = (
    "nav, header, aside, [role=navigation], [role=menubar], ul[class*=nav i], ul[class*=menu i], "
    "ul[class*=categor i], [id*=menu i]:not(body, html), [id*=nav i]:not(body, html)"
)
_PAGER_TEXT = re.compile(r"\d{1,5}|[<>«»‹›←→….]+")


class Link(NamedTuple):
    url: str
    """As the page wrote it."""
    key: str
    """The same for each sort order and layout of a list."""
    host: str
    shape: str
    priority: Priority
    locale: str
    page_number: int | None
    place: str = "body"
    """One of menu, footer, body, pager and sitemap."""
    is_in_body: bool = False
    """Also true of a link that stands in both the menu and the body."""


@lru_cache(maxsize=5_000)
def describe(url: str) -> Link | None:
    """Cached, since every page of a shop repeats its menu."""
    address = parse_address(url) if len(url) <= 2000 else None
    if address is None or address.user:
        return None
    url = str(address)
    plain = addresses.plain_view(url)
    numbered = addresses.page_number(url)
    return Link(
        url,
        addresses.page_address(plain),
        addresses.host(str(address)),
        addresses.shape(plain),
        priority(plain),
        addresses.locale(url),
        numbered.number if numbered and numbered.is_certain and not numbered.is_offset else None,
    )


def read_links(document: Document, url: str, product_urls: set[str]) -> list[Link]:
    """The links that may be worth following, other than those to the page's products."""
    found: dict[str, Link] = {}
    base = document.select_one("base[href]")
    url = (base is not None and resolve(url, base.attr("href") or "")) or url
    origin = resolve(url, "/") or url
    folder = resolve(url, ".") or url
    for href, place in _hrefs(document):
        # Resolving against as little of the address as is needed lets pages share the cache.
        context = origin if href.startswith(("/", "http:", "https:")) else url if href[0] in "?;" else folder
        target = resolve(context, href)
        link = describe(target) if target and target not in product_urls else None
        if link and link.priority:
            known = found.get(link.key)
            in_body = place == "body" or bool(known and known.is_in_body)
            link = known if known and len(known.url) <= len(link.url) else link
            found[link.key] = Link(*link[:-2], known.place if known and place != "menu" else place, in_body)
    return list(found.values())


def has_too_many_links(document: Document) -> bool:
    return len(document.select(_LINKS)) > MOST_LINKS


def _hrefs(document: Document) -> Iterator[tuple[str, str]]:
    places = {
        anchor: place
        for selector, place in ((_MENUS, "menu"), ("footer, [role=contentinfo], #footer", "footer"))
        for area in document.select(selector)
        for anchor in area.iter_elements("a")
    }
    for element in document.select(_LINKS)[:MOST_LINKS]:
        href = (element.attr("href") or element.attr("src") or "").strip()
        if href and href[0] != "#" and len(href) <= 2000:
            text = element.text.strip()
            yield href, "pager" if len(text) < 6 and _PAGER_TEXT.fullmatch(text) else places.get(element, "body")
    for option in document.select("select option[value]")[:MOST_LINKS]:
        if (value := (option.attr("value") or "").strip()).startswith(("/", "?", "http:", "https:")):
            yield value, "pager" if _PAGER_TEXT.fullmatch(option.text.strip()) else "body"
    refresh = document.select_one("meta[http-equiv=refresh i]")
    if refresh is not None and (
        target := re.search(r"url\s*=\s*['\"]?([^'\"\s]+)", refresh.attr("content") or "", re.I)
    ):
        yield target[1], "menu"
