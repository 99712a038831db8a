"""Which of a table's amounts is the selling price."""

from webominer.errors import WebominerError
from webominer.sources.catalogue.currencies import currencies_named
from webominer.sources.catalogue.layout import Layout

_KINDS_OF_PRICE = {"list": 4, "regular": 3, "retail": 2, "own": 0, "selling": 0}


def choose_price(layout: Layout) -> None:
    """The gross selling price. A cost or a recommended price is never taken for it."""
    if "price" not in layout.chosen and "price" not in layout.places:
        _choose_among_prices(layout)
    places = layout.places
    if "price" not in places:
        if "sale_price" not in places or "price" in layout.chosen:
            return
        places["price"] = places.pop("sale_price")
    is_net = layout.is_net = "net_price" in layout.chosen or "net" in layout.heading_of("price").marks
    for name in {"sale_price", "old_price", "regular_price"} & places.keys() - layout.chosen:
        if "net" in layout.heading_of(name).marks and not is_net:
            del places[name]
    if not is_net:
        places.pop("vat", None)
        if layout.tax_rate:
            layout.note(
                "no tax was added, because the price is not headed as net; if it is, use --column net_price=..."
            )
    elif "vat" not in places and not layout.tax_rate:
        layout.note(
            f"{layout.headings[places['price']]!r} is a price without tax, so it is not compared with prices that "
            "include tax; to add the tax, give its rate, as in --column vat=19%"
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
