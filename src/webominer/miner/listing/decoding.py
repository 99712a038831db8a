"""From a group of blocks to cards: score the candidates, then let the automaton assign the roles."""

from collections.abc import Sequence

from webominer.miner.blocks.groups import Block
from webominer.miner.blocks.layout import Layout
from webominer.miner.candidates import amounts, texts
from webominer.miner.candidates.arithmetic import relate_to_price
from webominer.miner.candidates.card import Candidate, Card, cards_of
from webominer.miner.candidates.pictures import add_image_candidates
from webominer.miner.candidates.pooling import pool
from webominer.miner.fields.marks import add_mark_candidates
from webominer.miner.method import Method
from webominer.miner.model import score

KINDS = {
    "title": "text",
    "image": "image",
    "price": "amount",
    "old_price": "amount",
    "brand": "brand",
    "number": "number",
}
"""The kind of candidate that each role takes."""

_SHORTLIST = 3
_SAMPLE = 4
_HOPELESS = 6.0
_TITLE_SCORE = 8.0


def read_cards(layout: Layout, blocks: Sequence[Block], method: Method) -> list[Card]:
    cards = cards_of(layout, blocks)
    titles = _read_titles(cards, method)
    add_image_candidates(cards, titles)
    for card, title in zip(cards, titles, strict=True):
        amounts.add_amount_candidates(card, title)
        add_mark_candidates(card, title)
    if method.pools_slots:
        pool(cards, "amount", amounts.POOLED)
    for card in cards:
        if price := _score(card, "price", method):
            relate_to_price(card, price)
        for role in ("old_price", "image", "brand"):
            _score(card, role, method)
        _decode(card, method)
    return cards


def _read_titles(cards: list[Card], method: Method) -> list[Candidate | None]:
    """A sample of the cards shows which slots hold no title, and the rest need not look there."""
    singles = dict(zip(cards, texts.text_candidates(cards), strict=True))
    is_long = method.prunes_slots and len(cards) >= 2 * _SAMPLE
    sample = cards[:: len(cards) // _SAMPLE][:_SAMPLE] if is_long else []
    for card in sample:
        texts.describe_texts(card, singles.pop(card), frozenset())
    if method.pools_slots:
        pool(sample, "text", texts.POOLED)
    seen, hopeful = set(), set()
    for card in sample:
        best = _score(card, "title", method)
        for candidate in card.candidates["text"]:
            seen.add(candidate.slot)
            if best and candidate.scores["title"] > best.scores["title"] - _HOPELESS:
                hopeful.add(candidate.slot)
    for card in sample:
        card.candidates["text"] = [candidate for candidate in card.candidates["text"] if candidate.slot in hopeful]
    for card, candidates in singles.items():
        texts.describe_texts(card, candidates, seen - hopeful)
    if method.pools_slots:
        pool(cards, "text", texts.POOLED)
    return [_score(card, "title", method) for card in cards]


def _score(card: Card, role: str, method: Method) -> Candidate | None:
    """Score every candidate for the role, and return the best."""
    weights, best = method.weights[role], None
    for candidate in card.candidates[KINDS[role]]:
        candidate.scores[role] = value = score(candidate.features, weights)
        if best is None or value > best.scores[role]:
            best = candidate
    return best


def _decode(card: Card, method: Method) -> None:
    entries: dict[Candidate, dict[str, float]] = {}
    for role, kind in KINDS.items():
        if not (ranked := card.candidates[kind]):
            continue
        if len(ranked) > 1:
            ranked = sorted(ranked, key=lambda candidate: -candidate.scores[role])[:_SHORTLIST]
        # Titles are scored against each other alone, so their scores have no zero of their own.
        lift = _TITLE_SCORE - ranked[0].scores[role] if role == "title" else 0.0
        for candidate in ranked:
            if (value := candidate.scores[role] + lift) > -1 and value >= ranked[0].scores[role] + lift - 2:
                entries.setdefault(candidate, {})[role] = value
    if method.decoder is None:
        for candidate, scores in entries.items():
            for role, value in scores.items():
                if value > 0 and value > entries.get(card.chosen.get(role), {}).get(role, 0.0):  # type: ignore[arg-type]
                    card.chosen[role] = candidate
        return
    ordered = sorted(entries, key=lambda candidate: (candidate.start, "title" not in entries[candidate]))
    path = method.decoder.decode([(index, entries[candidate]) for index, candidate in enumerate(ordered)])
    if path is not None:
        card.chosen = {role: ordered[index] for role, index in zip(path.roles, path.indexes, strict=True)}
        card.row = path.row.name
