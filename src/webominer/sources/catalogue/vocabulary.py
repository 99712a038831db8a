"""The word lists of headings.toml, in a form that ignores case, accents and marks."""

import re
import tomllib
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

_PLAIN = str.maketrans({"ł": "l", "ø": "o", "ı": "i", "đ": "d", "æ": "ae", "œ": "oe"})
_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_WORD = re.compile(r"\d+|[^\s\d_/\\|()\[\]{}.,:;'’\"*?¿!+&=<>#-]+")
_CAMEL_CASE = re.compile(r"(?<=[a-z]{2})(?=[A-Z])")


@lru_cache(maxsize=4096)
def bare(text: str) -> str:
    """Letters and digits alone, in lower case and without accents. A text of marks alone stays as it is."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold()))).translate(_PLAIN) or text


def words(text: str) -> list[re.Match[str]]:
    return list(_WORD.finditer(text))


def bare_words(text: str) -> list[str]:
    return [bare(word[0]) for word in words(_CAMEL_CASE.sub(" ", text))]


@cache
def section(name: str) -> dict[str, tuple[str, int]]:
    """For each phrase, the first key that lists it, and its place in that list."""
    found: dict[str, tuple[str, int]] = {}
    for key, phrases in _sections()[name].items():
        for rank, phrase in enumerate(phrases.split(",")):
            for spelling in (bare(phrase.strip()), bare(phrase.strip().translate(_SPELLED_OUT))):
                found.setdefault(spelling, (key, rank))
    return found


def meaning(text: str) -> str | None:
    """Of a cell's text."""
    return section("cells").get(bare(text[:100]), (None,))[0]


@cache
def _sections() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name("headings.toml").read_text(encoding="utf-8"))
