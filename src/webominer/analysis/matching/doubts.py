"""Small differences that often mark another product. They hold a pair back for the user to decide."""

import re
import tomllib
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

from rapidfuzz import fuzz
from rapidfuzz.distance import LCSseq

from webominer.analysis.matching.records import Record, missing_pieces, price_ratio
from webominer.analysis.matching.vetoes import is_multipack_of, shared_model_number
from webominer.analysis.words import fold, subject, tokens

_WORDS = tomllib.loads((Path(__file__).parent / "data" / "words.toml").read_text(encoding="utf-8"))
_EDITIONS = {word: word for word in _WORDS["editions"]} | _WORDS["spellings"]
_ACCESSORIES = frozenset(map(fold, _WORDS["accessories"]))
_PLAIN = frozenset(_WORDS["plain"])
_SIZES = frozenset(_WORDS["clothing_sizes"])
_AUDIENCES = [frozenset(map(fold, words)) for words in _WORDS["audiences"]]
_BRACKETED = re.compile(r"\([^()]*\)")
_SUFFIX = re.compile(r"(?<![\w.,])(?:[A-Z]{1,3}\d?|[2-9])(?![\w.,\"])")
_BUNDLE = re.compile(r"\s\+\s|\bbundle\b", re.IGNORECASE)


def doubt(one: Record, other: Record) -> str | None:
    """Why the two may be different products."""
    rules = _ALWAYS if shared_model_number(one, other) else _ALWAYS + _WITHOUT_MODEL_NUMBER
    return next(filter(None, (rule(*pair) for rule in rules for pair in ((one, other), (other, one)))), None)


def _edition(record: Record, other: Record) -> str | None:
    theirs = {_EDITIONS.get(piece) for piece in other.named}
    code = shared_model_number(record, other)
    for before, word in pairwise(record.sequence):
        is_missing = _EDITIONS.get(word) == word and word not in theirs and before + word not in other.all_letters
        if is_missing and before in other.named and (code.endswith(before) or not code):
            return f'only one says "{word}"'
    return None


def _accessory(record: Record, other: Record) -> str | None:
    if _ACCESSORIES.isdisjoint(record.named):
        return None
    words, their_words = tokens(_BRACKETED.sub(" ", record.title)), tokens(other.title)
    named = [word for word in subject(words) if word in _ACCESSORIES and word not in other.all_letters]
    if not named or not _ACCESSORIES.isdisjoint(subject(their_words)):
        return None
    code = shared_model_number(record, other)
    is_cheap = (price_ratio(record, other) or 1) < 0.4
    is_for_it = code != record.model_key and code not in "".join(subject(words)) and subject(their_words) == their_words
    return f'only one is a "{named[0]}"' if is_cheap or is_for_it or not code else None


def _audience(record: Record, other: Record) -> str | None:
    ours, theirs = ({words for words in _AUDIENCES if words & each.named} for each in (record, other))
    return "they are for different people" if ours and theirs and ours.isdisjoint(theirs) else None


def _bundle(record: Record, other: Record) -> str | None:
    parts = _BUNDLE.split(record.title)
    if len(parts) > 1 and not _BUNDLE.search(other.title):
        added = [word for word in tokens(parts[-1]) or ["bundle"] if word not in _PLAIN]
        if added and not any(word in other.named for word in added):
            return "only one is a bundle"
    return None


def multipack(record: Record, other: Record) -> str | None:
    return "only one is a multipack" if is_multipack_of(record, other) else None


def _brand(record: Record, other: Record) -> str | None:
    brands = [fold(str(each.attributes.get("brand", ("",))[0])) for each in (record, other)]
    if all(brands) and all(
        fuzz.partial_ratio("".join(tokens(brand)), rest.all_letters) < 80
        for brand, rest in zip(brands, (other, record), strict=True)
    ):
        return "the brand differs"
    return None


def _swapped_word(record: Record, other: Record) -> str | None:
    ours, theirs = _telling_words(record, other), _telling_words(other, record)
    for a in ours if len(ours) <= 2 and len(theirs) <= 2 else ():
        for b in theirs:
            is_like_for_like = a[0].isdigit() == b[0].isdigit() and not _is_shortened(*sorted((a, b), key=len))
            shared_sides = sum(map(str.__eq__, _neighbours(a, record), _neighbours(b, other)))
            if is_like_for_like and shared_sides >= (1 if len(ours) == len(theirs) == 1 else 2):
                return f'one says "{a}" where the other says "{b}"'
    return None


def _is_shortened(short: str, long: str) -> bool:
    return short[0] == long[0] and short.isalpha() and LCSseq.similarity(short, long) == len(short)


def _size(record: Record, other: Record) -> str | None:
    ours, theirs = (_SIZES.intersection(re.split(r"[\s,/()]+", each.title.lower())) for each in (record, other))
    initials = [{size if size[0] == "x" else size[0] for size in sizes} for sizes in (ours, theirs)]
    return "the size differs" if ours and theirs and initials[0].isdisjoint(initials[1]) else None


def _suffix(record: Record, other: Record) -> str | None:
    """A mark such as "V2", or a colour, on a title that is otherwise the same."""
    added = _telling_words(record, other)
    if not 0 < len(added) <= 2 or _telling_words(other, record):
        return None
    marks = [] if record.title.isupper() else _SUFFIX.findall(record.title)
    mark = next((mark for mark in marks if "".join(added) == mark.lower()), None)
    if mark is None and len(added) == 1 and "colour" in record.attributes.keys() - other.attributes.keys():
        mark = added[0] if record.attributes["colour"] != ("black",) else None
    return mark and f'only one says "{mark}"'


def _telling_words(record: Record, other: Record) -> list[str]:
    """The words that the other lacks, but for a brand, a colour both have, and words that name no variant."""
    return [
        piece
        for piece in missing_pieces(record, other)
        if piece not in _PLAIN
        and _EDITIONS.get(piece) not in map(_EDITIONS.get, other.named & _EDITIONS.keys())
        and not (len(piece) > 2 and piece in record.brand_key)
        and not any(len(code) > 5 and piece in code for code in record.codes)
        and record.definitions["colour"].canonical(piece) not in other.attributes.get("colour", ())
    ]


def _neighbours(piece: str, record: Record) -> tuple[str, str]:
    padded = ["^", *record.sequence, "$"]
    place = padded.index(piece)
    return padded[place - 1], padded[place + 1]


_Rule = Callable[[Record, Record], str | None]
_ALWAYS: tuple[_Rule, ...] = (_edition, _accessory, _audience, _bundle, multipack)
_WITHOUT_MODEL_NUMBER: tuple[_Rule, ...] = (_brand, _size, _swapped_word, _suffix)
