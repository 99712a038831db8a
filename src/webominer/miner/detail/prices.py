"""Which of the amounts around a product's heading is its price."""

import math
import re
from dataclasses import dataclass
from decimal import Decimal

from webominer.miner.detail.subject import Subject
from webominer.miner.embedded.pairing import ids_in
from webominer.miner.listing.hints import hints_of, names_of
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
    "said:with_tax": 1.0,
    "said:old": -2.0,
    "said:other_offers": -1.5,
    "said:ex_tax": -3.0,
    "said:other amount": -4.0,
    "struck": -5.0,
    "unseen": -3.5,
    "no sign": -2.5,
    "among words": -1.2,
    "a unit follows": -3.0,
    "added or taken off": -3.0,
    "high end": -3.0,
    "in a link": -1.5,
    "on a button": -3.0,
    "another plus tax": 2.5,
    "another without tax": -2.5,
    "reduced to a lower price": -4.0,
    "a lower price is beside it": -1.0,
}
LEAST_SCORE = -3.0

_OTHER_AMOUNTS = frozenset("instalment member coupon saving shipping fee bulk up_to job".split())
_OTHER_CLASSES = frozenset(("instalment", "member", "shipping", "unit", "ex_tax", "rating"))
_TAX_RATES = [Decimal(rate) / 100 + 1 for rate in (5, 7, 10, 15, 19, 20, 21, 22, 23, 24, 25, 27)]
_PERCENT = re.compile(r"(?<![\d.,])(\d\d?) ?%")
_HAS_DIGIT = re.compile(r"\d")
_HAS_WORD = re.compile(r"[^\W\d_]")
_LONGEST_LABEL = 60
_MOST = 40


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


def own_amounts(subject: Subject) -> list[Amount]:
    amounts = subject.layout.amounts_in(subject.window.start, subject.window.stop)
    shown = (each for each in amounts if each.value and not subject.objects[each.start].flags & flag.OPTION)
    return sorted((each for each in shown if subject.is_own(each.start)), key=lambda each: abs(each.start - subject.at))


def rank_prices(subject: Subject, amounts: list[Amount]) -> list[Price]:
    """The likeliest first."""
    prices = [_price(subject, amount) for amount in amounts[:_MOST]]
    following = [price for price in prices if price.amount.start >= subject.at and price.score > LEAST_SCORE]
    for price in following[:1]:
        price.features["first after the heading"] = 1.0
    for price in prices:
        _compare(subject, price, prices)
    return sorted(prices, key=lambda price: -price.score)


def old_price(price: Price, prices: list[Price]) -> Decimal | None:
    """A higher amount beside the price, or beside a copy of it, that is struck or named as a former price."""
    places = [each.amount.start for each in prices if each.value == price.value and "unseen" not in each.features]
    for other in sorted(prices, key=lambda each: abs(each.amount.start - price.amount.start)):
        features = other.features.keys()
        is_former = features & {"struck", "said:old", "class:old", "reduced to a lower price"}
        is_other = features & {
            "unseen",
            "a unit follows",
            "said:other amount",
            "said:other_offers",
            "said:ex_tax",
            "another plus tax",
        }
        is_beside = any(abs(other.amount.start - place) <= 10 for place in places)
        if is_former and is_beside and not is_other and price.value < other.value < 20 * price.value:
            return other.value
    return None


def _price(subject: Subject, amount: Amount) -> Price:
    leaf = subject.objects[amount.start]
    before, after = _label(subject, amount, -1), _label(subject, amount, 1)
    said = meanings(before) | (meanings(after) - {"old", "price", "now", "up_to", "bulk"})
    if (
        "free" in said
        or "with_tax" in said
        or (not amount.before and "shipping" not in meanings(before) and not amount.after)
    ):
        said -= {"shipping"} if "shipping" not in meanings(before) else set()
    hints = _hints(subject, amount)
    in_tags = subject.data.open_graph.prices.values()
    flags = {
        "before the heading": amount.start < subject.at,
        "after another shelf's heading": any(subject.at < at < amount.start for at in subject.said.get("related", ())),
        "in the marked data": any(amount.value in item.prices.values() for item in subject.marked),
        "in the page's tags": amount.value in in_tags,
        "in a script's state": any(
            not {amount.value, 100 * amount.value}.isdisjoint(list(item.prices.values())[:1]) for item in subject.state
        ),
        "near the cart button": any(0 < at - amount.start < 25 for at in subject.said.get("cart", ())),
        **{f"class:{hint}": hint in hints for hint in ("price", "now", "old")},
        "class:other amount": bool(hints & _OTHER_CLASSES) or ("saving" in hints and "price" not in hints),
        **{
            f"said:{word}": word in said
            for word in ("now", "price", "cash", "bid", "other_offers", "with_tax", "old", "ex_tax", "from")
        },
        "said:other amount": bool(said & _OTHER_AMOUNTS) and "cash" not in said,
        "struck": bool(subject.objects[amount.end - 1].flags & flag.STRUCK),
        "unseen": not subject.is_shown(amount.start),
        "no sign": not amount.sign,
        "among words": len(amount.before) + len(amount.after) > 25
        or subject.at <= amount.start < subject.heading.element.end
        and len(amount.before) > 3,
        "a unit follows": unit_after(after) not in (None, "piece"),
        "added or taken off": amount.before.endswith(("+", "-", "−")) and amount.range_end != 1,
        "high end": amount.range_end == 1,
        "on a button": bool(leaf.flags & flag.BUTTON),
        "in a link": leaf.parent.link is not None and _leads_to_another(subject, leaf.parent.link.element.attr("href")),
    }
    features = {name: 1.0 for name, holds in flags.items() if holds}
    features["distance"] = math.log1p(subject.distance(amount.start) / 2)
    return Price(amount, before, after, features)


def _leads_to_another(subject: Subject, href: str | None) -> bool:
    """A link that carries the page's own id leads to more about the same product."""
    shared = ids_in(href) & subject.address_ids
    return subject.is_elsewhere(href) and not any(len(name) > 5 and not name.isalpha() for name in shared)


def _hints(subject: Subject, amount: Amount) -> frozenset[str]:
    """Those of the elements that hold this amount and no other."""
    element, hints = subject.layout.around(amount.start, amount.end - 1), frozenset[str]()
    for level in range(3):
        found = hints_of(f"{names_of(element.element, element.classes)} {element.element.attr('id') or ''}")
        is_alone = all(each.value == amount.value for each in subject.layout.amounts_in(element.start, element.end)[:4])
        found -= {"now", "old"} if hints & {"now", "old"} else set()
        hints |= found if level == 0 or (is_alone and element.end - element.start < 6) else found & {"price"}
        element = element.parent
    return hints


def _label(subject: Subject, amount: Amount, step: int) -> str:
    """The words on one side of an amount: in its own text, else in the next one if they share a small element."""
    own = amount.before[-_LONGEST_LABEL:] if step < 0 else amount.after[:_LONGEST_LABEL]
    edge = amount.start if step < 0 else amount.end - 1
    at, layout = edge + step, subject.layout
    if _HAS_WORD.search(own) or not 0 <= at < len(subject.objects) or subject.at <= at < subject.heading.element.end:
        return own
    leaf = subject.objects[at]
    if type(leaf) is not TextObject or len(leaf.text) > _LONGEST_LABEL or layout.amount_count(at, at + 1):
        return own
    around = layout.around(min(at, edge), max(at, edge))
    is_a_remark = step > 0 and (len(leaf.text) > 25 or _HAS_DIGIT.search(leaf.text)) and leaf.text[0] != "/"
    if is_a_remark and not unit_after(leaf.text) and not meanings(leaf.text) & {"with_tax", "ex_tax", "cash", "bid"}:
        return own
    is_caption = leaf.text.endswith((":", "："))
    is_close = around.end - around.start <= amount.end - amount.start + 3
    if step > 0 and layout.amount_count(at + 1, min(at + 2, around.end) if at + 1 < around.end else at + 1):
        is_close = is_close and layout.around(at, at + 1).depth < around.depth
    if (is_caption and step < 0) or (is_close and not is_caption) or (step > 0 and unit_after(leaf.text)):
        return f"{leaf.text} {own}" if step < 0 else f"{own} {leaf.text}".strip()
    return own


def _compare(subject: Subject, price: Price, prices: list[Price]) -> None:
    for other in prices:
        if (
            other.value == price.value
            and "struck" in other.features
            and abs(other.amount.start - price.amount.start) < 3
        ):
            price.features["said:old"] = 1.0
        if other.value >= price.value or abs(other.amount.start - price.amount.start) > 6 or "unseen" in other.features:
            continue
        says_tax = "said:ex_tax" in other.features or "said:with_tax" in price.features
        if says_tax and any(abs(other.value * rate - price.value) < Decimal("0.02") for rate in _TAX_RATES):
            price.features["another plus tax"] = other.features["another without tax"] = 1.0
        elif _is_plain(other) and _is_plain(price) and 5 * other.value > price.value and not price.amount.range_end:
            is_former = "class:old" in price.features and "class:old" not in other.features
            is_reduced = other.features.keys() & {"class:now", "said:now"} and "class:now" not in price.features
            is_adjacent = other.amount.start == price.amount.end or other.amount.end == price.amount.start
            if other.amount.sign != price.amount.sign:
                continue
            if is_reduced or is_former or _is_discount_shown(subject, price, other):
                price.features["reduced to a lower price"] = 1.0
            elif is_adjacent and not price.before and not other.before:
                price.features["a lower price is beside it"] = 1.0


def _is_discount_shown(subject: Subject, higher: Price, lower: Price) -> bool:
    """Whether a percentage near them is the step from one to the other."""
    start, end = min(higher.amount.start, lower.amount.start), max(higher.amount.end, lower.amount.end)
    texts = (leaf.text for leaf in subject.objects[max(0, start - 3) : end + 3] if type(leaf) is TextObject)
    step = 100 * (1 - lower.value / higher.value)
    return any(abs(int(percent) - step) < 1 for text in texts if len(text) < 25 for percent in _PERCENT.findall(text))


def _is_plain(price: Price) -> bool:
    odd = {
        "struck",
        "said:other_offers",
        "said:other amount",
        "class:other amount",
        "a unit follows",
        "added or taken off",
        "said:ex_tax",
    }
    return odd.isdisjoint(price.features)
