"""A comparison for people to read. No amount is ever cut."""

import shutil
import sys
from collections.abc import Iterator

from webominer.analysis.amounts import money
from webominer.cli.output import Output, filled, note
from webominer.cli.search import remarks
from webominer.output.files import write_text
from webominer.output.rows import Row, Rows
from webominer.output.text import printable

_MOST_SHOP_COLUMNS = 6
_NARROWEST_TITLE = 18
_PIPE_WIDTH = 200
_GAP = 3


def show(products: Rows, output: Output) -> None:
    """A column for each shop where that fits; otherwise, and for a period, a line for each."""
    offers = [row for product in products for row in product["offers"].values()]
    shops = sorted({row["shop"] for row in offers}, key=str.casefold)
    may_fit = len(shops) <= _MOST_SHOP_COLUMNS and not any("low" in row for row in offers)
    grid = [_grid_row(product, shops) for product in products] if may_fit else []
    widths = _widths(grid)
    room = shutil.get_terminal_size().columns if sys.stdout.isatty() and not output.path else _PIPE_WIDTH
    if may_fit and sum(width + _GAP for name, width in widths.items() if name != "product") + _NARROWEST_TITLE <= room:
        output.write(grid, widths)
    else:
        write_text("".join(_sections(products)), output.path)
    if any(product["spread"] is not None for product in products):
        shipping = ", with shipping (+) where known" if any(row["shipping"] for row in offers) else ""
        note(f"* the cheapest offer that competes{shipping}")
    output.conclude(products, "products")


def _widths(lines: list[dict[str, str]]) -> dict[str, int]:
    names = filled(lines, list(lines[0] if lines else ()))
    return {name: max(len(name), *(len(line[name]) for line in lines)) for name in names}


def _grid_row(product: Row, shops: list[str]) -> dict[str, str]:
    # A space keeps a shop's column apart from one of ours with the same name.
    cells = {f"{shop} ": _price(product["offers"][shop]) if shop in product["offers"] else "" for shop in shops}
    best = product["offers"].get(product["cheapest_shop"])
    unit_price = _unit_price(best) if best else ""
    return {"product": product["title"] or "", **cells, "spread": _spread(product), "unit price": unit_price}


def _sections(products: Rows) -> Iterator[str]:
    """Each product's title, and below it its shops."""
    sections = [[_line(row) for row in product["offers"].values()] for product in products]
    widths = _widths([line for lines in sections for line in lines])

    def aligned(line: dict[str, str]) -> str:
        cells = (f"{line[name]:{'<' if name in ('shop', 'price', 'note') else '>'}{n}}" for name, n in widths.items())
        return printable("  " + "  ".join(cells)).rstrip() + "\n"

    yield aligned({name: name for name in widths})
    for product, lines in zip(products, sections, strict=True):
        spread = f"   spread {_spread(product)}" if product["spread"] else ""
        yield f"\n{printable(product['title'] or '(no title)')}{spread}\n"
        yield from map(aligned, lines)


def _line(row: Row) -> dict[str, str]:
    if "low" not in row:
        return {"shop": row["shop"], "price": _price(row), "unit price": _unit_price(row)}
    growth = f" ({row['review_growth']:+})" if row["review_growth"] else ""
    return {
        "shop": row["shop"],
        # The period's figures are in the offer's own currency, so its own price stands beside them.
        "price": (money(row["price"], row["currency"]) or "no price") + _mark(row),
        **{name: money(row[name], None) for name in ("low", "mean", "high")},
        "on sale": "" if row["sale_share"] is None else f"{row['sale_share']:.0%}",
        "rating": "" if row["rating"] is None else f"{row['rating']:.1f}",
        "reviews": "" if row["review_count"] is None else f"{row['review_count']}{growth}",
        "note": ", ".join(filter(None, [_converted(row), _shipping(row).strip(), *remarks(row)])),
    }


def _price(row: Row) -> str:
    own = (money(row["price"], row["currency"]) or "no price") + _shipping(row)
    return " ".join([(f"{_converted(row)} ({own})" if _converted(row) else own) + _mark(row), *remarks(row)])


def _converted(row: Row) -> str:
    is_converted = row.get("converted_currency") not in (None, row["currency"])
    return money(row["converted_price"], row["converted_currency"]) if is_converted else ""


def _shipping(row: Row) -> str:
    return f" +{row['shipping']:f}" if row["shipping"] else ""


def _mark(row: Row) -> str:
    return " *" if row["cheapest"] and row["spread"] is not None else ""


def _spread(product: Row) -> str:
    share = product["spread_percent"]
    return money(product["spread"], product["currency"]) + (f" ({share:.0f}%)" if share else "")


def _unit_price(row: Row) -> str:
    if row.get("converted_price_per") is not None:
        return f"{money(row['converted_price_per'], row['converted_currency'])}/{row['per']}"
    return f"{money(row['price_per'], row['currency'])}/{row['per']}" if row["per"] else ""
