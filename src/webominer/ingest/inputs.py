"""Sorting out what `load` was given: pages, catalogues and data frames."""

import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path
from types import FunctionType
from typing import Any, NamedTuple

from webominer.errors import UsageError
from webominer.ingest.revisited_pages import kept_originals
from webominer.ingest.shop_names import shop_names
from webominer.sources import reading
from webominer.sources.file_names import time_in_name
from webominer.sources.kinds import is_catalogue
from webominer.sources.revisits import with_revisits
from webominer.sources.snapshot import NamedFile, Saved, Snapshot, Unreadable
from webominer.warehouse.database import Database
from webominer.warehouse.times import When, moment


class Table(NamedTuple):
    """A catalogue that waits to be read."""

    source: str
    at: datetime
    content: Any
    """A function that gives its bytes, or a data frame or dicts."""
    is_dated: bool = True
    is_named: bool = True
    url: str | None = None

    @property
    def is_file(self) -> bool:
        return isinstance(self.content, FunctionType)


class Inputs:
    def __init__(
        self, database: Database, sources: Sequence[Any], at: When | None, date_order: str | None = None
    ) -> None:
        self.tables: list[Table] = []
        """Filled as `snapshots` passes over them."""
        self.page_count = 0
        self._database, self._sources, self._date_order = database, sources, date_order
        self._at = None if at is None else moment(at)
        self._size = self._size_read = 0
        self._spool = tempfile.SpooledTemporaryFile(1 << 20)  # noqa: SIM115

    def close(self) -> None:
        self._spool.close()

    def share_read(self) -> float | None:
        return self._size_read / self._size if self._size else None

    def snapshots(self) -> Iterator[Snapshot | Unreadable]:
        for one in self._found():
            one = dated(one, self._at, self._date_order)
            if isinstance(one, Unreadable):
                yield one
            elif one.is_catalogue if isinstance(one, Saved) else _holds_table(one):
                self._set_aside(one)
            else:
                self.page_count += 1
                yield one

    def _found(self) -> Iterator[Snapshot | Unreadable]:
        paths: list[str | NamedFile] = []
        for source in self._sources:
            is_single = isinstance(source, str | bytes | os.PathLike | Snapshot | NamedFile) or is_frame(source)
            rest = iter([source] if is_single or not isinstance(source, Iterable) else source)
            for one in rest:
                if isinstance(one, Snapshot):
                    yield one
                elif isinstance(one, str | os.PathLike | NamedFile):
                    paths.append(one if isinstance(one, NamedFile) else os.fspath(one))
                elif is_frame(one):
                    rows = list(chain([one], rest)) if isinstance(one, Mapping) and not is_single else one
                    self.tables.append(Table("", self._at or datetime.now(UTC), rows))
                else:
                    raise UsageError(f"load takes paths, Snapshots, data frames and dicts, not {type(one).__name__}")
        files: list[reading.File] = []
        yield from with_revisits(
            self._read(paths, files),
            lambda wanted: chain(reading.read_again(files), kept_originals(self._database, wanted)),
        )

    def _read(self, paths: list[str | NamedFile], files: list[reading.File]) -> Iterator[Snapshot | Unreadable]:
        given = {reading.File(os.fspath(one.path), True, one.name): "" for one in paths if isinstance(one, NamedFile)}
        barren = dict.fromkeys(path for path in paths if isinstance(path, str))
        for path in list(barren):
            for file in reading.files([path]):
                if isinstance(file, Unreadable):
                    barren.pop(path, None)
                    yield file
                else:
                    given[file if file.path == "-" else file._replace(path=os.path.abspath(file.path))] = path
        sizes = _in_order(given)
        files += sizes
        with self._database.read() as connection:
            shops = shop_names(connection, [file.name or file.path for file in sizes], [])
        self._size, start = sum(sizes.values()), 0
        for file, size in sizes.items():
            for found, position in reading.read_with_positions(file, catalogues=True):
                barren.pop(given[file], None)
                self._size_read = start + position
                yield replace(found, shop=shops.get(found.source)) if isinstance(found, Saved) else found
            start += size
        yield from (Unreadable(path, "it holds no pages, catalogues or archives") for path in barren)

    def _set_aside(self, snapshot: Snapshot) -> None:
        """Catalogues are read after the pages, oldest first, and many need not fit in memory together."""
        position, size = self._spool.seek(0, os.SEEK_END), self._spool.write(snapshot.body)

        def body() -> bytes:
            self._spool.seek(position)
            return self._spool.read(size)

        table = Table(snapshot.source or snapshot.url or "", snapshot.at, body, url=snapshot.url)
        if isinstance(snapshot, Saved):
            table = table._replace(is_dated=snapshot.is_dated, is_named=snapshot.is_named)
        self.tables.append(table)


def dated(found: Snapshot | Unreadable, at: datetime | None, date_order: str | None = None) -> Snapshot | Unreadable:
    """With its time: the user's, else the archive's, else a date in the file's name, else the file's own."""
    if isinstance(found, Unreadable):
        return found
    if not isinstance(found, Saved):
        return replace(found, at=at or moment(found.at))
    if not at and not found.is_dated:
        named = time_in_name(found.source, date_order)
        if not (at := named.at) and named.unclear:
            advice = "give --date-order dmy, --date-order mdy or --at"
            return Unreadable(found.source, f"the date in its name, {named.unclear}, can be read in two ways; {advice}")
    return replace(found, at=at, is_dated=True) if at else found


def _holds_table(snapshot: Snapshot) -> bool:
    name = snapshot.source or snapshot.url or ""
    return is_catalogue(snapshot.body[:4096], name, is_named=snapshot.url is None and bool(name))


def is_frame(source: object) -> bool:
    return hasattr(source, "__arrow_c_stream__") or hasattr(source, "itertuples") or isinstance(source, Mapping)


def _in_order(files: Iterable[reading.File]) -> dict[reading.File, int]:
    """With their sizes. Any order gives the same history, but adding to its end is the cheapest."""
    facts = {file: _time_and_size(file.path) for file in files}
    oldest: dict[int, float] = {}
    for at, size in facts.values():
        oldest[size] = min(at, oldest.get(size, at))
    # What may be a copy comes after its original.
    order = sorted(facts, key=lambda file: (facts[file][0] // 86400, facts[file][0] > oldest[facts[file][1]]))
    return {file: facts[file][1] for file in order}


def _time_and_size(path: str) -> tuple[float, int]:
    try:
        status = os.stat(path)
    except OSError:
        return 0, 0
    named = time_in_name(path).at
    return named.timestamp() if named else status.st_mtime, status.st_size


def read_pattern_files(patterns: Iterable[Any]) -> list[Any]:
    """Pattern tables, from their files where they are not yet read."""
    tables = []
    for one in [patterns] if isinstance(patterns, str | os.PathLike) else patterns:
        if isinstance(one, str | os.PathLike):
            from webominer.miner.custom import load_patterns

            (one,) = load_patterns([Path(one)])
        tables.append(one)
    return tables
