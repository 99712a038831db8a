"""A schema from an automaton: how often each role occurs on its accepting paths."""

from typing import NamedTuple

from webominer.automata.nfa import START, Automaton


class Cardinality(NamedTuple):
    required: bool
    """On every accepting path; otherwise the role's column is nullable."""
    repeatable: bool
    """More than once on some path, which calls for a child table."""

    def __str__(self) -> str:
        if self.repeatable:
            return "1..*" if self.required else "0..*"
        return "1" if self.required else "0..1"


def cardinalities(automaton: Automaton) -> dict[str, Cardinality]:
    """Of each role that lies on an accepting path."""
    transitions = list(automaton.transitions())
    useful = _leading_to_a_final(automaton)
    found = {}
    for role in automaton.roles:
        edges = [(state, target) for state, label, target in transitions if label == role and target in useful]
        if edges:
            after_one = automaton.reachable(target for _, target in edges)
            found[role] = Cardinality(
                required=automaton.finals.keys().isdisjoint(automaton.reachable([START], role.__ne__)),
                repeatable=any(state in after_one for state, _ in edges),
            )
    return found


def _leading_to_a_final(automaton: Automaton) -> set[int]:
    sources: dict[int, list[int]] = {}
    for state, _, target in automaton.transitions():
        sources.setdefault(target, []).append(state)
    seen = set(automaton.finals)
    waiting = list(seen)
    while waiting:
        new = set(sources.get(waiting.pop(), ())) - seen
        seen |= new
        waiting += new
    return seen
