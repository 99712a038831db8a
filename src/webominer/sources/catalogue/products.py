"""The rows under a catalogue's headings, as products."""

import os
import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from itertools import chain, islice
from pathlib import Path

from webominer.errors import UsageError, WebominerError
from webominer.sources.catalogue.amounts import has_figure, is_currency, read_amounts, split_currency
from webominer.sources.catalogue.headings import bare, check_one_price, columns
from webominer.sources.catalogue.sheets import Cell, Line, tables
from webominer.tuples import Product

Warn = Callable[[str], None]

_LINES_ABOVE_HEADINGS = 30
_AMOUNTS = ("price", "sale_price", "old_price", "shipping")
_EMPTY = {"", "-", "–", "—", "n/a", "#n/a", "na", "nan", "null", "none", "\\n"}
_INVISIBLE = dict.fromkeys([0, 0x200B])
_TOTALS = {"total", "totals", "grandtotal", "sum", "summe", "gesamt"}
_IN_HUNDREDTHS = re.compile(r"\b(?:cents?|pence)\b", re.IGNORECASE)
# The first that fits holds: "like new" is not new.
_CONDITIONS = {
    "refurbished": re.compile("refurb|renewed|reconditi|generaluberholt|bware"),
    "used": re.compile("(?<!un)used|gebraucht|occasion|preowned|secondhand|openbox|(?:like|as|wie|comme)ne[wu]|good"),
    "new": re.compile("ne[wu]"),
}
_STOCK = (
    dict.fromkeys(["instock", "yes", "true", "available", "ja", "auflager", "oui", "enstock"], "InStock")
    | dict.fromkeys(["outofstock", "no", "false", "soldout", "nein", "ausverkauft", "non"], "OutOfStock")
    | {"preorder": "PreOrder"}
)


def is_catalogue(path: str | os.PathLike[str]) -> bool:
    return os.fspath(path).lower().removesuffix(".gz").endswith((".csv", ".tsv", ".xlsx", ".xlsm", ".xls"))


def read_catalogue(
    path: str | os.PathLike[str], *, currency: str | None = None, warn: Warn | None = None, strict: bool = True
) -> list[Product]:
    """A product for each row, with the `id` column as its `sku`. `currency` is for rows that name none.

    An unclear amount refuses the file or, unless `strict`, is left out with a warning.
    """
    if currency and not is_currency(currency.upper()):
        raise UsageError(f"{currency!r} is not a currency code such as USD or EUR")
    notes: list[str] = []
    try:
        products = _products(*_table(Path(path)), (currency or "").upper(), notes, _refuse if strict else notes.append)
    except WebominerError as error:
        raise type(error)(f"{path}: {error}") from error
    if warn:
        for note in notes[:10] + [f"and {len(notes) - 10} more such lines"] * (len(notes) > 10):
            warn(f"{path}: {note}")
    return products


def _refuse(cause: str) -> None:
    raise WebominerError(cause)


def _table(path: Path) -> tuple[Line, list[Line]]:
    """The line that names the most fields, a title among them, and the lines below it."""
    options, failure = [], None
    for lines in tables(path):
        top: list[Line] = []
        try:
            top.extend(islice(lines, _LINES_ABOVE_HEADINGS))
        except WebominerError as error:
            failure = error
            lines = _failing(error)
        named = ((columns(line.cells), at) for at, line in enumerate(top))
        options += [(len(found), top[at], chain(top[at + 1 :], lines)) for found, at in named if "title" in found]
    if not options:
        raise failure or WebominerError(
            "no line names a title column; put headings such as id, title, brand, model, gtin and price above the rows"
        )
    _, headings, below = max(options, key=lambda option: option[0])
    return headings, [line for line in below if line.cells != headings.cells]


def _failing(error: WebominerError) -> Iterator[Line]:
    yield from ()
    raise error


def _products(headings: Line, lines: list[Line], currency: str, notes: list[str], unclear: Warn) -> list[Product]:
    places = columns(headings.cells)
    if "description" not in places and "description" in columns(["title", headings.cells[places["title"]]]):
        notes.append("no column is headed title, so the description is taken for it")
    stated = ""
    if "price" in places:
        check_one_price(headings.cells, places["price"])
        stated = split_currency(str(headings.cells[places["price"]]).replace("_", " "))[0]
    else:
        notes.append("no column is headed price")
    rows = {line.number: row for line in lines if (row := _row(line, places, len(headings.cells), notes))}
    signs = {line.number: line.sign for line in lines}
    currencies = {}
    for number, row in rows.items():
        shown = (
            split_currency(str(text))[0] for text in (row.get("currency", ""), row.get("price", ""), signs[number])
        )
        currencies[number] = next((code for code in (*shown, stated, currency) if is_currency(code)), "")
    amounts = {
        field: read_amounts({number: row[field] for number, row in rows.items() if field in row}, currencies, unclear)
        for field in _AMOUNTS
    }
    for field in places.keys() & _AMOUNTS:
        if _IN_HUNDREDTHS.search(str(headings.cells[places[field]])):
            amounts[field] = {number: amount.scaleb(-2) for number, amount in amounts[field].items()}
    products: dict[object, tuple[int, Product]] = {}
    for number, row in rows.items():
        product = _product(row, {field: amounts[field].get(number) for field in _AMOUNTS}, currencies[number])
        if "price" in row and not has_figure(row["price"]):
            notes.append(f"line {number} has no price: it says {row['price']!r}")
        if "condition" in row and not product.condition:
            notes.append(f"line {number}: the condition {row['condition']!r} is not known, so it counts as new")
        if product.gtin and re.search(r"\d[eE]\+\d", product.gtin):
            notes.append(f"line {number}: a spreadsheet cut the GTIN to {product.gtin}; format that column as text")
            product.gtin = None
        first, same = products.setdefault(product.sku or number, (number, product))
        if same != product:
            raise WebominerError(f"lines {first} and {number} have the same id, {product.sku!r}, but differ")
    return [product for _, product in products.values()]


def _row(line: Line, places: dict[str, int], width: int, notes: list[str]) -> dict[str, Cell] | None:
    cells = [" ".join(cell.translate(_INVISIBLE).split()) if isinstance(cell, str) else cell for cell in line.cells]
    row = {field: cells[at] for field, at in places.items() if at < len(cells) and str(cells[at]).lower() not in _EMPTY}
    filled = [str(cell) for cell in cells if cell != ""]
    is_note = len(filled) == 1 and "sku" in places and ("sku" not in row or "title" not in row)
    if not row or is_note or bare(filled[0]) in _TOTALS or str(cells[0]).startswith("# "):
        return None
    if any(cell != "" for cell in cells[width:]):
        raise WebominerError(
            f"line {line.number} has {len(cells)} cells under {width} headings; "
            "put quotation marks around a cell that holds the separator"
        )
    if "title" not in row:
        notes.append(f"line {line.number} has no title and was left out")
        return None
    return row


def _product(row: dict[str, Cell], amounts: dict[str, Decimal | None], currency: str) -> Product:
    texts = {field: _text(cell) for field, cell in row.items()}
    price, sale = amounts["price"] or None, amounts["sale_price"]
    condition = bare(texts.get("condition", ""))
    return Product(
        title=texts["title"],
        price=sale or price,
        old_price=(price if sale and price and sale < price else None) or amounts["old_price"] or None,
        currency=currency or None,
        shipping=amounts["shipping"],
        sku=texts.get("sku"),
        brand=texts.get("brand"),
        mpn=texts.get("mpn"),
        gtin=_gtin(texts["gtin"]) if "gtin" in texts else None,
        description=texts.get("description"),
        url=texts.get("url"),
        image=texts.get("image"),
        condition=next((name for name, words in _CONDITIONS.items() if words.search(condition)), None),
        availability=_availability(texts.get("availability", "")),
        confidence=1.0,
    )


def _availability(text: str) -> str | None:
    """From a count of pieces, a word, or schema.org's address for one."""
    if re.fullmatch(r"-?\d+(?:[.,]0+)?", text):
        return "InStock" if re.match(r"0*[1-9]", text) else "OutOfStock"
    return _STOCK.get(bare(text.rpartition("schema.org/")[2]))


def _gtin(text: str) -> str:
    """Without what a spreadsheet adds when it takes the code for a number."""
    whole = re.sub(r"[.,]00?$", "", text)
    return re.sub(r"\D", "", whole) if re.fullmatch(r"\d{1,3}(?:[,.' ]\d{3})+", whole) else whole


def _text(cell: Cell) -> str:
    if not isinstance(cell, str):
        return str(int(cell) if cell == int(cell) else cell)
    # Both forms are how exports keep a spreadsheet from reading text as a number or a formula.
    return re.sub(r'^="(.*)"$|^\'(?=[=+@-]|\d+$)', r"\1", cell)
