"""A report's tables, from the period's changes. They detect no change of their own."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from webominer.output.rows import Row, Rows
from webominer.warehouse.identity.grouping import SAME_VISIT

_OF_THE_OFFER = ("at", "shop", "title", "price", "currency")


def moves(changes: Iterable[Row]) -> Rows:
    """Each offer's price at the end against its price at the start, the largest move first."""
    first: dict[tuple[int, str], Row] = {}
    last: dict[tuple[int, str], Row] = {}
    for change in changes:
        if change["kind"] == "price" and change["previous_price"] and change["price"]:
            first.setdefault((change["offer_id"], change["currency"]), change)
            last[change["offer_id"], change["currency"]] = change
    rows = [
        row | {"previous_price": before, "change_percent": float(round(100 * (row["price"] / before - 1), 2))}
        for key, row in last.items()
        if (before := first[key]["previous_price"]) != row["price"]
    ]
    rows.sort(key=lambda row: -abs(row["change_percent"]))
    return _table(rows, "previous_price", "change_percent")


def stock_outs(changes: Iterable[Row]) -> Rows:
    """The offers that sold out or went, and did not come back."""
    out: dict[int, Row] = {}
    for change in changes:
        if change["kind"] == "gone":
            out[change["offer_id"]] = change | {"state": "gone"}
        elif change["kind"] in ("back", "stock"):
            was_out = out.pop(change["offer_id"], None)
            if change["availability"] == "OutOfStock" and (was_out or change["kind"] == "stock"):
                out[change["offer_id"]] = change | {"state": "sold out"}
    rows = [row | {"price": row["price"] or row["previous_price"]} for row in out.values()]
    return _table(sorted(rows, key=lambda row: row["at"], reverse=True), "state")


def new_products(changes: list[Row], shops: Iterable[Row]) -> Rows:
    """What a shop had when it was first seen is not new."""
    known = {shop["shop"]: shop["first_look"] + SAME_VISIT for shop in shops if shop["first_look"]}
    return _table(row for row in reversed(changes) if row["kind"] == "new" and row["at"] > known[row["shop"]])


def trust(shops: Iterable[Row], doubts: Iterable[Row], since: datetime) -> Rows:
    waiting = [doubt["shop"] for doubt in doubts]
    columns = ("shop", "offers", "last_look", "health", "note", "verified")
    rows = [
        {name: shop[name] for name in columns}
        | {"seen_in_period": bool(shop["last_look"] and shop["last_look"] >= since)}
        | {"waiting_prices": waiting.count(shop["shop"])}
        for shop in shops
    ]
    rows.sort(key=lambda row: row["seen_in_period"] and row["health"] == "ok")
    return Rows(rows, (*columns, "seen_in_period", "waiting_prices"))


def gaps(shops: Rows, since: datetime) -> Iterator[str]:
    """A shop that was not seen has no changes, which must not read as a quiet week."""
    if not shops:
        yield "the warehouse has no shops yet"
    if unseen := [shop["shop"] for shop in shops if not shop["seen_in_period"]]:
        names = ", ".join(unseen[:5]) + (f" and {len(unseen) - 5:,} more" if len(unseen) > 5 else "")
        yield f"nothing was seen of {names} since {since:%Y-%m-%d}, so changes may be missing"


def _table(rows: Iterable[Row], *own: str) -> Rows:
    columns = (*_OF_THE_OFFER, *own, "url", "offer_id")
    return Rows(({name: row[name] for name in columns} for row in rows), columns)
