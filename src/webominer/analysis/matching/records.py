"""An offer as the matcher reads it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from string import ascii_lowercase

from webominer.analysis.attributes import Attributes, Definitions, read_attributes, read_definitions
from webominer.analysis.matching.vocabulary import SPELLINGS
from webominer.analysis.words import UNSPACED, fold, key

_LONGEST_TEXT = 400
_MEASURED_MANY_WAYS = ("weight", "length")
"""One shop's table gives them with the box, and another's without."""
_PIECE = re.compile(rf"\d+(?:\.\d+)?|[{UNSPACED}]|(?:[^\W\d_{UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])+")
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d\d?(?!\d))")
_IDLE_MARKS = re.compile(r"(?<=\d)(?:\.0(?![\d.])|,(?=\d{3}(?!\d)))")
_SMALL_UNITS = {"tb": (1000, "gb"), "go": (1, "gb"), "kg": (1000, "g"), "l": (1000, "ml"), "cl": (10, "ml")}
_LARGE_UNIT = re.compile(r"(?<![a-wyz\d.-])(\d{1,4}(?:\.\d{1,3})?) ?(tb|go|kg|l|cl)\b")
_PLUS = re.compile(r"(?<=\w)\+(?![\w+])")
_WORD_BREAK = re.compile(rf"[\s,;()\[\]|{UNSPACED}]+")
_LETTER_CODE = re.compile(
    r"(?<!\S)(?=\S{7})(?:(?!BLU|USB|DVD)[A-Z]{2,4}(?:[-/][A-Z]{2,4})+|[B-DF-HJ-NP-TV-XZ/-]{4}[A-Z]+)(?!\S)"
)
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
    def text(self) -> str:
        """As much of the title as is read."""
        return self.title[:_LONGEST_TEXT]

    @cached_property
    def sequence(self) -> list[str]:
        return pieces(self.text)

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
        return key(self.text)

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
        words = _WORD_BREAK.split(fold(self.text))
        found = [key(word) for word in words if not word.isalpha() and not _MEASURE.fullmatch(word)]
        lettered = [] if self.title.isupper() else map(key, _LETTER_CODE.findall(self.text))
        return list(dict.fromkeys([*filter(_is_code, [self.model_key, *found]), *lettered]))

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
    folded = _LARGE_UNIT.sub(_in_small_unit, folded)
    found = _PIECE.findall(_PLUS.sub(" plus", folded) if "+" in folded else folded)
    return [SPELLINGS.get(piece, piece) for piece in found]


def _in_small_unit(quantity: re.Match[str]) -> str:
    factor, unit = _SMALL_UNITS[quantity[2]]
    return f"{float(quantity[1]) * factor:.10g} {unit}"


def stem(code: str) -> str:
    """A model number without the last letters, which each shop spells in its own way for a colour or a region."""
    start = code.rstrip(ascii_lowercase)
    return start if len(start) >= 4 else code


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
