"""Add links between offers."""

import sqlalchemy as sa
from alembic import op

from webominer.warehouse.schema.columns import Id, Instant

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "offer_match",
        _offer_key("offer_id"),
        sa.Column("product_id", Id, nullable=False),
        sa.Column("score", sa.Double()),
        sa.Column("reason", sa.Text()),
        sa.Column("matched_to", Id),
        sa.Column("fingerprint", sa.BigInteger()),
    )
    op.create_table(
        "match_pair",
        _offer_key("left_id"),
        _offer_key("right_id"),
        sa.Column("score", sa.Double(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
    )
    op.create_table(
        "match_decision",
        _offer_key("left_id"),
        _offer_key("right_id"),
        sa.Column("same", sa.Boolean(), nullable=False),
        sa.Column("decided_at", Instant(), nullable=False),
    )
    op.create_index("ix_offer_match_product_id", "offer_match", ["product_id"])
    op.create_index("ix_match_pair_right_id", "match_pair", ["right_id"])
    op.create_index("ix_match_pair_score", "match_pair", ["score"])
    op.create_index("ix_match_decision_right_id", "match_decision", ["right_id"])


def _offer_key(name: str) -> sa.Column[int]:
    return sa.Column(name, Id, sa.ForeignKey("offer.id", ondelete="CASCADE"), primary_key=True, autoincrement=False)
