"""Product feeds in XML: Google Merchant's RSS and Atom, and others that have an element for each product."""

from collections.abc import Callable, Iterator
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from webominer import limits
from webominer.errors import LimitError, WebominerError
from webominer.formats.rows import Cell, Row, trimmed

_ITEMS = frozenset("item entry product offer shopitem article artikel produkt".split())
_ATOM_ONLY = frozenset(("published", "updated", "pubdate"))
_PIECE = 1 << 16
_MOST_PARTS = 100_000  # elements in one product


def records(text: str) -> Iterator[dict[str, Any]]:
    for item in _elements(text, _ITEMS.__contains__):
        record: dict[str, Any] = dict(item.attrib)
        shipping = []
        # Google's own elements have a prefix, and beat the feed format's.
        for child in sorted(item, key=lambda child: ":" not in child.tag):
            name = _local(child.tag)
            if name == "shipping" and len(child):
                parts = {_local(part.tag): _text(part) for part in child}
                shipping.append(f"{parts.get('country', '')}:::{parts.get('price', '')}")
            elif name == "link" and "href" in child.attrib:
                if child.get("rel", "alternate") == "alternate":
                    record.setdefault(name, child.get("href"))
            elif len(child) and name not in ("title", "description", "summary", "content"):
                for part in child:
                    record.setdefault(f"{name} {_local(part.tag)}", _text(part))
            elif name not in _ATOM_ONLY:
                record.setdefault(name, _text(child))
                if currency := child.get("currency"):
                    record.setdefault("currency", currency)
        yield record | ({"shipping": ",".join(shipping)} if shipping else {})


def spreadsheet_rows(text: str) -> Iterator[Row]:
    """Excel's XML format of 2003, which Magento and many ERP systems write."""
    for number, row in enumerate(_elements(text, "row".__eq__), 1):
        cells: list[Cell] = []
        for cell in row:
            index = cell.get("ss:Index", "")
            cells += [""] * (min(int(index), 16_384) - 1 - len(cells) if index.isdecimal() else 0)
            value = _text(cell[0]) if len(cell) else ""
            is_number = len(cell) and cell[0].get("ss:Type") == "Number" and value.replace(".", "", 1).isdecimal()
            cells.append(float(value) if is_number and "." in value else value)
        if trimmed(cells):
            yield Row(number, cells)


def _local(tag: str) -> str:
    return tag.rpartition(":")[2].lower()


def _text(element: Element) -> str:
    return "".join(element.itertext()).strip()


def _elements(text: str, is_wanted: Callable[[str], bool]) -> Iterator[Element]:
    """The outermost wanted elements, one at a time. Prefixes are kept, since feeds often fail to declare them."""
    parser = expat.ParserCreate()
    parser.buffer_text = True
    done: list[Element] = []
    builder: TreeBuilder | None = None
    depth = parts = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal builder, depth, parts
        if builder is None and is_wanted(_local(tag)):
            builder, depth, parts = TreeBuilder(), 0, 0
        if builder is not None:
            builder.start(tag, attributes)
            depth, parts = depth + 1, parts + 1
            if depth > limits.NESTING_DEPTH or parts > _MOST_PARTS:
                line = parser.CurrentLineNumber
                raise LimitError(f"line {line}: a product is nested too deeply, or has too many parts")

    def end(tag: str) -> None:
        nonlocal builder, depth
        if builder is not None:
            element = builder.end(tag)
            if not (depth := depth - 1):
                done.append(element)
                builder = None

    def characters(data: str) -> None:
        if builder is not None:
            builder.data(data)

    def entity(*_: object) -> None:
        raise WebominerError("it declares XML entities, which are not read")

    parser.StartElementHandler, parser.EndElementHandler, parser.EntityDeclHandler = start, end, entity
    parser.CharacterDataHandler = characters
    try:
        for position in range(text.index("<"), len(text), _PIECE):
            parser.Parse(text[position : position + _PIECE], position + _PIECE >= len(text))
            yield from done
            done.clear()
    except expat.ExpatError as error:
        raise WebominerError(f"it is cut short or is not valid XML ({error})") from None
