"""The tables, grouped by subject. docs/warehouse.md describes them."""

from importlib import import_module

from sqlalchemy import MetaData

from webominer.warehouse.schema.columns import metadata

_MODULES = ("core", "identity", "history", "contents", "questions", "matching", "crawl", "oem", "alerts", "catalogues")


def whole_schema() -> MetaData:
    for name in _MODULES:
        import_module(f"{__name__}.{name}")
    return metadata
