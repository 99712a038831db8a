"""The settings of one extraction. Benchmarks switch stages off here to measure what each is worth."""

from dataclasses import dataclass, field

from webominer.automata import Decoder
from webominer.miner.model import Weights, shipped_weights
from webominer.miner.seeds import seed


@dataclass(frozen=True, slots=True)
class Method:
    weights: Weights = field(default_factory=shipped_weights)
    decoder: Decoder | None = field(default_factory=lambda: seed("product").decoder)
    """With none, each role simply takes its best candidate."""
    minimum: int = field(default_factory=lambda: seed("product").minimum)
    """The blocks that a group needs when nothing else bears it out."""
    pools_slots: bool = True
    prunes_slots: bool = True
    """Training keeps every slot, as the weights that would prune them are not fitted yet."""
    reads_embedded_data: bool = True
