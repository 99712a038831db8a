"""CSV in the four layouts that people keep transactions in."""

import re
import unicodedata
from collections.abc import Hashable, Iterable
from contextlib import suppress
from functools import cached_property

from webominer.errors import UsageError, WebominerError
from webominer.patterns import csv_rows
from webominer.patterns.csv_rows import ID_NAMES, ITEM_NAMES, TIME_NAMES, Row, folded
from webominer.patterns.moments import read_moments
from webominer.patterns.textfiles import warn

Events = list[list[Hashable]]

LAYOUTS = {
    "baskets": "one transaction a row, one item a cell",
    "long": "one item a row",
    "flags": "one transaction a row, one column an item",
    "attributes": "one transaction a row, each cell an item of its column",
}

_FLAGS = dict.fromkeys(["true", "t", "yes", "y", "x"], True)
_FLAGS |= dict.fromkeys(["", "false", "f", "no", "n", "?", "-", "na", "n/a", "#n/a", "nan", "null"], False)


class Table:
    def __init__(self, text: str, name: str, layout: str | None = None, columns: tuple[str, ...] = ()) -> None:
        self.name = name
        rows = csv_rows.read_rows(text, name)
        self.header, self.rows = csv_rows.split_header(rows, name, is_certain=layout not in (None, "baskets"))
        if layout == "baskets" and not self._has_item_columns(self.header[1:] or self.header):
            self.header, self.rows = [], rows
        if layout in (None, "long") and not columns and _is_bare_long(rows):
            self.header, self.rows = ["id", "item"], rows
        self.id, self.item, self.time = self._find_columns(columns)
        self.layout = layout or self._guess_layout()

    def describe(self) -> str:
        named = [self.header[column] for column in (self.id, self.item) if column is not None]
        how = f"{named[1]} by {named[0]}" if self.layout == "long" else LAYOUTS[self.layout]
        return f"Read {self.name} as --layout {self.layout}: {how}."

    def baskets(self) -> list[list[Hashable]]:
        baskets: list[list[str]]
        if self.layout == "long":
            baskets = [[item for item, _ in entries] for entries in self._entries()]
        else:
            baskets = [[item for cell in enumerate(row) for item in self._items(*cell)] for row in self.rows]
        self._warn_of_lookalikes(item for basket in baskets for item in basket)
        return list(map(list, baskets))

    def records(self) -> list[dict[str, list[str]]]:
        """The rows as labelled objects; or, if the columns hold nothing but items, the transactions."""
        if self.layout in ("baskets", "flags") or (self.layout == "long" and len(self.header) == 2):
            return [{"item": list(map(str, dict.fromkeys(basket)))} for basket in self.baskets()]
        records: list[dict[str, list[str]]] = [{} for _ in self.rows]
        for record, row in zip(records, self.rows, strict=True):
            for label, cell in zip(self.header, row, strict=True):
                record.setdefault(label, []).extend([cell] if cell else [])
        return records

    def sequences(self) -> tuple[list[Events], list[list[float]] | None]:
        if self.layout in ("flags", "attributes"):
            raise WebominerError(f"{self.name} shows no order of events: name its columns with --columns ID,ITEM,TIME")
        if self.layout == "baskets" or self.time is None:
            return [[[item] for item in basket] for basket in self.baskets()], None
        groups = self._entries()
        self._warn_of_lookalikes(item for entries in groups for item, _ in entries)
        cells = {row[self.time] for entries in groups for _, row in entries}
        moments = read_moments(cells, f"{self.name}, column {self.header[self.time]}")
        timelines: list[dict[float, list[Hashable]]] = []
        for entries in groups:
            timelines.append({})
            for moment, item in sorted((moments[row[self.time]], item) for item, row in entries):
                timelines[-1].setdefault(moment, []).append(item)
        return [list(timeline.values()) for timeline in timelines], [list(timeline) for timeline in timelines]

    def _items(self, column: int, cell: str) -> list[str]:
        if not cell or column == self.id:
            return []
        if self.layout == "baskets":
            is_list = len(self.header) == 1 + (self.id is not None)
            return [item.strip() for item in re.split("[,;|]", cell) if item.strip()] if is_list else [cell]
        if self.layout == "flags" and column in self._flag_columns:
            return [self.header[column]] if _flag(cell) else []
        return [f"{self.header[column]}={cell}"]

    def _entries(self) -> list[list[tuple[str, Row]]]:
        """For each id, its items with their rows."""
        if self.id is None or self.item is None:
            raise UsageError(f"name the columns of {self.name} with --columns ID,ITEM; it has {', '.join(self.header)}")
        groups: dict[str, list[tuple[str, Row]]] = {}
        for row in self.rows:
            if row[self.id] and row[self.item]:
                groups.setdefault(row[self.id], []).append((row[self.item], row))
        if partial := len(self.rows) - sum(map(len, groups.values())):
            warn(
                f"Left out {partial:,} rows of {self.name} with no {self.header[self.id]} or {self.header[self.item]}."
            )
        return list(groups.values())

    def _warn_of_lookalikes(self, items: Iterable[str]) -> None:
        spellings: dict[str, str] = {}
        for item in sorted(set(items)):
            first = spellings.setdefault(unicodedata.normalize("NFKC", item).casefold().rstrip("."), item)
            if first != item:
                return warn(f"{self.name} spells an item both {first!r} and {item!r}; each spelling counts apart.")
        return None

    def _find_columns(self, columns: tuple[str, ...]) -> list[int | None]:
        found = [csv_rows.find_column(self.header, names) for names in (ID_NAMES, ITEM_NAMES, TIME_NAMES)]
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
        return csv_rows.are_numbered(names) or (len(names) == 1 and csv_rows.find_column(names, ITEM_NAMES) is not None)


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
