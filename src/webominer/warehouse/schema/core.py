"""The star: the observation fact and its dimensions, and the indexed tables that are derived from it."""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Date,
    Double,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    UniqueConstraint,
    false,
    text,
    true,
)

from webominer.warehouse.fields import DESCRIPTORS
from webominer.warehouse.schema.columns import Id, Instant, Money, metadata, reference


def _terms() -> list[Column[Any]]:
    return [
        Column("price", Money),
        Column("currency", Text),
        Column("old_price", Money),
        Column("price_is_from", Boolean, nullable=False, server_default=false()),
        Column("unit_price", Money),
        Column("unit", Text),
        Column("shipping", Money),
        Column("availability", Text),
    ]


setting = Table("setting", metadata, Column("key", Text, primary_key=True), Column("value", Text))

counter = Table(
    "counter", metadata, Column("name", Text, primary_key=True), Column("value", BigInteger, nullable=False)
)

company = Table(
    "company",
    metadata,
    Column("id", Id, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("first_name", Text),  # which names its mirror's folder
    Column("host", Text),
    Column("corrections", Text),
    Column("wrapper", JSON(none_as_null=True)),
    Column("next_wrapper", JSON(none_as_null=True)),  # learned by a load that has not ended
    Column("wrapper_rank", Text),
    Column("spare_parameters", Text),  # those that its canonical links leave out of products' addresses
    sqlite_autoincrement=True,
)

# A shop's former names and its hosts, by which pages still find it.
company_alias = Table(
    "company_alias",
    metadata,
    Column("alias", Text, primary_key=True),
    reference("company_id", "company", primary_key=True),
    Column("is_host", Boolean, primary_key=True),
)

calendar = Table(
    "calendar",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),  # 20240131
    Column("date", Date, nullable=False),
    *(Column(name, Integer, nullable=False) for name in ("year", "quarter", "month", "day", "week", "weekday")),
)

page = Table(
    "page",
    metadata,
    Column("id", Id, primary_key=True),
    reference("company_id", "company"),
    Column("at", Instant, nullable=False),
    Column("url", Text),
    Column("source", Text),
    Column("digest", Text),
    Column("kind", Text),
    Column("title", Text),
    Column("language", Text),
    Column("products", Integer, nullable=False, server_default="0"),
    Column("stated_total", Integer),
    Column("failure", Text),
    Column("drifted", Boolean, nullable=False, server_default=false()),
    Column("warnings", JSON(none_as_null=True)),
    Column("next_url", Text),
    Column("address_key", BigInteger),
    Column("next_key", BigInteger),
    Column("listing_key", BigInteger),
    Column("is_first", Boolean, nullable=False, server_default=true()),
    Column("reader", Text),  # the extractor's version and the shop's corrections
    Index(None, "company_id", "at"),
    Index(None, "digest", "at"),
    Index(None, "next_key"),
)

page_body = Table(
    "page_body",
    metadata,
    reference("page_id", "page", primary_key=True),
    Column("company_id", Id, nullable=False),
    Column("address_key", BigInteger, nullable=False),
    Column("at", Instant, nullable=False),
    Column("charset", Text),
    Column("deflated", LargeBinary, nullable=False),
    Column("is_difference", Boolean),  # from the shop's base page
    UniqueConstraint("address_key", "company_id"),
    Index(None, "company_id"),
)

base_page = Table(
    "base_page",
    metadata,
    reference("company_id", "company", primary_key=True),
    Column("compressed", LargeBinary, nullable=False),
)

offer = Table(
    "offer",
    metadata,
    Column("id", Id, primary_key=True, autoincrement=False),
    reference("company_id", "company"),
    *_terms(),
    Column("gone", Boolean, nullable=False, server_default=false()),
    Column("flag", Text),
    Column("rating", Double),
    Column("review_count", Integer),
    Column("confidence", Double),
    Column("first_seen", Instant),
    Column("last_seen", Instant),
    Column("page_id", Id),
    Column("revision", BigInteger, nullable=False, server_default="0", index=True),
    *(Column(name, Text) for name in DESCRIPTORS),
    Column("memory", Text),  # the `history.state.State` at the checkpoint
    Column("checkpoint", Instant),
    Index(None, "company_id", "gone"),
    Index(None, "currency", "availability", "company_id", "gone", "price"),  # answers counts of all offers by itself
    Index(None, "company_id", "flag", sqlite_where=text("flag IS NOT NULL"), postgresql_where=text("flag IS NOT NULL")),
)

observation = Table(
    "observation",
    metadata,
    reference("page_id", "page", primary_key=True),
    Column("position", Integer, primary_key=True, autoincrement=False),
    reference("offer_id", "offer"),
    Column("company_id", Id, nullable=False),
    Column("date_id", Integer),
    Column("card_id", Id),
    Column("at", Instant, nullable=False),
    *_terms(),
    Column("rating", Double),
    Column("review_count", Integer),
    Column("confidence", Double),
    Column("method_key", BigInteger),
    Column("former_reader", Text),
    Column("marks", Integer),  # see `history.observations`
    Index(None, "offer_id", "at"),
    sqlite_with_rowid=False,
)

period = Table(
    "period",
    metadata,
    reference("offer_id", "offer", primary_key=True),
    Column("valid_from", Instant, primary_key=True),
    Column("valid_to", Instant),
    *_terms(),
    Column("flag", Text),
    sqlite_with_rowid=False,
)

change = Table(
    "change",
    metadata,
    Column("id", Id, primary_key=True),
    reference("offer_id", "offer"),
    Column("company_id", Id, nullable=False),
    Column("at", Instant, nullable=False, index=True),
    Column("kind", Text, nullable=False),
    Column("previous_price", Money),
    Column("price", Money),
    Column("currency", Text),
    Column("previous_availability", Text),
    Column("availability", Text),
    UniqueConstraint("offer_id", "at", "kind"),
    Index(None, "kind", "at"),
    Index(None, "company_id", "at"),
    sqlite_autoincrement=True,
)

anomaly = Table(
    "anomaly",
    metadata,
    reference("offer_id", "offer", primary_key=True),
    Column("at", Instant, primary_key=True),
    Column("company_id", Id, nullable=False),
    Column("flag", Text, nullable=False),
    Column("previous_price", Money),
    Column("previous_currency", Text),
    Column("price", Money),
    Column("currency", Text),
    Index(None, "company_id", "at"),
)

variant = Table(
    "variant",
    metadata,
    reference("offer_id", "offer", primary_key=True),
    Column("position", Integer, primary_key=True, autoincrement=False),
    Column("title", Text),
    Column("price", Money),
    *(Column(name, Text) for name in ("currency", "sku", "gtin", "url", "availability")),
)

specification = Table(
    "specification",
    metadata,
    reference("offer_id", "offer", primary_key=True),
    Column("position", Integer, primary_key=True, autoincrement=False),
    Column("name", Text, nullable=False),
    Column("value", Text, nullable=False),
)

review = Table(
    "review",
    metadata,
    reference("offer_id", "offer", primary_key=True, follow=True),
    Column("key", BigInteger, primary_key=True, autoincrement=False),
    Column("text", Text, nullable=False),
    Column("rating", Double),
    Column("author", Text),
    Column("date", Text),
)
