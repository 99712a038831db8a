"""Which column holds which field."""

import re
import tomllib
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from webominer.errors import WebominerError
from webominer.sources.catalogue.amounts import split_currency
from webominer.sources.catalogue.sheets import Cell

_NOTE = re.compile(r"\(.*?\)|\[.*?\]|^g:")


def bare(text: str) -> str:
    """Letters and digits alone, in lower case and without accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))


_FIELDS = {
    bare(heading): (field, rank)
    for field, headings in tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")).items()
    for rank, heading in enumerate(headings)
}


def columns(cells: Sequence[Cell]) -> dict[str, int]:
    """Each field's position, if these cells are headings."""
    ranked = sorted((named, position) for position, cell in enumerate(cells) if (named := _field(str(cell)[:100])))
    found: dict[str, int] = {}
    for (field, _), position in ranked:
        found.setdefault(field, position)
    if "title" not in found and "description" in found:
        found["title"] = found.pop("description")
    if "price" not in found and "sale_price" in found:
        found["price"] = found.pop("sale_price")
    return found


def check_one_price(cells: Sequence[Cell], position: int) -> None:
    alike = [str(cell) for cell in cells if _field(str(cell)[:100]) == _field(str(cells[position])[:100])]
    if len(alike) > 1:
        raise WebominerError(f"both {alike[0]!r} and {alike[1]!r} could be the price; remove or rename one")


def _field(heading: str) -> tuple[str, int] | None:
    plain = _NOTE.sub(" ", heading)
    if named := _FIELDS.get(bare(plain)):
        return named
    sign, rest = split_currency(plain.replace("_", " "))
    return _FIELDS.get(bare(re.sub(r"\b(?:in|en)\s*$", "", rest))) if sign else None
