"""Transactions and sequences from FIMI, SPMF, CSV, JSON and XML files."""

import re
import unicodedata
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

from webominer.errors import UsageError, WebominerError
from webominer.patterns.documents import children_of, items_of, json_root, xml_value
from webominer.patterns.tables import LAYOUTS, Events, Table
from webominer.patterns.textfiles import FilePath, read_text, warn

_NAMED_ITEM = re.compile(r"^@ITEM=(\d+)=(.*)$", re.MULTILINE)
_COMMENT = re.compile(r"^[#%@].*$", re.MULTILINE)
_NOT_PLAIN_NUMBERS = re.compile(r"[^0-9\s-]|\b0[0-9]|[0-9]{19}")
_END_OF_EVENT = re.compile(r"\s-1(?:\s|$)")
_TIME = re.compile(r"(?<!\S)<([0-9]{1,18})>(?!\S)")


def read_baskets(
    path: FilePath, *, layout: str | None = None, columns: tuple[str, ...] = (), encoding: str | None = None
) -> list[list[Hashable]]:
    """A file's transactions. In a CSV with one item a row, `columns` names the id's and the item's."""
    return parse_baskets(_read(path, encoding), path, layout, columns)


def parse_baskets(
    text: str, path: FilePath, layout: str | None = None, columns: tuple[str, ...] = ()
) -> list[list[Hashable]]:
    layout = _layout(text, path, layout, columns)
    if layout == "nested":
        return [list(items_of(child)) for child in _nested(text, path)]
    if layout == "fimi":
        return _fimi(text)
    if layout == "spmf":
        return [list(chain.from_iterable(events)) for events in _spmf(text, path)[0]]
    return _table(text, path, layout, columns).baskets()


def read_sequences(
    path: FilePath, *, layout: str | None = None, columns: tuple[str, ...] = (), encoding: str | None = None
) -> tuple[list[Events], list[list[float]] | None]:
    """A file's sequences, and their events' times if it has any. `columns` names a CSV's id, item and time."""
    text = _read(path, encoding)
    layout = _layout(text, path, layout, columns)
    if layout == "nested":
        return [[list(items_of(event)) for event in _events(child, path)] for child in _nested(text, path)], None
    if layout == "fimi":
        return [[[item] for item in items] for items in _fimi(text)], None
    return _spmf(text, path) if layout == "spmf" else _table(text, path, layout, columns).sequences()


def _read(path: FilePath, encoding: str | None) -> str:
    text = unicodedata.normalize("NFC", read_text(path, encoding))
    if not text.strip():
        raise WebominerError(f"{path} is empty")
    return text


def _layout(text: str, path: FilePath, layout: str | None, columns: tuple[str, ...]) -> str | None:
    """None is a CSV whose layout is still to be found."""
    if layout not in (None, "fimi", "spmf", *LAYOUTS):
        raise UsageError(f"the layout is fimi, spmf or one of {', '.join(LAYOUTS)}, not {layout!r}")
    if layout or columns:
        return layout or "long"
    start = _COMMENT.sub("", text[:100_000]).lstrip()
    suffixes = {suffix.lower() for suffix in Path(path).suffixes}
    is_csv = bool(suffixes & {".csv", ".tsv"})
    if not is_csv and (suffixes & {".json", ".jsonl", ".ndjson"} or re.match(r"[{[]|<\D", start)):
        return "nested"
    if _END_OF_EVENT.search(start) and not re.search("[,;]", start):
        return "spmf"
    if is_csv:
        return None
    return None if re.search(r"[,;\t|]", start) and re.search(r"[^0-9\s]", start) else "fimi"


def _table(text: str, path: FilePath, layout: str | None, columns: tuple[str, ...]) -> Table:
    table = Table(text, str(path), layout, columns)
    if layout is None:
        warn(table.describe())
    return table


def _nested(text: str, path: FilePath) -> Iterator[Any]:
    return children_of((xml_value if text.lstrip().startswith("<") else json_root)(text, str(path)))


def _events(sequence: Any, path: FilePath) -> list[Any]:
    """A sequence is an array, or an object that holds one."""
    if isinstance(sequence, list):
        return sequence
    arrays = [value for value in sequence.values() if isinstance(value, list)]
    if len(arrays) > 1:  # in XML every label holds an array, and the longest is the repeated one
        arrays = [array for array in arrays if len(array) > 1] or arrays[-1:]
    if len(arrays) != 1:
        raise WebominerError(f"{path}: each sequence must be an array of events, or an object with one such array")
    return arrays[0]


def _lines(text: str, is_timed: bool = False) -> tuple[list[list[str]], Callable[[str], Hashable]]:
    """Each line's words, and how to read one as an item."""
    names = dict(_NAMED_ITEM.findall(text))
    text = _COMMENT.sub("", text)
    lines = [line.split() for line in text.split("\n")]
    if names:
        return lines, lambda word: names.get(word, word)
    items = _TIME.sub(" ", text) if is_timed else text
    if not _NOT_PLAIN_NUMBERS.search(items):
        with suppress(ValueError):
            return lines, {word: int(word) for word in set(items.split())}.__getitem__
    return lines, str


def _fimi(text: str) -> list[list[Hashable]]:
    lines, item = _lines(text)
    return [list(map(item, words)) for words in lines if words]


def _spmf(text: str, path: FilePath) -> tuple[list[Events], list[list[float]] | None]:
    """-1 ends an event and -2, or the end of the line, a sequence. `<5>` gives an event's time."""
    is_timed = _TIME.search(_COMMENT.sub("", text)) is not None
    lines, item = _lines(text, is_timed)
    sequences: list[Events] = []
    times: list[list[float]] = []
    for number, words in enumerate(lines, 1):
        events: Events = []
        event: list[Hashable] = []
        clock: list[float] = []
        for word in words if not words or words[-1] == "-2" else (*words, "-2"):
            if is_timed and (time := _TIME.fullmatch(word)):
                clock.append(int(time[1]))
            elif word not in ("-1", "-2"):
                event.append(item(word))
            elif event:
                events.append(event)
                event = []
            if word == "-2":
                if is_timed and (len(clock) != len(events) or clock != sorted(set(clock))):
                    raise WebominerError(f"{path}, line {number}: each event needs a <time>, later than the last")
                sequences.append(events)
                times.append(clock)
                events, clock = [], []
    return sequences, times if is_timed else None
