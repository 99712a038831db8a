"""How observations were read, and what audits found of that."""

from sqlalchemy import BigInteger, Boolean, Column, Integer, Table, Text

from webominer.warehouse.schema.columns import Instant, metadata, reference

# `history.methods.Method` explains the columns.
reading_method = Table(
    "reading_method",
    metadata,
    reference("company_id", "company", primary_key=True),
    Column("key", BigInteger, primary_key=True, autoincrement=False),
    *(Column(name, Integer, nullable=False) for name in ("version", "amounts")),
    *(Column(name, Text, nullable=False) for name in ("rules", "source", "template", "text_slots")),
    *(Column(name, Text) for name in ("price_slot", "stock_slot")),
    Column("is_net", Boolean, nullable=False),
)

template_audit = Table(
    "template_audit",
    metadata,
    reference("company_id", "company", primary_key=True),
    Column("template", Text, primary_key=True),
    Column("verdict", Text, nullable=False),  # verified or failed
    Column("price_slot", Text),  # the one that was verified; null for all
    Column("since", Instant, nullable=False),
)
