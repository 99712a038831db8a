"""A page's products: its own if it has one, those of its cards, and what the embedded data adds."""

from dataclasses import dataclass, field

from webominer.miner.blocks.layout import Layout
from webominer.miner.candidates.card import Card
from webominer.miner.confidence import weigh_doubts
from webominer.miner.detail.page_kind import claims_a_product
from webominer.miner.detail.reading import ProductPage, read_product_page
from webominer.miner.embedded.enrichment import enrich
from webominer.miner.fields.cards import add_card_fields
from webominer.miner.fields.product_page import add_page_fields, page_stock
from webominer.miner.listing.card_score import main_cards
from webominer.miner.listing.duplicates import without_repeats
from webominer.miner.listing.products import add_prices, product_of
from webominer.miner.listing.reading import Listing
from webominer.miner.method import Method
from webominer.miner.model import Features
from webominer.page.currency import Currencies
from webominer.page.embedded import EmbeddedData
from webominer.tuples import Product

_IN_DOUBT = 0.15
_STATED = ("the marked data", "the page's tags", "a script's state")


@dataclass(slots=True)
class Assembly:
    currencies: Currencies
    product_page: ProductPage | None
    """The page as a product's own, even if it is judged to be none."""
    products: list[Product] = field(default_factory=list)
    cards: list[Card | None] = field(default_factory=list)
    """For each product, its card; None for those that only the data holds."""
    evidence: list[Features] = field(default_factory=list)
    """For each product, what stands for or against it outside its card."""
    main: set[Card] = field(default_factory=set)
    """The cards of the page's own list or product."""

    @property
    def own(self) -> ProductPage | None:
        return self.product_page if self.product_page and self.product_page.card.belief > 0.5 else None

    @property
    def kind(self) -> str:
        return "detail" if self.own else "list" if self.products else "other"


def assemble(layout: Layout, listing: Listing, method: Method) -> Assembly:
    data, cards = EmbeddedData(layout.content), listing.cards
    currencies = Currencies(layout.content, data, [amount.sign for amount in layout.amounts])
    is_a_list = listing.is_known and not claims_a_product(data)
    found = Assembly(currencies, None if is_a_list else read_product_page(layout, data, cards, method.weights))
    own = found.own
    cards = own.subject.neighbours.products() if own else cards
    weigh_doubts([own.card, *cards] if own else cards, method.weights)
    products = list(map(product_of, cards))
    add_card_fields(products, cards)
    found.main = {own.card} if own else main_cards(cards)
    kept = without_repeats(cards, products, found.main)
    cards, products = [cards[at] for at in kept], [products[at] for at in kept]
    for card, product in zip(cards, products, strict=True):
        if (price := card.chosen.get("price")) and price.amount:
            product.currency = currencies.of(price.amount.sign)
    found.evidence = [{} for _ in products]
    if method.reads_embedded_data:
        sample = [each.element for each in cards[0].elements()] if cards else []
        products, found.evidence = enrich(data, products, sample, currencies, supply=own is None)
    found.products, found.cards = products, [*cards, *[None] * (len(products) - len(cards))]
    if own:
        found.products.insert(0, _own_product(own, currencies))
        found.cards.insert(0, own.card)
        found.evidence.insert(0, _own_evidence(own.card))
    elif found.product_page and found.product_page.card.belief > _IN_DOUBT:
        found.evidence = [each | {"the page may be about another product": 1.0} for each in found.evidence]
    return found


def _own_product(own: ProductPage, currencies: Currencies) -> Product:
    subject, price = own.subject, own.card.chosen.get("price")
    product = Product(
        title=subject.heading.text, url=next(iter(subject.address.all), None), availability=page_stock(subject)
    )
    add_prices(product, own.card)
    if price:
        sign = price.amount and price.amount.sign
        known = (item.product for item in (*subject.marked, subject.data.open_graph, *subject.state))
        stated = next((each.currency for each in known if each.price == product.price and each.currency), None)
        product.currency = (not sign and stated) or currencies.of(sign or None)
    add_page_fields(product, subject, own.codes)
    return product


def _own_evidence(card: Card) -> Features:
    said = card.chosen["price"].features if "price" in card.chosen else {}
    if any(f"in {source}" in said for source in _STATED):
        return {"the data agrees": 1.0}
    return {"the data differs": 1.0} if any(f"not in {source}" in said for source in _STATED[:2]) else {}
