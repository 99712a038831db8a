"""Refining: the paths accepted on a shop's pages become rows of its own automaton.

Paths are kept as `{"image title price": 48}`, which is JSON as it stands and adds up across pages.
"""

from collections import Counter
from collections.abc import Mapping

from webominer.automata.nfa import Automaton, Row
from webominer.automata.squeezing import squeeze

LEARNED = "learned"
_USUAL = 3
_MOST_ROWS = 200


def learned(name: str, paths: Mapping[str, int], *, minimum: int = 1) -> Automaton:
    """The automaton of those paths alone that, once squeezed, were seen `minimum` times."""
    return Automaton(name, _rows(paths, minimum))


def refine(seed: Automaton, paths: Mapping[str, int]) -> Automaton:
    """The seed with a free row for each usual path."""
    rows = _rows(paths, _USUAL)
    return Automaton(seed.name, [*rows, *seed.rows], skips=seed.skips, removed=seed.removed) if rows else seed


def _rows(paths: Mapping[str, int], minimum: int) -> list[Row]:
    counts: Counter[str] = Counter()
    for path, count in paths.items():
        counts[squeeze(path.split())] += count
    return [Row(pattern, LEARNED) for pattern, count in counts.most_common(_MOST_ROWS) if pattern and count >= minimum]
