"""Offers as transactions, in terms that an analyst can read."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import pairwise
from typing import Any

from sqlalchemy import Table, select

from webominer.analysis.categories.taxonomy import SEPARATOR
from webominer.analysis.questions.search import offer_rows
from webominer.analysis.questions.selection import Selection
from webominer.output.rows import Row
from webominer.tuples import PRODUCT_FIELDS
from webominer.warehouse.history.flags import BELIEVED
from webominer.warehouse.rows import chunks
from webominer.warehouse.schema.core import offer, review, specification, variant
from webominer.warehouse.schema.questions import offer_attribute

CATEGORY = "category"


def baskets(selection: Selection, level: int | None) -> list[list[str]]:
    """A category that holds no more offers than one below it would only repeat that one's patterns."""
    every = list(_baskets(selection, level))
    counts = Counter(item for basket in every for item in basket if name_of(item) == CATEGORY)
    idle = {above for item, count in counts.items() if counts[above := item.rpartition(SEPARATOR)[0]] == count}
    return [[item for item in basket if item not in idle] for basket in every]


def _baskets(selection: Selection, level: int | None) -> Iterator[list[str]]:
    """Items read `name: value`. An offer has its category at `level`, or else at every level."""
    for rows in _batches(selection):
        attributes = _rows_by_offer(selection, offer_attribute, rows)
        for row in rows:
            steps = row[CATEGORY].split(SEPARATOR) if row[CATEGORY] else []
            paths = [SEPARATOR.join(steps[:depth]) for depth in range(1, len(steps[:level]) + 1)]
            facts = [(CATEGORY, path) for path in (paths[-1:] if level else paths)]
            facts += [(it["name"], it["value"]) for it in attributes[row["offer_id"]] if it["name"] != "model"]
            price, currency = row["price"], row["currency"]
            if selection.conversion:
                price, currency = row["converted_price"], row["converted_currency"]
            if price and price > 0 and row["flag"] in (None, *BELIEVED):
                facts.append(("price", f"{price_band(price)} {currency or ''}".strip()))
                facts += [("on sale", "yes")] if (row["old_price"] or 0) > row["price"] else []
            facts += [("in stock", "no")] if row["availability"] == "OutOfStock" else []
            yield [f"{name.replace('_', ' ')}: {value}" for name, value in facts]


def price_band(price: Decimal) -> str:
    """Bands run 1, 2, 5, 10, 20..., so that they suit any currency. Each includes its low end."""
    bounds = [Decimal(step).scaleb(price.adjusted()) for step in (1, 2, 5, 10)]
    low, high = next(band for band in pairwise(bounds) if price < band[1])
    return f"{low.normalize():f}-{high.normalize():f}"


def name_of(item: str) -> str:
    return item.partition(": ")[0]


def without_ancestors(items: Sequence[str]) -> tuple[str, ...]:
    """A category implies those above it."""
    deepest = max((item for item in items if name_of(item) == CATEGORY), key=len, default=None)
    return tuple(sorted(item for item in items if name_of(item) != CATEGORY or item == deepest))


def records(selection: Selection) -> Iterator[dict[str, Any]]:
    """Offers as nested objects. What the shop does not state is absent."""
    for rows in _batches(selection):
        attributes, specifications, variants, reviews = (
            _rows_by_offer(selection, table, rows) for table in (offer_attribute, specification, variant, review)
        )
        for row in rows:
            record = {name: row[name] for name in ("shop", CATEGORY, *PRODUCT_FIELDS) if name != "confidence"}
            record["price_is_from"] = row["price_is_from"] or None
            record["attributes"] = _by_name(attributes[row["offer_id"]])
            record["specifications"] = _by_name(specifications[row["offer_id"]])
            record["variant"], record["review"] = variants[row["offer_id"]], reviews[row["offer_id"]]
            yield record


def _by_name(rows: list[Row]) -> dict[str, list[str]] | None:
    values = defaultdict(list)
    for row in rows:
        values[row["name"]].append(row["value"])
    return values or None


def _batches(selection: Selection) -> Iterator[list[Row]]:
    ids = selection.connection.scalars(selection.select(offer.c.id).order_by(offer.c.id))
    return (list(offer_rows(selection, batch)) for batch in chunks(ids))


def _rows_by_offer(selection: Selection, table: Table, offers: list[Row]) -> dict[int, list[Row]]:
    names = [column.name for column in table.c if column.name not in ("offer_id", "position", "key")]
    query = select(table.c.offer_id, *(table.c[name] for name in names)).order_by(*table.primary_key)
    found = defaultdict(list)
    wanted = table.c.offer_id.in_([row["offer_id"] for row in offers])
    for offer_id, *values in selection.connection.execute(query.where(wanted)):
        found[offer_id].append(dict(zip(names, values, strict=True)))
    return found
