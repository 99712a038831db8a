"""How likely it is that a card's title and price were read rightly.

Its weights are fitted on pages that the other weights had not seen, so it stays honest on a new shop.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean

from webominer.miner.candidates.card import Candidate, Card
from webominer.miner.listing.decoding import KINDS
from webominer.miner.model import Features, probability, score

_SHARED = ("title in an unusual slot", "title agrees", "a price", "a run of siblings", "no sign")
# A margin that is wide on known shops is narrower on a new one.
_TEMPERATURE = 2.0
_LEAST_DOUBT = 0.02
_MOST_WITH_A_RIVAL = 0.8
_DOUBTFUL_TEMPLATE = 0.25


def confidence_of(features: Features, weights: Mapping[str, float]) -> float:
    """A plain title and a plain card cannot make up for a price that is in dispute."""
    most = _MOST_WITH_A_RIVAL if "a rival price" in features else 1.0
    return round(min(probability(score(features, weights)), most), 3)


def confidence_features(cards: Sequence[Card]) -> list[Features]:
    """Errors come a template at a time, so a card shares the doubts of its template's other cards."""
    doubts = [
        {"card": 1 - card.belief, "title": _doubt(card, "title"), "price": _doubt(card, "price")} for card in cards
    ]
    templates = defaultdict(list)
    for card, doubt in zip(cards, doubts, strict=True):
        templates[card.block.element.path].append(doubt)
    usual = {path: _template_features(of_its_cards) for path, of_its_cards in templates.items()}
    return [
        {"bias": 1.0}
        | {f"doubt about the {part}": _log(value) for part, value in doubt.items()}
        | usual[card.block.element.path]
        | {name: card.features[name] for name in _SHARED if name in card.features}
        | ({"a rival price": 1.0} if _has_rival_price(card) else {})
        for card, doubt in zip(cards, doubts, strict=True)
    ]


def _template_features(doubts: Sequence[Mapping[str, float]]) -> Features:
    means = {part: fmean(each[part] for each in doubts) for part in doubts[0]}
    features = {f"template's doubt about the {part}": _log(mean) for part, mean in means.items()}
    if means["card"] > _DOUBTFUL_TEMPLATE:
        features["a doubtful template"] = 1.0
    return features


def _log(doubt: float) -> float:
    return math.log(doubt + _LEAST_DOUBT)


def _doubt(card: Card, role: str) -> float:
    """The share of the role's probability that falls on another value than the chosen one."""
    chosen = card.chosen.get(role)
    same, other = [-math.inf], [-math.inf]
    if role == "price":
        (other if chosen else same).append(0.0)
    for candidate in card.candidates[KINDS[role]]:
        (same if chosen and _says_the_same(candidate, chosen) else other).append(candidate.scores[role])
    return 1 / (1 + math.exp(min(50.0, (max(same) - max(other)) / _TEMPERATURE)))


def _says_the_same(one: Candidate, other: Candidate) -> bool:
    if one.amount and other.amount:
        return one.amount.value == other.amount.value
    short, long = sorted((one.text.rstrip(".… "), other.text.rstrip(".… ")), key=len)
    is_cut = one.text.endswith(("..", "…")) or other.text.endswith(("..", "…"))
    return short in long and (is_cut or 2 * len(short) > len(long))


def _has_rival_price(card: Card) -> bool:
    """Another amount that nothing marks as other than the price."""
    price, old = card.chosen.get("price"), card.chosen.get("old_price")
    explained = [each for each in (price, old if old and old.scores["old_price"] >= 2 else None) if each]
    return price is not None and any(
        rival.scores["price"] > 2 and not any(_says_the_same(rival, each) for each in explained)
        for rival in card.candidates["amount"]
    )
