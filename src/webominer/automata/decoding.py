"""The best accepting path through a block: Viterbi, after a bound has ruled most candidates out."""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from math import inf
from typing import Any, NamedTuple

from webominer.automata.cardinalities import cardinalities
from webominer.automata.nfa import START, Automaton, Row

Block = Sequence[tuple[int, Mapping[str, float]]]
"""A block's candidates in page order: an object's index, and its score in each role that it may take."""

_ROUNDING = 1e-9


class Path(NamedTuple):
    score: float
    """The scores of the consumed objects, less the row's penalties."""
    row: Row
    roles: tuple[str, ...]
    indexes: tuple[int, ...]
    """The object that each of `roles` consumed."""

    @property
    def fields(self) -> dict[str, list[int]]:
        fields: dict[str, list[int]] = {}
        for role, index in zip(self.roles, self.indexes, strict=True):
            fields.setdefault(role, []).append(index)
        return fields

    def first(self, role: str) -> int | None:
        return self.indexes[self.roles.index(role)] if role in self.roles else None


class Decoder:
    """Decodes blocks with one automaton. Keep it: it remembers what each sequence of roles costs."""

    def __init__(self, automaton: Automaton) -> None:
        self.automaton = automaton
        self._moves: dict[str, dict[int, list[int]]] = {}
        for state, role, target in automaton.transitions():
            self._moves.setdefault(role, {}).setdefault(state, []).append(target)
        self._finals = {state: automaton.rank(final) for state, final in automaton.finals.items()}
        self._can_bound = automaton.skips and not any(each.repeatable for each in cardinalities(automaton).values())
        self._verdict = lru_cache(maxsize=10_000)(automaton.verdict)
        self._least_penalty = cache(self._least_penalty_with)

    def decode(self, block: Block) -> Path | None:
        """None when no row accepts. The best path's score may be below zero."""
        return self._bounded(block) if self._can_bound else self.viterbi(block)

    def _bounded(self, block: Block) -> Path | None:
        """Where no role repeats, no path beats the sum of each role's best score. A greedy path often reaches that."""
        moves = self._moves
        ranked = [
            (-score, position, role)
            for position, (_, scores) in enumerate(block)
            for role, score in scores.items()
            if role in moves
        ]
        ranked.sort()
        tops: dict[str, float] = {}
        taken: dict[int, str] = {}
        total = 0.0
        for cost, position, role in ranked:
            if role not in tops:
                tops[role] = -cost if cost < 0 else 0.0
            elif role in taken.values():
                continue
            if cost < 0 and position not in taken:
                taken[position] = role
                total -= cost
        floor = self._least_penalty(frozenset(tops))
        if floor == inf:
            return None
        positions = sorted(taken)
        roles = tuple([taken[position] for position in positions])
        verdict = self._verdict(roles)
        if verdict is None:
            return self.viterbi(block)
        total -= verdict[0]
        slack = sum(tops.values()) - floor - total + _ROUNDING
        if slack > 2 * _ROUNDING:
            # A candidate further behind its role's best than the greedy path is behind the bound cannot win.
            rivals = [(position, role, -cost) for cost, position, role in ranked if tops[role] + cost <= slack]
            if len(rivals) > len(taken) or any(score <= slack for _, _, score in rivals):
                left: dict[int, dict[str, float]] = {}
                for position, role, score in sorted(rivals):
                    left.setdefault(position, {})[role] = score
                return self.viterbi([(block[position][0], scores) for position, scores in left.items()])
        return Path(total, verdict[1], roles, tuple([block[position][0] for position in positions]))

    def _least_penalty_with(self, roles: frozenset[str]) -> float:
        states = self.automaton.reachable([START], roles.__contains__)
        return min((self._finals[state][0] for state in states if state in self._finals), default=inf)

    def viterbi(self, block: Block) -> Path | None:
        """The same best score as `decode`, with no shortcut."""
        moves, skips = self._moves, self.automaton.skips
        # For each state: its best score, then the last index, its role and the trail before it.
        trails: dict[int, tuple[Any, ...]] = {START: (0.0,)}
        for index, scores in block:
            after = trails.copy() if skips else {}
            for role, score in scores.items():
                targets_of = moves.get(role)
                if targets_of is None:
                    continue
                for state, trail in trails.items():
                    if state in targets_of:
                        total = trail[0] + score
                        for target in targets_of[state]:
                            if target not in after or total > after[target][0]:
                                after[target] = (total, index, role, trail)
            trails = after
        finals = self._finals
        ends = [(finals[at][0] - trail[0], finals[at][1], at) for at, trail in trails.items() if at in finals]
        if not ends:
            return None
        cost, row, state = min(ends)
        roles, indexes, trail = [], [], trails[state]
        while len(trail) > 1:
            _, index, role, trail = trail
            roles.append(role)
            indexes.append(index)
        return Path(-cost, self.automaton.rows[row], tuple(roles[::-1]), tuple(indexes[::-1]))
