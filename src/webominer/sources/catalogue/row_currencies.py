"""Which currency a row's amounts are in."""

from webominer.formats.rows import as_text
from webominer.sources.catalogue.amounts import written
from webominer.sources.catalogue.currencies import currencies_named
from webominer.sources.catalogue.layout import Layout
from webominer.sources.catalogue.options import Options
from webominer.sources.catalogue.problems import Problems
from webominer.sources.catalogue.shop_systems import Record


class RowCurrencies:
    def __init__(self, layout: Layout, options: Options, problems: Problems) -> None:
        self._currency = options.currency
        self._usual_currency = options.remembered.currency if options.remembered else None
        self._headings = {name: layout.heading(position) for name, position in layout.places.items()}
        self._tell, self._is_for_loading = problems.tell, problems.strict

    def of_price(self, record: Record) -> str | None:
        """What a row names is never replaced by what the user gave for rows that name none."""
        name = "price" if "price" in record or "sale_price" not in record else "sale_price"
        said = self._signs(record, name)
        if "currency" in record:
            # A whole column is often formatted alike, whatever each row's currency.
            said = [as_text(record["currency"]), *([sign] if (sign := written(record.get(name, "")).sign) else [])]
        if not said:
            return self._currency or self._usual_currency
        codes = currencies_named(said[0])
        for sign in said[1:]:
            fitting = tuple(code for code in codes if code in currencies_named(sign))
            if codes and not fitting and "currency" in record:
                self._tell(record, name, f"is not in the row's currency, {said[0]}", is_fatal=True)
            codes = fitting or codes
        if len(codes) == 1:
            return codes[0]
        if given := next((code for code in (self._currency, self._usual_currency) if code in codes), None):
            return given
        shown = {"line": record["line"], "currency": said[0]}
        if not codes:
            self._tell(shown, "currency", "is not understood as a currency; write a code such as EUR", is_fatal=True)
        elif self._currency:
            self._tell(shown, "currency", f"cannot be {self._currency}, the currency that was given", is_fatal=True)
        elif self._is_for_loading:
            self._tell(shown, "currency", f"may be {' or '.join(codes[:3])}; give --currency to compare these prices")
        return None

    def other(self, record: Record, name: str, currency: str | None) -> str | None:
        """The currency of a field's amount, if it is not the price's."""
        sign = next(iter(self._signs(record, name)), "")
        codes = currencies_named(sign)
        return None if not codes or not currency or currency in codes else codes[0] if len(codes) == 1 else sign

    def _signs(self, record: Record, name: str) -> list[str]:
        """What the amount itself, else its number format or heading, says of its currency."""
        heading = None if "column" in record else self._headings.get(name)
        signs = (
            name in record and written(record[name]).sign,
            record.get(f"{name}_sign"),
            heading and heading.currency,
        )
        return [sign for sign in signs if sign]
