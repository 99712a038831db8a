"""What the finders of all tuple types share while they go over one page."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from webominer.automata import Decoder, Path, PatternTable
from webominer.miner.regions.zones import Zones
from webominer.miner.seeds import SEED_TYPES, seed
from webominer.page.content import Content
from webominer.page.objects import Separator
from webominer.page.tree import Coverage, Spans

Step = tuple[int, str, Any]
"""A content object's index, the role that it may take, and its value in that role."""


class Accepted(NamedTuple):
    """A block that became a tuple, and why."""

    type: str
    start: int
    end: int
    path: Path
    detail: str | None = None
    """A list's type."""

    def moved(self, by: int) -> "Accepted":
        path = self.path._replace(indexes=tuple([index + by for index in self.path.indexes])) if by else self.path
        return Accepted(self.type, self.start + by, self.end + by, path, self.detail)


class Survey:
    """A content object belongs to one tuple at most, so each finder claims its blocks."""

    def __init__(
        self, content: Content, cards: Spans, patterns: Sequence[PatternTable], minimums: Mapping[str, int]
    ) -> None:
        self.content = content
        self.zones = Zones(content, cards)
        self.tables = {name: seed(name) for name in SEED_TYPES} | {table.name: table for table in patterns}
        self.minimums = {name: table.minimum for name, table in self.tables.items()} | dict(minimums)
        self.first_product = min((start for start, _ in cards), default=-1)
        self.accepted: list[Accepted] = []
        self.claimed = Coverage(content, cards)

    def is_free(self, box: Separator) -> bool:
        return self.claimed.is_free(box.start, box.end)

    def accept(
        self, tuple_type: str, steps: list[Step], start: int, end: int, counted: str = "", detail: str | None = None
    ) -> list[Step]:
        """The steps on the accepting path. None unless the role `counted` has the type's support count."""
        path = _decoded(self.tables[tuple_type].decoder, tuple([step[1] for step in steps]))
        if path is None or (counted and path.roles.count(counted) < self.minimums[tuple_type]):
            return []
        kept = [steps[number] for number in path.indexes]
        path = Path(path.score, path.row, path.roles, tuple([step[0] for step in kept]))
        self.accepted.append(Accepted(tuple_type, start, end, path, detail))
        return kept


@lru_cache(maxsize=500)
def _decoded(decoder: Decoder, roles: tuple[str, ...]) -> Path | None:
    """Blocks with the same roles, such as menus of five links, share their path."""
    return decoder.decode([(at, {role: 0.5 if role in ("caption", "count") else 1.0}) for at, role in enumerate(roles)])
