"""Patterns in the warehouse. Each method takes the filters of `search`; docs/mining.md explains the rest."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, TypeVar

from webominer import patterns
from webominer.analysis.baskets import baskets, name_of, records, without_ancestors
from webominer.analysis.pricing.price_moves import Round, events, leaders, rounds
from webominer.api.questions import Questions
from webominer.output.rows import Rows
from webominer.patterns.results import DEFAULT_BUDGET, MinSupport, require_positive, support_count
from webominer.warehouse.times import When

if TYPE_CHECKING:
    from webominer.patterns import Itemset, Patterns, Rule, Schema, SequentialPattern

Pattern = TypeVar("Pattern")

_LEADER_COLUMNS = ("leader", "follower", "support", "cuts", "confidence", "median_days", "products", "confirmed")


class Mining(Questions):
    def mine_itemsets(
        self,
        min_support: MinSupport = "5%",
        *,
        level: int | None = None,
        max_k: int | None = None,
        closed: bool = False,
        maximal: bool = False,
        top: int | None = None,
        budget: int = DEFAULT_BUDGET,
        **filters: Any,
    ) -> Patterns[Itemset]:
        """The categories, brands, attributes and price bands that go together. `level` rolls categories up."""
        transactions, notes = self._baskets(level, filters)
        found = patterns.frequent_itemsets(
            transactions, min_support, max_k=max_k, closed=closed, maximal=maximal, budget=budget
        )
        found[:] = dict.fromkeys(patterns.Itemset(without_ancestors(items), support) for items, support in found)
        return _finished(found, top, notes)

    def mine_rules(
        self,
        min_support: MinSupport = "5%",
        *,
        min_confidence: float = 0.6,
        min_lift: float = 0.0,
        level: int | None = None,
        max_k: int | None = None,
        top: int | None = None,
        budget: int = DEFAULT_BUDGET,
        **filters: Any,
    ) -> Patterns[Rule]:
        """Concise rules between those items, less the tautologies, such as a category implying its parent."""
        transactions, notes = self._baskets(level, filters)
        found = patterns.association_rules(
            transactions,
            min_support,
            min_confidence=min_confidence,
            min_lift=min_lift,
            max_k=max_k,
            concise=True,
            budget=budget,
        )
        found[:] = [rule for rule in found if name_of(rule.consequent[0]) not in map(name_of, rule.antecedent)]
        return _finished(found, top, notes)

    def mine_sequences(
        self,
        min_support: MinSupport = 2,
        *,
        within_days: int = 7,
        max_k: int | None = None,
        top: int | None = None,
        budget: int = DEFAULT_BUDGET,
        since: When | None = None,
        **filters: Any,
    ) -> Patterns[SequentialPattern]:
        """The orders in which shops cut one product's price. A transaction is a round of cuts of one product."""
        cut_rounds, notes = self._rounds(within_days, since, filters)
        days = [events(each.cuts) for each in cut_rounds]
        sequences, times = [list(each.values()) for each in days], list(map(list, days))
        found = patterns.frequent_sequences(
            sequences, min_support, max_gap=within_days, times=times, max_k=max_k, budget=budget
        )
        found[:] = [pattern for pattern in found if sum(map(len, pattern.events)) > 1]
        return _finished(found, top, notes)

    def price_leaders(
        self, min_support: MinSupport = 2, *, within_days: int = 7, since: When | None = None, **filters: Any
    ) -> Rows:
        """For each pair of shops, how often the `follower` cut a price within so many days of the `leader`."""
        cut_rounds, notes = self._rounds(within_days, since, filters)
        least = support_count(min_support, len(cut_rounds))
        rows = [row for row in leaders(cut_rounds, within_days) if row["support"] >= least]
        if any(row["confirmed"] * 2 < row["support"] for row in rows):
            notes.append(
                "Some followers were seldom looked at between the two cuts (see `confirmed`), "
                "so they may only have been seen later."
            )
        return Rows(rows, _LEADER_COLUMNS, warnings=notes)

    def mine_schemas(
        self,
        min_support: MinSupport = "10%",
        *,
        values: bool = False,
        max_k: int | None = None,
        closed: bool = False,
        maximal: bool = False,
        top: int | None = None,
        max_repeat: int | None = None,
        budget: int = DEFAULT_BUDGET,
        **filters: Any,
    ) -> Patterns[Schema]:
        """The frequent k-schemas of the current offers."""
        return patterns.frequent_schemas(
            self._offer_records(**filters),
            min_support,
            values=values,
            max_k=max_k,
            closed=closed,
            maximal=maximal,
            top=top,
            max_repeat=max_repeat,
            budget=budget,
        )

    def _offer_records(self, words: str | None = None, **filters: Any) -> Iterator[dict[str, Any]]:
        with self._selection(words, filters) as selection:
            yield from records(selection)

    def _baskets(self, level: int | None, filters: dict[str, Any]) -> tuple[list[list[str]], list[str]]:
        require_positive(level=level)
        with self._selection(filters.pop("words", None), filters) as selection:
            return baskets(selection, level), selection.warnings

    def _rounds(self, within_days: int, since: When | None, filters: dict[str, Any]) -> tuple[list[Round], list[str]]:
        require_positive(within_days=within_days)
        self.match()
        words = filters.pop("words", None)
        with self._selection(words, filters | {"include_gone": True}, since) as selection:
            return list(rounds(selection, within_days)), selection.warnings


def _finished(found: Patterns[Pattern], top: int | None, notes: list[str]) -> Patterns[Pattern]:

    require_positive(top=top)
    found[:] = found[:top]
    found.notes += notes
    return found
