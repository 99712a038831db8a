"""Where a table's headings are, and which column holds which field."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from webominer.errors import WebominerError
from webominer.formats.rows import Cell, Row, as_text
from webominer.sources.catalogue.amounts import written
from webominer.sources.catalogue.cells import availability, is_on_sale, tidy
from webominer.sources.catalogue.headings import Heading, read_heading
from webominer.sources.catalogue.options import Options
from webominer.sources.catalogue.vocabulary import bare
from webominer.sources.dates import readings

NAMES = ("title", "sku", "gtin", "mpn", "url")
"""The fields that can say which product a row is about."""

Record = dict[str, Any]
"""A row's cells by field. With "left_out", which gives the reason, it is no offer."""

MOST_TAX = 30
"""In percent."""

_LINES_ABOVE_HEADINGS = 30
_MOST_NOTES = 1000
_OBSERVED = re.compile(r"check|crawl|scrap|observ|survey|captur|collect|snapshot|relev|erfass|erheb|abruf", re.I)
_CODE = re.compile(r"[^\s]*\d[^\s]*")


@dataclass(slots=True)
class Layout:
    headings: list[str]
    sample: list[Row]
    """The first rows below the headings."""
    options: Options
    is_for_matching: bool
    """Then a cell that could give a wrong price is left out, and does not refuse the file."""
    format: str = "table"
    places: dict[str, int] = field(default_factory=dict)
    """The position of each field's column."""
    more_title: list[int] = field(default_factory=list)
    price_columns: dict[int, tuple[str | None, str | None]] = field(default_factory=dict)
    """In a table with a column of prices for each shop or each day: the shop and the date of each."""
    beside: dict[int, dict[str, int]] = field(default_factory=dict)
    """The other columns that belong to a rival's prices, such as its stock."""
    chosen: set[str] = field(default_factory=set)
    """The fields that the user decided."""
    net: set[str] = field(default_factory=set)
    """The fields whose amounts are without tax."""
    tax_rate: Decimal | None = None
    """The user's rate for all rows, in percent."""
    notes: list[str] = field(default_factory=list)
    """For the user: what was not understood, and what else needs a look."""
    _told: set[tuple[str, object]] = field(default_factory=set)

    def note(self, message: str) -> None:
        if len(self.notes) < _MOST_NOTES:
            self.notes.append(message)

    def tell(self, record: Record, name: str, problem: str, is_fatal: bool = False) -> None:
        """Name a field's cell, once for each text."""
        cell = record.get(name, "")
        message = f"line {record['line']}: {as_text(cell)[:60]!r} {problem}"
        if is_fatal and not self.is_for_matching:
            raise WebominerError(message)
        if (name, cell) not in self._told and len(self._told) < _MOST_NOTES:
            self._told.add((name, cell))
            self.note(message)

    def heading(self, position: int) -> Heading:
        return read_heading(self.headings[position])

    def heading_of(self, name: str) -> Heading:
        return read_heading(self.headings[self.places[name]] if name in self.places else "")

    def cells(self, position: int) -> list[Cell]:
        found = (tidy(row.cells[position]) for row in self.sample if position < len(row.cells))
        return [cell for cell in found if cell is not None]

    def position(self, heading: str) -> int | None:
        for same in (str.strip, str.casefold, bare):
            for position, own in enumerate(self.headings):
                if same(own) == same(heading):
                    return position
        return None

    def used(self) -> dict[int, str]:
        used = {position: name for name, position in self.places.items()} | dict.fromkeys(self.more_title, "title")
        for position, (shop, _) in self.price_columns.items():
            used[position] = "rival" if shop else "price"
            used |= {other: f"rival's {name}" for name, other in self.beside.get(position, {}).items()}
        return used

    def unused(self) -> list[int]:
        used = self.used()
        return [position for position in range(len(self.headings)) if position not in used]


def find_headings(top: list[Row], options: Options, is_for_matching: bool) -> Layout:
    """Of the first lines, the one that names the most fields."""
    named = {bare(heading) for headings in options.all_columns.values() for heading in headings}

    def score(option: tuple[list[str], int]) -> tuple[int, int]:
        texts = option[0]
        known = {read_heading(text).field for text in texts} - {None}
        count = len(known) + 2 * sum(bare(text) in named for text in texts)
        width = sum(map(bool, texts))
        return count + (count > 0 and width > 1) + (count > 0 and width > 2), 0 if count else width

    headings, start = max(_candidates(top), key=score, default=([], 0))
    return Layout(headings, top[start:], options, is_for_matching)


def _candidates(top: list[Row]) -> Iterator[tuple[list[str], int]]:
    for at, row in enumerate(top[:_LINES_ABOVE_HEADINGS]):
        texts = [" ".join(text.split()).removeprefix("# ") for text in row.texts()]
        below = top[at + 1].texts() if at + 1 < len(top) else []
        if any(read_heading(text).marks for text in texts[1:]) and _are_subheadings(below):
            yield _joined(texts, below), at + 2
        yield texts, at + 1


def _are_subheadings(texts: list[str]) -> bool:
    """Such as "net" and "gross" under "Price", or a row of units."""
    if any(written(text).values for text in texts):
        return False
    headings = [read_heading(text) for text in texts if text]
    kinds = [one.marks - {"filler"} for one in headings if one.field == "price"]
    if {"amount", "net"} in kinds or {"amount", "gross"} in kinds:
        return not texts[0] or all(one.field != "cost" for one in headings)
    units = [text for text in texts if re.fullmatch(r"[(\[].*[)\]]", text) or read_heading(text).currency == text != ""]
    return len(units) == len(headings) > 0


def _joined(upper: list[str], lower: list[str]) -> list[str]:
    joined, above = [], ""
    for position in range(max(len(upper), len(lower))):
        own, below = (texts[position] if position < len(texts) else "" for texts in (upper, lower))
        above = own or (above if below else "")  # a merged cell holds its text only on the left
        is_whole = read_heading(below).field not in (None, "price") and not read_heading(below).marks
        joined.append(below if is_whole else f"{above} {below}".strip())
    return joined


def choose_columns(layout: Layout) -> None:
    """Fill in the fields that neither the user nor a known format has settled."""
    by_field: defaultdict[str, list[int]] = defaultdict(list)
    for position in layout.unused():
        if name := layout.heading(position).field:
            by_field[name].append(position)
    for positions in by_field.values():
        positions.sort(key=lambda at: (not layout.cells(at), _rank(layout.heading(at))))
    _sort_out_by_cells(layout, by_field)
    for name in by_field.keys() - {"price", "sku", "title"}:
        # "Competitor URL" describes the row only if the row is that competitor's.
        unwanted = "own" if by_field.get("shop") else "rival"
        by_field[name] = [at for at in by_field[name] if name == "cost" or unwanted not in layout.heading(at).marks]
    _choose_title(layout, by_field)
    for name in ("cost", "min_advertised_price", "old_price", "sale_price", "shipping"):
        by_field[name] = [at for at in by_field[name] if name == "cost" or not layout.heading(at).rest]
    for name in by_field.keys() - layout.chosen - {"price", "title", "item", "variant", "recommended_price"}:
        if by_field[name]:
            layout.places.setdefault(name, by_field[name][0])


def apply_choices(layout: Layout) -> None:
    for name, headings in layout.options.all_columns.items():
        positions = [layout.position(heading) for heading in headings]
        if name == "vat" and positions == [None] and (typed := re.fullmatch(r"(\d+(?:[.,]\d+)?) ?%?", headings[0])):
            layout.tax_rate, positions = Decimal(typed[1].replace(",", ".")), []
            if layout.tax_rate and not 1 <= layout.tax_rate <= MOST_TAX:
                raise WebominerError(f"{headings[0]!r} is not a tax rate; write it as in --column vat=19%")
        if None in positions:
            missing = headings[positions.index(None)]
            if name in layout.options.columns:
                raise WebominerError(f"no column is headed {missing!r}; the headings are {listed(layout.headings)}")
            layout.note(f"the column {missing!r}, which was chosen for {name} before, is not in this file")
            continue
        found = [position for position in positions if position is not None]
        if name == "net_price" and found:
            layout.net.add(name := "price")
        layout.chosen.add(name)
        layout.places = {other: at for other, at in layout.places.items() if other != name and at not in found}
        if name == "rival":
            layout.price_columns = {at: (layout.heading(at).rest or layout.headings[at], None) for at in found}
        elif found:
            layout.places[name] = found[0]
            layout.more_title += found[1:]


def listed(headings: Sequence[str]) -> str:
    shown = [repr(heading[:40]) for heading in headings if heading]
    return ", ".join(shown[:25]) + ", ..." * (len(shown) > 25) or "empty"


def _rank(heading: Heading) -> tuple[object, ...]:
    wrong_tax = "gross" if heading.field == "cost" else "net"
    return bool(heading.rest), "trade" in heading.marks, wrong_tax in heading.marks, heading.rank, heading.number


def _sort_out_by_cells(layout: Layout, by_field: defaultdict[str, list[int]]) -> None:
    """Some headings have two meanings, and the cells show which."""

    def most(position: int, test: Callable[[Cell], object]) -> bool:
        cells = layout.cells(position)[:200]
        return 2 * sum(bool(test(cell)) for cell in cells) > len(cells)

    for position in by_field.pop("item", []):
        is_code = most(position, lambda cell: _CODE.fullmatch(as_text(cell)))
        has_other_name = by_field["title"] or by_field["description"]
        by_field["sku" if is_code and has_other_name else "title"].append(position)
    for position in list(by_field["status"]):
        if most(position, lambda cell: is_on_sale(cell) is None and availability(cell)):
            by_field["status"].remove(position)
            by_field["availability"].append(position)
    for name in ("date", "valid_from"):
        for position in list(by_field[name]):
            if most(position, lambda cell: re.fullmatch(r"\d\d?:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?", as_text(cell))):
                by_field["clock"].append(position)
            # A plain "Date" is kept even so, and its cells are then refused by name.
            is_plain = bare(layout.headings[position]) in ("date", "datum", "fecha") and layout.cells(position)
            if not is_plain and not most(position, lambda cell: readings(as_text(cell))):
                by_field[name].remove(position)
    for position in layout.unused():
        is_unknown = layout.heading(position).field is None and layout.format == "table"
        if is_unknown and most(position, lambda cell: not as_text(cell).isdigit() and readings(as_text(cell))):
            is_date = not by_field["date"] and _OBSERVED.search(layout.headings[position])
            by_field["date" if is_date else "valid_from"].append(position)
    has_rivals_price = any("rival" in layout.heading(at).marks for at in by_field["price"])
    if not by_field["shop"] and layout.format == "table" and (by_field["date"] or has_rivals_price):
        by_field["shop"] = by_field.pop("seller", [])
    by_field["shop"] = [at for at in by_field["shop"] if most(at, _is_name)]
    by_field["vat"] = [at for at in by_field["vat"] if layout.cells(at)]


def _is_name(cell: Cell) -> bool:
    return not written(cell).values and is_on_sale(cell) is None


def _choose_title(layout: Layout, by_field: defaultdict[str, list[int]]) -> None:
    if "title" in layout.chosen or "title" in layout.places:
        return
    candidates = by_field["title"] or by_field["description"]
    if not candidates:
        return
    first = layout.heading(candidates[0])
    further = [at for at in candidates[1:] if layout.heading(at)[:2] == first[:2] and layout.heading(at).number > 1]
    layout.places["title"] = candidates.pop(0)
    layout.more_title = [*further, *by_field["variant"][:1]]
    by_field["description"] = [at for at in by_field["description"] if at not in further]
