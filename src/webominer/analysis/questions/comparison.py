"""The same products across shops."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal

from sqlalchemy import distinct, func, select

from webominer.analysis.attributes import Definitions
from webominer.analysis.attributes.quantities import plain
from webominer.analysis.attributes.reading import readings
from webominer.analysis.questions import period_figures
from webominer.analysis.questions.search import check_page, column_names, offer_rows
from webominer.analysis.questions.selection import Price, Selection
from webominer.analysis.questions.streams import RowStream
from webominer.analysis.rates.currencies import CONVERT, NAME_A_CURRENCY, named
from webominer.output.rows import Row, Rows
from webominer.warehouse.competition import total_price
from webominer.warehouse.money import rounded
from webominer.warehouse.rows import among
from webominer.warehouse.schema.core import offer
from webominer.warehouse.schema.matching import offer_match
from webominer.warehouse.schema.questions import offer_profile

VERDICT = ("cheapest_shop", "cheapest_price", "cheapest_currency", "spread", "spread_percent", "no_winner_because")
_COLUMNS = ("product_id", "total_price", "price_per", "per", "competes", "excluded_because", "cheapest", *VERDICT)
_MATRIX_COLUMNS = ("product_id", "title", "category", *VERDICT, "brand", "image", "currency", "shops", "offers")

_BATCH = 2000
_PRODUCT = func.coalesce(offer_match.c.product_id, offer.c.id)
_MATCHED = offer_match.c.offer_id == offer.c.id


def compare(
    selection: Selection, min_shops: int = 1, limit: int | None = None, offset: int = 0, *, for_totals: bool = False
) -> RowStream:
    """The rows of `search`, product by product. Each is judged against all of its product's offers.

    `for_totals` gives all of a product's offers, with a period's figures for the times in which they competed.
    """
    page, total = _page(selection, min_shops, limit, offset)
    rows = (
        row
        for offers, selected in _products(selection, page, for_totals)
        for row in offers
        if for_totals or row["offer_id"] in selected
    )
    columns = [*column_names(selection), *_COLUMNS, *(period_figures.COLUMNS if selection.since else ())]
    if selection.conversion:
        converted = ["total", "price_per", *(period_figures.PRICES if selection.since else ())]
        columns += [f"converted_{name}" for name in converted]
    return RowStream(selection, rows, columns, total)


def matrix(selection: Selection, min_shops: int, limit: int | None, offset: int) -> Rows:
    page, total = _page(selection, min_shops, limit, offset)
    lines = []
    for rows, selected in _products(selection, page):
        best = {row["shop"]: row for row in reversed(rows)}
        main = min(rows, key=lambda row: (row["offer_id"] not in selected, _lacks_brand(row), row["offer_id"]))
        lines.append(
            {name: main[name] for name in ("product_id", "title", "category", *VERDICT)}
            | {name: main[name] or next(filter(None, (it[name] for it in rows)), None) for name in ("brand", "image")}
            | {"currency": main["cheapest_currency"], "shops": len(best), "offers": dict(sorted(best.items()))}
        )
    return Rows(lines, _MATRIX_COLUMNS, total=total, warnings=selection.warnings, kinds={"offers": str})


def _lacks_brand(row: Row) -> bool:
    return not row["brand"] or row["brand"].casefold() not in (row["title"] or "").casefold()


def _products(
    selection: Selection, product_ids: list[int], for_totals: bool = False
) -> Iterator[tuple[list[Row], set[int]]]:
    """Each product's offers, the best first, and ids among which are those that the words and attributes selected.

    A product is found by any of its offers, since another shop may name it in another language.
    """
    for start in range(0, len(product_ids), _BATCH):
        yield from _batch(selection, product_ids[start : start + _BATCH], for_totals)


def _batch(selection: Selection, page: list[int], for_totals: bool) -> list[tuple[list[Row], set[int]]]:
    connection = selection.connection
    linked = select(offer_match.c.offer_id, offer_match.c.product_id).where(among(offer_match.c.product_id, page))
    product_of: dict[int, int] = {id: id for id in page} | dict(connection.execute(linked).all())
    members = [among(offer.c.id, product_of)]
    ids = connection.scalars(selection.select(offer.c.id, described=members)).all()
    selected = set(connection.scalars(selection.select(offer.c.id).where(*members)))
    more = {"total_price": total_price(selection.terms), "excluded_because": selection.exclusion()}
    rows = list(offer_rows(selection, ids, **more))
    _add_unit_prices(selection, rows)
    if selection.since:
        period_figures.add_period_figures(connection, rows, selection.since, selection.at, for_totals)
        for row in rows if selection.conversion else ():
            _convert_period_figures(selection, row)
    grouped = defaultdict(list)
    for row in rows:
        row["product_id"] = product_of[row["offer_id"]]
        grouped[row["product_id"]].append(row)
    return [(_judged(selection, grouped[id]), selected) for id in page]


def _page(selection: Selection, min_shops: int, limit: int | None, offset: int) -> tuple[list[int], int]:
    """The products in most shops come first."""
    check_page(limit, offset)
    shops = func.count(distinct(offer.c.company_id))
    if selection.description.tests:
        found = selection.select(_PRODUCT.label("id")).outerjoin(offer_match, _MATCHED).cte("found")
        others = select(offer_match.c.offer_id).where(offer_match.c.product_id.in_(select(found.c.id)))
        query = selection.select(_PRODUCT, shops, described=[offer.c.id.in_(others.union_all(select(found.c.id)))])
    else:
        query = selection.select(_PRODUCT, shops)
    groups = query.outerjoin(offer_match, _MATCHED).group_by(_PRODUCT).having(shops >= min_shops).subquery()
    id, count = groups.c
    ranked = select(id, func.count().over()).order_by(count.desc(), id).limit(limit).offset(offset or None)
    if page := selection.connection.execute(ranked).all():
        return [id for id, _ in page], page[0][1]
    return [], selection.connection.execute(select(func.count()).select_from(groups)).scalar_one()


def _convert_period_figures(selection: Selection, row: Row) -> None:
    """At the rate of the offer's price, so that a price that never moved has one low, mean and high."""
    for name in period_figures.PRICES:
        row[f"converted_{name}"] = selection.converted(row[name], row["currency"], row["last_seen"])
    if selection.conversion and row["converted_low"] is not None:
        row["converted_currency"] = selection.conversion.currency


def _judged(selection: Selection, rows: list[Row]) -> list[Row]:
    """One product's offers, the best first, each with the verdict on all of them."""
    totals = {}
    for row in rows:
        row["competes"] = row["excluded_because"] is None
        total = row["total_price"], row["currency"], row["last_seen"]
        totals[row["offer_id"]] = selection.comparable(*total)
        if selection.conversion:
            row["converted_total"] = selection.converted(*total)

    def rank(row: Row) -> tuple[object, ...]:
        amount, currency = totals[row["offer_id"]]
        return not row["competes"], row["gone"], not amount, currency or "", amount or 0, row["shop"], row["offer_id"]

    rows = sorted(rows, key=rank)
    competing = [(row["shop"], totals[row["offer_id"]]) for row in rows if row["competes"]]
    verdict: Row = dict.fromkeys(VERDICT)
    if not competing:
        reasons = sorted({row["excluded_because"] for row in rows})
        verdict["no_winner_because"] = f"no offer competes ({', '.join(reasons)})"
    elif cause := _incomparable(selection, competing):
        verdict["no_winner_because"] = cause
    else:
        (shop, (low, currency)), (_, (high, _)) = competing[0], competing[-1]
        verdict |= {"cheapest_shop": shop, "cheapest_price": low, "cheapest_currency": currency}
        if len(competing) > 1:
            verdict |= {
                "spread": high - low,
                "spread_percent": round(float((high - low) / low) * 100, 1) if low else None,
            }
    for row in rows:
        row.update(cheapest=row["competes"] and totals[row["offer_id"]].amount == verdict["cheapest_price"], **verdict)
    return rows


def _incomparable(selection: Selection, competing: Sequence[tuple[str, Price]]) -> str | None:
    """Why these shops' totals cannot be set against each other, if they cannot."""
    currencies = {total.currency for _, total in competing}
    if None in currencies and (len(currencies) > 1 or len({shop for shop, _ in competing}) > 1):
        selection.warn(f"a product that has a price with no currency has no cheapest shop; {NAME_A_CURRENCY}")
        return "a price has no currency"
    if len(currencies) == 1:
        return None
    advice = "a rate is missing" if selection.conversion else CONVERT
    selection.warn(f"a product with prices in several currencies has no cheapest shop; {advice}")
    return f"{'there is no rate between' if selection.conversion else 'the prices are in'} {named(currencies)}"


def _add_unit_prices(selection: Selection, rows: Sequence[Row]) -> None:
    """The price of a kilogram, a litre or a piece: from the shop's unit price, else from the title's quantity."""
    query = select(*offer_profile.c["offer_id", "quantity", "quantity_unit"]).where(
        among(offer_profile.c.offer_id, (row["offer_id"] for row in rows)), offer_profile.c.quantity > 0
    )
    quantities = {id: (quantity, unit) for id, quantity, unit in selection.connection.execute(query)}
    for row in rows:
        if row["unit_price"] is not None and row["unit"]:
            price, (quantity, unit) = row["unit_price"], _measure(row["unit"], selection.description.definitions)
        else:
            price, (quantity, unit) = row["price"], quantities.get(row["offer_id"], (1, None))
        known = price is not None and unit
        row["price_per"], row["per"] = (_unit_price(price / Decimal(str(quantity))), unit) if known else (None, None)
        if selection.conversion:
            factor = known and selection.conversion.factor(row["currency"], selection.day_of(row["last_seen"]))
            row["converted_price_per"] = _unit_price(row["price_per"] * factor) if factor else None


def _unit_price(amount: Decimal) -> Decimal:
    return rounded(amount) if amount >= 1 or amount == rounded(amount) else round(amount, 4)


def _measure(unit: str, definitions: Definitions) -> tuple[float, str]:
    written = plain(unit if re.match(r"\d", unit) else f"1 {unit}")
    for quantity, attribute, _, factor, _ in readings(written, definitions):
        if attribute.name in ("weight", "volume"):
            return quantity.number * factor / 1000, "kg" if attribute.name == "weight" else "l"
    return 1, unit
