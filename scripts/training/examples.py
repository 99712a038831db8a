"""Training examples, from lining what was found on a page up with its labels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from typing import Any

from training.corpus import DISPUTED, LabelledPage, scorer
from webominer.miner.candidates.arithmetic import AGAINST_THE_PRICE
from webominer.miner.candidates.card import Candidate, Card
from webominer.miner.candidates.scoring import KINDS, best
from webominer.miner.candidates.two_parts import TWO_PARTS
from webominer.miner.extraction import Reading
from webominer.miner.listing.selection import worth
from webominer.miner.model import Features

Gold = dict[str, Any]
NOTHING: Features = {}
_DISTANCES = ("distance", "distance in the tree")
"""They say where the price is, and nothing of which amount beside it is the old one."""


@dataclass
class Choice:
    """Options of which some are right. Having none is an option with no features, so it scores 0."""

    options: list[Features]
    right: list[bool]
    weight: float
    context: str = ""


Examples = Iterator[tuple[str, Choice]]


def examples_of(page: LabelledPage, reading: Reading) -> Examples:
    """Each with the name of the table that it trains. A page's examples for one table together weigh about 1."""
    assert reading.found
    if page.name.startswith(DISPUTED):
        return
    if own := reading.found.product_page:
        yield "product page", _verdict(own.card.features, page.kind == "detail", 1.0)
    if page.kind == "list":
        lined_up = _line_up(page, reading.groups)
        size = sum(card.weight for card in lined_up)
        for card, gold in lined_up.items() if page.origin != "cut" else ():
            accepted: dict[str, list[str]] = {
                role: gold[role] or [] for role in ("title", "image", "brand") if role in gold
            }
            prices: Gold = {role: gold.get(role) for role in ("price", "old_price") if role in gold or role == "price"}
            accepted |= {role: [value] if value else [] for role, value in prices.items()}
            yield from _roles(page, card, accepted, card.weight / size)
        yield from _cards(page, reading.groups, lined_up)
        yield from _overlaps(reading.groups, lined_up) if page.origin != "cut" else ()
    elif own:
        yield from _roles(
            page, own.card, {x: page.label[x] for x in ("title", "price", "old_price") if x in page.label}, 1
        )
    yield from _confidence(page, reading)


def _verdict(features: Features, is_so: bool, weight: float) -> Choice:
    return Choice([features, NOTHING], [is_so, not is_so], weight)


@cache
def _overlap(text: str, accepted: tuple[str, ...]) -> float:
    return float(scorer.overlap(text, accepted))


def _names(text: str, accepted: list[str]) -> bool:
    return bool(_overlap(text, tuple(accepted)) >= scorer.TITLE_OVERLAP)


def _line_up(page: LabelledPage, groups: Sequence[list[Card]]) -> dict[Card, Gold]:
    """The labelled products' leading cards: from the groups that hold the most of them, the outermost."""
    matches = [
        {card: gold for card in cards if not card.follows and (gold := _gold_in(page, card))} for cards in groups
    ]
    matches.sort(
        key=lambda found: (-sum({id(gold): card.weight for card, gold in found.items()}.values()), _depth(found))
    )
    lined_up: dict[Card, Gold] = {}
    taken: set[int] = set()
    groups_of = {card: cards for cards in groups for card in cards}
    for found in matches:
        free = {card: gold for card, gold in found.items() if taken.isdisjoint(range(card.block.start, card.block.end))}
        lined_up |= free
        for card in groups_of[next(iter(free))] if free else ():
            taken.update(range(card.block.start, card.block.end) if card.leader in free else ())
    return lined_up


def _depth(cards: dict[Card, Gold]) -> float:
    return sum(card.block.element.depth + 3 * card.block.is_run for card in cards) / max(len(cards), 1)


def _gold_in(page: LabelledPage, card: Card) -> Gold | None:
    values, texts = {amount.value for amount in card.amounts} | {None}, card.candidates["text"]
    possible = [
        gold
        for gold in page.label["products"]
        if scorer.decimal(gold.get("price")) in values and any(_names(each.text, gold["title"]) for each in texts)
    ]
    address = card.layout.content.absolute(card.main_href)

    def fit(gold: Gold) -> tuple[bool, float]:
        closeness = max(_overlap(text.text, tuple(gold["title"])) for text in texts)
        return scorer.same_link(address, gold.get("url", []), page.label["shared"]), closeness

    return max(possible, key=fit) if len(possible) > 1 else next(iter(possible), None)


def _roles(page: LabelledPage, card: Card, accepted: dict[str, list[str]], weight: float) -> Examples:
    for role, values in accepted.items():
        candidates = card.candidates[KINDS[role]]
        if role == "old_price":
            price = best(card, "price")
            if "cheaper in cash" in getattr(price, "features", ()) and page.origin == "invented":
                continue
            if not (card.chosen and price and _fills(page, price, "price", accepted.get("price", []))):
                continue
        if role == "price":
            candidates = [each for each in candidates if "the data's old price" not in each.features]
        if role == "title":
            candidates = [each for each in candidates if TWO_PARTS not in each.features]
        unknown = AGAINST_THE_PRICE if role == "price" else _DISTANCES
        options = [{name: x for name, x in each.features.items() if x and name not in unknown} for each in candidates]
        right = [_fills(page, candidate, role, values) for candidate in candidates]
        if role != "title":
            options, right = [*options, NOTHING], [*right, not any(right) if role == "brand" else not values]
        if any(right) and not all(right):
            yield role, Choice(options, right, weight, card.context)


def _fills(page: LabelledPage, candidate: Candidate, role: str, accepted: list[str]) -> bool:
    if KINDS[role] == "amount":
        return Decimal(candidate.text) in map(Decimal, accepted)
    if role == "image":
        pictures = [scorer.picture(url) for url in accepted]
        return bool(scorer.same_link(scorer.picture(candidate.text), pictures, page.label["shared"]))
    return _names(candidate.text, accepted)


def _cards(page: LabelledPage, groups: Sequence[list[Card]], lined_up: dict[Card, Gold]) -> Examples:
    """A card outside the listing, or a part of a card that reads like the whole, teaches nothing."""
    listed = [card for cards in groups for card in cards if card.leader in lined_up]
    titles = {title for gold in page.label["products"] for title in gold["title"]}
    titles |= {card.chosen["title"].text for card in listed if "title" in card.chosen}
    taken = {at for card in listed for at in range(card.block.start, card.block.end)}
    for cards in groups:
        verdicts = {}
        for card in (card for card in cards if not card.follows and "title" in card.chosen):
            found = {"title": card.chosen["title"].text, "url": card.layout.content.absolute(card.main_href)}
            is_optional = scorer.is_optional(found, page.label) and card.features.get("title:a label", 0) < 0.5
            if card in lined_up or not (found["title"] in titles or is_optional):
                verdicts[card] = card in lined_up
                share = len(listed) if card in lined_up else max(len(cards), 6)
                yield "card", _verdict(card.features, card in lined_up, card.weight / share)
        is_listing = 2 * sum(card.weight for card in verdicts if verdicts[card]) > len(cards)
        is_other = 2 * sum(
            card.weight for card in verdicts if taken.isdisjoint(range(card.block.start, card.block.end))
        ) > len(cards)
        if cards and cards[0].group and (is_listing or is_other):
            yield (
                "group",
                _verdict(cards[0].group, is_listing, min(1.0, len(cards) / len(listed)) if is_listing else 0.7),
            )


def _overlaps(groups: Sequence[list[Card]], lined_up: dict[Card, Gold]) -> Examples:
    """The listing, against the groups that lie inside or around its cards."""
    rated = [cards for cards in groups if cards and cards[0].group]
    listing = max(rated, key=lambda cards: sum(card.leader in lined_up for card in cards), default=[])
    if 2 * sum(card.leader in lined_up for card in listing) > len(listing):
        taken = {at for card in listing for at in range(card.block.start, card.block.end)}
        rivals = [
            cards
            for cards in rated
            if all(card.block.start in taken or card.block.end - 1 in taken for card in cards)
            if not any(card.leader in lined_up for card in cards)
            # As many cards with as many roles give the same products, so they are not wrong.
            if len(cards) != len(listing) or _role_count(cards) < 0.9 * _role_count(listing)
        ]
        if rivals:
            yield "worth", Choice(list(map(worth, (listing, *rivals))), [True] + [False] * len(rivals), 1.0)


def _role_count(cards: Sequence[Card]) -> int:
    return sum(len(card.chosen) for card in cards)


def _confidence(page: LabelledPage, reading: Reading) -> Examples:
    assert reading.found
    products = reading.page.products
    if page.kind == "list":
        paired = scorer.pair_up(products, page.label["products"], page.label["shared"])
        verdicts = {
            at: at in paired for at, x in enumerate(products) if at in paired or not scorer.is_optional(x, page.label)
        }
    elif products and "price" in page.label:
        outcomes = [scorer.detail_outcome(name, products[0], page.label) for name in ("price", "title")]
        verdicts = {0: not any(each and any(each) and not all(each) for each in outcomes)}
    else:
        return
    for at, is_right in verdicts.items():
        doubts = card.leader.doubts if (card := reading.cards[at]) else {}
        yield "confidence", _verdict(doubts | reading.found.evidence[at], is_right, 1 / len(verdicts))
