"""Searching and comparing. Each question takes the filters of docs/questions.md as keyword arguments."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import Select

from webominer.analysis.categories.listing import category_rows
from webominer.analysis.questions.calendar_units import GRAINS
from webominer.analysis.questions.comparison import compare, matrix
from webominer.analysis.questions.facets import facets
from webominer.analysis.questions.filters import Filters, split
from webominer.analysis.questions.period_totals import COLUMNS, totals
from webominer.analysis.questions.search import search
from webominer.analysis.questions.selection import Selection
from webominer.analysis.questions.streams import RowStream
from webominer.analysis.questions.summary import summary
from webominer.api.matching import Matching
from webominer.api.references import References
from webominer.errors import UsageError
from webominer.output.rows import Row, Rows
from webominer.warehouse.schema.core import offer
from webominer.warehouse.times import When


class Questions(References, Matching):
    def search(
        self,
        words: str | None = None,
        *,
        type: str | None = None,
        sort: str | None = None,
        limit: int | None = None,
        offset: int = 0,
        **filters: Any,
    ) -> Rows:
        """The current offers that pass the filters: `offer_id`, `shop`, the `Product` fields and `category`.

        With `type`, the tuples of your own type; `attributes` then tests their fields, as in "year=2010..2014".
        """
        if type not in (None, "product"):
            from webominer.analysis.questions.tuple_search import search_tuples

            with self._read() as connection:
                return search_tuples(connection, type, Filters.of(words, filters), sort, limit, offset)
        with self._selection(words, filters) as selection:
            return search(selection, sort, limit, offset).collected()

    @contextmanager
    def stream(self, question: str, words: str | None = None, **options: Any) -> Iterator[RowStream]:
        """The rows of "search" or "compare" one by one, in little memory. Use it in a `with` block.

        It takes that question's keywords. The stream has `columns` and `total`, and `warnings` once it has been read.
        """
        if question == "search":
            own = {name: options.pop(name) for name in options.keys() & {"sort", "limit", "offset"}}
            with self._selection(words, options) as selection:
                yield search(selection, **own)
        elif question == "compare":
            own = {name: options.pop(name) for name in options.keys() & {"min_shops", "limit", "offset"}}
            since, until = options.pop("since", None), options.pop("until", None)
            self.match()
            with self._selection(words, options, since, until) as selection:
                yield compare(selection, **own)
        else:
            raise UsageError(f"search and compare can be streamed, not {question!r}")

    def facets(self, words: str | None = None, *, size: int = 12, **filters: Any) -> dict[str, list[Row]]:
        """The commonest values of category, brand, shop, availability, currency and each attribute, with counts."""
        with self._selection(words, filters) as selection:
            return facets(selection, size)

    def compare(
        self,
        words: str | None = None,
        *,
        since: When | None = None,
        until: When | None = None,
        min_shops: int = 1,
        limit: int | None = None,
        offset: int = 0,
        **filters: Any,
    ) -> Rows:
        """The rows of `search` with `product_id` and who is cheapest; with `since`, the figures of that period.

        `limit`, `offset` and the result's `total` count products.
        """
        self.match()
        with self._selection(words, filters, since, until) as selection:
            return compare(selection, min_shops, limit, offset).collected()

    def matrix(
        self,
        words: str | None = None,
        *,
        since: When | None = None,
        until: When | None = None,
        min_shops: int = 1,
        limit: int | None = None,
        offset: int = 0,
        **filters: Any,
    ) -> Rows:
        """`compare` with one row a product. Its `offers` maps each shop to its best offer."""
        self.match()
        with self._selection(words, filters, since, until) as selection:
            return matrix(selection, min_shops, limit, offset)

    def compare_totals(
        self,
        words: str | None = None,
        *,
        by: str = "shop",
        since: When | None = None,
        until: When | None = None,
        min_shops: int = 1,
        limit: int | None = None,
        offset: int = 0,
        **filters: Any,
    ) -> Rows:
        """`compare` over a period (by default all of it), added up by "shop" or by "product".

        A row has the low, mean and high price, the share of time on sale, the rating and the growth of reviews.
        `limit`, `offset` and `min_shops` choose products.
        """
        if by not in COLUMNS:
            raise UsageError(f"totals go by shop or by product, not by {by!r}")
        self.match()
        with self._selection(words, filters, since or "1970-01-01", until) as selection:
            return totals(compare(selection, min_shops, limit, offset, for_totals=True), by)

    def summary(
        self,
        words: str | None = None,
        *,
        by: str | Iterable[str] = "category",
        depth: int | None = None,
        since: When | None = None,
        until: When | None = None,
        **filters: Any,
    ) -> Rows:
        """Counts and prices by category, brand, shop, any attribute, and day, week, month, quarter or year.

        `depth` rolls categories up to that level.
        """
        names = split(by)
        if not since and set(names) & set(GRAINS):
            filters["include_gone"] = True
        with self._selection(words, filters, since, until) as selection:
            return summary(selection, names, depth)

    def categories(self, words: str | None = None, **filters: Any) -> Rows:
        """The hierarchy from the top down: `path`, `name`, `depth`, and the `offers` and `shops` at or below each."""
        with self._selection(words, filters) as selection:
            return category_rows(selection)

    def _offer_ids(self, words: str | None = None, **filters: Any) -> tuple[Select[int], list[str]]:
        """A query for the ids of the offers that pass the filters, gone ones included, and the filters' warnings."""
        with self._selection(words, {"include_gone": True} | filters) as selection:
            return selection.select(offer.c.id).correlate(None), selection.warnings

    @contextmanager
    def _selection(
        self, words: str | None, filters: Row, since: When | None = None, until: When | None = None
    ) -> Iterator[Selection]:
        if until and filters.get("as_of"):
            raise UsageError("the end of a period is the day as of which it is seen: give only one of them")
        chosen = Filters.of(words, filters | ({"as_of": until} if until else {}))
        if chosen.product_id is not None:
            self.match()
        behind = self._update(locations=bool(chosen.near))
        with self._read() as connection:
            selection = Selection(connection, chosen, since)
            if behind:
                selection.warn(behind)
            yield selection
