"""The seed NFAs: the pattern tables that ship in data/patterns."""

from functools import cache
from pathlib import Path

from webominer.automata import PatternTable, read_table

SEED_TYPES = ("product", "list", "form", "text", "noise", "singleton", "structure")
_TABLES = Path(__file__).parent / "data" / "patterns"


@cache
def seed(name: str) -> PatternTable:
    """The table of one of `SEED_TYPES`, with its `.automaton`, `.decoder` and `.minimum`."""
    return read_table((_TABLES / f"{name}.toml").read_text(encoding="utf-8"), f"{name}.toml")
