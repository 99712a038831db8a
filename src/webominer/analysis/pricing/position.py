"""Where each of the user's offers stands among its rivals, and what it could cost."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal
from statistics import median

from webominer.analysis.amounts import money, percent
from webominer.analysis.pricing.market import Market, Rival, Standing, counts, match_score
from webominer.analysis.pricing.suggestions import Rules, rounded_up
from webominer.output.rows import Row, Rows
from webominer.warehouse.money import trimmed

COLUMNS = (
    *("sku", "title", "price", "currency", "cost", "rivals", "rank", "lowest", "median", "index", "lowest_shop"),
    *("suggested", "reason", "action", "change", "floor", "min_advertised_price", "margin", "suggested_margin"),
    *("shipping", "rival_title", "rival_url", "rival_shipping", "score", "rival_last_seen", "rival_age_days"),
    *("needs_check", "offer_id", "product_id", "rival_offer_id"),
)
PRIVATE_COLUMNS = (
    *("cost", "suggested", "reason", "action", "change", "floor", "min_advertised_price", "margin", "suggested_margin"),
)
"""Those from which a cost or a minimum advertised price can be read."""

_FAR_APART = 2
"""A followed price of half or twice the user's more often means a wrong match or pack size than a bargain."""


def position(
    market: Market, rules: Rules, max_age: timedelta, shipping: bool, own_shipping: Decimal | None = None
) -> Rows:
    standings = market.standings(max_age, shipping=shipping)
    market.explain(standings)
    rows = [_Line(market, standing, rules, shipping, own_shipping).row() for standing in standings]
    warnings = market.warnings
    if rules.min_margin and (count := sum(row["cost"] is None and row["suggested"] is not None for row in rows)):
        warnings.append(f"{count:,} of the suggested prices have no margin floor, because the offer has no cost")
    if count := sum(row["needs_check"] for row in rows):
        warnings.append(f"for {count:,} of your offers the rival's price is half or twice yours; check those matches")
    return Rows(rows, COLUMNS, warnings=warnings)


class _Line:
    def __init__(
        self, market: Market, standing: Standing, rules: Rules, shipping: bool, own_shipping: Decimal | None
    ) -> None:
        rules = replace(rules, tax=Decimal(0)) if standing.offer.is_net else rules
        self.market, self.standing, self.rules = market, standing, rules
        own, self.currency = standing.offer, standing.currency
        self.rivals = standing.best_of_each_shop()
        self.price, self.minimum = standing.converted(own.price), standing.converted(own.min_advertised_price)
        self.is_priced = bool(self.price) and own.is_believed
        self.counts_shipping = shipping
        self.shipping = own_shipping if own.shipping is None else standing.converted(own.shipping)
        self.extra = (self.shipping or 0) if shipping else 0
        self.cost = market.cost_of(standing)
        margin_floor = None if self.cost is None else rules.margin_floor(self.cost)
        floors = [rounded_up(floor, self.currency) for floor in (margin_floor, self.minimum) if floor is not None]
        self.floor = max(floors, default=None)

    def row(self) -> Row:
        own = self.standing.offer
        row: Row = dict.fromkeys(COLUMNS)
        row.update(sku=own.sku, title=own.title, price=self.price, currency=self.currency, cost=self.cost)
        row.update(rivals=len(self.rivals), floor=self.floor, min_advertised_price=self.minimum, shipping=self.shipping)
        row.update(margin=self.rules.margin(self.price, self.cost), needs_check=False)
        row.update(offer_id=own.offer_id, product_id=own.product_id)
        if self.rivals:
            row.update(self._among_rivals(), **self._lowest(self.rivals[0]))
            row.update(self._suggestion(row[self.rules.follow]))
        row["reason"] = "; ".join(self._reasons(row))
        return row

    def _among_rivals(self) -> Row:
        amounts = [rival.amount for rival in self.rivals]
        middle = trimmed(median(amounts))
        if not self.price or not self.is_priced:
            return {"lowest": amounts[0], "median": middle}
        total = self.price + self.extra
        rank = 1 + sum(amount < total for amount in amounts)
        index = round(float(100 * total / middle), 1) if middle else None
        return {"lowest": amounts[0], "median": middle, "rank": rank, "index": index}

    def _lowest(self, rival: Rival) -> Row:
        its = rival.offer
        return {
            "lowest_shop": rival.shop,
            "rival_title": its.title,
            "rival_url": its.url,
            "rival_shipping": self.market.converted(its.shipping, its),
            "score": match_score(self.standing, rival),
            "rival_last_seen": its.last_seen,
            "rival_age_days": max(0.0, round((self.market.now - its.last_seen) / timedelta(days=1), 1)),
            "rival_offer_id": its.offer_id,
        }

    def _suggestion(self, followed: Decimal) -> Row:
        if self.cost is None and self.standing.offer.cost is not None:
            return {}
        suggested = self.rules.price(self._target(followed), self.floor, self.currency)
        found: Row = {"suggested": suggested, "suggested_margin": self.rules.margin(suggested, self.cost)}
        if suggested and self.price and self.is_priced:
            change, ratio = suggested - self.price, followed / (self.price + self.extra)
            found.update(change=change, action="raise" if change > 0 else "cut" if change else "keep")
            found.update(needs_check=not 1 / _FAR_APART < ratio < _FAR_APART)
        return found

    def _target(self, followed: Decimal) -> Decimal:
        return self.rules.target(followed, self.currency) - self.extra

    def _reasons(self, row: Row) -> Iterator[str]:
        left_out = self.standing.left_out
        if self.rivals:
            yield self._reason_for_price(row)
        elif self.currency is None:
            yield "your price has no currency, so it cannot be compared"
        else:
            yield "no rival" if left_out else "no rival is matched to this offer"
        if left_out and self.currency:
            yield f"left out: {counts(left_out)}"
        if row["needs_check"]:
            yield "check the match, because the prices are far apart"
        if self.price and not self.is_priced:
            yield "your own price may be misread"
        elif self.price and self.floor and self.price < self.floor:
            yield f"your price is under {self._floor_name()}"
        if row["suggested"] and self.rules.min_margin and self.cost is None:
            yield "no cost is known, so there is no margin floor"

    def _reason_for_price(self, row: Row) -> str:
        followed, is_lowest = row[self.rules.follow], self.rules.follow == "lowest"
        counted = self.rivals[:1] if is_lowest else self.rivals
        with_shipping = self.counts_shipping and (self.extra or any(rival.offer.shipping for rival in counted))
        amount = money(followed, self.currency) + (" with shipping" if with_shipping else "")
        rival = f"the lowest rival ({row['lowest_shop']}, {amount})" if is_lowest else f"the median rival ({amount})"
        if self.cost is None and self.standing.offer.cost is not None:
            return f"no suggestion, because there is no rate for the cost in {self.standing.offer.cost_currency}"
        if row["suggested"] is None:
            return f"no suggestion, because nothing is left of the price when it follows {rival}"
        verb = {"raise": "can rise", "cut": "cut", "keep": "keep"}.get(row["action"], "set")
        if self.floor and self.floor > self._target(followed):
            return f"{verb}: held at {self._floor_name()}, so it cannot follow {rival}"
        ending = ", with a price ending" if self.rules.endings else ""
        if row["suggested"] > self._target(followed):
            return f"{verb}: the first price ending above {self._floor_name()}, near {rival}"
        return f"{verb}: {self.rules.step(self.currency)} {rival}{ending}"

    def _floor_name(self) -> str:
        if self.minimum is not None and self.floor == rounded_up(self.minimum, self.currency):
            return "the minimum advertised price"
        return f"the {percent(self.rules.min_margin)} margin floor" if self.rules.min_margin else "the cost floor"
