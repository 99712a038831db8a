"""The sizes, colours and other forms in which a page's product is sold."""

import re
from dataclasses import replace
from decimal import Decimal

from webominer import addresses
from webominer.miner.detail.subject import Subject
from webominer.miner.fields.stock_words import stock_of
from webominer.page.objects import Separator
from webominer.tuples import Product, Variant

_CHOICE = re.compile(r"size|colou?r|variant|variation|attribute|option|^id$|^group\[|talla|taille|farbe", re.IGNORECASE)
_NOT_A_CHOICE = re.compile(r"sort|qty|quantity|country|currency|lang|page|search|warrant|ship|review", re.IGNORECASE)


def read_variants(subject: Subject, price: Decimal | None) -> list[Variant]:
    return _marked(subject) or _in_state(subject, price) or _in_a_select(subject)


def selected_variant(subject: Subject) -> Variant | None:
    """The variant whose id or SKU the page's address asks for, else the one that its form would order.

    A script's variant may count its price in cents.
    """
    asked = addresses.parameters(subject.content.url or "").values()
    controls = (each.element for each in subject.controls if _CHOICE.search(each.element.attr("name") or ""))
    ordered = [
        value for each in controls if each.attr("type") != "radio" or each.checked if (value := each.field_value)
    ]
    named = {
        name: variant for item in (*subject.state, *subject.marked) for name, variant in item.variants_by_id.items()
    }
    return next((named[name] for name in (*asked, *ordered) if isinstance(name, str) and name in named), None)


def shown_variant(subject: Subject, product: Product) -> Variant | None:
    """The variant with a GTIN whose offer the page shows: the selected one, else the first with its SKU or price."""
    items = (*subject.marked, *subject.state)
    variants = [each for item in items for each in item.product.variants if each.gtin]
    if not variants or ((selected := selected_variant(subject)) and selected.gtin):
        return selected if variants else None
    sku, price = selected.sku if selected and selected.sku else product.sku, product.price or 0
    with_sku = [each for each in variants if sku and each.sku == sku]
    with_price = [each for each in variants if not selected and each.price in (price, 100 * price)]
    return next(iter(with_sku or with_price), None)


def old_price_in_data(subject: Subject, price: Decimal | None) -> Decimal | None:
    """The old price of the offer or the variant that has this price. A script may count both in cents."""
    for item in (*subject.marked, subject.data.open_graph, *subject.state) if price else ():
        if item.product.price == price and item.product.old_price:
            return item.product.old_price
        for divisor in (1,) if item.is_marked else (1, 100):
            if price and (old := item.old_prices.get(price * divisor)):
                return old / divisor
    return None


def _marked(subject: Subject) -> list[Variant]:
    """Shops also mark each variant as a product of its own."""
    products = [item.product for item in subject.marked]
    if variants := next((product.variants for product in products if product.variants), None):
        return variants
    forms = {
        each.sku: Variant(**{name: getattr(each, name) for name in Variant.__slots__}) for each in products if each.sku
    }
    return list(forms.values()) if len(forms) > 1 else []


def _in_state(subject: Subject, price: Decimal | None) -> list[Variant]:
    """Their prices are kept only where the visible price shows whether they count cents."""
    variants = max((item.product.variants for item in subject.state), key=len, default=[])
    amounts = {variant.price for variant in variants}
    divisor = next((each for each in (1, 100) if price and price * each in amounts), None)
    return [replace(each, price=each.price / divisor if each.price and divisor else None) for each in variants]


def _in_a_select(subject: Subject) -> list[Variant]:
    for select in (x for x in subject.controls if x.tag == "select" and 0 <= x.start - subject.at < 120):
        names = [select.element.attr("name") or "", select.element.attr("id") or "", select.classes]
        outer = [*names, select.parent.classes, select.parent.parent.classes]
        if any(map(_CHOICE.search, names)) and not any(map(_NOT_A_CHOICE.search, outer)):
            options = (x for x in subject.content.separators[select.index : select.index_end] if x.tag == "option")
            offered = [x for x in options if x.end > x.start and x.element.attr("value") not in ("", "0", "-1")]
            if len(offered) > 1:
                return [_option(subject, each) for each in offered]
    return []


def _option(subject: Subject, option: Separator) -> Variant:
    text = subject.content.text(option)
    amount = next((each for each in subject.layout.amounts_in(option.start, option.end) if each.sign), None)
    is_whole_price = amount is not None and not amount.before.endswith(("+", "(-", "−")) and bool(amount.before)
    is_gone = option.element.attr("disabled") is not None or stock_of(text) == "OutOfStock"
    return Variant(
        title=amount.before.rstrip(" -–—:(+") or text if amount else text,
        price=amount.value or None if amount and is_whole_price else None,
        sku=option.element.attr("data-sku"),
        availability="OutOfStock" if is_gone else None,
    )
