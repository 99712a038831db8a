"""Record how each observation was read, keep shops' other names, and number rows by sequences on PostgreSQL."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from webominer.warehouse.schema.columns import Instant, reference

revision = "0009"
down_revision = "0008"

_ADDED: dict[str, dict[str, Any]] = {
    "observation": {"method_key": sa.BigInteger, "former_reader": sa.Text, "marks": sa.Integer},
    "page": {"reader": sa.Text},
    "page_body": {"is_difference": sa.Boolean},
    "look": {"version": sa.Integer},
    "offer": {"checkpoint": Instant},
    "company": {"spare_parameters": sa.Text},
}


def upgrade() -> None:
    for table, columns in _ADDED.items():
        for name, kind in columns.items():
            op.add_column(table, sa.Column(name, kind))
    op.create_index(None, "page_body", ["company_id"])
    op.create_table(
        "base_page",
        reference("company_id", "company", primary_key=True),
        sa.Column("compressed", sa.LargeBinary, nullable=False),
    )
    flagged = sa.text("flag IS NOT NULL")
    op.create_index(None, "offer", ["company_id", "flag"], sqlite_where=flagged, postgresql_where=flagged)
    op.create_table(
        "reading_method",
        reference("company_id", "company", primary_key=True),
        sa.Column("key", sa.BigInteger, primary_key=True, autoincrement=False),
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("version", "amounts")),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("rules", "source", "template", "text_slots")),
        *(sa.Column(name, sa.Text) for name in ("price_slot", "stock_slot")),
        sa.Column("is_net", sa.Boolean, nullable=False),
    )
    op.create_table(
        "template_audit",
        reference("company_id", "company", primary_key=True),
        sa.Column("template", sa.Text, primary_key=True),
        sa.Column("verdict", sa.Text, nullable=False),
        sa.Column("price_slot", sa.Text),
        sa.Column("since", Instant, nullable=False),
    )
    op.create_table(
        "company_alias",
        sa.Column("alias", sa.Text, primary_key=True),
        reference("company_id", "company", primary_key=True),
        sa.Column("is_host", sa.Boolean, primary_key=True),
    )
    add = "INSERT INTO company_alias (alias, company_id, is_host) SELECT"
    op.execute(f"{add} host, id, TRUE FROM company WHERE host IS NOT NULL")
    op.execute(f"{add} first_name, id, FALSE FROM company WHERE first_name <> name")
    connection = op.get_bind()
    if connection.dialect.name == "postgresql":
        counters: dict[str, int] = dict(connection.exec_driver_sql("SELECT name, value FROM counter").all())
        for name in ("page", "card", "offer", "block", "revision"):
            op.execute(f"CREATE SEQUENCE webominer_{name} START {counters.get(name, 0) + 1}")
