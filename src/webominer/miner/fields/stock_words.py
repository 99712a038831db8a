"""What a phrase says about stock, in any language of the word lists."""

import re
from functools import lru_cache

from webominer.miner.words import meanings
from webominer.page.embedded import values

_CLAUSE_END = re.compile(r"[,;!|•·(]|\. (?!\d)| [-–—] ")
_DATE = re.compile(r"(?<![\d.,])(?:\d\d?\.\d\d?\.|\d\d?/\d\d?(?![\d.,])|20\d\d-\d\d)")
_NONE_LEFT = re.compile(r"^\D*(?<![\w.,])0(?![\w.,])\D*$|[:：] ?(?:no|nein|non|não|nie|nee|nej|нет|ні)$", re.IGNORECASE)
_LONGEST_ASSURANCE = 40
_STOCK = frozenset(("in_stock", "out_of_stock", "preorder", "back"))


@lru_cache(maxsize=10_000)
def stock_of(text: str) -> str | None:
    """ "InStock", "OutOfStock" or "PreOrder". None if the text is about something else, or is not understood.

    The first clause that speaks of stock decides, so "In stock, delivery by 3 March" is in stock.
    """
    if meanings(text).isdisjoint(_STOCK):
        return values.availability(text) if " " not in text and ("_" in text or "schema.org" in text) else None
    states = [state for clause in _CLAUSE_END.split(text) if (state := _of_clause(clause))]
    return "PreOrder" if "PreOrder" in states and states[0] != "InStock" else next(iter(states), None)


def _of_clause(clause: str) -> str | None:
    meant = meanings(clause)
    is_later = (
        len(clause) <= _LONGEST_ASSURANCE
        and ("later" in meant or bool(_DATE.search(clause)))
        and "shipping" not in meant
    )
    if "out_of_stock" in meant or (is_later and "back" in meant):
        return "OutOfStock"
    if "preorder" in meant:
        return "PreOrder"
    # "We do not know when or if it will be in stock" is no assurance.
    if "in_stock" in meant and len(clause) <= _LONGEST_ASSURANCE:
        return "PreOrder" if is_later else "OutOfStock" if _NONE_LEFT.search(clause) else "InStock"
    return None
