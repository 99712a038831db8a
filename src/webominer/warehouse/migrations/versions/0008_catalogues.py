"""Add costs, minimum advertised prices, and the options with which a shop's catalogue is read."""

import sqlalchemy as sa
from alembic import op

from webominer.warehouse.schema.columns import Instant, Money, reference

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "own_offer",
        reference("offer_id", "offer", primary_key=True),
        sa.Column("at", Instant, nullable=False),
        sa.Column("cost", Money),
        sa.Column("cost_currency", sa.Text),
        sa.Column("min_advertised_price", Money),
        sa.Column("import_keys", sa.JSON),
    )
    op.create_table(
        "catalogue_options",
        reference("company_id", "company", primary_key=True),
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("options", sa.JSON, nullable=False),
    )
