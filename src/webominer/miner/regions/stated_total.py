"""How many products a listing says that it has, over all its pages."""

import re
from functools import cache
from itertools import compress
from operator import not_

from webominer.miner.regions.words import any_of
from webominer.page import objects as flag
from webominer.page.content import Content
from webominer.page.objects import Separator, TextObject
from webominer.page.tree import Coverage, Spans

_NUMBER = r"(\d{1,3}(?:[.,']\d{3}){1,2}|\d{1,8})(?![.,]?\d|%)"
_ELSEWHERE = flag.OPTION | flag.FOOT | flag.DIALOG | flag.HIDDEN
_NOT_PRODUCTS = re.compile(
    r"per page|a page|/ ?page|pro seite|par page|por página|per pagina|review|rating|bewertung|avis|cart|basket|compare"
    r"|over \d|more than|up to|max|\d\+|[$€£%]|left|sold|in stock"
)
_SPACED_THOUSANDS = re.compile(r"(?<=\d) (?=\d{3}(?!\d))")
_DIGIT = re.compile(r"\d")
_LONGEST_LINE = 120


@cache
def _patterns() -> list[re.Pattern[str]]:
    """The surest first."""
    items, of = any_of("items"), any_of("of")
    forms = (
        rf"\d ?(?:[-–—~]|to|bis|à|a|al|tot|по) ?\d+ (?:{items}\w* )?\(?{of} (?:about |total )?{_NUMBER}",
        rf"\d (?:{items}\w* )?(?:{of}|/) {_NUMBER} ?{items}",
        rf"^(?:showing|viewing|displaying|you.ve viewed) \d+ {of} {_NUMBER}$",
        rf"^(?:\D{{0,50}}[ (全共총])?{_NUMBER}\)? ?(?:total |matching |[a-z]+ (?=results))?{items}",
        rf"^\D{{0,20}}{items}\w*(?: \w+)?(?: ?: ?| ?\(){_NUMBER}\)?$",
    )
    return [re.compile(form) for form in forms]


def stated_total(content: Content, found: int, cards: Spans = ()) -> int | None:
    """A total below the `found` products on this page counts something else, as do several that disagree."""
    lines = _lines_with_numbers(content, Coverage(content, cards)) if found else []
    for pattern in _patterns():
        totals = {int(re.sub(r"\D", "", match[1])) for line in lines if (match := pattern.search(line))}
        totals = {total for total in totals if total >= found}
        if len(totals) == 1:
            return totals.pop()
    return None


def _lines_with_numbers(content: Content, in_card: Coverage) -> list[str]:
    """Markup often sets the numbers apart, so each text is read with those around it."""
    boxes = set()
    for leaf in compress(content.objects, map(not_, in_card)):
        if type(leaf) is TextObject and not (leaf.parent.link or leaf.flags & _ELSEWHERE) and _DIGIT.search(leaf.text):
            box = leaf.parent
            while box.end - box.start == 1 and box.depth and box.tag not in ("div", "p", "li", "td", "h1"):
                box = box.parent
            boxes.add(box if box.end - box.start <= 10 and box.tag not in ("label", "li") else leaf.parent)
    lines = (_line(box, content) for box in boxes if box.end - box.start <= 10)
    return [line for line in lines if 4 < len(line) <= _LONGEST_LINE and not _NOT_PRODUCTS.search(line)]


def _line(box: Separator, content: Content) -> str:
    """A space groups thousands inside one text, never between two."""
    texts = (leaf.text for leaf in content.objects[box.start : box.end] if type(leaf) is TextObject)
    return " ".join(_SPACED_THOUSANDS.sub("", text) for text in texts).lower()
