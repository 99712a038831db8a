"""A product page's own product, from what the shopper sees and then from the embedded data."""

from collections.abc import Sequence
from dataclasses import dataclass

from webominer.miner.blocks.layout import Layout
from webominer.miner.candidates.card import Card
from webominer.miner.currency import Currencies
from webominer.miner.detail import page_kind
from webominer.miner.detail.heading import find_heading
from webominer.miner.detail.price_features import LEAST_SCORE, Price
from webominer.miner.detail.prices import old_price, own_amounts, rank_prices, rank_with_state
from webominer.miner.detail.subject import Subject
from webominer.miner.fields.identifiers import captioned_codes
from webominer.miner.fields.product_page import add_page_fields, page_stock
from webominer.miner.words import unit_after
from webominer.page.embedded import EmbeddedData
from webominer.tuples import Product

_MANY_CARDS = 16
_WORTH_READING_SCRIPTS = 0.2
_IN_DATA = frozenset(("in the marked data", "in the page's tags", "in a script's state"))


@dataclass(slots=True)
class ProductPage:
    product: Product
    neighbours: list[Card]
    """The cards of other products."""
    evidence: set[str]
    """Why it is taken for a product page: names in `page_kind.WEIGHTS`."""
    prices: list[Price]
    """The amounts that were weighed, the likeliest first."""


def read_product_page(
    layout: Layout, data: EmbeddedData, currencies: Currencies, cards: Sequence[Card]
) -> ProductPage | None:
    """None if the page is not about one product."""
    is_claimed = page_kind.claims_a_product(data)
    heading = find_heading(layout, data, must_be_a_heading=len(cards) >= _MANY_CARDS and not is_claimed)
    if heading is None:
        return None
    subject = Subject(layout, data, heading, cards)
    amounts = own_amounts(subject)
    if not is_claimed and not page_kind.may_be_a_product_page(subject, amounts):
        return None
    prices = rank_prices(subject, amounts)
    codes = captioned_codes(subject)
    if page_kind.belief(page_kind.evidence(subject, prices, codes)) < _WORTH_READING_SCRIPTS:
        return None
    prices = rank_with_state(subject, prices)
    evidence = page_kind.evidence(subject, prices, codes)
    if (belief := page_kind.belief(evidence)) <= 0.5:
        return None
    product = Product(title=heading.text, url=next(iter(subject.address.all), None), availability=page_stock(subject))
    product.confidence = round(belief * _add_price(product, subject, prices, currencies), 3)
    add_page_fields(product, subject, codes)
    return ProductPage(product, subject.cards, evidence, prices)


def _add_price(product: Product, subject: Subject, prices: list[Price], currencies: Currencies) -> float:
    """Returns how likely it is that the price is right."""
    stated = [item.product for item in (*subject.marked, subject.data.open_graph) if item.product.price]
    least = LEAST_SCORE + 2 * (bool(stated) or product.availability == "OutOfStock")
    price = prices[0] if prices and prices[0].score > least else None
    if price is None:
        if not stated:
            return 0.6
        known = min(stated[: len(subject.marked) or 1], key=lambda each: each.price or 0)
        product.price, product.old_price, product.price_is_from = known.price, known.old_price, known.price_is_from
        product.currency = known.currency or currencies.of(None)
        return 0.8
    agreeing = next((each for each in stated if each.price == price.value), None)
    product.price = price.value
    product.currency = (not price.amount.sign and agreeing and agreeing.currency) or currencies.of(price.amount.sign)
    product.old_price = old_price(price, prices) or (agreeing.old_price if agreeing else None)
    product.price_is_from = price.amount.range_end < 0 or "said:from" in price.features
    for other in prices:
        is_beside = abs(other.amount.start - price.amount.start) <= 8
        if is_beside and "a unit follows" in other.features and "struck" not in other.features and not product.unit:
            product.unit_price, product.unit = other.value, unit_after(other.after)
    margin = price.score - max((each.score for each in prices if each.value != price.value), default=-9)
    if price.features.keys() & _IN_DATA:
        return 0.98 if margin > 2 else 0.85
    sureness = 0.94 if margin > 3 else 0.85 if margin > 1.5 else 0.6
    return sureness * (1 if price.score > -1 else 0.7) * (0.8 if stated else 1)
