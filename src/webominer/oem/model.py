"""OEM objects, and the graph that they make."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from webominer.errors import LimitError
from webominer.limits import NESTING_DEPTH
from webominer.oem.queries import select
from webominer.patterns.documents import ITEM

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
        seen = {root}
        for number, parent in enumerate(self.objects):
            parent.id = number
            for _, child in parent.edges:
                if child not in seen:
                    seen.add(child)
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


def object_of(value: Any, depth: int = 1) -> Object:
    if isinstance(value, Object):
        return value
    if type(value) in _TYPES:
        return Object(_TYPES[type(value)], value)
    if isinstance(value, list | tuple):
        value = {ITEM: value}
    if not isinstance(value, Mapping):
        return Object("string", str(value))
    check_depth(depth)
    parent = Object()
    for label, members in value.items():
        for member in members if isinstance(members, list | tuple) else (members,):
            if member is not None and member == member:  # NaN is absent too
                parent.edges.append((str(label), object_of(member, depth + 1)))
    return parent


def check_depth(depth: int) -> None:
    if depth > NESTING_DEPTH:
        raise LimitError(f"objects are nested deeper than the limit of {NESTING_DEPTH} levels")
