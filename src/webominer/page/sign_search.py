"""The currency sign just before or just after a number."""

import re
from collections.abc import Iterable
from functools import lru_cache

from webominer.page.signs import SIGNS

BREAK = "\x1f"
"""Stands between two content objects in the page's text. Folding white space has removed it from the texts."""

_GAP = "[ \u200b-\u200f\u061c\u202a-\u202e\u2060-\u2069\ufeff]{0,3}+"
_SPACED_LETTER = "[a-zà-ɏа-ӿα-ω\u0620-\u064a\u05d0-\u05ea]"
_AS_LISTED = {sign.lower(): sign for sign in sorted(SIGNS, key=str.islower)}
_IN_ANY_CASE = {"eur", "usd", "gbp", "chf", "pln", "czk", "sek", "nok", "dkk", "ron", "rsd", "vnd"}
_IN_ANY_CASE |= {"kr", "kr.", "rs", "rs.", "rp", "rp.", "tl", "zl", "dh", "dt", "fr."}
_WORD_CODES = frozenset(("all", "top", "try", "cup", "pen", "gel", "mop", "sos", "bob", "mad", "amd", "php", "mga"))
_WORD_CODES |= {"ang", "bsd", "cve", "ern", "mdl", "mvr", "sdg", "shp", "sle", "srd", "ssp", "stn", "tmt", "ttd", "wst"}
PRODUCT_WORDS = frozenset(("ALL", "AMD", "AWG", "BTN", "CUP", "KGS", "LBP", "MOP", "NAD", "SCR", "SOS", "SVC", "TOP"))
"""Codes that stand beside a number as a unit or a name far more often than as a currency."""
UNITS = frozenset(("KM", "Ft", "Ft.", "kn", "Kn"))
"""Signs that are units of measure in most countries."""


def _alternatives(signs: Iterable[str]) -> str:
    """Longest first, and grouped by first character, which lets the regex engine pass over most of them."""
    rests: dict[str, list[str]] = {}
    for sign in sorted(signs, key=len, reverse=True):
        boundary = f"(?!{_SPACED_LETTER})" if re.match(_SPACED_LETTER, sign[-1]) else ""
        rests.setdefault(sign[0], []).append(re.escape(sign[1:]) + boundary)
    branches = "|".join(f"{re.escape(first)}(?:{'|'.join(rest)})" for first, rest in rests.items())
    return f"(?=[{re.escape(''.join(rests))}])(?:{branches})"


SIGN_AFTER = re.compile(f"{_GAP}({BREAK}?+){_GAP}({_alternatives(_AS_LISTED)})")
SIGN_BEFORE = re.compile(f"{_GAP}({BREAK}?+){_GAP}:?\\.?({_alternatives(sign[::-1] for sign in _AS_LISTED)})")
"""Matches the page's text reversed, since a regex cannot look back for a varying length."""


@lru_cache(maxsize=1000)
def listed_sign(written: str) -> str | None:
    """The spelling under which `SIGNS` has it. A currency's code in lower case is mostly another word."""
    if written in SIGNS:
        return written
    lower = written.lower()
    listed = _AS_LISTED.get(lower)
    if listed is None or lower in _IN_ANY_CASE:
        return listed
    return (
        None
        if listed in SIGNS[listed] or (lower.isascii() and len(lower.rstrip(".")) <= 2) or len(lower) == 1
        else listed
    )


@lru_cache(maxsize=1000)
def is_weak(sign: str) -> bool:
    """Whether the sign is as often a unit, a model or a word: 5 L, R5, TOP 10."""
    bare = sign.rstrip(".").lower()
    return bare in _WORD_CODES or (len(bare) <= 2 and bare.isalpha() and re.match(_SPACED_LETTER, bare) is not None)
