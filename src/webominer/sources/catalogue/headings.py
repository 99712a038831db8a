"""What one heading means."""

import re
from functools import lru_cache
from typing import NamedTuple

from webominer.sources.catalogue.currencies import currency_in_heading
from webominer.sources.catalogue.vocabulary import bare, bare_words, section, words

_NOTE = re.compile(r"\(.*?\)|\[.*?\]")
_PREFIX = re.compile(r"^(?:g:|(?:product|item|variant|article|artikel|produkt)[ _.-]+)", re.I)
_WHOSE = re.compile(
    r"(?:(competitor|rival|their|wettbewerber|konkurrent)(?:'?s)?|our|my|own|unsere?|eigene[rs]?)[ _-]+", re.I
)
_NUMBER = re.compile(r"(?<!\d)\d(?!\d)")
_NAME_OF = re.compile("^(?:nameof(?:the)?|namedes|nomd[ue]|nombre(?:del?)?|nazwa)|s?(?:name|naam)$")
_AMOUNT_FIELDS = {
    "shipping": "shipping",
    "map": "min_advertised_price",
    "cost": "cost",
    "trade": "cost",
    "recommended": "recommended_price",
    "old": "old_price",
    "sale": "sale_price",
}
_LONGEST_PHRASE = 5  # words
_SHORT = 3  # letters; such a word is found inside a longer one only beside a long word


class Heading(NamedTuple):
    field: str | None = None
    rank: int = 0
    """Lower is better, among headings of one field."""
    number: int = 0
    """The 2 of "Name 2"."""
    marks: frozenset[str] = frozenset()
    """The meanings of its words, for an amount."""
    currency: str = ""
    rest: str = ""
    """The words that mean nothing known, which may be a shop's name."""


@lru_cache(maxsize=4096)
def read_heading(text: str) -> Heading:
    text = " ".join(text.split())
    if not text or len(text) > 100:
        return Heading()
    plain = _NOTE.sub(" ", text).strip()
    fields = section("fields")
    if named := fields.get(bare(text)) or fields.get(bare(plain)) or fields.get(bare(_PREFIX.sub("", plain))):
        return Heading(*named)
    number = _NUMBER.search(plain)
    rest = bare(_NUMBER.sub("", plain, count=1))
    if number and (named := fields.get(rest)):
        return Heading(*named, int(number[0]))
    if (named := fields.get(_NAME_OF.sub("", rest))) and named[0] in ("shop", "source"):
        return Heading(*named, int(number[0]) if number else 0)
    if (whose := _WHOSE.match(plain)) and (named := fields.get(bare(plain[whose.end() :]))):
        return Heading(named[0], 100 + named[1], marks=frozenset(["rival" if whose[1] else "own"]))
    for part in plain.split("/") if "/" in plain else ():  # as in "Product code / SKU"
        if (named := fields.get(bare(part))) and named[0] in ("sku", "gtin", "title"):
            return Heading(*named)
    if field := _sale_date(text):
        return Heading(field)
    if bare(plain) == "shipping":
        return Heading("shipping")  # Google's form names its parts in the brackets
    return _amount(text.removeprefix("g:"))


def _sale_date(text: str) -> str | None:
    stems, whole = section("sale_dates"), bare(text)
    if not any(key == "sale" and stem in whole for stem, (key, _) in stems.items()):
        return None
    parts = bare_words(text)
    found = {
        key for stem, (key, _) in stems.items() if stem in parts or (stem in whole and (len(stem) > 5 or _is_han(stem)))
    }
    # "Do" ends a period in Polish, and means "of the" in Portuguese.
    return "sale_from" if "sale_from" in found else "sale_to" if "sale_to" in found else None


def _amount(text: str) -> Heading:
    currency, text = currency_in_heading(text)
    text = re.sub(r"\d+(?:[.,]\d+)? ?%", " ", text) if re.search(r"\d ?%", text) else text.replace("%", " percent ")
    parts = words(text)
    marks: set[str] = set()
    unknown: list[re.Match[str]] = []
    number = start = 0
    while start < len(parts):
        for end in range(min(len(parts), start + _LONGEST_PHRASE), start, -1):
            joined = "".join(bare(part[0]) for part in parts[start:end])
            if found := _phrase(joined) or (_compound(joined) if end == start + 1 else None):
                marks |= found
                break
        else:
            if re.fullmatch(r"\d", joined) and not unknown:
                number = int(joined)
            else:
                unknown.append(parts[start])
        start = end
    rest = text[unknown[0].start() : unknown[-1].end()] if unknown else ""
    if "rival" in marks and not rest:
        rest = f"Competitor {number}" if number else "Competitor"
    is_price = "price" in marks or (not rest and ("amount" in marks or (bool(currency) and marks <= {"filler"})))
    is_average_cost = "cost" in marks and {"avg", "average", "mean", "durchschnitt"} & set(bare_words(text))
    if "other" in marks and not (is_price and is_average_cost):
        return Heading(marks=frozenset(marks))
    field = next((field for mark, field in _AMOUNT_FIELDS.items() if mark in marks), "price") if is_price else None
    return Heading(field, 0, number, frozenset(marks), currency, rest)


def _phrase(text: str) -> set[str] | None:
    found = section("amounts").get(text)
    return set(found[0].split()) if found else None


def _compound(word: str) -> set[str] | None:
    """The meanings of "Nettoeinkaufspreis" or "costprice", if the whole word is made of known ones."""
    parts = _split(word)
    if not parts or not any(len(part) > _SHORT or _is_han(part) or part in ("vk", "ek") for part in parts):
        return None
    marks = {mark for part in parts for mark in _phrase(part) or ()}
    return marks if marks & {"price", "amount"} else None


def _split(word: str) -> list[str] | None:
    for end in range(min(len(word), 20), 0, -1):
        head = word[:end]
        if head in section("amounts") and (end > 1 or _is_han(head)):
            if end == len(word):
                return [head]
            if len(word) <= 40 and (tail := _split(word[end:])):
                return [head, *tail]
    return None


def _is_han(text: str) -> bool:
    return text[0] >= "\u3040"
