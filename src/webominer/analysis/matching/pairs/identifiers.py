"""Pairs that an identifier settles: the same GTIN, or the same brand and part number."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from webominer.analysis.attributes.reading import NO_VALUE
from webominer.analysis.matching.pairs.records import Record
from webominer.analysis.matching.pairs.titles import terms_of
from webominer.analysis.matching.pairs.vetoes import facts_of, is_multipack_of, veto
from webominer.analysis.matching.thresholds import GTIN_SCORE, PART_NUMBER_SCORE

_MOST_IN_ONE_SHOP = 3
"""An identifier that a shop gives to more titles than this is a placeholder or a family's name."""
_ANCHORS = 3


class Pair(NamedTuple):
    left: int
    right: int
    score: float
    reason: str


def identified_pairs(records: Sequence[Record]) -> dict[tuple[int, int], Pair]:
    """By the two positions, the smaller first. A pair that must not match in spite of its GTIN has the score 0."""
    holders = defaultdict(list)
    for position, record in enumerate(records):
        for identifier in identifiers_of(record):
            holders[identifier].append(position)
    found = {}
    for positions in holders.values():
        for left, right in _across_shops(positions, records) if len(positions) > 1 else ():
            one, other = records[left], records[right]
            is_allowed = not (veto(facts_of(one), facts_of(other), one.definitions) or is_multipack_of(one, other))
            if one.gtin and one.gtin == other.gtin:
                reason = f"same GTIN {one.gtin.removeprefix('0')}"
                found[left, right] = Pair(left, right, GTIN_SCORE * is_allowed, reason)
            elif is_allowed and _have_one_brand(one, other):
                found[left, right] = Pair(left, right, PART_NUMBER_SCORE, f"same brand and part number {one.model}")
    return found


def identifiers_of(record: Record) -> list[str]:
    found = [f"gtin {record.gtin}"] if record.gtin else []
    if len(record.model_key) >= 3 and not record.model_key.isalpha():
        found.append(f"part {record.model_key}")
    return found


def _across_shops(positions: list[int], records: Sequence[Record]) -> Iterator[tuple[int, int]]:
    """Each holder with the first few of other shops. That joins them all, in far fewer pairs than each with each."""
    titles = defaultdict(set)
    for position in positions:
        titles[records[position].shop].add(records[position].parts.letters)
    trusted = [each for each in positions if len(titles[records[each].shop]) <= _MOST_IN_ONE_SHOP]
    anchors: dict[object, Counter[int]] = defaultdict(Counter)
    for anchor in trusted:
        record = records[anchor]
        kind = record.attributes.get("condition"), record.attributes.get("pack_count"), record.gtin or record.brand_key
        taken = anchors[kind]
        if taken[record.shop] < _ANCHORS and len(taken.keys() | {record.shop}) <= _ANCHORS:
            taken[record.shop] += 1
            yield from ((min(anchor, it), max(anchor, it)) for it in trusted if records[it].shop != record.shop)


def _have_one_brand(one: Record, other: Record) -> bool:
    return any(
        named.brand_key not in NO_VALUE
        and (named.brand_key == rest.brand_key or set(terms_of(named.brand) or [""]) <= rest.parts.terms.keys())
        for named, rest in ((one, other), (other, one))
    )
