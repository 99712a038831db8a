"""Storing pages."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import TYPE_CHECKING

from webominer.api.shops import Shops
from webominer.errors import UsageError

if TYPE_CHECKING:
    from webominer.automata import PatternTable
    from webominer.ingest.report import LoadReport
    from webominer.sources.snapshot import Snapshot, Unreadable
    from webominer.tuples import Product
    from webominer.warehouse.records import PageRecord
    from webominer.warehouse.times import When

    Source = str | os.PathLike[str] | Snapshot


class Loading(Shops):
    def load(
        self,
        *sources: Source | Iterable[Source],
        url: str | None = None,
        shop: str | None = None,
        at: When | None = None,
        currency: str | None = None,
        patterns: Sequence[PatternTable | str | os.PathLike[str]] = (),
        again: bool = False,
        keep_pages: bool = True,
        workers: int | None = None,
        progress: Callable[[LoadReport, float | None], object] | None = None,
    ) -> LoadReport:
        """Store saved pages: files, folders, glob patterns, archives, catalogues, "-" for stdin, or `Snapshot`s.

        `url` is the address of pages that come without one, `shop` defaults to the host, and `at` to the archive's
        or the file's time. `currency` is for catalogues that name none. `patterns` are pattern tables or their files.
        `again` extracts stored snapshots anew. `progress` is called with the report so far and the share that is done,
        if known. A source that cannot be read is listed in the report's `failures`; the others are still stored.
        """
        from webominer.ingest.extraction import Extractor
        from webominer.ingest.inputs import Inputs, read_pattern_files
        from webominer.ingest.loader import Loader
        from webominer.warehouse.shops import checked_name, shop_settings

        if url is not None and not url.lower().startswith(("http://", "https://")):
            raise UsageError(f"the address {url!r} should start with http:// or https://")
        if workers is not None and workers < 1:
            raise UsageError("there must be at least one worker")
        shop = None if shop is None else checked_name(shop)
        inputs, tables = Inputs(sources, at), read_pattern_files(patterns)
        with self._read() as connection:
            extractor = Extractor(shop_settings(connection), shop, url, tables)
        loader = Loader(
            self._database,
            extractor,
            again=again or bool(tables),
            workers=workers,
            keep_pages=keep_pages,
            meanwhile=self._update,
            progress=progress and (lambda report: progress(report, inputs.share_read())),
        )
        report = loader.store(chain(loader.extract(inputs.snapshots()), inputs.catalogues(shop, currency)))
        self._catch_up()
        return report

    def load_products(
        self, products: Iterable[Product], *, shop: str, at: When | None = None, complete: bool = True, source: str = ""
    ) -> LoadReport:
        """Store ready-made products as a shop's catalogue. Earlier offers that a `complete` one lacks are gone."""
        from webominer.ingest.catalogues import as_page
        from webominer.warehouse.shops import checked_name
        from webominer.warehouse.times import moment

        return self._store_all([as_page(products, checked_name(shop), moment(at or "now"), source, complete)])

    def _store_all(
        self,
        pages: Iterable[PageRecord | Unreadable],
        again: bool = False,
        progress: Callable[[LoadReport], object] | None = None,
        patterns: Sequence[PatternTable] = (),
    ) -> LoadReport:
        """The second half of `load`, for pages that were prepared elsewhere."""
        from webominer.ingest.extraction import Extractor
        from webominer.ingest.loader import Loader

        report = Loader(self._database, Extractor(patterns=patterns), again=again, progress=progress).store(pages)
        self._catch_up()
        return report
