"""Candidates for a card's price and old price, with their features."""

import math
from collections import Counter
from decimal import Decimal

from webominer.miner.listing.card import Candidate, Card
from webominer.miner.listing.model import Features
from webominer.miner.words import meanings, unit_after
from webominer.page import objects as flag
from webominer.page.amounts import Amount
from webominer.page.objects import TextObject

POOLED = ("a difference", "far below", "lowest", "highest", "a unit follows")

_FLAGS = {
    flag.STRUCK: "struck",
    flag.HIDDEN: "hidden",
    flag.SCREEN_READER: "screen reader",
    flag.BOLD: "bold",
    flag.HEADING: "bold",
    flag.SMALL: "small",
    flag.BUTTON: "button",
    flag.DIALOG: "hidden",
}
_HINTS = frozenset(
    [
        "price",
        "now",
        "old",
        "regular",
        "saving",
        "unit",
        "instalment",
        "member",
        "shipping",
        "ex_tax",
        "with_tax",
        "large",
        "bold",
        "muted",
        "badge",
        "title",
        "description",
        "rating",
        "category",
    ]
)
_MEANINGS = frozenset(
    [
        "old",
        "now",
        "price",
        "from",
        "up_to",
        "instalment",
        "member",
        "coupon",
        "saving",
        "shipping",
        "free",
        "ex_tax",
        "with_tax",
        "fee",
        "bulk",
        "cash",
        "other_offers",
        "used",
        "cart",
    ]
)
_NOT_THE_PRICE = frozenset(
    [
        f"{side}:{word}"
        for side in ("before", "after")
        for word in ["instalment", "member", "coupon", "saving", "shipping", "fee"]
    ]
    + ["a unit follows", "negative", "class:unit", "class:instalment", "class:shipping", "in the title", "a multiple"]
    + ["before:ex_tax", "after:ex_tax", "class:ex_tax", "before:bulk", "before:other_offers"]
)
_LONGEST_LABEL = 70
_MOST_CANDIDATES = 16


def add_amount_candidates(card: Card, title: Candidate | None) -> None:
    layout = card.layout
    amounts = [
        amount
        for amount in layout.amounts_in(card.block.start, card.block.end)
        if amount.value and not layout.objects[amount.start].flags & flag.OPTION
    ][:_MOST_CANDIDATES]
    candidates = []
    for amount in amounts:
        element = layout.around(amount.start, amount.end - 1)
        features: Features = {"bias": 1.0}
        _add_markup(card, amount, features)
        _add_wording(card, amount, title, features)
        slot = (element.path, element.classes, element.parent.classes, amount.before[:6])
        candidates.append(Candidate(amount.start, amount.end, element, slot, str(amount.value), features, amount))
    _add_comparisons(candidates, amounts)
    card.candidates["amount"] = candidates


def _add_markup(card: Card, amount: Amount, features: Features) -> None:
    layout = card.layout
    if flags := layout.objects[amount.end - 1].flags & ~card.block.element.flags:
        features.update({name: 1.0 for bit, name in _FLAGS.items() if flags & bit})
    own, outer = card.hints_around(layout.around(amount.start, amount.end - 1))
    for hint in own & _HINTS:
        features[f"class:{hint}"] = 1.0
    for hint in outer & _HINTS:
        features[f"outer class:{hint}"] = 1.0
    if amount.end - amount.start > 1:
        features["split over elements"] = 1.0
    if not amount.sign:
        features["no sign"] = 1.0


def _add_wording(card: Card, amount: Amount, title: Candidate | None, features: Features) -> None:
    if title and title.start <= amount.start < title.end and "an attribute" not in title.features:
        features["in the title"] = 1.0
        return
    for side, own in (("before", amount.before), ("after", amount.after)):
        text, nearness = label(card, amount, side, title)
        if not text:
            continue
        for meaning in meanings(text) & _MEANINGS:
            features[f"{side}:{meaning}"] = nearness
        if side == "after" and (nearness == 1 or text[0] == "/") and unit_after(text):
            features["a unit follows"] = 1.0
        if side == "before" and nearness == 1 and text[-1] in "-−–+" and amount.range_end != 1:
            features["negative"] = 1.0
        if side == "before" and nearness == 1 and text[-1] in "xX×" and text[:-1].rstrip()[-1:].isdigit():
            features["a multiple"] = 1.0
        if side == "before" and own.endswith("("):
            features["in brackets"] = 1.0
    if (length := len(amount.before) + len(amount.after)) > 8:
        features["among words"] = math.log(length / 8)
    if amount.range_end:
        features["low end" if amount.range_end < 0 else "high end"] = 1.0


def label(card: Card, amount: Amount, side: str, title: Candidate | None) -> tuple[str, float]:
    """The words on one side of an amount, and how surely they are its own: 1, or less in a neighbouring element."""
    layout, is_before = card.layout, side == "before"
    own = amount.before[-_LONGEST_LABEL:] if is_before else amount.after[:_LONGEST_LABEL]
    if len(own) > 2:
        return own, 1.0
    step, edge = (-1, amount.start) if is_before else (1, amount.end - 1)
    parts, nearness = [own] if own else [], 1.0
    for at in range(edge + step, edge + 4 * step, step):
        if not card.block.start <= at < card.block.end or layout.amount_count(at, at + 1) or layout.is_money[at]:
            break
        leaf = layout.objects[at]
        if type(leaf) is not TextObject or len(leaf.text) > _LONGEST_LABEL or (title and title.start <= at < title.end):
            break
        around = layout.around(min(at, edge), max(at, edge))
        is_own = around.depth > card.block.element.depth and around.end - around.start <= 8
        is_own = is_own and all(other.value == amount.value for other in layout.amounts_in(around.start, around.end))
        if not is_own and leaf.parent is not layout.objects[edge].parent.parent:
            if len("".join(parts)) > 2 or around.end - around.start > 12 or (not is_before and leaf.text[-1] == ":"):
                break
            nearness = 1.0 if is_before and leaf.text[-1] == ":" else 0.4
        parts.append(leaf.text)
        if not is_own:
            break
    return " ".join(parts[::step]), nearness


def _add_comparisons(candidates: list[Candidate], amounts: list[Amount]) -> None:
    """How each amount stands to the card's others. A copy for screen readers shares its twin's evidence."""
    if not candidates:
        return
    pairs = list(zip(candidates, amounts, strict=True))
    uses = Counter(amount.value for amount in amounts)
    if len(uses) == 1:
        for candidate in candidates:
            candidate.features["the only amount"] = 1.0
        return
    is_signed = any(amount.sign for amount in amounts)
    shown = [(c, a) for c, a in pairs if (a.sign or not is_signed) and "hidden" not in c.features] or pairs
    plain = [a.value for c, a in shown if not any(c.features.get(name) == 1 for name in _NOT_THE_PRICE)]
    plain = plain or [amount.value for _, amount in shown]
    struck = {amount.value for candidate, amount in pairs if "struck" in candidate.features}
    current = [value for value in plain if value not in struck] or plain
    highest = max(plain)
    lowest = min((value for value in current if 5 * value > highest), default=min(current))
    for candidate, amount in pairs:
        features, value = candidate.features, amount.value
        features["lowest"] = float(value == lowest)
        features["highest"] = float(value == highest and highest != lowest)
        features["first"] = float(value == current[0])
        if 5 * value <= highest:
            features["far below"] = 1.0
        if uses[value] > 1:
            features["said twice"] = 1.0
        if value in struck and "struck" not in features:
            features["struck elsewhere"] = 1.0
        if is_signed and not amount.sign:
            features["no sign among signed"] = 1.0
        if len(uses) > 2 and any(other > value and other + value in uses for other in uses):
            features["a difference"] = 1.0
        if _is_with_tax(value, uses):
            features["another plus tax"] = 1.0


def _is_with_tax(value: Decimal, others: Counter[Decimal]) -> bool:
    """Whether it is another amount plus a usual rate of value-added tax, to the cent."""
    gross = float(value)
    return any(
        abs(float(net) * rate - gross) < 0.011
        for net in others
        if net < value
        for rate in (1.19, 1.2, 1.21, 1.22, 1.23)
    )


def relate_to_price(card: Card, price: Candidate) -> None:
    """Features that only an old price has: it is judged against the likeliest price."""
    for candidate in card.candidates["amount"]:
        if candidate.amount and price.amount:
            ratio = candidate.amount.value / price.amount.value
            name = "not above the price" if ratio <= 1 else "above the price" if ratio < 6 else "far above the price"
            candidate.features[name] = 1.0
            if ratio > 1 and price.features.keys() & {"class:now", "outer class:now", "before:now"}:
                candidate.features["the price is marked as reduced"] = 1.0
