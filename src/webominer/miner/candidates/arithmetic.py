"""How each amount of a card stands to the others. Sums and percentages say what words and classes may not."""

import re
from collections import Counter
from collections.abc import Sequence

from webominer.miner.candidates.card import Candidate, Card
from webominer.miner.candidates.labels import label
from webominer.page.objects import TextObject
from webominer.page.signs import SIGNS

AGAINST_THE_PRICE = ("not above the price", "above the price", "far above the price", "the price is marked as reduced")
"""Features for the old price alone. They are added once the price has been scored."""

_SIDES = ("before", "after")
_NOT_THE_PRICE = {f"{side}:{word}" for side in _SIDES for word in ("instalment", "member", "coupon", "fee", "ex_tax")}
_NOT_THE_PRICE |= {f"before:{word}" for word in ("saving", "shipping", "bulk", "other_offers")}
_NOT_THE_PRICE |= {f"class:{hint}" for hint in ("unit", "instalment", "shipping", "ex_tax")}
_NOT_THE_PRICE |= {"a unit follows", "negative", "in the title", "a multiple", "for many", "high end"}
_NOT_THE_PRICE |= {"ends the title", "on a condition", "in a second currency"}
_MARKS = _NOT_THE_PRICE | {
    "before:old",
    "class:old",
    "before:from",
    "before:cash",
    "after:cash",
    "before:now",
    "low end",
}
_CONDITIONS = ("before:member", "after:member", "before:coupon", "after:coupon")
_SAVING = frozenset(("before:saving", "after:saving", "negative", "class:saving"))
_TAX_RATES = (1.19, 1.2, 1.21, 1.22, 1.23)
_ANY_TAX_PERCENTS = (5, 5.5, 7, 8, 8.1, 9, 10, 15, 16, 18, 19, 20, 21, 22, 23, 24, 25, 25.5, 27)
_WITH_TAX = frozenset(("before:with_tax", "after:with_tax", "class:with_tax"))
_PERCENTAGE = re.compile(r"(?<![\d.,])(\d\d?)(?:[.,]\d+)? ?%|% ?(\d\d?)(?!\d)")


def compare_amounts(card: Card, candidates: Sequence[Candidate]) -> None:
    values = [float(candidate.text) for candidate in candidates]
    if len(set(values)) <= 1:
        for candidate in candidates:
            candidate.features["the only amount"] = 1.0
        return
    uses = Counter(values)
    pairs = list(zip(candidates, values, strict=True))
    _unmark_reduced_prices(card, pairs)
    _mark_conversions(candidates)
    _restore_struck_price(pairs)
    shown = [(c, value) for c, value in pairs if "no sign" not in c.features and "hidden" not in c.features] or pairs
    plain = [value for c, value in shown if all(c.features[name] < 1 for name in _NOT_THE_PRICE & c.features.keys())]
    plain = plain or [value for _, value in shown]
    struck = {value for candidate, value in pairs if "struck" in candidate.features}
    current = [value for value in plain if value not in struck] or plain
    reductions = _reductions(card, pairs)
    reduced = {low for low, _ in reductions}
    bare = {value for c, value in shown if c.amount and not (c.amount.before or c.amount.after)}
    highest = max(bare.intersection(plain) or plain)
    taxed = [value for c, value in pairs if value not in struck and not _WITH_TAX.isdisjoint(c.features)]
    # An amount far below the others is a unit price or an instalment, unless a stated reduction leads to it.
    lowest = min((value for value in current if 5 * value > highest or value in reduced), default=min(current))
    is_signed = any("no sign" not in candidate.features for candidate in candidates)
    unmarked = {value for c, value in shown if value in current and not _MARKS & c.features.keys()}
    is_tiered = len(unmarked) == 2 and max(struck, default=0.0) > max(unmarked) and 2 * min(unmarked) > max(unmarked)
    for candidate, value in pairs:
        is_for_cash = 1 in (candidate.features.get("before:cash"), candidate.features.get("after:cash"))
        facts = {
            "the lowest of three tiers": is_tiered and value == min(unmarked),
            "cheaper in cash": is_for_cash and value == lowest,
            "from, beside a plain price": candidate.features.get("before:from") == 1 and bool(unmarked - {value}),
            "lowest": value == lowest,
            "highest": value >= highest and value != lowest,
            "first": value == current[0],
            "far below": 5 * value <= highest and value not in reduced,
            "said twice": uses[value] > 1,
            "struck elsewhere": value in struck and "struck" not in candidate.features,
            "no sign among signed": is_signed and "no sign" in candidate.features,
            "after the stated reduction": value in reduced,
            "before the stated reduction": any(value == high for _, high in reductions),
            "a difference": value not in reduced and any(v > value and round(v + value, 3) in uses for v in uses),
            "another less its tax": value not in reduced and any(_adds_tax(value, gross) for gross in taxed),
            "another plus tax": any(abs(net * rate - value) < 0.011 for net in uses for rate in _TAX_RATES),
        }
        candidate.features.update({name: 1.0 for name, holds in facts.items() if holds})


def _unmark_reduced_prices(card: Card, pairs: list[tuple[Candidate, float]]) -> None:
    """In "20% off: $80" the amount is what is left to pay, if the card shows the $100."""
    for candidate, value in pairs:
        if "before:saving" not in candidate.features or candidate.amount is None:
            continue
        if stated := _PERCENTAGE.search(label(card, candidate.amount, "before", None)[0]):
            percentage = int(stated[1] or stated[2])
            is_left = any(abs(other * (100 - percentage) / 100 - value) < 0.011 for _, other in pairs)
            if is_left and percentage != 50:
                del candidate.features["before:saving"]


def _restore_struck_price(pairs: list[tuple[Candidate, float]]) -> None:
    """Where the lower price needs a code or a card, the struck one is what anyone pays."""
    struck = {value for candidate, value in pairs if "struck" in candidate.features}
    others = {value for _, value in pairs} - struck
    conditional = {value for c, value in pairs if any(c.features.get(name) == 1 for name in _CONDITIONS)}
    if struck and others and others <= conditional and min(struck) < 3 * min(others):
        for candidate, value in pairs:
            if value == min(struck):
                for name in ("struck", "class:old", "outer class:old", "before:old"):
                    candidate.features.pop(name, None)


def _mark_conversions(candidates: Sequence[Candidate]) -> None:
    """A shop names its own currency first."""
    signed = [(each, SIGNS[each.amount.sign]) for each in candidates if each.amount and each.amount.sign]
    own = next((codes for each, codes in signed if "class:price" in each.features), None)
    if not own:
        return
    for candidate, codes in signed:
        if set(codes).isdisjoint(own):
            candidate.features["in a second currency"] = 1.0


def _adds_tax(net: float, gross: float) -> bool:
    rounding = 1.0 if gross.is_integer() and gross > 200 else 0.011
    return any(abs(net * (1 + percent / 100) - gross) <= rounding for percent in _ANY_TAX_PERCENTS)


def _reductions(card: Card, pairs: list[tuple[Candidate, float]]) -> list[tuple[float, float]]:
    """Pairs of amounts, the lower first, that differ by a saving or a percentage that the card states."""
    savings = {value for candidate, value in pairs if not _SAVING.isdisjoint(candidate.features)}
    values = {value for candidate, value in pairs if not {"before:saving", "negative"} & candidate.features.keys()}
    if len(values) < 2:
        return []
    text = " ".join([leaf.text for leaf in card.leaves if type(leaf) is TextObject and len(leaf.text) < 40])
    percentages = [int(one or other) for one, other in _PERCENTAGE.findall(text)] if "%" in text else []
    return [
        (low, high)
        for low in values
        for high in values
        if low < high
        and (
            any(abs(high - low - saving) < 0.011 for saving in savings if saving != low or 2 * low == high)
            or any(abs(100 - 100 * low / high - percentage) < 1 for percentage in percentages)
        )
    ]


def relate_to_price(card: Card, price: Candidate) -> None:
    not_above, above, far_above, marked = AGAINST_THE_PRICE
    is_marked = not price.features.keys().isdisjoint(("class:now", "outer class:now", "before:now"))
    for candidate in card.candidates["amount"]:
        ratio = float(candidate.text) / float(price.text)
        candidate.features[not_above if ratio <= 1 else above if ratio < 6 else far_above] = 1.0
        if ratio > 1 and is_marked:
            candidate.features[marked] = 1.0
