"""The user's own offers, and the rivals of each."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from operator import attrgetter
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, case, func, select

from webominer.analysis.questions.filters import Filters
from webominer.analysis.questions.selection import ADD_TAX, Query, Selection
from webominer.analysis.rates.conversion import Conversion
from webominer.analysis.rates.currencies import CONVERT, NAME_A_CURRENCY
from webominer.warehouse import shops
from webominer.warehouse.competition import STALE_AFTER, Exclusion, is_believed, is_net, total_price
from webominer.warehouse.money import rounded
from webominer.warehouse.rows import within
from webominer.warehouse.schema.catalogues import own_offer
from webominer.warehouse.schema.core import offer, period
from webominer.warehouse.schema.matching import offer_match

NO_CURRENCY, OTHER_CURRENCY, NO_RATE = "with no currency", "in another currency", "with no exchange rate"
TOO_OLD, WITHOUT_TAX, WITH_TAX = "not seen lately", "without tax", "with tax (yours are without)"

_ADVICE = {
    NO_CURRENCY: NAME_A_CURRENCY,
    OTHER_CURRENCY: CONVERT,
    WITHOUT_TAX: ADD_TAX,
    WITH_TAX: ADD_TAX,
    TOO_OLD: "refresh those shops, or allow older prices (`--max-age`)",
}
_MATCHED = offer_match.c.offer_id == offer.c.id


class Rival(NamedTuple):
    amount: Decimal
    """What it is compared by: in the market's currency, and with shipping if that counts."""
    shop: str
    offer: Any


@dataclass(slots=True)
class Standing:
    """One of the user's offers."""

    offer: Any
    currency: str | None
    factor: Decimal
    """From the offer's own currency to `currency`."""
    rivals: list[Rival]
    """Every offer that counts, the cheapest first."""
    left_out: Counter[str]
    """The other matched offers, by their reason."""

    def best_of_each_shop(self) -> list[Rival]:
        best: dict[str, Rival] = {}
        for rival in self.rivals:
            best.setdefault(rival.shop, rival)
        return list(best.values())

    def converted(self, amount: Decimal | None) -> Decimal | None:
        """One of the offer's own amounts, in `currency`."""
        return amount if amount is None or self.factor == 1 else rounded(amount * self.factor)

    def amount(self, shipping: bool) -> Decimal | None:
        """What the offer is compared by, if its price is believed."""
        own = self.offer
        return self.converted(own.total_price if shipping else own.price) if own.price and own.is_believed else None


class Market:
    """The filters `shop` and `near` choose the rivals. The others choose among the user's offers."""

    def __init__(self, connection: Connection, shop: str, filters: Filters) -> None:
        self.shop_id = shops.require(connection, shop)
        self.shop: str = shops.get(connection, self.shop_id).name
        self.own = Selection(connection, replace(filters, shop=self.shop, near=None, within=None))
        shared = {name: getattr(filters, name) for name in ("shop", "near", "within", "currency", "as_of")}
        self.rivals = Selection(connection, Filters(**shared, include_gone=filters.include_gone))
        self._to: dict[str, Conversion] = {}
        self.now = min(datetime.now(UTC), self.own.at or datetime.now(UTC))

    @property
    def warnings(self) -> list[str]:
        return self.own.warnings + self.rivals.warnings

    def standings(
        self, max_age: timedelta | None, *, shipping: bool = True, waived: Collection[Exclusion] = ()
    ) -> list[Standing]:
        """A rival competes, is in stock at a firm price unless that is `waived`, and was seen within `max_age`."""
        counting: dict[int, list[tuple[str | None, Rival]]] = defaultdict(list)
        excluded: dict[int, Counter[str]] = defaultdict(Counter)
        now, names = self.now, self.rivals.shop_names
        for row in self.own.connection.execute(self._rival_offers(waived)):
            if reason := row.exclusion or (max_age is not None and now - row.last_seen > max_age and TOO_OLD):
                excluded[row.product_id][reason] += 1
                continue
            price = row.total_price if shipping else row.price
            amount, currency = self.rivals.comparable(price, row.currency, row.last_seen)
            counting[row.product_id].append((currency, Rival(amount, names[row.company_id], row)))
        return [
            self._standing(row, counting.get(row.product_id, []), Counter(excluded.get(row.product_id)))
            for row in self.own.connection.execute(self._own_offers())
        ]

    def converted(self, amount: Decimal | None, rival_offer: Any) -> Any:
        """One of a rival's amounts, in the market's currency."""
        return self.rivals.comparable(amount, rival_offer.currency, rival_offer.last_seen).amount

    def cost_of(self, standing: Standing) -> Decimal | None:
        """In the standing's currency. A cost in a supplier's currency is converted at today's rate."""
        own, currency = standing.offer, standing.currency
        if own.cost_currency in (None, own.currency) or currency is None:
            return standing.converted(own.cost)
        if currency not in self._to:
            self._to[currency] = Conversion(self.own.connection, currency)
        return self._to[currency].convert(own.cost, own.cost_currency, self.now.date())

    def explain(self, standings: list[Standing]) -> None:
        """Warn of rivals that the user can bring back, and say why if nothing can be compared."""
        left_out: Counter[str] = Counter()
        for standing in standings:
            left_out.update(standing.left_out)
        if not any(standing.rivals for standing in standings):
            self.own.warn(f"nothing can be compared: {self._why_none(standings, left_out)}")
        loaded = max((standing.offer.last_seen for standing in standings), default=None)
        if loaded and self.now - loaded >= STALE_AFTER:
            self.own.warn(f"your own prices are of {loaded:%Y-%m-%d}; if they have changed, load your catalogue again")
        for reason, advice in _ADVICE.items():
            if count := sum(reason in standing.left_out for standing in standings):
                self.own.warn(f"for {count:,} of your offers, prices {reason} are left out; {advice}")

    def _why_none(self, standings: list[Standing], left_out: Counter[str]) -> str:
        if not standings:
            return f"{self.shop} has no current offer that passes the filters"
        if all(standing.currency is None for standing in standings):
            return f"the prices of {self.shop} have no currency; load its file again and name one (`load --currency`)"
        if len(self.own.shop_names) == 1:
            return "the warehouse holds no other shop; crawl or load your competitors"
        if left_out:
            return f"no matched offer counts as a rival ({counts(left_out)})"
        return f"no offer of {self.shop} is matched to a current offer of a rival; link some (`webominer match`)"

    def _standing(self, row: Any, counting: list[tuple[str | None, Rival]], left_out: Counter[str]) -> Standing:
        conversion = self.rivals.conversion
        factor = conversion.factor(row.currency, self.own.day_of(row.last_seen)) if conversion else None
        currency = conversion.currency if conversion and factor else row.currency
        rivals = []
        for its_currency, rival in counting:
            if currency is None or its_currency is None:
                left_out[NO_CURRENCY] += 1
            elif currency != its_currency:
                left_out[NO_RATE if conversion else OTHER_CURRENCY] += 1
            elif rival.offer.is_net != row.is_net:
                left_out[WITH_TAX if row.is_net else WITHOUT_TAX] += 1
            else:
                rivals.append(rival)
        return Standing(row, currency, factor or Decimal(1), sorted(rivals, key=attrgetter("amount", "shop")), left_out)

    def _own_offers(self) -> Query:
        query = self.own.select(
            *_columns(self.own),
            offer.c.sku,
            self.own.terms.c.old_price,
            is_believed(self.own.terms).label("is_believed"),
            *own_offer.c["cost", "cost_currency", "min_advertised_price"],
        )
        query = query.outerjoin(offer_match, _MATCHED).outerjoin(own_offer, own_offer.c.offer_id == offer.c.id)
        return query.order_by(offer.c.id)

    def _rival_offers(self, waived: Collection[Exclusion]) -> Query:
        rivals, terms = self.rivals, self.rivals.terms
        unfirm = {Exclusion.PRE_ORDER: terms.c.availability == "PreOrder", Exclusion.FROM_PRICE: terms.c.price_is_from}
        exclusion = rivals.exclusion([*waived, *unfirm, Exclusion.WITHOUT_TAX])
        if tests := [(test, reason.value) for reason, test in unfirm.items() if reason not in waived]:
            exclusion = func.coalesce(exclusion, case(*tests))
        products = self.own.select(offer_match.c.product_id).join(offer_match, _MATCHED).correlate(None)
        query = rivals.select(*_columns(rivals), offer.c.company_id, exclusion.label("exclusion"))
        query = query.join(offer_match, _MATCHED).where(offer.c.company_id != self.shop_id)
        return query.where(offer_match.c.product_id.in_(products)).order_by(offer_match.c.product_id, offer.c.id)


def counts(reasons: Counter[str]) -> str:
    return ", ".join(f"{count:,} {reason}" for reason, count in reasons.most_common())


def match_score(standing: Standing, rival: Rival) -> float:
    """The weaker of the two offers' links to their product."""
    return float(min(standing.offer.score or 0, rival.offer.score or 0))


def _columns(selection: Selection) -> list[ColumnElement[Any]]:
    # A flag of doubt hides the flag of a net price, so then the last believed price says it.
    believed = select(is_net(period)).where(period.c.offer_id == offer.c.id, is_believed(period))
    believed = believed.where(*within(period.c.valid_from, None, selection.at)).order_by(period.c.valid_from.desc())
    was_net = func.coalesce(believed.limit(1).correlate(offer).scalar_subquery(), False)
    return [
        case((is_believed(selection.terms), is_net(selection.terms)), else_=was_net).label("is_net"),
        offer.c.id.label("offer_id"),
        func.coalesce(offer_match.c.product_id, offer.c.id).label("product_id"),
        *offer.c["title", "url"],
        *selection.terms.c["price", "currency", "shipping"],
        total_price(selection.terms).label("total_price"),
        selection.observed("last_seen").label("last_seen"),
        offer_match.c.score,
    ]
