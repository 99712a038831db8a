"""The header and rows of a CSV file as people save it."""

import re
from collections import Counter

from webominer.errors import LimitError, WebominerError
from webominer.formats.delimited import csv_rows
from webominer.output.text import unguarded
from webominer.patterns.data_files import DataFile, Items, warn

Row = list[str]

# Likeliest first.
ID_NAMES = "transaction tid basket order invoice bill receipt sequence sid session customer member user id"
ITEM_NAMES = "item product article sku stockcode event page action"
TIME_NAMES = "time timestamp date datetime at day invoicedate orderdate eventtime position step eid"

_NAME_ENDING = re.compile(r"(?<=.)(id|no|nr|number|name|description|s)$")
_NUMBER = re.compile(r"[-+]?[\d.,]+")
_TOTAL = re.compile(r"(grand )?(totals?|sum|summe|gesamt):?", re.IGNORECASE)
_UNIT = re.compile(r"[(\[].*[)\]]|[-$€£¥%]?")


def read_rows(file: DataFile) -> list[Row]:
    """The rows that hold anything, without comments above them and without their trailing empty cells."""
    text, items = re.sub(r"\A(?:#[ \t].*\n|\n)++|^```\w*$", "", file.text(), flags=re.MULTILINE), Items(file.name)
    try:
        rows = [items.keep([" ".join(unguarded(cell).split()) for cell in row.texts()]) for row in csv_rows(text)]
    except LimitError:
        raise
    except WebominerError as error:
        raise WebominerError(f"{file.name}: {error}") from None
    if not rows:
        raise WebominerError(f"{file.name} is empty")
    return rows


def split_header(rows: list[Row], name: str, is_certain: bool) -> tuple[Row, list[Row]]:
    """The header, empty if there is none, and the rows below it at its width. Titles may stand above it."""
    usual = Counter(map(len, rows)).most_common(1)[0][0]
    start = next((n for n, row in enumerate(rows[:10]) if len(row) >= usual and all(row[1:])), 0)
    header, body = rows[start], [row for row in rows[start + 1 :] if row != rows[start]]
    if not is_certain and not _is_header(header, body):
        return [], rows
    if wide := next((row for row in body if len(row) > len(header)), None):
        raise WebominerError(f"{name}: the row {', '.join(wide)[:60]!r} has more cells than the header")
    if body and all(map(_UNIT.fullmatch, body[0])):
        body = body[1:]
    if body and _TOTAL.fullmatch(body[-1][0]) and all(row[0] != body[-1][0] for row in body[:-1]):
        warn(f"Left out the last row of {name}, which is a total.")
        body.pop()
    Items(name).take(len(header) * len(body))
    for row in body:
        row += [""] * (len(header) - len(row))
    return header, body


def _is_header(row: Row, body: list[Row]) -> bool:
    """A header has well-known names, or words that no other row holds."""
    has_item_column = find_column(row, ITEM_NAMES) is not None
    if has_item_column and find_column(row, ID_NAMES) is not None:
        return True
    names = {cell for cell in row if cell}
    if not body or all(map(_NUMBER.fullmatch, names)) or max(map(len, body)) > len(row):
        return False
    if not names.isdisjoint(cell for other in body for cell in other):
        return False
    if has_item_column or are_numbered(row[1:]):
        return True
    # Baskets differ in size, have no gaps, and put one item now here, now there.
    places = {(cell, column) for other in body[:10_000] for column, cell in enumerate(other) if len(cell) > 1}
    wanders = len({cell for cell, _ in places}) * 1.3 < len(places)
    is_ragged = sum(len(other) < len(row) for other in body) * 2 > len(body) and all(map(all, body))
    return len(names) > 1 and not (wanders and is_ragged)


def are_numbered(names: Row) -> bool:
    """Such as item1, item2, item3."""
    return len(names) > 1 and len({re.sub(r"\d+", "", name) for name in names}) == 1


def folded(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def find_column(header: Row, names: str) -> int | None:
    spellings = [(name, _NAME_ENDING.sub("", name)) for name in map(folded, header)]
    return next((n for name in names.split() for n, forms in enumerate(spellings) if name in forms), None)
