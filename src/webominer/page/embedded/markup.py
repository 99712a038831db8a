"""Microdata, RDFa and Open Graph, in the shape of JSON-LD."""

from contextlib import suppress
from typing import Any

from webominer.page.dom import Document, Element

_VALUE_ATTRIBUTES = {"a": "href", "link": "href", "img": "src", "time": "datetime", "data": "value", "input": "value"}
_NAMED = (["name"], ["brand"], ["author"], ["manufacturer"])
_SALE = {"price": ":amount", "validFrom": "_dates:start", "validThrough": "_dates:end"}
_OPEN_GRAPH = {
    "name": ("og:title",),
    "url": ("og:url",),
    "image": ("og:image", "og:image:secure_url"),
    "description": ("og:description",),
    "brand": ("product:brand", "og:brand"),
    "sku": ("product:retailer_item_id", "product:sku", "product:retailer_part_no"),
    "mpn": ("product:mfr_part_no",),
    "gtin": ("product:gtin", "product:ean", "product:upc", "og:upc", "og:ean"),
    "isbn": ("product:isbn", "book:isbn"),
    "itemCondition": ("product:condition", "og:condition"),
    "price": ("product:price:amount", "og:price:amount", "og:product:price:amount"),
    "priceCurrency": (
        "product:price:currency",
        "og:price:currency",
        "og:product:price:currency",
        "product:sale_price:currency",
    ),
    "availability": ("product:availability", "og:availability"),
}


def marked_things(document: Document) -> list[object]:
    marked = document.select("[itemscope], [itemprop], [typeof]")
    things = _microdata(marked)
    if any(element.attr("typeof") is not None for element in marked):
        with suppress(RecursionError):  # Resources that nest without end.
            things += map(_rdfa_thing, document.rdfa())
    return things


def meta_tags(document: Document) -> dict[str, str]:
    """The first value of each name."""
    tags: dict[str, str] = {}
    for meta in document.select("meta"):
        if (name := meta.attr("property") or meta.attr("name")) and (content := meta.attr("content")):
            tags.setdefault(name.lower(), content.strip())
    return tags


def open_graph_thing(tags: dict[str, str]) -> dict[str, Any]:
    """What the tags say of the page's subject, read as if it were a product."""
    found = {key: tags[name] for key, names in _OPEN_GRAPH.items() for name in reversed(names) if name in tags}
    sale = {key: tags.get(f"product:sale_price{name}") for key, name in _SALE.items()}
    prices = [
        {"priceType": "SalePrice", **sale},
        {"priceType": "RegularPrice", "price": found.pop("price", None)},
        {"priceType": "ListPrice", "price": tags.get("product:original_price:amount")},
    ]
    return {"@type": "Product", **found, "offers": {**found, "priceSpecification": prices}}


def _microdata(marked: list[Element]) -> list[object]:
    """Shops put `content` on any element, and search engines accept it, though the standard reader does not."""
    roots: list[object] = []
    things: dict[Element, dict[str, Any]] = {}
    for element in marked:
        names = (element.attr("itemprop") or "").split()
        scope = element.parent.closest("[itemscope]") if names and element.parent is not None else None
        value: object
        if element.attr("itemscope") is not None:
            value = things[element] = {"@type": (element.attr("itemtype") or "").split()}
        else:
            written = element.attr("content") or element.attr(_VALUE_ATTRIBUTES.get(element.tag, "content"))
            value = element.text if written is None or (element.tag == "a" and names[:1] in _NAMED) else written
        if scope is not None and scope in things:
            for name in names:
                things[scope].setdefault(name.rpartition("/")[2], []).append(value)
        elif element in things:
            roots.append(value)
    return roots


def _rdfa_thing(item: Any) -> object:
    if isinstance(item, str):
        return item
    properties = {name.rpartition("/")[2].rpartition(":")[2]: each for name, each in item.properties.items()}
    return {"@type": item.type, **{name: list(map(_rdfa_thing, each)) for name, each in properties.items()}}
