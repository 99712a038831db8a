"""Find shops' products with no selectors, keep their price history, and compare them across shops."""

from importlib import import_module

TYPE_CHECKING = False  # importing `typing` for this alone would slow every command's start
if TYPE_CHECKING:
    from webominer.analysis.matching.catalogues import match_catalogues
    from webominer.api.warehouse import Warehouse
    from webominer.errors import WebominerError
    from webominer.miner.extraction import extract
    from webominer.miner.page import Page
    from webominer.sources.snapshot import Snapshot
    from webominer.tuples import Product
    from webominer.warehouse.report import LoadReport

__all__ = ["LoadReport", "Page", "Product", "Snapshot", "Warehouse", "WebominerError", "extract", "match_catalogues"]
__version__ = "0.1.0"

_HOMES = {
    "LoadReport": "warehouse.report",
    "Page": "miner.page",
    "Product": "tuples",
    "Snapshot": "sources.snapshot",
    "Warehouse": "api.warehouse",
    "WebominerError": "errors",
    "extract": "miner.extraction",
    "match_catalogues": "analysis.matching.catalogues",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'webominer' has no attribute {name!r}")
    return getattr(import_module(f"webominer.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
