"""Candidates for the price and the old price, with the features of their markup."""

import re

from webominer.miner.blocks.hints import hints_of, names_of
from webominer.miner.candidates.card import Candidate, Card, leads_somewhere
from webominer.miner.candidates.labels import label_features
from webominer.miner.model import Features, holding
from webominer.page import objects as flag
from webominer.page.amounts import Amount
from webominer.page.flags import class_flags
from webominer.page.objects import Separator

POOLED = ["a difference", "far below", "lowest", "highest", "a unit follows", "the only amount", "a share of another"]
POOLED += ["another plus tax"]
_FLAGS = {
    flag.HIDDEN | flag.DIALOG | flag.NOSCRIPT: "hidden",
    flag.SCREEN_READER: "screen reader",
    flag.BOLD | flag.HEADING: "bold",
    flag.SMALL: "small",
    flag.BUTTON: "button",
    flag.NAVIGATION | flag.HEADER | flag.FOOT: "outside the body",
}
_HINTS = {"price", "now", "old", "regular", "saving", "unit", "instalment", "member", "shipping", "ex_tax", "with_tax"}
_HINTS |= {"large", "muted", "badge", "description", "rating", "cash", "trade_in", "bulk", "other_offers"}
_OF_ONE_AMOUNT = frozenset(("now", "old", "regular", "saving", "large", "muted"))
_STRIKING_TAGS = ("del", "s", "strike")
_CHOSEN = "[checked],[aria-checked=true],[aria-pressed=true],[aria-selected=true],[aria-current=true]"
_CHOSEN_CLASS = re.compile(r"(?<![a-z:])(?:selected|active|checked)(?!:)|[a-z](?:Selected|Active|Checked)")
_LARGEST_BOX = 10


def amount_candidate(card: Card, amount: Amount, title: Candidate | None) -> Candidate:
    element = card.layout.around(amount.start, amount.end - 1)
    box = _box(card, amount, element, title)
    features = _markup(card, amount, element, box) | label_features(card, amount, box, title)
    slot = (element.path, element.classes, element.parent.classes, amount.before[:6].rstrip("0123456789"))
    return Candidate(amount.start, amount.end, element, slot, str(amount.value), features, amount)


def _box(card: Card, amount: Amount, box: Separator, title: Candidate | None) -> Separator:
    while (outer := box.parent).depth > card.block.element.depth and outer.end - outer.start <= _LARGEST_BOX:
        if (title and outer.start <= title.start < outer.end) or not _holds_only(card, outer, amount):
            break
        box = outer
    return box if box.end - box.start <= _LARGEST_BOX else card.layout.objects[amount.end - 1].parent


def _holds_only(card: Card, element: Separator, amount: Amount) -> bool:
    count = card.layout.amount_count(element.start, element.end)
    return count < 5 and all(each.value == amount.value for each in card.layout.amounts_in(element.start, element.end))


def _markup(card: Card, amount: Amount, element: Separator, box: Separator) -> Features:
    features = {"bias": 1.0}
    last = card.layout.objects[amount.end - 1]
    if flags := last.flags & ~card.flags:
        features.update({name: 1.0 for bits, name in _FLAGS.items() if flags & bits})
        if flags & flag.STRUCK and _is_struck(card, last.parent):
            features["struck"] = 1.0
    prefix = "class"
    for level in range(4):
        if element.depth <= card.block.element.depth:
            break
        names, own_id = names_of(element.element, element.classes), element.element.attr("id")
        hints = hints_of(f"{names} {own_id}" if own_id else names) & _HINTS
        if level and hints and not _holds_only(card, element, amount):
            hints, prefix = hints - _OF_ONE_AMOUNT, "outer class"
        if hints:
            features |= {f"{prefix}:{hint}": 1.0 for hint in hints if f"class:{hint}" not in features}
        element, prefix = element.parent, "outer class" if hints - {"price"} or level > 1 else prefix
    facts = {
        "split over elements": amount.end - amount.start > 1,
        "no sign": not amount.is_marked,
        "free": not amount.value,
    }
    if box.end - box.start <= _LARGEST_BOX:
        inside = card.layout.content.separators[box.index : min(box.index_end, box.index + 30)]
        tags = {"svg" if each.end == each.start and "icon" in each.classes else each.tag for each in inside}
        facts["an emblem"] = box.end - box.start <= 5 and not tags.isdisjoint(("img", "svg")) and "button" not in tags
        is_control = "label" in tags or ("button" in tags and "button" in features)
        is_control = is_control or box.element.select_one("[type=radio]") is not None
        if option := box if is_control else _option_row(card, box):
            facts["in the chosen option" if _is_chosen(option) else "in an option"] = True
    if card.context == "card" and last.parent.link:
        href = card.hrefs.get(last.parent.link, "")
        facts["in a side link"] = href != card.main_href and leads_somewhere(href)
    return features | holding(facts)


def _option_row(card: Card, box: Separator) -> Separator | None:
    """The size, plan or seller that an amount belongs to: one of like rows, of which one is chosen."""
    for row in (box, box.parent) if card.context != "card" or len(card.amounts) > 2 else ():
        if (
            row.depth > card.block.element.depth
            and row.end - row.start <= _LARGEST_BOX
            and len(row.parent.children) < 30
        ):
            rows = [x for x in row.parent.children if x.tag == row.tag and card.layout.amount_count(x.start, x.end)]
            if len(rows) > 1 and card.layout.name_count(row.start, row.end) and sum(map(_is_chosen, rows)) == 1:
                return row
    return None


def _is_chosen(option: Separator) -> bool:
    is_marked = _CHOSEN_CLASS.search(option.classes) or option.element.matches(_CHOSEN)
    return bool(is_marked) or option.element.select_one(_CHOSEN) is not None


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
