"""The words and class names that go with an amount on a product page."""

import re

from webominer.miner.blocks.hints import hints_of, names_of
from webominer.miner.detail.subject import Subject
from webominer.miner.words import meanings, unit_after
from webominer.page.amounts import Amount
from webominer.page.objects import TextObject

_HAS_DIGIT = re.compile(r"\d")
_HAS_WORD = re.compile(r"[^\W\d_]")
_TERMS = frozenset(("with_tax", "ex_tax", "cash", "bid", "coupon"))
_LONGEST_LABEL = 60


def hints_around(subject: Subject, amount: Amount) -> frozenset[str]:
    """Those of the elements that hold this amount and no other."""
    element, hints = subject.layout.around(amount.start, amount.end - 1), frozenset[str]()
    for level in range(3):
        found = hints_of(f"{names_of(element.element, element.classes)} {element.element.attr('id') or ''}")
        is_alone = all(each.value == amount.value for each in subject.layout.amounts_in(element.start, element.end)[:4])
        found -= {"now", "old"} if hints & {"now", "old"} else set()
        hints |= found if level == 0 or (is_alone and element.end - element.start < 6) else found & {"price"}
        element = element.parent
    return hints


def label(subject: Subject, amount: Amount, step: int) -> str:
    """The words on one side of an amount: in its own text, else in the next one if they share a small element."""
    own = amount.before[-_LONGEST_LABEL:] if step < 0 else amount.after[:_LONGEST_LABEL]
    edge = amount.start if step < 0 else amount.end - 1
    at, layout = edge + step, subject.layout
    if _HAS_WORD.search(own) or not 0 <= at < len(subject.objects) or subject.at <= at < subject.heading.element.end:
        return own
    leaf, colon = subject.objects[at], ""
    if step < 0 and at and type(leaf) is TextObject and leaf.text in (":", "："):
        leaf, colon, at = subject.objects[at - 1], ":", at - 1
    if type(leaf) is not TextObject or len(leaf.text) > _LONGEST_LABEL or layout.amount_count(at, at + 1):
        return own
    around = layout.around(min(at, edge), max(at, edge))
    is_a_remark = step > 0 and (len(leaf.text) > 25 or _HAS_DIGIT.search(leaf.text)) and leaf.text[0] != "/"
    if is_a_remark and not unit_after(leaf.text) and not meanings(leaf.text) & _TERMS:
        return own
    is_caption = bool(colon) or leaf.text.endswith((":", "："))
    is_close = around.end - around.start <= amount.end - amount.start + 3
    if step > 0 and layout.amount_count(at + 1, min(at + 2, around.end) if at + 1 < around.end else at + 1):
        is_close = is_close and layout.around(at, at + 1).depth < around.depth
    if (is_caption and step < 0) or (is_close and not is_caption) or (step > 0 and unit_after(leaf.text)):
        return f"{leaf.text} {own}" if step < 0 else f"{own} {leaf.text}".strip()
    return own
