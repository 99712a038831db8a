"""What a user may point at to correct a product's price or title."""

from dataclasses import dataclass
from typing import Any

from webominer.miner.candidates.texts import add_text_candidates
from webominer.miner.correcting import scopes_of, selector_of
from webominer.miner.extraction import read_page


@dataclass(slots=True)
class Choice:
    role: str
    """Either "price" or "title"."""
    text: str
    selector: str | None
    """For the role's entry in a corrections file. None where no selector sets the text apart."""
    is_chosen: bool
    start: int
    end: int
    """Its slice of the page's content objects."""


def choices(html: bytes | str, url: str | None, number: int, **options: Any) -> list[Choice]:
    """The candidate amounts and titles of the page's product with this number, from 1. Options as for `extract`."""
    reading = read_page(html, url, **options)
    card = reading.cards[number - 1] if 0 < number <= len(reading.cards) else None
    if card is None or reading.found is None:
        return []
    if card.follows or card.row == "learned":
        add_text_candidates(card, {})
    scope, product, found = scopes_of(card.layout, reading.found)[number - 1], reading.page.products[number - 1], []
    for role, kind, value in (("price", "amount", str(product.price)), ("title", "text", product.title)):
        for each in (each for each in card.candidates[kind] if each.end > each.start):
            # A selector reads the first amount of its element.
            is_first = not each.amount or card.layout.amounts_in(each.element.start, each.end)[0] is each.amount
            selector = selector_of(each.element, scope) if is_first else None
            found.append(Choice(role, each.text, selector, each.text == value, each.start, each.end))
    return found
