"""Candidates for a card's brand and product number: short texts that their class or caption marks out."""

import re

from webominer.miner.listing.card import Candidate, Card
from webominer.miner.words import meanings
from webominer.page.objects import TextObject

_CAPTIONED = re.compile(r"([^:#：]{1,24}[:#：]+) ?(.*)")
_CODE = re.compile(r"(?=\S*\d)[\w][\w./+-]{2,39}")
_CAPTIONED_CODE = re.compile(r"(\D{2,24}[ .])(\S*\d\S*)")
_LONGEST = 48
_NO_BRAND = frozenset(("cart", "action", "badge", "in_stock", "out_of_stock", "preorder", "shipping", "reviews"))


def add_mark_candidates(card: Card, title: Candidate | None) -> None:
    brands, numbers = [], []
    layout, caption = card.layout, frozenset[str]()
    lowered = title.text.lower() if title else ""
    for at, leaf in enumerate(card.leaves, card.block.start):
        if type(leaf) is not TextObject or len(leaf.text) > _LONGEST or layout.is_money[at]:
            continue
        text, said, caption = leaf.text, caption, frozenset()
        if parts := _CAPTIONED.fullmatch(text) or _CAPTIONED_CODE.fullmatch(text):
            if not parts[2]:
                caption = meanings(parts[1])
                continue
            if (meant := meanings(parts[1])) & {"brand", "sku", "mpn"}:
                text, said = parts[2], meant
        elif len(text) < 24 and (meant := meanings(text)) & {"sku", "mpn"} and not _CODE.search(text):
            caption = meant
            continue
        if title and at == title.start and title.end == at + 1:
            continue
        hints = card.hints(leaf.parent) or card.hints(leaf.parent.parent)
        slot = (leaf.parent.path, leaf.parent.classes)
        if ("sku" in said or "mpn" in said or "sku" in hints) and _CODE.fullmatch(text):
            features = {"captioned": 1.0} if said else {}
            number = Candidate(at, at + 1, leaf.parent, slot, text, features, scores={"number": 1.0 + ("sku" in said)})
            number.features["a maker's number" if "mpn" in said and "sku" not in said else "the shop's number"] = 1.0
            numbers.append(number)
        elif layout.is_name[at] and len(text) <= 30:
            features = _brand_features(card, at, text, title, lowered)
            features |= {"class:brand": 1.0} if "brand" in hints else {}
            features |= {"captioned": 1.0} if "brand" in said else {}
            if features and not meanings(text) & _NO_BRAND:
                features |= {f"class:{hint}": 1.0 for hint in hints & {"badge", "category", "seller", "action"}}
                brands.append(Candidate(at, at + 1, leaf.parent, slot, text, features | {"bias": 1.0}))
    card.candidates["brand"], card.candidates["number"] = brands, numbers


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
