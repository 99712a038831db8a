"""The word lists of data/words.toml, spelled as `titles` spells terms."""

import re
import tomllib
from pathlib import Path

from anyascii import anyascii

from webominer.analysis.words import UNSPACED, fold

_WORDS = tomllib.loads((Path(__file__).parent / "data" / "words.toml").read_text(encoding="utf-8"))
_ALPHABETS = re.compile(f"[^\0-\x7f{UNSPACED}]+")


def latin(text: str) -> str:
    """Folded text with every alphabet in Latin letters, so that "Норван" equals "Norvan"."""
    folded = fold(text)
    return folded if folded.isascii() else _ALPHABETS.sub(_transliterated, folded)


def _transliterated(found: re.Match[str]) -> str:
    letters = (anyascii(it) if it.isalpha() or "\u0900" <= it <= "\u0dff" else " " for it in found[0])
    return "".join(letters).replace("'", "").replace("`", "").lower()


def _words(text: str) -> frozenset[str]:
    return frozenset(latin(text).split())


SPELLINGS: dict[str, str] = _WORDS["spellings"]
MARKERS = {name: _words(text) for name, text in _WORDS["markers"].items()}
CHOICES = [[_words(text) for text in choices] for choices in _WORDS["choices"].values()]
PLAIN = _words(_WORDS["plain"])
FOR = _words(_WORDS["for"])
COMPONENT = re.compile("|".join(_WORDS["components"]))
