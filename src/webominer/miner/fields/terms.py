"""The terms of an offer, from its short texts: shipping, seller and condition."""

from decimal import Decimal

from webominer.miner.fields.captions import captioned
from webominer.miner.fields.marks import is_brand_name
from webominer.miner.fields.scope import Scope
from webominer.miner.words import meanings
from webominer.page.objects import TextObject
from webominer.tuples import Product

_CONDITIONS = {"refurbished": "refurbished", "used": "used", "new_condition": "new"}
_ON_A_CONDITION = frozenset(("bulk", "member", "with_tax", "ex_tax", "from"))
_LONGEST_SHIPPING = 60


def add_terms(product: Product, scope: Scope) -> None:
    """What the embedded data has said of the condition and the shipping stays."""
    product.condition = product.condition or _condition(product, scope)
    product.shipping = _shipping(product, scope) if product.shipping is None else product.shipping
    product.seller = _seller(scope) or product.seller


def _condition(product: Product, scope: Scope) -> str | None:
    if not scope.said.keys().isdisjoint(_CONDITIONS) and "other_offers" not in scope.said:
        for meaning, state in _CONDITIONS.items():
            if scope.near(meaning, 9):
                return state
    meant = meanings(product.title or "")
    return "refurbished" if "refurbished" in meant else "used" if "used" in meant else None


def _shipping(product: Product, scope: Scope) -> Decimal | None:
    """A cost captioned as shipping, or free shipping. Free shipping above some sum is not free shipping."""
    for at in scope.near("shipping", 25)[:2] if "shipping" in scope.said else ():
        text, around = scope.phrase(at), scope.layout.objects[at].parent
        meant = meanings(text)
        if at < scope.span.start or len(text) > _LONGEST_SHIPPING or not meant.isdisjoint(_ON_A_CONDITION):
            continue
        around = around.parent if around.parent.end - around.parent.start <= 4 else around
        is_caption = "free" in meant or text.endswith(":") or (text.count(" ") < 2 and not scope.distance(at))
        amounts = scope.layout.amounts_in(*(around.start, around.end) if is_caption else (at, at + 1))
        costs = [each for each in amounts if each.value not in (product.price, product.old_price, product.unit_price)]
        if "free" in meant:
            return None if costs else Decimal(0)
        if len(costs) == 1 and costs[0].sign and len(text) < 30:
            return costs[0].value
    return None


def _seller(scope: Scope) -> str | None:
    objects = scope.layout.objects
    for said_at in scope.said.get("seller", ())[:3]:
        for at, leaf in enumerate(objects[said_at : said_at + 2], said_at):
            kind, name = captioned(objects, at, leaf.text) if type(leaf) is TextObject else (None, "")
            if kind == "seller" and scope.layout.is_name[at] and is_brand_name(name, ""):
                return name
    return None
