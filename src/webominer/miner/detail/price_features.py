"""An amount on a product page, with the evidence for and against its being the price."""

import math
import re
from dataclasses import dataclass
from decimal import Decimal

from webominer.miner.detail.labels import hints_around, label
from webominer.miner.detail.subject import Subject
from webominer.miner.words import meanings, unit_after
from webominer.page import objects as flag
from webominer.page.amounts import Amount
from webominer.page.objects import TextObject

WEIGHTS = {
    "distance": -0.9,
    "before the heading": -1.2,
    "after another shelf's heading": -3.0,
    "in the marked data": 3.0,
    "in the page's tags": 1.5,
    "in a script's state": 1.0,
    "near the cart button": 0.7,
    "first after the heading": 0.6,
    "class:price": 1.2,
    "class:now": 0.7,
    "class:old": -1.0,
    "class:other amount": -2.5,
    "said:now": 1.2,
    "said:price": 0.8,
    "said:cash": 1.0,
    "said:bid": 1.5,
    "outbid": -3.0,
    "said:with_tax": 1.0,
    "said:old": -2.0,
    "said:other_offers": -1.5,
    "said:ex_tax": -3.0,
    "said:other amount": -4.0,
    "struck": -5.0,
    "unseen": -3.5,
    "no sign": -2.5,
    "among words": -1.2,
    "in the name": -3.0,
    "a unit follows": -3.0,
    "added or taken off": -3.0,
    "high end": -3.0,
    "in a link": -1.5,
    "on a button": -3.0,
    "another plus tax": 2.5,
    "another without tax": -2.5,
    "cheaper in cash": -3.5,
    "reduced to a lower price": -4.0,
    "a lower price is beside it": -1.0,
    "from, beside a plain price": -2.0,
    "the lower price has a condition": 4.5,
    "the lowest of three tiers": -2.5,
}
LEAST_SCORE = -3.0

_SAID = ("now", "price", "cash", "bid", "other_offers", "with_tax", "old", "ex_tax", "from")
_SAID_ONLY_BEFORE = frozenset(("old", "price", "now", "up_to", "bulk"))
_OTHER_AMOUNTS = frozenset(("instalment", "member", "coupon", "saving", "shipping", "fee", "bulk", "up_to", "job"))
_OTHER_CLASSES = frozenset(("instalment", "member", "shipping", "unit", "ex_tax", "rating"))
_NOT_PLAIN = frozenset(
    ("struck", "said:other_offers", "said:other amount", "said:ex_tax", "class:other amount", "a unit follows")
)
_NOT_CURRENT = frozenset(("said:old", "class:old", "unseen", "high end", "added or taken off", "no sign"))
_TAX_RATES = [Decimal(rate) / 100 + 1 for rate in (5, 7, 8, 10, 15, 19, 20, 21, 22, 23, 24, 25, 27)]
_PERCENT = re.compile(r"(?<![\d.,])(\d\d?) ?%|%(\d\d?)(?!\d)")


@dataclass(slots=True)
class Price:
    amount: Amount
    before: str
    after: str
    features: dict[str, float]

    @property
    def value(self) -> Decimal:
        return self.amount.value

    @property
    def score(self) -> float:
        return sum(WEIGHTS.get(name, 0) * value for name, value in self.features.items())


def describe(subject: Subject, amount: Amount) -> Price:
    before, after = label(subject, amount, -1), label(subject, amount, 1)
    holds = _of_place(subject, amount) | _of_markup(subject, amount) | _of_wording(amount, before, after)
    features = {name: 1.0 for name, is_true in holds.items() if is_true}
    features["distance"] = math.log1p(subject.distance(amount.start) / 2)
    return Price(amount, before, after, features)


def _of_place(subject: Subject, amount: Amount) -> dict[str, bool]:
    at, said = amount.start, subject.said
    return {
        "before the heading": at < subject.at,
        "after another shelf's heading": any(subject.at < other < at for other in said.get("related", ())),
        "near the cart button": any(0 < other - at < 25 for other in said.get("cart", ())),
        "in the name": subject.at <= at < subject.heading.element.end and len(amount.before) > 3,
        "in the marked data": any(amount.value in item.prices.values() for item in subject.marked),
        "in the page's tags": amount.value in subject.data.open_graph.prices.values(),
    }


def _of_markup(subject: Subject, amount: Amount) -> dict[str, bool]:
    leaf, hints = subject.objects[amount.start], hints_around(subject, amount)
    link = leaf.parent.link
    return {
        **{f"class:{hint}": hint in hints for hint in ("price", "now", "old", "regular")},
        "class:other amount": bool(hints & _OTHER_CLASSES) or ("saving" in hints and "price" not in hints),
        "struck": bool(subject.objects[amount.end - 1].flags & flag.STRUCK),
        "unseen": not subject.is_shown(amount.start),
        "on a button": bool(leaf.flags & flag.BUTTON) and _is_on_a_choice(subject, amount),
        "in a link": link is not None and subject.address.is_of_another(link.element.attr("href")),
    }


def _is_on_a_choice(subject: Subject, amount: Amount) -> bool:
    """A small button other than the cart's picks a size or an extra."""
    button = subject.objects[amount.start].parent
    while button.parent.flags & flag.BUTTON:
        button = button.parent
    is_the_cart = any(button.start <= at < button.end for at in subject.said.get("cart", ())[:1])
    return not is_the_cart and button.end - button.start <= 6


def _of_wording(amount: Amount, before: str, after: str) -> dict[str, bool]:
    is_bracketed = before.endswith("(") and after.endswith(")")
    later = meanings(after) if is_bracketed else meanings(after) - _SAID_ONLY_BEFORE
    # "+ free shipping" and "incl. VAT, plus shipping" follow the price itself.
    if later & {"free", "with_tax"} or not amount.after:
        later -= {"shipping"}
    said = meanings(before) | later
    # "Reduced from $30 to $20", and "In the basket, 20% off: $16".
    if before.lower().strip() == "to" or ("now" in said and _PERCENT.search(before)):
        said -= {"up_to", "saving"}
    return {
        **{f"said:{word}": word in said for word in _SAID},
        "said:other amount": bool(said & _OTHER_AMOUNTS) and "cash" not in said,
        "on a condition": bool(said & {"member", "coupon"}),
        "no sign": not amount.sign,
        "among words": len(amount.before) + len(amount.after) > 25,
        "a unit follows": unit_after(after) not in (None, "piece"),
        "added or taken off": amount.before.endswith(("+", "-", "−")) and amount.range_end != 1 and "cart" not in said,
        "high end": amount.range_end == 1,
    }


def compare(subject: Subject, price: Price, other: Price) -> None:
    """Adds what a nearby amount that is no higher says about this one."""
    gap, features = abs(other.amount.start - price.amount.start), price.features
    if other.value == price.value and "struck" in other.features and gap < 3:
        features["said:old"] = 1.0
    if other.value >= price.value or gap > 8 or "unseen" in other.features:
        return
    if "said:bid" in features:
        other.features["outbid"] = 1.0
        return
    says_tax = "said:ex_tax" in other.features or "said:with_tax" in features
    is_gross = (
        "said:with_tax" in features and "said:with_tax" not in other.features and price.before.startswith(("(", "（"))
    )
    is_taxed = says_tax and any(abs(other.value * rate - price.value) < Decimal("0.02") for rate in _TAX_RATES)
    if (is_taxed and "said:now" not in other.features) or (is_gross and 13 * other.value > 10 * price.value):
        features["another plus tax"] = other.features["another without tax"] = 1.0
    elif "struck" in features and "on a condition" in other.features and gap < 3:
        features["the lower price has a condition"] = 1.0
    elif "said:from" in other.features and "said:from" not in features and _is_unmarked(price) and gap < 3:
        other.features["from, beside a plain price"] = 1.0
    elif _are_alternatives(price, other):
        is_former = any(name in features and name not in other.features for name in ("class:old", "class:regular"))
        is_reduced = other.features.keys() & {"class:now", "said:now"} and "class:now" not in features
        is_adjacent = other.amount.start == price.amount.end or other.amount.end == price.amount.start
        if "said:cash" in other.features and "said:cash" not in features and 4 * other.value > 3 * price.value:
            features["cheaper in cash"] = 1.0
        elif is_reduced or is_former or _is_discount_shown(subject, price, other):
            features["reduced to a lower price"] = 1.0
        elif is_adjacent and not price.before and not other.before:
            features["a lower price is beside it"] = 1.0


def _is_unmarked(price: Price) -> bool:
    return _NOT_PLAIN.isdisjoint(price.features) and price.features.keys().isdisjoint(_NOT_CURRENT)


def mark_tiers(prices: list[Price]) -> None:
    """Of three prices in a row, the highest struck, the lowest mostly needs a store card that only an emblem names."""
    row = sorted((each for each in prices if "unseen" not in each.features), key=lambda each: each.amount.start)
    for three in zip(row, row[1:], row[2:], strict=False):
        low, middle, high = sorted(three, key=lambda each: each.value)
        is_tiered = middle.value < 2 * low.value < 2 * middle.value < 2 * high.value and "struck" in high.features
        is_plain = all(_is_unmarked(each) and not each.before and not each.after for each in (low, middle))
        is_stated = any(name.startswith(("in the marked", "class:now")) for name in low.features)
        if is_tiered and is_plain and not is_stated and three[2].amount.start - three[0].amount.start <= 6:
            low.features["the lowest of three tiers"] = 1.0
        if _is_unmarked(middle) and middle.value < high.value:
            high.features.pop("the lower price has a condition", None)


def _are_alternatives(higher: Price, lower: Price) -> bool:
    """Whether either could be the price of the same thing."""
    is_plain = _NOT_PLAIN.isdisjoint((*higher.features, *lower.features)) and "added or taken off" not in lower.features
    is_alike = lower.amount.sign == higher.amount.sign and 5 * lower.value > higher.value
    return is_plain and is_alike and not higher.amount.range_end


def _is_discount_shown(subject: Subject, higher: Price, lower: Price) -> bool:
    """Whether a percentage near them is the step from one to the other."""
    start, end = min(higher.amount.start, lower.amount.start), max(higher.amount.end, lower.amount.end)
    texts = (leaf.text for leaf in subject.objects[max(0, start - 3) : end + 3] if type(leaf) is TextObject)
    step = 100 * (1 - lower.value / higher.value)
    percents = (int(one or other) for text in texts if len(text) < 25 for one, other in _PERCENT.findall(text))
    return any(abs(percent - step) < 1 for percent in percents)
