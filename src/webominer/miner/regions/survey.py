"""What the finders of all tuple types share while they go over one page."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from webominer.automata import Block, Path, PatternTable
from webominer.miner.regions.zones import Zones
from webominer.miner.seeds import SEED_TYPES, seed
from webominer.page.content import Content
from webominer.page.objects import Separator


class Accepted(NamedTuple):
    """A block that became a tuple, and why."""

    type: str
    start: int
    end: int
    path: Path
    detail: str | None
    """A list's type."""

    def moved(self, by: int) -> "Accepted":
        path = self.path._replace(indexes=tuple([index + by for index in self.path.indexes])) if by else self.path
        return Accepted(self.type, self.start + by, self.end + by, path, self.detail)


class Survey:
    """A content object belongs to one tuple at most, so each finder claims its blocks."""

    def __init__(
        self,
        content: Content,
        product_spans: Sequence[tuple[int, int]],
        patterns: Sequence[PatternTable],
        minimums: Mapping[str, int],
    ) -> None:
        self.content = content
        self.zones = Zones(content, product_spans)
        self.tables = {name: seed(name) for name in SEED_TYPES} | {table.name: table for table in patterns}
        self.minimums = {name: table.minimum for name, table in self.tables.items()} | dict(minimums)
        self.first_product = min((start for start, _ in product_spans), default=-1)
        self.accepted: list[Accepted] = []
        self.claimed = bytearray(len(content.objects) + 1)
        for start, end in product_spans:
            self.claim(start, end)

    def decode(self, tuple_type: str, block: Block) -> Path | None:
        return self.tables[tuple_type].decoder.decode(block)

    def is_free(self, box: Separator) -> bool:
        return self.claimed.find(1, box.start, box.end) < 0

    def claim(self, start: int, end: int) -> None:
        self.claimed[start:end] = b"\1" * (end - start)

    def accept(self, tuple_type: str, start: int, end: int, path: Path, detail: str | None = None) -> str:
        """Record the block, and return its zone."""
        self.accepted.append(Accepted(tuple_type, start, end, path, detail))
        return self.zones.of(start)
