"""An offer as the matcher reads it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from webominer.analysis.attributes import Attributes, Definitions, read_attributes, read_definitions
from webominer.analysis.words import UNSPACED, fold, key

_LONGEST_TEXT = 400
_MEASURED_MANY_WAYS = ("weight", "length")
"""One shop's table gives them with the box, and another's without."""
_PIECE = re.compile(rf"\d+(?:\.\d+)?|[{UNSPACED}]|(?:[^\W\d_{UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])+")
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d\d?(?!\d))")
_IDLE_MARKS = re.compile(r"(?<=\d)(?:\.0(?![\d.])|,(?=\d{3}(?!\d)))")
_PLUS = re.compile(r"(?<=\w)\+(?![\w+])")
_WORD_BREAK = re.compile(rf"[\s,;()\[\]|{UNSPACED}]+")
_MEASURE = re.compile(
    r"[\d.x/-]+(?:[kmgt]?(?:b|o|hz|bps|w|v|g|m|l|p)|cm|in|inch|ft|mah|rpm|oz|lbs?|bit|port|pack|pk|th|ms|dpi|zoll)"
)


@dataclass(kw_only=True, eq=False)
class Record:
    shop: int
    title: str
    brand: str = ""
    model: str = ""
    gtin: str = ""
    """As `identifiers.trade_number` gives it."""
    description: str = ""
    condition: str = ""
    price: float = 0.0
    currency: str = ""
    specifications: Mapping[str, str] = field(default_factory=dict)
    definitions: Definitions = field(default_factory=read_definitions)

    @cached_property
    def sequence(self) -> list[str]:
        return pieces(self.title)

    @cached_property
    def pieces(self) -> list[str]:
        return list(dict.fromkeys(self.sequence))

    @cached_property
    def named(self) -> frozenset[str]:
        """The pieces of the title, brand and model."""
        return frozenset(self.pieces + pieces(f"{self.brand} {self.model}"))

    @cached_property
    def numbers(self) -> frozenset[str]:
        return frozenset(piece for piece in self.pieces if piece[0].isdigit())

    @cached_property
    def letters(self) -> str:
        """The title with no spaces or marks."""
        return key(self.title[:_LONGEST_TEXT])

    @cached_property
    def model_key(self) -> str:
        return key(self.model[:_LONGEST_TEXT])

    @cached_property
    def brand_key(self) -> str:
        return key(self.brand[:_LONGEST_TEXT])

    @cached_property
    def all_letters(self) -> str:
        return f"{self.letters} {self.brand_key} {self.model_key}"

    @cached_property
    def described(self) -> str:
        return f"{self.all_letters} {key(self.description[:_LONGEST_TEXT])}"

    @cached_property
    def codes(self) -> list[str]:
        """Words that look like a model number, with no marks."""
        words = _WORD_BREAK.split(fold(self.title[:_LONGEST_TEXT]))
        found = [key(word) for word in words if not word.isalpha() and not _MEASURE.fullmatch(word)]
        return list(dict.fromkeys(code for code in [self.model_key, *found] if _is_code(code)))

    @property
    def identity(self) -> tuple[object, ...]:
        """Equal for one product that a shop lists twice, as for two sellers."""
        return self.shop, self.letters, self.model_key, self.gtin

    @cached_property
    def attributes(self) -> Attributes:
        found = read_attributes(self.title, brand=self.brand, condition=self.condition, definitions=self.definitions)
        if self.specifications:
            tabled = read_attributes(None, self.specifications, definitions=self.definitions)
            found = {name: value for name, value in tabled.items() if name not in _MEASURED_MANY_WAYS} | found
        return found


def pieces(text: str) -> list[str]:
    """Runs of letters and of digits, so that "5070Ti" equals "5070 Ti"."""
    folded = _IDLE_MARKS.sub("", _DECIMAL_COMMA.sub(".", fold(text[:_LONGEST_TEXT])))
    return _PIECE.findall(_PLUS.sub(" plus", folded) if "+" in folded else folded)


def price_ratio(one: Record, other: Record) -> float | None:
    """The first price over the second, unless one is missing or their currencies are known to differ."""
    is_comparable = one.currency == other.currency or not (one.currency and other.currency)
    return one.price / other.price if is_comparable and one.price > 0 and other.price > 0 else None


def missing_pieces(record: Record, other: Record) -> list[str]:
    """The pieces of the title that the other record has in no spelling: apart, joined or shortened."""
    return [piece for piece in record.pieces if piece not in other.named and not _is_respelled(piece, other)]


def _is_respelled(piece: str, other: Record) -> bool:
    if len(piece) < 4:
        return False
    if piece[0].isdigit():
        return len(piece) > 4 and piece in other.all_letters
    return piece in other.all_letters or piece[:5] in other.all_letters


def _is_code(word: str) -> bool:
    return len(word) >= (5 if word.isdigit() else 3) and any(map(str.isdigit, word))
