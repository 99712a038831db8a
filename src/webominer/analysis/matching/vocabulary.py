"""The word lists of data/words.toml."""

import re
import tomllib
from pathlib import Path

from webominer.analysis.words import fold

_WORDS = tomllib.loads((Path(__file__).parent / "data" / "words.toml").read_text(encoding="utf-8"))

SPELLINGS: dict[str, str] = _WORDS["spellings"]
EDITIONS = frozenset(_WORDS["editions"])
ACCESSORIES = frozenset(map(fold, _WORDS["accessories"]))
PLAIN = frozenset(_WORDS["plain"])
UNITS = frozenset(_WORDS["units"])
CLOTHING_SIZES = frozenset(_WORDS["clothing_sizes"])
AUDIENCES = [frozenset(map(fold, words)) for words in _WORDS["audiences"]]
CONSOLES = list(map(frozenset[str], _WORDS["consoles"]))
COMPONENT = re.compile("|".join(_WORDS["components"]))
