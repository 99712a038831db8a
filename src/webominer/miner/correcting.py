"""Applying a user's corrections to a page's products."""

import re
from collections.abc import Sequence
from decimal import Decimal

from webominer.miner.assembly import Assembly
from webominer.miner.blocks.layout import Layout
from webominer.miner.corrections import AMOUNT_FIELDS, TEXT_FIELDS, Corrections
from webominer.miner.words import meanings
from webominer.page.amounts import parse_amount
from webominer.page.images import image_url
from webominer.page.objects import ImageObject, Separator
from webominer.page.tree import link_address

Scope = Sequence[Separator]
"""The elements in which one product's fields are looked for."""

_STOCK = {"out_of_stock": "OutOfStock", "preorder": "PreOrder", "in_stock": "InStock", "cart": "InStock"}
_PLAIN_NAME = re.compile(r"[A-Za-z][\w-]*")


def correct(
    layout: Layout, found: Assembly, corrections: Corrections, learned: dict[str, str]
) -> tuple[list[str], set[int]]:
    """Set each corrected field where its selector matches. Returns warnings, and the products whose price was set.

    An example becomes a selector on the first page that shows it. `learned` carries that to the shop's other pages.
    """
    corrected: set[int] = set()
    if not corrections.selectors and not corrections.examples:
        return [], corrected
    products = list(zip(found.products, scopes_of(layout, found), strict=True))
    selectors, warnings = dict(corrections.selectors), []
    for name, example in corrections.examples.items():
        key = f"{name}={example}"
        if key not in learned and (selector := _selector_for(layout, [scope for _, scope in products], name, example)):
            learned[key] = selector
        if key in learned:
            selectors[name] = learned[key]
        elif products:
            warnings.append(f"the correction for {name} waits for a page that shows its example, {example!r}")
    for name, selector in selectors.items():
        matched, is_used = set(layout.content.select(selector)), False
        for at, (product, scope) in enumerate(products):
            values = ((each, _value(layout, each, name)) for each in scope if each in matched)
            if first := next((pair for pair in values if pair[1] is not None), None):
                setattr(product, name, first[1])
                is_used = True
                if name == "price":
                    amounts = layout.amounts_in(first[0].start, first[0].end)
                    product.currency = found.currencies.of(amounts[0].sign if amounts else None) or product.currency
                    corrected.add(at)
        if not is_used and len(products) > 1 and name in ("title", "price"):
            warnings.append(f"the correction for {name} ({selector}) matches nothing on this page")
    for product, _ in products:
        if product.old_price is not None and (product.price is None or product.old_price <= product.price):
            product.old_price = None
    return warnings, corrected


def scopes_of(layout: Layout, found: Assembly) -> list[Scope]:
    """A page's own product has whatever is in no other product's card."""
    scopes: list[Scope] = [card.elements() if card and card.context == "card" else [] for card in found.cards]
    if found.own:
        in_cards = {element for scope in scopes for element in scope}
        scopes[0] = [each for each in layout.content.separators if each not in in_cards]
    return scopes


def _value(layout: Layout, element: Separator, name: str) -> object:
    content = layout.content
    text = content.text(element) or (element.element.attr("content") or element.element.attr("alt") or "").strip()
    if name in TEXT_FIELDS:
        return text or None
    if name == "url":
        link = element.link or next((leaf.parent.link for leaf in layout.objects[element.start : element.end]), None)
        return link_address(content, link)
    if name == "image":
        images = (leaf for leaf in layout.objects[element.start : element.end] if type(leaf) is ImageObject)
        return next((image_url(image, content) for image in images), None)
    if name == "availability":
        return next((state for meaning, state in _STOCK.items() if meaning in meanings(text)), None)
    amounts = layout.amounts_in(element.start, element.end) if name in AMOUNT_FIELDS else []
    number = amounts[0].value if amounts else parse_amount(text)
    if name == "shipping" and not amounts and "free" in meanings(text):
        return Decimal(0)
    if name == "rating":
        return float(number) if number and number <= 5 else None
    return int(number) if name == "review_count" and number is not None else number or None


def selector_of(element: Separator, scope: Scope) -> str | None:
    """The loosest selector whose first match in the scope is this element."""
    firsts = (
        (css, next((each for each in scope if each.element.matches(css)), None)) for css in _descriptions(element)
    )
    return next((css for css, first in firsts if first is element), None)


def _selector_for(layout: Layout, scopes: Sequence[Scope], name: str, example: str) -> str | None:
    """The innermost element that yields the example, described so that it is the first match in its card."""
    wanted = parse_amount(example) if name in (*AMOUNT_FIELDS, "rating", "review_count") else example.casefold()
    for scope in scopes:
        for element in sorted(scope, key=lambda element: -element.depth):
            value = _value(layout, element, name) if element.end - element.start <= 12 else None
            found = value.casefold() if isinstance(value, str) else value is not None and Decimal(str(value))
            if value is not None and found == wanted and (selector := selector_of(element, scope)):
                return selector
    return None


def _descriptions(element: Separator) -> list[str]:
    """Selectors for the element, from the loosest to the most exact."""

    def step(separator: Separator, placed: bool) -> str:
        names = [name for name in separator.classes.split() if _PLAIN_NAME.fullmatch(name)]
        classes = "".join(f".{name}" for name in names if not re.search(r"\d{3}", name))
        twins = [child for child in separator.parent.children if child.tag == separator.tag]
        place = f":nth-of-type({twins.index(separator) + 1})" if placed and separator in twins else ""
        return f"{separator.tag if _PLAIN_NAME.fullmatch(separator.tag) else '*'}{classes}{place}"

    parent = element.parent
    return [
        *([step(element, False)] if element.classes else []),
        f"{step(parent, False)} > {step(element, False)}",
        f"{step(parent, False)} > {step(element, True)}",
        f"{step(parent, True)} > {step(element, True)}",
        f"{step(parent.parent, True)} > {step(parent, True)} > {step(element, True)}",
    ]
