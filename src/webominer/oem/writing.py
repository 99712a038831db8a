"""A graph as the paper's notation, JSON, DOT or flat rows."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from webominer.limits import NESTING_DEPTH
from webominer.oem.model import COMPLEX, Graph, Object
from webominer.oem.notation import ADDRESS
from webominer.oem.queries import path_text
from webominer.output.rows import Rows
from webominer.output.text import printable, printable_json
from webominer.patterns.documents import ITEM, check_depth

_PLAIN_LABEL = re.compile(r"[\w@#$][\w@#$.-]*")


def to_text(graph: Graph) -> str:
    """A shared object is written once, with its identifier. Linked pages follow the root's children."""
    return "".join(text_lines(graph))


def text_lines(graph: Graph) -> Iterator[str]:
    parents = Counter(child for parent in graph.objects for _, child in parent.edges)
    shared = {child for child, count in parents.items() if count > (child is not graph.root)}
    del parents
    pages = {
        o.address: o for o in reversed(graph.objects) if ADDRESS.fullmatch(o.address or "") and o is not graph.root
    }
    written: set[Object] = set()

    def write(head: str, child: Object, depth: int) -> Iterator[str]:
        if child in shared and pages.get(child.address or "") is not child:
            head += f" &{child.id}"
        if child in written:
            yield f"{head}\n"
        elif child.type != COMPLEX:
            yield f"{head} {child.type} {_literal(child.value)}\n"
            written.add(child)
        else:
            check_depth(depth)
            written.add(child)
            yield f"{head} complex {{\n"
            for label, below in child.edges:
                if pages.get(below.address or "") is below:
                    yield f"{'  ' * depth}{_label(label)} url {below.address}\n"
                else:
                    yield from write("  " * depth + _label(label), below, depth + 1)
            for page in sorted(pages.values(), key=lambda page: page.id) if child is graph.root else ():
                yield from write(f"  {page.address}", page, 2)
            yield "  " * (depth - 1) + "}\n"

    return write(_label(graph.label), graph.root, 1)


def to_json(graph: Graph, at: str | None = None, max_depth: int = NESTING_DEPTH) -> Any:
    """Plain values for `json.dump`: the root, or a list of the objects at a path.

    A label that any object repeats is a list in all, so that records have one shape.
    """
    repeated = {label for o in graph.objects if o.edges for label, n in Counter(e[0] for e in o.edges).items() if n > 1}

    def plain(tree: Any) -> Any:
        if not isinstance(tree, dict):
            return tree
        shaped = {}
        for label, members in tree.items():
            shaped[label] = list(map(plain, members)) if label in repeated else plain(members[0])
        return shaped

    tops = [graph.root] if at is None else graph.select(at)
    values = [plain(graph.unfold(top, max_depth)) if top.type == COMPLEX else top.value for top in tops]
    if at is not None:
        return values
    if isinstance(values[0], dict) and list(values[0]) == [ITEM]:
        return values[0][ITEM] if ITEM in repeated else [values[0][ITEM]]
    return values[0]


def to_rows(graph: Graph, at: str = "*", max_depth: int = NESTING_DEPTH) -> Rows:
    """A row for each object at a path, with a column for each path to an atom. Several values make a list."""
    rows = []
    for top in graph.select(at):
        cells: dict[str, list[Any]] = {"address": [top.address]} if top.address else {}
        for path, value in _leaves((), graph.unfold(top, max_depth) if top.type == COMPLEX else top.value):
            cells.setdefault(path_text(path) or "value", []).append(value)
        rows.append({column: values[0] if len(values) == 1 else values for column, values in cells.items()})
    return Rows(rows, dict.fromkeys(column for row in rows for column in row))


def _leaves(path: tuple[str, ...], tree: Any) -> Iterator[tuple[tuple[str, ...], Any]]:
    if not isinstance(tree, dict):
        yield path, tree
        return
    for label, members in tree.items():
        for member in members:
            yield from _leaves((*path, label), member)


def to_dot(graph: Graph) -> str:
    """For Graphviz, in the manner of the paper's Fig. 2."""
    return "".join(dot_lines(graph))


def dot_lines(graph: Graph) -> Iterator[str]:
    yield "digraph oem {\n  rankdir=LR; node [fontsize=10]; edge [fontsize=10];\n"
    for parent in graph.objects:
        text = (parent.address or f"&{parent.id}") if parent.type == COMPLEX else _literal(parent.value)
        shape = "ellipse" if parent.type == COMPLEX else "plaintext"
        yield f"  {parent.id} [shape={shape}, label={_dot_text(text)}];\n"
        yield from (f"  {parent.id} -> {child.id} [label={_dot_text(label)}];\n" for label, child in parent.edges)
    yield "}\n"


def json_pieces(value: object) -> Iterator[str]:
    yield from map(printable_json, json.JSONEncoder(ensure_ascii=False, default=str, indent=1).iterencode(value))
    yield "\n"


def json_text(value: object) -> str:
    """JSON that cannot move a terminal's cursor."""
    return printable_json(json.dumps(value, ensure_ascii=False, default=str))


def _literal(value: object) -> str:
    return json_text(value) if isinstance(value, str | bool) else str(value)


def _label(label: str) -> str:
    return label if _PLAIN_LABEL.fullmatch(label) else json_text(label)


def _dot_text(text: str) -> str:
    shown = printable(text if len(text) <= 60 else text[:59] + "…").encode(errors="replace").decode()
    return '"' + shown.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") + '"'
