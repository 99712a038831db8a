"""Pairs that an identifier settles: the same GTIN, or the same brand and part number."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from webominer.analysis.matching.records import Record, pieces

GTIN_SCORE = 1.0
PART_NUMBER_SCORE = 0.99

_PLACEHOLDERS = {"na", "none", "null", "unknown", "doesnotapply", "notapplicable", "generic", "unbranded", "default"}
_MOST_IN_ONE_SHOP = 3
"""An identifier that a shop gives to more titles than this is a placeholder or a family's name."""


def trade_number(text: str) -> str:
    """A GTIN as 14 digits; empty if its check digit is wrong or it only has meaning inside one shop."""
    digits = re.sub(r"[\s-]", "", text)
    if not re.fullmatch(r"[0-9]{8,14}", digits) or len(set(digits[:-1].lstrip("0"))) < 2:
        return ""
    digits = digits.zfill(14)
    is_right = sum(int(digit) * (1 if place % 2 else 3) for place, digit in enumerate(digits)) % 10 == 0
    return digits if is_right and not digits.startswith(("02", "002", "004")) else ""


def identified_pairs(records: Sequence[Record]) -> dict[tuple[int, int], tuple[float, str]]:
    """The score and reason of each such pair of positions in different shops."""
    by_gtin, by_model = defaultdict(list), defaultdict(list)
    for position, record in enumerate(records):
        if record.gtin:
            by_gtin[record.gtin].append(position)
        if len(record.model_key) >= 3 and record.model_key not in _PLACEHOLDERS:
            by_model[record.model_key].append(position)
    found = {}
    for left, right in _across_shops(by_model, records):
        one, other = records[left], records[right]
        if _same_brand(one, other) and any(map(str.isdigit, one.model_key)):
            found[left, right] = PART_NUMBER_SCORE, f"same brand and part number {one.model}"
    for left, right in _across_shops(by_gtin, records):
        found[left, right] = GTIN_SCORE, f"same GTIN {records[left].gtin.removeprefix('0')}"
    return found


def _across_shops(holders: dict[str, list[int]], records: Sequence[Record]) -> Iterator[tuple[int, int]]:
    for positions in holders.values():
        if len(positions) < 2:
            continue
        titles = defaultdict(set)
        for position in positions:
            titles[records[position].shop].add(records[position].letters)
        trusted = [each for each in positions if len(titles[records[each].shop]) <= _MOST_IN_ONE_SHOP]
        yield from (pair for pair in combinations(trusted, 2) if records[pair[0]].shop != records[pair[1]].shop)


def _same_brand(one: Record, other: Record) -> bool:
    return any(
        named.brand_key not in ("", *_PLACEHOLDERS)
        and (named.brand_key == rest.brand_key or set(pieces(named.brand)) <= rest.named)
        for named, rest in ((one, other), (other, one))
    )
