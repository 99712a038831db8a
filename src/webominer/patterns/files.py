"""Transactions and sequences from FIMI, SPMF, CSV, JSON and XML files."""

import re
from collections.abc import Hashable, Iterable, Iterator
from itertools import chain
from typing import Any

from webominer.errors import UsageError, WebominerError
from webominer.garbage import collector_paused
from webominer.patterns.data_files import DataFile, FilePath, Items, warn
from webominer.patterns.documents import items_of, transactions_of
from webominer.patterns.json_stream import json_root
from webominer.patterns.tables import LAYOUTS, Events, Table
from webominer.patterns.xml_stream import xml_root

_NAMED_ITEM = re.compile(r"^@ITEM=(\d+)=(.*)$", re.MULTILINE)
_COMMENT = re.compile(r"^[#%@].*$", re.MULTILINE)
_PLAIN_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_END_OF_EVENT = re.compile(r"\s-1(?:\s|$)")
_TIME = re.compile(r"(?<!\S)<([0-9]{1,18})>(?!\S)")
# SPMF writes `3 5:30:10 20` for items, their total utility and each one's, and `3[10] -1 -2 SUtility:10` in a sequence.
_UTILITY_LINE = re.compile(r"[ \t]*\d[\d \t]*:[ \t]*-?[\d.]+[ \t]*:[-\d. \t]+(?::[-\d. \t]+)?")
_ITEM_UTILITIES = re.compile(r":.*")
_EVENT_UTILITIES = re.compile(r"(?<=\d)(?:\[-?[\d.]+\]|\([\d.]+\))|\bSUtility:.*")


def read_baskets(
    path: FilePath, *, layout: str | None = None, columns: tuple[str, ...] = (), encoding: str | None = None
) -> list[list[Hashable]]:
    """A file's transactions. In a CSV with one item a row, `columns` names the id's and the item's."""
    return parse_baskets(DataFile.read(path, encoding), layout, columns)


@collector_paused()
def parse_baskets(file: DataFile, layout: str | None = None, columns: tuple[str, ...] = ()) -> list[list[Hashable]]:
    layout, items = _layout(file, layout, columns), Items(file.name)
    if layout == "nested":
        return [_atoms(child, items) for child in _nested(file)]
    if layout == "fimi":
        return _fimi(file, items)
    if layout == "spmf":
        return [list(chain.from_iterable(events)) for events in _spmf(file, items)[0]]
    return _table(file, layout, columns).baskets()


@collector_paused()
def read_sequences(
    path: FilePath, *, layout: str | None = None, columns: tuple[str, ...] = (), encoding: str | None = None
) -> tuple[list[Events], list[list[float]] | None]:
    """A file's sequences, and their events' times if it has any. `columns` names a CSV's id, item and time."""
    file = DataFile.read(path, encoding)
    layout, items = _layout(file, layout, columns), Items(file.name)
    if layout == "nested":
        return [[_atoms(event, items) for event in _events(child, path, items)] for child in _nested(file)], None
    if layout == "fimi":
        return [[items.keep([item]) for item in line] for line in _fimi(file, items)], None
    return _spmf(file, items) if layout == "spmf" else _table(file, layout, columns).sequences()


def _layout(file: DataFile, layout: str | None, columns: tuple[str, ...]) -> str | None:
    """None is a CSV whose layout is still to be found."""
    if layout not in (None, "fimi", "spmf", *LAYOUTS):
        raise UsageError(f"the layout is fimi, spmf or one of {', '.join(LAYOUTS)}, not {layout!r}")
    if layout or columns:
        return layout or "long"
    start = _COMMENT.sub("", file.start).lstrip()
    is_csv = bool(file.suffixes & {".csv", ".tsv"})
    if not is_csv and (file.suffixes & {".json", ".jsonl", ".ndjson"} or re.match(r"[{[]|<\D", start)):
        return "nested"
    if _END_OF_EVENT.search(start) and not re.search("[,;]", start):
        return "spmf"
    if _has_item_utilities(start):
        return "fimi"
    if is_csv:
        return None
    return None if re.search(r"[,;\t|]", start) and re.search(r"[^0-9\s]", start) else "fimi"


def _has_item_utilities(text: str) -> bool:
    """Whether the first line has as many utilities as items. Otherwise its colons are part of its items."""
    line = text[:100_000].lstrip().partition("\n")[0]
    parts = [len(part.split()) for part in line.split(":")]
    return bool(_UTILITY_LINE.fullmatch(line)) and parts[0] == parts[2]


def _table(file: DataFile, layout: str | None, columns: tuple[str, ...]) -> Table:
    table = Table(file, layout, columns)
    if layout is None:
        warn(table.describe())
    return table


def _nested(file: DataFile) -> Iterator[Any]:
    return transactions_of((xml_root if file.start.lstrip().startswith("<") else json_root)(file))


def _atoms(value: Any, items: Items) -> list[Hashable]:
    atoms = list(items_of(value))
    items.take(sum(map(len, atoms)) // 100)
    return items.keep(list[Hashable](atoms))


def _events(sequence: Any, path: FilePath, items: Items) -> list[Any]:
    """A sequence is an array, or an object that holds one."""
    items.take(3)
    if isinstance(sequence, list):
        return sequence
    arrays = [value for value in sequence.values() if isinstance(value, list)]
    if len(arrays) > 1:  # in XML every label holds an array, and the longest is the repeated one
        arrays = [array for array in arrays if len(array) > 1] or arrays[-1:]
    if len(arrays) != 1:
        raise WebominerError(f"{path}: each sequence must be an array of events, or an object with one such array")
    return arrays[0]


def _lines(file: DataFile, items: Items, has_events: bool) -> Iterator[list[str]]:
    """The words on each line of a FIMI or SPMF file."""
    text = _COMMENT.sub("", file.text())
    if has_events or _has_item_utilities(text):
        text, found = (_EVENT_UTILITIES if has_events else _ITEM_UTILITIES).subn("", text)
        if found:
            warn(f"{file.name} is an SPMF utility file. Its items are mined, and its utilities are not used.")
    for line in re.finditer("^.*", text, re.MULTILINE):
        if len(line[0]) > 1_000_000:
            items.take(len(line[0]))  # splitting it takes far more memory than its items will
        yield line[0].split()


def _name_items(file: DataFile, items: Items, lists: Iterable[list[Any]]) -> None:
    """Replace the words by the names that the file gives them, or by integers if all of them are plain numbers."""
    names, words = dict(_NAMED_ITEM.findall(file.text())), list(map(str, items.known))
    are_numbers = not names and all(map(_PLAIN_NUMBER.fullmatch, words))
    item_of = {word: int(word) if are_numbers else names.get(word, word) for word in words}
    for each in lists:
        each[:] = map(item_of.__getitem__, each)


def _fimi(file: DataFile, items: Items) -> list[list[Any]]:
    baskets = list(map(items.keep, filter(None, _lines(file, items, has_events=False))))
    _name_items(file, items, baskets)
    return baskets


def _spmf(file: DataFile, items: Items) -> tuple[list[Events], list[list[float]] | None]:
    """-1 ends an event and -2, or the end of the line, a sequence. `<5>` gives an event's time."""
    is_timed = _TIME.search(_COMMENT.sub("", file.text())) is not None
    sequences: list[Events] = []
    times: list[list[float]] = []
    for number, words in enumerate(_lines(file, items, has_events=True), 1):
        events: Events = []
        event: list[Hashable] = []
        clock: list[float] = []
        for word in words if not words or words[-1] == "-2" else (*words, "-2"):
            if is_timed and (time := _TIME.fullmatch(word)):
                clock.append(int(time[1]))
            elif word not in ("-1", "-2"):
                event.append(word)
            elif event:
                events.append(items.keep(event))
                event = []
            if word == "-2":
                if is_timed and (len(clock) != len(events) or clock != sorted(set(clock))):
                    raise WebominerError(f"{file.name}, line {number}: each event needs a <time>, later than the last")
                items.take(3)
                sequences.append(events)
                times.append(clock)
                events, clock = [], []
    _name_items(file, items, chain.from_iterable(sequences))
    return sequences, times if is_timed else None
