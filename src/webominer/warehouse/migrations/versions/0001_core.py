"""Add the star schema, the evidence for offers' identity, and the other tuple types."""

import sqlalchemy as sa
from alembic import op

from webominer.warehouse.schema.columns import Id, Instant, Money

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "calendar",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("date", sa.Date(), nullable=False),
        sa.Column("year", sa.Integer(), nullable=False),
        sa.Column("quarter", sa.Integer(), nullable=False),
        sa.Column("month", sa.Integer(), nullable=False),
        sa.Column("day", sa.Integer(), nullable=False),
        sa.Column("week", sa.Integer(), nullable=False),
        sa.Column("weekday", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "company",
        sa.Column("id", Id, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("first_name", sa.Text()),
        sa.Column("host", sa.Text()),
        sa.Column("corrections", sa.Text()),
        sa.Column("wrapper", sa.JSON(none_as_null=True)),
        sa.Column("next_wrapper", sa.JSON(none_as_null=True)),
        sa.Column("wrapper_rank", sa.Text()),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("name"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "counter",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "list_type",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "setting",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("value", sa.Text()),
        sa.PrimaryKeyConstraint("key"),
    )
    op.create_table(
        "block",
        sa.Column("id", Id, autoincrement=False, nullable=False),
        sa.Column("company_id", Id, autoincrement=False, nullable=False),
        sa.Column("key", sa.BigInteger(), nullable=False),
        sa.Column("type", sa.Text(), nullable=False),
        sa.Column("zone", sa.Text()),
        sa.Column("caption", sa.Text()),
        sa.ForeignKeyConstraint(["company_id"], ["company.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("company_id", "key"),
    )
    op.create_table(
        "look",
        sa.Column("company_id", Id, autoincrement=False, nullable=False),
        sa.Column("listing_key", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("started", Instant(), nullable=False),
        sa.Column("ended", Instant(), nullable=False),
        sa.Column("url", sa.Text()),
        sa.ForeignKeyConstraint(["company_id"], ["company.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("company_id", "listing_key", "started"),
    )
    op.create_index("ix_look_company_id_ended", "look", ["company_id", "ended"])
    op.create_table(
        "offer",
        sa.Column("id", Id, autoincrement=False, nullable=False),
        sa.Column("company_id", Id, autoincrement=False, nullable=False),
        sa.Column("price", Money()),
        sa.Column("currency", sa.Text()),
        sa.Column("old_price", Money()),
        sa.Column("price_is_from", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("unit_price", Money()),
        sa.Column("unit", sa.Text()),
        sa.Column("shipping", Money()),
        sa.Column("availability", sa.Text()),
        sa.Column("gone", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("flag", sa.Text()),
        sa.Column("rating", sa.Double()),
        sa.Column("review_count", sa.Integer()),
        sa.Column("confidence", sa.Double()),
        sa.Column("first_seen", Instant()),
        sa.Column("last_seen", Instant()),
        sa.Column("page_id", Id),
        sa.Column("revision", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("title", sa.Text()),
        sa.Column("url", sa.Text()),
        sa.Column("image", sa.Text()),
        sa.Column("brand", sa.Text()),
        sa.Column("sku", sa.Text()),
        sa.Column("mpn", sa.Text()),
        sa.Column("gtin", sa.Text()),
        sa.Column("description", sa.Text()),
        sa.Column("seller", sa.Text()),
        sa.Column("condition", sa.Text()),
        sa.Column("memory", sa.Text()),
        sa.ForeignKeyConstraint(["company_id"], ["company.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_offer_company_id_gone", "offer", ["company_id", "gone"])
    op.create_index("ix_offer_revision", "offer", ["revision"])
    op.create_table(
        "page",
        sa.Column("id", Id, nullable=False),
        sa.Column("company_id", Id, autoincrement=False, nullable=False),
        sa.Column("at", Instant(), nullable=False),
        sa.Column("url", sa.Text()),
        sa.Column("source", sa.Text()),
        sa.Column("digest", sa.Text()),
        sa.Column("kind", sa.Text()),
        sa.Column("title", sa.Text()),
        sa.Column("language", sa.Text()),
        sa.Column("products", sa.Integer(), server_default="0", nullable=False),
        sa.Column("stated_total", sa.Integer()),
        sa.Column("failure", sa.Text()),
        sa.Column("drifted", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("warnings", sa.JSON(none_as_null=True)),
        sa.Column("next_url", sa.Text()),
        sa.Column("address_key", sa.BigInteger()),
        sa.Column("next_key", sa.BigInteger()),
        sa.Column("listing_key", sa.BigInteger()),
        sa.Column("is_first", sa.Boolean(), server_default=sa.true(), nullable=False),
        sa.ForeignKeyConstraint(["company_id"], ["company.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_page_company_id_at", "page", ["company_id", "at"])
    op.create_index("ix_page_digest_at", "page", ["digest", "at"])
    op.create_index("ix_page_next_key", "page", ["next_key"])
    op.create_table(
        "anomaly",
        sa.Column("offer_id", Id, autoincrement=False, nullable=False),
        sa.Column("at", Instant(), nullable=False),
        sa.Column("company_id", Id, nullable=False),
        sa.Column("flag", sa.Text(), nullable=False),
        sa.Column("previous_price", Money()),
        sa.Column("previous_currency", sa.Text()),
        sa.Column("price", Money()),
        sa.Column("currency", sa.Text()),
        sa.ForeignKeyConstraint(["offer_id"], ["offer.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("offer_id", "at"),
    )
    op.create_index("ix_anomaly_company_id_at", "anomaly", ["company_id", "at"])
    op.create_table(
        "card",
        sa.Column("id", Id, autoincrement=False, nullable=False),
        sa.Column("offer_id", Id, autoincrement=False, nullable=False),
        sa.Column("company_id", Id, nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("listing_key", sa.BigInteger()),
        sa.Column("url_key", sa.BigInteger()),
        sa.Column("sku_key", sa.BigInteger()),
        sa.Column("title_key", sa.BigInteger()),
        sa.Column("slug_key", sa.BigInteger()),
        sa.Column("rest_key", sa.BigInteger(), nullable=False),
        sa.Column("crowded", sa.Integer(), nullable=False),
        sa.Column("first_seen", Instant(), nullable=False),
        sa.Column("first_page_key", sa.BigInteger(), nullable=False),
        sa.Column("last_seen", Instant(), nullable=False),
        sa.Column("last_page_key", sa.BigInteger(), nullable=False),
        sa.Column("page_id", Id, nullable=False),
        sa.Column("description", sa.Text(), nullable=False),
        sa.Column("details", sa.Text()),
        sa.ForeignKeyConstraint(["offer_id"], ["offer.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_card_listing_key", "card", ["listing_key"])
    op.create_index("ix_card_offer_id", "card", ["offer_id"])
    op.create_index("ix_card_sku_key", "card", ["sku_key"])
    op.create_index("ix_card_title_key", "card", ["title_key"])
    op.create_index("ix_card_url_key", "card", ["url_key"])
    op.create_table(
        "change",
        sa.Column("id", Id, nullable=False),
        sa.Column("offer_id", Id, autoincrement=False, nullable=False),
        sa.Column("company_id", Id, nullable=False),
        sa.Column("at", Instant(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("previous_price", Money()),
        sa.Column("price", Money()),
        sa.Column("currency", sa.Text()),
        sa.Column("previous_availability", sa.Text()),
        sa.Column("availability", sa.Text()),
        sa.ForeignKeyConstraint(["offer_id"], ["offer.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("offer_id", "at", "kind"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_change_at", "change", ["at"])
    op.create_index("ix_change_company_id_at", "change", ["company_id", "at"])
    op.create_index("ix_change_kind_at", "change", ["kind", "at"])
    op.create_table(
        "form",
        sa.Column("block_id", Id, autoincrement=False, nullable=False),
        sa.Column("position", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("company_id", Id, nullable=False),
        sa.Column("action", sa.Text()),
        sa.Column("method", sa.Text()),
        sa.Column("text", sa.Text()),
        sa.ForeignKeyConstraint(["block_id"], ["block.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("block_id", "position"),
    )
    op.create_table(
        "form_field",
        sa.Column("block_id", Id, autoincrement=False, nullable=False),
        sa.Column("position", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("company_id", Id, nullable=False),
        sa.Column("name", sa.Text()),
        sa.Column("type", sa.Text()),
        sa.Column("label", sa.Text()),
        sa.Column("options", sa.JSON()),
        sa.ForeignKeyConstraint(["block_id"], ["block.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("block_id", "position"),
    )
    op.create_table(
        "list",
        sa.Column("block_id", Id, autoincrement=False, nullable=False),
        sa.Column("position", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("company_id", Id, nullable=False),
        sa.Column("list_type_id", sa.Integer()),
        sa.Column("title", sa.Text()),
        sa.Column("url", sa.Text()),
        sa.Column("count", sa.Integer()),
        sa.ForeignKeyConstraint(["block_id"], ["block.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("block_id", "position"),
    )
    op.create_table(
        "noise",
        sa.Column("block_id", Id, autoincrement=False, nullable=False),
        sa.Column("position", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("company_id", Id, nullable=False),
        sa.Column("url", sa.Text()),
        sa.Column("image", sa.Text()),
        sa.Column("caption", sa.Text()),
        sa.ForeignKeyConstraint(["block_id"], ["block.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("block_id", "position"),
    )
    op.create_table(
        "observation",
        sa.Column("page_id", Id, autoincrement=False, nullable=False),
        sa.Column("position", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("offer_id", Id, autoincrement=False, nullable=False),
        sa.Column("company_id", Id, nullable=False),
        sa.Column("date_id", sa.Integer()),
        sa.Column("card_id", Id),
        sa.Column("at", Instant(), nullable=False),
        sa.Column("price", Money()),
        sa.Column("currency", sa.Text()),
        sa.Column("old_price", Money()),
        sa.Column("price_is_from", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("unit_price", Money()),
        sa.Column("unit", sa.Text()),
        sa.Column("shipping", Money()),
        sa.Column("availability", sa.Text()),
        sa.Column("rating", sa.Double()),
        sa.Column("review_count", sa.Integer()),
        sa.Column("confidence", sa.Double()),
        sa.ForeignKeyConstraint(["offer_id"], ["offer.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["page_id"], ["page.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("page_id", "position"),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_observation_offer_id_at", "observation", ["offer_id", "at"])
    op.create_table(
        "page_block",
        sa.Column("page_id", Id, autoincrement=False, nullable=False),
        sa.Column("position", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("block_id", Id, nullable=False),
        sa.ForeignKeyConstraint(["page_id"], ["page.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("page_id", "position"),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_page_block_block_id", "page_block", ["block_id"])
    op.create_table(
        "page_body",
        sa.Column("page_id", Id, autoincrement=False, nullable=False),
        sa.Column("company_id", Id, nullable=False),
        sa.Column("address_key", sa.BigInteger(), nullable=False),
        sa.Column("at", Instant(), nullable=False),
        sa.Column("charset", sa.Text()),
        sa.Column("deflated", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["page_id"], ["page.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("page_id"),
        sa.UniqueConstraint("address_key", "company_id"),
    )
    op.create_table(
        "period",
        sa.Column("offer_id", Id, autoincrement=False, nullable=False),
        sa.Column("valid_from", Instant(), nullable=False),
        sa.Column("valid_to", Instant()),
        sa.Column("price", Money()),
        sa.Column("currency", sa.Text()),
        sa.Column("old_price", Money()),
        sa.Column("price_is_from", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("unit_price", Money()),
        sa.Column("unit", sa.Text()),
        sa.Column("shipping", Money()),
        sa.Column("availability", sa.Text()),
        sa.Column("flag", sa.Text()),
        sa.ForeignKeyConstraint(["offer_id"], ["offer.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("offer_id", "valid_from"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "review",
        sa.Column("offer_id", Id, autoincrement=False, nullable=False),
        sa.Column("key", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("rating", sa.Double()),
        sa.Column("author", sa.Text()),
        sa.Column("date", sa.Text()),
        sa.ForeignKeyConstraint(["offer_id"], ["offer.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("offer_id", "key"),
    )
    op.create_table(
        "singleton",
        sa.Column("block_id", Id, autoincrement=False, nullable=False),
        sa.Column("position", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("company_id", Id, nullable=False),
        sa.Column("url", sa.Text()),
        sa.Column("image", sa.Text()),
        sa.Column("caption", sa.Text()),
        sa.ForeignKeyConstraint(["block_id"], ["block.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("block_id", "position"),
    )
    op.create_table(
        "specification",
        sa.Column("offer_id", Id, autoincrement=False, nullable=False),
        sa.Column("position", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["offer_id"], ["offer.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("offer_id", "position"),
    )
    op.create_table(
        "structure",
        sa.Column("block_id", Id, autoincrement=False, nullable=False),
        sa.Column("position", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("company_id", Id, nullable=False),
        sa.Column("line", sa.Integer()),
        sa.Column("name", sa.Text()),
        sa.Column("heading", sa.Text()),
        sa.Column("value", sa.Text()),
        sa.ForeignKeyConstraint(["block_id"], ["block.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("block_id", "position"),
    )
    op.create_table(
        "text",
        sa.Column("block_id", Id, autoincrement=False, nullable=False),
        sa.Column("position", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("company_id", Id, nullable=False),
        sa.Column("heading", sa.Text()),
        sa.Column("text", sa.Text()),
        sa.ForeignKeyConstraint(["block_id"], ["block.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("block_id", "position"),
    )
    op.create_table(
        "variant",
        sa.Column("offer_id", Id, autoincrement=False, nullable=False),
        sa.Column("position", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("title", sa.Text()),
        sa.Column("price", Money()),
        sa.Column("currency", sa.Text()),
        sa.Column("sku", sa.Text()),
        sa.Column("gtin", sa.Text()),
        sa.Column("url", sa.Text()),
        sa.Column("availability", sa.Text()),
        sa.ForeignKeyConstraint(["offer_id"], ["offer.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("offer_id", "position"),
    )

    op.execute("INSERT INTO list_type VALUES (1, 'navigation'), (2, 'breadcrumb'), (3, 'pagination'), (4, 'facet')")
    op.execute(
        """CREATE VIEW product AS
        SELECT o.id AS offer_id, o.company_id, c.name AS shop, o.title, o.price, o.currency, o.old_price,
            o.price_is_from, o.unit_price, o.unit, o.url, o.image, o.brand, o.sku, o.mpn, o.gtin, o.description,
            o.rating, o.review_count, o.shipping, o.seller, o.condition, o.availability, o.confidence, o.flag,
            o.first_seen, o.last_seen, o.page_id
        FROM offer o JOIN company c ON c.id = o.company_id
        WHERE NOT o.gone"""
    )
