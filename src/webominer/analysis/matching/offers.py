"""The warehouse's offers as records."""

from collections import defaultdict
from collections.abc import Collection
from hashlib import blake2b

from sqlalchemy import Connection, select

from webominer.analysis import settings
from webominer.analysis.matching.pairs.records import Record
from webominer.analysis.words import key
from webominer.gtin import gtin_key
from webominer.warehouse.rows import where_in
from webominer.warehouse.schema.core import offer, specification

_FIELDS = (
    "id",
    "company_id",
    "title",
    "brand",
    "mpn",
    "gtin",
    "description",
    "condition",
    "seller",
    "gone",
    "price",
    "currency",
)


def read_offers(connection: Connection, offer_ids: Collection[int] | None = None) -> dict[int, Record]:
    definitions = settings.definitions(connection)
    offers = select(*(offer.c[name] for name in _FIELDS)).order_by(offer.c.id)
    lines = select(specification.c.offer_id, specification.c.name, specification.c.value)
    if offer_ids is None:
        labels = connection.scalars(select(specification.c.name).distinct())
        wanted = [label for label in labels if key(label) in definitions.by_label]
        found = list(connection.execute(offers))
        table = where_in(connection, lines, specification.c.name, wanted)
    else:
        found = where_in(connection, offers, offer.c.id, offer_ids)
        table = where_in(connection, lines, specification.c.offer_id, offer_ids)
        table = [line for line in table if key(line.name) in definitions.by_label]
    tables: dict[int, dict[str, str]] = defaultdict(dict)
    for line in table:
        tables[line.offer_id][line.name] = line.value or ""
    return {
        row.id: Record(
            shop=row.company_id,
            title=row.title or "",
            brand=row.brand or "",
            model=row.mpn or "",
            gtin=gtin_key(row.gtin or "") or "",
            description=row.description or "",
            condition=row.condition or "",
            seller=row.seller or "",
            gone=row.gone,
            price=float(row.price or 0),
            currency=row.currency or "",
            specifications=tables.get(row.id, {}),
            definitions=definitions,
        )
        for row in found
    }


def fingerprint(record: Record) -> int:
    """Changes with what names the product. A new price or review is no reason to match again."""
    named = (
        record.title,
        record.brand,
        record.model,
        record.gtin,
        record.condition,
        sorted(record.specifications.items()),
    )
    return int.from_bytes(blake2b(repr(named).encode(), digest_size=7).digest())
