"""Rows of page numbers, and which of them is the current page."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from webominer.addresses import page_number, same_page
from webominer.page import objects as flag
from webominer.page.content import Content
from webominer.page.objects import Separator, TextObject
from webominer.page.tree import around

PAGER = re.compile(
    r"pagina[tcz]|pager|paging|pagenav|page[-_]?(?:nav|num|link|list|item)|(?<![a-z])pages(?![a-z])", re.I
)
_CURRENT = re.compile(r"(?<!in)active|current|selected|(?<![a-z])(?:on|cur|curr|now)(?![a-z])", re.IGNORECASE)
_FARTHEST_NEIGHBOUR = 4


@dataclass
class Pager:
    box: Separator
    addresses: dict[int, str]
    """Where each linked number leads."""
    current: int | None

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {address: number for number, address in self.addresses.items()}

    @property
    def following(self) -> str | None:
        return None if self.current is None else self.addresses.get(self.current + 1)


def find_pagers(content: Content, clickables: list[Separator]) -> list[Pager]:
    """Sizes, ratings and calendars are rows of numbers too, so a pager needs its name or paged addresses."""
    pagers = []
    for row in _rows_of_numbers(content, clickables):
        addresses = {
            number: address
            for number, text in row
            if text.parent.link and (address := content.absolute(text.parent.link.element.attr("href")))
        }
        if not addresses:
            continue
        box = around(row[0][1].parent, row[-1][1].parent)
        current = _current(row, addresses, box, content.url)
        if _is_pager(row, addresses, box, current):
            pagers.append(Pager(box, addresses, current))
    return pagers


def is_in_pager(separator: Separator, levels: int = 4) -> bool:
    for _ in range(levels):
        element = separator.element
        if _names_pager(f"{separator.classes} {element.attr('id')} {element.attr('aria-label')}"):
            return True
        separator = separator.parent
    return False


@lru_cache(maxsize=5_000)
def _names_pager(names: str) -> bool:
    return PAGER.search(names) is not None


def _rows_of_numbers(content: Content, clickables: list[Separator]) -> Iterator[list[tuple[int, TextObject]]]:
    """Linked numbers, with the unlinked ones beside them."""
    objects = content.objects
    linked = [
        index
        for each in clickables
        if each.link
        for index in range(each.start, each.end)
        if type(leaf := objects[index]) is TextObject and len(leaf.text) < 9 and not leaf.text.isalpha()
        if _number(leaf) is not None
    ]
    near = {at for index in linked for at in range(index - _FARTHEST_NEIGHBOUR, index + _FARTHEST_NEIGHBOUR + 1)}
    numbers = [
        (index, number, leaf)
        for index in sorted(near)
        if 0 <= index < len(objects) and type(leaf := objects[index]) is TextObject
        if len(leaf.text) < 9 and (number := _number(leaf)) is not None
    ]
    row: list[tuple[int, TextObject]] = []
    last = 0
    for index, number, leaf in numbers:
        if row and (index - last > _FARTHEST_NEIGHBOUR or number <= row[-1][0] or not _is_near(row[-1][1], leaf)):
            yield row
            row = []
        row.append((number, leaf))
        last = index
    if row:
        yield row


def _number(text: TextObject) -> int | None:
    digits = text.text.strip("[]|· .,-").removeprefix("Page ")
    return int(digits) if digits.isdecimal() and not text.flags & flag.OPTION else None


def _is_near(left: TextObject, right: TextObject) -> bool:
    return max(left.parent.depth, right.parent.depth) - around(left.parent, right.parent).depth <= 4


def _current(
    row: list[tuple[int, TextObject]], addresses: dict[int, str], box: Separator, url: str | None
) -> int | None:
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
    while separator is not box:
        if separator.element.attr("aria-current") in ("page", "true") or _CURRENT.search(separator.classes):
            return True
        separator = separator.parent
    return False


def _is_pager(
    row: list[tuple[int, TextObject]], addresses: dict[int, str], box: Separator, current: int | None
) -> bool:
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
    if is_in_pager(box):
        return True
    # With no name and no known parameter: 1 is no link, and each address holds its own number.
    return numbers[:3] == [1, 2, 3] and current not in addresses and all(str(n) in each for n, each in others.items())
