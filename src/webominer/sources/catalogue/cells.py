"""The cells that are neither amounts nor dates: stock, condition, status, codes and addresses."""

import html
import re
import unicodedata
from functools import lru_cache

from webominer.formats.rows import Cell, as_text
from webominer.miner.fields.stock_words import stock_of
from webominer.miner.words import meanings
from webominer.output.text import unguarded
from webominer.sources.catalogue.vocabulary import bare, meaning

_EMPTY = {"", *r"- -- – — n/a #n/a #nv na n.a. k.a. nan nat <na> null none \n".split()}
_INVISIBLE = dict.fromkeys([0, 0x200B, 0x200E, 0x200F, 0xFEFF])
# Both forms are how exports keep a spreadsheet from reading text as a number or a formula.
_GUARD = re.compile(r'^="(.*)"$|^\'(?=\d+$)')
_TAG = re.compile(
    r"</?(?:[abipu]|br|div|em|font|h\d|img|li|meta|ol|span|strong|su[bp]|t[dhr]|table|tbody|ul)\b[^<>]*>|\\n"
)
_ENTITY = re.compile(r"&#?\w{2,8};")
_COUNT = re.compile(
    r"(?:[<>≥≤]=? ?|ca\.? ?|~)?([+-]?\d[\d.,' ]*)\+?(?: ?(?:pcs?|pieces|units?|st|stk|stück|ks|szt|шт|uds?)\.?)?"
)
_SCHEMA_STATES = {
    **dict.fromkeys(("instock", "limitedavailability", "onlineonly", "instoreonly", "low", "limited"), "InStock"),
    **dict.fromkeys(("outofstock", "soldout", "discontinued", "oos", "out"), "OutOfStock"),
    **dict.fromkeys(("preorder", "presale", "backorder", "onbackorder", "madetoorder"), "PreOrder"),
}
# The first that fits holds: "like new" is not new.
_CONDITIONS = {
    "refurbished": re.compile("refurb|renewed|reconditi|generaluberholt|bware|reacondicion|ricondizion"),
    "used": re.compile("(?<!un)used|occasion|usad|usat|gebruikt|(?:like|as|wie|comme)ne[wu]|good"),
    "new": re.compile("^(?:brand)?ne[wu]|^nuev|^nuov|^nov[oaiy]|^nieuw|^now[ya]|^ny$|^нов|^新品"),
}


def tidy(cell: Cell) -> Cell | None:
    """None for a cell that says nothing."""
    if isinstance(cell, str):
        text = " ".join((cell if cell.isprintable() else cell.translate(_INVISIBLE)).split())
        text = text if text.isascii() else unicodedata.normalize("NFC", text)
        if text[:1] in ("=", "'"):
            text = unguarded(_GUARD.sub(r"\1", text))
        return None if len(text) < 5 and text.lower() in _EMPTY else text
    return cell if cell == cell else None


def is_true(cell: Cell | None) -> bool | None:
    text = "" if cell is None else as_text(cell)
    return {"yes": True, "no": False, "1": True, "0": False}.get(meaning(text) or text)


def count(cell: Cell) -> str | None:
    """The figure in a count of pieces, such as "100 pcs"."""
    found = _COUNT.fullmatch(as_text(cell).lower())
    return found[1].strip() if found else None


@lru_cache(maxsize=4096)
def availability(cell: Cell) -> str | None:
    """From a count of pieces, a word in any language that pages are read in, or schema.org's name for a state."""
    text = as_text(cell)[:200].rpartition("schema.org/")[2]
    if pieces := count(text):
        return "InStock" if re.match(r"[^-]*[1-9]", pieces) else "OutOfStock"
    if (answer := is_true(text)) is not None:
        return "InStock" if answer else "OutOfStock"
    if state := _SCHEMA_STATES.get(bare(text)):
        return state
    return stock_of(text.replace("_", " "))


@lru_cache(maxsize=256)
def is_on_sale(status: Cell) -> bool | None:
    """Whether a status, or a column such as Published, says that the shop offers the product."""
    text = as_text(status)
    known = {"active": True, "inactive": False, "-1": False}.get(meaning(text) or text)
    return is_true(text) if known is None else known


@lru_cache(maxsize=256)
def condition(text: str) -> str | None:
    text = text[:200].rpartition("schema.org/")[2]
    said = meanings(text)
    found = (name for name, words in _CONDITIONS.items() if name in said or words.search(bare(text)))
    return next(found, "new" if "new_condition" in said else None)


def gtin(text: str) -> str:
    """The first code, without what a spreadsheet adds when it takes it for a number."""
    whole = re.sub(r"[.,]00?$", "", unicodedata.normalize("NFKC", text))
    if re.fullmatch(r"\d{1,3}(?:[,.' ]\d{3})+|\d+(?:[ -]\d{1,7})+", whole):
        whole = re.sub(r"\D", "", whole)
    first = re.match(r"(\d{8,14})\s*[,;|/ ]\s*\d{8}", whole)
    whole = first[1] if first else whole
    return whole.zfill(12) if whole.isdigit() and len(whole) == 11 else whole  # a UPC that lost its zero


def first_address(text: str) -> str | None:
    """Some exports list several pictures in a cell, or give only a path on their own server."""
    found = re.match(r"https?://.+?(?=\s*[,|; ]\s*https?://|$)", text, re.I)
    return found[0] if found else None


def without_markup(text: str) -> str:
    if "<" not in text and "&" not in text:
        return text
    text = _ENTITY.sub(lambda found: html.unescape(found[0]), _TAG.sub(" ", text))
    return " ".join(text.split())
