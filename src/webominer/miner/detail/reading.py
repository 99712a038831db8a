"""A product page's own product, from what the shopper sees and then from the embedded data."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from webominer.miner.blocks.layout import Layout
from webominer.miner.candidates.card import Card
from webominer.miner.currency import Currencies
from webominer.miner.detail import page_kind
from webominer.miner.detail.heading import find_heading
from webominer.miner.detail.price_features import LEAST_SCORE, Price
from webominer.miner.detail.prices import old_price, own_amounts, rank_prices, rank_with_state
from webominer.miner.detail.subject import Subject, phrase_of
from webominer.miner.fields import facts
from webominer.miner.fields.identifiers import captioned_codes, choose_gtin, choose_sku
from webominer.miner.fields.reviews import read_reviews
from webominer.miner.fields.specifications import read_specifications
from webominer.miner.fields.stock import availability
from webominer.miner.fields.variants import read_variants
from webominer.miner.words import meanings, unit_after
from webominer.page.embedded import EmbeddedData
from webominer.tuples import Product

_FROM_DATA = ("image", "brand", "mpn", "gtin", "description", "rating", "review_count", "condition")
_CONDITIONS = {"refurbished": "refurbished", "used": "used", "new_condition": "new"}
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
    product = Product(title=heading.text, url=next(iter(subject.address.all), None), availability=availability(subject))
    product.confidence = round(belief * _add_price(product, subject, prices, currencies), 3)
    product.sku = choose_sku(subject, codes)
    _add_from_data(product, subject)
    _add_from_markup(product, subject, codes)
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


def _add_from_data(product: Product, subject: Subject) -> None:
    known = [item.product for item in (*subject.marked, *subject.state)]
    # Each variant has codes of its own, so none of them is the product's.
    has_variants = len({each.gtin for each in known[: len(subject.marked)] if each.gtin}) > 1
    for name in _FROM_DATA:
        if not (has_variants and name in ("gtin", "mpn")):
            setattr(product, name, next(filter(None, (getattr(each, name) for each in known)), None))
    for each in known[: len(subject.marked)]:
        product.reviews = product.reviews or each.reviews
        product.specifications = product.specifications or each.specifications
        product.seller = product.seller or each.seller
        product.shipping = each.shipping if product.shipping is None else product.shipping
    product.variants = read_variants(subject, product.price)


def _add_from_markup(product: Product, subject: Subject, codes: dict[str, list[str]]) -> None:
    tagged = subject.data.open_graph.product
    table = product.specifications = read_specifications(subject) | product.specifications
    product.mpn = product.mpn or next(iter(codes.get("mpn", ())), None) or tagged.mpn
    product.gtin = product.gtin or choose_gtin(codes) or tagged.gtin
    product.brand = (
        product.brand or tagged.brand or facts.captioned(subject, "brand", table) or facts.classed_brand(subject)
    )
    product.seller = facts.captioned(subject, "seller", table) or product.seller
    product.description = product.description or facts.description(subject) or tagged.description
    # Unless the tags are a product's, their picture is often the shop's own.
    is_products = "product" in subject.data.meta.get("og:type", "").lower()
    product.image = product.image or (tagged.image if is_products else None) or facts.picture(subject) or tagged.image
    product.reviews = max(product.reviews, read_reviews(subject), key=len)
    if product.rating is None:
        product.rating, count = facts.rating(subject)
        product.review_count = product.review_count or count
    if product.condition is None:
        near = {word for word in _CONDITIONS for at in subject.said.get(word, ())[:1] if subject.distance(at) < 10}
        said = meanings(product.title or "") | (near if "other_offers" not in subject.said else set())
        product.condition = next((state for word, state in _CONDITIONS.items() if word in said), tagged.condition)
    if product.shipping is None:
        product.shipping = _shipping(subject)


def _shipping(subject: Subject) -> Decimal | None:
    """A cost captioned as shipping, or free shipping with no condition, beside the offer."""
    for at in subject.said.get("shipping", ())[:2]:
        leaf = subject.objects[at]
        text, meant = phrase_of(leaf), meanings(phrase_of(leaf))
        if at < subject.at or subject.distance(at) > 25 or meant & {"bulk", "member", "with_tax", "ex_tax", "from"}:
            continue
        around = leaf.parent.parent if leaf.parent.parent.end - leaf.parent.parent.start <= 4 else leaf.parent
        amounts = subject.layout.amounts_in(at, max(at + 1, around.end if text.endswith(":") or "free" in meant else 0))
        if "free" in meant:
            return Decimal(0) if not amounts and len(text) < 25 else None
        if len(amounts) == 1 and amounts[0].sign and len(text) < 30:
            return amounts[0].value
    return None
