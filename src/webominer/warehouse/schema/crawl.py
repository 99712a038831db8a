"""The tables of crawls and their frontiers."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Integer, LargeBinary, Table, Text

from webominer.warehouse.schema.columns import Id, Instant, metadata, reference

COUNTS = ("pages", "requests", "products", "changes", "failures", "dead_links", "kept_pages")

crawl_target = Table(
    "crawl_target",
    metadata,
    Column("id", Id, primary_key=True),
    reference("company_id", "company", index=True),
    Column("url", Text, nullable=False),
    Column("options", JSON, nullable=False),  # with no secrets: see `crawl.stored_options`
    Column("scope", Text),  # shop, category, product or feed; settled by the first answer
    Column("landed_url", Text),
    Column("public", Boolean),
    Column("edition", Text),
    Column("links", JSON(none_as_null=True)),
    # The rest describes the latest crawl.
    Column("started_at", Instant, nullable=False),
    Column("active_at", Instant, nullable=False),
    Column("finished_at", Instant),
    Column("status", Text, nullable=False),
    Column("message", Text),
    Column("warnings", JSON, nullable=False),
    *(Column(name, Integer, nullable=False) for name in COUNTS),
    Column("mirror_file", Text),
    Column("mirror_size", BigInteger, nullable=False),
    sqlite_autoincrement=True,
)

# The frontier of the latest crawl, with what became of each address. `crawl.entries.Entry` explains the columns.
crawl_page = Table(
    "crawl_page",
    metadata,
    reference("target_id", "crawl_target", primary_key=True),
    Column("key", BigInteger, primary_key=True, autoincrement=False),
    *(Column(name, Text, nullable=False) for name in ("url", "role", "state", "family", "parent_family")),
    *(Column(name, Integer, nullable=False) for name in ("number", "barren", "position")),
    *(Column(name, BigInteger) for name in ("listing", "next_key", "page_id")),
    Column("products", LargeBinary, nullable=False),
    Column("is_listing", Boolean, nullable=False),
    Column("outcome", Text),
    Column("reason", Text),
    Column("at", Instant),
)

# Where the mirror holds the latest copy of an address, for conditional requests.
crawl_copy = Table(
    "crawl_copy",
    metadata,
    reference("target_id", "crawl_target", primary_key=True),
    Column("key", BigInteger, primary_key=True, autoincrement=False),
    Column("file", Text, nullable=False),
    Column("start", BigInteger, nullable=False),
)

# The offers that crawls of an address have seen, and what their own pages said when they were last asked.
crawl_offer = Table(
    "crawl_offer",
    metadata,
    reference("target_id", "crawl_target", primary_key=True),
    reference("offer_id", "offer", primary_key=True, index=True, follow=True),
    Column("listing", BigInteger, nullable=False),  # the key of a listing's first page
    Column("asked_at", Instant),
    Column("absence", Text),
)

# One row for each time that a template was audited.
audit = Table(
    "audit",
    metadata,
    Column("id", Id, primary_key=True),
    reference("company_id", "company", index=True),
    Column("at", Instant, nullable=False),
    *(Column(name, Text, nullable=False) for name in ("template", "verdict", "url")),
    *(Column(name, Integer, nullable=False) for name in ("cards", "checked", "agreed", "corrected")),
    *(Column(name, Text) for name in ("slot", "note")),
    Column("checks", JSON, nullable=False),
    sqlite_autoincrement=True,
)
