"""The evidence from which offers and their absences are worked out."""

from sqlalchemy import BigInteger, Column, Index, Integer, Table, Text

from webominer.warehouse.schema.columns import Id, Instant, metadata, reference

card = Table(
    "card",
    metadata,
    Column("id", Id, primary_key=True, autoincrement=False),
    reference("offer_id", "offer", index=True),
    Column("company_id", Id, nullable=False),
    Column("role", Text, nullable=False),
    Column("listing_key", BigInteger, index=True),
    Column("url_key", BigInteger, index=True),
    Column("sku_key", BigInteger, index=True),
    Column("title_key", BigInteger, index=True),
    Column("slug_key", BigInteger),
    Column("rest_key", BigInteger, nullable=False),
    Column("crowded", Integer, nullable=False),
    Column("first_seen", Instant, nullable=False),
    Column("first_page_key", BigInteger, nullable=False),
    Column("last_seen", Instant, nullable=False),
    Column("last_page_key", BigInteger, nullable=False),
    Column("page_id", Id, nullable=False),
    Column("description", Text, nullable=False),
    Column("details", Text),
)

look = Table(
    "look",
    metadata,
    reference("company_id", "company", primary_key=True),
    Column("listing_key", BigInteger, primary_key=True, autoincrement=False),
    Column("started", Instant, primary_key=True),
    Column("ended", Instant, nullable=False),
    Column("url", Text),
    Column("version", Integer),  # of the extractor
    Index(None, "company_id", "ended"),
)
