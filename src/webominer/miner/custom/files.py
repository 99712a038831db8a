"""Pattern tables as users' editors save them."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from webominer.automata import PatternTable
from webominer.errors import WebominerError
from webominer.formats.text import read_text
from webominer.miner.custom.roles import read_patterns


def load_patterns(paths: Iterable[str | PathLike[str]]) -> list[PatternTable]:
    """The checked tables of these files, one for each tuple type."""
    tables: dict[str, PatternTable] = {}
    for path in map(Path, paths):
        table = read_patterns(read_text(path), str(path))
        if tables.setdefault(table.name, table) != table:
            raise WebominerError(f"{path}: an earlier table already defines the type {table.name!r}")
    return list(tables.values())
