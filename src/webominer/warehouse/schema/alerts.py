"""The tables of watches and their alerts."""

from sqlalchemy import JSON, Boolean, Column, Integer, Table, Text, false

from webominer.warehouse.schema.columns import Id, Instant, Money, metadata, reference

watch = Table(
    "watch",
    metadata,
    Column("id", Id, primary_key=True),
    Column("name", Text, nullable=False),
    Column("search", JSON, nullable=False),  # the filters, with ids for shops
    Column("condition", Text, nullable=False),
    Column("value", Text, nullable=False),
    Column("created_at", Instant, nullable=False),
    Column("checked_at", Instant),
    Column("checks", Integer, nullable=False, server_default="0"),
    Column("problem", Text),
    Column("currency", Text),
    Column("paused", Boolean, nullable=False, server_default=false()),
    Column("started_at", Instant),  # when it was saved, edited or resumed
    Column("after_change_id", Id, nullable=False, server_default="0"),  # the last change at that time
    sqlite_autoincrement=True,
)

watch_address = Table(
    "watch_address",
    metadata,
    Column("id", Id, primary_key=True),
    reference("watch_id", "watch", index=True),
    Column("address", Text, nullable=False),  # a reference to a secret, or env:NAME
    Column("service", Text, nullable=False),  # a name that is safe to show
)

watch_mark = Table(
    "watch_mark",
    metadata,
    reference("watch_id", "watch", primary_key=True),
    reference("offer_id", "offer", primary_key=True, index=True, follow=True),
    Column("handled_until", Instant, nullable=False),
    Column("is_told", Boolean, nullable=False),
)

watch_offer = Table(
    "watch_offer",
    metadata,
    reference("watch_id", "watch", primary_key=True),
    reference("offer_id", "offer", primary_key=True, index=True, follow=True),
    Column("is_chosen", Boolean, nullable=False),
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
    Column("changed_at", Instant),  # with `change_kind` and the offer, the key of the change that caused it
    Column("change_kind", Text),
    Column("previous_price", Money),
    Column("own_sku", Text),
    Column("check_number", Integer),
    sqlite_autoincrement=True,
)

unsent_message = Table(
    "unsent_message",
    metadata,
    Column("id", Id, primary_key=True),
    reference("address_id", "watch_address", index=True),
    Column("check_number", Integer),  # its text is made when it is sent, from that check's events
    Column("title", Text),  # only a message that version 0.1.0 left unsent has a stored text
    Column("body", Text),
    Column("attempts", Integer, nullable=False, server_default="0"),
    Column("due_at", Instant, nullable=False),
    Column("claimed_until", Instant),
    Column("error", Text),
    sqlite_autoincrement=True,
)
