"""Scoring a block's candidates, and letting the automaton assign the roles. Cards and product pages share this."""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from operator import itemgetter

from webominer.automata import Decoder
from webominer.miner.candidates.card import Candidate, Card
from webominer.miner.model import Weights, score

KINDS = {"title": "text", "image": "image", "price": "amount", "old_price": "amount", "brand": "brand"}
KINDS["number"] = "number"
"""The kind of candidate that each role takes."""
_ODDS = itemgetter(0)
_SHORTLIST = 3
_TITLE_SCORE = 8.0


def score_role(card: Card, role: str, weights: Weights) -> None:
    own = weights_of(card, role, weights)
    for candidate in card.candidates[KINDS[role]]:
        candidate.scores[role] = score(candidate.features, own)


def weights_of(card: Card, role: str, weights: Weights) -> dict[str, float]:
    return weights.get(f"{role} on a {card.context}") or weights.get(role, {})


def ranked(card: Card, role: str) -> list[tuple[float, Candidate]]:
    """The best candidate for each value, the likeliest first. The odds of an amount that is said twice add up."""
    order = sorted([(each.scores[role], each) for each in card.candidates[KINDS[role]]], key=_ODDS, reverse=True)
    if KINDS[role] != "amount" or len(order) < 2:
        return order
    values: dict[float, list[Candidate]] = defaultdict(list)
    for _, candidate in order:
        values[float(candidate.text)].append(candidate)
    if len(values) == len(order):
        return order
    totals = [
        (
            same[0].scores[role] + math.log(sum(math.exp(each.scores[role] - same[0].scores[role]) for each in same)),
            next((each for each in same if each.amount), same[0]),
        )
        for same in values.values()
    ]
    return sorted(totals, key=_ODDS, reverse=True)


def best(card: Card, role: str) -> Candidate | None:
    return ranked(card, role)[0][1] if card.candidates[KINDS[role]] else None


def pool(cards: Sequence[Card], kind: str, shared: Sequence[str]) -> None:
    """Add to each candidate how its slot behaves, and the slot's means of the `shared` features."""
    slots: dict[Hashable, list[tuple[Card, Candidate]]] = defaultdict(list)
    for card in cards:
        for candidate in card.candidates[kind]:
            slots[candidate.slot].append((card, candidate))
    size = sum([card.weight for card in cards])
    for members in slots.values():
        count, holders = len(members), {card for card, _ in members}
        distinct = len({candidate.text for _, candidate in members})
        pooled = {
            "slot:presence": sum([card.weight for card in holders]) / size,
            "slot:sameness": (count - distinct) / count,
            "slot:constant": float(distinct == 1 and count > 2),
            "slot:repeats in a card": float(count > 1.3 * len(holders)),
        }
        whole = sum([card.weight for card, _ in members])
        for name in shared:
            if total := sum([card.weight * each.features[name] for card, each in members if name in each.features]):
                pooled[f"slot:{name}"] = total / whole
        for _, candidate in members:
            candidate.features.update(pooled)


def agree_on_slots(members: Sequence[tuple[Hashable, Candidate]], role: str, own_share: float) -> None:
    """Move each score toward the mean of its slot, so that a card departs from its template only on strong evidence."""
    slots: dict[Hashable, list[Candidate]] = defaultdict(list)
    for slot, candidate in members:
        slots[slot].append(candidate)
    for candidates in slots.values():
        mean = sum([each.scores[role] for each in candidates]) / len(candidates)
        for each in candidates:
            each.scores[role] = mean + own_share * (each.scores[role] - mean)


def assign_roles(card: Card, decoder: Decoder | None) -> None:
    """Without an automaton, each role simply takes its best candidate."""
    entries: dict[Candidate, dict[str, float]] = {}
    for role, kind in KINDS.items():
        options = ranked(card, role)[:_SHORTLIST] if card.candidates.get(kind) else []
        # Titles are scored against each other alone, so their scores have no zero of their own.
        lift = _TITLE_SCORE - options[0][0] if role == "title" and options else 0.0
        for value, candidate in options:
            if value + lift > -1 and value >= options[0][0] - 2:
                entries.setdefault(candidate, {})[role] = value + lift
        if decoder is None and options and options[0][0] + lift > 0:
            card.chosen[role] = options[0][1]
    ordered = sorted(entries, key=lambda candidate: (candidate.start, "title" not in entries[candidate]))
    if decoder and (path := decoder.decode([(index, entries[each]) for index, each in enumerate(ordered)])):
        card.chosen = {role: ordered[index] for role, index in zip(path.roles, path.indexes, strict=True)}
        card.row = path.row.name
