"""Words in any script, spelled so that case, accents and character width do not matter."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import Generic, TypeVar

Meaning = TypeVar("Meaning")

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul: no spaces part their words, or the parts of their compounds.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3\U00020000-\U0002ffff"

_TOKEN = re.compile(rf"[{UNSPACED}]|(?:[^\W_{UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])+")  # \w omits Indic vowels
_ASCII_TOKEN = re.compile("[a-z0-9]+")
_DROPPED = re.compile("[\u0300-\u036f\u0591-\u05bd\u0640\u064b-\u065f\u00ad\u200c\u200d]")
_OTHER_DIGIT = re.compile(r"[^\D0-9]")
_PLAIN_LETTERS = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "ی": "ي", "ک": "ك"})


def fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    bare = _DROPPED.sub("", unicodedata.normalize("NFKD", text.replace("™", " ")).casefold())
    return unicodedata.normalize("NFC", _OTHER_DIGIT.sub(lambda digit: str(int(digit[0])), bare)).translate(
        _PLAIN_LETTERS
    )


def tokens(text: str) -> list[str]:
    """Folded words; in a script without spaces, single characters."""
    return _ASCII_TOKEN.findall(text.lower()) if text.isascii() else _TOKEN.findall(fold(text))


def key(text: str) -> str:
    """Equal for spellings such as "TP-Link" and "tp link"."""
    return "".join(tokens(text))


class Phrases(Generic[Meaning]):
    """Finds known phrases among tokens, the longest first."""

    def __init__(self, meanings: Iterable[tuple[str, Meaning]]) -> None:
        self._by_first_word: dict[str, list[tuple[list[str], Meaning]]] = {}
        for words, meaning in sorted(((tokens(phrase), it) for phrase, it in meanings), key=lambda it: -len(it[0])):
            if words:
                self._by_first_word.setdefault(words[0], []).append((words, meaning))

    def find(self, words: Sequence[str]) -> Iterator[tuple[int, int, Meaning]]:
        """The start, end and meaning of each phrase. They never overlap."""
        if self._by_first_word.keys().isdisjoint(words):
            return
        end = 0
        for start, word in enumerate(words):
            if start >= end:
                for phrase, meaning in self._by_first_word.get(word, ()):
                    if words[start : start + len(phrase)] == phrase:
                        end = start + len(phrase)
                        yield start, end, meaning
                        break

    def occur_in(self, words: Sequence[str]) -> bool:
        return next(self.find(words), None) is not None


_FOR = Phrases(
    (word, True)
    for word in (
        "for", "fits", "compatible", "with", "für", "passend", "mit", "pour", "avec", "para", "con", "com", "per",
        "voor", "dla", "için", "для",
    )
)  # fmt: skip


def subject(words: list[str]) -> list[str]:
    """The words that name the thing itself: "case" in "case for Samsung tablets"."""
    return next((words[:start] for start, _, _ in _FOR.find(words) if start), words)
