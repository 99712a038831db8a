"""The page number or offset in a listing's address."""

import re
from typing import NamedTuple
from urllib.parse import unquote

_PAGE_WORD = (
    r"page|pagina|paged|pagenum|pagenumber|pageno|pageindex|seite|strona|strana|sayfa|sida|side|sivu|oldal|trang"
)
_PAGE_KEY = (
    rf"[\w.\[\]-]{{0,30}}?(?:{_PAGE_WORD})(?:[_.-]?(?:n|no|nr|num|number|index|id))?\]?"
    r"|p|pg|pn|pi|pag|pgn|_pgn|cp|pagen_\d+"
)
_OFFSET_KEY = r"(?:\w{0,12}offset|start|startindex|beginindex|startat|limitstart|skip|from|first|no|nao)"
_IN_QUERY = re.compile(rf"[?&;](?:({_PAGE_KEY})|({_OFFSET_KEY}))=(\d{{1,6}})(?=$|[&;/])")
_IN_PATH = re.compile(
    rf"[/_,.-](?:(?:{_PAGE_WORD}|pg)[/_=,-]?|p[_=-]?(?=\d{{1,3}}(?!\d)))(\d{{1,5}})(?=$|[/?;,]|\.[a-z])"
)
_PAGE_SIZE = re.compile(r"per.?page|by.?page|on.?page|(?:items|results|products).?page|(?:pro|par|por).?(?:seite|pag)")


class Place(NamedTuple):
    number: int
    is_offset: bool
    """Whether `number` counts products, not pages."""
    key: str
    """The parameter that holds it; "" in the path. Only numbers under one key can be compared."""


def place_in(address: str | None) -> Place | None:
    address = unquote((address or "")[:2000].partition("#")[0]).lower()
    places = [
        Place(int(found[3]), found[1] is None, found[1] or found[2])
        for found in _IN_QUERY.finditer(address)
        if not _PAGE_SIZE.search(found[1] or "")
    ]
    if not places and (in_path := _IN_PATH.findall(address)):
        return Place(int(in_path[-1]), False, "")
    # Beside `page`, a short key such as `p` is an identifier.
    return min(places, key=lambda place: (place.is_offset, len(place.key) < 4), default=None)


def listing_of(address: str) -> str:
    """What the addresses of one listing's pages share: the path, less its page number and ending."""
    path = re.sub(r"^(?:\w+:)?//[^/?]*|[?#;].*", "", unquote(address[:2000]).lower())
    return re.sub(r"(?:/(?:index|default))?(?:\.[a-z]{3,5})?/*$", "", _IN_PATH.sub("", path), count=1)


def same_page(left: str, right: str | None) -> bool:
    return right is not None and _comparable(left) == _comparable(right)


def _comparable(address: str) -> tuple[str, frozenset[str]]:
    path, _, query = unquote(address.partition("#")[0]).partition("?")
    return re.sub(r"^https?://(?:www\.)?", "", path).rstrip("/"), frozenset(filter(None, query.split("&")))
