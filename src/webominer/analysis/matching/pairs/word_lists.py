"""The word lists of data/words.toml, spelled as `titles` spells terms."""

import re
import tomllib
from pathlib import Path

from anyascii import anyascii

from webominer.analysis.words import fold

_WORDS = tomllib.loads((Path(__file__).parent / "data" / "words.toml").read_text(encoding="utf-8"))
HAN = "\u3400-\u9fff\U00020000-\U0002ffff"
_ALPHABETS = re.compile(f"[^\0-\x7f{HAN}]+")
_WORD_BREAK = re.compile(
    r"(?<=[\u3041-\u3096])(?=[\u30a1-\u30fa])|(?<=[\u30a1-\u30fa\u30fc])(?=[\u3041-\u3096])|\bال(?=\w{3})"
)
"""Between the two Japanese syllabaries; and the Arabic article, which is written as part of its word."""


def latin(text: str) -> str:
    """Folded text with every script but Han in Latin letters, so that "Норван" equals "Norvan"."""
    folded = fold(text)
    return folded if folded.isascii() else _ALPHABETS.sub(_transliterated, _WORD_BREAK.sub(" ", folded))


def _transliterated(found: re.Match[str]) -> str:
    letters = (anyascii(it) if it.isalpha() or "\u0900" <= it <= "\u17ff" else " " for it in found[0])
    return "".join(letters).replace("'", "").replace("`", "").lower()


def _words(text: str) -> frozenset[str]:
    return frozenset(latin(text).split())


_NOT_BEFORE, _NOT_AFTER, _WITH_AFTER = (_words(_WORDS["opposites"][name]) for name in ("before", "after", "with"))
MARKERS = {name: _words(text) for name, text in _WORDS["markers"].items()}
SPELLINGS: dict[str, str] = _WORDS["spellings"] | dict.fromkeys(MARKERS["negation"], "without")
CHOICES = [[_words(text) for text in choices] for choices in _WORDS["choices"].values()]
PLAIN = _words(_WORDS["plain"])
FOR = _words(_WORDS["for"])
COMPONENT = re.compile("|".join(_WORDS["components"]))
_NEGATED = re.compile(f"(?:{'|'.join(sorted(_NOT_BEFORE))})(.{{4,}})|(.{{3,}})(?:{'|'.join(sorted(_NOT_AFTER))})")


def opposites(term: str) -> list[str]:
    """The words that this one would deny, if they exist: "salted" for "unsalted"."""
    found = _NEGATED.fullmatch(term)
    return [] if not found else [found[1]] if found[1] else [found[2] + ending for ending in ("", *_WITH_AFTER)]
