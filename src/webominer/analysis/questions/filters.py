"""What a question is about."""

import operator
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, fields
from difflib import get_close_matches
from typing import Any, NamedTuple, Self

from webominer.analysis.amounts import Amount
from webominer.analysis.attributes import Attribute, Definitions, Value
from webominer.analysis.attributes.quantities import plain, read_number
from webominer.errors import UsageError
from webominer.warehouse.times import When

Names = str | Iterable[str] | None

COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    ">=": operator.ge,
    "<=": operator.le,
    "!=": operator.ne,
    "=": operator.eq,
    ">": operator.gt,
    "<": operator.lt,
}
_CONDITION = re.compile(rf"\s*([\w -]+?)\s*({'|'.join(COMPARISONS)})=?\s*(\S.*?)\s*")
_OTHER_NAMES = {"color": "colour", "size": "screen_size", "panel_type": "panel", "pack": "pack_count"}


@dataclass(frozen=True, kw_only=True)
class Filters:
    """docs/questions.md explains each. Several brands, shops or categories mean any of them."""

    words: str | None = None
    brand: Names = None
    category: Names = None
    attributes: Names | Mapping[str, object] = None
    offer_ids: Iterable[int] | None = None
    product_id: int | None = None
    shop: Names = None
    near: str | None = None
    within: float | None = None
    min_price: Amount = None
    max_price: Amount = None
    currency: str | None = None
    in_stock: bool | None = None
    on_sale: bool | None = None
    as_of: When | None = None
    include_gone: bool = False

    @classmethod
    def of(cls, words: str | None, given: Mapping[str, Any]) -> Self:
        known = [field.name for field in fields(cls)]
        for name in given.keys() - known:
            raise UsageError(f"there is no filter {name!r}; the filters are {', '.join(known)}")
        return cls(words=words, **{name: value for name, value in given.items() if value != ""})


class Condition(NamedTuple):
    attribute: Attribute
    comparison: str
    value: Value


def listed(names: Names) -> list[str]:
    return [name for name in ([names] if isinstance(names, str) else names or ()) if name.strip()]


def split(names: Names) -> list[str]:
    """Names that may also be joined by commas, in lower case."""
    return [name.strip().lower() for text in listed(names) for name in text.split(",")]


def attribute_named(name: str, definitions: Definitions) -> Attribute:
    name = re.sub("[ -]", "_", name.strip().lower())
    if found := definitions.get(name) or definitions.get(_OTHER_NAMES.get(name, "")):
        return found
    close = get_close_matches(name, definitions, n=1)
    hint = f"try {close[0]}" if close else f"the attributes are {', '.join(definitions)}"
    raise UsageError(f"there is no attribute {name!r}; {hint}")


def split_conditions(given: Names | Mapping[str, object]) -> list[tuple[str, str, str]]:
    """The name, the comparison and the value of each."""
    found = []
    for text in [f"{name}={value}" for name, value in given.items()] if isinstance(given, Mapping) else listed(given):
        if len(text) > 600 or not (parts := _CONDITION.fullmatch(text)):
            raise UsageError(f"cannot read the attribute {text!r}; write it as screen_size=17in or 'capacity>=512GB'")
        found.append((parts[1], parts[2], parts[3]))
    return found


def read_conditions(given: Names | Mapping[str, object], definitions: Definitions) -> list[Condition]:
    return [_read_condition(*parts, definitions) for parts in split_conditions(given)]


def _read_condition(name: str, comparison: str, value: str, definitions: Definitions) -> Condition:
    attribute = attribute_named(name, definitions)
    if attribute.is_number:
        return Condition(attribute, comparison, _read_quantity(attribute, plain(value)))
    if comparison not in ("=", "!="):
        raise UsageError(f"{attribute.name} is text, so compare it with = or !=")
    return Condition(attribute, comparison, attribute.canonical(value))


def _read_quantity(attribute: Attribute, text: str) -> float:
    factors = {"": 1.0} | {unit.spelling.lower(): unit.factor for unit in attribute.units}
    parts = re.fullmatch(r"(\d{1,12}(?:[.,]\d{1,10})?)[ -]?(.*)", text)
    if not parts or (factor := factors.get(parts[2].lower())) is None:
        units = ", ".join({factor: unit for unit, factor in reversed(factors.items()) if unit}.values())
        raise UsageError(f"{attribute.name} is a number{f' (in {units})' if units else ''}, which {text!r} is not")
    number = read_number(parts[1]) if "," in parts[1] and factor < 100 else float(parts[1].replace(",", "."))
    return number if factor == 1 else attribute.convert(number, factor) or number * factor
