"""Rows of page numbers, and which of them is the current page."""

import re
from dataclasses import dataclass

from webominer.addresses import page_number, same_page
from webominer.page import objects as flag
from webominer.page.content import Content
from webominer.page.objects import Separator, TextObject
from webominer.page.tree import Coverage, around, link_address, names, upwards

_PAGER = re.compile(
    r"pagina[tcz]|pager|paging|pagenav|page[-_]?(?:nav|num|link|list|item)|(?<![a-z])pages(?![a-z])", re.I
)
_CURRENT = re.compile(r"(?<!in)active|current|selected|(?<![a-z])(?:on|cur|curr|now)(?![a-z])", re.IGNORECASE)
_FARTHEST_NEIGHBOUR = 4
Row = list[tuple[int, TextObject]]


@dataclass
class Pager:
    box: Separator
    numbers: dict[str, int]
    """The number that each link shows."""
    current: int | None
    following: str | None


def find_pagers(content: Content, taken: Coverage) -> list[Pager]:
    """Sizes, ratings and calendars are rows of numbers too, so a pager needs its name or paged addresses."""
    pagers = []
    for row in _rows_of_numbers(content, taken):
        if addresses := {number: url for number, text in row if (url := link_address(content, text.parent.link))}:
            box = around(row[0][1].parent, row[-1][1].parent)
            current = _current(row, addresses, box, content.url)
            if _is_pager(row, addresses, box, current):
                following = None if current is None else addresses.get(current + 1)
                pagers.append(Pager(box, {url: number for number, url in addresses.items()}, current, following))
    return pagers


def is_in_pager(separator: Separator, levels: int = 4) -> bool:
    return any(_PAGER.search(names(each)) for each in upwards(separator, levels))


def _rows_of_numbers(content: Content, taken: Coverage) -> list[Row]:
    rows: list[Row] = []
    last = -_FARTHEST_NEIGHBOUR - 1
    for index, leaf in enumerate(content.objects):
        if type(leaf) is TextObject and len(leaf.text) < 9 and not taken[index] and not leaf.flags & flag.OPTION:
            digits = leaf.text.strip("[]|· .,-").removeprefix("Page ")
            if digits.isdecimal():
                if (
                    index - last > _FARTHEST_NEIGHBOUR
                    or int(digits) <= rows[-1][-1][0]
                    or not _is_near(rows[-1][-1][1], leaf)
                ):
                    rows.append([])
                rows[-1].append((int(digits), leaf))
                last = index
    return rows


def _is_near(left: TextObject, right: TextObject) -> bool:
    return max(left.parent.depth, right.parent.depth) - around(left.parent, right.parent).depth <= 4


def _current(row: Row, addresses: dict[int, str], box: Separator, url: str | None) -> int | None:
    marked = [number for number, text in row if _is_marked(text.parent, box)]
    unlinked = [number for number, _ in row if number not in addresses and {number - 1, number + 1} & addresses.keys()]
    here = [number for number, address in addresses.items() if same_page(address, url)]
    for numbers in (marked, unlinked, here):
        if len(numbers) == 1:
            return numbers[0]
    place = page_number(url)
    keys = {each.key for address in addresses.values() if (each := page_number(address))}
    if place is not None and (place.key in keys or not keys):
        alike = [number for number, address in addresses.items() if page_number(address) == place]
        return alike[0] if alike else None if place.is_offset else place.number
    return 1 if row[0][0] <= 2 and (url or row[0][0] == 2) else None


def _is_marked(separator: Separator, box: Separator) -> bool:
    inside = upwards(separator, separator.depth - box.depth)
    return any(
        each.element.attr("aria-current") in ("page", "true") or _CURRENT.search(each.classes) for each in inside
    )


def _is_pager(row: Row, addresses: dict[int, str], box: Separator, current: int | None) -> bool:
    others = {number: address for number, address in addresses.items() if number not in (current, 1)}
    if not others:
        return len(row) > 1 and is_in_pager(box)
    places = {number: place for number, address in others.items() if (place := page_number(address))}
    if len(places) == len(others) == len(set(places.values())) and all(
        place.number in (number, number - 1) or (place.is_offset and number > 1 and place.number >= number)
        for number, place in places.items()
    ):
        return True
    numbers = [number for number, _ in row]
    if current is None or not {current - 1, current + 1} & set(numbers):
        return False
    # With no name and no known parameter: 1 is no link, and each address holds its own number.
    is_plain = numbers[:3] == [1, 2, 3] and current not in addresses and all(str(n) in url for n, url in others.items())
    return is_plain or is_in_pager(box)
