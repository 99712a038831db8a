import subprocess
import sys
from datetime import UTC, datetime
from decimal import Decimal

import pytest

from tests.questions.shops import look, product
from tests.support.listings import day, facts, snapshot
from webominer import LimitError, WebominerError

WRITES = [
    "DELETE FROM offer",
    "/* a note */ UPDATE offer SET price = 0",
    "SELECT 1; DELETE FROM offer",
    "SELECT 1; COMMIT; DELETE FROM offer",
    "WITH gone AS (DELETE FROM offer RETURNING id) SELECT * FROM gone",
    "WITH one AS (SELECT 1) DELETE FROM offer",
    "EXPLAIN ANALYZE DELETE FROM offer",
    "EXPLAIN SELECT 1; COMMIT; DELETE FROM offer",
    "SELECT * INTO copied FROM offer",
    "DROP VIEW product",
    "CREATE TEMP TABLE scratch (a int)",
    "PRAGMA journal_mode = DELETE",
    "PRAGMA query_only = OFF",
    "ATTACH '{file}' AS other",
    "VACUUM INTO '{file}'",
    "COPY offer TO '{file}'",
    "SELECT set_config('statement_timeout', '0', false)",
    "SELECT pg_advisory_lock(1)",
]


def test_nothing_can_be_written(warehouse, tmp_path):
    warehouse.load(snapshot(1))
    before = facts(warehouse), warehouse.tables()
    for statement in WRITES:
        with pytest.raises(WebominerError):
            warehouse.sql(statement.format(file=tmp_path / "out"))
    assert ((facts(warehouse), warehouse.tables()), list(tmp_path.iterdir())) == (before, [])


def test_both_engines_give_the_same_values(warehouse):
    warehouse.load(snapshot(1))
    query = "-- cap\nSELECT price, price, last_seen, price_is_from FROM product WHERE url LIKE '%cap' AND price < :p;"
    (row,) = warehouse.sql(query, {"p": Decimal(10)})
    assert repr(row) == repr(
        {"price": Decimal("9.50"), "price_2": Decimal("9.50"), "last_seen": day(1), "price_is_from": False}
    )
    assert warehouse.sql("SELECT '10:30 50%' AS said, 0.1 + 0.2 AS sum") == [{"said": "10:30 50%", "sum": 0.3}]


def test_a_colon_in_a_string_or_a_comment_is_no_parameter(warehouse):
    query = """SELECT 'a :b 5%' AS "c :d", 'it''s :e' AS f, :g AS g /* :h */ -- :i"""
    assert warehouse.sql(query, {"g": "x"}) == [{"c :d": "a :b 5%", "f": "it's :e", "g": "x"}]


def test_computed_values_have_one_type_on_both_engines(warehouse):
    look(warehouse, "north", product("Kettle", "59", review_count=1), product("Lamp", "10", review_count=2))
    expected = {
        "min(price)": Decimal("10.00"),
        "avg(price)": Decimal("34.50"),
        "max(p.price / 2)": Decimal("29.50"),
        "sum(price) / count(*)": Decimal("34.50"),
        "round(sum(price * 1.19), 2)": Decimal("82.11"),
        "max(coalesce(old_price, price + 1))": Decimal("60.00"),
        "(SELECT max(dear) FROM (SELECT price * 2 AS dear FROM product) t)": Decimal("118.00"),
        "max(price) / min(price)": 5.9,
        "count(price)": 2,
        "sum(CASE WHEN price > 20 THEN 1 ELSE 0 END)": 1,
        "avg(review_count)": 1.5,
        "sum(offer_id)": 3,
        "max(price) > 20": True,
        "max(last_seen)": datetime(2025, 3, 3, tzinfo=UTC),
    }
    [row] = warehouse.sql(f"SELECT {', '.join(expected)} FROM product p")
    assert list(map(repr, row.values())) == list(map(repr, expected.values()))
    assert "1.0" not in str(list(row))
    [row] = warehouse.sql("SELECT *, low / 2 AS half FROM offer_statistics WHERE title = 'Kettle'")
    assert repr([row["mean"], row["days_listed"], row["half"]]) == "[Decimal('59.00'), 1.0, Decimal('29.50')]"


def test_the_command_prints_rows_before_the_query_ends(db):
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n"
    command = [sys.executable, "-m", "webominer", "sql", endless, "--db", db, "--format", "csv", "--timeout", "30"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert [process.stdout.readline() for _ in range(2)] == [b"i\n", b"1\n"]
    assert process.returncode == 0


def test_limits_on_rows_and_time(warehouse):
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT {} FROM n"
    rows = warehouse.sql(endless.format("i"), limit=2)
    assert (rows, rows.truncated) == ([{"i": 1}, {"i": 2}], True)
    with pytest.raises(LimitError, match="time limit"):
        warehouse.sql(endless.format("count(*)"), timeout=0.05)
    rows = warehouse.sql("SELECT title, price FROM product", limit=2)
    assert (rows, rows.columns, rows.truncated) == ([], ["title", "price"], False)
