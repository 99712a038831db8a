"""Currencies as cells and headings name them: by code, sign or word."""

import re
import unicodedata
from functools import lru_cache

from webominer.page import currency_names
from webominer.page.signs import SIGNS
from webominer.sources.catalogue.vocabulary import bare

# In a file, with no page around them to say otherwise, these mean one currency. "Ł" is "£" in another code page.
_SETTLED = {"£": "GBP", "Ł": "GBP", "pound": "GBP", "pounds": "GBP", "sterling": "GBP", "pfund": "GBP", "c$": "CAD"}
_SETTLED |= {"lei": "RON", "руб": "RUB", "руб.": "RUB", "р.": "RUB", "fr.": "CHF", "franken": "CHF", "zloty": "PLN"}
_IN_SHORT = {
    bare(word): SIGNS[sign]
    for sign, words in {
        "$": "dólar dólares dollaro dollari доллар долларов долл",
        "kr": "krone kronen krona couronnes",
        "CZK": "koruna korun",
        "HUF": "forint",
        "PLN": "złoty złotych złote",
        "UAH": "гривна гривня",
        "EUR": "євро",
    }.items()
    for word in words.split()
}
_IN_HEADING = re.compile(r"(?:\b(?:in|en)\s+)?((?<![^\W_])[^\W\d_]{2,6}(?![^\W_])\$?|[^\w\s()\[\]/.,:%#*?+&'\"-])")


@lru_cache(maxsize=1024)
def currencies_named(text: str) -> tuple[str, ...]:
    """The codes that a text may mean: one for "Euro", many for "$", and none if it is not understood."""
    text = unicodedata.normalize("NFKC", text).strip()
    if found := _by_sign(text) or _by_sign(text.rstrip(".")):
        return found
    parts = [_by_sign(part) for part in re.split(r"[\s()/–-]+", text) if part]
    if len(parts) > 1 and all(parts):  # as in "EUR (€)" or "$ CAD"
        return tuple(code for code in parts[0] if all(code in part for part in parts))
    return currency_names.currencies_named(text) or _IN_SHORT.get(bare(text), ())


def currency_in_heading(heading: str) -> tuple[str, str]:
    """The sign or code in a heading, if any, and the heading without it."""
    for found in _IN_HEADING.finditer(heading):
        sign = found[1]
        is_word = sign.isalpha() and sign.isascii()
        # Other short words, such as "de" or "ft", are too often something else.
        is_code = sign.upper() in SIGNS.get(sign.upper(), ()) or sign.lower() == "euro"
        if (_by_sign(sign) and (not is_word or is_code)) or sign in ("Ft", "kr", "TL", "lei", "Rs", "Rp", "RM"):
            return sign, f"{heading[: found.start()]} {heading[found.end() :]}"
    return "", heading


def _by_sign(text: str) -> tuple[str, ...]:
    if settled := _SETTLED.get(text) or _SETTLED.get(text.lower()):
        return (settled,)
    return SIGNS.get(text) or SIGNS.get(text.lower()) or SIGNS.get(text.upper(), ())
