"""Sorting out what `load` was given."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from webominer.errors import UsageError, WebominerError
from webominer.sources import reading
from webominer.sources.faults import unreadable
from webominer.sources.snapshot import Snapshot, Unreadable, file_time
from webominer.warehouse.catalogues import as_page
from webominer.warehouse.prepared import Prepared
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
        files = {path: list(reading.files([path])) for path, is_one in is_catalogue.items() if not is_one}
        self._size = sum(_size(file) for of_path in files.values() for file in of_path)
        for path, of_path in files.items():
            is_barren = True
            for found in self._read(of_path):
                is_barren = False
                yield replace(found, at=self._at) if self._at and isinstance(found, Snapshot) else found
            if is_barren:
                yield Unreadable(path, "it holds no pages or archives; name a catalogue's file itself")

    def _read(self, files: list[reading.File | Unreadable]) -> Iterator[Snapshot | Unreadable]:
        for file in files:
            start = self._size_read
            if isinstance(file, Unreadable):
                yield file
                continue
            for found, position in reading.read_with_positions(file):
                self._size_read = start + position
                yield found
            self._size_read = start + _size(file)

    def catalogues(self, shop: str | None, currency: str | None) -> Iterator[Prepared | Unreadable]:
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


def _size(file: reading.File | Unreadable) -> int:
    try:
        return 0 if isinstance(file, Unreadable) else os.path.getsize(file.path)
    except OSError:
        return 0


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
    try:
        return data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")
