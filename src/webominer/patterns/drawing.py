"""Schemas for the eye: as indented trees, and as SVG in the manner of the paper's Fig. 7."""

import re
import textwrap
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from html import escape

from webominer.patterns.trees import Edge, Schema, Tree, caption, contains, counted

_ROW, _CHARACTER, _BEND, _MARGIN, _LONGEST_CAPTION = 24, 7.3, 26, 12, 48
_NOT_IN_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def outline_schemas(schemas: Sequence[Schema], transactions: int, width: int = 100) -> Iterator[str]:
    """Lines of numbered trees. A schema that holds most of its leaves in an earlier one shows only the rest."""
    trees = [schema.tree for schema in schemas]
    for number, (schema, tree) in enumerate(zip(schemas, trees, strict=True)):
        heading = f"#{number + 1}  k={schema.k}  support {schema.support} ({100 * schema.support / transactions:.1f}%)"
        earlier = sorted(range(min(number, 100)), key=lambda other: -schemas[other].k)
        large = (other for other in earlier if max(4, schema.k / 2) <= schemas[other].k < schema.k)
        base = next((other for other in large if contains(tree, trees[other])), None)
        yield heading if base is None else f"{heading}  all of #{base + 1}, and:"
        yield from _branches(tree if base is None else _beyond(tree, trees[base]), "", width)
        yield ""


def _beyond(tree: Tree, base: Tree) -> Tree:
    """The edges that `base` lacks. A label that is repeated more often is given whole."""
    in_base, edges = Counter(base), []
    parents = Counter(edge.label for edge in tree if edge.children)
    below = {edge.label: edge.children for edge in base if edge.children}
    for edge, copies in counted(tree):
        if edge.children and parents[edge.label] > 1:
            is_same = all(in_base[other] == tree.count(other) for other in tree if other.label == edge.label)
            edges += [] if is_same else [edge] * copies
        elif in_base[edge] != copies:
            edges += [edge._replace(children=_beyond(edge.children, below.get(edge.label, ())))] * copies
    return tuple(edges)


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


def draw_schemas(schemas: Iterable[Schema]) -> str:
    """One SVG picture of the schemas: a circle is a complex object, a dot an atomic one, and edges bear labels."""
    picture = _Picture()
    for schema in schemas:
        picture.text(_MARGIN, picture.next_row(), f"{schema.k}-schema, support {schema.support}", 'font-weight="bold"')
        picture.node(schema.tree, _MARGIN + 6)
        picture.next_row()
    width, height = round(picture.right + _MARGIN), max(picture.bottom, _ROW)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="Schema trees" viewBox="0 0 {width} {height}" '
        f'width="{width}" height="{height}" font-family="monospace" font-size="12" fill="currentColor">\n'
        + "\n".join(picture.marks)
        + "\n</svg>\n"
    )


class _Picture:
    """Trees grow to the right, one leaf a row, so that long labels never collide."""

    def __init__(self) -> None:
        self.marks: list[str] = []
        self.right = 0.0
        self.bottom = 0

    def next_row(self) -> int:
        self.bottom += _ROW
        return self.bottom

    def text(self, x: float, y: float, text: str, attributes: str = "") -> None:
        self.marks.append(f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{escape(_NOT_IN_XML.sub(" ", text))}</text>')
        self.right = max(self.right, x + _text_width(text))

    def node(self, tree: Tree, x: float) -> float:
        """Draw an object and all below it; return its height on the page."""
        edges = [(_short(caption(e._replace(literal=""), copies)), e) for e, copies in counted(tree)]
        child_x = x + _BEND + max(_text_width(label) for label, _ in edges) + 16
        heights = [self.node(e.children, child_x) if e.children else self._leaf(e, child_x) for _, e in edges]
        y = (heights[0] + heights[-1]) / 2
        for (label, _), child_y in zip(edges, heights, strict=True):
            middle, bend = x + 5 + _BEND / 3, x + _BEND
            curve = f"M{x + 5:.0f} {y:.0f}C{middle:.0f} {y:.0f} {middle:.0f} {child_y:.0f} {bend:.0f} {child_y:.0f}"
            self.marks.append(f'<path d="{curve}H{child_x - 5:.0f}" fill="none" stroke="currentColor" opacity=".45"/>')
            self.text(bend + 2, child_y - 5, label)
        self.marks.append(f'<circle cx="{x:.0f}" cy="{y:.0f}" r="5" fill="none" stroke="currentColor"/>')
        return y

    def _leaf(self, edge: Edge, x: float) -> float:
        y = self.next_row()
        self.marks.append(f'<circle cx="{x:.0f}" cy="{y}" r="4"/>')
        if edge.literal:
            self.text(x + 10, y + 4, _short(edge.literal), 'font-style="italic"')
        self.right = max(self.right, x + 4)
        return y


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_CAPTION else text[: _LONGEST_CAPTION - 1] + "…"


def _text_width(text: str) -> float:
    return _CHARACTER * sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)
