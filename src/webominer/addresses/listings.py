"""The listing that a page belongs to, whatever its page number, order and layout."""

import re

from webominer.addresses.paging import has_cursor, is_cursor_key, number_under, page_number, unnumbered_path
from webominer.addresses.parts import split, without_parameters

_VIEW_KEY = re.compile(
    r"_?sort(?!iment|e$).*|srule|tri|(?:disp_)?order(?:_?(?:by|way))?|limit|per[-_]?page|page_?size|product_list_.*"
)
_LAYOUT = re.compile(
    r"(?:dir|direction)=(?:asc|desc|next)|(?:view|mode|display|layout)=(?:grid|list|tiles?|table)|grid\w*=\d", re.I
)
_USUAL_PAGE_KEYS = ("p", "pn")
_ID_KEYS = ("page_id",)
"""WordPress names each of its pages so."""


def is_view_parameter(name: str, value: str) -> bool:
    """Whether it sets the order or the layout of a list, and not what is listed."""
    return bool(_VIEW_KEY.fullmatch(name) or _LAYOUT.fullmatch(f"{name}={value}"))


def plain_view(url: str) -> str:
    """The address as written, less its order and layout."""
    return without_parameters(url, is_view_parameter)


def listing_address(url: str) -> tuple[str, bool]:
    """One spelling for all the pages and sort orders of a listing, and whether this can be its first page.

    A number that may be an id stays in the spelling, so that two categories are never taken for one.
    """
    parts, number = split(url), page_number(url)
    is_first = (number is None or number.is_first or number.key in _ID_KEYS) and not has_cursor(url)
    kept = [pair for pair in parts.parameters if not _is_position(*pair) and not is_view_parameter(*pair)]
    path = unnumbered_path(parts.path, doubtful_too=False).removesuffix(".html").rstrip("/")
    return parts.spelled(kept, path), is_first


def listing_path(url: str) -> str:
    """What the pages of one listing share in any case: the path, less its page number and ending."""
    path = unnumbered_path(split(url).path.partition(";")[0], doubtful_too=True).lower()
    return re.sub(r"(?:/(?:index|default))?(?:\.[a-z]{3,5})?/*$", "", path[:2000], count=1)


def _is_position(name: str, value: str) -> bool:
    number = number_under(name, 0) if value.isdigit() or not value else None
    return is_cursor_key(name) or (number is not None and (number.is_certain or name in _USUAL_PAGE_KEYS))
