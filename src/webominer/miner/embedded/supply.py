"""Products that a script would draw from the embedded data, where the saved markup lacks them."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from decimal import Decimal

from webominer.miner.embedded.pairing import title_key
from webominer.page.content import Content
from webominer.page.currency import Currencies
from webominer.page.embedded import Item
from webominer.tuples import Product

_BESIDE_THE_LISTING = re.compile(
    r"recommend|related|similar|recent|upsell|cross_?sell|carousel|slider|suggest|trending|popular|wishlist|banner"
    r"|variant|accessor|bundle|addon|nav|cart|basket|plans|subscription",
    re.IGNORECASE,
)
# Shops that price in these write no decimals, so a whole number is not suspect unless it always ends in 00.
_WITHOUT_CENTS = frozenset(("JPY", "KRW", "CLP", "HUF", "ISK", "PYG", "INR", "TWD", "RUB", "KZT", "UAH"))
_LEAST_ITEMS = 3
_LONGEST_SCROLL = 120


def listing_from_data(items: list[Item], currencies: Currencies) -> tuple[str, list[Product]]:
    """The largest group of priced items that have pages of their own, and its source. Doubtful prices are refused."""
    for group in sorted(_groups(items).values(), key=len, reverse=True):
        group = [item for item in group if item.product.price]
        linked = sum(bool(item.product.url or (item.product.image and item.ids)) for item in group)
        if len(group) < _LEAST_ITEMS or linked < 0.8 * len(group) or _BESIDE_THE_LISTING.search(group[0].group[-60:]):
            continue
        currency = next((item.product.currency for item in group if item.product.currency), None) or currencies.of(None)
        is_whole_units = currency in _WITHOUT_CENTS and any((item.product.price or 0) % 100 for item in group)
        if is_whole_units or any(item.is_in_major_units for item in group):
            products = [_product(item, item.product.price if item.has_one_price else None, currency) for item in group]
            return "from marked data" if group[0].is_marked else "from a script", products
    return "", []


def unrendered_products(
    content: Content, items: list[Item], cards: list[Product], paired: list[list[Item]]
) -> list[Product]:
    """The rest of a listing of which the server drew only the first screen. The cards show how to read its prices."""
    card_of = {item: card for card, found in zip(cards, paired, strict=True) for item in found}
    titles = {title_key(card.title) for card in cards}
    for group in _groups(items).values():
        places = [place for place, item in enumerate(group) if item in card_of]
        is_first_screen = len(places) >= max(_LEAST_ITEMS, 0.8 * len(cards)) and places[-1] < 1.3 * len(places) + 1
        if not is_first_screen or not 1.5 * len(cards) < len(group) or group[0].is_marked:
            continue
        if len(group) > _LONGEST_SCROLL:  # The whole catalogue, or all the pages of the list.
            content.has_unshown_products = True
            continue
        readings = Counter(
            (key, divisor)
            for place in places
            for key, amount in group[place].prices.items()
            for divisor in (1, 100)
            if amount / divisor == card_of[group[place]].price
        )
        priced = sum(card_of[group[place]].price is not None for place in places)
        sure = [reading for reading, count in readings.most_common() if count >= max(_LEAST_ITEMS, 0.9 * priced)]
        if sure:
            currency = next((card.currency for card in cards if card.currency), None)
            return [
                _product(item, price, currency)
                for item in group
                if item not in card_of and title_key(item.product.title) not in titles
                if (price := next((item.prices[key] / by for key, by in sure if key in item.prices), None))
            ]
    return []


def _groups(items: list[Item]) -> dict[str, list[Item]]:
    """The named items of each group, each once."""
    groups: dict[str, dict[object, Item]] = defaultdict(dict)
    for item in items:
        if item.product.title:
            groups[item.group].setdefault((item.product.title, item.product.url or tuple(item.ids)), item)
    return {name: list(group.values()) for name, group in groups.items()}


def _product(item: Item, price: Decimal | None, currency: str | None) -> Product:
    known = item.product
    is_as_read = price == known.price
    return replace(
        known,
        price=price,
        old_price=known.old_price if is_as_read else None,
        variants=known.variants if is_as_read else [],
        currency=(known.currency or currency) if price else None,
        sku=known.sku or next(iter(item.ids), None),
        review_count=known.review_count or None,
    )
