"""Small differences that often mark another product. They hold a pair back for the user to decide."""

import re
from collections.abc import Callable
from itertools import pairwise, product

from rapidfuzz import fuzz

from webominer.analysis.matching.model_numbers import shared_model_number
from webominer.analysis.matching.records import Record, price_ratio, stem
from webominer.analysis.matching.vetoes import is_multipack_of
from webominer.analysis.matching.vocabulary import (
    ACCESSORIES,
    AUDIENCES,
    CLOTHING_SIZES,
    CONSOLES,
    EDITIONS,
    PLAIN,
    UNITS,
)
from webominer.analysis.matching.wording import added_mark, colour_of, swapped_word
from webominer.analysis.words import key, subject, tokens

_BRACKETED = re.compile(r"\([^()]*\)")
_PROCESSOR = re.compile(r"i[3579]\d{4,5}[a-z]{0,2}")
_SIZE_CODE = re.compile(r"[a-z]\d\d")
_BUNDLE = re.compile(r"\s\+\s|\bbundle\b", re.IGNORECASE)


def doubt(one: Record, other: Record) -> str | None:
    """Why the two may be different products."""
    rules = _ALWAYS if shared_model_number(one, other) else _ALWAYS + _WITHOUT_MODEL_NUMBER
    return next(filter(None, (rule(*pair) for rule in rules for pair in ((one, other), (other, one)))), None)


def _edition(record: Record, other: Record) -> str | None:
    code = shared_model_number(record, other)
    for before, word in pairwise(record.sequence):
        is_missing = word in EDITIONS and word not in other.named and before + word not in other.all_letters
        if is_missing and before in other.named and (not code or (before.isdigit() and code.endswith(before))):
            return f'only one says "{word}"'
    return None


def _accessory(record: Record, other: Record) -> str | None:
    if ACCESSORIES.isdisjoint(record.named) or not ACCESSORIES.isdisjoint(subject(tokens(other.text))):
        return None
    words = tokens(_BRACKETED.sub(" ", record.text).partition(" - ")[0])
    thing = [word for word in subject(words) if not colour_of(word, record)]
    target = "".join(words[len(subject(words)) :][:5])
    named = next((word for word in thing if word in ACCESSORIES and word not in other.all_letters), None)
    if named is None:
        return None
    if code := shared_model_number(record, other):
        is_accessory = code in target and code != record.model_key
    else:
        is_accessory = bool(target) or named in (thing[0], thing[-1])
    return f'only one is a "{named}"' if is_accessory or (price_ratio(record, other) or 1) < 0.4 else None


def _audience(record: Record, other: Record) -> str | None:
    for who, groups in (("people", AUDIENCES), ("consoles", CONSOLES)):
        ours, theirs = ({words for words in groups if words & each.named} for each in (record, other))
        if ours and theirs and ours.isdisjoint(theirs):
            return f"they are for different {who}"
    return None


def _short_code(record: Record, other: Record) -> str | None:
    """Such as W32 and W34, or the i5-13600K and the i5-13600KF, where a last letter is never a colour."""
    ours, theirs = ([code for code in a.codes if code not in b.codes] for a, b in ((record, other), (other, record)))
    for a, b in product(ours, theirs):
        is_chip = _PROCESSOR.fullmatch(a) and _PROCESSOR.fullmatch(b) and stem(a) == stem(b)
        is_size = _SIZE_CODE.fullmatch(a) and _SIZE_CODE.fullmatch(b) and a[0] == b[0] and a not in other.all_letters
        if is_chip or is_size:
            return f'one says "{a.upper()}" where the other says "{b.upper()}"'
    return None


def _bundle(record: Record, other: Record) -> str | None:
    parts = _BUNDLE.split(record.text)
    if len(parts) > 1 and not _BUNDLE.search(other.text):
        added = [word for word in tokens(parts[-1]) or ["bundle"] if word not in PLAIN]
        if added and added[0] not in other.named:
            return "only one is a bundle"
    return None


def _rating(record: Record, other: Record) -> str | None:
    """Figures such as 127 V and 220 V, for which no attribute is defined."""
    ours, theirs = (
        {unit: number for number, unit in pairwise(a.sequence) if unit in UNITS and number in a.numbers - b.named}
        for a, b in ((record, other), (other, record))
    )
    unit = min(ours.keys() & theirs.keys(), default=None)
    return unit and f'one says "{ours[unit]} {unit}" where the other says "{theirs[unit]} {unit}"'


def multipack(record: Record, other: Record) -> str | None:
    return "only one is a multipack" if is_multipack_of(record, other) else None


def _brand(record: Record, other: Record) -> str | None:
    brands = [key(str(each.attributes.get("brand", ("",))[0])) for each in (record, other)]
    if all(brands) and all(
        fuzz.partial_ratio(brand, rest.all_letters) < 80 for brand, rest in zip(brands, (other, record), strict=True)
    ):
        return "the brand differs"
    return None


def _size(record: Record, other: Record) -> str | None:
    ours, theirs = (CLOTHING_SIZES.intersection(re.split(r"[\s,/()]+", each.text.lower())) for each in (record, other))
    initials = [{size if size[0] == "x" else size[0] for size in sizes} for sizes in (ours, theirs)]
    return "the size differs" if ours and theirs and initials[0].isdisjoint(initials[1]) else None


_Rule = Callable[[Record, Record], str | None]
_ALWAYS: tuple[_Rule, ...] = (_edition, _accessory, _audience, _short_code, _bundle, _rating, multipack)
_WITHOUT_MODEL_NUMBER: tuple[_Rule, ...] = (_brand, _size, swapped_word, added_mark)
