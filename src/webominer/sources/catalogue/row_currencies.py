"""Which currency a row's amounts are in."""

from webominer.formats.rows import as_text
from webominer.sources.catalogue.amounts import written
from webominer.sources.catalogue.currencies import currencies_named
from webominer.sources.catalogue.layout import Layout, Record


def price_currency(layout: Layout, record: Record) -> str | None:
    """What a row names is never replaced by what the user gave for rows that name none."""
    given, usual = layout.options.currency, (layout.options.remembered or layout.options).currency
    name = "price" if "price" in record or "sale_price" not in record else "sale_price"
    said = _signs(layout, record, name)
    if "currency" in record:
        # A whole column is often formatted alike, whatever each row's currency.
        said = [as_text(record["currency"]), *filter(None, [written(record.get(name, "")).sign])]
    if not said:
        return given or usual
    codes = currencies_named(said[0])
    for sign in said[1:]:
        fitting = tuple(code for code in codes if code in currencies_named(sign))
        if codes and not fitting and "currency" in record:
            layout.tell(record, name, f"is not in the row's currency, {said[0]}", is_fatal=True)
        codes = fitting or codes
    if len(codes) == 1:
        return codes[0]
    if given in codes or usual in codes:
        return given if given in codes else usual
    shown = {"line": record["line"], "currency": said[0]}
    if not codes:
        layout.tell(shown, "currency", "is not understood as a currency; write a code such as EUR", is_fatal=True)
    elif given:
        layout.tell(shown, "currency", f"cannot be {given}, the currency that was given", is_fatal=True)
    elif not layout.is_for_matching:
        layout.tell(shown, "currency", f"may be {' or '.join(codes[:3])}; give --currency to compare these prices")
    return None


def other_currency(layout: Layout, record: Record, name: str, currency: str | None) -> str | None:
    """The currency of a field's amount, if it is not the price's."""
    sign = next(iter(_signs(layout, record, name)), "")
    codes = currencies_named(sign)
    return None if not codes or not currency or currency in codes else codes[0] if len(codes) == 1 else sign


def _signs(layout: Layout, record: Record, name: str) -> list[str]:
    """What the amount itself, else its number format or heading, says of its currency."""
    in_heading = "" if "column" in record else layout.heading_of(name).currency
    return list(filter(None, (written(record.get(name, "")).sign, record.get(f"{name}_sign"), in_heading)))
