"""Scored pairs, each with its reason."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import reverse_cuthill_mckee

from webominer.analysis.matching import thresholds
from webominer.analysis.matching.pairs.adjustments import adjustment, with_one_partner
from webominer.analysis.matching.pairs.arrays import Columns, Flags, Indices, Numbers, ranks, spans
from webominer.analysis.matching.pairs.collection import Collection
from webominer.analysis.matching.pairs.evidence import are_nearly_equal, gather, look_again
from webominer.analysis.matching.pairs.identifiers import Pair, identified_pairs
from webominer.analysis.matching.pairs.lessons import contrasts
from webominer.analysis.matching.pairs.model import Model, probability, shipped_model
from webominer.analysis.matching.pairs.reasons import reasons
from webominer.analysis.matching.pairs.records import Record
from webominer.analysis.matching.pairs.shortlist import Shortlister, distinct_pairs
from webominer.analysis.matching.pairs.vetoes import facts_of, veto
from webominer.analysis.matching.pairs.vocabulary import Vocabulary

_CLEAR_LEAD = 0.1
_FEW_COPIES = 5
_FAR_APART = np.log(5)
"""At five times the price, an equal title is more likely that of a crate than of one bottle."""


class Batch(NamedTuple):
    positions: list[int]
    """The records that are now done."""
    pairs: list[Pair]
    """All their likely and doubtful pairs, and those of their partners."""
    partners: set[int]
    words: list[str]
    """The words of which the vocabulary may have learned something."""


def score_pairs(records: Sequence[Record], model: Model | None = None, *, is_one_to_one: bool = True) -> list[Pair]:
    """The likely and the doubtful pairs among some records. `left` and `right` are positions, the smaller first."""
    vocabulary = Vocabulary()
    vocabulary.count(records)
    batches = Scorer(records, vocabulary, model=model, is_one_to_one=is_one_to_one).batches(range(len(records)), 50_000)
    return sorted({pair[:2]: pair for batch in batches for pair in batch.pairs}.values())


class Scorer:
    def __init__(
        self,
        records: Sequence[Record],
        vocabulary: Vocabulary,
        decided: Mapping[tuple[int, int], bool] | None = None,
        model: Model | None = None,
        *,
        is_one_to_one: bool = True,
    ) -> None:
        """`decided` holds the user's links and unlinks, by position. They teach, as the identifiers do.

        Without `is_one_to_one`, a record may have several partners in one shop.
        """
        self._model, self._is_one_to_one = model or shipped_model(), is_one_to_one
        self._copies = _copies(records)
        self._original = np.empty(len(records), dtype=np.int64)
        for original, copies in enumerate(self._copies):
            self._original[copies] = original
        self._all = Collection([records[copies[0]] for copies in self._copies], vocabulary)
        self._identified = identified_pairs(records)
        settled = {ends: pair.score > 0 for ends, pair in self._identified.items()} | dict(decided or {})
        self._known = {
            (min(ends), max(ends)): float(same)
            for (left, right), same in settled.items()
            if records[left].shop != records[right].shop and (ends := self._original[[left, right]].tolist())
        }
        shortlist = Shortlister(self._all).shortlist(np.arange(len(self._copies)))
        self._pairs = distinct_pairs(np.vstack([shortlist.pairs, np.array(list(self._known), np.int64).reshape(-1, 2)]))
        self._contrasts = contrasts(self._all, shortlist.siblings)

    def batches(self, positions: Sequence[int], size: int) -> Iterator[Batch]:
        """Score these records, about `size` at a time."""
        is_wanted, is_asked = np.zeros(len(self._copies), dtype=bool), set(positions)
        is_wanted[self._original[list(positions)]] = True
        order = self._neighbours_together() if is_wanted.sum() > size else np.arange(len(is_wanted))
        wanted, is_done = order[is_wanted[order]], np.zeros_like(is_wanted)
        for start in range(0, len(wanted), size):
            in_batch = np.zeros_like(is_wanted)
            in_batch[wanted[start : start + size]] = True
            pairs, words = self._score(in_batch, ~is_wanted)
            is_done |= in_batch
            done = [each for at in np.flatnonzero(in_batch) for each in self._copies[at] if each in is_asked]
            partners = {end for pair in pairs for end in pair[:2] if not is_wanted[self._original[end]]}
            yield Batch(done, pairs, partners, words)

    def _neighbours_together(self) -> Indices:
        """An order in which a batch holds most of its records' candidates."""
        ends, cosines = np.vstack([self._pairs, self._pairs[:, ::-1]]), np.tile(self._all.cosines(*self._pairs.T), 2)
        near = ends[ranks(ends[:, 0], cosines) < 3].astype(np.int32)
        graph = csr_array((np.ones(len(near)), tuple(near.T)), shape=(len(self._copies),) * 2)
        order: Indices = reverse_cuthill_mckee(graph).astype(np.int64)
        return order

    def _around(self, chosen: Flags) -> Flags:
        """These records and their candidates."""
        wider = chosen.copy()
        wider[self._pairs[chosen[self._pairs].any(axis=1)]] = True
        return wider

    def _score(self, in_batch: Flags, is_old: Flags) -> tuple[list[Pair], list[str]]:
        # A score depends on the rivals of both records, and an old record may lose its partner to a new one.
        context = self._around(in_batch | (self._around(in_batch) & is_old))
        members = np.flatnonzero(self._around(context))
        pairs = np.searchsorted(members, self._pairs[context[self._pairs].any(axis=1)])
        is_all = len(members) == len(in_batch)
        records = (self._all.records[at] for at in members.tolist())
        part = self._all if is_all else Collection(list(records), self._all.vocabulary)
        evidence = gather(part, pairs, self._contrasts[spans(self._all.starts, members)[0]])
        ends = members[evidence.pairs]
        known = np.array([self._known.get((left, right), np.nan) for left, right in ends.tolist()])
        second = look_again(evidence, self._model.first_scores(evidence.columns), known)
        second.lessons.remember(in_batch[members])
        second.overlaps.remember(in_batch[members])
        likely, scores, doubts = self._likely(part, evidence.pairs[second.rows], second.columns, context[members])
        is_renewed = in_batch.copy()
        is_renewed[members[likely[in_batch[members[likely]].any(axis=1)]]] = True
        is_renewed &= in_batch | is_old
        kept = is_renewed[members[likely]].any(axis=1)
        found = {}
        for (left, right), score, reason, doubt in zip(
            members[likely[kept]].tolist(),
            scores[kept].tolist(),
            reasons(part, likely[kept]),
            doubts[kept].tolist(),
            strict=True,
        ):
            if doubt:
                score, reason = min(score, thresholds.HELD_BACK), f"{reason}; {doubt}"
            for one, other in _each_with_first(self._copies[left], self._copies[right]):
                found[one, other] = Pair(one, other, max(round(score, 3), 0.001), reason)
        found |= {both: pair for both, pair in self._identified.items() if is_renewed[self._original[list(both)]].any()}
        return [pair for pair in found.values() if pair.score], part.terms[1:].tolist()

    def _likely(
        self, part: Collection, pairs: Indices, columns: Columns, is_whole: Flags
    ) -> tuple[Indices, Numbers, NDArray[np.str_]]:
        """The pairs that are worth keeping, their scores, and why each must wait for the user, if it must."""
        alone = probability(self._model.final_odds(columns) + adjustment(part, pairs, columns, is_whole))
        scores = with_one_partner(part, pairs, alone) if self._is_one_to_one else alone
        kept = (scores >= thresholds.WORTH_A_LOOK) | are_nearly_equal(columns)
        is_other_pack = (columns["price_gap"] > _FAR_APART) & (columns["titles_with_code_found"] == 0)
        doubts = np.select(
            [_ambiguous(part, pairs[kept], alone[kept]), is_other_pack[kept] & self._is_one_to_one],
            ["another product fits as well", "the prices are far apart"],
            "",
        )
        return pairs[kept], np.minimum(scores[kept], thresholds.BEST_TEXT_SCORE), doubts


def _copies(records: Sequence[Record]) -> list[list[int]]:
    """Positions, grouped where a shop lists one thing again: at one price, from another seller, or after it was gone.

    Equal titles at different prices are copies only if they have a GTIN or a model code: many shops leave sizes out.
    """
    twins = defaultdict(list)
    for position, record in enumerate(records):
        twins[record.shop, record.identity].append(position)
    found: list[list[int]] = []
    for positions in twins.values():
        by_price: dict[float, list[int]] = {}
        for position in sorted(positions, key=lambda at: (records[at].gone, bool(records[at].seller))):
            record = records[position]
            is_explained = record.gone or record.seller or record.gtin or record.codes
            is_same = by_price and is_explained and record.price not in by_price
            by_price.setdefault(next(iter(by_price)) if is_same else record.price or -1 - position, []).append(position)
        found += by_price.values()
    return sorted(found)


def _each_with_first(ours: list[int], theirs: list[int]) -> set[tuple[int, int]]:
    """Enough pairs to join all the copies of two records."""
    pairs = (*product(ours, theirs[:_FEW_COPIES]), *product(ours[:_FEW_COPIES], theirs))
    return {(min(pair), max(pair)) for pair in pairs}


def _ambiguous(collection: Collection, pairs: Indices, scores: Numbers) -> Flags:
    """Whether one record fits about as well a product that is certainly another, as in a second colour."""
    records, partners, both = np.append(*pairs.T), np.append(*pairs.T[::-1]), np.tile(scores, 2)
    contests = collection.contests(records, partners)
    order = np.lexsort((-both, contests))
    is_close = (contests[order[1:]] == contests[order[:-1]]) & (both[order[1:]] > both[order[:-1]] - _CLEAR_LEAD)
    found = np.zeros(len(both), dtype=bool)
    for rows in np.column_stack([order[:-1], order[1:]])[is_close]:
        one, other = (collection.records[at] for at in partners[rows])
        found[rows] |= veto(facts_of(one), facts_of(other), one.definitions) is not None
    return found[: len(pairs)] | found[len(pairs) :]
