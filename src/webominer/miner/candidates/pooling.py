"""Evidence pooled over a group: what is true of a slot counts for each candidate in it."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from webominer.miner.candidates.card import Candidate, Card


def pool(cards: Sequence[Card], kind: str, shared: Sequence[str]) -> None:
    """Add to each candidate how its slot behaves, and the slot's means of the `shared` features."""
    slots: dict[Hashable, list[Candidate]] = defaultdict(list)
    cards_with: dict[Hashable, int] = defaultdict(int)
    for card in cards:
        for candidate in card.candidates[kind]:
            slots[candidate.slot].append(candidate)
        for slot in {candidate.slot for candidate in card.candidates[kind]}:
            cards_with[slot] += 1
    for slot, candidates in slots.items():
        count = len(candidates)
        distinct = len({candidate.text for candidate in candidates})
        pooled = {
            "slot:presence": cards_with[slot] / len(cards),
            "slot:sameness": (count - distinct) / count,
            "slot:constant": float(distinct == 1 and count > 2),
            "slot:repeats in a card": float(count > 1.3 * cards_with[slot]),
        }
        every = [candidate.features for candidate in candidates]
        for name in shared:
            if total := sum([features[name] for features in every if name in features]):
                pooled[f"slot:{name}"] = total / count
        for features in every:
            features.update(pooled)
