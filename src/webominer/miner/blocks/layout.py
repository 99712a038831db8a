"""A page's content objects, indexed so that any slice answers quickly what it holds."""

import re
from collections import Counter
from functools import cached_property
from itertools import accumulate

from webominer.miner.words import meanings
from webominer.page import objects as flag
from webominer.page.amounts import Amount
from webominer.page.content import Content
from webominer.page.objects import ImageObject, Separator, TextObject

_LETTERS = re.compile(r"[^\W\d_].*[^\W\d_]|[^\W\d_]\W?\d|\d{4}")
_CARTS = "cart basket checkout warenkorb panier carrito carrinho carrello koszyk kosik sepet winkelwagen".split()
_CART_LINK = f"a:is({','.join(f'[href*={word} i],[class*={word} i]' for word in _CARTS)})"
_LONGEST_LABEL = 12


class Layout:
    def __init__(self, content: Content, amounts: list[Amount]) -> None:
        self.content = content
        self.objects = content.objects
        self.amounts, self.around = amounts, content.around
        self.signs = Counter([amount.sign for amount in amounts])
        self.hints: dict[str | Separator, frozenset[str]] = {}
        """What `Card.hints` has worked out so far."""
        starts = [0] * len(self.objects)
        self.is_money = [False] * len(self.objects)
        """Whether the object is an amount, or a part of one, with no more than a label beside it."""
        for amount in amounts:
            starts[amount.start] += 1
            if len(amount.before) + len(amount.after) <= _LONGEST_LABEL and not self._is_in_a_name(amount):
                self.is_money[amount.start : amount.end] = [True] * (amount.end - amount.start)
        self.is_name = [
            type(leaf) is TextObject
            and not (is_money or leaf.flags & flag.OPTION)
            and (
                (leaf.text[:2].isalpha() and (len(leaf.text) > 1 or leaf.flags & flag.HEADING > 0))
                or _LETTERS.search(leaf.text, 0, 200) is not None
            )
            for leaf, is_money in zip(self.objects, self.is_money, strict=True)
        ]
        """Whether the object is a text that could name something."""
        self._amounts_before = list(accumulate(starts, initial=0))
        self._names_before = list(accumulate(self.is_name, initial=0))
        self._images_before = list(accumulate([type(leaf) is ImageObject for leaf in self.objects], initial=0))
        self._paths = [leaf.parent.path for leaf in self.objects]
        self._classes = [leaf.parent.classes or leaf.parent.parent.classes for leaf in self.objects]

    def _is_in_a_name(self, amount: Amount) -> bool:
        """As in a linked heading "Voucher $25"."""
        leaf = self.objects[amount.start]
        is_title = leaf.flags & flag.HEADING and leaf.parent.link and len(amount.before) > 3
        return bool(is_title) and meanings(amount.before).isdisjoint(("old", "now", "price", "from", "saving"))

    @cached_property
    def has_cart(self) -> bool:
        """Whether the page links to a shopping cart."""
        return self.content.document.select_one(_CART_LINK) is not None

    @cached_property
    def is_about_delivery(self) -> bool:
        heading = self.content.document.select_one("h1")
        text = heading.text.strip() if heading is not None else ""
        return len(text) < 40 and meanings(text) == {"shipping"}

    def empty_links(self, element: Separator) -> list[Separator]:
        """Those inside an element. A style sheet spreads such a link over its card."""
        inside = self.content.separators[element.index : element.index_end]
        return [each for each in inside if each.link is each and each.start == each.end]

    def amounts_in(self, start: int, end: int) -> list[Amount]:
        return self.amounts[self._amounts_before[start] : self._amounts_before[end]]

    def amount_count(self, start: int, end: int) -> int:
        return self._amounts_before[end] - self._amounts_before[start]

    def name_count(self, start: int, end: int) -> int:
        return self._names_before[end] - self._names_before[start]

    def image_count(self, start: int, end: int) -> int:
        return self._images_before[end] - self._images_before[start]

    def shape(self, start: int, end: int) -> frozenset[int | str]:
        """The tag paths and classes of a slice, as a binary vector."""
        return frozenset([*self._paths[start:end], *filter(None, self._classes[start:end])])

    def class_shape(self, start: int, end: int) -> frozenset[int | str]:
        """The part of the shape that stays when a card stands at another depth."""
        return frozenset(filter(None, self._classes[start:end]))


def cosine(one: frozenset[object], other: frozenset[object]) -> float:
    return len(one & other) / (len(one) * len(other)) ** 0.5 if one and other else 0.0
