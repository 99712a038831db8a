"""A page's tuples and a warehouse's offers, seen as OEM."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import TYPE_CHECKING, Any

from webominer.oem.model import Graph, Object, from_json

if TYPE_CHECKING:
    from webominer.api.warehouse import Warehouse
    from webominer.miner.page import Page

_TYPED_FIELDS = {"url": "url", "action": "url", "image": "image"}


def from_page(page: Page) -> Graph:
    """Each tuple is a child of the root, labelled with its type."""
    tuples: dict[str, list[Any]] = {
        "Product": page.products,
        "List": page.lists,
        "Form": page.forms,
        "Text": page.texts,
        "Noise": page.noise,
        "Singleton": page.singletons,
        "Structure": page.structures,
    }
    for custom in page.custom:
        tuples.setdefault(custom.type, []).append(custom.fields)
    return from_json(_plain(tuples))


def from_warehouse(warehouse: Warehouse, words: str | None = None, **filters: Any) -> Graph:
    """The current offers that pass the filters of `search`, each a child of the root."""
    return from_json({"Product": _plain(list(warehouse._offer_records(words, **filters)))})


def _plain(value: Any, label: str = "") -> Any:
    if is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in fields(value)}
    if isinstance(value, Mapping):
        return {key: _plain(member, key) for key, member in value.items() if member not in ({}, "")}
    if isinstance(value, list | tuple):
        return [_plain(member, label) for member in value]
    return Object(_TYPED_FIELDS[label], value) if label in _TYPED_FIELDS and isinstance(value, str) else value
