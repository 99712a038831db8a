"""What a few product pages say about a template's cards. Pure."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple

from webominer.tuples import Product, Provenance

_SURE_PAGE = 0.5
_CLEAR_MAJORITY = 2 / 3
_CONSISTENT = 0.8


class Verdict(StrEnum):
    VERIFIED = "verified"
    CORRECTED = "corrected"
    FAILED = "failed"
    OVERRULED = "overruled"
    UNVERIFIED = "unverified"


class Card(NamedTuple):
    product: Product
    how: Provenance


class Check(NamedTuple):
    """A card beside the price on its product's own page."""

    card: Card
    page_price: Decimal | None
    problem: str | None = None
    """Why the page says nothing about the card."""

    @property
    def agrees(self) -> bool:
        return self.problem is None and self.page_price == self.card.product.price


def check(card: Card, own: Card | None) -> Check:
    """`own` is the product of the page that the card links to."""
    if own is None or own.product.price is None:
        return Check(card, None, "the page shows no product with a price")
    listed, shown = card.product, own.product
    if listed.currency and shown.currency and listed.currency != shown.currency:
        return Check(card, shown.price, f"the page's price is in {shown.currency}")
    if listed.price in (shown.price, *(variant.price for variant in shown.variants)):
        return Check(card, listed.price)
    if shown.confidence < _SURE_PAGE:
        return Check(card, shown.price, "the page's own price is not certain")
    if not _share_words(listed.title, shown.title):
        return Check(card, shown.price, "the page is of another product")
    if shown.price not in card.how.amounts.values():
        if listed.price_is_from or shown.price_is_from:
            return Check(card, shown.price, "one of the two prices is the low end of a range")
        if card.how.is_net != own.how.is_net:
            return Check(card, shown.price, "only one of the two prices includes tax")
    return Check(card, shown.price)


def judge(checks: Sequence[Check], cards: int) -> tuple[Verdict, str | None]:
    """The verdict on a template with this many cards, and the slot that the pages point to."""
    usable = [one for one in checks if one.problem is None]
    agreeing = [one for one in usable if one.agrees]
    others = [one for one in usable if not one.agrees]
    enough = max(2, min(3, cards))
    pointed_to = Counter(
        slot for one in others for slot, amount in one.card.how.amounts.items() if amount == one.page_price
    )
    for slot, count in pointed_to.most_common():
        fits = [one.card.how.amounts[slot] == one.page_price for one in usable if slot in one.card.how.amounts]
        if count >= enough and sum(fits) >= _CONSISTENT * len(fits) and count >= _CLEAR_MAJORITY * len(others):
            return Verdict.CORRECTED, slot
    if len(others) >= enough and len(others) >= _CLEAR_MAJORITY * len(usable):
        return Verdict.FAILED, None
    if len(agreeing) >= min(2, max(cards, 1)) and len(agreeing) > _CLEAR_MAJORITY * len(usable):
        return Verdict.VERIFIED, Counter(one.card.how.price_slot for one in agreeing).most_common(1)[0][0]
    return Verdict.UNVERIFIED, None


def _share_words(one: str | None, other: str | None) -> bool:
    """By letter triples, which also serves scripts that have no spaces."""
    ours, theirs = (
        {text[at : at + 3] for at in range(len(text) - 2)}
        for text in ((one or "").casefold(), (other or "").casefold())
    )
    return 2 * len(ours & theirs) >= min(len(ours), len(theirs))
