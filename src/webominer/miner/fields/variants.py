"""The sizes, colours and other forms in which a page's product is sold."""

import re
from dataclasses import replace
from decimal import Decimal

from webominer.miner.detail.subject import Subject
from webominer.miner.words import meanings
from webominer.page.objects import FormObject, Separator
from webominer.tuples import Variant

_CHOICE = re.compile(r"size|colou?r|variant|variation|attribute|option|^id$|^group\[|talla|taille|farbe", re.IGNORECASE)
_NOT_A_CHOICE = re.compile(r"sort|qty|quantity|country|currency|lang|page|search|warrant|ship|review", re.IGNORECASE)


def read_variants(subject: Subject, price: Decimal | None) -> list[Variant]:
    return _marked(subject) or _in_state(subject, price) or _in_a_select(subject)


def _marked(subject: Subject) -> list[Variant]:
    """Shops also mark each variant as a product of its own."""
    products = [item.product for item in subject.marked]
    if variants := next((product.variants for product in products if product.variants), None):
        return variants
    forms = {
        each.sku: Variant(
            title=each.title,
            price=each.price,
            sku=each.sku,
            gtin=each.gtin,
            url=each.url,
            availability=each.availability,
        )
        for each in products
        if each.sku
    }
    return list(forms.values()) if len(forms) > 1 else []


def _in_state(subject: Subject, price: Decimal | None) -> list[Variant]:
    """Their prices are kept only where the visible price shows whether they count cents."""
    variants = max((item.product.variants for item in subject.state), key=len, default=[])
    amounts = {variant.price for variant in variants}
    divisor = next((each for each in (1, 100) if price and price * each in amounts), None)
    return [replace(each, price=each.price / divisor if each.price and divisor else None) for each in variants]


def _in_a_select(subject: Subject) -> list[Variant]:
    for at in range(subject.at, min(subject.window.stop, subject.at + 120)):
        select = subject.objects[at].parent
        if type(subject.objects[at]) is FormObject and select.tag == "select" and subject.is_own(at):
            names = [select.element.attr("name") or "", select.element.attr("id") or "", select.classes]
            if any(map(_CHOICE.search, names)) and not any(
                map(_NOT_A_CHOICE.search, [*names, select.parent.classes, select.parent.parent.classes])
            ):
                options = subject.content.separators[select.index : select.index_end]
                chosen = [
                    each
                    for each in options
                    if each.tag == "option" and each.element.attr("value") not in ("", "0", "-1")
                ]
                if len(variants := [_option(subject, each) for each in chosen if each.end > each.start]) > 1:
                    return variants
    return []


def _option(subject: Subject, option: Separator) -> Variant:
    text = subject.content.text(option)
    amount = next((each for each in subject.layout.amounts_in(option.start, option.end) if each.sign), None)
    is_whole_price = amount is not None and not amount.before.endswith(("+", "(-", "−")) and bool(amount.before)
    is_gone = option.element.attr("disabled") is not None or "out_of_stock" in meanings(text)
    return Variant(
        title=amount.before.rstrip(" -–—:(+") or text if amount else text,
        price=amount.value or None if amount and is_whole_price else None,
        sku=option.element.attr("data-sku"),
        availability="OutOfStock" if is_gone else None,
    )
