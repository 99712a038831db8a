"""Observations as Parquet files under `shop=.../date=.../`, written by the workers.

A piece counts once its receipt is in `_loaded/`. So a load can be run again, or over more files, with no row twice.
"""

import json
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from hashlib import blake2b
from typing import Any, get_args, get_type_hints
from urllib.parse import quote
from uuid import uuid4

import fsspec
import pyarrow
from pyarrow.parquet import write_table

from webominer.cluster.pieces import Span
from webominer.errors import WebominerError
from webominer.output.columns import arrow_schema
from webominer.tuples import PRODUCT_FIELDS, Product
from webominer.warehouse.records import PageRecord

_HINTS = get_type_hints(Product)
_COLUMNS = {"at": datetime, "page_url": str, "position": int}
_COLUMNS |= {name: next(iter(get_args(_HINTS[name])), _HINTS[name]) for name in PRODUCT_FIELDS}
_SCHEMA = arrow_schema(_COLUMNS)


class Dataset:
    def __init__(self, address: str) -> None:
        try:
            self._system, self._root = fsspec.url_to_fs(address)
        except (ImportError, ValueError) as error:
            raise WebominerError(f"{address}: {error}") from error

    def tidy(self) -> dict[tuple[str, str, int], int]:
        """Delete the files of pieces that never finished. Returns the spans that did, with their pages."""
        self._system.makedirs(f"{self._root}/_loaded", exist_ok=True)
        receipts = self._system.glob(f"{self._root}/_loaded/*.json")
        finished = {path.rpartition("/")[2].removesuffix(".json") for path in receipts}
        for path in self._system.glob(f"{self._root}/shop=*/date=*/webominer-*.parquet"):
            if path.rpartition("webominer-")[2].removesuffix(".parquet") not in finished:
                self._system.rm_file(path)
        spans = (span for path in receipts for span in json.loads(self._system.cat_file(path)))
        return {(span["path"], span["version"], span["start"]): span["pages"] for span in spans}

    def write(self, pages_by_span: dict[Span, list[PageRecord]]) -> None:
        """A second run of the same piece, after a worker's death, writes over the first."""
        receipt = [
            {"path": span.path, "version": span.version, "start": span.start, "pages": len(pages)}
            for span, pages in pages_by_span.items()
        ]
        name = blake2b(json.dumps(receipt).encode(), digest_size=12).hexdigest()
        partitions = defaultdict[str, list[PageRecord]](list)
        for page in (page for pages in pages_by_span.values() for page in pages if page.products):
            partitions[f"{self._root}/shop={quote(page.shop, safe='')}/date={page.at.date()}"].append(page)
        for folder, pages in partitions.items():
            self._system.makedirs(folder, exist_ok=True)
            with self._system.open(f"{folder}/webominer-{name}.parquet", "wb") as file:
                write_table(pyarrow.Table.from_pylist(list(_rows(pages)), _SCHEMA), file, compression="zstd")
        draft = f"{self._root}/_loaded/{uuid4()}.draft"
        self._system.pipe_file(draft, json.dumps(receipt).encode())
        self._system.mv(draft, f"{self._root}/_loaded/{name}.json")


def _rows(pages: list[PageRecord]) -> Iterable[dict[str, Any]]:
    for page in pages:
        for position, product in enumerate(page.products):
            fields = {name: getattr(product, name) for name in PRODUCT_FIELDS}
            yield {"at": page.at, "page_url": page.url, "position": position, **fields}
