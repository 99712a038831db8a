"""A comparison over a period, added up by shop or by product."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from operator import itemgetter
from statistics import fmean

from webominer.analysis.questions.streams import RowStream
from webominer.analysis.rates.currencies import CONVERT, NAME_A_CURRENCY
from webominer.output.rows import Row, Rows
from webominer.warehouse.money import rounded

_FIGURES = ("currency", "offers", "low", "mean", "high", "sale_share", "rating", "reviews", "review_growth")
COLUMNS = {
    "shop": ("shop", *_FIGURES, "products", "cheapest"),
    "product": ("product_id", "title", *_FIGURES, "shops", "low_shop"),
}

_NEEDED = (
    *("offer_id", "product_id", "shop", "title", "currency", "cheapest", "spread", "low", "mean", "high"),
    *("days_listed", "sale_share", "rating", "review_count", "review_growth"),
)
_LEAST_DAYS = 0.01


def totals(offers: RowStream, by: str) -> Rows:
    """Of the rows of `compare` over a period. Currencies stay apart, and so do shops' prices that have none."""
    groups: dict[tuple[object, ...], list[Row]] = defaultdict(list)
    for each in map(_converted, offers):
        if each["low"] is not None:
            key = each["shop" if by == "shop" else "product_id"], each["currency"], each["currency"] or each["shop"]
            groups[key].append({name: each[name] for name in _NEEDED})
    rows = [_figures(group) | (_of_shop if by == "shop" else _of_product)(group) for group in groups.values()]
    if by == "shop":
        rows.sort(key=lambda row: (row["shop"].casefold(), row["currency"] or ""))
    warnings = list(offers.warnings)
    is_advised = any(CONVERT in warning or NAME_A_CURRENCY in warning for warning in warnings)
    if len({key[0] for key in groups}) < len(groups) and not is_advised:
        warnings.append(f"each currency has its own row; {CONVERT}")
    named = ({name: row[name] for name in COLUMNS[by]} for row in rows)
    total = offers.total if by == "product" else None
    return Rows(named, COLUMNS[by], total=total, warnings=warnings, kinds={"cheapest": int})


def _converted(row: Row) -> Row:
    if row.get("converted_low") is None:
        return row
    return row | {name: row[f"converted_{name}"] for name in ("low", "mean", "high", "currency")}


def _figures(offers: Sequence[Row]) -> Row:
    """The mean and the time on sale weigh each offer by its days listed; the rating weighs it by its reviews."""
    days = [max(row["days_listed"], _LEAST_DAYS) for row in offers]
    weights = [Decimal(str(each)) for each in days]
    amount = sum(row["mean"] * weight for row, weight in zip(offers, weights, strict=True))
    rated = [row for row in offers if row["rating"] is not None]
    rating = fmean([row["rating"] for row in rated], [row["review_count"] or 1 for row in rated]) if rated else 0
    return {
        "currency": offers[0]["currency"],
        "offers": len(offers),
        "low": min(row["low"] for row in offers),
        "mean": rounded(Decimal(amount) / sum(weights)),
        "high": max(row["high"] for row in offers),
        "sale_share": round(fmean([row["sale_share"] for row in offers], days), 3),
        "rating": round(rating, 2) if rated else None,
        "reviews": _sum(offers, "review_count"),
        "review_growth": _sum(offers, "review_growth"),
    }


def _sum(offers: Sequence[Row], name: str) -> int | None:
    known = [row[name] for row in offers if row[name] is not None]
    return sum(known) if known else None


def _of_shop(offers: Sequence[Row]) -> Row:
    won = {row["product_id"] for row in offers if row["cheapest"] and row["spread"] is not None}
    return {"shop": offers[0]["shop"], "products": len({row["product_id"] for row in offers}), "cheapest": len(won)}


def _of_product(offers: Sequence[Row]) -> Row:
    first, lowest = min(offers, key=itemgetter("offer_id")), min(offers, key=itemgetter("low"))
    shops = len({row["shop"] for row in offers})
    return {"product_id": first["product_id"], "title": first["title"], "shops": shops, "low_shop": lowest["shop"]}
