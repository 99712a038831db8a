"""The exports of Shopify, WooCommerce, Magento and WebOMiner itself, whose rows depend on each other."""

import re
from collections.abc import Iterator

from webominer.formats.rows import as_text
from webominer.sources.catalogue.amounts import written
from webominer.sources.catalogue.cells import is_on_sale, is_true
from webominer.sources.catalogue.layout import Layout, Record
from webominer.sources.catalogue.vocabulary import bare

SHOPIFY, WOOCOMMERCE, MAGENTO, OWN = "Shopify export", "WooCommerce export", "Magento export", "WebOMiner export"
NOT_ON_SALE, PARENT = "drafts, archived or unpublished", "products whose variants have their own rows"

_OPTIONS = [f"Option{number} {part}" for number in (1, 2, 3) for part in ("Name", "Value")]
_SHOPIFY = {
    "handle": "Handle|URL handle",
    "tracker": "Variant Inventory Tracker|Inventory tracker",
    "policy": "Variant Inventory Policy|Continue selling when out of stock|Inventory policy",
    "price": "Variant Price|Price",
    "old_price": "Variant Compare At Price|Compare-at price",
    "variant_image": "Variant Image|Variant image URL",
    "image": "Image Src|Product image URL",
    "brand": "Vendor",
    **{option: option for option in _OPTIONS},
}
_MAGENTO = {
    "store_view": "store_view_code|_store",
    "type": "product_type|_type",
    "attributes": "additional_attributes",
    "other_date": "created_at",
    "price": "price",
    "stock": "qty",
    "availability": "is_in_stock",
}
_ONLY_IN_MAGENTO = """storeviewcode specialpricefromdate specialfromdate configurablevariations attributesetcode
    productonline attributeset productwebsites"""
_MAGENTO_ATTRIBUTES = {"gtin": "gtin ean upc barcode", "brand": "brand manufacturer", "mpn": "mpn", "cost": "cost"}
_WOOCOMMERCE_TYPE = re.compile(r"(?:simple|variable|variation|grouped|external)(?:, ?\w+)*")
_WOOCOMMERCE_OPTION = re.compile(
    r"(?=.*(?:val[uoe]|wert|waarde|wartoś|значени|hodnot)).*(?:at+rib|atryb|eigensch|атриб)\D*(\d)", re.I
)
# In a full export the columns have one order in every language. These count from the visibility column.
_WOOCOMMERCE_ORDER = {"title": -3, "published": -2, "description": 2, "sale_from": 3, "sale_to": 4, "availability": 7}
_WOOCOMMERCE_ORDER |= {"stock": 8, "sale_price": 18, "price": 19, "image": 23, "parent": 26, "url": 30}
_OWN_FIELDS = """shop title price currency old_price price_is_from unit_price unit url image brand sku mpn gtin
    description rating review_count shipping seller condition availability gone flag kind"""
_OWN = {name: name for name in _OWN_FIELDS.split()} | {"id": "offer_id", "date": "at|valid_from|last_seen"}
_OWN |= {"until": "valid_to", "cost": "cost"}


def recognise(layout: Layout) -> None:
    """Set the format, and the columns that are particular to it."""
    has = {bare(heading) for heading in layout.headings}
    if {"offerid", "shop"} <= has or {"priceisfrom", "confidence"} <= has:
        _place(layout, OWN, _OWN)
    elif has & {"handle", "urlhandle"} and has & {"variantprice", "option1value", "variantsku", "costperitem"}:
        _place(layout, SHOPIFY, _SHOPIFY)
    elif "sku" in has and not has.isdisjoint(_ONLY_IN_MAGENTO.split()):
        _place(layout, MAGENTO, _MAGENTO)
    elif (kind := _column_of(layout, _WOOCOMMERCE_TYPE, 3)) is not None:
        _place_woocommerce(layout, kind)
    elif {"id", "link", "price"} <= has and has & {"availability", "imagelink"}:
        layout.format = "Google Merchant feed"


def rewritten(format: str, records: list[Record]) -> list[Record]:
    rewriter = {SHOPIFY: _shopify, WOOCOMMERCE: _woocommerce, MAGENTO: _magento, OWN: _own}.get(format)
    return list(rewriter(records)) if rewriter else records


def _place(layout: Layout, format: str, columns: dict[str, str]) -> None:
    layout.format = format
    for name, headings in columns.items():
        found = (position for heading in headings.split("|") if (position := layout.position(heading)) is not None)
        if (position := next(found, None)) is not None:
            layout.places[name] = position


def _column_of(layout: Layout, values: re.Pattern[str], among: int) -> int | None:
    for position in range(min(among, len(layout.headings))):
        cells = layout.cells(position)
        if 2 * sum(bool(values.fullmatch(as_text(cell))) for cell in cells) > len(cells):
            return position
    return None


def _place_woocommerce(layout: Layout, kind: int) -> None:
    _place(layout, WOOCOMMERCE, {"parent": "Parent"})
    layout.places["type"] = kind
    if kind == 1 and (bare(layout.headings[0]) == "id" or layout.heading(0).field is None):
        layout.places["id"] = 0
    start = _column_of(layout, re.compile("visible|catalog|search|hidden"), 8)
    if start in (6, 7) and len(layout.headings) > start + 31 and "taxable" in layout.cells(start + 5):
        by_order = {name: start + offset for name, offset in _WOOCOMMERCE_ORDER.items()}
        if all(written(cell).values for cell in layout.cells(by_order["price"])) and all(
            layout.heading(position).field in (None, name) for name, position in by_order.items() if "price" in name
        ):
            layout.places |= by_order | {"sku": 2} | ({"gtin": 3} if start == 7 else {})
    _find_parent_column(layout, kind)
    for position, heading in enumerate(layout.headings):
        if found := _WOOCOMMERCE_OPTION.match(heading):
            layout.places.setdefault(f"option {found[1]}", position)


def _find_parent_column(layout: Layout, kind: int) -> None:
    """Whatever its heading, it is where a variation names a variable product."""
    rows = [row.texts() for row in layout.sample if len(row.cells) > kind + 1]
    parents = {name for row in rows if row[kind].startswith("variable") for name in (f"id:{row[0]}", row[kind + 1])}
    for row in (row for row in rows if row[kind].startswith("variation")):
        for position in range(kind + 2, len(row)):
            if row[position] in parents - {""} and layout.heading(position).field is None:
                layout.places.setdefault("parent", position)
                return


def _shopify(records: list[Record]) -> Iterator[Record]:
    """Only a product's first row names it. Later rows are its other variants, or only pictures."""
    firsts: dict[object, Record] = {}
    for record in records:
        first = firsts.setdefault(record.get("handle") or record["line"], dict(record))
        values = [as_text(record[option]) for option in _OPTIONS[1::2] if option in record]
        if not (values or record.keys() & {"price", "sku"}):
            continue
        for name in ("title", "brand", "description", "image", "status", "published", "condition", *_OPTIONS[::2]):
            if name in first:
                record.setdefault(name, first[name])
        keys = {"Handle": record.get("handle"), "Title": record.get("title")} | {it: record.get(it) for it in _OPTIONS}
        record["import_keys"] = {name: as_text(value) for name, value in keys.items() if value is not None}
        record["id"] = " ".join([as_text(record.get("handle", "")), *values])
        if values != ["Default Title"] and "title" in record:
            record["title"] = " - ".join(filter(None, (as_text(record["title"]), " / ".join(values))))
        if "variant_image" in record:
            record["image"] = record["variant_image"]
        policy = as_text(record.get("policy", ""))
        if policy.lower() == "continue" or is_true(policy) or ("tracker" not in record and "tracker" in record["has"]):
            record["availability"] = "InStock"  # it can be bought whatever the count
        yield record


def _woocommerce(records: list[Record]) -> Iterator[Record]:
    """A variation takes what it lacks from its parent, which is itself no offer."""
    parents: dict[str, Record] = {}
    for record in records:
        record["type"] = as_text(record.get("type", "")).partition(",")[0]
        if record["type"] == "grouped" or record["type"].startswith("variable"):
            parents[f"id:{as_text(record.get('id', ''))}"] = parents[as_text(record.get("sku", "id:"))] = dict(record)
            record["left_out"] = PARENT
    for record in records:
        record["import_keys"] = {key: as_text(record[key.lower()]) for key in ("ID", "Type") if key.lower() in record}
        if record["type"] == "variation":
            parent = parents.get(as_text(record.get("parent", "")), {})
            for name in parent.keys() & {"title", "brand", "description", "image"}:
                record.setdefault(name, parent[name])
            if is_on_sale(parent.get("published", 1)) is False:
                record["left_out"] = NOT_ON_SALE
            title = as_text(record.get("title", ""))
            values = [as_text(record[name]) for name in sorted(record) if name.startswith("option ")]
            if title == parent.get("title") or not any(value.casefold() in title.casefold() for value in values):
                record["title"] = " - ".join(filter(None, (title, ", ".join(values))))
        yield record


def _magento(records: list[Record]) -> Iterator[Record]:
    """A store view's row holds only what differs from the default row."""
    defaults = {record.get("sku") for record in records if "store_view" not in record}
    for record in records:
        if "sku" not in record:
            continue  # Magento 1 continues a product's lists on further rows
        kind = record.get("type")
        if "store_view" in record and record["sku"] in defaults:
            record["left_out"] = "rows of other store views"
        elif kind in ("configurable", "grouped") or (kind == "bundle" and "price" not in record):
            record["left_out"] = PARENT
        elif any(as_text(record.get(name, "")) == "2" for name in ("published", "status")):
            record["left_out"] = NOT_ON_SALE
        attributes = dict(re.findall(r'(\w+)="?([^,"]*)', as_text(record.get("attributes", ""))))
        for name, codes in _MAGENTO_ATTRIBUTES.items():
            if value := next(filter(None, map(attributes.get, codes.split())), None):
                record.setdefault(name, value)
        yield record


def _own(records: list[Record]) -> Iterator[Record]:
    for record in records:
        record["gone"] = is_true(record.get("gone")) or record.get("kind") == "gone"
        if record.get("flag") not in (None, "currency", "net"):
            record["left_out"] = "prices that were flagged as doubtful"
        yield record
