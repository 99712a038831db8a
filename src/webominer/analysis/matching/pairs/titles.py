"""A title read into its parts: words, numbers, quantities and model codes."""

import html
import re
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from webominer.analysis.attributes import Attributes, Definitions
from webominer.analysis.attributes.quantities import plain
from webominer.analysis.matching.pairs.word_lists import COMPONENT, HAN, SPELLINGS, latin

LONGEST_TEXT = 400
_MOST_TERMS = 48
_MOST_CODES = 6
_LARGE_SCREEN = 19
"""Inches. Above this, a screen of 31.5 is sold as one of 32."""
_CONVERTED = ("weight", "volume", "capacity", "pack_count")
"""Their numbers are compared in one unit. A length stays as written, since shops often leave its unit out."""

_TERM = re.compile(rf"\d+(?:\.\d+)?|[a-z]+|[{HAN}]")
_WORD = re.compile(r"\x01[^\x02]*\x02|[^\s,;:()\[\]|\"*\x01]+")
_LATIN_OR_NOT = re.compile(r"[\0-\x7f]+|[^\0-\x7f]+")
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d\d?(?!\d))")
_IDLE_MARKS = re.compile(r"(?<=\d)(?:\.0+(?![\d.])|,(?=\d{3}(?!\d)))|(?<=[a-z])'(?=s\b)|\b[dl]'(?=[a-z])|(?<= )c/")
_NOISE = re.compile(r"[$€£¥₹] ?\d[\d.,]*|\d[\d.,]* ?€|送料無料|包邮|무료 ?배송|\x01")
"""A price or "free delivery" in the title, and the mark that this module uses itself."""
_WITHOUT = re.compile(r"\bs/ ?(?=a[cz]ucar|alco|gas\b|gluten|lactos|sal\b)")
"""Short for "sin" or "sem", but not in "s/steel"."""
_VERSION = re.compile(r"v[2-9]")
_RUN_ON = re.compile(r"\S{24,}")
_HIDDEN_BREAK = re.compile(r"(?<=[a-zа-я]{3})(?=[A-ZА-Я\d])|(?<=[A-Za-z])(?=[А-я])|(?<=[А-я])(?=[A-Za-z])")
"""Where the spaces were in words that have run together."""
_PLUS = re.compile(r"(?<=\w)\+(?![\w+])")
_TIMES = re.compile(r"(?<![^\d\s])[xX](?= *\x01| *\d\d?(?!\S))")
_MIXED_CODE = re.compile(r"\b(?=\w*[A-Z\d])[A-ZАВЕКМНОРСТХΑΒΕΖΗΙΚΜΝΟΡΤΥΧ][A-Z\dАВЕКМНОРСТХΑΒΕΖΗΙΚΜΝΟΡΤΥΧ]+\b")
_LOOK_ALIKES = str.maketrans("АВЕКМНОРСТХΑΒΕΖΗΙΚΜΝΟΡΤΥΧ", "ABEKMHOPCTXABEZHIKMNOPTYX")
"""A model code is often typed with the Cyrillic or Greek capitals that look like its Latin ones."""
_LETTER_CODE = re.compile(
    r"(?<!\S)(?=\S{7})(?:(?!BLU|USB|DVD)[A-Z]{2,4}(?:[-/][A-Z]{2,4})+|[B-DF-HJ-NP-TV-XZ/-]{4}[A-Z]+)(?!\S)"
)


class Part(IntEnum):
    WORD = 0
    NUMBER = 1
    QUANTITY = 2
    """A number with a known unit."""
    CODE = 3
    """A run of letters or of digits in a model code."""
    COLOUR = 4


class Title(NamedTuple):
    terms: dict[str, Part]
    """Runs of letters and of digits, in order, so that "5070Ti" equals "5070 Ti"."""
    codes: list[str]
    """Words that look like a model code, without their marks."""
    letters: str
    """The whole title without spaces and marks."""


def tidy(title: str) -> str:
    """The title without prices, and with spaces between words that have run together."""
    text = _NOISE.sub(" ", plain(html.unescape(title[:LONGEST_TEXT])))
    return _RUN_ON.sub(lambda found: _HIDDEN_BREAK.sub(" ", found[0]), text)


def read_title(text: str, attributes: Attributes, definitions: Definitions) -> Title:
    """`text` is a tidy title."""
    if not text.isascii():
        text = _MIXED_CODE.sub(lambda found: found[0].translate(_LOOK_ALIKES), text)
    colours, conditions = (_values_by_word(definitions, name) for name in ("colour", "condition"))
    terms: dict[str, Part] = {}
    codes = [] if text.isupper() else [letters_of(code) for code in _LETTER_CODE.findall(text)]
    letters = []
    for word in _words(_with_quantities_marked(_PLUS.sub(" plus", text), attributes, definitions)):
        found = _TERM.findall(word)
        joined = "".join(found).replace(".", "")
        letters.append(joined)
        if word[0] == "\x01":
            terms.update(dict.fromkeys(found, Part.QUANTITY))
        elif _VERSION.fullmatch(joined):
            terms[joined] = Part.WORD
        elif not joined.isalpha() and is_code(joined) and not (len(found) == 1 and "." in found[0]):
            codes.append(joined)
            terms.update(dict.fromkeys(found, Part.CODE))
        else:
            for term in found:
                term = SPELLINGS.get(term) or conditions.get(term, term)
                part = Part.NUMBER if term[0] <= "9" else Part.COLOUR if term in colours else Part.WORD
                terms.setdefault(colours.get(term, term), part)
    if len(terms) > _MOST_TERMS:
        terms = dict(list(terms.items())[:_MOST_TERMS])
    return Title(terms, list(dict.fromkeys(codes))[:_MOST_CODES], "".join(letters))


def terms_of(text: str) -> list[str]:
    return _TERM.findall(latin(text[:LONGEST_TEXT]))


def letters_of(text: str) -> str:
    return "".join(terms_of(text)).replace(".", "")


def is_code(letters: str) -> bool:
    is_long = len(letters) >= (5 if letters.isdigit() else 4)
    return is_long and not letters.isalpha() and letters.isascii() and not COMPONENT.fullmatch(letters)


def _words(text: str) -> list[str]:
    folded = _IDLE_MARKS.sub("", _DECIMAL_COMMA.sub(".", _WITHOUT.sub("without ", latin(text))))
    words = _WORD.findall(folded)
    return words if folded.isascii() else [run for word in words for run in _LATIN_OR_NOT.findall(word)]


def _with_quantities_marked(text: str, attributes: Attributes, definitions: Definitions) -> str:
    """The text with each quantity's number between two control characters, and its unit and "x" left out."""
    for quantity in reversed(list(definitions.scanner.scan(text))):
        unit = next((unit for unit in quantity.units if unit.attribute in attributes), None)
        value = unit and definitions[unit.attribute].convert(quantity.number, unit.factor)
        if unit and value and (unit.attribute not in _CONVERTED or value in attributes[unit.attribute]):
            number = quantity.number if unit.attribute == "length" else value
            if unit.attribute == "screen_size" and number > _LARGE_SCREEN:
                number = int(number + 0.5)
            marked = f"\x01{number:.10g}\x02"
            if unit.attribute == "pack_count":  # a plain number, as in "6 x 330 ml"
                marked = f"{number:g}" if number > 1 else ""
            text = f"{text[: quantity.start]} {marked} {text[quantity.end :]}"
    is_measured = attributes.keys() & {"weight", "volume", "pack_count"} and "capacity" not in attributes
    return _TIMES.sub(" ", text) if is_measured else text


@cache
def _values_by_word(definitions: Definitions, name: str) -> dict[str, str]:
    return {latin(spelling): latin(value) for spelling, value in definitions[name].by_key.items()}
