"""Storing pages and catalogues."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from typing import TYPE_CHECKING, Any

from webominer.api.shops import Shops
from webominer.errors import UsageError
from webominer.warehouse.shops import checked_name, shop_settings
from webominer.warehouse.times import When, moment

if TYPE_CHECKING:
    from webominer.automata import PatternTable
    from webominer.ingest.catalogues.wholeness import Completeness
    from webominer.ingest.report import LoadReport
    from webominer.sources.catalogue.options import Columns
    from webominer.sources.snapshot import Snapshot
    from webominer.tuples import Product

    Source = str | os.PathLike[str] | Snapshot


class Loading(Shops):
    def load(
        self,
        *sources: Source | Iterable[Source] | Any,
        url: str | None = None,
        shop: str | None = None,
        at: When | None = None,
        currency: str | None = None,
        columns: Columns | None = None,
        sheet: str | Sequence[str] | None = None,
        date_order: str | None = None,
        complete: Completeness = None,
        dry_run: bool = False,
        patterns: Sequence[PatternTable | str | os.PathLike[str]] = (),
        again: bool = False,
        keep_pages: bool = True,
        workers: int | None = None,
        progress: Callable[[LoadReport, float | None], object] | None = None,
    ) -> LoadReport:
        """Store pages and catalogues: files, folders, glob patterns, "-" for stdin, `Snapshot`s, data frames or dicts.

        `url` is the address of pages that come without one. `shop` defaults to the host or the catalogue's name, and
        `at` to the archive's record, a date in the file's name, or the file's time. `patterns` are pattern tables or
        their files. `again` extracts stored snapshots anew. `progress` is called with the report so far and the share
        that is done, if known. A source that cannot be read is in the report's `failures`; the others are still stored.

        For catalogues: `currency` is for rows that name none, `columns` maps fields to headings, `sheet` names the
        sheets to read, and `date_order` is "dmy" or "mdy". `complete` says whether the offers that a catalogue lacks
        are gone. By default they are, unless they are most of the shop's; a function is then asked. With `dry_run`
        nothing is stored, and the report's `catalogues` show how each would be read.
        """
        from webominer.ingest.copies import Copies
        from webominer.ingest.extraction import Extractor
        from webominer.ingest.inputs import Inputs, read_pattern_files
        from webominer.ingest.loader import Loader
        from webominer.ingest.report import LoadReport, with_short_paths
        from webominer.sources.catalogue import Options
        from webominer.sources.snapshot import Unreadable

        if url is not None and not url.lower().startswith(("http://", "https://")):
            raise UsageError(f"the address {url!r} should start with http:// or https://")
        if workers is not None and workers < 1:
            raise UsageError("there must be at least one worker")
        shop = None if shop is None else checked_name(shop)
        options, tables = Options.checked(columns, sheet, currency, date_order), read_pattern_files(patterns)
        with closing(Inputs(self._database, sources, at, date_order)) as inputs:
            copies = Copies(self._database, shop, url)
            pages = copies.left_out(inputs.snapshots())
            if dry_run:
                report = LoadReport(failures=[str(one) for one in pages if isinstance(one, Unreadable)])
                report.pages = inputs.page_count - copies.count
            else:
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
                report = loader.store(loader.extract(pages))
            report.warnings += copies.warnings()
            if inputs.tables:
                from webominer.ingest.catalogues import CatalogueLoader

                settings = (options, shop, complete, again, dry_run, progress)
                CatalogueLoader(self._database, report, *settings).load(inputs.tables)
        if not dry_run:
            self._catch_up()
        return with_short_paths(report)

    def load_products(
        self, products: Iterable[Product] | Any, *, shop: str, at: When | None = None, complete: bool = True
    ) -> LoadReport:
        """Store `Product`s, dicts or a data frame as a catalogue. The offers that a `complete` one lacks are gone."""
        from webominer.ingest.catalogues import store_products

        report = store_products(self._database, products, checked_name(shop), moment(at or "now"), complete)
        self._catch_up()
        return report
