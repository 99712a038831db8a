"""Evidence pooled over a group: what is true of a slot counts for each candidate in it."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from webominer.miner.candidates.card import Candidate, Card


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
