"""Frequent itemsets, rules, sequences and k-schemas. Knows no shops. See docs/mining.md."""

from typing import TYPE_CHECKING

from webominer import lazy

if TYPE_CHECKING:
    from webominer.patterns.drawing import draw_schemas
    from webominer.patterns.files import read_baskets, read_sequences
    from webominer.patterns.itemsets import Itemset, frequent_itemsets
    from webominer.patterns.results import Patterns
    from webominer.patterns.rules import Rule, association_rules
    from webominer.patterns.schemas import frequent_schemas
    from webominer.patterns.sequences import SequentialPattern, frequent_sequences
    from webominer.patterns.trees import Edge, Schema

__all__ = [
    "Edge",
    "Itemset",
    "Patterns",
    "Rule",
    "Schema",
    "SequentialPattern",
    "association_rules",
    "draw_schemas",
    "frequent_itemsets",
    "frequent_schemas",
    "frequent_sequences",
    "read_baskets",
    "read_sequences",
]

__getattr__, __dir__ = lazy.exports(
    __name__,
    {
        "drawing": "draw_schemas",
        "files": "read_baskets read_sequences",
        "itemsets": "Itemset frequent_itemsets",
        "results": "Patterns",
        "rules": "Rule association_rules",
        "schemas": "frequent_schemas",
        "sequences": "SequentialPattern frequent_sequences",
        "trees": "Edge Schema",
    },
)
