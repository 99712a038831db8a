"""What a user can say about reading a catalogue."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches

from webominer.errors import UsageError
from webominer.sources.dates import ORDERS

FIELDS = {
    "sku": "The shop's own id",
    "title": "The name; several columns are joined",
    "price": "The selling price, with tax",
    "net_price": "The selling price without tax",
    "vat": "The tax rate that is added to a net price",
    "sale_price": "The price during a sale",
    "sale_from": "The first day of the sale",
    "sale_to": "The last day of the sale",
    "old_price": "The struck price",
    "cost": "What the shop pays",
    "min_advertised_price": "The lowest price that may be advertised",
    "currency": "The currency",
    "shipping": "The cost of delivery",
    "availability": "In stock or not, in words",
    "stock": "The number in stock",
    "status": "Whether the product is on offer",
    "gtin": "The EAN, UPC or ISBN",
    "brand": "The brand",
    "mpn": "The maker's part number",
    "condition": "New, used or refurbished",
    "description": "The description",
    "url": "The product's address",
    "image": "The picture's address",
    "seller": "A marketplace's seller",
    "date": "When the price was seen",
    "shop": "Whose price it is",
    "rival": "The prices of the shop that the heading names; several columns are several shops",
}
"""The fields that a column can be chosen for."""

_OTHER_NAMES = {"id": "sku", "name": "title", "model": "mpn", "ean": "gtin", "at": "date"}
_OTHER_NAMES["map"] = "min_advertised_price"
_PRICES = ("price", "net_price")

Columns = Mapping[str, str | Sequence[str] | None]


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    columns: dict[str, list[str]] = field(default_factory=dict)
    """The headings of each chosen field. With no heading, the field is not read."""
    sheets: list[str] = field(default_factory=list)
    currency: str | None = None
    date_order: str | None = None
    remembered: "Options | None" = None
    """From an earlier load. They apply as far as they fit this file."""

    @property
    def all_columns(self) -> dict[str, list[str]]:
        """The new choices come last, and so win. A new price replaces the old one, whether either is net or not."""
        replaced = {*self.columns, *(_PRICES if any(map(self.columns.get, _PRICES)) else ())}
        earlier = self.remembered.columns if self.remembered else {}
        return {name: headings for name, headings in earlier.items() if name not in replaced} | self.columns

    @classmethod
    def checked(
        cls,
        columns: Columns | None = None,
        sheet: str | Sequence[str] | None = None,
        currency: str | None = None,
        date_order: str | None = None,
    ) -> "Options":
        codes: Sequence[str | None] = [None]
        if currency:
            from webominer.sources.catalogue.currencies import currencies_named

            codes = currencies_named(currency)
        if len(codes) != 1:
            raise UsageError(f"{currency!r} is not a currency code such as USD or EUR")
        if date_order not in (None, *ORDERS):
            raise UsageError(f"the order of dates is {' or '.join(ORDERS)}, not {date_order!r}")
        chosen: dict[str, list[str]] = {}
        for name, headings in (columns or {}).items():
            chosen.setdefault(_field(name), []).extend(_listed(headings))
        for name, listed in chosen.items():
            if len(listed) > 1 and name not in ("title", "rival"):
                raise UsageError(f"{name} can have only one column, not {' and '.join(map(repr, listed))}")
        return cls(columns=chosen, sheets=_listed(sheet), currency=codes[0], date_order=date_order)


def _field(name: str) -> str:
    plain = name.strip().lower().replace("-", "_").replace(" ", "_")
    if (plain := _OTHER_NAMES.get(plain, plain)) not in FIELDS:
        close = get_close_matches(plain, FIELDS, 1)
        hint = f"did you mean {close[0]}?" if close else f"choose from {', '.join(FIELDS)}"
        raise UsageError(f"{name!r} is not a field; {hint}")
    return plain


def _listed(value: str | Sequence[str] | None) -> list[str]:
    return [one.strip() for one in ([value] if isinstance(value, str) else value or ()) if one.strip()]
