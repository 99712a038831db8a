"""CSV in the four layouts that people keep transactions in."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Hashable
from itertools import islice

from webominer.errors import UsageError, WebominerError
from webominer.patterns.moments import read_moments
from webominer.patterns.textfiles import ReadingWarning

Events = list[list[Hashable]]

LAYOUTS = {
    "baskets": "one transaction a row, one item a cell",
    "long": "one item a row",
    "flags": "one transaction a row, one column an item",
    "attributes": "one transaction a row, each cell an item of its column",
}

# Likeliest first.
_ID_NAMES = "transaction tid basket order invoice bill receipt sequence sid session customer member user id"
_ITEM_NAMES = "item product article sku stockcode event page action"
_TIME_NAMES = "time timestamp date datetime at day invoicedate orderdate eventtime position step eid"
_NAME_ENDING = re.compile(r"(?<=.)(id|no|nr|number|name|description|s)$")
_YES, _NO = {"1", "1.0", "true", "t", "yes", "y", "x"}, {"", "0", "0.0", "false", "f", "no", "n", "?"}
_NUMBER = re.compile(r"[-+]?[\d.,]+")


class Table:
    def __init__(self, text: str, name: str, layout: str | None = None, columns: tuple[str, ...] = ()) -> None:
        self.name = name
        self.rows = _rows(text, name)
        self.header: list[str] = []
        start = self._header_position(is_certain=layout not in (None, "baskets"))
        if start is not None:
            self.header = self.rows[start]
            self.rows = [row for row in self.rows[start + 1 :] if row != self.header]
            if any(len(row) > len(self.header) for row in self.rows) and layout not in (None, "baskets"):
                raise WebominerError(f"{name} has a row with more cells than its header: quote the cells with commas")
            self.rows = [row + [""] * (len(self.header) - len(row)) for row in self.rows]
        self.id, self.item, self.time = self._find_columns(columns)
        self.layout = layout or self._guess_layout()
        if not layout:
            named = [self.header[column] for column in (self.id, self.item) if column is not None]
            how = f"{named[1]} by {named[0]}" if self.layout == "long" else LAYOUTS[self.layout]
            warnings.warn(f"Read {name} as --layout {self.layout}: {how}.", ReadingWarning, stacklevel=3)

    def baskets(self) -> list[list[Hashable]]:
        if self.layout == "long":
            return [[item for item, _ in entries if item] for entries in self._entries()]
        rows = [[(column, cell) for column, cell in enumerate(row) if cell and column != self.id] for row in self.rows]
        if self.layout == "flags":
            return [[self.header[column] for column, cell in row if cell.lower() not in _NO] for row in rows]
        if self.layout == "attributes":
            return [[f"{self.header[column]}={cell}" for column, cell in row] for row in rows]
        if len(self.header) == 1 + (self.id is not None):
            return [
                [item.strip() for _, cell in row for item in re.split("[,;|]", cell) if item.strip()] for row in rows
            ]
        return [[cell for _, cell in row] for row in rows]

    def records(self) -> list[dict[str, list[str]]]:
        """The transactions as labelled objects."""
        if self.layout != "attributes":
            return [{"item": list(map(str, dict.fromkeys(basket)))} for basket in self.baskets()]
        records: list[dict[str, list[str]]] = [{} for _ in self.rows]
        for record, row in zip(records, self.rows, strict=True):
            for label, cell in zip(self.header, row, strict=False):
                record.setdefault(label, []).extend([cell] if cell else [])
        return records

    def sequences(self) -> tuple[list[Events], list[list[float]] | None]:
        if self.layout in ("flags", "attributes"):
            raise WebominerError(f"{self.name} shows no order of events: name its columns with --columns ID,ITEM,TIME")
        if self.layout == "baskets" or self.time is None:
            return [[[item] for item in basket] for basket in self.baskets()], None
        moments = read_moments({row[self.time] for row in self.rows}, f"{self.name}, column {self.header[self.time]}")
        timelines: list[dict[float, list[Hashable]]] = []
        for entries in self._entries():
            timelines.append({})
            for moment, item in sorted((moments[row[self.time]], item) for item, row in entries if item):
                timelines[-1].setdefault(moment, []).append(item)
        return [list(timeline.values()) for timeline in timelines], [list(timeline) for timeline in timelines]

    def _entries(self) -> list[list[tuple[str, list[str]]]]:
        """For each id, its items with their rows."""
        if self.id is None or self.item is None:
            raise UsageError(f"name the columns of {self.name} with --columns ID,ITEM; it has {', '.join(self.header)}")
        groups: dict[str, list[tuple[str, list[str]]]] = {}
        for row in self.rows:
            if row[self.id]:
                groups.setdefault(row[self.id], []).append((row[self.item], row))
        if nameless := len(self.rows) - sum(map(len, groups.values())):
            message = f"Left out {nameless} rows of {self.name} that have no {self.header[self.id]}."
            warnings.warn(message, ReadingWarning, stacklevel=4)
        return list(groups.values())

    def _header_position(self, is_certain: bool) -> int | None:
        """A header is the first wide row, of words that no other row holds. Titles may stand above it."""
        usual = Counter(map(len, self.rows)).most_common(1)[0][0]
        start = next((n for n, row in enumerate(self.rows[:10]) if len(row) >= usual), 0)
        names = [cell for cell in self.rows[start] if cell]
        if is_certain:
            return start
        others = [row for row in self.rows if row != self.rows[start]]
        is_widest = all(len(row) <= len(self.rows[start]) for row in others)
        is_unique = set(names).isdisjoint(cell for row in others for cell in row)
        is_named = len(names) > 1 or _find(names, _ITEM_NAMES) is not None
        return (
            start
            if others and is_widest and is_unique and is_named and not all(map(_NUMBER.fullmatch, names))
            else None
        )

    def _find_columns(self, columns: tuple[str, ...]) -> list[int | None]:
        found = [_find(self.header, names) for names in (_ID_NAMES, _ITEM_NAMES, _TIME_NAMES)]
        if self.header[:1] == [""] and found[0] is None:  # a data frame's index
            found[0] = 0
        if len(columns) not in (0, 2, 3):
            raise UsageError("--columns takes ID,ITEM or ID,ITEM,TIME")
        known = list(map(_folded, self.header))
        for role, column in enumerate(columns):
            if _folded(column) not in known:
                raise UsageError(f"{self.name} has no column {column!r}; it has {', '.join(self.header)}")
            found[role] = known.index(_folded(column))
        return found

    def _guess_layout(self) -> str:
        if not self.header:
            return "baskets"
        has_repeats = self.id is not None and len({row[self.id] for row in self.rows}) < len(self.rows)
        if has_repeats and self.item is None and len(self.header) == 2 + (self.time is not None):
            self.item = min({0, 1, 2} - {self.id, self.time})
        if has_repeats and self.item is not None:
            return "long"
        columns = [{row[n] for row in self.rows} - {""} for n in range(len(self.header)) if n != self.id]
        if {cell.lower() for cells in columns for cell in cells} <= _YES | _NO:
            return "flags"
        stems = {re.sub(r"\d+", "", name) for n, name in enumerate(self.header) if n != self.id}
        return "baskets" if len(stems) == 1 else "attributes"


def _rows(text: str, name: str) -> list[list[str]]:
    if declared := re.match(r"sep=(.)\n", text):
        text = text[declared.end() :]
    text = re.sub(r"\A(?:\s*#[ \t].*\n)+", "", text)
    try:
        delimiter = declared[1] if declared else max("\t;|,", key=lambda mark: _rows_split_by(mark, text[:50_000]))
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        rows = [[" ".join(cell.split()) for cell in row] for row in reader]
    except (csv.Error, ValueError) as error:
        raise WebominerError(f"{name} is not readable as CSV: {error}") from error
    for row in rows:
        while row and not row[-1]:
            row.pop()
    if not any(rows):
        raise WebominerError(f"{name} is empty")
    return [row for row in rows if row]


def _rows_split_by(delimiter: str, sample: str) -> int:
    return sum(len(row) > 1 for row in islice(csv.reader(io.StringIO(sample), delimiter=delimiter), 200))


def _folded(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def _find(header: list[str], names: str) -> int | None:
    spellings = [(folded, _NAME_ENDING.sub("", folded)) for folded in map(_folded, header)]
    return next((n for name in names.split() for n, forms in enumerate(spellings) if name in forms), None)
