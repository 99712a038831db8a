"""Where a shop itself files a page: its breadcrumb, else the menu entry that leads to it."""

import re
from collections.abc import Collection
from itertools import groupby
from urllib.parse import parse_qsl, unquote, urlsplit

from sqlalchemy import Connection, select

from webominer import addresses
from webominer.analysis.categories.taxonomy import CategoryPath, taxonomy
from webominer.analysis.words import key
from webominer.warehouse.schema.contents import LIST_TYPES, list_item, page_block
from webominer.warehouse.schema.core import page

_LOCALE = re.compile(r"(?!tv$|pc$)[a-z]{2}(?:[-_][a-z]{2})?", re.IGNORECASE)
_SEARCH_PARAMETER = re.compile(r"[qsk]|_?n?kw|text|query|k?words?|\w*(?:search|keyword|term)\w*", re.IGNORECASE)

Link = tuple[str, str | None]
_Address = tuple[tuple[str, ...], frozenset[tuple[str, str]]]


def trails_of(connection: Connection, page_ids: Collection[int]) -> dict[int, CategoryPath]:
    crumbs = _links(connection, page_ids, "breadcrumb")
    urls = dict(connection.execute(select(page.c.id, page.c.url).where(page.c.id.in_(page_ids))).all())
    trails = {id: _below_home(urls[id] or "", max(lists, key=len)) for id, lists in crumbs.items()}
    others = [id for id in urls if not trails.get(id)]
    for id, menus in _links(connection, others, "navigation").items():
        if urls[id]:
            trails[id] = _menu_trail(urls[id], [link for menu in menus for link in menu])
    return {id: _without_site_words(urls[id] or "", trail) for id, trail in trails.items()}


def folder_words(url: str) -> list[str]:
    """The folders of an address. A home page has none."""
    return [unquote(name) for name in _address(url)[0] if not _LOCALE.fullmatch(name)]


def searched_words(url: str) -> list[str]:
    return sorted(value for name, value in _address(url)[1] if _SEARCH_PARAMETER.fullmatch(name))


def _without_site_words(url: str, trail: CategoryPath) -> CategoryPath:
    """Leave out the words that a visitor searched for, and names that hold the shop's own."""
    searched = set(map(key, searched_words(url)))
    site = max(map(key, addresses.host(url).removeprefix("www.").split(".")[-3:-1] or [""]), key=len)
    return tuple(
        name
        for name in trail
        if key(name) not in searched and (taxonomy().named(name) or len(site) < 5 or site not in key(name))
    )


def _links(connection: Connection, page_ids: Collection[int], list_type: str) -> dict[int, list[list[Link]]]:
    """Each page's lists of one type. Pages share their menus, so each is read once."""
    shown = select(page_block.c.page_id, page_block.c.block_id).where(page_block.c.page_id.in_(page_ids))
    items = connection.execute(
        select(list_item.c.block_id, list_item.c.title, list_item.c.url)
        .where(list_item.c.block_id.in_(shown.with_only_columns(page_block.c.block_id)))
        .where(list_item.c.list_type_id == LIST_TYPES[list_type], list_item.c.title.is_not(None))
        .order_by(list_item.c.block_id, list_item.c.position)
    )
    blocks = {id: [(it.title, it.url) for it in rows] for id, rows in groupby(items, key=lambda it: it.block_id)}
    lists: dict[int, list[list[Link]]] = {}
    for page_id, block_id in connection.execute(shown.order_by(page_block.c.page_id, page_block.c.position)):
        if block_id in blocks:
            lists.setdefault(page_id, []).append(blocks[block_id])
    return lists


def _below_home(url: str, crumbs: list[Link]) -> CategoryPath:
    """A trail starts at the home page, under any name, or at the shop's own name."""
    host = {key(label) for label in url.partition("//")[2].partition("/")[0].split(".")}
    first, target = crumbs[0]
    is_home = key(first.partition(".")[0]) in host or bool(target and _is_home(target) and len(crumbs) > 1)
    return tuple(title for title, _ in crumbs[is_home and not taxonomy().named(first) :])


def _is_home(url: str) -> bool:
    folders, parameters = _address(url)
    return not parameters and all(map(_LOCALE.fullmatch, folders))


def _menu_trail(url: str, links: list[Link]) -> CategoryPath:
    """The entries whose addresses lead down to the page's: /audio, then /audio/speakers for /audio/speakers?page=2."""
    folders, parameters = _address(url)
    entries: dict[_Address, str] = {}
    for title, target in links:
        if target and "#" not in target and (not folders or folders[0] in target):
            above, needed = address = _address(target)
            if not _is_home(target) and folders[: len(above)] == above and needed <= parameters:
                entries.setdefault(address, title)
    # An entry that differs from the page only by lacking its query, such as /index.php, says nothing of it.
    if any(needed for _, needed in entries):
        entries = {address: title for address, title in entries.items() if address[1] or address[0] != folders}
    return tuple(entries[address] for address in sorted(entries, key=lambda it: (len(it[0]), len(it[1]))))


def _address(url: str) -> _Address:
    try:
        parts = urlsplit(url)
    except ValueError:
        return (url,), frozenset()
    folders = [name.removesuffix(".html") for name in parts.path.split("/") if name and not name.startswith("index.")]
    return tuple(folders), frozenset(parse_qsl(parts.query))
