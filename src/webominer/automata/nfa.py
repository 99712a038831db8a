"""The weighted NFA of a tuple type, generated from the rows of its pattern table."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from webominer.automata.expressions import Expression, may_be_empty, parse, steps
from webominer.errors import LimitError

START = 0
MOST_STATES = 5_000


@dataclass(frozen=True, slots=True)
class Row:
    pattern: str
    name: str = "seed"
    """Rows of one kind share a name, such as "paper" or "any order"."""
    penalty: float = 0.0
    """Taken off the score of every path that this row accepts."""
    absent: Mapping[str, float] = field(default_factory=dict, hash=False)
    """A further penalty for each of these roles that the path lacks."""


class Automaton:
    """An edge consumes a content object in a role. With `skips`, every state may also pass an object over."""

    def __init__(self, name: str, rows: Iterable[Row], *, skips: bool = True, removed: Iterable[str] = ()) -> None:
        self.name = name
        self.rows = tuple(rows)
        self.skips = skips
        self.removed = frozenset(removed)
        self.edges: list[dict[str, list[int]]] = [{}]
        """For each state, the states that each role leads to."""
        self.finals: dict[int, tuple[float, Row]] = {}
        """For each final state, its penalty and the row that accepts there."""
        branches: dict[tuple[int, str], int] = {}
        for row in self.rows:
            expression = parse(row.pattern)
            if all(word.isidentifier() for word in row.pattern.split()):
                self._add_plain(row, branches)
            else:
                self._add_expression(row, expression)

    @property
    def roles(self) -> list[str]:
        return list(dict.fromkeys(role for edges in self.edges for role in edges))

    def without(self, *roles: str) -> "Automaton":
        """This automaton less every edge of these roles."""
        return Automaton(self.name, self.rows, skips=self.skips, removed=self.removed.union(roles))

    def only(self, *names: str, skips: bool | None = None) -> "Automaton":
        """The automaton of the rows with these names (of all, given none)."""
        rows = [row for row in self.rows if row.name in names or not names]
        return Automaton(self.name, rows, skips=self.skips if skips is None else skips, removed=self.removed)

    def accepts(self, roles: Iterable[str]) -> bool:
        return self.verdict(roles) is not None

    def verdict(self, roles: Iterable[str]) -> tuple[float, Row] | None:
        """The least penalty at which exactly this sequence is accepted, and by which row."""
        states = {START}
        for role in roles:
            states = {target for state in states for target in self.edges[state].get(role, ())}
        reached = [self.finals[state] for state in sorted(states) if state in self.finals]
        return min(reached, key=self.rank, default=None)

    def rank(self, final: tuple[float, Row]) -> tuple[float, int]:
        """Of two rows that accept at one penalty, the earlier counts."""
        return final[0], self.rows.index(final[1])

    def reachable(self, starts: Iterable[int], by: Callable[[str], bool] = bool) -> set[int]:
        seen = set(starts)
        waiting = list(seen)
        while waiting:
            for role, targets in self.edges[waiting.pop()].items():
                if by(role):
                    waiting += [target for target in targets if target not in seen]
                    seen.update(targets)
        return seen

    def transitions(self) -> Iterator[tuple[int, str, int]]:
        for state, edges in enumerate(self.edges):
            for role, targets in edges.items():
                for target in targets:
                    yield state, role, target

    def _add_plain(self, row: Row, branches: dict[tuple[int, str], int]) -> None:
        """The paper's GenerateSeedNFA: follow an edge or branch off, and mark the last state final."""
        roles = row.pattern.split()
        if self.removed.intersection(roles):
            return
        state = START
        for role in roles:
            if (state, role) not in branches:
                branches[state, role] = self._new_state()
                self._connect(state, role, branches[state, role])
            state = branches[state, role]
        self._accept(state, row, roles)

    def _add_expression(self, row: Row, expression: Expression) -> None:
        """A state is what remains of the pattern, and which of the roles that cost when absent were met."""
        states: dict[tuple[Expression, frozenset[str]], int] = {}
        waiting = [(START, expression, frozenset[str]())]
        for state, rest, met in waiting:
            if state != START and may_be_empty(rest):
                self._accept(state, row, met)
            for role, after in steps(rest):
                if role not in self.removed:
                    key = after, met | {role} if role in row.absent else met
                    if key not in states:
                        states[key] = self._new_state()
                        waiting.append((states[key], *key))
                    self._connect(state, role, states[key])

    def _new_state(self) -> int:
        if len(self.edges) == MOST_STATES:
            raise LimitError(f"the automaton needs more than {MOST_STATES:,} states: put fewer roles inside {{ }}")
        self.edges.append({})
        return len(self.edges) - 1

    def _connect(self, state: int, role: str, target: int) -> None:
        targets = self.edges[state].setdefault(role, [])
        if target not in targets:
            targets.append(target)

    def _accept(self, state: int, row: Row, met: Iterable[str]) -> None:
        penalty = row.penalty + sum(cost for role, cost in row.absent.items() if role not in met)
        if state not in self.finals or penalty < self.finals[state][0]:
            self.finals[state] = penalty, row
