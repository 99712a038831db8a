"""What rules a pair out, however alike its titles are."""

from math import isclose

from webominer.analysis.attributes import conflicts
from webominer.analysis.matching.model_numbers import model_numbers_conflict, shared_model_number
from webominer.analysis.matching.records import Record, price_ratio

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
    for name in differing:
        if not _is_rounded(name, one, other):
            return f"the {name.replace('_', ' ')} differs"
    is_one_part = bool(one.model_key) and one.model_key == other.model_key
    if not is_one_part and model_numbers_conflict(one, other):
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


def _is_rounded(name: str, one: Record, other: Record) -> bool:
    """Whether one model is merely measured in two ways, as 31.5 and 32 inches, or along two sides."""
    if name == "length":
        return bool(one.model_key) and one.model_key == other.model_key
    if name != "screen_size" or not shared_model_number(one, other):
        return False
    return isclose(float(one.attributes[name][0]), float(other.attributes[name][0]), rel_tol=0.02)
