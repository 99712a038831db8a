"""What the model sees of a pair. No feature names a language or a kind of goods.

Of the two titles, the "plain" one is that which says less that the other lacks, and the "rich" one says more.
"""

import re

import numpy as np
from rapidfuzz import fuzz
from rapidfuzz.process import cpdist

from webominer.analysis.matching.pairs.alignment import Alignment
from webominer.analysis.matching.pairs.arrays import Columns, Indices, Numbers, contains, greatest, numbered, texts
from webominer.analysis.matching.pairs.collection import Collection
from webominer.analysis.matching.pairs.comparisons import attribute_features, code_features, price_gaps
from webominer.analysis.matching.pairs.rivals import rivalry
from webominer.analysis.matching.pairs.titles import Part
from webominer.analysis.matching.pairs.word_lists import MARKERS

_CHUNK = 20_000
_BUNDLE = re.compile(r"\s\+\s")


def pair_features(collection: Collection, pairs: Indices, contrasts: Numbers) -> Columns:
    """`contrasts` is what `lessons.contrasts` gives."""
    left, right = pairs.T
    cosines = collection.cosines(left, right)
    sides = _sides(collection, np.append(left, right), np.append(right, left), np.tile(cosines, 2), contrasts)
    lacking = sides["missing_weight"].round(4).reshape(2, -1)
    is_later = collection.letters[left] > collection.letters[right]  # so that the order of the shops does not matter
    is_swapped = np.where(lacking[0] == lacking[1], is_later, lacking[0] > lacking[1])
    plain, rich = (np.arange(len(pairs)) + len(pairs) * flags for flags in (is_swapped, ~is_swapped))
    columns = {f"plain_{name}": column[plain] for name, column in sides.items()}
    columns |= {f"rich_{name}": column[rich] for name, column in sides.items()}
    for name in _JOINT:
        ours, theirs = columns.pop(f"plain_{name}"), columns.pop(f"rich_{name}")
        columns[name] = np.maximum(ours, theirs)
    for name in _MUTUAL:
        columns[f"both_{name}"] = np.minimum(columns[f"plain_{name}"], columns[f"rich_{name}"])
    letters = texts([record.parts.letters for record in collection.records])
    columns["letter_similarity"] = cpdist(letters[left], letters[right], scorer=fuzz.ratio) / 100
    columns["price_gap"] = gaps = np.minimum(price_gaps(collection, pairs), 2.5)
    columns["small_price_gap"] = np.log(gaps + 0.02)
    marks = np.array([_BUNDLE.search(record.title) is not None for record in collection.records], dtype=bool)
    columns["missing_bundle"] = columns["missing_bundle"] + (marks[left] != marks[right])
    columns |= rivalry(collection, pairs, cosines, "cosine")
    columns |= code_features(collection, pairs) | attribute_features(collection, pairs)
    return {name: column.astype(np.float32) for name, column in columns.items()}


_JOINT = (
    "missing_edition_of_name",
    *("shared_weight", "rarest_shared", "shared_uniqueness", "shared_numbers", "shared_brand", "shared_after_for"),
    *("swapped_number", "swapped_word", "swapped_between", "swapped_code_part", "swapped_short"),
    *(f"missing_{name}" for name in MARKERS),
)
_MUTUAL = (
    "rarest_missing_word",
    "missing_numbers",
    "missing_brand",
    "missing_contrast",
    "missing_known",
    "missing_short",
    "missing_exclusive",
)


def _sides(
    collection: Collection, records: Indices, partners: Indices, cosines: Numbers, contrasts: Numbers
) -> Columns:
    """In chunks that keep each record's pairs together, to bound the memory."""
    order = np.argsort(records, kind="stable")
    cuts = np.searchsorted(records[order], records[order][_CHUNK::_CHUNK])
    columns: Columns = {}
    for rows in np.split(order, cuts):
        aligned = Alignment(collection, records[rows], partners[rows])
        found = _coverage(aligned) | _telling_terms(aligned, cosines[rows], contrasts) | _swaps(aligned)
        for name, values in found.items():
            columns.setdefault(name, np.empty(len(records), dtype=np.float32))[rows] = values
    return columns


def _coverage(rows: Alignment) -> Columns:
    """How much of the title the partner has, part by part."""
    it, missing = rows.collection, rows.missing
    weights, is_short = it.weights[rows.terms], it.lengths[rows.terms] <= 2
    is_word, is_lost = rows.parts == Part.WORD, missing == 1
    shared, lacking = weights * (1 - missing), weights * missing
    undescribed = lacking.copy()
    lost = np.flatnonzero(is_lost & ~is_short & it.is_described[rows.partners])
    undescribed[lost[contains(it.descriptions[rows.partners[lost]], it.terms[rows.terms[lost]])]] = 0
    places = it.places[rows.uses]
    is_edition = it.among(MARKERS["edition"])[rows.terms]
    early = weights / (2 + places)

    markers = {name: is_lost & it.among(words)[rows.terms] for name, words in MARKERS.items()}
    markers["negation"] |= rows.is_denied

    def share(part: Numbers, whole: Numbers) -> Numbers:
        return 1 - rows.total(part) / np.maximum(rows.total(whole), 1e-6)

    return {
        "terms": rows.total(np.ones(len(weights))),
        "covered": share(lacking, weights),
        "start_covered": share(early * missing, early),
        "words_covered": share(lacking * is_word, weights * is_word),
        "covered_with_description": share(undescribed, weights),
        "missing_weight": rows.total(lacking),
        "missing_words": rows.total(is_lost & is_word & ~is_short),
        "rarest_missing_word": rows.most(lacking * (is_word & ~is_short)),
        "missing_short": rows.most(lacking * (is_word & is_short)),
        "missing_numbers": rows.total(is_lost & (rows.parts == Part.NUMBER)),
        "rarest_missing_number": rows.most(lacking * (rows.parts == Part.NUMBER)),
        "missing_code_digits": rows.total(is_lost & (rows.parts == Part.CODE) & it.is_number[rows.terms]),
        "missing_code_letters": rows.total(is_lost & (rows.parts == Part.CODE) & ~it.is_number[rows.terms]),
        "missing_inside": rows.total(lacking * (places < rows.most(places * rows.is_exact)[rows.pairs])),
        "missing_last": rows.total(lacking * (it.after[rows.uses] == 0)),
        "missing_edition_of_name": rows.total(is_lost & is_edition & np.roll(rows.is_exact, 1) & (places > 0)),
        "missing_first": rows.total(lacking * (places == 0)),
        "shared_weight": rows.total(shared),
        "rarest_shared": rows.most(shared),
        "shared_numbers": rows.total(shared * (it.is_number[rows.terms] & (rows.parts != Part.QUANTITY))),
        "shared_after_for": 1 - share(shared * it.is_after_for[rows.uses], shared),
        **{f"missing_{name}": rows.total(flags) for name, flags in markers.items()},
    }


def _telling_terms(rows: Alignment, cosines: Numbers, contrasts: Numbers) -> Columns:
    """What the two shops' other titles say about the terms that the partner has or lacks."""
    it, missing = rows.collection, rows.missing
    is_lost = (missing == 1) & (rows.parts != Part.QUANTITY)
    ours = np.maximum(it.own_counts[rows.uses] - 1, 0)
    theirs = np.maximum(it.count_in_shop(rows.partners, rows.terms) - rows.is_exact, 0)
    our_size, their_size = it.shop_sizes[it.shops[rows.records]], it.shop_sizes[it.shops[rows.partners]]
    expected = ours * their_size / our_size
    # Near 0 for a word that is this shop's habit and that the other shop would not write.
    usual = np.minimum((theirs + 1) / (expected + 1), 1)
    weights = it.weights[rows.terms]
    contests = numbered(rows.uses * len(it.shop_ids) + it.shops[rows.partners])
    rival = greatest(contests, cosines[rows.pairs] * (missing < 0.5), len(contests))[contests] / cosines[
        rows.pairs
    ].clip(0.01)
    contrast = contrasts[rows.uses]
    return {
        "missing_usual": rows.total(weights * usual * is_lost),
        "missing_known": rows.most(weights * usual * (is_lost & (theirs > 0))),
        "missing_unknown": rows.total(weights * (is_lost & (theirs == 0) & (ours == 0))),
        "missing_exclusive": rows.most(weights * (is_lost & (theirs == 0)) * np.minimum(expected, 8) / 8),
        "missing_in_rival": rows.most(rival * is_lost * weights),
        "missing_contrast": rows.most(contrast * (missing == 1)),
        "missing_contrasts": rows.total(contrast**2 * (missing == 1) * weights),
        "nearest_sibling": rows.most(contrast),
        "shared_contrast": rows.most(contrast * (missing < 1)),
        "missing_brand": rows.most(it.brand_shares[rows.terms] * is_lost * usual),
        "shared_brand": rows.most(it.brand_shares[rows.terms] * (1 - missing) * weights),
        "shared_uniqueness": rows.most(
            rows.is_exact * weights / (1 + ours + theirs) * (1 - 3 / (2 + np.minimum(our_size, their_size)))
        ),
    }


def _swaps(rows: Alignment) -> Columns:
    """Terms in whose place the partner has another: "Phone 14" and "Phone 15", "beef bites" and "chicken bites"."""
    it = rows.collection
    lost = np.flatnonzero((rows.missing == 1) & (rows.parts != Part.QUANTITY))
    terms, parts = rows.terms[lost], rows.parts[lost]
    first, second = rows.replaced_by(lost, after=False), rows.replaced_by(lost, after=True)
    is_alike = [(other > 0) & (it.is_number[other] == it.is_number[terms]) for other in (first, second)]
    weights = np.maximum(it.weights[first] * is_alike[0], it.weights[second] * is_alike[1])
    weights = np.minimum(weights, it.weights[terms])
    is_short = (it.lengths[terms] <= 3) & (np.maximum(it.lengths[first], it.lengths[second]) <= 3)

    def most(values: Numbers) -> Numbers:
        return greatest(rows.pairs[lost], values, rows.size)

    return {
        "swapped_number": most(weights * (parts == Part.NUMBER)),
        "swapped_word": most(weights * (parts == Part.WORD)),
        "swapped_short": most(weights * (parts == Part.WORD) * is_short),
        "swapped_code_part": most(weights * (parts == Part.CODE) * (1 + it.is_number[terms])),
        "swapped_between": most(weights * (first == second)),
    }
