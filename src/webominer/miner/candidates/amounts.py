"""Candidates for a card's price and old price, with their features."""

from webominer.miner.candidates.arithmetic import compare_amounts
from webominer.miner.candidates.card import Candidate, Card
from webominer.miner.candidates.labels import label_features
from webominer.miner.model import Features
from webominer.page import objects as flag
from webominer.page.amounts import Amount
from webominer.page.flags import class_flags
from webominer.page.objects import Separator

POOLED = ("a difference", "far below", "lowest", "highest", "a unit follows", "the only amount")

_FLAGS = {
    flag.HIDDEN | flag.DIALOG: "hidden",
    flag.SCREEN_READER: "screen reader",
    flag.BOLD | flag.HEADING: "bold",
    flag.SMALL: "small",
    flag.BUTTON: "button",
}
_HINTS = {"price", "now", "old", "regular", "saving", "unit", "instalment", "member", "shipping", "ex_tax", "with_tax"}
_HINTS |= {"large", "muted", "badge", "description", "rating"}
_STRIKING_TAGS = ("del", "s", "strike")
_MOST_CANDIDATES = 16


def add_amount_candidates(card: Card, title: Candidate | None) -> None:
    layout = card.layout
    candidates = []
    for amount in layout.amounts_in(card.block.start, card.block.end):
        # A zero is a placeholder.
        if amount.value and not layout.objects[amount.start].flags & flag.OPTION:
            element = layout.around(amount.start, amount.end - 1)
            features = _markup(card, amount, element) | label_features(card, amount, title)
            slot = (element.path, element.classes, element.parent.classes, amount.before[:6])
            candidates.append(Candidate(amount.start, amount.end, element, slot, str(amount.value), features, amount))
            if len(candidates) == _MOST_CANDIDATES:
                break
    compare_amounts(card, candidates)
    card.candidates["amount"] = candidates


def _markup(card: Card, amount: Amount, element: Separator) -> Features:
    features = {"bias": 1.0}
    last = card.layout.objects[amount.end - 1]
    if flags := last.flags & ~card.block.element.flags:
        features.update({name: 1.0 for bits, name in _FLAGS.items() if flags & bits})
        if flags & flag.STRUCK and _is_struck(card, last.parent):
            features["struck"] = 1.0
    own, outer = card.hints_around(element)
    for hint in own & _HINTS:
        features[f"class:{hint}"] = 1.0
    for hint in outer & _HINTS:
        features[f"outer class:{hint}"] = 1.0
    if amount.end - amount.start > 1:
        features["split over elements"] = 1.0
    if not amount.sign:
        features["no sign"] = 1.0
    return features


def _is_struck(card: Card, element: Separator) -> bool:
    """A class that speaks of striking, on the box around all the prices, says only how an old one would be shown."""
    while element.parent.flags & flag.STRUCK and not _strikes(element):
        element = element.parent
    amounts = card.layout.amounts_in(element.start, element.end)
    is_one_of_several = len(amounts) < card.layout.amount_count(card.block.start, card.block.end)
    return element.tag in _STRIKING_TAGS or (
        is_one_of_several and len({a.value for a in amounts if not a.range_end}) <= 1
    )


def _strikes(element: Separator) -> bool:
    return element.tag in _STRIKING_TAGS or bool(class_flags(element.classes) & flag.STRUCK)
