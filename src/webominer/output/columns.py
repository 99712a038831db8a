"""The type of each column, for the formats that have types."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from webominer.output.text import as_text

if TYPE_CHECKING:
    import pyarrow

Columns = dict[str, type]

_DIGITS, _PLACES = 21, 6
_SMALLEST = Decimal(1).scaleb(-_PLACES)

# A name means one thing throughout the product. It gives the type where the values cannot: they are all missing.
_NAMES: dict[type, str] = {
    Decimal: "shipping price_per converted_price_per spread low high mean cost lowest median suggested prior_lowest "
    "change floor rival_shipping difference converted_low converted_mean converted_high rate",
    datetime: "at valid_from valid_to began since until",
    date: "date",
    bool: "price_is_from gone cheapest on_sale drifted set_by_user competes needs_check kept paused verified linked "
    "without_tax",
    int: "id review_count review_growth offers shops depth position reviews rivals rank support k count "
    "products cheaper same dearer moves followed confirmed cuts objects pages matched_to alerts unsent records "
    "bytes pairs",
    float: "rating confidence distance_km spread_percent sale_share days days_listed days_on_sale number latitude "
    "longitude quantity index share lift score level margin suggested_margin claimed_discount real_discount "
    "rival_age_days median_days change_percent",
    list[str]: "items antecedent consequent notify",
}
_KINDS = {name: kind for kind, names in _NAMES.items() for name in names.split()}
_ENDINGS: dict[str, type] = {"id": int, "price": Decimal, "at": datetime, "seen": datetime, "look": datetime}


def kind_of_name(name: str) -> type:
    return _KINDS.get(name) or _ENDINGS.get(name.rpartition("_")[2], str)


def kinds_in(values: Iterable[Any]) -> set[type]:
    return {_kind(value) for value in values if value is not None}


def common_kind(kinds: set[type], default: type) -> type:
    """The one type that can hold a column whose values are of these types."""
    if len(kinds) <= 1:
        return next(iter(kinds), default)
    if kinds <= {int, Decimal, float}:
        return float if float in kinds else Decimal
    return str


def arrow_schema(columns: Columns) -> pyarrow.Schema:
    import pyarrow

    types: dict[type, pyarrow.DataType] = {
        Decimal: pyarrow.decimal128(_DIGITS, _PLACES),
        datetime: pyarrow.timestamp("us", "UTC"),
        date: pyarrow.date32(),
        bool: pyarrow.bool_(),
        int: pyarrow.int64(),
        float: pyarrow.float64(),
        bytes: pyarrow.binary(),
        list[str]: pyarrow.list_(pyarrow.string()),
        list[int]: pyarrow.list_(pyarrow.int64()),
        str: pyarrow.string(),
    }
    return pyarrow.schema([(name, types[kind]) for name, kind in columns.items()])


def arrow_batch(columns: Columns, rows: Sequence[Sequence[Any]]) -> pyarrow.RecordBatch:
    import pyarrow

    schema, arrays = arrow_schema(columns), []
    for place, (kind, field) in enumerate(zip(columns.values(), schema, strict=True)):
        values = [row[place] for row in rows]
        try:
            arrays.append(pyarrow.array(values, field.type))
        except (pyarrow.ArrowException, UnicodeError, OverflowError):
            arrays.append(pyarrow.array([None if it is None else _fitted(it, kind) for it in values], field.type))
    return pyarrow.record_batch(arrays, schema=schema)


def _kind(value: Any) -> type:
    if isinstance(value, Decimal):
        return Decimal if value.is_finite() and value.adjusted() < _DIGITS - _PLACES else float
    kind = type(value)
    if kind is int:
        return int if value.bit_length() < 64 else str
    if kind in (list, tuple):
        if all(isinstance(member, str) for member in value):
            return list[str]
        return list[int] if set(map(_kind, value)) == {int} else str
    return kind if kind in (bool, float, datetime, date, bytes) else str


def _fitted(value: Any, kind: type) -> Any:
    if kind is Decimal:
        return Decimal(value).quantize(_SMALLEST)
    if kind == list[str]:
        return [_fitted(member, str) for member in value]
    return as_text(value).encode(errors="replace").decode() if kind is str else kind(value)
