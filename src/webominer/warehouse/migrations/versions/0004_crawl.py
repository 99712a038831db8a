"""Add crawls and their frontiers."""

import sqlalchemy as sa
from alembic import op

from webominer.warehouse.schema.columns import Id, Instant

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    counts = ("pages", "requests", "products", "changes", "failures", "dead_links")
    op.create_table(
        "crawl_target",
        sa.Column("id", Id, primary_key=True),
        sa.Column("company_id", Id, sa.ForeignKey("company.id", ondelete="CASCADE"), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("options", sa.JSON(), nullable=False),
        sa.Column("scope", sa.Text()),
        sa.Column("landed_url", sa.Text()),
        sa.Column("public", sa.Boolean()),
        sa.Column("edition", sa.Text()),
        sa.Column("misses", sa.Integer(), nullable=False),
        sa.Column("started_at", Instant(), nullable=False),
        sa.Column("active_at", Instant(), nullable=False),
        sa.Column("finished_at", Instant()),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("message", sa.Text()),
        sa.Column("warnings", sa.JSON(), nullable=False),
        *(sa.Column(name, sa.Integer(), nullable=False) for name in counts),
        sa.Column("mirror_file", sa.Text()),
        sa.Column("mirror_size", sa.BigInteger(), nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_crawl_target_company_id", "crawl_target", ["company_id"])
    op.create_table(
        "crawl_page",
        *_address_key(),
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("url", "role", "state", "family", "parent_family")),
        *(sa.Column(name, sa.Integer(), nullable=False) for name in ("number", "barren", "position")),
        *(sa.Column(name, sa.BigInteger()) for name in ("listing", "next_key", "page_id", "stated_total")),
        sa.Column("products", sa.LargeBinary(), nullable=False),
        sa.Column("is_listing", sa.Boolean(), nullable=False),
        sa.Column("outcome", sa.Text()),
        sa.Column("reason", sa.Text()),
        sa.Column("at", Instant()),
    )
    op.create_table(
        "crawl_copy",
        *_address_key(),
        sa.Column("file", sa.Text(), nullable=False),
        sa.Column("start", sa.BigInteger(), nullable=False),
    )


def _address_key() -> list[sa.Column[int]]:
    target = sa.ForeignKey("crawl_target.id", ondelete="CASCADE")
    return [
        sa.Column("target_id", Id, target, primary_key=True, autoincrement=False),
        sa.Column("key", sa.BigInteger(), primary_key=True, autoincrement=False),
    ]
