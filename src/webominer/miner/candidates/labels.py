"""The words beside an amount, and what they say that it is."""

import math
import re

from webominer.miner.blocks.tables import column_heading
from webominer.miner.candidates.card import Candidate, Card
from webominer.miner.model import Features
from webominer.miner.words import meanings, unit_after
from webominer.page.amounts import Amount
from webominer.page.objects import ContentObject, ImageObject, TextObject

_MEANINGS = {"old", "now", "price", "from", "up_to", "instalment", "member", "coupon", "saving", "shipping", "free"}
_MEANINGS |= {"ex_tax", "with_tax", "fee", "bulk", "cash", "other_offers", "used", "cart"}
_SIGNS = ("-", "−", "–", "+")
_LONGEST_LABEL = 70
_NEIGHBOURING = 0.4
_CONDITION = re.compile(r"\(?(?:with|w/|when|avec|mit|con|com|met|med|при) ", re.IGNORECASE)
_OPEN_BRACKET = re.compile(r"[(（][^()（）]{0,12}$")
_TIMES = re.compile(r"\d ?[x×](?: ?[^\W\d]{1,4}){0,3}$", re.IGNORECASE)
_TIMES_AFTER = re.compile(r"[x×] ?\d", re.IGNORECASE)
_QUANTITY = re.compile(r"(?:[≥>] ?(\d{1,5})|(\d{1,5}) ?(?:\+|[-–~] ?\d{1,5}|(?=:)))(?: ?[^\W\d]{1,6}\.?)? ?:?")


def label_features(card: Card, amount: Amount, title: Candidate | None) -> Features:
    if title and title.start <= amount.start < title.end and "an attribute" not in title.features:
        is_set_off = (
            amount.before[-1:] in ("-", "–", "—", ":", "|") or "." in amount.digits or "," in amount.digits[-3:]
        )
        is_appended = is_set_off and not amount.after and not meanings(amount.before[-24:])
        return {"ends the title" if is_appended else "in the title": 1.0}
    features: Features = {}
    for side, signals in (("before", _before), ("after", _after)):
        text, nearness = label(card, amount, side, title)
        if text and side == "after":
            # A bracket that opens after one amount and holds the next is the next one's.
            text = _OPEN_BRACKET.sub("", text).strip()
            if _CONDITION.match(text) and "coupon" in meanings(text):
                nearness = 1.0
        if text:
            for meaning in meanings(text) & _MEANINGS:
                features[f"{side}:{meaning}"] = nearness
            if nearness == 1 and _CONDITION.match(text) and meanings(text).isdisjoint(("with_tax", "cash", "shipping")):
                features["on a condition"] = 1.0
            features |= signals(text, nearness == 1, amount)
    if card.block.element.tag == "tr":
        heading = column_heading(card.layout, card.layout.objects[amount.start].parent, card.block.element)
        features |= {f"before:{meaning}": 1.0 for meaning in meanings(heading) & _MEANINGS}
        features |= _before(heading, False, amount) if heading else {}
    if (length := len(amount.before) + len(amount.after)) > 8:
        features["among words"] = math.log(length / 8)
    if amount.range_end:
        features["low end" if amount.range_end < 0 else "high end"] = 1.0
    return features


def _before(text: str, is_own: bool, amount: Amount) -> Features:
    if quantity := _QUANTITY.fullmatch(text):
        return {"for one" if int(quantity[1] or quantity[2]) <= 1 else "for many": 1.0}
    is_signed = amount.before in _SIGNS or amount.before[-2:] in ("(-", "(+") or (is_own and text in _SIGNS)
    if is_signed and amount.range_end != 1:
        return {"negative": 1.0}
    if is_own and _unit_before(text):
        return {"a unit follows": 1.0}
    if is_own and _TIMES.search(text):
        return {"a multiple": 1.0}
    return {"in brackets": 1.0} if is_own and text[-1] == "(" else {}


def _after(text: str, is_own: bool, amount: Amount) -> Features:
    if text[0] == "→":
        return {"before:old": 1.0}
    if not is_own and text[0] != "/":
        return {}
    if text in ("+", "~", "～", "〜") and not amount.range_end:
        return {"after:from": 1.0}
    if is_own and len(text) <= 10 and "saving" in meanings(text) and not any(map(str.isdigit, text)):
        return {"negative": 1.0}
    if text.lower() in ("each", "ea", "ea."):
        return {"for one": 1.0}
    if unit := unit_after(text):
        return {"a piece follows" if unit == "piece" else "a unit follows": 1.0}
    if text[0] == "/" and len(text) > 1:
        return {"a slash follows": 1.0}
    return {"a multiple": 1.0} if _TIMES_AFTER.match(text) else {}


def unit_of(card: Card, amount: Amount) -> str | None:
    before, after = (label(card, amount, side, card.chosen["title"])[0] for side in ("before", "after"))
    return unit_after(after) or _unit_before(before)


def _unit_before(text: str) -> str | None:
    """As in "1 kg =" or "Price per litre:"."""
    if not text.endswith(("=", ":")):
        return None
    words = text.strip("(=: ").split()
    endings = [" ".join(words[-count:]) for count in (3, 2, 1)]
    units = [unit_after(ending) or (text[-1] == "=" and unit_after(f"/{ending}")) for ending in endings]
    return next((unit for unit in units if unit and unit != "piece"), None)


def label(card: Card, amount: Amount, side: str, title: Candidate | None) -> tuple[str, float]:
    """The words on one side of an amount, and how surely they are its own: 1, or less in a neighbouring element."""
    layout, is_before = card.layout, side == "before"
    own = amount.before[-_LONGEST_LABEL:] if is_before else amount.after[:_LONGEST_LABEL]
    if len(own) > 2:
        return own, 1.0
    step, edge = (-1, amount.start) if is_before else (1, amount.end - 1)
    parts, nearness = [own] if own else [], 1.0
    for at in range(edge + step, edge + 4 * step, step):
        if not card.block.start <= at < card.block.end or layout.is_money[at] or layout.amount_count(at, at + 1):
            break
        leaf = layout.objects[at]
        text = leaf.text if type(leaf) is TextObject else _emblem(leaf)
        if not text or len(text) > _LONGEST_LABEL or (title and title.start <= at < title.end):
            break
        around = layout.around(min(at, edge), max(at, edge))
        is_own = around.depth > card.block.element.depth and around.end - around.start <= 8
        is_own = is_own and all(other.value == amount.value for other in layout.amounts_in(around.start, around.end))
        if type(leaf) is not TextObject and (not is_own or around.end - around.start > 4):
            break
        if not is_own and leaf.parent is not layout.objects[edge].parent.parent:
            if len("".join(parts)) > 2 or around.end - around.start > 12 or (not is_before and text[-1] == ":"):
                break
            nearness = 1.0 if is_before and text[-1] == ":" else _NEIGHBOURING
        parts.append(text)
        if not is_own:
            break
    return " ".join(parts[::step]), nearness


def _emblem(leaf: ContentObject) -> str:
    """What a small picture beside a price says of its terms, such as the emblem of a store card."""
    alt = (leaf.parent.element.attr("alt") or "").strip() if type(leaf) is ImageObject else ""
    return alt if len(alt) < 30 and not meanings(alt).isdisjoint(("member", "coupon", "cash", "old")) else ""
