from decimal import Decimal

import pytest

from tests.support.listings import day, facts, snapshot
from webominer import WebominerError
from webominer.errors import LimitError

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
    assert warehouse.sql("SELECT '10:30 50%' AS said, 0.1 + 0.2 AS sum")[0] in [
        {"said": "10:30 50%", "sum": total} for total in (0.3, Decimal("0.3"))
    ]


def test_limits_on_rows_and_time(warehouse):
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT {} FROM n"
    rows = warehouse.sql(endless.format("i"), limit=2)
    assert (rows, rows.truncated) == ([{"i": 1}, {"i": 2}], True)
    with pytest.raises(LimitError, match="time limit"):
        warehouse.sql(endless.format("count(*)"), timeout=0.05)
    rows = warehouse.sql("SELECT title, price FROM product", limit=2)
    assert (rows, rows.columns, rows.truncated) == ([], ["title", "price"], False)
