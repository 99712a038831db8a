"""CSV in the four layouts that people keep transactions in."""

import re
import unicodedata
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import cast

from webominer.errors import UsageError, WebominerError
from webominer.patterns import headers
from webominer.patterns.data_files import DataFile, Items, warn
from webominer.patterns.headers import ID_NAMES, ITEM_NAMES, TIME_NAMES, Row, folded
from webominer.patterns.time_columns import read_times

Events = list[list[Hashable]]

LAYOUTS = {
    "baskets": "one transaction a row, one item a cell",
    "long": "one item a row",
    "flags": "one transaction a row, one column an item",
    "attributes": "one transaction a row, each cell an item of its column",
}

_MISSING = re.compile(r"(?i)#?n/a|nan|null|#[a-z/0]+[!?]")
_FLAGS = dict.fromkeys(["true", "t", "yes", "y", "x"], True)
_FLAGS |= dict.fromkeys(["", "false", "f", "no", "n", "?", "-", "na", "n/a", "#n/a", "nan", "null"], False)


class Table:
    def __init__(self, file: DataFile, layout: str | None = None, columns: tuple[str, ...] = ()) -> None:
        self.name = file.name
        rows = headers.read_rows(file)
        is_bare_long = layout in (None, "long") and not columns and _is_bare_long(rows)
        self.header, self.rows = headers.split_header(rows, self.name, is_certain=layout not in (None, "baskets"))
        if layout == "baskets" and not self._has_item_columns(self.header[1:] or self.header):
            self.header, self.rows = [], rows
        if is_bare_long:
            self.header, self.rows = ["id", "item"], rows
        self.id, self.item, self.time = self._find_columns(columns)
        self.layout = layout or self._guess_layout()

    def describe(self) -> str:
        named = [self.header[column] for column in (self.id, self.item) if column is not None]
        how = f"{named[1]} by {named[0]}" if self.layout == "long" else LAYOUTS[self.layout]
        return f"Read {self.name} as --layout {self.layout}: {how}."

    def baskets(self) -> list[list[Hashable]]:
        items = Items(self.name)
        if self.layout == "long":
            baskets = [items.keep([row[self.item or 0] for row in rows]) for rows in self._groups()]
        else:
            baskets = [items.keep(list(self._items(row))) for row in self.rows]
        self._warn_of_lookalikes(item for basket in baskets for item in basket)
        return cast(list[list[Hashable]], baskets)

    def records(self) -> Iterator[dict[str, list[str]]]:
        """The rows as labelled objects; or, if the columns hold nothing but items, the transactions."""
        if self.layout in ("baskets", "flags") or (self.layout == "long" and len(self.header) == 2):
            yield from ({"item": list(map(str, dict.fromkeys(basket)))} for basket in self.baskets())
            return
        for row in self.rows:
            record: dict[str, list[str]] = {}
            for label, cell in zip(self.header, row, strict=True):
                record.setdefault(label, []).extend([cell] if cell else [])
            yield record

    def sequences(self) -> tuple[list[Events], list[list[float]] | None]:
        if self.layout in ("flags", "attributes"):
            raise WebominerError(f"{self.name} shows no order of events: name its columns with --columns ID,ITEM,TIME")
        items = Items(self.name)
        if self.layout == "baskets" or self.time is None:
            return [[items.keep([item]) for item in basket] for basket in self.baskets()], None
        groups, item, time = self._groups(), self.item or 0, self.time
        self._warn_of_lookalikes(row[item] for rows in groups for row in rows)
        moments = read_times({row[time] for rows in groups for row in rows}, f"{self.name}, column {self.header[time]}")
        sequences, times = [], []
        for rows in groups:
            timeline: dict[float, list[Hashable]] = {}
            for moment, name in sorted((moments[row[time]], row[item]) for row in rows):
                timeline.setdefault(moment, []).append(name)
            sequences.append(list(timeline.values()))
            times.append(list(timeline))
        return sequences, times

    def _items(self, row: Row) -> Iterator[str]:
        is_list = len(self.header) == 1 + (self.id is not None)
        for column, cell in enumerate(row):
            if not cell or column == self.id:
                continue
            if self.layout == "baskets":
                yield from filter(None, map(str.strip, re.split("[,;|]", cell))) if is_list else [cell]
            elif self.layout != "flags" or column not in self._flag_columns:
                yield f"{self.header[column]}={cell}"
            elif _flag(cell):
                yield self.header[column]

    def _groups(self) -> list[list[Row]]:
        """The rows of each id."""
        if self.id is None or self.item is None:
            raise UsageError(f"name the columns of {self.name} with --columns ID,ITEM; it has {', '.join(self.header)}")
        groups: dict[str, list[Row]] = {}
        for row in self.rows:
            if row[self.item] and row[self.id] and not _MISSING.fullmatch(row[self.id]):
                groups.setdefault(row[self.id], []).append(row)
        if partial := len(self.rows) - sum(map(len, groups.values())):
            lacking = f"{self.header[self.id]} or {self.header[self.item]}"
            warn(f"Left out {partial:,} rows of {self.name} with no {lacking}.")
        return list(groups.values())

    def _warn_of_lookalikes(self, items: Iterable[str]) -> None:
        spellings: dict[str, str] = {}
        for item in sorted(set(items)):
            first = spellings.setdefault(unicodedata.normalize("NFKC", item).casefold().rstrip("."), item)
            if first != item:
                return warn(f"{self.name} spells an item both {first!r} and {item!r}; each spelling counts apart.")
        return None

    def _find_columns(self, columns: tuple[str, ...]) -> list[int | None]:
        found = [headers.find_column(self.header, names) for names in (ID_NAMES, ITEM_NAMES, TIME_NAMES)]
        if self.header[:1] == [""] and found[0] is None:  # a data frame's index
            found[0] = 0
        if len(columns) not in (0, 2, 3):
            raise UsageError("--columns takes ID,ITEM or ID,ITEM,TIME")
        known = list(map(folded, self.header))
        for role, column in enumerate(columns):
            if folded(column) not in known:
                raise UsageError(f"{self.name} has no column {column!r}; it has {', '.join(self.header)}")
            found[role] = known.index(folded(column))
        return found

    @cached_property
    def _flag_columns(self) -> set[int]:
        columns = set(range(len(self.header))) - {self.id}
        return {n for n in columns if all(_flag(cell) is not None for cell in {row[n] for row in self.rows})}

    def _guess_layout(self) -> str:
        if not self.header:
            return "baskets"
        has_repeats = self.id is not None and len({row[self.id] for row in self.rows}) < len(self.rows)
        if has_repeats and self.item is None and len(self.header) == 2 + (self.time is not None):
            self.item = min({0, 1, 2} - {self.id, self.time})
        if has_repeats and self.item is not None:
            return "long"
        names = [name for column, name in enumerate(self.header) if column != self.id]
        if len(self._flag_columns) * 2 > len(names):
            return "flags"
        return "baskets" if self._has_item_columns(names) else "attributes"

    @staticmethod
    def _has_item_columns(names: Row) -> bool:
        return headers.are_numbered(names) or (len(names) == 1 and headers.find_column(names, ITEM_NAMES) is not None)


def _is_bare_long(rows: list[Row]) -> bool:
    """With no header: a number that several rows share, and an item that is no number."""
    is_pairs = all(len(row) == 2 and row[0].isdigit() and not row[1].isdigit() for row in rows)
    return is_pairs and len({row[0] for row in rows}) < len(rows)


def _flag(cell: str) -> bool | None:
    if (word := cell.lower()) in _FLAGS:
        return _FLAGS[word]
    with suppress(ValueError):
        return {0.0: False, 1.0: True}.get(float(cell))
    return None
