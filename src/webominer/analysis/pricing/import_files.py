"""Suggested prices as the rows that Shopify and WooCommerce import."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from sqlalchemy import select

from webominer.analysis.pricing.market import Market
from webominer.errors import UsageError
from webominer.output.rows import Row, Rows
from webominer.output.text import guarded
from webominer.warehouse.schema.catalogues import own_offer
from webominer.warehouse.schema.core import offer

PLATFORMS = ("shopify", "woocommerce")

_OPTIONS = tuple(f"Option{number} {part}" for number in (1, 2, 3) for part in ("Name", "Value"))
_SHOPIFY = ("Handle", "Title", *_OPTIONS, "Variant SKU", "Variant Price", "Variant Compare At Price")
_WOOCOMMERCE = ("ID", "SKU", "Regular price", "Sale price")


def import_rows(market: Market, position: Rows, platform: str) -> Rows:
    """Only prices that change are written."""
    if platform not in PLATFORMS:
        raise UsageError(f"prices can be written for {' or '.join(PLATFORMS)}, not for {platform!r}")
    query = select(*offer.c["id", "sku", "title", "price", "old_price", "currency"], own_offer.c.import_keys)
    query = query.outerjoin(own_offer, own_offer.c.offer_id == offer.c.id).order_by(offer.c.id)
    offers = market.own.connection.execute(query.where(offer.c.company_id == market.shop_id, ~offer.c.gone)).all()
    changed = {row["offer_id"]: row for row in position if row["suggested"] and row["suggested"] != row["price"]}
    for each in offers:
        if each.id in changed and changed[each.id]["currency"] != each.currency:
            raise UsageError(f"a shop imports prices in its own currency; choose {each.currency} (`--currency`)")
    prices = {id: row["suggested"] for id, row in changed.items()}
    rows = (_shopify if platform == "shopify" else _woocommerce)(offers, prices)
    rows.warnings[:0] = position.warnings
    return rows


def _shopify(offers: Sequence[Any], prices: dict[int, Decimal]) -> Rows:
    """Shopify replaces a product's variants with those in the file, so all of them are written."""
    products = defaultdict(list)
    for each in offers:
        products[(each.import_keys or {}).get("Handle")].append(each)
    without_handle = [each for each in products.pop(None, []) if each.id in prices]
    if not products:
        # With a title and no handle, Shopify would add each row as a new product.
        by_sku = [_shopify_row(each, prices[each.id], is_first=False) for each in without_handle if each.sku]
        advice = (
            "a bulk editor can import these rows by SKU, but Shopify's own importer needs handles: "
            "load your catalogue from its product export"
        )
        return Rows(({name: row[name] for name in _SHOPIFY[-3:]} for row in by_sku), _SHOPIFY[-3:], warnings=[advice])
    rows, warnings = [], []
    for handle, variants in products.items():
        if any(each.id in prices for each in variants):
            lines = [_shopify_row(each, prices.get(each.id), is_first=each is variants[0]) for each in variants]
            if any(isinstance(cell, str) and guarded(cell) != cell for line in lines for cell in line.values()):
                warnings.append(f"{handle} is left out: one of its texts starts like a formula, and would be changed")
            else:
                rows += lines
    if without_handle:
        warnings.append(f"{len(without_handle):,} of the changed offers have no handle and are left out")
    return Rows(rows, _SHOPIFY, warnings=warnings)


def _shopify_row(each: Any, new_price: Decimal | None, *, is_first: bool) -> Row:
    keys = each.import_keys or {}
    price = new_price or each.price
    return {
        "Handle": keys.get("Handle"),
        "Title": (keys.get("Title") or each.title) if is_first else None,
        **{name: keys.get(name) if is_first or name.endswith("Value") else None for name in _OPTIONS},
        "Variant SKU": each.sku,
        "Variant Price": price,
        "Variant Compare At Price": _old_price(each, price),
    }


def _woocommerce(offers: Sequence[Any], prices: dict[int, Decimal]) -> Rows:
    rows = []
    for each in offers:
        if price := prices.get(each.id):
            old_price = _old_price(each, price)
            cells = ((each.import_keys or {}).get("ID"), each.sku, old_price or price, old_price and price)
            rows.append(dict(zip(_WOOCOMMERCE, cells, strict=True)))
    known = [row for row in rows if row["ID"] or row["SKU"]]
    columns = _WOOCOMMERCE if any(row["ID"] for row in known) else _WOOCOMMERCE[1:]
    lost = len(rows) - len(known)
    warnings = [f"{lost:,} of the changed offers have no SKU or ID and are left out"] if lost else []
    return Rows(({name: row[name] for name in columns} for row in known), columns, warnings=warnings)


def _old_price(each: Any, price: Decimal | None) -> Decimal | None:
    """A sale goes on while the new price is below its old price."""
    return each.old_price if each.old_price and price and each.old_price > price else None
