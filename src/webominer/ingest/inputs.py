"""Sorting out what `load` was given."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from webominer.errors import UsageError, WebominerError
from webominer.ingest.catalogues import as_page
from webominer.sources import reading
from webominer.sources.faults import unreadable
from webominer.sources.snapshot import Snapshot, Unreadable, file_time
from webominer.warehouse.records import PageRecord
from webominer.warehouse.times import When, moment

_CATALOGUES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls")


class Inputs:
    def __init__(self, sources: Sequence[Any], at: When | None) -> None:
        self._sources = sources
        self._at = None if at is None else moment(at)
        self._catalogues: list[str] = []
        self._size = self._size_read = 0

    def share_read(self) -> float | None:
        return self._size_read / self._size if self._size else None

    def snapshots(self) -> Iterator[Snapshot | Unreadable]:
        paths = []
        for source in self._sources:
            for one in [source] if isinstance(source, str | bytes | os.PathLike | Snapshot) else source:
                if isinstance(one, Snapshot):
                    yield replace(one, at=self._at or moment(one.at))
                elif isinstance(one, str | os.PathLike):
                    paths.append(os.fspath(one))
                else:
                    raise UsageError(f"load takes paths and Snapshots, not {type(one).__name__}")
        is_catalogue = {path: path.lower().endswith(_CATALOGUES) and os.path.isfile(path) for path in paths}
        self._catalogues = [path for path, is_one in is_catalogue.items() if is_one]
        yield from self._read([path for path, is_one in is_catalogue.items() if not is_one])

    def _read(self, paths: list[str]) -> Iterator[Snapshot | Unreadable]:
        files, barren = [], dict.fromkeys(paths)
        for path in paths:
            for file in reading.files([path]):
                if isinstance(file, Unreadable):
                    barren.pop(path, None)
                    yield file
                else:
                    files.append((*_day_and_size(file.path), file, path))
        # Any order gives the same history, but adding to its end is the cheapest.
        files.sort(key=lambda entry: entry[0])
        self._size, start = sum(entry[1] for entry in files), 0
        for _, size, file, path in files:
            for found, position in reading.read_with_positions(file):
                barren.pop(path, None)
                self._size_read = start + position
                yield replace(found, at=self._at) if self._at and isinstance(found, Snapshot) else found
            start += size
        yield from (
            Unreadable(path, "it holds no pages or archives; name a catalogue's file itself") for path in barren
        )

    def catalogues(self, shop: str | None, currency: str | None) -> Iterator[PageRecord | Unreadable]:
        """Those among the paths that `snapshots` passed over."""
        for path in self._catalogues:
            from webominer.sources.catalogue import read_catalogue

            try:
                at = self._at or file_time(os.path.getmtime(path)) or datetime.now(UTC)
                warnings: list[str] = []
                products = read_catalogue(Path(path), currency=currency, warn=warnings.append)
                prepared = as_page(products, shop or Path(path).stem, at, path, complete=True)
                prepared.warnings = [_without_name(warning, path) for warning in warnings]
                yield prepared
            except (WebominerError, OSError) as error:
                yield Unreadable(path, _without_name(unreadable(path, error).reason, path))


def _without_name(message: str, path: str) -> str:
    return message.removeprefix(f"{Path(path)}: ").removeprefix(f"{Path(path).name}: ")


def _day_and_size(path: str) -> tuple[float, int]:
    try:
        status = os.stat(path)
    except OSError:
        return 0, 0
    return status.st_mtime // 86400, status.st_size


def read_pattern_files(patterns: Iterable[Any]) -> list[Any]:
    """Pattern tables, from their files where they are not yet read."""
    tables = []
    for one in [patterns] if isinstance(patterns, str | os.PathLike) else patterns:
        if isinstance(one, str | os.PathLike):
            from webominer.miner.custom import load_patterns

            (one,) = load_patterns([Path(one)])
        tables.append(one)
    return tables


def read_text(path: str | os.PathLike[str]) -> str:
    """A small file that a user wrote, in whichever encoding their editor chose."""
    try:
        data = Path(path).read_bytes()
    except OSError as error:
        raise WebominerError(str(unreadable(os.fspath(path), error))) from None
    return decoded(data)


def decoded(data: bytes) -> str:
    try:
        return data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")
