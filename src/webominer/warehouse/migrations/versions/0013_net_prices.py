"""Index the offers' prices. The views are made anew, so that a price without tax does not compete in them."""

from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.create_index(None, "offer", ["currency", "availability", "company_id", "gone", "price"])
