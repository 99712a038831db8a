"""Titles that are the same but for a few words."""

import re

from rapidfuzz.distance import LCSseq

from webominer.analysis.matching.model_numbers import alike_codes, shared_model_number
from webominer.analysis.matching.records import Record, missing_pieces, pieces, price_ratio, stem
from webominer.analysis.matching.vocabulary import PLAIN

_PRICE_GAP = 3
_MARK = re.compile(r"(?<![\w.,])(?:[A-Z]{1,3}\d?|[2-9])(?![\w\"]|[.,]\d)|(?<=\d)[a-zA-Z]\b")


def swapped_word(record: Record, other: Record) -> str | None:
    ours, theirs = _telling_words(record, other), _telling_words(other, record)
    for a in ours if len(ours) <= 2 and len(theirs) <= 2 else ():
        for b in theirs:
            is_like_for_like = a[0].isdigit() == b[0].isdigit() and not _is_shortened(*sorted((a, b), key=len))
            shared_sides = sum(map(str.__eq__, _neighbours(a, record), _neighbours(b, other)))
            if is_like_for_like and shared_sides >= (1 if len(ours) == len(theirs) == 1 else 2):
                return f'one says "{a}" where the other says "{b}"'
    return None


def added_mark(record: Record, other: Record) -> str | None:
    """A mark such as "V2", or a colour, on a title that is otherwise the same."""
    added = _telling_words(record, other)
    if not 0 < len(added) <= 2 or _telling_words(other, record):
        return None
    marks = [] if record.text.isupper() else [mark for mark in _MARK.findall(record.text) if added == pieces(mark)]
    has_own_code = any(len(code) > 5 and code not in other.all_letters for code in record.codes)
    # Black is what a title with no colour mostly means.
    if (
        len(added) == 1
        and not has_own_code
        and "colour" not in other.attributes
        and colour_of(added[0], record) not in (None, "black")
    ):
        marks = added
    return f'only one says "{marks[0]}"' if marks else None


def weak_doubt(one: Record, other: Record) -> str | None:
    """Signs that true matches often show too: other words in the same place may be synonyms."""
    for a, b in alike_codes(one, other):
        is_other_code = _ends_otherwise(a, b, one, other) if stem(a) == stem(b) else a not in b and b not in a
        if min(len(a), len(b)) > 4 and is_other_code:
            return f'one says "{a.upper()}" where the other says "{b.upper()}"'
    if shared_model_number(one, other):
        return None
    if not 1 / _PRICE_GAP < (price_ratio(one, other) or 1) < _PRICE_GAP:
        return "the prices are far apart"
    ours, theirs = _gaps(one, other), _gaps(other, one)
    for gap, words in ours.items():
        if gap in theirs and not _is_shortened(*sorted(("".join(words), "".join(theirs[gap])), key=len)):
            return f'one says "{" ".join(words[:4])}" where the other says "{" ".join(theirs[gap][:4])}"'
    return None


def _ends_otherwise(a: str, b: str, one: Record, other: Record) -> bool:
    """Whether two endings of one model number share no letter, and no colour accounts for that."""
    ours, theirs = (set(code[len(stem(code)) :]) for code in (a, b))
    return bool(ours and theirs and ours.isdisjoint(theirs)) and "colour" not in {*one.attributes, *other.attributes}


def colour_of(word: str, record: Record) -> str | None:
    return next((colour for _, _, (colour, _) in record.definitions["colour"].values.find([word])), None)


def _telling_words(record: Record, other: Record) -> list[str]:
    """The words that the other lacks, but for a brand, a colour both have, and words that name no variant."""
    return [
        piece
        for piece in missing_pieces(record, other)
        if piece not in PLAIN
        and not (len(piece) > 2 and piece in record.brand_key)
        and not any(len(code) > 5 and piece in code for code in record.codes)
        and colour_of(piece, record) not in other.attributes.get("colour", ())
    ]


def _gaps(record: Record, other: Record) -> dict[tuple[str, str], list[str]]:
    """The telling words, by the shared words before and after them."""
    gaps: dict[tuple[str, str], list[str]] = {}
    for word in _telling_words(record, other):
        place = record.sequence.index(word)
        before = next((each for each in reversed(record.sequence[:place]) if each in other.named), "")
        after = next((each for each in record.sequence[place:] if each in other.named), "")
        gaps.setdefault((before, after), []).append(word)
    return gaps


def _neighbours(piece: str, record: Record) -> tuple[str, str]:
    padded = ["^", *record.sequence, "$"]
    place = padded.index(piece)
    return padded[place - 1], padded[place + 1]


def _is_shortened(short: str, long: str) -> bool:
    return len(short) > 2 and short[0] == long[0] and short.isalpha() and LCSseq.similarity(short, long) == len(short)
