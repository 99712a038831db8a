"""Find shops' products with no selectors, keep their price history, and compare them across shops.

docs/python-api.md lists what is public. Everything else may change in any release.
"""

from webominer import lazy
from webominer.errors import LimitError, UsageError, WebominerError

TYPE_CHECKING = False  # importing `typing` for this alone would slow every command's start
if TYPE_CHECKING:
    from webominer.analysis.matching.catalogues import match_catalogues
    from webominer.api.tuple_types import explain, nfa, tuple_schema
    from webominer.api.warehouse import Warehouse
    from webominer.ingest.report import LoadReport
    from webominer.miner.custom import load_patterns
    from webominer.miner.extraction import extract
    from webominer.miner.page import Page
    from webominer.page.cleaner import clean
    from webominer.sources.snapshot import Snapshot
    from webominer.tuples import Product, Review, Variant

__all__ = [
    "LimitError",
    "LoadReport",
    "Page",
    "Product",
    "Review",
    "Snapshot",
    "UsageError",
    "Variant",
    "Warehouse",
    "WebominerError",
    "clean",
    "explain",
    "extract",
    "load_patterns",
    "match_catalogues",
    "nfa",
    "tuple_schema",
]
__version__ = "0.1.0"

__getattr__, __dir__ = lazy.exports(
    __name__,
    {
        "analysis.matching.catalogues": "match_catalogues",
        "api.tuple_types": "explain nfa tuple_schema",
        "api.warehouse": "Warehouse",
        "miner.custom": "load_patterns",
        "miner.extraction": "extract",
        "miner.page": "Page",
        "page.cleaner": "clean",
        "sources.snapshot": "Snapshot",
        "tuples": "Product Review Variant",
        "ingest.report": "LoadReport",
    },
    packages=("cluster", "crawl", "oem", "patterns"),
)
