"""Candidates for a card's brand and product number: short texts that their class or caption marks out."""

import re
from functools import lru_cache

from webominer.miner.candidates.card import Candidate, Card
from webominer.miner.words import meanings
from webominer.page import objects as flag
from webominer.page.objects import TextObject

_CAPTIONED = re.compile(r"([^:#：]{1,24}[:#：]+) ?(.*)")
_CODE = re.compile(r"(?=\S*\d)[\w][\w./+-]{2,39}")
_CAPTIONED_CODE = re.compile(r"(\D{2,24}[ .])(\S*\d\S*)")
_LONGEST = 48
_NOTHING: frozenset[str] = frozenset()
_ANNOUNCED = frozenset(("brand", "sku", "mpn"))
_BRAND_HINTS = frozenset(("brand", "badge", "category", "seller", "action"))
_NO_BRAND = frozenset(("cart", "action", "badge", "in_stock", "out_of_stock", "preorder", "shipping", "reviews"))
_NO_BRAND |= {"member", "saving", "coupon", "seller", "price"}


def add_mark_candidates(card: Card, title: Candidate | None) -> None:
    brands, numbers = [], []
    layout, caption = card.layout, _NOTHING
    lowered = title.text.lower() if title else ""
    for at, leaf in enumerate(card.leaves, card.block.start):
        if type(leaf) is not TextObject or len(leaf.text) > _LONGEST or layout.is_money[at]:
            continue
        text, said, form = _parts(leaf.text)
        said, caption = said or caption, _NOTHING if text else said
        if not form or (title and at == title.start and title.end == at + 1):
            continue
        hints = card.hints(leaf.parent) or card.hints(leaf.parent.parent)
        slot = (leaf.parent.path, leaf.parent.classes)
        if "code" in form and ("sku" in said or "mpn" in said or "sku" in hints):
            features = {"a maker's number" if "mpn" in said and "sku" not in said else "the shop's number": 1.0}
            scores = {"number": 1.0 + ("sku" in said)}
            numbers.append(Candidate(at, at + 1, leaf.parent, slot, text, features, scores=scores))
        elif "name" in form and layout.is_name[at] and not leaf.flags & flag.BUTTON:
            features = _brand_features(card, at, text, title, lowered)
            if features or "brand" in hints or "brand" in said:
                features |= {f"class:{hint}": 1.0 for hint in hints & _BRAND_HINTS}
                features |= {"bias": 1.0, "captioned": float("brand" in said)}
                brands.append(Candidate(at, at + 1, leaf.parent, slot, text, features))
    card.candidates["brand"], card.candidates["number"] = brands, numbers


@lru_cache(maxsize=10_000)
def _parts(text: str) -> tuple[str, frozenset[str], tuple[str, ...]]:
    """The text less any caption, what the caption announces, and whether the rest could be a code or a name."""
    said = _NOTHING
    if parts := _CAPTIONED.fullmatch(text) or _CAPTIONED_CODE.fullmatch(text):
        said = meanings(parts[1]) & _ANNOUNCED
        text = parts[2] if said or not parts[2] else text
    elif len(text) < 24 and (said := meanings(text) & {"sku", "mpn"}):
        text, said = (text, _NOTHING) if _CODE.search(text) else ("", said)
    is_wording = not text or len(text) > 30 or text[0] in "([" or (text[0].isdigit() and " " in text)
    is_name = not is_wording and meanings(text).isdisjoint(_NO_BRAND)
    return text, said, ("code",) * bool(_CODE.fullmatch(text)) + ("name",) * is_name


def _brand_features(card: Card, at: int, text: str, title: Candidate | None, lowered: str) -> dict[str, float]:
    features: dict[str, float] = {}
    if title is None or text.count(" ") > 3:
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
