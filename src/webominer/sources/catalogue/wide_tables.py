"""Tables that have a column of prices for each rival, or for each day."""

import re
from collections.abc import Iterator
from decimal import Decimal
from statistics import median

from webominer.formats.rows import Cell
from webominer.sources.catalogue.amounts import has_figure, written
from webominer.sources.catalogue.cells import availability, tidy
from webominer.sources.catalogue.headings import read_heading
from webominer.sources.catalogue.layout import Layout
from webominer.sources.catalogue.vocabulary import bare
from webominer.sources.dates import readings

_HOST = re.compile(r"(?:https?://)?(?:[\w-]{2,}\.)+[a-z]{2,}/?")
_NEAR, _FAR = Decimal("1.35"), Decimal(3)
_OWN = frozenset(("us", "we", "me", "wir", "nous", "nosotros", "noi", "wij", "mine"))
_OWN_LIST = frozenset(("cost", "net", "gross", "trade", "recommended", "list"))
_BESIDE = ("availability", "stock", "url", "currency", "shipping", "old_price")


def find_price_columns(layout: Layout) -> None:
    if "rival" not in layout.chosen:
        if _find_pairs(layout):
            return
        layout.price_columns = _days(layout) or ({} if "shop" in layout.places else _rivals(layout))
    for position, (shop, _) in layout.price_columns.items():
        if shop:
            layout.beside[position] = dict(_beside(layout, shop))


def _find_pairs(layout: Layout) -> bool:
    """Columns such as "Competitor 1", "Price 1", "Competitor 2", "Price 2"."""
    positions = range(len(layout.headings))
    names = {layout.heading(at).number: at for at in positions if layout.heading(at).field == "shop"}
    prices = {layout.heading(at).number: at for at in layout.unused() if layout.heading(at).field == "price"}
    numbers = sorted(names.keys() & prices.keys() - {0})
    if not numbers or "shop" in layout.chosen or "shop" not in layout.places:
        return False
    del layout.places["shop"]
    for number in numbers:
        layout.price_columns[prices[number]] = (layout.headings[names[number]], None)
        layout.beside[prices[number]] = {"shop": names[number]}
    return True


def _days(layout: Layout) -> dict[int, tuple[str | None, str | None]]:
    days = {}
    for position in layout.unused():
        text, heading = layout.headings[position], layout.heading(position)
        text = re.sub(r"^\D*?\s(?=\d)|\s*[^\d\s]{4,}$", "", text).strip("() ") if heading.field == "price" else text
        is_day = heading.field in (None, "price") and not text.isdigit() and readings(text)
        if is_day and _holds_prices(layout, position):
            days[position] = text
    has_other_price = any(layout.heading(at).field == "price" and at not in days for at in layout.unused())
    if "date" in layout.places or "price" in layout.places or (has_other_price and len(days) < 2):
        return {}
    return {position: (None, day) for position, day in days.items()}


def _rivals(layout: Layout) -> dict[int, tuple[str | None, str | None]]:
    """A column of numbers under an unknown name may be anything, so a rival's needs evidence."""
    own, named = layout.places.get("price"), {}
    for position in layout.unused():
        text, heading = layout.headings[position], layout.heading(position)
        is_own = bare(text) in _OWN or ("own" in heading.marks and heading.field is None and not heading.rest)
        if is_own and "price" not in layout.chosen and _holds_prices(layout, position):
            own = layout.places["price"] = position
        elif heading.field == "price" and not heading.rest:
            own = position if own is None or heading.marks & {"own", "gross"} else own
        elif _holds_prices(layout, position) and (name := _name(text)):
            named[position] = name
    if not named:
        return {}
    is_ours = own is not None and ("own" in layout.heading(own).marks or bare(layout.headings[own]) in _OWN)
    is_history = "date" in layout.places
    # A company's own list has many amounts of about one size, and none of them is a rival's.
    is_own_list = any(layout.heading(at).marks & _OWN_LIST for at in range(len(layout.headings)))
    may_guess = is_ours or is_history or not is_own_list
    found = {}
    for position, name in named.items():
        heading = layout.heading(position)
        others = [own] if own is not None else [other for other in named if other != position][:5]
        ratios = [_ratios(layout, position, other) for other in others]
        is_priced = heading.field == "price"
        bound = _FAR if is_priced or is_ours or (is_history and own is None) else _NEAR
        is_like = any(each and 1 / bound <= median(each) <= bound and not _is_formula(each) for each in ratios)
        is_on_both_sides = any(each and min(each) < 1 < max(each) for each in ratios)
        is_sparse = is_history and own is None and len(named) > 1 and not any(ratios)
        if _is_stated(layout, position) or (may_guess and (is_like or is_sparse)) or (is_like and is_on_both_sides):
            found[position] = name
    is_stated = any(_is_stated(layout, position) for position in found)
    is_enough = is_stated or len(found) > 1 or is_ours or (is_history and own is not None)
    if is_enough and (is_stated or is_ours or own is None or len(found) > 1):
        # A rival whose prices are far off, or are never in the same rows, is still one.
        found |= {at: name for at, name in named.items() if layout.heading(at).field == "price"}
    return {position: (name, None) for position, name in sorted(found.items())} if is_enough else {}


def _is_stated(layout: Layout, position: int) -> bool:
    heading = layout.heading(position)
    is_host = any(_HOST.fullmatch(text.lower()) for text in (layout.headings[position], heading.rest))
    return is_host or "rival" in heading.marks or heading.field == "shop"


def _name(text: str) -> str | None:
    heading = read_heading(text)
    if _HOST.fullmatch(text.lower()) or heading.field == "shop":
        return text
    if heading.field not in (None, "price") or not re.search(r"[^\W\d]{2}", heading.rest):
        return None
    if heading.field is None and not heading.currency:
        return None if heading.marks & {"amount", "cost", "recommended"} else text
    return heading.rest


def _holds_prices(layout: Layout, position: int) -> bool:
    cells = layout.cells(position)[:200]
    figures = [cell for cell in cells if has_figure(cell)]
    amounts = sum(bool(written(cell).values) for cell in figures)
    words = sum(not has_figure(cell) and not availability(cell) for cell in cells)
    return amounts > 0 and amounts >= 0.8 * len(figures) and words <= amounts


def _ratios(layout: Layout, position: int, other: int) -> list[Decimal]:
    pairs = ((_value(row.cells, position), _value(row.cells, other)) for row in layout.sample[:500])
    return [ours / theirs for ours, theirs in pairs if ours and theirs]


def _value(cells: list[Cell], position: int) -> Decimal | None:
    cell = tidy(cells[position]) if position < len(cells) else None
    return None if cell is None else max(written(cell).values.values(), default=None)


def _is_formula(ratios: list[Decimal]) -> bool:
    """Such as a net price, which is the same share of the gross price in every row."""
    return len(set(ratios)) > 1 and max(ratios) - min(ratios) < Decimal("0.002")


def _beside(layout: Layout, shop: str) -> Iterator[tuple[str, int]]:
    for position in layout.unused():
        rest, count = re.subn(re.escape(shop), " ", layout.headings[position], flags=re.I)
        if count and (name := read_heading(rest.strip(" _-:()")).field) in _BESIDE:
            yield name, position
