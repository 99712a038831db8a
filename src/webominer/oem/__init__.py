"""The Object Exchange Model: graphs of labelled objects, and their extraction from linked pages. See docs/oem.md."""

from typing import TYPE_CHECKING

from webominer import lazy

if TYPE_CHECKING:
    from webominer.oem.data_guide import guide
    from webominer.oem.extraction import Extraction, extract
    from webominer.oem.model import Graph, Object, from_json
    from webominer.oem.notation import parse
    from webominer.oem.reading import read, read_transactions
    from webominer.oem.specification import Specification
    from webominer.oem.storage import collections, load, remove, save
    from webominer.oem.views import from_page, from_warehouse
    from webominer.oem.writing import to_dot, to_json, to_rows, to_text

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

__getattr__, __dir__ = lazy.exports(
    __name__,
    {
        "data_guide": "guide",
        "extraction": "Extraction extract",
        "model": "Graph Object from_json",
        "notation": "parse",
        "reading": "read read_transactions",
        "specification": "Specification",
        "storage": "collections load remove save",
        "views": "from_page from_warehouse",
        "writing": "to_dot to_json to_rows to_text",
    },
)
