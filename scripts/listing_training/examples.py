"""Training examples, from lining the cards that were found up with a page's labels."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from listing_training.corpus import LabelledPage, scorer
from webominer.miner.candidates.arithmetic import AGAINST_THE_PRICE
from webominer.miner.candidates.card import Candidate, Card
from webominer.miner.confidence import confidence_features
from webominer.miner.listing.decoding import KINDS
from webominer.miner.listing.reading import listing_of
from webominer.miner.listing.selection import select_cards
from webominer.miner.method import Method
from webominer.miner.model import Features

Gold = dict[str, Any]
FIELD_ROLES = ("title", "price", "old_price", "image", "brand")
NOTHING: Features = {}


@dataclass
class Choice:
    """Options of which some are right. Having none is an option with no features, so it scores 0."""

    options: list[Features]
    right: list[bool]
    weight: float


def blinded(choices: list[Choice], *words: str) -> list[Choice]:
    """The choices as a shop without some kind of evidence would offer them, such as one with generated class names."""
    hidden = {name for choice in choices for option in choice.options for name in option}
    hidden = {name for name in hidden if any(word in name for word in words)}
    return [
        Choice(
            [{n: option[n] for n in option if n not in hidden} for option in each.options],
            each.right,
            0.4 * each.weight,
        )
        for each in choices
    ]


@cache
def _overlap(text: str, accepted: tuple[str, ...]) -> float:
    return float(scorer.overlap(text, accepted))


def _names(text: str, accepted: list[str]) -> bool:
    return _overlap(text, tuple(accepted)) >= scorer.TITLE_OVERLAP


def line_up(page: LabelledPage, groups: list[list[Card]]) -> dict[Card, Gold]:
    """Each labelled product's card: from the groups that hold the most of them, the outermost."""
    matches = [{card: gold for card in cards if (gold := _gold_in(page, card))} for cards in groups]
    matches.sort(key=lambda found: (-len({id(gold) for gold in found.values()}), _mean_depth(found)))
    lined_up: dict[Card, Gold] = {}
    taken: set[int] = set()
    for found in matches:
        for card, gold in found.items():
            if taken.isdisjoint(span := range(card.block.start, card.block.end)):
                taken.update(span)
                lined_up[card] = gold
    return lined_up


def _mean_depth(cards: dict[Card, Gold]) -> float:
    return sum(card.block.element.depth + 3 * card.block.is_run for card in cards) / max(len(cards), 1)


def _gold_in(page: LabelledPage, card: Card) -> Gold | None:
    values = {candidate.amount.value for candidate in card.candidates["amount"] if candidate.amount} | {None}
    possible = [
        gold
        for gold in page.label["products"]
        if scorer.decimal(gold.get("price")) in values
        and any(len(text.text) > 1 and _names(text.text, gold["title"]) for text in card.candidates["text"])
    ]
    address = card.layout.content.absolute(card.main_href)

    def fit(gold: Gold) -> tuple[bool, float]:
        closeness = max(_overlap(text.text, tuple(gold["title"])) for text in card.candidates["text"])
        return scorer.same_link(address, gold.get("url", []), page.label["shared"]), closeness

    return max(possible, key=fit) if len(possible) > 1 else next(iter(possible), None)


def field_choices(page: LabelledPage, lined_up: dict[Card, Gold], role: str) -> Iterator[Choice]:
    for card, gold in lined_up.items():
        candidates = card.candidates[KINDS[role]]
        if (role not in gold and role != "price") or not candidates:
            continue
        if role == "old_price" and not ("price" in card.chosen and _fills(page, card.chosen["price"], gold, "price")):
            continue
        options = [candidate.features for candidate in candidates]
        if role == "price":
            options = [{name: option[name] for name in option.keys() - AGAINST_THE_PRICE} for option in options]
        right = [_fills(page, candidate, gold, role) for candidate in candidates]
        if role != "title":
            options, right = [*options, NOTHING], [*right, not any(right) if role == "brand" else not gold.get(role)]
        if any(right) and not all(right):
            yield Choice(options, right, 1 / len(lined_up))


def _fills(page: LabelledPage, candidate: Candidate, gold: Gold, role: str) -> bool:
    if candidate.amount:
        return bool(candidate.amount.value == scorer.decimal(gold.get(role)))
    if role == "image":
        accepted = [scorer.picture(url) for url in gold["image"]]
        return bool(scorer.same_link(scorer.picture(candidate.text), accepted, page.label["shared"]))
    return _names(candidate.text, gold[role] or [])


def card_choices(page: LabelledPage, groups: list[list[Card]], lined_up: dict[Card, Gold]) -> Iterator[Choice]:
    """A card outside the listing, or a part of a card that reads like the whole, teaches nothing."""
    titles = {card.chosen["title"].text for card in lined_up if "title" in card.chosen}
    for cards in groups:
        for card in cards:
            if "title" not in card.chosen:
                continue
            title = card.chosen["title"].text
            if card not in lined_up:
                found = {"title": title, "url": card.layout.content.absolute(card.main_href)}
                if title in titles or (scorer.is_optional(found, page.label) and _is_card_like(card)):
                    continue
            share = len(lined_up) if card in lined_up else max(len(cards), 6)
            yield Choice([card.features, NOTHING], [card in lined_up, card not in lined_up], 1 / share)


def _is_card_like(card: Card) -> bool:
    return card.features.get("title:a label", 0) < 0.5


def confidence_choices(page: LabelledPage, groups: list[list[Card]], method: Method) -> Iterator[Choice]:
    listing = listing_of(select_cards(groups, method.minimum), method)
    paired = scorer.pair_up(listing.products, page.label["products"], page.label["shared"])
    for at, (doubts, product) in enumerate(zip(confidence_features(listing.cards), listing.products, strict=True)):
        if at in paired or not scorer.is_optional(product, page.label):
            yield Choice([doubts, NOTHING], [at in paired, at not in paired], 0.03)
