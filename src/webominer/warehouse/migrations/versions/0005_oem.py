"""Add OEM objects."""

import sqlalchemy as sa
from alembic import op

from webominer.warehouse.schema.columns import Id, Instant

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "oem_collection",
        sa.Column("id", Id, primary_key=True),
        sa.Column("name", sa.Text(), nullable=False, unique=True),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("objects", sa.Integer(), nullable=False),
        sa.Column("pages", sa.Integer(), nullable=False),
        sa.Column("stored_at", Instant, nullable=False),
    )
    op.create_table(
        "oem_object",
        sa.Column("collection_id", Id, sa.ForeignKey("oem_collection.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("id", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("type", sa.Text(), nullable=False),
        sa.Column("value", sa.Text()),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "oem_edge",
        sa.Column("collection_id", Id, sa.ForeignKey("oem_collection.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("parent_id", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("position", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("child_id", sa.Integer(), nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "oem_scan",
        sa.Column("id", Id, primary_key=True),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("job", sa.Text(), nullable=False),
        sa.Column("scan", sa.Text(), nullable=False),
    )
