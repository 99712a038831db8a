"""Shop platforms' public product feeds, read as pages: Shopify's products.json and the WooCommerce Store API."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode, urlsplit, urlunsplit

import orjson

from webominer import limits
from webominer.formats.text import decode
from webominer.page.dom import parse
from webominer.page.embedded import values
from webominer.tuples import Product, Variant

__all__ = ["Feed", "read_feed"]

Record = dict[str, Any]

_OPENING = re.compile(r'\s*+(?:\{\s*+"|\[\s*+[{\]])')
_SHOPIFY_PAGE_SIZE, _SHOPIFY_LARGEST_PAGE, _WOOCOMMERCE_PAGE_SIZE = 30, 250, 10
_CONFIDENCE = 0.99


@dataclass(slots=True)
class Feed:
    kind: str
    products: list[Product]
    next_url: str | None = None


def read_feed(page: bytes | str, url: str | None) -> Feed | None:
    """None if the page is no such feed."""
    data = _json_of(page)
    try:
        urlsplit(url or "")
    except ValueError:
        url = None
    if isinstance(data, dict) and isinstance(data.get("products"), list):
        records = _records(data["products"])
        if all(map(_is_shopify, records)):
            products = [_shopify_product(record, url) for record in records]
            size = min(_asked(url, "limit") or _SHOPIFY_PAGE_SIZE, _SHOPIFY_LARGEST_PAGE)
            return _feed("list", products, _next_page(url) if len(records) >= size else None)
    if isinstance(data, dict) and isinstance(data.get("product"), dict) and _is_shopify(data["product"]):
        return _feed("detail", [_shopify_product(data["product"], url)])
    if isinstance(data, dict) and _is_woocommerce(data):
        return _feed("detail", [_woocommerce_product(data)])
    if isinstance(data, list) and all(map(_is_woocommerce, records := _records(data))) and (records or not data):
        size = _asked(url, "per_page") or _WOOCOMMERCE_PAGE_SIZE
        return _feed("list", list(map(_woocommerce_product, records)), _next_page(url) if len(data) >= size else None)
    return None


def _feed(kind: str, products: list[Product], next_url: str | None = None) -> Feed:
    named = [product for product in products if product.title]
    return Feed(kind if named else "other", named, next_url)


def _json_of(page: bytes | str) -> object:
    if len(page) > limits.PAGE_BYTES:
        return None
    opening = page[:600].lstrip("\ufeff") if isinstance(page, str) else decode(page[:600])
    if _OPENING.match(opening):
        text = page.lstrip("\ufeff") if isinstance(page, str) else decode(page)
    elif re.search(r"<body><pre[^>]*>\s*[\[{]", opening):  # As a browser saves JSON.
        text = "".join(pre.text for pre in parse(page).select("body > pre")[:1])
    else:
        return None
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError:
        return None


def _records(value: object) -> list[Record]:
    return [each for each in values.as_list(value) if isinstance(each, dict)]


def _is_shopify(record: Record) -> bool:
    return "handle" in record and "variants" in record


def _is_woocommerce(record: Record) -> bool:
    return isinstance(record.get("prices"), dict) and "currency_minor_unit" in record["prices"]


def _shopify_product(record: Record, feed_url: str | None) -> Product:
    url = _shopify_address(feed_url, values.text(record.get("handle")))
    forms = _records(record["variants"])
    variants = [
        Variant(
            title=values.text(form.get("title")),
            price=_decimal(form.get("price")),
            sku=values.text(form.get("sku"), 80),
            gtin=values.gtin(form.get("barcode")),
            url=f"{url}?variant={form['id']}" if url and type(form.get("id")) is int else None,
            availability=_stock(form.get("available")),
        )
        for form in forms
    ]
    priced = [(variant.price, place) for place, variant in enumerate(variants) if variant.price]
    on_sale = [each for each in priced if variants[each[1]].availability != "OutOfStock"] or priced
    price, place = min(on_sale, default=(None, 0))
    old = _decimal(forms[place].get("compare_at_price")) if price else None
    states = {variant.availability for variant in variants}
    product = Product(
        title=values.text(record.get("title")),
        price=price,
        currency=values.currency(forms[place].get("price_currency")) if price else None,
        old_price=old if old and price and old > price else None,
        price_is_from=len({amount for amount, _ in on_sale}) > 1,
        url=url,
        image=_first_image(record),
        brand=values.text(record.get("vendor"), 80),
        sku=values.text(record.get("id"), 80),
        description=values.text(record.get("body_html"), 5000),
        availability=next((state for state in ("InStock", "OutOfStock") if state in states), None),
        confidence=_CONFIDENCE,
    )
    if len(variants) == 1:
        return replace(product, sku=variants[0].sku or product.sku, gtin=variants[0].gtin)
    return replace(product, variants=variants)


def _woocommerce_product(record: Record) -> Product:
    prices = record["prices"]
    digits = values.count(prices["currency_minor_unit"])

    def amount(minor: object) -> Decimal | None:
        whole = _decimal(minor)
        return whole.scaleb(-digits) if whole and digits is not None and digits <= 8 else None

    spread = next(iter(_records(prices.get("price_range"))), {})
    price, old = amount(spread.get("min_amount")) or amount(prices.get("price")), amount(prices.get("regular_price"))
    facts = (
        (values.text(fact.get("name")), ", ".join(filter(None, map(values.text, values.as_list(fact.get("terms"))))))
        for fact in _records(record.get("attributes"))
    )
    return Product(
        title=values.text(record.get("name")),
        price=price,
        currency=values.currency(prices.get("currency_code")),
        old_price=old if old and price and old > price else None,
        price_is_from=spread.get("min_amount") != spread.get("max_amount"),
        url=values.address(record.get("permalink")),
        image=_first_image(record),
        brand=values.text(record.get("brands"), 80),
        sku=values.text(record.get("sku"), 80) or values.text(record.get("id"), 80),
        description=values.text(record.get("short_description"), 5000) or values.text(record.get("description"), 5000),
        rating=values.rating(record.get("average_rating")),
        review_count=values.count(record.get("review_count")),
        availability="PreOrder" if record.get("is_on_backorder") is True else _stock(record.get("is_in_stock")),
        confidence=_CONFIDENCE,
        specifications={name: value for name, value in facts if name and value},
        variants=[
            Variant(
                title=" / ".join(filter(None, (values.text(a.get("value")) for a in _records(form.get("attributes")))))
                or None,
                sku=values.text(form.get("id"), 80),
            )
            for form in _records(record.get("variations"))
        ],
    )


def _decimal(value: object) -> Decimal | None:
    """A feed's dot is always a decimal mark."""
    if isinstance(value, str) and re.fullmatch(r"[0-9]{1,12}\.[0-9]{3}", value):
        return Decimal(value) or None
    return values.money(value)


def _stock(flag: object) -> str | None:
    return ("OutOfStock", "InStock")[flag] if isinstance(flag, bool) else None


def _first_image(record: Record) -> str | None:
    address = next((values.address(image.get("src")) for image in _records(record.get("images"))), None)
    return f"https:{address}" if address and address.startswith("//") else address


def _shopify_address(feed_url: str | None, handle: str | None) -> str | None:
    """A market's prefix, such as /en-ca, stays; a collection's does not."""
    parts = urlsplit(feed_url or "")
    if not handle or not parts.netloc:
        return None
    prefix = re.match(r"(?:/[a-z]{2}(?:-[a-zA-Z]{2})?(?=/))?", parts.path)
    return f"{parts.scheme}://{parts.netloc}{prefix[0] if prefix else ''}/products/{quote(handle)}"


def _asked(url: str | None, name: str) -> int | None:
    return values.count(dict(parse_qsl(urlsplit(url or "").query)).get(name))


def _next_page(url: str | None) -> str | None:
    if not url:
        return None
    parts = urlsplit(url)
    query = [pair for pair in parse_qsl(parts.query) if pair[0] != "page"]
    return urlunsplit(parts._replace(query=urlencode([*query, ("page", (_asked(url, "page") or 1) + 1)])))
