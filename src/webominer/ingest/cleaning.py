"""Values from pages, made fit for either database, so that no page can fail the transaction that it shares."""

import math
import re
from dataclasses import replace
from decimal import Decimal
from typing import Any

from webominer.tuples import Product
from webominer.warehouse.money import storable

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def clean(value: Any) -> Any:
    if isinstance(value, str):
        return value if value.isprintable() else _UNSTORABLE.sub("\ufffd", value)
    if isinstance(value, Decimal):
        return storable(value)
    if isinstance(value, int):
        return value if abs(value) < 2**31 else None
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, list):
        return [clean(item) for item in value]
    if isinstance(value, dict):
        return {clean(name): clean(item) for name, item in value.items()}
    if hasattr(value, "__dataclass_fields__"):
        return replace(value, **{name: clean(getattr(value, name)) for name in value.__dataclass_fields__})
    return value


def clean_product(product: Product) -> Product:
    fields = {
        name: clean(value) for name in Product.__dataclass_fields__ if (value := getattr(product, name)) is not None
    }
    for name in ("price", "old_price", "unit_price", "shipping"):
        if isinstance(amount := getattr(product, name), int | float | str):
            fields[name] = storable(Decimal(str(amount)))
    for name in ("currency", "availability"):
        if name in fields:
            fields[name] = " ".join(fields[name].split()) or None
    return Product(**fields)
