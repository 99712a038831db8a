"""Offers, sorted and paged."""

from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Double, case, cast, func

from webominer.analysis import fulltext
from webominer.analysis.pricing.reductions import reductions
from webominer.analysis.questions.selection import Query, Selection
from webominer.analysis.questions.streams import RowStream
from webominer.analysis.rates.currencies import CONVERT, named
from webominer.errors import UsageError
from webominer.output.rows import Row
from webominer.tuples import PRODUCT_FIELDS
from webominer.warehouse.competition import is_believed
from webominer.warehouse.fields import TERMS
from webominer.warehouse.rows import among, chunks
from webominer.warehouse.schema.core import company, offer
from webominer.warehouse.schema.questions import category, offer_profile

COLUMNS = ("offer_id", "shop", *PRODUCT_FIELDS, "category", "last_seen", "gone", "flag")
SORTS = ("relevance", "price", "title", "shop", "rating", "reviews", "discount", "newest")


def search(selection: Selection, sort: str | None = None, limit: int | None = None, offset: int = 0) -> RowStream:
    ids, total = _sorted_ids(selection, sort, limit, offset)
    return RowStream(selection, offer_rows(selection, ids), column_names(selection), total)


def _sorted_ids(selection: Selection, sort: str | None, limit: int | None, offset: int) -> tuple[Sequence[int], int]:
    """One page of the offers' ids, and the number of all."""
    check_page(limit, offset)
    ordered = _sorted(selection, sort or "relevance")
    if sort in ("price", "-price") and not selection.conversion:
        priced = selection.select(selection.terms.c.currency).where(selection.terms.c.price.is_not(None))
        if len(codes := selection.connection.scalars(priced.distinct()).all()) > 1:
            selection.warn(f"prices are sorted within each currency ({named(codes)}); {CONVERT}")
    ids = selection.connection.scalars(ordered.order_by(offer.c.id).limit(limit).offset(offset or None)).all()
    if (ids or not offset) and (limit is None or len(ids) < limit):
        return ids, offset + len(ids)
    return ids, selection.connection.execute(selection.select(func.count())).scalar_one()


def check_page(limit: int | None, offset: int) -> None:
    if not all(0 <= number < 2**62 for number in (limit or 0, offset)):
        raise UsageError("a limit or an offset is a count: 0 or more")


def column_names(selection: Selection) -> list[str]:
    converted = ["converted_price", "converted_currency"] if selection.conversion else []
    return [*COLUMNS, *converted, *(["distance_km"] if selection.filters.near else [])]


def offer_rows(selection: Selection, ids: Sequence[int], **more: ColumnElement[Any]) -> Iterator[Row]:
    """The rows of these offers, in this order, with `more` columns."""
    worked_out = {
        "offer_id": offer.c.id,
        "shop": offer.c.company_id,
        "brand": case((offer_profile.c.offer_id.is_(None), offer.c.brand), else_=offer_profile.c.brand),
        "category": category.c.path,
        "gone": selection.gone,
        **{name: selection.terms.c[name] for name in (*TERMS, "flag")},
        **{name: selection.observed(name) for name in ("rating", "review_count", "last_seen")},
        **more,
    }
    names = (*COLUMNS, *more)
    source = selection.source.outerjoin(offer_profile, offer_profile.c.offer_id == offer.c.id)
    source = source.outerjoin(category, category.c.id == offer_profile.c.category_id)
    query = source.select().with_only_columns(*(worked_out.get(it, offer.c.get(it)).label(it) for it in names))  # type: ignore[union-attr]
    for batch in chunks(ids):
        found = {row[0]: row for row in selection.connection.execute(query.where(among(offer.c.id, batch)))}
        yield from (_finished(selection, dict(zip(names, found[id], strict=True))) for id in batch)


def _finished(selection: Selection, row: Row) -> Row:
    company_id, row["shop"] = row["shop"], selection.shop_names[row["shop"]]
    row["gone"] = bool(row["gone"])
    if row["flag"]:
        selection.flagged.add((row["shop"], row["flag"]))
    if conversion := selection.conversion:
        row["converted_price"] = selection.converted(row["price"], row["currency"], row["last_seen"])
        row["converted_currency"] = None if row["converted_price"] is None else conversion.currency
    if selection.filters.near:
        row["distance_km"] = selection.distances[company_id]
    return row


def _sorted(selection: Selection, sort: str) -> Query:
    name, is_reversed = sort.removeprefix("-"), sort.startswith("-")
    if name not in SORTS:
        raise UsageError(f"cannot sort by {sort!r}; choose from {', '.join(SORTS)}, with a - before it to reverse")
    ids = selection.select(offer.c.id)
    if name != "discount":
        return ids.order_by(*_order(selection, name, is_reversed))
    # A price that was raised just before its sale is measured from the price before the rise.
    terms, earlier = selection.terms, reductions(selection)
    reference = case((earlier.c.prior_lowest < terms.c.old_price, earlier.c.prior_lowest), else_=terms.c.old_price)
    left = case((is_believed(terms) & (terms.c.price < reference), cast(terms.c.price, Double) / reference))
    ids = ids.outerjoin(earlier, earlier.c.offer_id == offer.c.id)
    return ids.order_by((left.desc() if is_reversed else left.asc()).nulls_last())


def _order(selection: Selection, name: str, is_reversed: bool) -> list[ColumnElement[Any]]:
    def by(value: ColumnElement[Any], descending: bool = False) -> ColumnElement[Any]:
        return (value.desc() if descending != is_reversed else value.asc()).nulls_last()

    terms, query = selection.terms, selection.description.query
    if name == "price" or (name == "relevance" and query):
        apart = [] if selection.conversion else [selection.price.is_(None), terms.c.currency.asc().nulls_last()]
        if name == "price":
            return [*apart, by(selection.price)]
        is_named = offer.c.id.in_(fulltext.matching(selection.connection, query, in_name=True))
        best_first = [by(test, True) for test in (*selection.description.is_of_kind(), is_named)]
        return [*best_first, *apart, by(selection.price)]
    if name == "title":
        return [by(func.lower(offer.c.title))]
    if name == "shop":
        shop = company.select().with_only_columns(func.lower(company.c.name)).where(company.c.id == offer.c.company_id)
        return [by(shop.scalar_subquery())]
    if name == "newest":
        return [by(offer.c.first_seen, True)]
    reviews = by(selection.observed("review_count"), True)
    return {"rating": [by(selection.observed("rating"), True), reviews], "reviews": [reviews]}.get(name, [])
