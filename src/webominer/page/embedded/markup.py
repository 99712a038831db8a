"""Microdata, RDFa and Open Graph, in the shape of JSON-LD."""

from contextlib import suppress
from typing import Any

from webominer.page.dom import Document

_OPEN_GRAPH = {
    "name": ("og:title",),
    "url": ("og:url",),
    "image": ("og:image", "og:image:secure_url"),
    "description": ("og:description",),
    "brand": ("product:brand", "og:brand"),
    "sku": ("product:retailer_item_id", "product:sku", "product:retailer_part_no"),
    "mpn": ("product:mfr_part_no",),
    "gtin": ("product:gtin", "product:ean", "product:upc", "product:isbn", "og:upc", "og:ean", "book:isbn"),
    "itemCondition": ("product:condition", "og:condition"),
    "price": ("product:sale_price:amount", "product:price:amount", "og:price:amount", "og:product:price:amount"),
    "priceCurrency": ("product:price:currency", "og:price:currency", "og:product:price:currency"),
    "availability": ("product:availability", "og:availability"),
}


def marked_things(document: Document) -> list[object]:
    things: list[object] = []
    for selector, read in (("[itemscope]", document.microdata), ("[typeof]", document.rdfa)):
        if document.select_one(selector) is not None:
            with suppress(RecursionError):  # Items that nest without end or refer to each other.
                things += map(_thing, read())
    return things


def meta_tags(document: Document) -> dict[str, str]:
    """The first value of each name."""
    tags: dict[str, str] = {}
    for meta in document.iter_elements("meta"):
        if (name := meta.attr("property") or meta.attr("name")) and (content := meta.attr("content")):
            tags.setdefault(name.lower(), content.strip())
    return tags


def open_graph_thing(tags: dict[str, str]) -> dict[str, Any]:
    """What the tags say of the page's subject, read as if it were a product."""
    found = {key: tags[name] for key, names in _OPEN_GRAPH.items() for name in reversed(names) if name in tags}
    return {"@type": "Product", **found, "offers": found}


def _thing(item: Any) -> object:
    if isinstance(item, str):
        return item
    properties = {name.rpartition("/")[2].rpartition(":")[2]: each for name, each in item.properties.items()}
    types = item.type.split() if isinstance(item.type, str) else item.type
    return {"@type": types, **{name: list(map(_thing, each)) for name, each in properties.items()}}
