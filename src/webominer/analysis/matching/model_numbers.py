"""Model numbers in titles: those that two records share, and those that conflict."""

from itertools import product

from rapidfuzz import fuzz

from webominer.analysis.attributes import read_attributes
from webominer.analysis.matching.records import Record, stem
from webominer.analysis.matching.vocabulary import COMPONENT
from webominer.analysis.words import key, tokens


def shared_model_number(one: Record, other: Record) -> str:
    """The longest word that names a model and stands in both; empty if there is none."""
    shared = [
        code
        for record, rest in ((one, other), (other, one))
        for code in record.codes
        if len(code) >= 5 and code in rest.all_letters and _names_model(code, record)
    ]
    return max(shared, key=len, default="")


def model_numbers_conflict(one: Record, other: Record) -> bool:
    shared = shared_model_number(one, other)
    for a, b in alike_codes(one, other):
        # Shops spell a colour or a region at the end of a model number as they like.
        is_respelled = stem(a) == stem(b) and (stem(a) in shared or _state_one_colour(one, other))
        if len(a) == len(b) > 3 and not is_respelled:
            return True
    return any(
        len(a) == len(b) or abs(int(a) - int(b)) <= 5
        for (word, a), (same, b) in product(_numbered(one, other), _numbered(other, one))
        if word == same and (not shared or word in shared)
    )


def alike_codes(one: Record, other: Record) -> list[tuple[str, str]]:
    """Pairs of model numbers that look alike, though neither record holds the other's."""
    ours, theirs = ([code for code in a.codes if code not in b.described] for a, b in ((one, other), (other, one)))
    return [(a, b) for a, b in product(ours, theirs) if fuzz.ratio(a, b) >= 60]


def _names_model(code: str, record: Record) -> bool:
    if code == record.model_key:
        return True
    if COMPONENT.fullmatch(code) or code == record.brand_key:
        return False
    if code.isdigit():
        return len(code) > 7 or (code in tokens(record.text) and not code.endswith("000"))
    return code.isalpha() or len(code) > 7 or code in (key(str(model)) for model in record.attributes.get("model", ()))


def _state_one_colour(one: Record, other: Record) -> bool:
    colours = [
        record.attributes.get("colour") or read_attributes(record.description).get("colour") for record in (one, other)
    ]
    return colours[0] is not None and colours[0] == colours[1]


def _numbered(record: Record, other: Record) -> list[tuple[str, str]]:
    """Each word followed by a whole number that the other lacks, such as "RTX 5070". A count is no such number."""
    words = [*record.sequence, ""]
    return [
        (word, number)
        for word, number, after in zip(words, words[1:], words[2:], strict=False)
        if number.isdigit() and number not in other.named and not word[0].isdigit() and after != "pack"
    ]
