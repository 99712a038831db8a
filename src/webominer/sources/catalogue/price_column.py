"""Which of a table's amounts is the selling price."""

from webominer.errors import WebominerError
from webominer.sources.catalogue.currencies import currencies_named
from webominer.sources.catalogue.layout import Layout

_KINDS_OF_PRICE = {"list": 4, "regular": 3, "retail": 2, "own": 0, "selling": 0}
_GIVE_RATE = "to add the tax, give its rate, as in --column vat=19%"


def choose_price(layout: Layout) -> None:
    """The gross selling price. A cost or a recommended price is never taken for it."""
    if "price" not in layout.chosen and "price" not in layout.places:
        _choose_among_prices(layout)
    if "price" not in layout.chosen and "price" not in layout.places and "sale_price" in layout.places:
        layout.places["price"] = layout.places.pop("sale_price")


def find_net_amounts(layout: Layout) -> None:
    """An amount whose heading does not mention tax is taken to be like the price."""
    places, net = layout.places, layout.net
    if "price" not in places:  # a later choice may have taken its column
        net.clear()
    elif "net" in layout.heading_of("price").marks:
        net.add("price")
    has_rate = "vat" in places or layout.tax_rate is not None
    for name in (name for name in ("sale_price", "old_price", "regular_price") if name in places):
        marks = layout.heading_of(name).marks
        is_net = "net" in marks or ("price" in net and "gross" not in marks)
        if not has_rate and is_net != ("price" in net):
            heading = layout.headings[places.pop(name)]
            layout.note(f"{heading!r} was left out, because only one of it and the price includes tax; {_GIVE_RATE}")
        elif is_net:
            net.add(name)
    columns = [places["price"]] if "price" in net else []
    columns += [position for position in layout.price_columns if "net" in layout.heading(position).marks]
    rates = [layout.headings[at] for at in layout.unused() if layout.heading(at).field == "vat"]
    if not columns and not net:
        places.pop("vat", None)
        if has_rate and "vat" in layout.chosen:
            layout.note("no tax was added, because no price is headed as net; if one is, use --column net_price=...")
    elif not has_rate:
        layout.note(
            f"{layout.headings[columns[0]]!r} is a price without tax, so it is not compared with prices that "
            f"include tax; {_GIVE_RATE}"
        )
    elif rates and layout.tax_rate is not None and "vat" not in layout.options.columns:
        layout.note(
            f"{layout.tax_rate}% tax was added, as before; for this file's rates, use --column 'vat={rates[0]}'"
        )


def _choose_among_prices(layout: Layout) -> None:
    def rank(position: int) -> tuple[object, ...]:
        heading = layout.heading(position)
        marks, codes = heading.marks, currencies_named(heading.currency)
        kind = next((kind for mark, kind in _KINDS_OF_PRICE.items() if mark in marks), 1)
        is_rivals = "shop" in layout.places and "rival" in marks
        is_foreign = bool(layout.options.currency and codes and layout.options.currency not in codes)
        is_plain = not heading.rest
        doubts = (not layout.cells(position), not is_rivals, not is_plain, is_foreign, "net" in marks, kind > 2)
        return *doubts, "gross" not in marks, kind, heading.number, "filler" in marks and "gross" not in marks

    prices = sorted((at for at in layout.unused() if layout.heading(at).field == "price"), key=rank)
    if not prices:
        return
    best, marks = prices[0], layout.heading(prices[0]).marks
    for other in prices[1:]:
        is_list_and_net = "list" in marks and layout.heading(other).marks & {"net", "list"} == {"net"}
        if (rank(other) == rank(best) or is_list_and_net) and layout.cells(other) != layout.cells(best):
            one, two = layout.headings[best], layout.headings[other]
            raise WebominerError(f"both {one!r} and {two!r} could be the price; choose with --column 'price={one}'")
    layout.places["price"] = best
    if layout.heading(best).rest and "rival" not in marks:
        layout.note(f"{layout.headings[best]!r} was taken for the selling price; if it is not, use --column price=...")
    regular = [at for at in prices[1:] if "regular" in layout.heading(at).marks and not layout.heading(at).rest]
    if regular and "old_price" not in layout.chosen:
        layout.places["regular_price"] = regular[0]
