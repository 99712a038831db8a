"""Where in its listing a page stands: by a page number, an offset or a cursor."""

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from webominer.addresses.parts import split

_WORD = r"page|paged|pagina|seite|strona|stranka|strana|sayfa|sida|side|sivu|oldal|trang|pg"
_NUMBERED = rf"(?:{_WORD})(?:[_.\[-]?(?:n|no|nr|num|number|index)|id)?\]?"
_PAGE_KEY = re.compile(rf"(?:.*[_.\[-]|cur(?:rent)?|products?)?{_NUMBERED}|pagen_\d+|_?pgn|pag")
_OFFSET_KEY = re.compile(r"\w{0,12}offset|start(?:_?index|at)?|begin_?index|limitstart|skip|nao")
_DOUBTFUL_PAGE_KEY = re.compile(rf".{{0,30}}{_NUMBERED}|page_id|p|pn|pi|cp")
_DOUBTFUL_OFFSET_KEYS = ("from", "first", "no")
_PAGE_SIZE = re.compile(r"per.?page|by.?page|on.?page|(?:items|results|products).?page|(?:pro|par|por).?(?:seite|pag)")
_CURSOR_KEY = re.compile(
    r"\w*(?:cursor|continuation|bookmark)\w*|(?:start(?:ing)?|search)?_?after|marker|(?:page|next)\w*(?:token|info)"
)
_IN_QUERY = re.compile(r"[?&;]([^=&;?/]{1,60})=(\d{1,6})(?=$|[&;/])")
_IN_PATH = re.compile(
    rf"[/_,.-](?:((?:{_WORD})(?:num|number|no|index)?)[/_=,-]?|p[_=-]?(?=\d{{1,3}}(?!\d)))(\d{{1,5}})"
    r"(?=$|[/;,]|\.[a-z])",
    re.I,
)


class PageNumber(NamedTuple):
    number: int
    is_offset: bool
    """Whether `number` counts products, not pages."""
    key: str
    """The parameter that holds it; "" in the path. Only numbers under one key can be compared."""
    is_certain: bool = True
    """False for a form that shops also use for an id, such as `?p=12` or `/lamp-p12`."""

    @property
    def is_first(self) -> bool:
        return self.number <= (0 if self.is_offset else 1)


def page_number(url: str | None) -> PageNumber | None:
    found = _located(url or "")
    return found[0] if found else None


def page_after(url: str) -> str | None:
    """The address as written, with its page number one higher."""
    found = _located(url)
    if found is None or found[0].is_offset:
        return None
    number, match = found
    return f"{url[: match.start(2)]}{number.number + 1}{url[match.end(2) :]}"


def without_page_number(url: str) -> str:
    """The address as written, less a page number or offset that is certain to be one."""
    found = _located(url)
    if found is None or not found[0].is_certain:
        return url
    before, after = url[: found[1].start()], url[found[1].end() :]
    is_first_parameter = found[1][0].startswith("?")
    return before + (f"?{after[1:]}" if is_first_parameter and after.startswith(("&", ";")) else after)


def has_cursor(url: str) -> bool:
    return any(value and is_cursor_key(name) for name, value in split(url).parameters)


def is_cursor_key(name: str) -> bool:
    return bool(_CURSOR_KEY.fullmatch(name))


def number_under(key: str, number: int) -> PageNumber | None:
    """What a number means as the value of this parameter."""
    if _PAGE_SIZE.search(key):
        return None
    if _OFFSET_KEY.fullmatch(key) or key in _DOUBTFUL_OFFSET_KEYS:
        return PageNumber(number, True, key, key not in _DOUBTFUL_OFFSET_KEYS)
    if _PAGE_KEY.fullmatch(key):
        return PageNumber(number, False, key)
    return PageNumber(number, False, key, False) if _DOUBTFUL_PAGE_KEY.fullmatch(key) else None


def unnumbered_path(path: str, *, doubtful_too: bool) -> str:
    return _IN_PATH.sub(lambda match: "" if match[1] or doubtful_too else match[0], path)


@lru_cache(maxsize=4096)
def _located(url: str) -> tuple[PageNumber, re.Match[str]] | None:
    """The number, and a match whose second group is its digits."""
    url = url[:2000].partition("#")[0]
    found = [
        (number, match)
        for match in _IN_QUERY.finditer(url)
        if (number := number_under(unquote(match[1]).lower(), int(match[2])))
    ]
    path_start = len(origin[0]) if (origin := re.match(r"(?:\w+:)?//[^/?]*", url)) else 0
    in_path = [*_IN_PATH.finditer(url.partition("?")[0], path_start)]
    found += [(PageNumber(int(match[2]), False, "", bool(match[1])), match) for match in reversed(in_path)]
    # Beside `page`, a doubtful key such as `p` is an id.
    return min(found, key=lambda each: (not each[0].is_certain, each[0].is_offset), default=None)
