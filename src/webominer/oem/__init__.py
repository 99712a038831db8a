"""The Object Exchange Model: graphs of labelled objects, and their extraction from linked pages. See docs/oem.md."""

from typing import TYPE_CHECKING

from webominer import lazy
from webominer.oem.data_guide import guide
from webominer.oem.model import Graph, Object, from_json
from webominer.oem.notation import parse
from webominer.oem.reading import read, read_transactions
from webominer.oem.storage import collections, load, remove, save
from webominer.oem.views import from_page, from_warehouse
from webominer.oem.writing import to_dot, to_json, to_rows, to_text

if TYPE_CHECKING:
    from webominer.oem.extraction import Extraction, extract
    from webominer.oem.specification import Specification

__all__ = [
    "Extraction",
    "Graph",
    "Object",
    "Specification",
    "collections",
    "extract",
    "from_json",
    "from_page",
    "from_warehouse",
    "guide",
    "load",
    "parse",
    "read",
    "read_transactions",
    "remove",
    "save",
    "to_dot",
    "to_json",
    "to_rows",
    "to_text",
]

# These bring in the fetcher and the HTML parser, which reading a file does not need.
__getattr__ = lazy.exports(__name__, {"extraction": "Extraction extract", "specification": "Specification"})


def __dir__() -> list[str]:
    return __all__
