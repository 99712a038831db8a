"""Add audits, SKU links and the offers that each address has shown, and move crawls' secrets out of the warehouse."""

import json

import sqlalchemy as sa
from alembic import op

from webominer.warehouse.schema.columns import Id, Instant, reference
from webominer.warehouse.secrets import SecretStore

revision = "0010"
down_revision = "0009"

_PUBLIC_HEADERS = ("accept", "accept-language", "from", "user-agent", "dnt", "cache-control")


def upgrade() -> None:
    _move_secrets()
    op.drop_column("crawl_target", "misses")
    op.drop_column("crawl_page", "stated_total")
    op.add_column("crawl_target", sa.Column("links", sa.JSON))
    op.add_column("crawl_target", sa.Column("kept_pages", sa.Integer, nullable=False, server_default="0"))
    op.create_table(
        "crawl_offer",
        reference("target_id", "crawl_target", primary_key=True),
        reference("offer_id", "offer", primary_key=True, index=True),
        sa.Column("listing", sa.BigInteger, nullable=False),
        sa.Column("asked_at", Instant),
        sa.Column("absence", sa.Text),
    )
    op.create_table(
        "audit",
        sa.Column("id", Id, primary_key=True),
        reference("company_id", "company", index=True),
        sa.Column("at", Instant, nullable=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("template", "verdict", "url")),
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("cards", "checked", "agreed", "corrected")),
        *(sa.Column(name, sa.Text) for name in ("slot", "note")),
        sa.Column("checks", sa.JSON, nullable=False),
        sqlite_autoincrement=True,
    )


def _move_secrets() -> None:
    connection = op.get_bind()
    target = sa.table("crawl_target", sa.column("id"), sa.column("url"), sa.column("options", sa.JSON))
    for target_id, url, options in connection.execute(sa.select(target)).all():
        public = {name: text for name, text in options.get("headers", {}).items() if name.lower() in _PUBLIC_HEADERS}
        headers = {name: text for name, text in options.get("headers", {}).items() if name not in public}
        cookies, proxy = options.get("cookies", {}), options.get("proxy")
        has_login = "@" in (proxy or "")
        if names := [*map(str.lower, headers), *(f"cookie {name}" for name in cookies), *["proxy"] * has_login]:
            private = {"url": url, "headers": headers, "cookies": cookies, "proxy": proxy if has_login else None}
            options |= {
                "headers": public,
                "cookies": {},
                "proxy": None if has_login else proxy,
                "withheld": sorted({*names, *options.get("withheld", ())}),
                "secret": SecretStore(connection).put(json.dumps(private)),
            }
            connection.execute(target.update().where(target.c.id == target_id).values(options=options))
    if connection.dialect.name == "postgresql":
        # This rewrites the table, so that no old row stays in its files.
        op.execute("ALTER TABLE crawl_target ALTER options TYPE json USING options::text::json")
