"""A product page's SKU, MPN and GTIN."""

import re
from collections import defaultdict

from webominer.miner.detail.subject import Subject
from webominer.miner.words import meanings
from webominer.page.embedded import values
from webominer.page.objects import TextObject

_CODE = r"[A-Za-z0-9][\w./+-]{1,39}"
_SPACED_CODE = rf"(?![a-z]+ |[A-Z][a-z]+ ){_CODE}(?: [A-Z0-9][A-Z0-9./-]*){{0,4}}"
_CAPTION_THEN_CODE = re.compile(rf"([^\d:：]{{2,36}}?(?:-?1[03])?)(?: ?[:：#№][ :#]*| )({_SPACED_CODE})")
_LONE_CODE = re.compile(rf"[:#\u200e\u200f ]*({_SPACED_CODE})")
_CODE_CLASS = re.compile(r"(?<![a-z])(?:sku|(?:product|item|article)[-_]*(?:id|code|number|no|ref\w*))(?![a-z])", re.I)
_ID_FIELD = re.compile(
    r"(?:products?|prod|item|goods|article|p)[-_]?(?:id|code|no|number)|id[-_]?product|sku|asin|product|add-to-cart",
    re.I,
)
_KINDS = ("gtin", "mpn", "sku")
_LONGEST = 70


def captioned_codes(subject: Subject) -> dict[str, list[str]]:
    """The codes shown as "sku", "mpn" or "gtin", or that are "in the address"; the nearest first."""
    found: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for at, leaf in subject.texts():
        if len(leaf.text) > _LONGEST:
            continue
        kind, code = _captioned(subject, at, leaf)
        if kind and code and subject.is_own(at):
            found[kind].append((abs(at - subject.at) + 1000 * (not subject.is_shown(at)), code.rstrip("./-")))
    return {kind: [code for _, code in sorted(codes)] for kind, codes in found.items()}


def _captioned(subject: Subject, at: int, leaf: TextObject) -> tuple[str | None, str | None]:
    """The kind of the code in a text, and the code."""
    both, alone = _CAPTION_THEN_CODE.fullmatch(leaf.text), _LONE_CODE.fullmatch(leaf.text)
    caption: str | None
    if both and _is_code(both[2]) and (not alone or _kind(both[1])):
        code, caption = both[2], both[1]
    elif alone and _is_code(alone[1]):
        code, caption = alone[1], _caption_before(subject, at)
    else:
        return None, None
    if caption and (kind := _kind(caption)):
        return kind, code
    if (
        alone
        and not subject.layout.is_money[at]
        and _CODE_CLASS.search(f"{leaf.parent.classes} {leaf.parent.element.attr('id') or ''}")
    ):
        return "sku", code
    is_id = at in subject.window and sum(map(str.isdigit, code)) >= 6 and subject.address.holds(code)
    return "in the address" if is_id else None, code


def _caption_before(subject: Subject, at: int) -> str | None:
    for before in subject.objects[max(0, at - 2) : at][::-1]:
        if type(before) is TextObject and len(before.text) > 1:
            is_caption = len(before.text) <= 36 and not re.search(r"\d{3}", before.text)
            return (
                before.text
                if is_caption and not any(each.sign for each in subject.layout.amounts_in(at, at + 1))
                else None
            )
    return None


def _kind(caption: str) -> str | None:
    meant = meanings(caption) or meanings(f"{caption} 1") & {"sku", "mpn"}
    return next((kind for kind in _KINDS if kind in meant), None)


def _is_code(text: str) -> bool:
    return len(text) > 2 and (any(map(str.isdigit, text)) or (text.isupper() and "-" in text))


def choose_sku(subject: Subject, codes: dict[str, list[str]]) -> str | None:
    """The code that most kinds of evidence name. What the shopper is shown counts most."""
    votes: dict[str, float] = defaultdict(float)

    marked = list(dict.fromkeys(item.product.sku for item in subject.marked if item.product.sku))
    sources = (
        (3.0, codes.get("sku", [])[:1]),
        (2.0, codes.get("sku", [])[1:3]),
        (2.8, codes.get("in the address", [])[:1]),
        (2.5, marked if len(marked) == 1 else []),
        (1.5, [name for item in subject.marked[:1] for name in item.ids if name not in marked]),
        (1.5, [subject.data.open_graph.product.sku]),
        (1.5, _form_ids(subject)[:1]),
        (0.5, [code for code in codes.get("gtin", [])[:1] if not values.gtin(code)]),
        (0.25, [_id_in_address(subject)]),
        (1.0, [name for item in subject.state[:1] for name in item.ids[:1]]),
    )
    for weight, named in sources:
        for code in dict.fromkeys(filter(None, named)):
            votes[code] += weight
    for code in votes:
        votes[code] += subject.address.holds(code)
    return max(votes, key=votes.__getitem__, default=None)


def choose_gtin(captioned: dict[str, list[str]]) -> str | None:
    return next(filter(None, map(values.gtin, captioned.get("gtin", ()))), None)


def _form_ids(subject: Subject) -> list[str]:
    """What the page's forms would send as the product's id."""
    fields = (each.element for each in subject.controls if _ID_FIELD.fullmatch(each.element.attr("name") or ""))
    return [value for field in fields if re.fullmatch(_CODE, value := (field.attr("value") or "").strip())]


def _id_in_address(subject: Subject) -> str | None:
    """A long number that ends the address's path."""
    path = (subject.content.url or "").partition("?")[0].partition("#")[0]
    found = re.search(r"[/_-][a-z]?(\d{6,})(?:\.\w{3,4}|/)?$", path)
    return found[1] if found else None
