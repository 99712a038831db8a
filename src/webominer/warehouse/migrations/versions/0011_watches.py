"""Let watches read the changes and name shops by id, and move their addresses to the secrets store."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from webominer.warehouse.schema.columns import Id, Instant, Money, reference
from webominer.warehouse.secrets import SecretStore

revision = "0011"
down_revision = "0010"

_WATCH = sa.table("watch", sa.column("id"), sa.column("search", sa.JSON), sa.column("condition"), sa.column("value"))


def upgrade() -> None:
    op.add_column("watch", sa.Column("currency", sa.Text))
    op.add_column("watch", sa.Column("paused", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("watch", sa.Column("started_at", Instant))
    op.add_column("watch", sa.Column("after_change_id", Id, nullable=False, server_default="0"))
    op.execute(
        """UPDATE watch SET started_at = created_at,
        after_change_id = COALESCE((SELECT MAX(id) FROM change WHERE at <= watch.created_at), 0)"""
    )
    added: dict[str, Any] = {
        "changed_at": Instant(),
        "change_kind": sa.Text(),
        "previous_price": Money(),
        "own_sku": sa.Text(),
    }
    for name, kind in (added | {"check_number": sa.Integer()}).items():
        op.add_column("alert", sa.Column(name, kind))
    with op.batch_alter_table("unsent_message", table_kwargs={"sqlite_autoincrement": True}) as message:
        message.add_column(sa.Column("check_number", sa.Integer))
        message.alter_column("title", nullable=True)
        message.alter_column("body", nullable=True)
    op.create_table(
        "watch_offer",
        reference("watch_id", "watch", primary_key=True),
        reference("offer_id", "offer", primary_key=True, index=True),
        sa.Column("is_chosen", sa.Boolean, nullable=False),
    )
    _replace_marks()
    _refer_by_id(op.get_bind())
    _hide_addresses(op.get_bind())


def _replace_marks() -> None:
    op.execute(
        """CREATE TEMPORARY TABLE old_mark AS
        SELECT m.watch_id, m.offer_id, m.mark IN ('under', 'below') AS is_told, COALESCE(
            (SELECT MAX(at) FROM change c WHERE c.offer_id = m.offer_id AND c.at <= w.checked_at), w.created_at
        ) AS handled_until
        FROM watch_mark m JOIN watch w ON w.id = m.watch_id"""
    )
    op.drop_table("watch_mark")
    op.create_table(
        "watch_mark",
        reference("watch_id", "watch", primary_key=True),
        reference("offer_id", "offer", primary_key=True, index=True),
        sa.Column("handled_until", Instant, nullable=False),
        sa.Column("is_told", sa.Boolean, nullable=False),
    )
    op.execute("INSERT INTO watch_mark SELECT watch_id, offer_id, handled_until, is_told FROM old_mark")
    op.execute("DROP TABLE old_mark")


def _refer_by_id(connection: sa.Connection) -> None:
    shops = connection.execute(sa.text("SELECT id, name, first_name, host FROM company")).all()
    for id, search, condition, value in connection.execute(sa.select(_WATCH)).all():
        if isinstance(names := search.get("shop"), str):
            search["shop"] = _shop_id(shops, names)
        elif names:
            search["shop"] = [_shop_id(shops, name) for name in names]
        value = str(_shop_id(shops, value)) if condition == "undercuts" else value
        connection.execute(_WATCH.update().where(_WATCH.c.id == id).values(search=search, value=value))
        if "product_id" in search:
            members = """INSERT INTO watch_offer SELECT :watch, id, id = :chosen FROM offer
                WHERE id = :chosen OR id IN (
                    SELECT b.offer_id FROM offer_match a JOIN offer_match b ON b.product_id = a.product_id
                    WHERE a.offer_id = :chosen)"""
            connection.execute(sa.text(members), {"watch": id, "chosen": int(search["product_id"])})


def _shop_id(shops: Any, text: str) -> int:
    """The shop that version 0.1.0 took this text to mean, or 0, which no shop has."""
    wanted = text.strip().casefold().removeprefix("www.")
    for found in (
        [shop for shop in shops if shop.name == text],
        [shop for shop in shops if shop.first_name == text],
        [shop for shop in shops if wanted in (shop.name.casefold(), shop.host)],
        [shop for shop in shops if shop.host and f"//{shop.host}" in wanted.replace("//www.", "//")],
        [shop for shop in shops if wanted in shop.name.casefold()],
    ):
        if found:
            return int(found[0].id) if len(found) == 1 else 0
    return 0


def _hide_addresses(connection: sa.Connection) -> None:
    for id, address in connection.execute(sa.text("SELECT id, address FROM watch_address")).all():
        if not address.startswith("env:"):
            hidden = {"id": id, "reference": SecretStore(connection).put(address)}
            connection.execute(sa.text("UPDATE watch_address SET address = :reference WHERE id = :id"), hidden)
    op.execute("UPDATE unsent_message SET error = 'the service did not accept it' WHERE error IS NOT NULL")
    if connection.dialect.name == "postgresql":
        # Rewriting the table also drops its old rows and the planner's samples of them.
        op.execute("ALTER TABLE watch_address ALTER address TYPE text USING address || ''")
