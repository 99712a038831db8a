"""Whether a page's own product can be bought."""

import re

from webominer.miner.detail.subject import Subject, phrase_of
from webominer.miner.words import meanings
from webominer.page.objects import Separator

_STATES = ("InStock", "PreOrder", "OutOfStock")
_CHOICE_CLASS = re.compile(r"swatch|(?<![\w-])sizes?(?![a-z])|option|pick-?up|branch|in-?store", re.IGNORECASE)
_NEAR = 45
_LONGEST_ASSURANCE = 40


def availability(subject: Subject) -> str | None:
    """The marked offers' word holds, unless the page plainly says that there is nothing to buy."""
    states = {item.product.availability for item in (*subject.marked, subject.data.open_graph)}
    stated = next((state for state in _STATES if state in states), None)
    sold_out, preorder, in_stock = (_nearest(subject, word) for word in ("out_of_stock", "preorder", "in_stock"))
    can_buy = any(not _is_disabled(subject.objects[at].parent) for at in subject.said.get("cart", ()))
    if sold_out is not None and not can_buy and (in_stock is None or sold_out < in_stock):
        return "OutOfStock"
    if stated:
        return stated
    if sold_out is not None and sold_out < 12 and (in_stock is None or sold_out < in_stock):
        return "OutOfStock"
    if preorder is not None and in_stock is None:
        return "PreOrder"
    if can_buy or in_stock is not None:
        return "InStock"
    return next((item.product.availability for item in subject.state if item.product.availability), None)


def _nearest(subject: Subject, meaning: str) -> int | None:
    """How far from the heading the product itself is said to be so, rather than a size, a branch or a delivery."""
    for at in subject.said.get(meaning, ()):
        leaf = subject.objects[at]
        is_of_choice = leaf.parent.tag == "label" or _CHOICE_CLASS.search(
            leaf.parent.classes + leaf.parent.parent.classes
        )
        is_aside = meaning == "in_stock" and len(phrase_of(leaf)) > _LONGEST_ASSURANCE
        if (
            subject.distance(at) <= _NEAR
            and not is_of_choice
            and not is_aside
            and "shipping" not in meanings(phrase_of(leaf))
        ):
            return subject.distance(at)
    return None


def _is_disabled(element: Separator) -> bool:
    return any(
        each.element.attr("disabled") is not None or "disabled" in each.classes.split()
        for each in (element, element.parent, element.parent.parent)
    )
