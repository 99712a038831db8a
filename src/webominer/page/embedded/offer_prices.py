"""Which of a schema.org offer's prices anyone pays now, and what its other prices are."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

from webominer.page.embedded import values
from webominer.page.signs import THREE_DECIMALS

Thing = dict[str, Any]

_OLD_TYPES = frozenset(("strikethroughprice", "listprice", "msrp", "srp"))
_NOT_PAID = frozenset(("minimumadvertisedprice", "invoiceprice"))
_CONDITIONAL = frozenset(("validForMemberTier", "billingDuration", "billingIncrement", "priceComponentType"))
_UNITS = {"KGM": "kg", "GRM": "g", "LTR": "l", "MLT": "ml", "CLT": "cl", "MTR": "m", "MTK": "m2", "MTQ": "m3"}
_UNITS |= {"LBR": "lb", "ONZ": "oz", "OZA": "fl oz", "FOT": "ft", "FTK": "sq ft"}
_PIECES = ("", "C62", "H87", "EA", "PCE", "NAR")


@dataclass(slots=True)
class OfferPrices:
    currency: str | None
    price: Decimal | None = None
    old_price: Decimal | None = None
    unit_price: Decimal | None = None
    unit: str | None = None
    shipping: Decimal | None = None


def offer_prices(offer: Thing, things: Callable[[object], list[Thing]], day: date) -> OfferPrices:
    """`things` gives the objects in a value, and follows references. `day` is that of the page."""
    specifications = things(offer.get("priceSpecification"))
    paid = [each for each in specifications if not _is_charge(each)]
    found = OfferPrices(next(filter(None, map(_currency, (offer, *paid))), None))
    current: list[tuple[tuple[bool, ...], Decimal]] = []
    higher: list[Decimal] = []
    for each in paid:
        kind = values.term(each.get("priceType"))
        amount = amount_of(each.get("price") or each.get("minPrice"), found.currency)
        if not amount or kind in _NOT_PAID or _currency(each) not in (None, found.currency):
            continue
        if not _is_open_to_all(each, things) or (kind == "saleprice" and not _is_in_force(each, day.isoformat())):
            continue
        quantity = next(iter(things(each.get("referenceQuantity"))), {})
        unit = None if "valueReference" in quantity else _unit(quantity)
        if kind in _OLD_TYPES or kind == "regularprice":
            higher += [] if unit else [amount]
        elif unit:
            found.unit_price, found.unit = amount, unit
        if kind not in _OLD_TYPES:
            is_net = str(values.first(each.get("valueAddedTaxIncluded"))).lower() == "false"
            current.append(((bool(unit), kind == "regularprice", is_net, kind != "saleprice"), amount))
    own = amount_of(offer.get("price"), found.currency) or amount_of(offer.get("lowPrice"), found.currency)
    found.price = own or min(current, key=lambda pair: pair[0], default=((), None))[1]
    found.old_price = next((old for old in higher if found.price and old > found.price), None)
    rates = [rate for details in things(offer.get("shippingDetails")) for rate in things(details.get("shippingRate"))]
    rates += [each for each in specifications if values.term(each.get("@type")) == "deliverychargespecification"]
    for rate in reversed(rates):
        written = values.first(rate.get("value", rate.get("price")))
        if values.number(written) == 0 and not rate.keys() & {"eligibleTransactionVolume", "maxValue"}:
            found.shipping = Decimal(0)
        elif _currency(rate) in (None, found.currency):
            found.shipping = amount_of(written, found.currency) or found.shipping
    return found


def amount_of(value: object, currency: str | None) -> Decimal | None:
    return values.money(values.first(value), three_decimals=currency in THREE_DECIMALS)


def _is_in_force(sale: Thing, day: str) -> bool:
    return (values.day(sale.get("validFrom")) or day) <= day <= (values.day(sale.get("validThrough")) or day)


def _currency(thing: Thing) -> str | None:
    return values.currency(thing.get("priceCurrency") or thing.get("currency"))


def _is_charge(specification: Thing) -> bool:
    return values.term(specification.get("@type")).endswith("chargespecification")


def _is_open_to_all(specification: Thing, things: Callable[[object], list[Thing]]) -> bool:
    least = [values.number(each.get("minValue")) or 1 for each in things(specification.get("eligibleQuantity"))]
    return _CONDITIONAL.isdisjoint(specification) and max(least, default=1) <= 1


def _unit(quantity: Thing) -> str | None:
    """None for one piece."""
    code, count = (values.text(quantity.get("unitCode")) or "").upper(), values.number(quantity.get("value")) or 1
    name = _UNITS.get(code) or values.text(quantity.get("unitText"), 20) or ("piece" if code in _PIECES else code)
    return f"{count:g} {name}" if count != 1 else None if name == "piece" or code in _PIECES[1:] else name
