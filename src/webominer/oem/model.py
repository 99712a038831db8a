"""OEM objects, and the graph that they make."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from webominer import limits
from webominer.errors import LimitError
from webominer.limits import NESTING_DEPTH
from webominer.oem.queries import select
from webominer.patterns.documents import Room, check_depth, edges, is_complex

Atom = str | int | float | Decimal | bool

COMPLEX = "complex"
ATOMIC_TYPES = ("integer", "real", "string", "url", "image", "program", "boolean")
UNFOLDED_OBJECTS = 1_000_000
"""How many more objects than its graph a tree may have, once shared objects are copied."""

_TYPES = {str: "string", int: "integer", float: "real", Decimal: "real", bool: "boolean"}


@dataclass(slots=True, eq=False, repr=False)
class Object:
    """An atomic object has a `value`; a complex one has `edges`, which are labelled sub-objects."""

    type: str = COMPLEX
    value: Atom | None = None
    edges: list[tuple[str, Object]] = field(default_factory=list)
    address: str | None = None
    """The page that a complex object stands for."""
    id: int = 0
    """Set by the graph."""

    def __getitem__(self, label: str) -> list[Object]:
        return [child for own, child in self.edges if own == label]

    def __repr__(self) -> str:
        return f"<&{self.id} {self.type} {f'of {len(self.edges)}' if self.type == COMPLEX else repr(self.value)}>"


class Graph:
    """All that a root reaches. Objects may be shared, and may lead back to their ancestors."""

    def __init__(self, root: Object, label: str = "Root") -> None:
        self.root, self.label = root, label
        self.objects = [root]
        """The index: an object's identifier is its place here."""
        root.id = 0
        for parent in self.objects:
            for _, child in parent.edges:
                if child.id >= len(self.objects) or self.objects[child.id] is not child:
                    child.id = len(self.objects)
                    self.objects.append(child)

    def __repr__(self) -> str:
        return f"<Graph of {len(self.objects)} objects>"

    def select(self, path: str) -> list[Object]:
        """The objects at a path such as `Cricket.Genre.*` or `**.price`, each once."""
        return select(self, path)

    def transactions(self, at: str = "*", max_depth: int = NESTING_DEPTH) -> Iterator[dict[str, list[Any]]]:
        """The complex objects at a path, by default the root's children, as trees for `frequent_schemas`."""
        objects = [child for _, child in self.root.edges] if at == "*" else self.select(at)
        return (self.unfold(top, max_depth) for top in objects if top.type == COMPLEX)

    def unfold(self, top: Object, max_depth: int = NESTING_DEPTH) -> dict[str, list[Any]]:
        """A shared object is copied to each of its places; an edge back to an ancestor is left out."""
        room, ancestors = len(self.objects) + UNFOLDED_OBJECTS, {self.root}

        def tree_of(parent: Object, depth: int) -> dict[str, list[Any]]:
            nonlocal room
            room -= len(parent.edges)
            if room < 0:
                raise LimitError("objects are shared so widely that their tree is too large: give a small --max-depth")
            tree: dict[str, list[Any]] = {}
            ancestors.add(parent)
            for label, child in parent.edges if depth < max_depth else ():
                if child.type != COMPLEX:
                    tree.setdefault(label, []).append(child.value)
                elif child not in ancestors:
                    check_depth(depth + 2)
                    tree.setdefault(label, []).append(tree_of(child, depth + 1))
            ancestors.discard(parent)
            return tree

        return tree_of(top, 0)


def excerpt(graph: Graph, path: str | None, max_depth: int | None) -> Graph:
    """A copy of the objects at a path, under a root of their own, and of what lies within so many labels of them."""
    root = graph.root
    if path is not None:
        labels = {child: label for parent in reversed(graph.objects) for label, child in parent.edges}
        root = Object(edges=[(labels.get(found, graph.label), found) for found in graph.select(path)])
    copies = {root: Object(root.type, root.value, [], root.address)}
    queue = [(root, 0 if path is None else -1)]
    for parent, depth in queue:
        for label, child in parent.edges if depth != max_depth else ():
            if child not in copies:
                copies[child] = Object(child.type, child.value, [], child.address)
                queue.append((child, depth + 1))
            copies[parent].edges.append((label, copies[child]))
    return Graph(copies[root], graph.label)


def from_json(value: Any) -> Graph:
    """A key is a label, a list under a key is that label repeated, and `None` is absent."""
    return Graph(Object() if value is None else object_of(value))


def object_of(value: Any, room: Room | None = None, depth: int = 1) -> Object:
    if isinstance(value, Object):
        return value
    if room:
        room.take()
    if (kind := type_of(value)) != COMPLEX:
        return Object(kind, value if type(value) in _TYPES else str(value))
    check_depth(depth)
    return Object(edges=[(sys.intern(label), object_of(member, room, depth + 1)) for label, member in edges(value)])


def type_of(value: object) -> str:
    return _TYPES.get(type(value)) or (COMPLEX if is_complex(value) else "string")


def room_for_objects(name: str) -> Room:
    advice = "`oem guide` and `mine schemas` can read larger JSON and XML files"
    return Room(limits.OBJECTS, f"{name} has more than the limit of {{limit}} objects; {advice}")
