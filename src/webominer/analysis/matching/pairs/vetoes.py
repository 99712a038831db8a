"""What rules a pair out, however alike its titles are. Weaker signs are features of the model."""

from collections.abc import Sequence
from math import isclose
from typing import NamedTuple

from webominer.analysis.attributes import Attributes, Definitions, Value, conflicts
from webominer.analysis.matching.pairs.records import Record

_LOOSELY_READ = ("brand", "model", "condition", "length", "panel")


class Facts(NamedTuple):
    """All that a veto looks at. Many records have equal facts."""

    condition: tuple[Value, ...]
    gtin: str
    attributes: tuple[tuple[str, tuple[Value, ...]], ...]


def facts_of(record: Record) -> Facts:
    firm = tuple(sorted(item for item in record.attributes.items() if item[0] not in _LOOSELY_READ))
    return Facts(record.attributes.get("condition", ("new",)), record.gtin, firm)


def veto(one: Facts, other: Facts, definitions: Definitions) -> str | None:
    """Why the two cannot be one product."""
    if one.condition != other.condition:
        return "the condition differs"
    if one.gtin and other.gtin and one.gtin != other.gtin:
        return "the GTIN differs"
    for name in firm_conflicts(dict(one.attributes), dict(other.attributes), definitions):
        if not (one.gtin and other.gtin) or name == "pack_count":  # shops put a single item's GTIN on their multipacks
            return f"the {name.replace('_', ' ')} differs"
    return None


def firm_conflicts(ours: Attributes, theirs: Attributes, definitions: Definitions) -> list[str]:
    found = conflicts(ours, theirs, definitions)
    return [name for name in found if name != "screen_size" or not _is_rounded(ours[name], theirs[name])]


def is_multipack_of(one: Record, other: Record) -> bool:
    """Whether one alone says that it is a pack of a few, and their prices do not show both to be."""
    if one.currency == other.currency and 0.7 * other.price < one.price < 1.4 * other.price:
        return False
    return any(
        1 < float(count) <= 24 and "pack_count" not in single.attributes and f"{count:g}" not in single.parts.terms
        for pack, single in ((one, other), (other, one))
        for count in pack.attributes.get("pack_count", ())
    )


def _is_rounded(ours: Sequence[Value], theirs: Sequence[Value]) -> bool:
    """A screen of 31.5 inches is sold as one of 32."""
    a, b = float(ours[0]), float(theirs[0])
    return isclose(a, b, rel_tol=0.02) and abs(a - b) < 1 and a.is_integer() != b.is_integer()
