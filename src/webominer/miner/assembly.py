"""A page's products: its cards, with their currency and what the embedded data adds, and any product of its own."""

from dataclasses import dataclass

from webominer.miner.blocks.layout import Layout
from webominer.miner.candidates.card import Card
from webominer.miner.currency import Currencies
from webominer.miner.detail import ProductPage, read_product_page
from webominer.miner.embedded import enrich
from webominer.miner.listing.reading import Listing
from webominer.miner.method import Method
from webominer.page.embedded import EmbeddedData
from webominer.tuples import Product

_SUPPLIED = {"checked against cards": 0.9, "from marked data": 0.8, "from a script": 0.75}


@dataclass(slots=True)
class Assembly:
    products: list[Product]
    cards: list[Card | None]
    """For each product, its card; None for the page's own product and for those that only the data holds."""
    product_page: ProductPage | None
    currencies: Currencies

    @property
    def kind(self) -> str:
        return "detail" if self.product_page else "list" if self.products else "other"


def assemble(layout: Layout, listing: Listing, method: Method) -> Assembly:
    data = EmbeddedData(layout.content)
    currencies = Currencies(layout.content, data, [amount.sign for amount in layout.amounts])
    own = read_product_page(layout, data, currencies, listing.cards)
    kept = [pair for pair in zip(listing.cards, listing.products, strict=True) if not own or pair[0] in own.neighbours]
    for card, product in kept:
        if (price := card.chosen.get("price")) and price.amount:
            product.currency = currencies.of(price.amount.sign)
    cards: list[Card | None] = [card for card, _ in kept]
    products = [product for _, product in kept]
    if method.reads_embedded_data:
        sample = [each.element for each in kept[0][0].elements()] if kept else []
        products, evidence = enrich(data, products, sample, currencies, supply=own is None)
        for product, found in zip(products, evidence, strict=True):
            if source := next((name for name in found if name in _SUPPLIED), None):
                product.confidence = _SUPPLIED[source] if product.price else 0.3
            elif "the data agrees" in found and product.confidence >= 0.9:
                product.confidence = round(1 - (1 - product.confidence) / 2, 3)
        cards += [None] * (len(products) - len(cards))
    return (
        Assembly([own.product, *products], [None, *cards], own, currencies)
        if own
        else Assembly(products, cards, None, currencies)
    )
