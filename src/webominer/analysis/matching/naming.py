"""The ways in which a user names an offer: its id, its SKU, SHOP:SKU or its address."""

import os
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

from sqlalchemy import Connection, select

from webominer.analysis.words import key
from webominer.errors import WebominerError
from webominer.formats.compression import read_file
from webominer.formats.rows import Row
from webominer.formats.tables import read_tables
from webominer.warehouse import shops
from webominer.warehouse.rows import where_in
from webominer.warehouse.schema.core import company, offer

Name = int | str
"""A number is an offer's id. A text is a SKU, SHOP:SKU or an address."""

_LARGEST_FILE = 50 << 20
_HEADINGS = (
    {"offer": ("leftofferid", "offerid"), "name": ("leftid", "leftsku", "sku", "left"), "shop": ("leftshop", "shop")},
    {
        "offer": ("rightofferid", "rivalofferid", "otherid"),
        "name": ("rightid", "rightsku", "rivalsku", "right", "righturl", "rivalurl", "url"),
        "shop": ("rightshop", "rivalshop", "rival"),
    },
)


class OfferNames:
    """Looks up many names in a few queries."""

    def __init__(self, connection: Connection, names: Collection[Name]) -> None:
        self._connection = connection
        texts = {name for name in names if isinstance(name, str)}
        texts |= {name[at + 1 :] for name in texts for at, mark in enumerate(name) if mark == ":"}
        query = select(offer.c.id, offer.c.gone, offer.c.company_id, company.c.name).join(company)
        self._found = defaultdict(list)
        for column in (offer.c.sku, offer.c.url):
            for row in where_in(connection, query.add_columns(column), column, texts):
                self._found[row[-1]].append(row)

    def id_of(self, name: Name, shop: str | None = None) -> int:
        if isinstance(name, int):
            return name
        found = self._found.get(name, [])
        if shop is not None:
            shop_id = shops.require(self._connection, shop)
            found = [row for row in found if row.company_id == shop_id]
        elif not found:
            splits = [(name[:at].casefold(), name[at + 1 :]) for at, mark in enumerate(name) if mark == ":"]
            found = [row for owner, sku in splits for row in self._found.get(sku, ()) if row.name.casefold() == owner]
        found = [row for row in found if not row.gone] or found
        if not found:
            raise WebominerError(f"no offer{f' of {shop}' if shop else ''} has the SKU or address {name!r}")
        if len({row.id for row in found}) > 1:
            choices = ", ".join(f"offer {row.id} of {row.name}" for row in found[:5])
            raise WebominerError(f"{name!r} names several offers ({choices}); write SHOP:SKU or the offer's id")
        return int(found[0].id)


def read_pairs(path: str | os.PathLike[str]) -> list[tuple[Name, Name]]:
    """The pairs of a CSV file or a workbook, whose headings say which columns name the two offers."""
    try:
        for table in read_tables(read_file(Path(path), _LARGEST_FILE)):
            rows = iter(table.rows if not table.is_hidden else ())
            for row in rows:
                headings = [key(text) for text in row.texts()]
                sides = [_columns(headings, side) for side in _HEADINGS]
                if all(side.keys() - {"shop"} for side in sides):
                    return [(_name(it, sides[0]), _name(it, sides[1])) for it in rows]
        raise WebominerError(
            "no line names the two columns of a pair, such as sku and rival_sku, or left_id and right_id"
        )
    except WebominerError as error:
        raise WebominerError(f"{path}: {str(error).removeprefix(f'{path}: ')}") from error


def _columns(headings: list[str], side: dict[str, tuple[str, ...]]) -> dict[str, int]:
    return {role: headings.index(name) for role, names in side.items() for name in names[::-1] if name in headings}


def _name(row: Row, columns: dict[str, int]) -> Name:
    cells = row.texts()
    given = {role: cells[at] for role, at in columns.items() if at < len(cells)}
    if given.get("offer", "").isdecimal():
        return int(given["offer"])
    if not given.get("name"):
        raise WebominerError(f"line {row.number} does not name two offers")
    return f"{given['shop']}:{given['name']}" if given.get("shop") else given["name"]
