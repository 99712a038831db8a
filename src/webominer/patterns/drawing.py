"""Schemas as SVG, in the manner of the paper's Fig. 7."""

import re
import unicodedata
from collections.abc import Iterable
from html import escape

from webominer.patterns.trees import Edge, Schema, Tree, caption, counted

_ROW, _CHARACTER, _BEND, _MARGIN, _LONGEST_CAPTION = 24, 7.3, 26, 12, 48
_NOT_IN_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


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
