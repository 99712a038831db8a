"""Add attributes, categories, places, rates and full text."""

import sqlalchemy as sa
from alembic import op

from webominer.warehouse.schema.columns import Id, reference

revision = "0002"
down_revision = "0001"

_FULL_TEXT = {
    "sqlite": [
        "CREATE VIRTUAL TABLE offer_words USING fts5(name, body, tokenize = 'ascii', detail = column, columnsize = 0)",
        """CREATE TRIGGER offer_words_delete AFTER DELETE ON offer_profile
        BEGIN DELETE FROM offer_words WHERE rowid = old.offer_id; END""",
    ],
    "postgresql": [
        """CREATE TABLE offer_words (
            rowid BIGINT PRIMARY KEY REFERENCES offer_profile (offer_id) ON DELETE CASCADE, name TSVECTOR, body TSVECTOR
        )""",
        "CREATE INDEX offer_words_name ON offer_words USING gin (name)",
        "CREATE INDEX offer_words_body ON offer_words USING gin (body)",
    ],
}


def upgrade() -> None:
    op.create_table("brand", sa.Column("key", sa.Text, primary_key=True), sa.Column("name", sa.Text, nullable=False))
    op.create_table(
        "category",
        sa.Column("id", Id, primary_key=True),
        sa.Column("parent_id", Id),
        sa.Column("key", sa.Text, nullable=False, unique=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("path", sa.Text, nullable=False),
        sa.Column("depth", sa.Integer, nullable=False),
    )
    op.create_table(
        "offer_profile",
        reference("offer_id", "offer", primary_key=True),
        sa.Column("brand", sa.Text),
        sa.Column("category_id", Id),
        sa.Column("quantity", sa.Double),
        sa.Column("quantity_unit", sa.Text),
        sa.Column("facets", sa.Text),
    )
    op.create_table(
        "offer_attribute",
        reference("offer_id", "offer", primary_key=True),
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("value", sa.Text, nullable=False),
        sa.Column("number", sa.Double),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_offer_attribute_name_key_number", "offer_attribute", ["name", "key", "number"])
    op.create_table(
        "offer_category",
        reference("offer_id", "offer", primary_key=True),
        sa.Column("category_id", Id, primary_key=True, autoincrement=False),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_offer_category_category_id", "offer_category", ["category_id"])
    op.create_table(
        "category_move",
        sa.Column("id", Id, primary_key=True),
        sa.Column("old_path", sa.Text, nullable=False),
        sa.Column("new_path", sa.Text, nullable=False),
    )
    op.create_table(
        "category_choice", reference("offer_id", "offer", primary_key=True), sa.Column("path", sa.Text, nullable=False)
    )
    op.create_table(
        "shop_location",
        reference("company_id", "company", primary_key=True),
        sa.Column("place", sa.Text, nullable=False),
        sa.Column("latitude", sa.Double, nullable=False),
        sa.Column("longitude", sa.Double, nullable=False),
        sa.Column("set_by_user", sa.Boolean, nullable=False),
    )
    op.create_table(
        "exchange_rate",
        sa.Column("source", sa.Text, primary_key=True),
        sa.Column("base", sa.Text, primary_key=True),
        sa.Column("quote", sa.Text, primary_key=True),
        sa.Column("day", sa.Date, primary_key=True),
        sa.Column("rate", sa.Double, nullable=False),
        sqlite_with_rowid=False,
    )
    for statement in _FULL_TEXT[op.get_bind().dialect.name]:
        op.execute(statement)
