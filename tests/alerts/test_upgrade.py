"""Watches that version 0.1.0 stored."""

import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from alembic import command
from alembic.config import Config

from tests.support.web import product
from webominer import Warehouse
from webominer.warehouse import engines, migrations

THEN = f"{datetime.now(UTC) - timedelta(days=2):%Y-%m-%d %H:%M:%S}"


@pytest.fixture(params=["sqlite", "postgres"])
def empty_db(request, tmp_path):
    if request.param == "sqlite":
        return str(tmp_path / "old.db")
    return request.getfixturevalue("postgres_server").new_database("template0")


def test_old_watches_keep_their_shops_products_addresses_and_waiting_messages(empty_db, receiver):
    address = receiver.address.replace("//", "//me:sesame@")
    searches = [{"shop": ["bol"]}, {"product_id": 1}, {"shop": "closed"}]
    engine = engines.connect(engines.locate(empty_db))
    with engine.begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(Path(migrations.__file__).parent))
        command.upgrade(config, "0007")
        for statement in [
            "INSERT INTO company (name, first_name) VALUES ('Bolt', 'first')",
            "INSERT INTO offer (id, company_id, title, price, currency, last_seen) "
            f"VALUES (1, 1, 'Lamp', 5, 'USD', '{THEN}')",
            "INSERT INTO counter VALUES ('offer', 1)",
            "INSERT INTO watch (name, search, condition, value, created_at) VALUES "
            + ", ".join(f"('w', '{json.dumps(search)}', 'under', '9', '{THEN}')" for search in searches)
            + f", ('w', '{{}}', 'undercuts', 'first', '{THEN}')",
            "INSERT INTO watch_mark VALUES (1, 1, 'under')",
            "INSERT INTO alert (watch_id, offer_id, at, price, currency, event) "
            f"VALUES (1, 1, '{THEN}', 5, 'USD', 'under 9')",
            f"INSERT INTO watch_address (watch_id, address, service) VALUES (1, '{address}', 'json://')",
            f"INSERT INTO unsent_message (address_id, title, body, due_at) VALUES (1, 'Old', 'Text', '{THEN}')",
        ]:
            connection.exec_driver_sql(statement)
    engine.dispose()
    with Warehouse(empty_db) as warehouse:
        assert "sesame" not in repr(warehouse.sql("SELECT * FROM watch_address"))
        warehouse.load_products([product("Stool", "99")], shop="Bolt Outlet")
        rows = warehouse.watches()
        assert [row["search"] for row in rows[:2]] == [{"shop": ["Bolt"]}, {"product_id": 1}]
        assert rows[3]["condition"] == "undercutting Bolt"
        check = warehouse.check_alerts()
        assert (check.events, check.unchecked) == (1, (3,))  # the first watch had told of it already
        assert [message["title"] for message in receiver.messages] == ["Old"]
    assert "://" in empty_db or b"sesame" not in Path(empty_db).read_bytes()
