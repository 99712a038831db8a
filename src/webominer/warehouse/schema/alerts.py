"""The tables of watches and their alerts."""

from sqlalchemy import JSON, Column, Integer, Table, Text

from webominer.warehouse.schema.columns import Id, Instant, Money, metadata, reference

watch = Table(
    "watch",
    metadata,
    Column("id", Id, primary_key=True),
    Column("name", Text, nullable=False),
    Column("search", JSON, nullable=False),
    Column("condition", Text, nullable=False),
    Column("value", Text, nullable=False),
    Column("created_at", Instant, nullable=False),
    Column("checked_at", Instant),
    Column("checks", Integer, nullable=False, server_default="0"),
    Column("problem", Text),
    sqlite_autoincrement=True,
)

watch_address = Table(
    "watch_address",
    metadata,
    Column("id", Id, primary_key=True),
    reference("watch_id", "watch", index=True),
    Column("address", Text, nullable=False),
    Column("service", Text, nullable=False),  # safe to show, which the address is not
)

watch_mark = Table(
    "watch_mark",
    metadata,
    reference("watch_id", "watch", primary_key=True),
    reference("offer_id", "offer", primary_key=True, index=True, follow=True),
    Column("mark", Text, nullable=False),
)

alert = Table(
    "alert",
    metadata,
    Column("id", Id, primary_key=True),
    reference("watch_id", "watch", index=True),
    reference("offer_id", "offer", index=True, follow=True),
    Column("at", Instant, nullable=False),
    Column("price", Money),
    Column("currency", Text),
    Column("event", Text, nullable=False),
    sqlite_autoincrement=True,
)

unsent_message = Table(
    "unsent_message",
    metadata,
    Column("id", Id, primary_key=True),
    reference("address_id", "watch_address", index=True),
    Column("title", Text, nullable=False),
    Column("body", Text, nullable=False),
    Column("attempts", Integer, nullable=False, server_default="0"),
    Column("due_at", Instant, nullable=False),
    Column("claimed_until", Instant),
    Column("error", Text),
    sqlite_autoincrement=True,
)
