"""The settings of one extraction. Benchmarks switch stages off here to measure what each is worth."""

from dataclasses import dataclass, field
from functools import cached_property

from webominer.automata import Decoder
from webominer.miner.model import Weights, shipped_weights
from webominer.miner.seeds import seed


@dataclass(frozen=True)
class Method:
    weights: Weights = field(default_factory=shipped_weights)
    decoder: Decoder | None = field(default_factory=lambda: seed("product").decoder)
    """With none, each role simply takes its best candidate."""
    minimum: int = field(default_factory=lambda: seed("product").minimum)
    """The blocks that a group needs when nothing else bears it out."""
    pools_slots: bool = True
    reads_embedded_data: bool = True

    @cached_property
    def roles(self) -> frozenset[str]:
        return frozenset((self.decoder or seed("product").decoder).automaton.roles)
