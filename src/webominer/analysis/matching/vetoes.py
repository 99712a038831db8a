"""What rules a pair out, however alike its titles are."""

from itertools import pairwise

from rapidfuzz import fuzz

from webominer.analysis.attributes import conflicts
from webominer.analysis.matching.records import Record, price_ratio
from webominer.analysis.words import key

_LOOSELY_READ = ("brand", "model", "condition")
"""Attributes with a rule of their own here or in doubts.py."""


def veto(one: Record, other: Record) -> str | None:
    """Why the two cannot be one product."""
    if one.attributes.get("condition", ("new",)) != other.attributes.get("condition", ("new",)):
        return "the condition differs"
    differing = [
        name for name in conflicts(one.attributes, other.attributes, one.definitions) if name not in _LOOSELY_READ
    ]
    if one.gtin and other.gtin:
        if one.gtin != other.gtin:
            return "the GTIN differs"
        # Shops put a single item's GTIN on their own multipacks.
        return "the pack count differs" if "pack_count" in differing or is_multipack_of(one, other) else None
    is_one_part = bool(one.model_key) and one.model_key == other.model_key
    # Of a part's several lengths, each title may give another.
    if differing and not (is_one_part and differing == ["length"]):
        return f"the {differing[0].replace('_', ' ')} differs"
    if not is_one_part and _model_numbers_conflict(one, other):
        return "the model number differs"
    return None


def is_multipack_of(one: Record, other: Record) -> bool:
    """Whether one alone says that it is a pack of a few, and their prices do not show both to be."""
    if 0.7 < (price_ratio(one, other) or 0) < 1.4:
        return False
    return any(
        1 < float(count) <= 24 and "pack_count" not in single.attributes and f"{count:g}" not in single.numbers
        for pack, single in ((one, other), (other, one))
        for count in pack.attributes.get("pack_count", ())
    )


def shared_model_number(one: Record, other: Record) -> str:
    """The longest word that names a model and stands in both; empty if there is none."""
    shared = [
        code
        for record, rest in ((one, other), (other, one))
        for code in record.codes
        if len(code) >= 5 and code in rest.all_letters and _names_model(code, record)
    ]
    return max(shared, key=len, default="")


def _names_model(code: str, record: Record) -> bool:
    models = (key(str(model)) for model in record.attributes.get("model", ()))
    return code == record.model_key or code.isdigit() or len(code) > 7 or code in models


def _model_numbers_conflict(one: Record, other: Record) -> bool:
    shared = shared_model_number(one, other)
    for a in one.codes:
        for b in other.codes:
            if len(a) == len(b) > 3 and a not in other.all_letters and b not in one.all_letters:
                # After a shared model number, shops spell a colour or a region as they like.
                is_suffix = shared and a.startswith(shared) and b.startswith(shared) and a[len(shared) :].isalpha()
                if fuzz.ratio(a, b) >= 60 and not is_suffix:
                    return True
    ours, theirs = _numbered(one, other), _numbered(other, one)
    return any(
        len(a) == len(b) or max(len(a), len(b)) <= 2
        for word, a in ours
        for same, b in theirs
        if word == same and (not shared or word in shared)
    )


def _numbered(record: Record, other: Record) -> list[tuple[str, str]]:
    """Each word followed by a whole number that the other lacks, such as "RTX 5070"."""
    return [
        (word, number)
        for word, number in pairwise(record.sequence)
        if number.isdigit() and number not in other.named and not word[0].isdigit()
    ]
