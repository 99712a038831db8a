"""How likely it is that a product's title and price were read rightly: one model for every source.

Its weights are fitted on shops that the other weights had not seen.
"""

import math
from collections import defaultdict
from collections.abc import Sequence

from webominer.miner.candidates.arithmetic import is_explained
from webominer.miner.candidates.card import Candidate, Card, agreement, words_of
from webominer.miner.candidates.scoring import ranked
from webominer.miner.candidates.two_parts import TWO_PARTS
from webominer.miner.model import Features, Weights, holding, probability, score
from webominer.page.objects import TextObject

# A margin that is wide on known shops is narrower on a new one.
_TEMPERATURE = 2.0
_LEAST_DOUBT = 0.02
_UNREAD = frozenset(("an unknown caption", "an emblem", "per something", "on a condition"))
_TERMS = frozenset(
    f"{where}:{kind}" for where in ("before", "after", "box", "class") for kind in ("member", "coupon", "cash", "bulk")
)
_CONDITIONS = frozenset(("before:member", "before:coupon", "after:member", "after:coupon"))
_MEASURES = frozenset(("a unit follows", "another less its tax", "negative"))
_SUMS = frozenset(("a share of another", "a difference"))
_STATED = frozenset(("struck", "struck elsewhere", "before:old", "class:old", "outer class:old"))
_COMPOSED = frozenset(("joined", "an attribute", "part of a heading", "after a title", TWO_PARTS))


def weigh_doubts(cards: Sequence[Card], weights: Weights) -> None:
    """Set each leading card's `doubts` and `sureness`. Errors come a template at a time, so its cards share them."""
    templates = defaultdict(list)
    for card in dict.fromkeys(card.leader for card in cards):
        if card.sureness is None:
            # One wrong part makes the product wrong, so a sure title cannot make up for a doubtful price.
            doubt = 1 - card.belief + _doubt(card, "title") + _doubt(card, "price")
            templates[card.block.element.path, card.context].append((card, doubt + _LEAST_DOUBT))
    for members in templates.values():
        usual = sum(card.weight * doubt for card, doubt in members) / sum(card.weight for card, _ in members)
        for card, doubt in members:
            card.doubts = {"its doubt": math.log(doubt), "its template's doubt": math.log(usual)} | _signs(card)
            card.sureness = round(score(card.doubts, weights["confidence"]), 2)  # As a wrapper stores it.


def confidence_of(card: Card | None, evidence: Features, weights: Weights) -> float:
    """`evidence` is what stands outside the card: the embedded data, an audit, a correction."""
    return round(probability(((card and card.leader.sureness) or 0.0) + score(evidence, weights["confidence"])), 3)


def _signs(card: Card) -> Features:
    price, title = card.chosen.get("price"), card.chosen["title"].features
    said = price.features if price else {}
    near = _near_amounts(card)
    value = float(price.text) if price else 0.0
    lower = (float(each.text) for each in near if _MEASURES.isdisjoint(each.features))
    shown = (x for x in card.candidates["amount"] if x.amount and "hidden" not in x.features and not is_explained(x))
    summed = (x for x in near if x.amount and not (x.amount.before or x.amount.after) and _SUMS & x.features.keys())
    echoes = [value for name, value in title.items() if name.startswith("agrees with")]
    facts = {
        f"a {card.context}": True,
        "no price": price is None,
        "no price, though there are amounts": price is None and bool(near),
        "a hidden price, and another is shown": "hidden" in said and any(float(x.text) != value for x in shown),
        "a lower amount that only sums explain": any(value / 4 < float(x.text) < value for x in summed),
        "a card of a short list": "short" in card.group,
        "a rival price": price is not None and _has_rival(price, near),
        "the price is marked as something else": price is not None and is_explained(price),
        "the price is not shown": price is not None and (not price.amount or "hidden" in said),
        "the price has words or an emblem that are not understood": not _UNREAD.isdisjoint(said),
        "a condition beside the price": not _CONDITIONS.isdisjoint(said),
        "an amount with a condition": any(not _TERMS.isdisjoint(each.features) for each in near),
        "a slightly lower amount": any(0.7 * value < other < value for other in lower),
        "a number touches the price": price is not None and _touches_a_number(card, price),
        "a lone slot for the price": said.get("slot:presence", 1.0) < 0.3,
        "three amounts or more": len({float(each.text) for each in near}) > 2,
        "an old price that is not marked as one": any(
            x is card.chosen.get("old_price") and _STATED.isdisjoint(x.features) for x in near
        ),
        "a title of several parts": not _COMPOSED.isdisjoint(title),
        "no sign": "no sign" in said,
        "nothing repeats the title": max(echoes, default=0.0) < 0.5,
    }
    return holding(facts)


def _doubt(card: Card, role: str) -> float:
    """From the margin between the chosen value and the next."""
    chosen = card.chosen.get(role)
    same, other = [-math.inf], [-math.inf]
    if role == "price":
        (other if chosen else same).append(0.0)
    for value, candidate in ranked(card, role):
        (same if chosen and _says_the_same(candidate, chosen, role) else other).append(value)
    return probability((max(other) - max(same)) / _TEMPERATURE)


def _says_the_same(one: Candidate, other: Candidate, role: str) -> bool:
    if role == "price":
        return float(one.text) == float(other.text)
    short, long = sorted((one.text.rstrip(".… "), other.text.rstrip(".… ")), key=len)
    is_cut = one.text.endswith(("..", "…")) or other.text.endswith(("..", "…"))
    return (is_cut and short in long) or agreement(words_of(short), words_of(long)) >= 0.75


def _touches_a_number(card: Card, price: Candidate) -> bool:
    """Bare digits right beside a price may be its thousands or its cents, in markup that was not understood."""
    layout, outer = card.layout, price.element.parent.parent
    return price.amount is not None and any(
        type(leaf := layout.objects[at]) is TextObject and leaf.text.replace(" ", "").isdecimal()
        for at in (price.start - 1, price.end)
        if outer.start <= at < outer.end and not layout.is_money[at]
    )


def _near_amounts(card: Card) -> list[Candidate]:
    return [
        x
        for x in card.candidates["amount"]
        if x.amount and x.features.keys().isdisjoint(("apart from the price", "hidden"))
    ]


def _has_rival(price: Candidate, amounts: list[Candidate]) -> bool:
    """Another amount beside the price, of its size, that nothing marks as something else."""
    explained = {float(each.text) for each in amounts if is_explained(each)} | {float(price.text)}
    values = (float(each.text) for each in amounts)
    return any(value not in explained and value / 4 < float(price.text) < 4 * value for value in values)
