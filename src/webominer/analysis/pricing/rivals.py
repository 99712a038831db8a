"""Questions about a shop's rivals: who is cheaper, who is under a minimum advertised price, and what else they sell."""

from datetime import datetime, timedelta
from decimal import Decimal
from itertools import groupby
from typing import Any

from sqlalchemy import func, select

from webominer.analysis.pricing.market import Market, Rival, Standing, match_score
from webominer.analysis.questions.comparison import matrix
from webominer.analysis.questions.selection import Selection
from webominer.output.rows import Row, Rows
from webominer.warehouse.competition import Exclusion, is_believed
from webominer.warehouse.history.flags import NET
from webominer.warehouse.rows import among
from webominer.warehouse.schema.core import offer, period
from webominer.warehouse.schema.matching import offer_match

_PAIR = (
    *("offer_id", "product_id", "sku", "title", "price", "currency"),
    *("rival_shop", "rival_offer_id", "rival_title", "rival_price", "rival_url", "difference", "share", "score"),
)
UNDERCUT_COLUMNS = (*_PAIR, "shipping", "rival_shipping", "rival_last_seen")
MINIMUM_COLUMNS = (*_PAIR, "min_advertised_price", "since", "rival_last_seen")
MISSING_COLUMNS = ("product_id", "title", "brand", "category", "rivals", "lowest", "currency", "lowest_shop", "url")


def undercut(market: Market, max_age: timedelta, shipping: bool) -> Rows:
    newest = market.own.connection.scalar(select(func.max(offer.c.last_seen)))
    if newest and market.now - newest > max_age:
        market.now = newest
        market.own.warn(f"the newest price in the warehouse is of {newest:%Y-%m-%d}, so this is how things stood then")
    standings = market.standings(max_age, shipping=shipping)
    market.explain(standings)
    rows = [
        _pair(market, standing, standing.rivals[0], total)
        | {"shipping": standing.converted(standing.offer.shipping)}
        | {"rival_shipping": market.converted(standing.rivals[0].offer.shipping, standing.rivals[0].offer)}
        for standing in standings
        if (total := standing.amount(shipping)) and standing.rivals and standing.rivals[0].amount < total
    ]
    return _largest_gap_first(market, rows, UNDERCUT_COLUMNS)


def under_minimum(market: Market) -> Rows:
    """An advertised price counts before shipping, and whether or not the product is in stock."""
    waived = [Exclusion.SOLD_OUT, Exclusion.PRE_ORDER, Exclusion.FROM_PRICE]
    every = market.standings(None, shipping=False, waived=waived)
    if standings := [standing for standing in every if standing.offer.min_advertised_price]:
        market.explain(standings)
    else:
        market.own.warn(
            f"none of these offers of {market.shop} has a minimum advertised price; add that column to its file"
        )
    found = [
        (standing, rival, minimum)
        for standing in standings
        if (minimum := standing.converted(standing.offer.min_advertised_price))
        for rival in standing.rivals
        if rival.amount < minimum
    ]
    history = _histories(market.rivals, [rival.offer.offer_id for _, rival, _ in found])
    rows = [
        _pair(market, standing, rival, minimum)
        | {"min_advertised_price": minimum, "since": _below_since(market, history, rival, minimum)}
        for standing, rival, minimum in found
    ]
    return _largest_gap_first(market, rows, MINIMUM_COLUMNS)


def missing_products(selection: Selection, shop_id: int, limit: int | None, offset: int) -> Rows:
    """The selected products of which the shop has no current offer, those in most shops first."""
    own = select(offer.c.id).where(offer.c.company_id == shop_id, ~offer.c.gone).correlate(None)
    sold = select(offer_match.c.product_id).where(offer_match.c.offer_id.in_(own)).correlate(None)
    matched = select(offer_match.c.offer_id).where(offer_match.c.product_id.in_(sold)).correlate(None)
    selection.description.tests += [offer.c.company_id != shop_id, offer.c.id.not_in(matched)]
    lines = matrix(selection, 1, limit, offset)
    rows = []
    for line in lines:
        best = line["offers"].get(line["cheapest_shop"]) or next(iter(line["offers"].values()))
        line.update(rivals=line["shops"], lowest=line["cheapest_price"], lowest_shop=line["cheapest_shop"])
        rows.append({name: best["url"] if name == "url" else line[name] for name in MISSING_COLUMNS})
    return Rows(rows, MISSING_COLUMNS, total=lines.total, warnings=lines.warnings)


def _pair(market: Market, standing: Standing, rival: Rival, reference: Decimal) -> Row:
    own, its = standing.offer, rival.offer
    return {
        **{name: getattr(own, name) for name in ("offer_id", "product_id", "sku", "title")},
        **{f"rival_{name}": getattr(its, name) for name in ("offer_id", "title", "url", "last_seen")},
        "price": standing.converted(own.price),
        "currency": standing.currency,
        "rival_shop": rival.shop,
        "rival_price": market.converted(its.price, its),
        "difference": reference - rival.amount,
        "share": round(float(1 - rival.amount / reference), 4),
        "score": match_score(standing, rival),
    }


def _largest_gap_first(market: Market, rows: list[Row], columns: tuple[str, ...]) -> Rows:
    rows.sort(key=lambda row: (-row["share"], row["offer_id"]))
    return Rows(({name: row[name] for name in columns} for row in rows), columns, warnings=market.warnings)


def _histories(selection: Selection, offer_ids: list[int]) -> dict[int, list[Any]]:
    """Each offer's believed prices, the latest first."""
    query = select(period).where(among(period.c.offer_id, offer_ids), period.c.price > 0, is_believed(period))
    query = query.where(period.c.valid_from <= selection.at) if selection.at else query
    rows = selection.connection.execute(query.order_by(period.c.offer_id, period.c.valid_from.desc()))
    return {id: list(periods) for id, periods in groupby(rows, lambda row: row.offer_id)}


def _below_since(market: Market, history: dict[int, list[Any]], rival: Rival, minimum: Decimal) -> datetime | None:
    since = None
    for each in history.get(rival.offer.offer_id, []):
        is_alike = (each.currency, each.flag == NET) == (rival.offer.currency, rival.offer.is_net)
        if not is_alike or (market.converted(each.price, rival.offer) or 0) >= minimum:
            break
        since = each.valid_from
    return since
