"""Single values of embedded data, checked and put in the product tuple's terms. Anything may be of any type."""

import re
from contextlib import suppress
from datetime import date
from decimal import Decimal
from html import unescape

from webominer.gtin import read_gtin
from webominer.page.currency_names import currency_code
from webominer.page.numbers import NUMBER, ambiguous_mark, value_of

_TAG = re.compile(r"</?([a-zA-Z]\w*+)[^<>]*+>")
_INLINE_TAGS = frozenset(("a", "b", "em", "font", "i", "mark", "span", "strong", "sub", "sup", "u"))
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_UNFILLED = re.compile(r"\$[a-zA-Z{][\w.{}]*$|\{\{|%[A-Z_]+%$")
_MACHINE_NUMBER = re.compile(r"\d{1,12}(?:\.\d{1,20})?")
_EMPTY_WORDS = frozenset(("null", "none", "undefined", "n/a", "na", "-", "does not apply", "false", "true", "0"))
_AVAILABILITY = (
    ("OutOfStock", re.compile(r"outofstock|soldout|discontinued|unavailable|notavailable|notinstock|nostock|^oos$")),
    ("PreOrder", re.compile(r"preorder|presale|backorder|comingsoon")),
    ("InStock", re.compile(r"instock|limitedavail|onlineonly|instoreonly|lowstock|madetoorder|^available")),
)
_LARGEST_PRICE = 10**12


def first(value: object) -> object:
    return (value[0] if value else None) if isinstance(value, list) else value


def as_list(value: object) -> list[object]:
    return value if isinstance(value, list) else [] if value is None else [value]


def text(value: object, longest: int = 500) -> str | None:
    """Without markup, which shops leave in names and descriptions."""
    value = first(value)
    if isinstance(value, dict):
        value = first(value.get("name") or value.get("@value"))
    if type(value) is int and abs(value) < 10**30:
        value = str(value)
    if not isinstance(value, str):
        return None
    value = value[: 4 * longest]
    if "&" in value:
        value = unescape(unescape(value))
    if "<" in value:
        value = _TAG.sub(lambda tag: "" if tag[1].lower() in _INLINE_TAGS else " ", value)
    if not value.isprintable():
        value = _UNSTORABLE.sub("", value)
    value = " ".join(value.split())[:longest]
    return value if value and value.lower() not in _EMPTY_WORDS and not _UNFILLED.match(value) else None


def part_number(value: object) -> str | None:
    """Shops fill this field with words when they have no number."""
    written = text(value, 80)
    return written if written and any(map(str.isdigit, written)) else None


def money(value: object, *, three_decimals: bool = False) -> Decimal | None:
    """A positive amount, from a number or from a text with one number. "1.250" needs `three_decimals`."""
    amount = None
    if type(value) is int or type(value) is float:
        amount = Decimal(repr(round(value, 4))) if 0 < value < _LARGEST_PRICE else None
    elif isinstance(value, str) and len(value) < 40:
        value = " ".join(value.split())
        if _MACHINE_NUMBER.fullmatch(value):
            is_doubtful = bool(ambiguous_mark(value)) and not three_decimals
            amount = None if is_doubtful else round(Decimal(value), min(4, len(value.partition(".")[2])))
        elif len(numbers := NUMBER.findall(value)) == 1 and "%" not in value and value[0] not in "-−":
            is_reference = re.fullmatch(r"\$[0-9a-f]+|\$L.*", value) is not None
            is_doubtful = is_reference or (ambiguous_mark(numbers[0]) == "." and not three_decimals)
            amount = None if is_doubtful or len(value) - len(numbers[0]) > 8 else value_of(numbers[0], three_decimals)
    if not amount or amount >= _LARGEST_PRICE:
        return None
    return round(amount, 2) if amount == round(amount, 2) and "." in str(amount) else amount


def number(value: object) -> float | None:
    value = first(value)
    if type(value) is int or type(value) is float:
        return float(value) if 0 <= value < 1e12 else None
    found = re.match(r"\s*(\d{1,9}(?:[.,]\d+)?)", value) if isinstance(value, str) else None
    return float(found[1].replace(",", ".")) if found else None


def count(value: object) -> int | None:
    value = first(value)
    if isinstance(value, str):
        found = re.fullmatch(r"\D{0,3}?(\d{1,3}(?:[ ,.]\d{3}){1,2}|\d{1,9})(?:\)|\s\D*)?", value[:60].strip())
        return int(re.sub(r"\D", "", found[1])) if found else None
    amount = number(value)
    return int(amount) if amount is not None and amount.is_integer() else None


def rating(value: object, best: object = None) -> float | None:
    """Out of 5. Zero stands for no rating."""
    score, scale = number(value), number(best) or 5
    return round(5 * score / scale, 2) if score and score <= scale else None


def gtin(value: object, *, is_isbn: bool = False) -> str | None:
    return read_gtin(text(value) or "", is_isbn=is_isbn)


def currency(value: object) -> str | None:
    value = first(value)
    return currency_code(value) if isinstance(value, str) else None


def availability(value: object) -> str | None:
    value = first(value)
    value = value.get("@id") if isinstance(value, dict) else value
    word = re.sub(r"[^a-z]", "", value[-60:].lower()) if isinstance(value, str) else ""
    return next((name for name, pattern in _AVAILABILITY if pattern.search(word)), None)


def term(value: object) -> str:
    """The last word of a vocabulary's address, in lower case. JSON-LD may write it as an `@id`."""
    value = first(value)
    value = value.get("@id") if isinstance(value, dict) else value
    return value.rpartition("/")[2].rpartition(":")[2].strip().lower() if isinstance(value, str) else ""


def condition(value: object) -> str | None:
    word = term(value).removesuffix("condition")
    return {"new": "new", "used": "used", "damaged": "used", "refurbished": "refurbished"}.get(word)


def day(value: object) -> str | None:
    with suppress(ValueError):
        return date.fromisoformat((text(value) or "")[:10]).isoformat()
    return None


def address(value: object) -> str | None:
    """As written, if it may be one. A bare slug or file name is not: what it is relative to is unknown."""
    if not isinstance(value, str) or len(value) > 4000 or not value.isprintable() or "{" in value:
        return None
    value = value.strip()
    return value.replace("&amp;", "&") if value.startswith(("/", "http://", "https://")) else None
