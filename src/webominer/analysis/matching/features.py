"""What the model sees of a pair. "Short" and "long" are the records with the shorter and the longer title."""

from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein, Prefix

from webominer.analysis.matching.index import Index
from webominer.analysis.matching.records import Record, missing_pieces, price_ratio, stem

UNKNOWN = -1.0


class Side(NamedTuple):
    """How far the other record bears out this one."""

    pieces: float
    covered: float
    covered_with_description: float
    missing_weight: float
    missing_words: float
    rarest_missing_word: float
    missing_numbers: float
    missing_small_numbers: float
    missing_codes: float
    longest_code_found: float
    longest_code_described: float
    longest_stem_described: float
    model_found: float
    brand_found: float
    first_word_found: float


class Both(NamedTuple):
    least_covered: float
    shared_weight: float
    rarest_shared: float
    shared_numbers: float
    swapped_numbers: float
    swapped_words: float
    longest_shared_code: float
    code_similarity: float
    code_prefix: float
    code_digits_differ: float
    model_similarity: float
    brand_similarity: float
    word_similarity: float
    letter_similarity: float
    price_ratio: float


FEATURES = (*(f"{side}_{name}" for side in ("short", "long") for name in Side._fields), *Both._fields)


def features(one: Record, other: Record, index: Index) -> tuple[float, ...]:
    short, long = sorted((one, other), key=lambda record: (len(record.letters), record.all_letters))
    first, second = _side(short, long, index), _side(long, short, index)
    shared = [index.rarity(piece) for piece in short.pieces if piece in long.named]
    similarity, prefix, digits_differ = _nearest_codes(short, long)
    both = Both(
        least_covered=min(first.covered, second.covered),
        shared_weight=sum(shared),
        rarest_shared=max(shared, default=0),
        shared_numbers=len(short.numbers & long.numbers),
        swapped_numbers=min(first.missing_numbers, second.missing_numbers),
        swapped_words=min(first.rarest_missing_word, second.rarest_missing_word),
        longest_shared_code=max(first.longest_code_described, second.longest_code_described),
        code_similarity=similarity,
        code_prefix=prefix,
        code_digits_differ=digits_differ,
        model_similarity=_similarity(short.model_key, long.model_key),
        brand_similarity=_similarity(short.brand_key, long.brand_key),
        word_similarity=fuzz.token_set_ratio(" ".join(short.pieces), " ".join(long.pieces)) / 100,
        letter_similarity=fuzz.ratio(short.letters, long.letters) / 100,
        price_ratio=min(ratio, 1 / ratio) if (ratio := price_ratio(short, long)) else UNKNOWN,
    )
    return (*first, *second, *both)


def _side(record: Record, other: Record, index: Index) -> Side:
    missing = missing_pieces(record, other)
    weights = [index.rarity(piece) for piece in missing]
    total = sum(map(index.rarity, record.pieces)) or 1
    undescribed = sum(weight for piece, weight in zip(missing, weights, strict=True) if piece not in other.described)
    words = [weight for piece, weight in zip(missing, weights, strict=True) if len(piece) > 2 and piece[0] > "9"]
    numbers = [piece for piece in missing if piece[0] <= "9"]
    described_codes = [code for code in record.codes if code in other.described]
    return Side(
        pieces=len(record.pieces),
        covered=1 - sum(weights) / total,
        covered_with_description=1 - undescribed / total,
        missing_weight=sum(weights),
        missing_words=len(words),
        rarest_missing_word=max(words, default=0),
        missing_numbers=len(numbers),
        missing_small_numbers=sum(len(number) <= 4 for number in numbers),
        missing_codes=len(record.codes) - len(described_codes),
        longest_code_found=max((len(code) for code in described_codes if code in other.all_letters), default=0),
        longest_code_described=max(map(len, described_codes), default=0),
        longest_stem_described=max((len(code) for code in record.codes if stem(code) in other.described), default=0),
        model_found=_found(record.model_key, other),
        brand_found=_found(record.brand_key, other),
        first_word_found=bool(record.pieces) and record.pieces[0] not in missing,
    )


def _found(text: str, other: Record) -> float:
    if not text:
        return UNKNOWN
    return 1.0 if text in other.all_letters else fuzz.partial_ratio(text, other.all_letters) / 100


def _similarity(one: str, other: str) -> float:
    return fuzz.ratio(one, other) / 100 if one and other else UNKNOWN


def _nearest_codes(one: Record, other: Record) -> tuple[float, float, float]:
    """Of the two most alike model numbers: their likeness, their common start, and whether their digits differ."""
    pairs = [(fuzz.ratio(a, b) * min(len(a), len(b), 6), a, b) for a in one.codes for b in other.codes]
    if not pairs:
        return UNKNOWN, UNKNOWN, UNKNOWN
    _, a, b = max(pairs)
    fewer, more = sorted(("".join(filter(str.isdigit, code)) for code in (a, b)), key=len)
    return Levenshtein.normalized_similarity(a, b), Prefix.similarity(a, b) / min(len(a), len(b)), fewer not in more
