"""Add what matching has learned about each word."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.create_table(
        "match_word",
        sa.Column("word", sa.Text, primary_key=True),
        sa.Column("counts", sa.Text, nullable=False),
        sa.Column("offers", sa.Text, nullable=False),
    )
