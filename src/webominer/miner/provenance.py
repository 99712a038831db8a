"""How each of a page's products was read, and how surely."""

from webominer.miner.assembly import Assembly
from webominer.miner.candidates.card import Card
from webominer.miner.candidates.slots import amount_slots, slot_name
from webominer.miner.confidence import confidence_of
from webominer.miner.fields.cards import stock_slots
from webominer.miner.model import Weights
from webominer.miner.regions.notices import says_prices_are_net
from webominer.tuples import Provenance

_NET = ("before:ex_tax", "after:ex_tax")


def account_for(found: Assembly, price_rule: str, corrected: set[int], weights: Weights) -> list[Provenance]:
    """Also sets each product's confidence. `corrected` numbers the products whose price a user's rule gave."""
    is_net = bool(found.products) and says_prices_are_net(found.currencies.content)
    provenances = []
    for at, (product, card, evidence) in enumerate(zip(found.products, found.cards, found.evidence, strict=True)):
        if at in corrected or (card and card.is_pinned):
            evidence = {"the price's slot is settled": 1.0}
        product.confidence = confidence_of(card, evidence, weights)
        how = _of_card(card, card in found.main) if card else Provenance(source="embedded")
        how.rule, how.is_net = price_rule or how.rule, is_net or how.is_net
        if card and how.source == "card":
            how.stock_slot, how.text_slots = stock_slots(card, product.availability)
        provenances.append(how)
    return provenances


def _of_card(card: Card, is_main: bool) -> Provenance:
    price = card.chosen.get("price")
    is_net = price is not None and not price.features.keys().isdisjoint(_NET)
    if card.context != "card":
        return Provenance(source="product_page", is_net=is_net)
    amounts = amount_slots(card)
    return Provenance(
        source="card",
        template=card.template,
        price_slot=next((slot for slot, each in amounts.items() if each is price), None),
        title_slot=slot_name(card, card.chosen["title"].element),
        amounts={slot: each.amount.value for slot, each in amounts.items() if each.amount},
        is_main=is_main,
        is_net=is_net,
        rule=card.pin,
    )
