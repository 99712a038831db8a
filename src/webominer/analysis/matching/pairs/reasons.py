"""A pair's reason: the parts of the two titles that agree, and those that differ."""

import numpy as np

from webominer.analysis.attributes import conflicts
from webominer.analysis.matching.pairs.alignment import Alignment
from webominer.analysis.matching.pairs.arrays import Indices, ranks
from webominer.analysis.matching.pairs.collection import Collection
from webominer.analysis.matching.pairs.records import Record
from webominer.analysis.matching.pairs.titles import LONGEST_TEXT, terms_of
from webominer.analysis.matching.pairs.word_lists import PLAIN

_MOST_WORDS = 4


def reasons(collection: Collection, pairs: Indices) -> list[str]:
    rows = Alignment(collection, np.append(*pairs.T), np.append(*pairs.T[::-1]))
    is_lost = (rows.missing == 1) & ~collection.among(PLAIN)[rows.terms]
    is_named = is_lost & (ranks(rows.pairs, collection.weights[rows.terms] * is_lost) < _MOST_WORDS)
    own: list[list[str]] = [[] for _ in range(rows.size)]
    for row, term in zip(rows.pairs[is_named].tolist(), collection.terms[rows.terms[is_named]], strict=True):
        own[row].append(term)
    lost, counts = (rows.total(flags).reshape(2, -1).sum(axis=0) for flags in (is_lost, rows.terms > 0))
    spellings = {at: _spellings(collection.records[at]) for at in np.unique(rows.records[is_named]).tolist()}
    found = []
    for row, (left, right) in enumerate(pairs.tolist()):
        share = 1 - lost[row] / max(counts[row], 1)
        ours, theirs = (
            " ".join(dict.fromkeys(spellings[at].get(term, term) for term in own[side]))
            for at, side in ((left, row), (right, row + len(pairs)))
        )
        agreed = ", ".join(_agreements(collection.records[left], collection.records[right]))
        reason = f"titles share {share:.0%} of their words" if share < 1 else "same words in the title"
        if ours and theirs:
            reason += f', but one says "{ours}" where the other says "{theirs}"'
        elif ours or theirs:
            reason += f', but only one says "{ours or theirs}"'
        found.append(f"same {agreed}; {reason}" if agreed else reason)
    return found


def _agreements(one: Record, other: Record) -> list[str]:
    codes = [code for a, b in ((one, other), (other, one)) for code in a.codes if code in b.letters]
    found = [f"model number {max(codes, key=len).upper()}"] if codes else []
    for name, values in one.attributes.items():
        shared = [value for value in values if value in other.attributes.get(name, ())]
        if name != "model" and shared and not conflicts({name: values}, other.attributes, one.definitions):
            found.append(f"{name.replace('_', ' ')} {one.definitions[name].show(shared[0])}")
    return found


def _spellings(record: Record) -> dict[str, str]:
    """Each term's word as the title has it."""
    words = [word.strip(',.;:()[]|"') for word in record.title[:LONGEST_TEXT].split()]
    return {term: word for word in reversed(words) if len(word) <= 24 for term in (*terms_of(word), word.lower())}
