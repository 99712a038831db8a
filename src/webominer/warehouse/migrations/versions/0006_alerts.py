"""Add watches and their alerts."""

import sqlalchemy as sa
from alembic import op

from webominer.warehouse.schema.columns import Id, Instant, Money, reference

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "watch",
        sa.Column("id", Id, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("search", sa.JSON, nullable=False),
        sa.Column("condition", sa.Text, nullable=False),
        sa.Column("value", sa.Text, nullable=False),
        sa.Column("created_at", Instant, nullable=False),
        sa.Column("checked_at", Instant),
        sa.Column("checks", sa.Integer, nullable=False, server_default="0"),
        sa.Column("problem", sa.Text),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "watch_address",
        sa.Column("id", Id, primary_key=True),
        reference("watch_id", "watch", index=True),
        sa.Column("address", sa.Text, nullable=False),
        sa.Column("service", sa.Text, nullable=False),
    )
    op.create_table(
        "watch_mark",
        reference("watch_id", "watch", primary_key=True),
        reference("offer_id", "offer", primary_key=True, index=True),
        sa.Column("mark", sa.Text, nullable=False),
    )
    op.create_table(
        "alert",
        sa.Column("id", Id, primary_key=True),
        reference("watch_id", "watch", index=True),
        reference("offer_id", "offer", index=True),
        sa.Column("at", Instant, nullable=False),
        sa.Column("price", Money),
        sa.Column("currency", sa.Text),
        sa.Column("event", sa.Text, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "unsent_message",
        sa.Column("id", Id, primary_key=True),
        reference("address_id", "watch_address", index=True),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
        sa.Column("attempts", sa.Integer, nullable=False, server_default="0"),
        sa.Column("due_at", Instant, nullable=False),
        sa.Column("claimed_until", Instant),
        sa.Column("error", sa.Text),
        sqlite_autoincrement=True,
    )
