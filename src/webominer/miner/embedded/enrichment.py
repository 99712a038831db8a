"""Cards, with what the embedded data adds to them."""

from collections import Counter
from collections.abc import Sequence

from webominer.miner.embedded.pairing import ItemIndex, agrees, is_cut, telltales, title_key
from webominer.miner.embedded.supply import listing_from_data, unrendered_products
from webominer.miner.listing.duplicates import fill_missing
from webominer.miner.model import Features
from webominer.page.currency import Currencies
from webominer.page.dom import Element
from webominer.page.embedded import EmbeddedData, Item
from webominer.tuples import Product

_FILLED = ("url", "image", "brand", "sku", "mpn", "gtin", "description", "seller", "condition", "availability")


def enrich(
    data: EmbeddedData, cards: list[Product], sample: Sequence[Element], currencies: Currencies, *, supply: bool
) -> tuple[list[Product], list[Features]]:
    """Fills the cards' missing fields in place. With `supply`, adds the products that the markup lacks.

    `sample` is the elements of one card. Also returns what the data says of each product, for its confidence.
    """
    items = [*data.marked, *_state_items(data, cards, sample)] if cards or supply else []
    if not items:
        return cards, [{} for _ in cards]
    index = ItemIndex(items)
    paired = [index.items_of(card) for card in cards]
    # An item that fits several cards is their family, and its ids are none of theirs.
    uses = Counter(item for found in paired for item in found)
    evidence: list[Features] = []
    for card, found in zip(cards, paired, strict=True):
        for item in found:
            _fill(card, item, ("brand",) if uses[item] > 1 else _FILLED)
        verdicts = [agrees(card, item) for item in found if item.prices and card.price]
        # An item with several prices mostly has the card's rival too, so its agreeing settles less.
        agreement = "the data agrees" if any(item.has_one_price for item in found) else "the data has it too"
        evidence.append({agreement if any(verdicts) else "the data differs": 1.0} if verdicts else {})
    supplied = unrendered_products(data.content, items, cards, paired) if cards and supply else []
    source, supplied = ("checked against cards", supplied) if cards else listing_from_data(items, currencies)
    if supplied:
        data.report_unread()
    evidence += [{source if each.price else "unpriced in the data": 1.0} for each in supplied]
    return [*cards, *supplied], evidence


def _state_items(data: EmbeddedData, cards: list[Product], sample: Sequence[Element]) -> list[Item]:
    """Trackers repeat a listing many times, so reading stops when it has been met twice, or once in full."""
    items = data.in_attributes(sample if cards else None)
    about = [word for card in cards[1:2] + cards[:1] for word in telltales(card.title, card.url)]
    for found in data.in_scripts(about, with_variants=not cards):
        items += found
        described = sum(bool(item.product.brand and item.product.sku) for item in found)
        if cards and (len(items) >= 2 * len(cards) or described >= len(cards)):
            break
    return items


def _fill(product: Product, item: Item, fields: tuple[str, ...]) -> None:
    known = item.product
    fill_missing(product, known, (*fields, "rating"))
    if product.review_count is None:
        product.review_count = known.review_count or None
    if not product.title or (is_cut(product.title) and title_key(known.title).startswith(title_key(product.title))):
        product.title = known.title or product.title
    if product.currency is None and agrees(product, item):
        product.currency = known.currency
