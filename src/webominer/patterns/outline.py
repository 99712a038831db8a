"""Schemas as indented trees, for a terminal."""

import textwrap
from collections.abc import Iterator, Sequence

from webominer.patterns.trees import Edge, Schema, Tree, caption, counted

_SCHEMAS_COMPARED = 30


def outline_schemas(schemas: Sequence[Schema], transactions: int, width: int = 100) -> Iterator[str]:
    """Lines of numbered trees. A schema that is much like an earlier one shows only how it differs."""
    trees = [schema.tree for schema in schemas]
    for number, (schema, tree) in enumerate(zip(schemas, trees, strict=True)):
        heading = f"#{number + 1}  k={schema.k}  support {schema.support} ({100 * schema.support / transactions:.1f}%)"
        differences = [_difference(tree, base) for base in trees[: min(number, _SCHEMAS_COMPARED)]]
        sizes = [_leaves(added) + 2 * _leaves(removed) for added, removed in differences]
        if schema.k > 4 and sizes and min(sizes) * 2 <= schema.k:
            base = sizes.index(min(sizes))
            added, removed = differences[base]
            yield f"{heading}  as #{base + 1}, {'with' if added else 'without'}"
            yield from _branches(added, "", width)
            yield from ["and without"] if added and removed else []
            yield from _branches(removed, "", width)
        else:
            yield heading
            yield from _branches(tree, "", width)
        yield ""


def _difference(tree: Tree, base: Tree) -> tuple[Tree, Tree]:
    """What to add to `base`, and what to take away. A repeated label that is added is given whole."""
    ours, theirs = _by_place(tree), _by_place(base)
    added: list[Edge] = []
    removed: list[Edge] = []
    for place in sorted(ours.keys() | theirs.keys()):
        new, old = ours.get(place, []), theirs.get(place, [])
        if len(new) == len(old) == 1:
            for side, children in zip((added, removed), _difference(new[0].children, old[0].children), strict=True):
                side += [new[0]._replace(children=children)] if children else []
        elif new != old:
            added += new
            removed += [] if len(new) > len(old) and set(old) <= set(new) else old
    return tuple(added), tuple(removed)


def _by_place(tree: Tree) -> dict[tuple[str, str, bool], list[Edge]]:
    places: dict[tuple[str, str, bool], list[Edge]] = {}
    for edge in tree:
        places.setdefault((edge.label, edge.literal, bool(edge.children)), []).append(edge)
    return places


def _leaves(tree: Tree) -> int:
    return sum(_leaves(edge.children) or 1 for edge in tree)


def _shapes(tree: Tree) -> dict[Tree, list[str]]:
    """The captions of the edges, gathered by what lies under them. Leaves come first."""
    shapes: dict[Tree, list[str]] = {}
    for edge, copies in sorted(counted(tree), key=lambda entry: bool(entry[0].children)):
        shapes.setdefault(edge.children, []).append(caption(edge, copies))
    return shapes


def _branches(tree: Tree, indent: str, width: int) -> Iterator[str]:
    shapes = _shapes(tree)
    for position, (children, captions) in enumerate(shapes.items(), 1):
        fork, stem = ("└─ ", "   ") if position == len(shapes) else ("├─ ", "│  ")
        unbroken = ", ".join(text.replace(" ", "\0") for text in captions)
        lines = textwrap.wrap(
            unbroken, max(30, width - len(indent) - 3), break_long_words=False, break_on_hyphens=False
        )
        for number, line in enumerate(lines):
            yield indent + (stem if number else fork) + line.replace("\0", " ")
        yield from _branches(children, indent + stem, width)
