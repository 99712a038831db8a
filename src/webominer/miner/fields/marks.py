"""Candidates for the brand and the product number: short texts that their class or caption marks out."""

from collections.abc import Iterable
from itertools import chain

from webominer.miner.candidates.card import Candidate, Card
from webominer.miner.fields.captions import captioned, is_code
from webominer.miner.model import Features
from webominer.miner.words import meanings
from webominer.page import objects as flag
from webominer.page.objects import TextObject

_LONGEST = 48
_OUTERMOST = 4
_BRAND_ATTRIBUTES = ("-brand", "-brand-name", "-manufacturer")
_BRAND_HINTS = frozenset(("brand", "badge", "category", "seller", "action"))
_ALSO_NAMES = frozenset(("instalment", "now", "old", "free", "later", "back", "stars"))
_SMALL_WORDS = frozenset("and de des di du la le of the van von by y e et en der del".split())


def add_mark_candidates(card: Card, title: Candidate | None, places: Iterable[int] | None = None) -> None:
    """`places` are the content objects to look at, if not all of the card's."""
    brands, numbers = [], []
    layout, objects = card.layout, card.layout.objects
    lowered = title.text.lower() if title else ""
    for at in range(card.block.start, card.block.end) if places is None else places:
        leaf = objects[at]
        if type(leaf) is not TextObject or len(leaf.text) > _LONGEST or layout.is_money[at]:
            continue
        if title and at == title.start and 2 * len(leaf.text) > len(title.text):
            continue
        kind, text = captioned(objects, at, leaf.text)
        hints = card.hints(leaf.parent) or card.hints(leaf.parent.parent)
        text = text.removeprefix("By ").removeprefix("by ") if "brand" in hints else text
        slot = (leaf.parent.path, leaf.parent.classes)
        if (kind in ("sku", "mpn") or "sku" in hints) and is_code(text):
            features = {"a maker's number" if kind == "mpn" else "the shop's number": 1.0}
            scores = {"number": 1.0 + (kind == "sku")}
            numbers.append(Candidate(at, at + 1, leaf.parent, slot, text, features, scores=scores))
        elif kind in (None, "brand") and layout.is_name[at] and not leaf.flags & flag.BUTTON:
            features = _brand_features(card, at, text, title, lowered)
            # A badge stands just before the title as often as a brand does.
            is_marked = features.keys() - {"just before the title"} or "brand" in hints or kind
            if is_marked and is_brand_name(text, lowered):
                features |= {f"class:{hint}": 1.0 for hint in hints & _BRAND_HINTS}
                features |= {"bias": 1.0, "captioned": float(kind == "brand")}
                brands.append(Candidate(at, at + 1, leaf.parent, slot, text, features))
    card.candidates["brand"], card.candidates["number"] = brands, numbers


def unwritten_brand(card: Card) -> str | None:
    """From an attribute that is named for it, or from what a brand's logo says of itself."""
    elements = (each.element for each in card.elements()[:_OUTERMOST])
    named = (each.attr(name) for each in elements for name in each.attrs if name.endswith(_BRAND_ATTRIBUTES))
    logos = (x.parent for _, x in card.images if "brand" in card.hints(x.parent) | card.hints(x.parent.parent))
    names = (" ".join(name.split()) for name in chain(named, (x.element.attr("alt") for x in logos)) if name)
    return next((name for name in names if not name.isdecimal() and is_brand_name(name, "")), None)


def is_brand_name(text: str, lowered_title: str) -> bool:
    """No brand is better than a wrong one, so what reads like a button or a sentence must open the title too."""
    words = text.split()
    if not words or len(text) > 30 or text[0] in "([" or text[-1] in "?:" or text.lower() == lowered_title:
        return False
    is_sentence = len(words) > 2 and any(word.islower() and word not in _SMALL_WORDS for word in words[1:])
    is_wording = is_sentence or (text[0].isdigit() and len(words) > 1) or not meanings(text) <= _ALSO_NAMES
    opens_title = lowered_title.startswith((f"{text.lower()} ", f"{text.lower()},"))
    return (len(words) <= 4 and not is_wording) or (opens_title and meanings(text).isdisjoint(_BRAND_HINTS))


def _brand_features(card: Card, at: int, text: str, title: Candidate | None, lowered: str) -> Features:
    features: Features = {}
    if title is None or not text:
        return features
    name = text.lower()
    if lowered.startswith(f"{name} "):
        features["opens the title"] = 1.0
    if at == title.start - 1 or (at == title.start and title.end > at + 1):
        features["just before the title"] = 1.0
        alts = (image.parent.element.attr("alt") or "" for _, image in card.images[:2])
        if any(alt.lower().startswith(name) for alt in alts):
            features["opens the alt"] = 1.0
        if name.replace(" ", "-") in (card.main_href or "").lower():
            features["in the address"] = 1.0
    return features
