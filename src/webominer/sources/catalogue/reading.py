"""A whole catalogue: which sheets count, and which rows are one offer."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from itertools import islice
from types import FunctionType
from typing import Any

from webominer import limits
from webominer.errors import LimitError, WebominerError
from webominer.formats.compression import read_file
from webominer.garbage import collector_paused
from webominer.sources.catalogue.documents import table_of, tables_in
from webominer.sources.catalogue.entries import Entry
from webominer.sources.catalogue.layout import NAMES, listed
from webominer.sources.catalogue.options import Options
from webominer.sources.catalogue.report import CatalogueReport, SheetReport
from webominer.sources.catalogue.sheets import NoCatalogueError, Sheet
from webominer.sources.catalogue.shop_systems import OWN
from webominer.sources.catalogue.vocabulary import bare_words, meaning
from webominer.sources.file_names import time_in_name
from webominer.tuples import PRODUCT_FIELDS, Product

_SAMPLE = 10
_LESSER_SHEETS: dict[str, Callable[[Sheet], bool]] = {
    "it has no prices": lambda sheet: not sheet.has_prices,
    "its name marks it as old": lambda sheet: _is_old(sheet.name),
}


@dataclass(slots=True)
class Catalogue:
    report: CatalogueReport
    entries: list[Entry]
    has_prices: bool = True
    is_xml: bool = False
    failure: WebominerError | None = None

    @property
    def lacks_codes(self) -> bool:
        """Whether it is one of our own histories, which have no SKUs and no addresses."""
        return self.report.format == OWN and self._fields().isdisjoint(("sku", "url"))

    def _fields(self) -> set[str | None]:
        return {column.field for sheet in self.report.sheets for column in sheet.columns}

    @property
    def has_headings(self) -> bool:
        """Whether it looks meant as a catalogue, even if it cannot be read as one."""
        fields = self._fields()
        return bool(fields & {"price", "gtin", "cost"}) and not fields.isdisjoint(NAMES)


def read(content: Any, source: str, options: Options, at: datetime, *, is_for_matching: bool = False) -> Catalogue:
    """`content` is a data frame, dicts, or a function that gives a file's bytes. `at` is the time of undated rows.

    A file that cannot be trusted gives no entries and a `failure`.
    """
    catalogue = Catalogue(CatalogueReport(source=source), [])
    try:
        with collector_paused():
            # Nothing keeps a file's bytes once they are text.
            format, tables = tables_in(content()) if isinstance(content, FunctionType) else (None, [table_of(content)])
            tables = list(islice(tables, limits.SHEETS + 1))
            if len(tables) > limits.SHEETS:
                raise LimitError(f"it has more than the limit of {limits.SHEETS} sheets")
            wanted = _wanted_names([table.name for table in tables], options, catalogue.report)
            sheets = [Sheet(table, options, is_for_matching) for table in tables]
            sheets = _chosen_sheets(sheets, wanted, format, catalogue.report)
            catalogue.has_prices, catalogue.is_xml = sheets[0].has_prices, format is not None
            catalogue.entries = _entries(sheets, at, catalogue.report)
        if not catalogue.entries and not is_for_matching:
            reasons = "".join(f"; {count:,} rows are {why}" for why, count in catalogue.report.left_out.items())
            raise NoCatalogueError(f"it holds no products{reasons}")
    except WebominerError as error:
        catalogue.failure = error
    except MemoryError:
        catalogue.failure = WebominerError("there is not enough memory to read it; split it")
    catalogue.report.error = str(catalogue.failure) if catalogue.failure else None
    catalogue.report.sample = [_as_row(entry) for entry in catalogue.entries[:_SAMPLE]]
    return catalogue


def read_catalogue(path: str | os.PathLike[str], *, warn: Callable[[str], None] | None = None) -> list[Product]:
    """A file's products, for matching. There a price is only a hint, so an unclear one is left out with a warning."""
    data = read_file(path, limits.CATALOGUE_BYTES)
    catalogue = read(lambda: data, os.fspath(path), Options(), datetime.now(UTC), is_for_matching=True)
    if catalogue.failure:
        raise type(catalogue.failure)(f"{path}: {catalogue.failure}")
    for problem in shortened(catalogue.report.problems) if warn else ():
        warn(f"{path}: {problem}")  # type: ignore[misc]
    return [entry.product for entry in catalogue.entries]


def shortened(problems: list[str]) -> list[str]:
    return problems[:10] + [f"and {len(problems) - 10:,} more such lines"] * (len(problems) > 10)


def _chosen_sheets(sheets: list[Sheet], wanted: set[str], format: str | None, report: CatalogueReport) -> list[Sheet]:
    found: list[Sheet] = []
    ignored: dict[str, str] = {}
    failures: list[tuple[int, WebominerError]] = []
    try:
        for sheet in sheets:
            if sheet.name not in wanted and (wanted or sheet.is_hidden):
                ignored[sheet.name] = "it was not chosen" if wanted else "it is hidden"
                continue
            try:
                sheet.choose_columns(format)
                found.append(sheet)
            except WebominerError as error:
                may_differ = len(sheets) > 1 and (_is_old(sheet.name) or str(error).startswith("no column is headed '"))
                if wanted or not (isinstance(error, NoCatalogueError) or may_differ):
                    raise _on_sheet(error, sheet) from None
                failures.append((len(sheet.layout.places), _on_sheet(error, sheet)))
                ignored[sheet.name] = "it has no headings of products and prices"
        if not found:
            raise max(failures, key=lambda one: one[0])[1] if failures else NoCatalogueError("it has no visible sheet")
        for reason, is_lesser in _LESSER_SHEETS.items() if not wanted else ():
            if not all(map(is_lesser, found)):
                ignored |= {sheet.name: reason for sheet in found if is_lesser(sheet)}
                found = [sheet for sheet in found if not is_lesser(sheet)]
        report.format = found[0].layout.format
        return found
    finally:
        report.sheets = [sheet.report(ignored.get(sheet.name) if found else None) for sheet in sheets]


def _wanted_names(names: list[str], options: Options, report: CatalogueReport) -> set[str]:
    if names == [""]:
        return set()
    by_spelling = {str(number): name for number, name in enumerate(names, 1)}
    by_spelling |= {name.strip().casefold(): name for name in names}
    asked = options.sheets or (options.remembered.sheets if options.remembered else [])
    if missing := [name for name in asked if name.casefold() not in by_spelling]:
        if options.sheets:
            report.sheets = [SheetReport(name) for name in names]
            raise WebominerError(f"it has no sheet {missing[0]!r}; its sheets are {listed(names)}")
        report.problems.append(f"the sheet {missing[0]!r}, which was chosen before, is not in this file")
    return {by_spelling[name.casefold()] for name in asked if name not in missing}


def _is_old(name: str) -> bool:
    return any(meaning(part) == "old_sheet" for part in (name, *bare_words(name)))


def _on_sheet(error: WebominerError, sheet: Sheet) -> WebominerError:
    return type(error)(f"sheet {sheet.name!r}: {error}") if sheet.name else error


def _entries(sheets: list[Sheet], at: datetime, report: CatalogueReport) -> list[Entry]:
    days = [time_in_name(sheet.name).at for sheet in sheets]
    is_history = len(sheets) > 1 and None not in days
    kept: dict[object, tuple[Entry, Sheet]] = {}
    left_out: Counter[str] = Counter()
    for sheet, day in zip(sheets, days, strict=True):
        day = day if is_history else None
        try:
            entries = sheet.entries(day or at, limits.CATALOGUE_ROWS - len(kept), left_out)
        except WebominerError as error:
            raise _on_sheet(error, sheet) from None
        _name_twins(entries)
        repeats = 0
        for entry in entries:
            entry.at = entry.at or day
            repeats += _keep(entry, sheet, kept)
        if 4 * repeats > len(entries) and "shop" not in sheet.layout.places and not sheet.layout.is_for_matching:
            example = sheet.layout.notes[-1].partition(";")[0]
            raise _on_sheet(WebominerError(f"{example}; for two shops, use --column shop=HEADING"), sheet)
        place = f"sheet {sheet.name!r}: " if len(sheets) > 1 else ""
        report.problems += [place + note for note in sheet.layout.notes]
        report.sheets = [sheet.report() if one.name == sheet.name else one for one in report.sheets]
    report.left_out = dict(left_out)
    return [entry for entry, _ in kept.values()]


def _name_twins(entries: list[Entry]) -> None:
    """Rows with no SKU that look alike take the exporting system's number as one, so that they stay apart."""
    ids = defaultdict(set)
    for entry in entries:
        if entry.id and not entry.product.sku:
            ids[entry.shop, entry.product.title, entry.product.url].add(entry.id)
    for entry in entries if ids else ():
        if not entry.product.sku and len(ids.get((entry.shop, entry.product.title, entry.product.url), ())) > 1:
            entry.product.sku = entry.id


def _keep(entry: Entry, sheet: Sheet, kept: dict[object, tuple[Entry, Sheet]]) -> bool:
    """Gives whether the row contradicts an earlier one of the same time."""
    product = entry.product
    name = entry.id or product.sku or (product.gtin, product.title, product.url)
    key = (entry.shop and entry.shop.casefold(), entry.at, name, product.seller, product.condition)
    first, of_sheet = kept.setdefault(key, (entry, sheet))
    if first is not entry and of_sheet is sheet and not (entry.id or product.sku or entry.at):
        kept[len(kept)] = entry, sheet  # two products may well have one name
        return False
    if first is entry or (first.product == product and first.is_seen == entry.is_seen):
        return False
    if of_sheet is not sheet:
        if (first.product.price, first.product.currency) != (product.price, product.currency):
            raise WebominerError(
                f"the sheets {of_sheet.name!r} and {sheet.name!r} give different prices for "
                f"{product.sku or product.title!r}; choose one with --sheet"
            )
    elif entry.at and (entry.id or first.product.title == product.title):
        kept[key] = entry, sheet
        if not entry.id and first.product.price != product.price:
            lines = f"lines {first.line} and {entry.line}"
            sheet.layout.notes.append(f"{lines} give two prices at one time; the later was kept")
            return True
    else:
        error = WebominerError(f"lines {first.line} and {entry.line} have the same id, {product.sku!r}, but differ")
        raise _on_sheet(error, sheet)
    return False


def _as_row(entry: Entry) -> dict[str, Any]:
    row = {"line": entry.line, "shop": entry.shop, "date": entry.at}
    row |= {name: getattr(entry.product, name) for name in PRODUCT_FIELDS if name != "confidence"}
    row |= {name: (entry.private or {}).get(name) for name in ("cost", "min_advertised_price")}
    return {name: value + Decimal("0.00") if isinstance(value, Decimal) else value for name, value in row.items()}
