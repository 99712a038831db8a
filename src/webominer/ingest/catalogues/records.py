"""A catalogue's rows as page records, and what is stored beside them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, select

from webominer.ingest.cleaning import clean, clean_product
from webominer.sources.catalogue.entries import Entry
from webominer.sources.file_names import series_name
from webominer.warehouse import rows, shops
from webominer.warehouse.database import Database
from webominer.warehouse.identity.cards import showings
from webominer.warehouse.keys import CATALOGUE, digest, key
from webominer.warehouse.records import PageRecord
from webominer.warehouse.schema.catalogues import own_offer
from webominer.warehouse.schema.core import observation, offer
from webominer.warehouse.schema.identity import card

_CODES = ("sku", "url", "gtin", "image", "seller", "condition")

PAGE_ROWS = 5000
"""A long catalogue is stored as several pages, so that memory does not grow with it."""


def in_pages(entries: list[Entry]) -> Iterator[list[Entry]]:
    """Rows that share an address or a title stay on one page, which shows that they are different offers."""
    if len(entries) <= PAGE_ROWS:
        yield entries
        return
    alike = defaultdict(list)
    for entry in entries:
        alike[entry.product.url or entry.product.title or id(entry)].append(entry)
    chunk: list[Entry] = []
    for group in alike.values():
        for entry in group:
            chunk.append(entry)
            if len(chunk) >= 2 * PAGE_ROWS or (len(chunk) >= PAGE_ROWS and entry is group[-1]):
                yield chunk
                chunk = []
    if chunk:
        yield chunk


def digest_of(entries: Sequence[Entry]) -> str:
    products = (entry.product for entry in entries)
    said = repr([(one, one.variants, one.specifications, one.reviews) for one in products])
    return digest((said + "net" * any(entry.how.is_net for entry in entries)).encode(errors="replace"))


def as_page(entries: Sequence[Entry], shop: str, at: datetime, source: str) -> PageRecord:
    products = [clean_product(entry.product) for entry in entries]
    return PageRecord(
        shop=clean(shop),
        at=at,
        source=clean(source),
        digest=digest_of(entries),
        kind="list",
        # Two files that show one offer at one time are not one page that shows it twice.
        address_key=key(f"catalogue {series_name(source)}"),
        listing_key=CATALOGUE,
        products=products,
        showings=showings(products, "list", CATALOGUE),
        provenances=[entry.how for entry in entries],
    )


def offer_ids(connection: Connection, page_id: int) -> list[int]:
    """In the order of the page's rows."""
    query = select(observation.c.offer_id).where(observation.c.page_id == page_id).order_by(observation.c.position)
    return list(connection.scalars(query))


def offers_at(connection: Connection, places: Iterable[tuple[int, int]]) -> set[int]:
    """The offers at these pages and positions."""
    wanted = set(places)
    query = select(*observation.c["page_id", "position", "offer_id"])
    found = rows.where_in(connection, query, observation.c.page_id, {page_id for page_id, _ in wanted})
    return {row.offer_id for row in found if row[:2] in wanted}


def listed_offers() -> rows.AnyQuery:
    """The ids of the offers that came from a catalogue."""
    return select(card.c.offer_id).where(card.c.listing_key == CATALOGUE)


def store_private(
    connection: Connection, at: datetime, by_offer: Mapping[int, Mapping[str, Any]], always: bool = False
) -> None:
    """Costs and the like. Only the latest are kept, unless these `always` win."""
    found = rows.where_in(connection, select(own_offer), own_offer.c.offer_id, by_offer)
    stored, empty = {row.offer_id: row._asdict() for row in found}, dict.fromkeys(own_offer.c.keys())
    new = [
        stored.get(offer_id, empty) | clean(dict(private)) | {"offer_id": offer_id, "at": at}
        for offer_id, private in by_offer.items()
        if always or offer_id not in stored or stored[offer_id]["at"] <= at
    ]
    rows.put(connection, own_offer, new)


def borrow_titles(database: Database, entries: list[Entry]) -> None:
    """A log of rivals' prices may name each product only by the user's own SKU."""
    entries = [entry for entry in entries if entry.shop and entry.product.sku and not entry.product.title]
    if not entries:
        return
    with database.read() as connection:
        query = select(*offer.c["sku", "title", "brand", "gtin"]).where(offer.c.title.is_not(None))
        query = query.where(offer.c.id.in_(listed_offers()))
        found = defaultdict(set)
        for row in rows.where_in(connection, query, offer.c.sku, {entry.product.sku for entry in entries}):
            found[row.sku].add(row[1:])
    for product in (entry.product for entry in entries):
        if len(found[product.sku]) == 1:
            product.title, brand, gtin = min(found[product.sku])
            product.brand, product.gtin = product.brand or brand, product.gtin or gtin


def borrow_codes(database: Database, entries: list[Entry]) -> None:
    """An exported history names an offer by its title alone. A stored offer of that title says which it is."""
    by_shop = defaultdict(list)
    for entry in entries:
        if not entry.product.sku:
            by_shop[entry.shop].append(entry.product)
    for shop, products in by_shop.items():
        with database.read() as connection:
            query = select(*offer.c["title", *_CODES]).where(offer.c.company_id == shops.find(connection, shop or ""))
            found = defaultdict(list)
            for row in rows.where_in(connection, query, offer.c.title, {product.title for product in products}):
                found[row.title].append(row)
        for product in products:
            if len(found[product.title]) == 1 and product.url in (None, found[product.title][0].url):
                for name in _CODES:
                    setattr(product, name, getattr(product, name) or getattr(found[product.title][0], name))
