"""Change no table. The views are made anew, so that a price without tax does not compete in them."""

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    pass
