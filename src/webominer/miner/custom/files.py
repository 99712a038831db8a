"""Pattern tables as users' editors save them."""

import codecs
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from webominer.automata import PatternTable
from webominer.automata.table import LONGEST_TABLE
from webominer.errors import WebominerError
from webominer.miner.custom.roles import read_patterns

_MARKS = {codecs.BOM_UTF32_LE: "utf-32", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}


def load_patterns(paths: Iterable[str | PathLike[str]]) -> list[PatternTable]:
    """The checked tables of these files, one for each tuple type."""
    tables: dict[str, PatternTable] = {}
    for path in map(Path, paths):
        table = read_patterns(_text_of(path), str(path))
        if tables.setdefault(table.name, table) != table:
            raise WebominerError(f"{path}: an earlier table already defines the type {table.name!r}")
    return list(tables.values())


def _text_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(4 * LONGEST_TABLE + 8)
        return data.decode(next((name for mark, name in _MARKS.items() if data.startswith(mark)), "utf-8"))
    except UnicodeDecodeError as error:
        raise WebominerError(f"{path}: byte {error.start} is not UTF-8: save the table as UTF-8") from None
    except OSError as error:
        raise WebominerError(f"{path}: {error.strerror}") from None
