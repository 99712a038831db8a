"""The word lists of data/regions.toml."""

import re
import tomllib
from functools import cache
from pathlib import Path


@cache
def _lists() -> dict[str, str]:
    return tomllib.loads((Path(__file__).parents[1] / "data" / "regions.toml").read_text(encoding="utf-8"))


@cache
def words(name: str) -> frozenset[str]:
    return frozenset(" ".join(entry.split()) for entry in _lists()[name].split(","))


def says(name: str, text: str) -> bool:
    """Whether the text holds a phrase of the list."""
    text = text.lower().replace("’", "'")
    return any(phrase in text for phrase in words(name))


@cache
def any_of(name: str) -> str:
    """The list as a group of a regular expression, longest entries first."""
    return f"(?:{'|'.join(re.escape(word) for word in sorted(words(name), key=lambda word: (-len(word), word)))})"
