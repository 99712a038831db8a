"""The tables of attributes, categories, places, rates and full text."""

from sqlalchemy import Boolean, Column, Date, Double, Index, Integer, Table, Text, column, table

from webominer.warehouse.schema.columns import Id, metadata, reference

FACET_SEPARATOR = "\x1f"

brand = Table("brand", metadata, Column("key", Text, primary_key=True), Column("name", Text, nullable=False))

category = Table(
    "category",
    metadata,
    Column("id", Id, primary_key=True),
    Column("parent_id", Id),
    Column("key", Text, nullable=False, unique=True),
    Column("name", Text, nullable=False),
    Column("path", Text, nullable=False),
    Column("depth", Integer, nullable=False),
)

offer_profile = Table(
    "offer_profile",
    metadata,
    reference("offer_id", "offer", primary_key=True),
    Column("brand", Text),
    Column("category_id", Id),
    Column("quantity", Double),
    Column("quantity_unit", Text),
    Column("facets", Text),  # the offer's values once more, so that one scan counts them all
)

offer_attribute = Table(
    "offer_attribute",
    metadata,
    reference("offer_id", "offer", primary_key=True),
    Column("name", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    Column("value", Text, nullable=False),
    Column("number", Double),
    Index(None, "name", "key", "number"),
    sqlite_with_rowid=False,
)

offer_category = Table(
    "offer_category",
    metadata,
    reference("offer_id", "offer", primary_key=True),
    Column("category_id", Id, primary_key=True, autoincrement=False, index=True),
    sqlite_with_rowid=False,
)
"""Every category that an offer is in, with those above it."""

category_move = Table(
    "category_move",
    metadata,
    Column("id", Id, primary_key=True),
    Column("old_path", Text, nullable=False),
    Column("new_path", Text, nullable=False),
)

category_choice = Table(
    "category_choice",
    metadata,
    reference("offer_id", "offer", primary_key=True, follow=True),
    Column("path", Text, nullable=False),
)

shop_location = Table(
    "shop_location",
    metadata,
    reference("company_id", "company", primary_key=True),
    Column("place", Text, nullable=False),
    Column("latitude", Double, nullable=False),
    Column("longitude", Double, nullable=False),
    Column("set_by_user", Boolean, nullable=False),
)

exchange_rate = Table(
    "exchange_rate",
    metadata,
    Column("source", Text, primary_key=True),  # "user" or "ECB"
    Column("base", Text, primary_key=True),
    Column("quote", Text, primary_key=True),
    Column("day", Date, primary_key=True),
    Column("rate", Double, nullable=False),
    sqlite_with_rowid=False,
)

# An FTS5 table on SQLite, and two tsvectors on PostgreSQL, so it stands outside the metadata.
offer_words = table("offer_words", column("rowid", Id), column("name"), column("body"), column("offer_words"))
