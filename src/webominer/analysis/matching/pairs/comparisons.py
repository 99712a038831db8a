"""Features that compare two records' model codes, attributes, brands and prices."""

from collections.abc import Callable, Hashable, Sequence
from datetime import date
from decimal import Decimal
from functools import cache
from math import log
from string import ascii_lowercase
from typing import Any

import numpy as np
from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein, Prefix
from rapidfuzz.process import cpdist

from webominer.analysis.matching.pairs.arrays import (
    Columns,
    Flags,
    Indices,
    Numbers,
    contains,
    greatest,
    ranks,
    spans,
    texts,
)
from webominer.analysis.matching.pairs.collection import Collection
from webominer.analysis.matching.pairs.vetoes import firm_conflicts
from webominer.analysis.matching.pairs.word_lists import CHOICES
from webominer.analysis.rates import ecb

UNKNOWN = np.nan
_SINGLE = ("pack_count", (1,))
_COMPARED = {
    "amount": ("weight", "volume"),
    "capacity": ("capacity",),
    "size": ("screen_size", "length"),
    "pack": ("pack_count",),
    "colour": ("colour",),
}


def price_ratios(collection: Collection, pairs: Indices) -> tuple[Numbers, Flags]:
    """The logarithm of the first price over the second, and whether it needed an exchange rate.

    Unknown if a price or the rate is missing.
    """
    rates = by_value([record.currency for record in collection.records], pairs, _log_rate)
    return collection.log_prices[pairs[:, 0]] + rates - collection.log_prices[pairs[:, 1]], rates != 0


def price_gaps(collection: Collection, pairs: Indices) -> Numbers:
    ratios, is_converted = price_ratios(collection, pairs)
    # Between countries prices always differ somewhat, so a small gap means little and a large one means less.
    return np.where(is_converted, np.maximum(np.abs(ratios) - 0.2, 0.15), np.abs(ratios))


@cache
def _log_rate(one: str, other: str) -> float:
    if one == other or not (one and other):
        return 0
    rates = _latest_rates()
    return log(rates[other] / rates[one]) if one in rates and other in rates else UNKNOWN


@cache
def _latest_rates() -> dict[str, Decimal]:
    latest = ecb.installed_on(date.max)
    return {"EUR": Decimal(1), **(latest[1] if latest else {})}


def by_value(values: Sequence[Hashable], pairs: Indices, compare: Callable[[Any, Any], float]) -> Numbers:
    """`compare` of each pair's two values, called once for each distinct pair of values."""
    ids: dict[Hashable, int] = {}
    numbers = np.array([ids.setdefault(value, len(ids)) for value in values], dtype=np.int64)
    distinct, back = np.unique(numbers[pairs[:, 0]] * len(ids) + numbers[pairs[:, 1]], return_inverse=True)
    listed = list(ids)
    return np.array([compare(listed[it // len(ids)], listed[it % len(ids)]) for it in distinct.tolist()], float)[back]


def attribute_features(collection: Collection, pairs: Indices) -> Columns:
    records = collection.records
    columns: Columns = {}

    def compare(one: Any, other: Any) -> float:
        """0 if neither states a value, 1 if one does, 2 if they conflict, and -1 if they agree."""
        if not (one and other):
            return bool(one or other)
        if firm_conflicts(dict(one), dict(other), records[0].definitions):
            return 2
        return -1 if dict(one).keys() & dict(other).keys() or one[0][1] == other[0][1] else 1

    for label, names in _COMPARED.items():
        stated = [
            tuple(item for item in it.attributes.items() if item[0] in names and item != _SINGLE) for it in records
        ]
        found = by_value(stated, pairs, compare)
        columns |= {f"{label}_agrees": found == -1, f"{label}_once": found == 1, f"{label}_conflicts": found == 2}
    columns["quantities_agree"] = np.sum([columns.pop(f"{label}_agrees") for label in _COMPARED], axis=0)
    columns["choice_conflicts"] = np.zeros(len(pairs), dtype=bool)
    for choices in CHOICES:
        bits = np.zeros(len(records), dtype=np.int64)
        for bit, words in enumerate(choices):
            bits[collection.owners[collection.among(words)[collection.used]]] |= 1 << bit
        ours, theirs = bits[pairs].T
        columns["choice_conflicts"] |= (ours > 0) & (theirs > 0) & (ours & theirs == 0)
    for name, stated_texts in (
        ("brand", [it.brand_key for it in records]),
        ("model", [it.model_key for it in records]),
    ):
        both = [_found(texts(stated_texts)[one], collection.letters[other]) for one, other in (pairs.T, pairs.T[::-1])]
        columns[f"{name}_found"] = np.fmax(*both)
        columns[f"{name}_conflicts"] = np.maximum(*both) < 0.8
    return columns


def _found(parts: Any, wholes: Any) -> Numbers:
    found = np.where(parts == "", UNKNOWN, contains(wholes, parts))
    rest = np.flatnonzero(found == 0)
    found[rest] = cpdist(parts[rest], wholes[rest], scorer=fuzz.partial_ratio) / 100
    return found


def code_features(collection: Collection, pairs: Indices) -> Columns:
    it, count = collection, len(pairs)
    records, partners = np.append(*pairs.T), np.append(*pairs.T[::-1])
    places, rows = spans(it.code_starts, records)
    codes, others = it.codes[places], partners[rows]
    stems = texts([stem if len(stem := term.rstrip(ascii_lowercase)) >= 4 else term for term in it.terms])
    is_found = contains(it.letters[others], it.terms[codes])
    is_described = is_found | contains(it.descriptions[others], it.terms[codes])
    has_stem = is_described | contains(it.letters[others], stems[codes])
    lengths = np.minimum(it.lengths[codes], 12)
    # A code that a shop writes in several titles names a family or a component.
    titles = np.maximum(it.count_in_shop(records[rows], codes), it.count_in_shop(others, codes)).clip(1)

    def sides(values: Any) -> Numbers:
        return greatest(rows, values, 2 * count).reshape(2, -1)

    return {
        "titles_with_code": sides(lengths > 0).sum(axis=0),
        "titles_with_code_found": sides(is_found).sum(axis=0),
        "titles_with_code_missing": sides(~is_described).sum(axis=0),
        "titles_with_stem_missing": sides(~has_stem).sum(axis=0),
        "longest_code_found": sides(lengths * is_found).max(axis=0),
        "longest_code_described": sides(lengths * is_described).max(axis=0),
        "longest_stem_found": sides(lengths * has_stem).max(axis=0),
        "unique_code_found": sides(is_described / titles).max(axis=0),
        "longest_code_missing": sides(lengths * ~is_described).max(axis=0),
        **_nearest_codes(collection, count, rows, codes, ~is_described),
    }


def _nearest_codes(collection: Collection, count: int, rows: Indices, codes: Indices, is_missing: Any) -> Columns:
    """Of the two most alike codes that the titles do not share: their likeness, and how they differ."""
    rows, codes = rows[is_missing], codes[is_missing]
    ours = np.flatnonzero(rows < count)
    theirs, which = spans(np.searchsorted(rows, np.arange(2 * count + 1)), rows[ours] + count)
    pairs, (one, other) = rows[ours[which]], np.sort([codes[ours[which]], codes[theirs]], axis=0)
    terms, lengths = collection.terms, collection.lengths
    alike = cpdist(terms[one], terms[other], scorer=fuzz.ratio) / 100
    best = ranks(pairs, alike - 1e-9 * (one + other)) == 0
    pairs, one, other = pairs[best], one[best], other[best]
    digits = texts(["".join(filter(str.isdigit, term)) if not term.isalpha() else "" for term in terms])
    same_digits = contains(digits[one], digits[other]) | contains(digits[other], digits[one])
    found = {
        "code_similarity": alike[best],
        "code_prefix": cpdist(terms[one], terms[other], scorer=Prefix.similarity)
        / np.minimum(lengths[one], lengths[other]),
        "code_edits": cpdist(terms[one], terms[other], scorer=Levenshtein.distance)
        - np.abs(lengths[one] - lengths[other]),
        "code_length_gap": np.abs(lengths[one] - lengths[other]),
        "code_digits_differ": ~same_digits,
    }
    columns = {name: np.full(count, UNKNOWN) for name in found}
    for name, values in found.items():
        columns[name][pairs] = values
    return columns
