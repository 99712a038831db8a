"""The data guide: every label path of a graph or a file, once."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from webominer import limits
from webominer.oem.model import COMPLEX, Graph, Object, type_of
from webominer.oem.queries import path_text
from webominer.oem.reading import content_of
from webominer.output.rows import Row, Rows
from webominer.patterns.data_files import FilePath
from webominer.patterns.documents import Room, check_depth, edges, is_complex
from webominer.patterns.values import ValueStore

COLUMNS = ("path", "count", "share", "fewest", "most", "types", "distinct", "example")


def guide(graph: Graph | FilePath, max_depth: int = limits.NESTING_DEPTH, *, encoding: str | None = None) -> Rows:
    """A row for each path, depth first. Given a file in place of a graph, it does not hold the file's objects."""
    content = graph if isinstance(graph, Graph) else content_of(graph, encoding)
    with closing(ValueStore()) as values:
        summary, root = _Summary(max_depth, values), _Path()
        if isinstance(content, Graph):
            summary.add_objects(root, [content.root], ())
        elif is_complex(content):
            summary.add_value(root, content, 1)
        return Rows(summary.rows(root, ()), COLUMNS)


class _Path:
    __slots__ = ("below", "expanded", "families", "fewest", "most", "types")

    def __init__(self) -> None:
        self.below: dict[str, _Path] = {}
        self.types: dict[str, int] = {}
        self.expanded = 0
        """The complex objects whose children were counted."""
        self.families = self.most = 0
        self.fewest = 1 << 62

    def add_family(self, size: int) -> None:
        """One more parent has this many children here."""
        self.families += 1
        if size < self.fewest:
            self.fewest = size
        if size > self.most:
            self.most = size


class _Summary:
    def __init__(self, max_depth: int, values: ValueStore) -> None:
        self._max_depth, self._values = max_depth, values
        self._room = Room(limits.LABEL_PATHS, "there are more than the limit of {limit} label paths; give --max-depth")

    def add_value(self, path: _Path, parent: Any, depth: int) -> None:
        check_depth(depth)
        path.expanded += 1
        sizes: dict[_Path, int] = {}
        for label, child in edges(parent):
            below, kind = path.below.get(label) or self._new_path(path, label), type_of(child)
            sizes[below] = sizes.get(below, 0) + 1
            below.types[kind] = below.types.get(kind, 0) + 1
            if kind != COMPLEX:
                self._values.add(below, child)
            elif depth < self._max_depth or depth == limits.NESTING_DEPTH:
                self.add_value(below, child, depth + 1)
        for below, size in sizes.items():
            below.add_family(size)

    def add_objects(self, path: _Path, parents: list[Object], passed: tuple[set[Object], ...]) -> None:
        """A shared object counts once on a path. No path goes on through an object that its own start has reached."""
        path.expanded, passed = len(parents), (*passed, set(parents))
        reached: dict[_Path, dict[Object, None]] = {}
        for parent in parents:
            for label, size in Counter(label for label, _ in parent.edges).items():
                (path.below.get(label) or self._new_path(path, label)).add_family(size)
            for label, child in parent.edges:
                reached.setdefault(path.below[label], {})[child] = None
        for below, objects in reached.items():
            below.types = Counter(child.type for child in objects)
            for child in objects:
                if child.type != COMPLEX:
                    self._values.add(below, child.value)
            fresh = [o for o in objects if o.type == COMPLEX and not any(o in seen for seen in passed)]
            if fresh and (len(passed) < self._max_depth or len(passed) == limits.NESTING_DEPTH):
                check_depth(len(passed) + 1)
                self.add_objects(below, fresh, passed)

    def rows(self, parent: _Path, above: tuple[str, ...]) -> Iterator[Row]:
        for label, path in parent.below.items():
            distinct, (example, most) = 0, (None, 0)
            for counts in filter(None, self._values.counts(path)):
                distinct += len(counts)
                example, most = max((example, most), counts.most_common(1)[0], key=lambda pair: pair[1])
            yield {
                "path": path_text((*above, label)),
                "count": sum(path.types.values()),
                "share": round(path.families / parent.expanded, 4),
                "fewest": path.fewest if path.families == parent.expanded else 0,
                "most": path.most,
                "types": dict(Counter(path.types).most_common()),
                "distinct": distinct or None,
                "example": example[0] if isinstance(example, tuple) else example,
            }
            yield from self.rows(path, (*above, label))

    def _new_path(self, path: _Path, label: str) -> _Path:
        self._room.take(1 + len(label) // 100)
        return path.below.setdefault(label, _Path())
