"""The data guide: every label path of a graph, once."""

from collections import Counter
from typing import Any

from webominer.errors import LimitError
from webominer.limits import NESTING_DEPTH
from webominer.oem.model import COMPLEX, Graph, Object
from webominer.oem.queries import path_text

GUIDE_PATHS = 200_000

_Reach = tuple[tuple[str, ...], list[list[Object]], int, tuple[set[Object], ...]]
"""A path, its objects parent by parent, the number of possible parents, and the objects on the way there."""


def guide(graph: Graph, max_depth: int = NESTING_DEPTH) -> list[dict[str, Any]]:
    """A row for each path, depth first. No path goes on through an object that its own start has reached."""
    rows: list[dict[str, Any]] = []
    stack = _below((), [graph.root], ())
    while stack:
        path, families, parents, passed = stack.pop()
        objects = list(dict.fromkeys(child for family in families for child in family))
        values = Counter(child.value for child in objects if child.type != COMPLEX)
        sizes = list(map(len, families))
        rows.append(
            {
                "path": path_text(path),
                "count": len(objects),
                "share": round(len(families) / parents, 4),
                "fewest": min(sizes) if len(families) == parents else 0,
                "most": max(sizes),
                "types": dict(Counter(child.type for child in objects).most_common()),
                "distinct": len(values) or None,
                "example": values.most_common(1)[0][0] if values else None,
            }
        )
        if len(rows) > GUIDE_PATHS:
            raise LimitError(f"the graph has more than {GUIDE_PATHS:,} label paths: give a small --max-depth")
        if len(path) < max_depth:
            fresh = [o for o in objects if o.type == COMPLEX and not any(o in earlier for earlier in passed)]
            stack += _below(path, fresh, passed)
    return rows


def _below(path: tuple[str, ...], parents: list[Object], passed: tuple[set[Object], ...]) -> list[_Reach]:
    families: dict[str, dict[Object, list[Object]]] = {}
    for parent in parents:
        for label, child in parent.edges:
            families.setdefault(label, {}).setdefault(parent, []).append(child)
    passed = (*passed, set(parents))
    return [((*path, label), list(found.values()), len(parents), passed) for label, found in reversed(families.items())]
