"""How each of a page's products was read."""

from collections import Counter

from webominer.miner.assembly import Assembly
from webominer.miner.candidates.card import Card
from webominer.miner.candidates.slots import named_slots
from webominer.miner.corrections import Corrections
from webominer.miner.fields.cards import stock_slots
from webominer.miner.regions.notices import says_prices_are_net
from webominer.tuples import Provenance

_BESIDE = frozenset(("outer class:shelf", "outer class:menu", "aside", "outside the body", "hidden"))


def provenances(found: Assembly, corrections: Corrections) -> list[Provenance]:
    sizes = Counter(card.template for card in found.cards if card and _BESIDE.isdisjoint(card.features))
    every = [_of_card(card) if card else Provenance(source="embedded") for card in found.cards]
    for product, card, each in zip(found.products, found.cards, every, strict=True):
        if card:
            each.stock_slot, each.text_slots = stock_slots(card, product.availability)
            is_apart = found.product_page is not None or not _BESIDE.isdisjoint(card.features)
            each.is_main = not is_apart and 2 * sizes[card.template] >= max(sizes.values())
    if found.product_page:
        is_net = any("said:ex_tax" in price.features for price in found.product_page.prices[:1])
        every[0] = Provenance(source="product_page", is_net=is_net)
    is_net = bool(every) and says_prices_are_net(found.currencies.content)
    for each in every:
        each.is_net = each.is_net or is_net
        each.rule = corrections.selectors.get("price") or corrections.examples.get("price") or each.rule
    return every


def _of_card(card: Card) -> Provenance:
    amounts, price = named_slots(card, "amount"), card.chosen.get("price")
    return Provenance(
        source="card",
        template=card.template,
        price_slot=next((slot for slot, each in amounts.items() if each is price), None),
        title_slot=next(
            (slot for slot, each in named_slots(card, "text").items() if each is card.chosen["title"]), None
        ),
        amounts={slot: each.amount.value for slot, each in amounts.items() if each.amount},
        is_net=price is not None and not price.features.keys().isdisjoint(("before:ex_tax", "after:ex_tax")),
        rule=card.pin,
    )
