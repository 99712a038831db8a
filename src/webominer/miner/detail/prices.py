"""Which of the amounts around a product's heading is its price, and which its old price."""

from decimal import Decimal
from itertools import permutations

from webominer.miner.detail.price_features import LEAST_SCORE, Price, compare, describe, mark_tiers
from webominer.miner.detail.subject import Subject
from webominer.page import objects as flag
from webominer.page.amounts import Amount

_MOST = 40
_FORMER = frozenset(("struck", "said:old", "class:old"))
_NOT_FORMER = {"unseen", "a unit follows", "said:other amount", "said:other_offers", "said:ex_tax", "another plus tax"}


def own_amounts(subject: Subject) -> list[Amount]:
    amounts = subject.layout.amounts_in(subject.window.start, subject.window.stop)
    shown = (each for each in amounts if each.value and not subject.objects[each.start].flags & flag.OPTION)
    return sorted((each for each in shown if subject.is_own(each.start)), key=lambda each: abs(each.start - subject.at))


def rank_prices(subject: Subject, amounts: list[Amount]) -> list[Price]:
    """The likeliest first."""
    prices = [describe(subject, amount) for amount in amounts[:_MOST]]
    following = [price for price in prices if price.amount.start >= subject.at and price.score > LEAST_SCORE]
    for price in following[:1]:
        price.features["first after the heading"] = 1.0
    for price, other in permutations(prices, 2):
        compare(subject, price, other)
    mark_tiers(prices)
    return sorted(prices, key=lambda price: -price.score)


def rank_with_state(subject: Subject, prices: list[Price]) -> list[Price]:
    """Scripts are costly to read, so they are asked last. Their amounts may count cents."""
    stated = {amount for item in subject.state for amount in list(item.prices.values())[:1]}
    for price in prices:
        if price.value in stated or 100 * price.value in stated:
            price.features["in a script's state"] = 1.0
    return sorted(prices, key=lambda price: -price.score)


def old_price(price: Price, prices: list[Price]) -> Decimal | None:
    """A higher amount beside the price, or beside a copy of it, that is struck or named as a former price."""
    places = [each.amount.start for each in prices if each.value == price.value and "unseen" not in each.features]
    for other in sorted(prices, key=lambda each: abs(each.amount.start - price.amount.start)):
        features = other.features.keys()
        is_former = features & _FORMER or ("reduced to a lower price" in features and _is_bare(other))
        is_other = features & _NOT_FORMER
        is_beside = any(abs(other.amount.start - place) <= 10 for place in places)
        if is_former and is_beside and not is_other and price.value < other.value < 20 * price.value:
            return other.value
    return None


def _is_bare(price: Price) -> bool:
    return "said:with_tax" in price.features or not any(map(str.isalpha, price.amount.after))
