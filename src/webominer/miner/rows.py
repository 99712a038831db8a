"""A page's tuples of one type as flat rows: one for each item of a list, field of a form or value of a structure."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from webominer.automata import PatternTable
from webominer.miner.page import Page
from webominer.miner.seeds import SEED_TYPES
from webominer.tuples import PRODUCT_FIELDS

PRODUCT_PARTS = ("variant", "specification", "review")
"""What products hold several of. A user's type of the same name goes first."""

_COLUMNS = {
    "product": PRODUCT_FIELDS,
    "variant": ("product", "title", "price", "currency", "sku", "gtin", "url", "availability"),
    "specification": ("product", "name", "value"),
    "review": ("product", "rating", "author", "date", "text"),
    "list": ("list", "list_type", "zone", "caption", "title", "url", "count"),
    "form": ("form", "zone", "action", "method", "name", "type", "label", "options", "text"),
    "text": ("zone", "heading", "text"),
    "noise": ("zone", "caption", "url", "image"),
    "singleton": ("zone", "caption", "url", "image"),
    "structure": ("structure", "zone", "caption", "name", "column", "value"),
}


def columns_of(tuple_type: str, patterns: Sequence[PatternTable] = ()) -> list[str]:
    own = [table for table in patterns if table.name == tuple_type and tuple_type not in SEED_TYPES]
    return own[0].automaton.roles if own else list(_COLUMNS[tuple_type])


def rows_of(page: Page, tuple_type: str, patterns: Sequence[PatternTable] = ()) -> list[dict[str, Any]]:
    if tuple_type not in SEED_TYPES and any(table.name == tuple_type for table in patterns):
        return [dict(each.fields) for each in page.custom if each.type == tuple_type]
    match tuple_type:
        case "product":
            return [{name: getattr(product, name) for name in PRODUCT_FIELDS} for product in page.products]
        case "variant":
            variants = ((each, variant) for each in page.products for variant in each.variants)
            return [{"product": each.title, "currency": each.currency, **asdict(variant)} for each, variant in variants]
        case "specification":
            pairs = ((each.title, *pair) for each in page.products for pair in each.specifications.items())
            return [{"product": title, "name": name, "value": value} for title, name, value in pairs]
        case "review":
            return [{"product": each.title, **asdict(review)} for each in page.products for review in each.reviews]
        case "list":
            return _parts("list", page.lists, "items")
        case "form":
            return _parts("form", page.forms, "fields")
        case "text" | "noise" | "singleton":
            return list(map(asdict, getattr(page, tuple_type if tuple_type == "noise" else f"{tuple_type}s")))
    return list(_cells(page))


def _parts(name: str, tuples: Sequence[Any], part: str) -> list[dict[str, Any]]:
    """Each row has the number of its tuple on the page."""
    rows = []
    for number, whole in enumerate(map(asdict, tuples), 1):
        rows += [{name: number, **whole, **each} for each in whole.pop(part)]
    return rows


def _cells(page: Page) -> Iterator[dict[str, Any]]:
    for number, structure in enumerate(page.structures, 1):
        whole = {"structure": number, "zone": structure.zone, "caption": structure.caption}
        heads = dict(enumerate(structure.columns))
        for name, *values in structure.rows:
            for place, value in enumerate(values, 1):
                yield {**whole, "name": name, "column": heads.get(place), "value": value}
