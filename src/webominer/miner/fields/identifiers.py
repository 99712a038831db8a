"""A product page's SKU and GTIN. Every code that the page names is a candidate, and its features say where."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from webominer.gtin import read_gtin
from webominer.miner.detail.subject import Subject
from webominer.miner.embedded.pairing import telltales, title_key
from webominer.miner.fields.captions import captioned, is_code
from webominer.miner.model import Features, holding, score, shipped_weights
from webominer.page.objects import Separator

_CODE_CLASS = re.compile(r"(?<![a-z])(?:sku|(?:product|item|article)[-_]*(?:id|code|number|no|ref\w*))(?![a-z])", re.I)
_ID_FIELD = re.compile(
    r"(?:products?|prod|item|goods|article|p)[-_]?(?:id|code|no|number)|id[-_]?product|sku|asin|product|add-to-cart",
    re.I,
)
_ID_ATTRIBUTES = ("data-sku", "data-product-sku", "data-product-id", "data-productid", "data-item-id", "data-pid")
_NUMBER_IN_ADDRESS = re.compile(r"(?<![a-z\d])(?:[a-z]{1,5}(?=\d{6}))?(\d{5,14})(?![a-z\d])", re.IGNORECASE)
_ID_IN_ADDRESS = re.compile(r"[/=](?=[A-Z]*\d)([A-Z][A-Z\d]{5,19})(?=$|[/?&.])")
_GTIN_IN_A_SCRIPT = re.compile(
    r"""(?:gtin\d*|ean\d*|upc|barcode|jancode)[\\"'\]]* ?[:=] ?[\\"'\[]*(\d{12,14})\b""", re.I
)
_LONGEST = 70


def captioned_codes(subject: Subject) -> dict[str, list[str]]:
    """The codes that are shown as "sku", "mpn" or "gtin", and those "in the address"; the nearest first."""
    found: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for at, leaf in subject.texts():
        text = leaf.text
        if len(text) > _LONGEST or subject.layout.is_money[at] or not ("-" in text or any(map(str.isdigit, text))):
            continue
        kind, code = captioned(subject.objects, at, text)
        if not is_code(code := code.rstrip("./-")) or not subject.is_own(at):
            continue
        if not kind and _CODE_CLASS.search(f"{leaf.parent.classes} {leaf.parent.element.attr('id') or ''}"):
            kind = "sku"
        if not kind and at in subject.window and sum(map(str.isdigit, code)) >= 6 and subject.address.holds(code):
            kind = "in the address"
        if kind:
            found[kind].append((abs(at - subject.at) + 1000 * (not subject.is_shown(at)), code))
    return {kind: [code for _, code in sorted(codes)] for kind, codes in found.items()}


def id_attributes(elements: Iterable[Separator]) -> list[str]:
    values = ((each.element.attr(name) or "").strip() for each in elements for name in _ID_ATTRIBUTES)
    return [value for value in values if 0 < len(value) <= 64]


def sku_candidates(subject: Subject, codes: dict[str, list[str]]) -> dict[str, Features]:
    marked = list(dict.fromkeys(_bare(item.product.sku) for item in subject.marked if item.product.sku))
    fields = (each.element for each in subject.controls if _ID_FIELD.fullmatch(each.element.attr("name") or ""))
    around = [box := subject.heading.element] + [box := box.parent for _ in range(min(box.depth, 8))]
    address = (subject.content.url or "").partition("#")[0].split("/", 3)[-1]
    path = address.partition("?")[0]
    sources: dict[str, Sequence[str | None]] = {
        "captioned": codes.get("sku", [])[:1],
        "captioned further down": codes.get("sku", [])[1:3],
        "shown, and in the address": codes.get("in the address", [])[:1],
        "captioned as a GTIN, but none": [code for code in codes.get("gtin", [])[:1] if not read_gtin(code)],
        "the marked sku": marked if len(marked) == 1 else [],
        "a marked id": [name for item in subject.marked[:1] for name in map(_bare, item.ids) if name not in marked],
        "in the page's tags": [subject.data.open_graph.product.sku],
        "in a script": [name for item in subject.state[:1] for name in item.ids[:1]],
        "in a form": [value for field in fields if 1 < len(value := (field.attr("value") or "").strip()) <= 40][:1],
        "in an attribute": id_attributes(around)[:1],
        "the address's number": _NUMBER_IN_ADDRESS.findall(path)[-1:],
        "the address's id": _ID_IN_ADDRESS.findall(f"/{address}")[:1],
    }
    candidates: dict[str, Features] = defaultdict(dict)
    for name, named in sources.items():
        for code in filter(None, named):
            candidates[code][name] = 1.0
    title = title_key(subject.heading.text)
    for code, features in candidates.items():
        signs = {
            "bias": True,
            "in the address": subject.address.holds(code),
            "in the title": len(code) > 4 and title_key(code) in title,
            "the maker's number": code in codes.get("mpn", ()),
            "has spaces": " " in code,
            "no digit": not any(map(str.isdigit, code)),
        }
        features |= holding(signs)
    return candidates


def choose_sku(subject: Subject, codes: dict[str, list[str]]) -> str | None:
    weights = shipped_weights()["sku"]
    scores = {code: score(features, weights) for code, features in sku_candidates(subject, codes).items()}
    return max((code for code in scores if scores[code] > 0), key=scores.__getitem__, default=None)


def unmarked_gtin(subject: Subject, codes: dict[str, list[str]], sku: str | None) -> str | None:
    """For a product whose data has none: one that is captioned, one that serves as its SKU, or a script's only one."""
    shown = [read_gtin(code, is_isbn=True) for code in codes.get("gtin", ())]
    own = [code for code in (sku, *codes.get("mpn", ())[:1]) if code and len(code) == 13 and read_gtin(code)]
    # The address's parameters hold the ids of variants, and one id in ten passes the check.
    own = [code for code in own if f"={code}" not in (subject.content.url or "")]
    if found := next(filter(None, (*shown, *own)), None):
        return found
    about = [*telltales(subject.heading.text, subject.content.url), *([sku] if sku and len(sku) > 4 else [])]
    scripts = [text for _, _, text in subject.data.scripts if any(word in text for word in about)]
    scripted = {read_gtin(code) for text in scripts for code in _GTIN_IN_A_SCRIPT.findall(text)} - {None}
    return scripted.pop() if len(scripted) == 1 else None


def _bare(code: str) -> str:
    """schema.org suggests a prefix that names the kind of an id."""
    return re.sub(r"^(?:sku|mpn|isbn|upc|ean):", "", code)
