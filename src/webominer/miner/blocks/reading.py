"""From a parsed page to its layout."""

from decimal import Decimal

from webominer.miner.blocks.layout import Layout
from webominer.miner.blocks.tables import gather_columns
from webominer.miner.words import meanings
from webominer.page.amounts import Amount, find_amounts
from webominer.page.content import Content
from webominer.page.objects import STRUCK, TextObject


def read_layout(content: Content) -> Layout:
    layout = _layout(content.walk())
    return _layout(content.walk()) if gather_columns(layout) else layout


def _layout(content: Content) -> Layout:
    """The word "free" is an amount, with no digits, where it follows a struck price and no lower one is near."""
    amounts, objects, free = find_amounts(content), content.objects, []
    for place, amount in enumerate(amounts):
        if objects[amount.start].flags & STRUCK:
            box = objects[amount.start].parent.parent
            box = box.parent if box.end - box.start <= amount.end - amount.start else box
            near = (each.value for each in amounts[max(0, place - 3) : place + 4] if box.start <= each.start < box.end)
            for at in range(amount.end, min(amount.end + 4, box.end)) if min(near) == amount.value else ():
                text = leaf.text if type(leaf := objects[at]) is TextObject else leaf.parent.element.attr("alt")
                if "gratis" in meanings(text or ""):
                    free.append(Amount(Decimal(0), amount.sign, at, at + 1, "", "", ""))
    return Layout(content, sorted(amounts + free, key=lambda each: each.start) if free else amounts)
