"""The words beside an amount, and what they say that it is."""

import math
import re
from functools import lru_cache

from webominer.miner.blocks.tables import column_heading, row_around
from webominer.miner.candidates.card import Candidate, Card
from webominer.miner.model import Features
from webominer.miner.words import meanings, unit_after
from webominer.page.amounts import Amount
from webominer.page.objects import ContentObject, ImageObject, Separator, TextObject

_KINDS = {
    **{name: name for name in "old now price from up_to instalment member coupon saving shipping free bid job".split()},
    **{name: name for name in "ex_tax with_tax fee bulk cash other_offers used cart trade_in one_off".split()},
    "loyalty": "member",
    "refurbished": "used",
}
_OF_A_BOX = frozenset("member coupon trade_in instalment bulk other_offers used fee one_off cash saving".split())
_NO_PRICE = {"before": {"saving", "trade_in", "fee"}, "after": {"saving", "trade_in"}}
_SIGNS = ("-", "−", "–", "+")
_LONGEST_LABEL = 70
_NEIGHBOURING = 0.4
_WORD = re.compile(r"[^\W\d_]{3}|[\u3040-\ud7af]{2}")
_PHRASE = re.compile(r"(?:[^\W\d]+,? ){3}")
_CONDITION = re.compile(r"\(?(?:with|w/|when|if|avec|mit|con|com|met|med|при) ", re.IGNORECASE)
_PER = re.compile(r"\(?(?:/|(?:per|pro|je|par|por|за|za) )\s*\w", re.IGNORECASE)
_OPEN_BRACKET = re.compile(r"[(（][^()（）]{0,12}$")
_TIMES = re.compile(r"\d ?[x×](?: ?[^\W\d]{1,4}){0,3}$", re.IGNORECASE)
_TIMES_AFTER = re.compile(r"[x×] ?\d", re.IGNORECASE)
_QUANTITY = re.compile(r"(?:[≥>] ?(\d{1,5})|(\d[\d,]{0,5}) ?(?:\+|[-–~] ?[\d,]{1,6}|(?=:)))(?: ?[^\W\d]{1,6}\.?)? ?:?")
_CARD = re.compile(r"(?<!gift )(?<!gift)(?:card|karte|\b(?:tarjeta|cartão|carte|karta|карта))\b", re.IGNORECASE)
_PIECES = re.compile(r"(\d{1,3}) ?([^\W\d]{1,8})\.? ?[:=]")


def label_features(card: Card, amount: Amount, box: Separator, title: Candidate | None) -> Features:
    """`box` is the largest small element that holds this amount and no other."""
    if title and amount.before and _is_in_title(card, amount, title):
        is_set_off = amount.before[-1] in "-–—:|" or "." in amount.digits or "," in amount.digits[-3:]
        is_appended = is_set_off and not amount.after and not meanings(amount.before[-24:])
        return {"ends the title" if is_appended else "in the title": 1.0}
    features: Features = {}
    is_captioned, own_words = False, []
    for side, signals in (("before", _before), ("after", _after)):
        text, nearness = label(card, amount, side, title)
        if not text and side == "before":
            text, nearness = _stated_caption(card, amount), 1.0
        if text:
            kinds, is_condition = set(kinds_in(text)), _CONDITION.match(text)
            if is_condition and "coupon" in kinds and side == "after":
                nearness = 1.0
            if is_condition and _CARD.search(text) and "cash" not in kinds:
                kinds.add("member")
            features |= {f"{side}:{kind}": nearness for kind in kinds}
            if (
                side == "before"
                and nearness < 1
                and not card.layout.amount_count(max(0, amount.start - 3), amount.start)
            ):
                features |= {f"before:{kind}": 0.8 for kind in kinds & {"member", "bulk", "trade_in", "other_offers"}}
            if nearness == 1 and is_condition and kinds.isdisjoint(("with_tax", "cash", "shipping")):
                features["on a condition"] = 1.0
            features |= signals(text, nearness == 1, amount)
            # After "Save 20%" or "2 years' warranty" comes the price.
            if nearness == 1 and _is_wording(text) and len(text) < 25 and kinds & _NO_PRICE[side]:
                features["named as no price"] = 1.0
            own_words += [text] if nearness == 1 else []
            is_captioned = is_captioned or (nearness == 1 and not meanings(text) and _is_a_caption(text, side))
    features |= _of_its_cell(card, amount)
    if len(own_words) == 2 and own_words[0][-1].islower() and _PHRASE.match(own_words[1]):
        features["words lead up to it and go on"] = 1.0
    if is_captioned and not features:
        features["an unknown caption"] = 1.0
    for at, leaf in enumerate(card.layout.objects[box.start : box.end], box.start):
        if type(leaf) is TextObject and len(leaf.text) <= _LONGEST_LABEL and not amount.start <= at < amount.end:
            unsaid = (
                kind for kind in _OF_A_BOX.intersection(kinds_in(leaf.text)) if features.get(f"before:{kind}") != 1
            )
            features |= {f"box:{kind}": 1.0 for kind in unsaid if features.get(f"after:{kind}") != 1}
    if (length := len(amount.before) + len(amount.after)) > 8:
        features["among words"] = math.log(length / 8)
    if length + _flowing_text(card, amount) > _LONGEST_LABEL or _is_in_a_paragraph(card, amount):
        features["in a sentence"] = 1.0
    if amount.range_end:
        features["low end" if amount.range_end < 0 else "high end"] = 1.0
    return features


def _of_its_cell(card: Card, amount: Amount) -> Features:
    """In a table, the column's heading names the kind of amount. It, or the row's first cell, may be a quantity."""
    element = card.layout.objects[amount.start].parent
    row = row_around(element)
    if row is None or (row.depth < card.block.element.depth and card.context == "card"):
        return {}
    heading, first = column_heading(card.layout, element), row.children[0] if row.children else row
    features = {f"before:{kind}": 1.0 for kind in kinds_in(heading)}
    is_tier = row is not card.block.element and first.end - first.start == 1 and first.end <= amount.start
    texts = (card.layout.content.text(first) + ":" if is_tier else "", heading.rpartition("(")[2].rstrip(")"))
    return features | next(filter(None, map(_tier, texts)), {})


def _tier(text: str) -> Features:
    """Empty unless the text is a quantity, such as "1-9" or "10+"."""
    quantity = _QUANTITY.fullmatch(text)
    return {"for one" if (quantity[1] or quantity[2]) in ("0", "1") else "for many": 1.0} if quantity else {}


def _is_in_title(card: Card, amount: Amount, title: Candidate) -> bool:
    """A picture's caption may say the title again."""
    leaf = card.layout.objects[amount.start]
    is_repeated = type(leaf) is TextObject and leaf.text == title.text
    return is_repeated or (title.start <= amount.start < title.end and "an attribute" not in title.features)


def _is_wording(text: str) -> bool:
    return bool(_WORD.search(text)) and not any(map(str.isdigit, text))


def _is_a_caption(text: str, side: str) -> bool:
    return _is_wording(text) or (side == "before" and text[-1] == ":" and _WORD.search(text) is not None)


def _is_in_a_paragraph(card: Card, amount: Amount) -> bool:
    """Other amounts may leave an amount only a few words of its own, in a text that is long all the same."""
    leaf = card.layout.objects[amount.start]
    return type(leaf) is TextObject and len(leaf.text) > 2 * _LONGEST_LABEL


def _flowing_text(card: Card, amount: Amount) -> int:
    """The length of the text in which the amount's element stands."""
    objects, element = card.layout.objects, card.layout.around(amount.start, amount.end - 1)
    outer = element.parent
    if not outer.classes and outer.tag == "span" and not card.layout.name_count(outer.start, outer.end):
        outer = outer.parent
    if outer.depth <= card.block.element.depth:
        return 0
    leaves = objects[max(outer.start, amount.start - 4) : min(outer.end, amount.end + 4)]
    is_first = outer.start == amount.start
    flowing = (
        x
        for x in leaves
        if x.parent is outer or (x.parent.tag in ("span", "b") and not x.parent.classes and not is_first)
    )
    return sum([len(leaf.text) for leaf in flowing if type(leaf) is TextObject])


@lru_cache(maxsize=10_000)
def kinds_in(text: str) -> tuple[str, ...]:
    """The kinds of amount that a text names."""
    kinds = {_KINDS[meaning] for meaning in meanings(text) if meaning in _KINDS}
    if "cash" in kinds:  # "5% off with a bank transfer" leads to the price that is paid.
        kinds -= {"saving", "cart", "up_to"}
    return tuple(sorted(kinds - {"shipping"} if "with_tax" in kinds else kinds))


def _stated_caption(card: Card, amount: Amount) -> str:
    """What a table's heading, or an attribute that the style sheet prints, calls the amount."""
    element = card.layout.objects[amount.start].parent
    attributes = (
        each.element.attr(name) for each in (element, element.parent) for name in ("data-label", "aria-label")
    )
    return next((text for text in attributes if text and len(text) < 30), "") or column_heading(card.layout, element)


def _before(text: str, is_own: bool, amount: Amount) -> Features:
    if tier := _tier(text):
        return tier
    if (pieces := _PIECES.fullmatch(text)) and unit_after(f"/{pieces[2]}") == "piece":
        return {"for one" if pieces[1] == "1" else "for many": 1.0}
    is_signed = amount.before in _SIGNS or amount.before[-2:] in ("(-", "(+", " +") or (is_own and text in _SIGNS)
    if is_signed and amount.range_end != 1:
        return {"negative": 1.0}
    if is_own and _unit_before(text):
        return {"a unit follows": 1.0}
    if is_own and _TIMES.search(text):
        return {"a multiple": 1.0}
    return {"in brackets": 1.0} if is_own and text[-1] in "(（" else {}


def _after(text: str, is_own: bool, amount: Amount) -> Features:
    if text[0] == "→" or (is_own and text[-1] == ")" and kinds_in(text) == ("old",)):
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
    if _PER.match(text):
        return {"per pack" if "pack" in meanings(text) else "per something": 1.0}
    return {"a multiple": 1.0} if _TIMES_AFTER.match(text) else {}


def unit_of(card: Card, amount: Amount) -> str | None:
    before, after = (label(card, amount, side, card.chosen["title"])[0] for side in ("before", "after"))
    return unit_after(after) or _unit_before(before)


def _unit_before(text: str) -> str | None:
    """As in "1 kg =" or "Price per litre:"."""
    words = text.strip("(=: ").split()
    endings = [" ".join(words[-count:]) for count in (3, 2, 1)]
    units = [unit_after(ending) or (text[-1:] == "=" and unit_after(f"/{ending}")) for ending in endings]
    return next((unit for unit in units if unit and unit != "piece"), None)


def label(card: Card, amount: Amount, side: str, title: Candidate | None) -> tuple[str, float]:
    """The words on one side of an amount, and how surely they are its own: 1, or less if they may be another's."""
    layout, is_before = card.layout, side == "before"
    # A bracket that opens after one amount and holds the next is the next one's.
    own = amount.before[-_LONGEST_LABEL:] if is_before else amount.after[:_LONGEST_LABEL]
    step, edge = (-1, amount.start) if is_before else (1, amount.end - 1)
    if len(own) > 2:
        return own if is_before else _OPEN_BRACKET.sub("", own).strip(), _share_of(card, amount, step, own)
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
        if is_before and at == around.start and _CONDITION.match(text):
            is_own = True
        elif title and around.start <= title.start < around.end and leaf.parent.tag == "p" and text[-1] not in ":：":
            is_own = is_own and text.count(" ") < 2  # A description between the title and the price.
        if type(leaf) is not TextObject and (not is_own or around.end - around.start > 4):
            break
        if not is_before and text[-1] in ":：" and not (is_own and at + 1 == around.end):
            break
        if not is_own and leaf.parent is not layout.objects[edge].parent.parent:
            if len("".join(parts)) > 2 or (around.end - around.start > 12 and text[-1] not in ":："):
                break
            nearness = 1.0 if text[-1] in ":：" else _NEIGHBOURING
        parts.append(text)
        if not is_own and len(text) > 1:
            break
    text = " ".join(parts[::step])
    return text if is_before else _OPEN_BRACKET.sub("", text).strip(), nearness


def _share_of(card: Card, amount: Amount, step: int, text: str) -> float:
    """Words between two amounts of one text belong to the second, unless the shop puts its captions last."""
    amounts = card.layout.amounts_in(amount.start, amount.start + 1)[:20]
    at = amounts.index(amount) + step if amount in amounts else -1
    if not 0 <= at < len(amounts) or (step > 0 and _OPEN_BRACKET.search(text)):
        return 1.0
    first, second = (amount, amounts[at]) if step > 0 else (amounts[at], amount)
    is_suffix = _CONDITION.match(text) or _PER.match(text) or (_WORD.search(second.after) and not first.before)
    is_suffix = is_suffix or text.lower() == "off"
    return 1.0 if (bool(is_suffix) and text[-1] not in ":：") == (step > 0) else _NEIGHBOURING


def _emblem(leaf: ContentObject) -> str:
    """What a small picture beside a price says of its terms, such as the emblem of a store card."""
    alt = (leaf.parent.element.attr("alt") or "").strip() if type(leaf) is ImageObject else ""
    if len(alt) >= 30:
        return ""
    if _CARD.search(alt):
        return "member"
    return alt if {"member", "coupon", "cash", "old"}.intersection(kinds_in(alt)) else ""
