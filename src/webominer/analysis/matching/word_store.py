"""The vocabulary in the warehouse, so that a few new offers can be matched without reading all the others."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from math import log
from zlib import crc32

import orjson
from sqlalchemy import Connection, select

from webominer.analysis import settings
from webominer.analysis.matching.pairs.identifiers import identifiers_of
from webominer.analysis.matching.pairs.records import Record
from webominer.analysis.matching.pairs.vocabulary import Vocabulary, Word, words_of
from webominer.warehouse import rows
from webominer.warehouse.schema.matching import match_word

_LISTED = 1_000
"""A word lists only its latest offers. One that is more common than this finds no partner by itself."""
_NEIGHBOURS = 80
_POSTINGS = 4_000


class WordStore:
    """Reads words when they are needed. The lists of offers may be out of date, which only costs a look."""

    def __init__(self, connection: Connection) -> None:
        shops = orjson.loads(settings.get(connection, settings.MATCHED_SHOPS) or "{}")
        self.exists = bool(shops)
        self.vocabulary = Vocabulary(shop_sizes=Counter(dict(shops.get("sizes", ()))))
        self.vocabulary.overlaps = {(one, other): count for one, other, count in shops.get("overlaps", ())}
        self._offers: dict[str, list[int]] = defaultdict(list)
        self._unsaved: set[str] = set()
        self._is_rewritten = False

    def load(self, connection: Connection, records: Iterable[Record]) -> None:
        wanted = {key for record in records for key in _keys(record)} - self.vocabulary.words.keys()
        for text, counts, offers in rows.where_in(connection, select(match_word), match_word.c.word, wanted):
            by_shop, leads, outcomes, separates, uses = orjson.loads(counts)
            self.vocabulary.words[text] = Word(dict(by_shop), leads, tuple(outcomes), separates, uses)
            self._offers[text] = orjson.loads(offers)

    def start_again(self, *, keep_lessons: bool) -> None:
        """Forget the counts, before all offers are added."""
        self.vocabulary.shop_sizes.clear()
        self._offers.clear()
        self._is_rewritten = True
        for word in self.vocabulary.words.values():
            word.by_shop, word.leads = {}, 0
        if not keep_lessons:
            self.vocabulary.words.clear()
            self.vocabulary.overlaps.clear()

    def add(self, records: Mapping[int, Record]) -> None:
        self.vocabulary.count(records.values())
        for offer_id, record in records.items():
            for key in _keys(record):
                self._offers[key].append(offer_id)
                self._unsaved.add(key)

    def neighbours(self, record: Record) -> set[int]:
        """The offers that share the most of the record's rare words, and those with its identifier or title."""
        scores: Counter[int] = Counter()
        budget = _POSTINGS
        for offers in sorted((self._offers.get(text, []) for text in sorted(words_of(record))), key=len):
            if offers and budget > 0:
                scores.update(dict.fromkeys(offers, round(log(2 * _POSTINGS / min(len(offers), _POSTINGS)) * 100)))
                budget -= len(offers)
        exact = (self._offers.get(key, []) for key in _exact_keys(record))
        found = {offer_id for offers in exact for offer_id in (*offers[:_NEIGHBOURS], *offers[-_NEIGHBOURS:])}
        return found.union(offer_id for offer_id, _ in scores.most_common(_NEIGHBOURS))

    def save(self, connection: Connection, learned: Collection[str]) -> None:
        texts, vocabulary = self._unsaved.union(learned), self.vocabulary
        if self._is_rewritten:
            connection.execute(match_word.delete())
        else:
            rows.delete_in(connection, match_word.c.word, texts)
        rows.insert(connection, match_word, [self._row(text) for text in sorted(texts)])
        overlaps = [(*shops, count) for shops, count in vocabulary.overlaps.items()]
        shops = {"sizes": list(vocabulary.shop_sizes.items()), "overlaps": overlaps}
        settings.put(connection, settings.MATCHED_SHOPS, orjson.dumps(shops).decode())
        self._unsaved, self._is_rewritten = set(), False

    def _row(self, text: str) -> dict[str, str]:
        word = self.vocabulary.words[text]
        counts = list(word.by_shop.items()), word.leads, word.outcomes, word.separates, word.uses
        offers = self._offers[text][-_LISTED:]
        return {"word": text, "counts": orjson.dumps(counts).decode(), "offers": orjson.dumps(offers).decode()}


def _keys(record: Record) -> set[str]:
    return words_of(record).union(_exact_keys(record))


def _exact_keys(record: Record) -> list[str]:
    """They hold a space, so no word is like them."""
    return [*identifiers_of(record), f"title {crc32(' '.join(sorted(record.parts.terms)).encode()):x}"]
