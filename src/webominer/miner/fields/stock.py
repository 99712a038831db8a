"""Whether a product can be bought. Each phrase that says "sold out" is a candidate, weighed with the other evidence."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from webominer.miner.blocks.hints import hints_of
from webominer.miner.fields.scope import Scope
from webominer.miner.fields.stock_words import stock_of
from webominer.miner.model import Features, holding, score, shipped_weights
from webominer.miner.words import meanings
from webominer.page import objects as flag
from webominer.page.objects import Separator, TextObject
from webominer.page.styles import is_hidden_by_a_sheet

_STATES = ("InStock", "PreOrder", "OutOfStock")
_MEANINGS = frozenset(("out_of_stock", "in_stock", "preorder", "back"))
_SOLD_OUT_CLASS = re.compile(r"(?:^|[ _-])(?:out-?_?of-?_?stock|sold-?_?out|unavailable)(?: |$)", re.IGNORECASE)
_SOLD_OUT_PRICE = re.compile(r"(?:price|product|offer)--?(?:sold-?out|out-?of-?stock|unavailable)(?: |$)")
_SETTING = re.compile(r"hide|show|allow|enable|disable|(?<![a-z])not?[-_]|:")
_STOCK_NAME = re.compile(r"stock|availab|inventory|sold|dispo", re.IGNORECASE)
_CHOICE_NAME = re.compile(r"swatch|(?<![\w-])(?:size|colou?r)s?(?![a-z])|variant|option", re.IGNORECASE)
_BRANCH_NAME = re.compile(r"pick-?up|branch|in-?store|fulfil|collect(?!ion)", re.IGNORECASE)
_CHOICE_WORD = re.compile(r"\b(?:size|colou?r|variant|taille|größe|farbe|maat|tall?a|taglia|размер|rozmiar)", re.I)
_BRANCH_WORD = re.compile(r"\b(?:stores?\b|pick-? ?up|collect|branch|filial|magasin|tienda|loja|winkel|магазин)", re.I)
_PICTURE_WORD = re.compile(r"\b(?:imm?ag|bild|afbeelding|foto|photo|picture|video|zdjęci|изображ|фото)", re.IGNORECASE)
_MESSAGE_WORD = re.compile(r"notif|mail|alert|avert|av+[ií]s|préven|benachr|powiadom|уведом|сообщ|повідом", re.I)
_EXPECTED = re.compile(r"availab|expect|due\b|ships|coming|soon|erwartet|prévu|previst|verwacht", re.IGNORECASE)
_IN_DOUBT = -1.0
"""Between these log odds of "sold out" and 0, the stock is unknown."""
_REACH = 45


def read_stock(scope: Scope, context: Features) -> str | None:
    """`context` is the evidence from outside the scope: see `data_features` and `list_features`."""
    if not context and scope.said.keys().isdisjoint(_MEANINGS) and not _has_sold_out_class(scope):
        return _by_the_cart(scope)
    weights = shipped_weights()["sold_out"]
    log_odds = max(score(features, weights) for features in sold_out_candidates(scope, context))
    if log_odds > _IN_DOUBT:
        return "OutOfStock" if log_odds > 0 else None
    said = [state for _, state in _phrases(scope) if state != "OutOfStock"]
    if "the data says pre-order" in context:
        return "PreOrder"
    if said and "the data says in stock" not in context:
        return said[0]
    return "InStock" if any(name.endswith("says in stock") for name in context) else _by_the_cart(scope)


def sold_out_candidates(scope: Scope, context: Features) -> list[Features]:
    """The readings by which the product is sold out: with no phrase, and with each phrase that says so."""
    carts = [_is_disabled(scope.layout.objects[at].parent) for at in scope.near("cart", _REACH)]
    phrases = _phrases(scope)
    in_stock = next((place for place, (_, state) in enumerate(phrases) if state != "OutOfStock"), None)
    shown = (each for each in scope.elements if not each.flags & flag.HIDDEN)
    priced = (each for each in shown if scope.layout.amount_count(each.start, each.end))
    common = context | holding(
        {
            "bias": True,
            "a cart button": not all(carts),
            "a cart button that is off": bool(carts) and all(carts),
            "a phrase says in stock": in_stock is not None,
            "its class says sold out": _has_sold_out_class(scope),
            "its price's class says sold out": any(_SOLD_OUT_PRICE.search(each.classes) for each in priced),
        }
    )
    return [common] + [
        common
        | _phrase_features(scope, at)
        | holding({"in stock is nearer": in_stock is not None and in_stock < place})
        for place, (at, state) in enumerate(phrases[:8])
        if state == "OutOfStock"
    ]


def data_features(sources: Mapping[str, Sequence[str | None]]) -> Features:
    """From the states that each source gives a product's offers. One offer in stock is enough."""
    names = dict(zip(_STATES, ("in stock", "pre-order", "sold out"), strict=True))
    best = {source: next((state for state in _STATES if state in states), None) for source, states in sources.items()}
    return {f"{source} says {names[state]}": 1.0 for source, state in best.items() if state}


def list_features(scopes: Sequence[Scope]) -> Features:
    """A badge that all cards have is part of their template, and a style sheet shows it on few of them."""
    marked = [scope for scope in scopes if may_be_sold_out(scope)]
    both = sum("cart" in scope.said or "in_stock" in scope.said for scope in marked)
    is_in_template = len(scopes) > 2 and (both > 0.6 * len(scopes) or len(marked) == len(scopes) > 5)
    return holding({"a card": bool(marked), "most cards say so": is_in_template})


def may_be_sold_out(scope: Scope) -> bool:
    return "out_of_stock" in scope.said or ("back" in scope.said and "later" in scope.said)


def stock_place(scope: Scope) -> int | None:
    """The content object that says that the product is not in stock."""
    return next((at for at, state in _phrases(scope) if state != "InStock"), None)


def _phrases(scope: Scope) -> list[tuple[int, str]]:
    """The nearest first. A shop names its own stock before that of its branches."""
    places = {at for meaning in _MEANINGS & scope.said.keys() for at in scope.near(meaning, _REACH)}
    found = [(at, state) for at in places if (state := stock_of(scope.phrase(at)))]
    return sorted(found, key=lambda pair: (scope.distance(pair[0]), pair[0]))


def _phrase_features(scope: Scope, at: int) -> Features:
    leaf, text = scope.layout.objects[at], scope.phrase(at)
    box = leaf.parent
    names = f"{box.classes} {box.parent.classes} {box.element.attr('id') or ''} {box.parent.element.attr('id') or ''}"
    is_elsewhere = _PICTURE_WORD.search(text) or not meanings(text).isdisjoint(("shipping", "reviews", "no_price"))
    return holding(
        {
            "a phrase": True,
            "near the title": scope.distance(at) <= 12,
            "far from the title": scope.distance(at) > 30,
            "a sentence": text.count(" ") > 5,
            "in a stock element": _STOCK_NAME.search(names) or _STOCK_NAME.search(_caption(scope, at)),
            "on a button": leaf.flags & flag.BUTTON or box.tag == "input" or "action" in hints_of(box.classes),
            "of a size or colour": _is_in_a_choice(box) or _CHOICE_NAME.search(names) or _CHOICE_WORD.search(text),
            "of a branch": (_BRANCH_NAME.search(names) or _BRANCH_WORD.search(text)) and "online" not in text.lower(),
            "of something else": is_elsewhere,
            "it offers a message": _MESSAGE_WORD.search(text),
            "an error message": "error" in names or "alert" in names,
            "a style sheet hides it": is_hidden_by_a_sheet(box),
        }
    )


def _is_in_a_choice(box: Separator) -> bool:
    boxes = (box, box.parent, box.parent.parent)
    return any(x.tag in ("label", "fieldset") or x.element.attr("role") in ("radio", "option") for x in boxes)


def _caption(scope: Scope, at: int) -> str:
    """A caption such as "Availability:" marks the place of the stock as well as a class does."""
    caption, colon, _ = scope.phrase(at).partition(":")
    if not colon and at > scope.span.start and type(before := scope.layout.objects[at - 1]) is TextObject:
        caption, colon, rest = before.text.partition(":")
        colon = "" if rest else colon
    return caption if colon and caption.count(" ") < 2 and stock_of(caption) != "OutOfStock" else ""


def _by_the_cart(scope: Scope) -> str | None:
    """A cart button means in stock, unless a date or a text in the place of the stock says what is not understood."""
    objects, said = scope.layout.objects, scope.said
    if "cart" not in said or all(_is_disabled(objects[at].parent) for at in said["cart"]):
        return None
    if any(_EXPECTED.search(scope.phrase(at)) for at in scope.near("later", 5)):
        return None
    understood = {at for places in said.values() for at in places}
    for box in scope.elements:
        if ("tock" in box.classes or "vailab" in box.classes) and box.end - box.start == 1:
            is_shown = scope.layout.is_name[box.start] and not objects[box.start].flags & flag.HIDDEN
            if is_shown and box.start not in understood and box.start not in scope.title:
                return None
    return "InStock"


def _has_sold_out_class(scope: Scope) -> bool:
    box = scope.elements[0] if scope.elements else None
    return box is not None and box.end >= scope.span.stop and _says_sold_out(box.classes)


@lru_cache(maxsize=2000)
def _says_sold_out(classes: str) -> bool:
    """Settings such as "hide-sold-out" name the state without being in it."""
    return any(_SOLD_OUT_CLASS.search(name) and not _SETTING.search(name) for name in classes.split())


def _is_disabled(box: Separator) -> bool:
    boxes = (box, box.parent, box.parent.parent)
    return any(each.element.attr("disabled") is not None or "disabled" in each.classes.split() for each in boxes)
