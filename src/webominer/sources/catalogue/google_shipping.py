"""Google Merchant's form of shipping costs, such as "DE::Standard:4.95 EUR,AT:::9.00 EUR"."""

import re
from decimal import Decimal

from webominer import addresses
from webominer.sources.catalogue.amounts import written
from webominer.sources.catalogue.currencies import currencies_named
from webominer.tuples import Product

_SERVICE = re.compile(
    r"(?:^|,)\s*([A-Z]{2})?:(?:[^:]*:){0,6}?\s*(\d[\d.,]*? ?[A-Z]{3}|[A-Z]{3} ?\d[\d.]*|\d+\.\d\d)(?=[:,]|$)"
)


def services(text: str) -> list[tuple[str, str]]:
    """Each country and price. Empty for a text in another form."""
    return _SERVICE.findall(text[:5000]) if ":" in text else []


def cheapest(offered: list[tuple[str, str]], product: Product) -> Decimal | None:
    """In the product's currency, to the country of its address or else the first that is listed."""
    costs: dict[str, list[Decimal]] = {}
    for country, price in offered:
        values, sign = written(price)
        if values and (not sign or product.currency in (None, *currencies_named(sign))):
            costs.setdefault(country, []).append(min(values.values()))
    home = addresses.host(product.url or "").rpartition(".")[2].upper().replace("UK", "GB")
    return min(costs.get(home) or next(iter(costs.values()), ()), default=None)
