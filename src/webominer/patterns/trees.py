"""A k-schema as a value: an unordered tree of labelled edges, kept sorted so that equal trees are equal."""

import json
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

_PLAIN_LABEL = re.compile(r"[\w@#$.:/-]+")


class Edge(NamedTuple):
    label: str
    literal: str = ""
    """In an object association schema, a leaf's value as JSON."""
    children: "Tree" = ()


Tree = tuple[Edge, ...]
Graft = tuple[tuple[str, ...], Tree]
"""Edges, and the labels that lead down to their parent."""


class Schema:
    """A tree with `k` leaves that `support` transactions contain."""

    __slots__ = ("_grafts", "k", "support")

    def __init__(self, grafts: tuple[Graft, ...], k: int, support: int) -> None:
        self._grafts, self.k, self.support = grafts, k, support

    @property
    def tree(self) -> Tree:
        return assemble(self._grafts)

    def _cells(self) -> tuple[int, str]:
        return self.k, str(self)

    def __str__(self) -> str:
        return tree_text(self.tree)

    def __repr__(self) -> str:
        return f"<Schema k={self.k} support={self.support} {self}>"


def assemble(grafts: Iterable[Graft]) -> Tree:
    edges: list[Edge] = []
    deeper: dict[str, list[Graft]] = {}
    for path, tree in grafts:
        if path:
            deeper.setdefault(path[0], []).append((path[1:], tree))
        else:
            edges += tree
    edges += [Edge(label, "", assemble(below)) for label, below in deeper.items()]
    return tuple(sorted(edges))


def contains(tree: Tree, part: Tree) -> bool:
    """Whether the edges of `part` map one to one onto those of `tree`."""
    if len(part) > len(tree):
        return False
    fits = [[place for place, host in enumerate(tree) if _hosts(host, edge)] for edge in part]
    return all(fits) and _all_matched(fits)


def _hosts(host: Edge, edge: Edge) -> bool:
    if host.label != edge.label:
        return False
    return host == edge or bool(edge.children and contains(host.children, edge.children))


def _all_matched(fits: Sequence[Sequence[int]]) -> bool:
    """Bipartite matching by augmenting paths. Taking the first free place would be wrong."""
    holders: dict[int, int] = {}

    def seat(edge: int, tried: set[int]) -> bool:
        for place in sorted(fits[edge], key=holders.__contains__):
            if place not in tried:
                tried.add(place)
                if place not in holders or seat(holders[place], tried):
                    holders[place] = edge
                    return True
        return False

    return all(seat(edge, set()) for edge in range(len(fits)))


def counted(tree: Tree) -> list[tuple[Edge, int]]:
    return [(edge, len(list(copies))) for edge, copies in groupby(tree)]


def tree_text(tree: Tree) -> str:
    return "{" + ", ".join([_edge_text(edge, copies) for edge, copies in counted(tree)]) + "}"


def caption(edge: Edge, copies: int = 1) -> str:
    """An edge without its children."""
    label = edge.label if _PLAIN_LABEL.fullmatch(edge.label) else json.dumps(edge.label, ensure_ascii=False)
    return label + (f" = {edge.literal}" if edge.literal else "") + (f" ×{copies}" if copies > 1 else "")


@lru_cache(maxsize=65_536)
def _edge_text(edge: Edge, copies: int) -> str:
    return f"{caption(edge, copies)} {tree_text(edge.children)}" if edge.children else caption(edge, copies)
