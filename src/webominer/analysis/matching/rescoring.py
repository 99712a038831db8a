"""Scoring new and renamed offers, and storing their pairs and products a batch at a time."""

from collections.abc import Callable, Collection, Mapping

from sqlalchemy import Connection, bindparam, func, select

from webominer.analysis import settings
from webominer.analysis.matching.grouping import regroup
from webominer.analysis.matching.offers import fingerprint, read_offers
from webominer.analysis.matching.pairs.records import Record
from webominer.analysis.matching.pairs.scoring import Batch, Scorer
from webominer.analysis.matching.word_store import WordStore
from webominer.warehouse import rows
from webominer.warehouse.database import Database
from webominer.warehouse.schema.core import offer
from webominer.warehouse.schema.matching import match_decision, match_pair, offer_match

BATCH = 5_000
"""An interrupted match loses the scores of no more offers than this."""
_NEIGHBOURS_COST = 30
"""Reading one offer's neighbours costs about as much as reading this many offers."""


class Rescoring:
    def __init__(self, connection: Connection, changed: Mapping[int, Record], *, rebuild: bool) -> None:
        """Read all that the scores need."""
        self._words = WordStore(connection)
        total = connection.scalar(select(func.count()).select_from(offer)) or 0
        self._is_fresh = rebuild
        self._changed = set(changed)
        self._former = _partners(connection, changed)
        if rebuild or not self._words.exists or len(changed) * _NEIGHBOURS_COST > total or total < 500:
            self._is_fresh |= total <= BATCH
            self._records = dict(changed) if len(changed) == total else read_offers(connection) | dict(changed)
            if not self._is_fresh:
                self._words.load(connection, self._records.values())
            self._words.start_again(keep_lessons=not self._is_fresh)
            self._words.add(self._records)
        else:
            self._words.load(connection, changed.values())
            near = self._former.union(*map(self._words.neighbours, changed.values()))
            near |= _partners(connection, near)
            self._records = dict(sorted((read_offers(connection, near) | dict(changed)).items()))
            self._words.load(connection, self._records.values())
            self._words.add(changed)
        decisions = select(*match_decision.c["left_id", "right_id", "same"])
        self._decisions = rows.where_in(connection, decisions, match_decision.c.left_id, self._records)

    def run(self, database: Database, wait: float, matcher: str, progress: Callable[[int, int], None] | None) -> None:
        ids = list(self._records)
        positions = {offer_id: at for at, offer_id in enumerate(ids)}
        decided = {(positions[a], positions[b]): same for a, b, same in self._decisions if b in positions}
        wanted = [
            at
            for offer_id, at in positions.items()
            if self._is_fresh or offer_id in self._changed or offer_id in self._former
        ]
        done = 0
        if progress:
            progress(done, len(wanted))
        scorer = Scorer(list(self._records.values()), self._words.vocabulary, decided)
        for batch in scorer.batches(wanted, BATCH):
            with database.write(wait) as connection:
                if self._is_fresh and not done:  # so that the next match goes on with one that was interrupted
                    connection.execute(offer_match.update().values(fingerprint=None))
                    settings.put(connection, settings.MATCHED, "")
                    settings.put(connection, settings.MATCHER, matcher)
                self._store(connection, batch, ids)
            done += len(batch.positions)
            if progress:
                progress(done, len(wanted))

    def _store(self, connection: Connection, batch: Batch, ids: list[int]) -> None:
        done = {ids[at] for at in batch.positions}
        renewed = done | {ids[at] for at in batch.partners}
        pairs = {(ids[pair.left], ids[pair.right]): pair for pair in batch.pairs}
        stored = _pairs_of(connection, renewed | {end for pair in pairs for end in pair})
        stale = [
            pair
            for pair in stored
            if pair in pairs
            or not self._changed.isdisjoint(done.intersection(pair))
            or (not renewed.isdisjoint(pair) and all(end in self._records for end in pair))
        ]
        if stale:
            is_pair = (match_pair.c.left_id == bindparam("one")) & (match_pair.c.right_id == bindparam("other"))
            connection.execute(
                match_pair.delete().where(is_pair), [{"one": one, "other": other} for one, other in stale]
            )
        touched = renewed.union(*pairs, *stale)
        present = {offer_id for (offer_id,) in rows.where_in(connection, select(offer.c.id), offer.c.id, touched)}
        new_rows = [
            {"left_id": left, "right_id": right, "score": pair.score, "reason": pair.reason}
            for (left, right), pair in pairs.items()
            if left in present and right in present
        ]
        rows.insert(connection, match_pair, new_rows)
        regroup(connection, present, self._records, {each: fingerprint(self._records[each]) for each in done})
        self._words.save(connection, batch.words)


def _pairs_of(connection: Connection, offer_ids: Collection[int]) -> set[tuple[int, int]]:
    query = select(match_pair.c.left_id, match_pair.c.right_id)
    found = (rows.where_in(connection, query, match_pair.c[side], offer_ids) for side in ("left_id", "right_id"))
    return {(left, right) for pairs in found for left, right in pairs}


def _partners(connection: Connection, offer_ids: Collection[int]) -> set[int]:
    return {end for pair in _pairs_of(connection, offer_ids) for end in pair}
