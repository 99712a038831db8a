"""Pattern tables, the weighted NFAs compiled from them, and decoding. Knows no HTML. See docs/tuples.md."""

from webominer.automata.cardinalities import Cardinality, cardinalities
from webominer.automata.decoding import Block, Decoder, Path
from webominer.automata.nfa import Automaton, Row
from webominer.automata.refining import learned, refine
from webominer.automata.squeezing import squeeze
from webominer.automata.table import PatternTable, read_table

__all__ = [
    "Automaton",
    "Block",
    "Cardinality",
    "Decoder",
    "Path",
    "PatternTable",
    "Row",
    "cardinalities",
    "learned",
    "read_table",
    "refine",
    "squeeze",
]
