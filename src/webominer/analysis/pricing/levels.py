"""Price levels: what a shop asks, where others ask 100 for the same products."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from math import exp
from operator import itemgetter

import numpy as np

from webominer.analysis.categories.taxonomy import SEPARATOR
from webominer.analysis.categories.tree import Tree
from webominer.analysis.pricing.market import Market
from webominer.analysis.pricing.price_grid import PriceGrid, Prices
from webominer.analysis.questions.calendar_units import GRAINS, buckets
from webominer.analysis.questions.filters import Filters
from webominer.analysis.questions.selection import ADD_TAX, Selection
from webominer.analysis.rates.currencies import CONVERT, NAME_A_CURRENCY, named
from webominer.errors import UsageError
from webominer.output.rows import Row, Rows
from webominer.warehouse.competition import is_net
from webominer.warehouse.schema.core import offer
from webominer.warehouse.schema.matching import offer_match
from webominer.warehouse.schema.questions import offer_profile

STEPS_IN_DAYS = (1, 7, 14, 30.4375, 91.3125, 365.25)
MOST_MOMENTS = 25

_SAME = 1e-9


def price_levels(selection: Selection, since: datetime | None) -> Rows:
    """Each shop against all the others."""
    is_narrowed = selection.filters != Filters(currency=selection.filters.currency, include_gone=True)
    offer_ids = selection.select(offer.c.id).correlate(None) if is_narrowed else None
    grid = PriceGrid(selection.connection, offer_ids, selection.conversion)
    moments = _moments(*span) if (span := _span(grid, since, selection.at)) else []
    rows: list[Row] = []
    for moment, prices in zip(moments, grid.at(moments), strict=True):
        counts, sums = np.bincount(prices.group), np.bincount(prices.group, prices.log_price)
        shared = counts[prices.group] > 1
        groups, shops, own = prices.group[shared], prices.shop[shared], prices.log_price[shared]
        gaps = np.bincount(shops, own - (sums[groups] - own) / (counts[groups] - 1))
        rows += [
            {"shop": selection.shop_names[id], "at": moment, "level": _index(gaps[id], count), "products": count}
            for id, count in enumerate(np.bincount(shops).tolist())
            if count
        ]
    warnings = selection.warnings + _what_is_left_out(selection, grid, rows)
    return Rows(sorted(rows, key=itemgetter("shop")), ("shop", "at", "level", "products"), warnings=warnings)


def price_index(market: Market, by: Sequence[str], depth: int | None, since: datetime | None) -> Rows:
    """The user's shop against each rival: now, or at moments of a period."""
    grain, *more = [name for name in by if name != "category"] or [""]
    if more or grain not in ("", *GRAINS):
        raise UsageError(f"a price index goes by category, and by one of {', '.join(GRAINS)}")
    own, rivals = market.own, market.rivals
    grid = PriceGrid(own.connection, own.select(offer.c.id).correlate(None), rivals.conversion)
    span = _span(grid, since, own.at)
    if span and grain:
        stretches = buckets(grain, span[0], span[1] + timedelta(seconds=1), span[1])
        times: list[Row] = [{grain: label, "at": end - timedelta(seconds=1)} for label, _, end in stretches]
    else:
        times = [{"at": at} for at in (_moments(*span) if since else [span[1]])] if span else []
    categories = _categories(own, depth) if "category" in by else None
    wanted = set(own.connection.scalars(rivals.select(offer.c.company_id).distinct())) - {market.shop_id}
    rows = []
    for time, prices in zip(times, grid.at([time["at"] for time in times], market.shop_id), strict=True):
        for (shop, category), figures in _against_each(prices, market.shop_id, categories or {}).items():
            if shop in wanted:
                of_category = {} if categories is None else {"category": category}
                rows.append({"rival": own.shop_names[shop], **of_category, **time, **figures})
    rows.sort(key=lambda row: (row["rival"], row.get("category") or ""))
    columns = ["rival", *([] if categories is None else ["category"]), *filter(None, [grain]), "at"]
    columns += ["index", "products", "cheaper", "same", "dearer"]
    return Rows(rows, columns, warnings=market.warnings + _what_is_left_out(rivals, grid, rows))


def _against_each(prices: Prices, own_shop: int, categories: dict[int, str]) -> dict[tuple[int, str | None], Row]:
    is_own = prices.shop == own_shop
    own = np.full(prices.group.max(initial=0) + 1, np.nan)
    own[prices.group[is_own]] = prices.log_price[is_own]
    gaps = own[prices.group] - prices.log_price
    pairs = ~is_own & ~np.isnan(gaps)
    found: dict[tuple[int, str | None], list[float]] = {}
    for shop, product, gap in zip(*(it[pairs].tolist() for it in (prices.shop, prices.product, gaps)), strict=True):
        found.setdefault((shop, categories.get(product)), []).append(gap)
    return {key: _figures(each) for key, each in found.items()}


def _figures(gaps: list[float]) -> Row:
    cheaper, dearer = sum(gap < -_SAME for gap in gaps), sum(gap > _SAME for gap in gaps)
    counts = {"products": len(gaps), "cheaper": cheaper, "same": len(gaps) - cheaper - dearer, "dearer": dearer}
    return {"index": _index(sum(gaps), len(gaps)), **counts}


def _index(sum_of_logs: float, count: int) -> float:
    """A geometric mean, so that twice the price of one product and half that of another cancel out."""
    return round(100 * exp(sum_of_logs / count), 1)


def _categories(own: Selection, depth: int | None) -> dict[int, str]:
    """By product, the category of the user's own offer."""
    paths = {id: SEPARATOR.join(path[:depth]) for id, path in Tree(own.connection).nodes.values()}
    query = own.select(offer_match.c.product_id, offer_profile.c.category_id)
    query = query.join(offer_match, offer_match.c.offer_id == offer.c.id)
    query = query.join(offer_profile, offer_profile.c.offer_id == offer.c.id)
    return {product: paths[id] for product, id in own.connection.execute(query) if id in paths}


def _span(grid: PriceGrid, since: datetime | None, until: datetime | None) -> tuple[datetime, datetime] | None:
    if not grid.span:
        return None
    first, last = max(grid.span[0], since or grid.span[0]), min(grid.span[1], until or grid.span[1])
    return (first, last) if first <= last else None


def _moments(first: datetime, last: datetime) -> list[datetime]:
    days = (last - first) / timedelta(days=1)
    step = next((step for step in STEPS_IN_DAYS if days / step < MOST_MOMENTS), days / (MOST_MOMENTS - 1))
    return [last - timedelta(days=round(step * n)) for n in range(int(days / step), -1, -1)]


def _what_is_left_out(selection: Selection, grid: PriceGrid, rows: list[Row]) -> list[str]:
    warnings = []
    if None in grid.currencies:
        warnings.append(f"prices with no currency are left out; {NAME_A_CURRENCY}")
    if len(known := set(grid.currencies) - {None}) > 1 and not selection.conversion:
        warnings.append(f"prices are compared only within each currency ({named(known)}); {CONVERT}")
    if selection.connection.scalar(selection.select(offer.c.id).where(is_net(selection.terms)).limit(1)):
        warnings.append(f"prices without tax are compared only with such prices; {ADD_TAX}")
    if not rows:
        cause = (
            "no two shops had competing prices for one product" if grid.span else "no product is matched across shops"
        )
        warnings.append(f"nothing can be compared: {cause}")
    return warnings
