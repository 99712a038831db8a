"""Many records as arrays, so that their pairs can be compared all at once."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from webominer.analysis.matching.pairs.arrays import Flags, Indices, Numbers, find, texts
from webominer.analysis.matching.pairs.records import Record
from webominer.analysis.matching.pairs.titles import Part, letters_of
from webominer.analysis.matching.pairs.vocabulary import Vocabulary, words_of
from webominer.analysis.matching.pairs.word_lists import FOR, PLAIN, opposites

_UNSEEN_RECORDS = 1_000
"""Added to every collection's size: among five offers, a word that two share is not common."""
_BEYOND = np.iinfo(np.int64).max


class Collection:
    """A term is numbered by its place in the alphabet. A use is one term in one title."""

    def __init__(self, records: Sequence[Record], vocabulary: Vocabulary) -> None:
        self.records, self.vocabulary = records, vocabulary
        shop_ids, self.shops = np.unique(np.array([it.shop for it in records], dtype=np.int64), return_inverse=True)
        self.shop_ids: list[int] = shop_ids.tolist()
        self.shop_sizes = np.array([max(vocabulary.shop_sizes[shop], 1) for shop in self.shop_ids])
        self.letters = texts([record.letters for record in records])
        self.log_prices = np.log(np.array([it.price if it.price > 0 else np.nan for it in records]))
        self._read_terms()
        self._read_uses()
        self.own_counts = self.count_in_shop(self.owners, self.used)
        self.is_described = np.array([bool(record.description) for record in records], dtype=bool)

    def _read_terms(self) -> None:
        self.terms = texts(["", *sorted(set().union(*map(words_of, self.records)))])
        self.term_ids = {term: at for at, term in enumerate(self.terms)}
        self.lengths = np.array([len(term) if term.isascii() else 3 for term in self.terms])
        """A Han character counts as a short word, not as a letter such as the S of a size."""
        self.is_number = np.array([term[:1].isdigit() for term in self.terms])
        self.initials = np.array([ord(term[:1] or " ") for term in self.terms])
        self.stems = texts([term[: max(5, len(term) - 3)] for term in self.terms])
        self.words = [self.vocabulary.words[term] for term in self.terms]
        self.counts = np.array([sum(word.by_shop.values()) for word in self.words])
        self.brand_shares = np.array([word.leads for word in self.words]) * (self.counts > 2) / (self.counts + 2)
        size = self.vocabulary.shop_sizes.total() + _UNSEEN_RECORDS
        self.rarity = np.log(size / np.clip(self.counts, 2, size / 2)) / np.log(size / 2)
        self.weights = self.rarity * np.where(self.among(PLAIN), 0.2, 1)
        places = {shop: at for at, shop in enumerate(self.shop_ids)}
        held = sorted(
            (term * len(places) + places[shop], count)
            for term, word in enumerate(self.words)
            for shop, count in word.by_shop.items()
            if shop in places
        )
        self._shop_terms, self._shop_counts = np.array([*held, (_BEYOND, 0)], dtype=np.int64).T.copy()

    def _read_uses(self) -> None:
        titles = [record.parts.terms for record in self.records]
        self.starts, self.owners, self.used = self._flatten(titles)
        self.parts = np.fromiter(chain.from_iterable(title.values() for title in titles), dtype=np.int8)
        self.places = np.arange(len(self.used)) - self.starts[self.owners]
        self.before = np.where(self.places == 0, 0, np.roll(self.used, 1))
        self.after = np.where(np.roll(self.places, -1) == 0, 0, np.roll(self.used, -1))
        fors = np.cumsum(self.among(FOR)[self.used] & (self.places > 0))
        self.is_after_for = fors > fors[self.starts[self.owners]]
        self.code_starts, self._code_owners, self.codes = self._flatten([record.codes for record in self.records])
        _, self._stated_owners, self._stated = self._flatten([record.stated_terms for record in self.records])
        keys = np.append(self.owners, self._stated_owners) * len(self.terms) + np.append(self.used, self._stated)
        order = np.argsort(keys)
        self.held = np.append(keys[order], _BEYOND)
        """Each record's terms, with those of its brand and model, as sorted keys."""
        self.held_uses = np.append(np.where(order < len(self.used), order, -1), -1)

    def _flatten(self, lists: Sequence[Sequence[str] | dict[str, Part]]) -> tuple[Indices, Indices, Indices]:
        lengths = np.array([len(each) for each in lists], dtype=np.int64)
        ids = np.fromiter(map(self.term_ids.__getitem__, chain.from_iterable(lists)), dtype=np.int64)
        return np.append(0, np.cumsum(lengths)), np.repeat(np.arange(len(lists)), lengths), ids

    def among(self, words: frozenset[str]) -> Flags:
        """By term, whether it is one of these."""
        flags = np.zeros(len(self.terms), dtype=bool)
        flags[[self.term_ids[word] for word in words if word in self.term_ids]] = True
        return flags

    def look_up(self, records: Indices, terms: Indices) -> tuple[Indices, Flags]:
        """The place in `held` of each record's term, and whether the record has it."""
        return find(self.held, records * len(self.terms) + terms)

    def count_in_shop(self, records: Indices, terms: Indices) -> Indices:
        """How many titles have the term in the shop of the record."""
        places, found = find(self._shop_terms, terms * len(self.shop_ids) + self.shops[records])
        counts: Indices = self._shop_counts[places] * found
        return counts

    def contests(self, records: Indices, partners: Indices) -> Indices:
        """Equal for pairs that compete: those of one record with the records of one shop."""
        return records * len(self.shop_ids) + self.shops[partners]

    @cached_property
    def joined(self) -> tuple[Indices, ...]:
        """By use, the term that it makes with the word before it, and with the word after it, else 0."""
        pairs, back = np.unique(self.used * len(self.terms) + self.after, return_inverse=True)
        first, second = np.divmod(pairs, len(self.terms))
        joins = np.array([self.term_ids.get(it, 0) for it in self.terms[first] + self.terms[second]], dtype=np.int64)
        forward = (joins * (second > 0) * ~self.is_number[first] * ~self.is_number[second])[back]
        return np.roll(forward, 1), forward

    @cached_property
    def opposites(self) -> Indices:
        """By term, one that it denies or that denies it, else 0."""
        found = np.zeros(len(self.terms), dtype=np.int64)
        for at, term in enumerate(self.terms):
            for other in filter(None, map(self.term_ids.get, opposites(term))):
                found[at], found[other] = other, at
        return found

    @cached_property
    def descriptions(self) -> NDArray[np.object_]:
        return texts([letters_of(record.description) if record.description else "" for record in self.records])

    @cached_property
    def grams(self) -> csr_array:
        """A unit vector for each record: its terms' runs of four characters, weighted by the terms' rarity."""
        ids: dict[str, int] = {}
        runs = [[padded[at : at + 4] for at in range(max(len(padded) - 3, 1))] for padded in " " + self.terms + " "]
        columns = np.array([ids.setdefault(run, len(ids)) for each in runs for run in each], dtype=np.int32)
        lengths = np.array([len(each) for each in runs])
        values = np.repeat(self.weights / np.sqrt(lengths), lengths).astype(np.float32)
        by_term = csr_array((values, columns, np.append(0, np.cumsum(lengths)).astype(np.int32)))
        rows = np.concatenate([self.owners, self._stated_owners, self._code_owners]).astype(np.int32)
        terms = np.concatenate([self.used, self._stated, self.codes]).astype(np.int32)
        shape = len(self.records), len(self.terms)
        vectors = csr_array((np.ones(len(rows), dtype=np.float32), (rows, terms)), shape=shape) @ by_term
        vectors.sort_indices()
        vectors.data /= np.repeat(np.sqrt(vectors.multiply(vectors).sum(axis=1)), np.diff(vectors.indptr))
        return vectors

    def cosines(self, left: Indices, right: Indices) -> Numbers:
        steps = [slice(start, start + 20_000) for start in range(0, len(left), 20_000)]
        sums = [self.grams[left[step]].multiply(self.grams[right[step]]).sum(axis=1) for step in steps]
        return np.concatenate([np.zeros(0), *sums]).round(5)
