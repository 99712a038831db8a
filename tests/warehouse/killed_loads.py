"""Kills loads at random moments and prints what it saw. A program of its own, so that it can fork safely."""

import json
import os
import random
import shutil
import signal
import sys
import tempfile
import time

from tests.support.listings import facts
from webominer import Warehouse
from webominer.ingest import loader

PART_PAGES = "SELECT id FROM page p WHERE products <> (SELECT count(*) FROM observation WHERE page_id = p.id)"
BARE_OFFERS = "SELECT id FROM offer WHERE title IS NULL OR id NOT IN (SELECT offer_id FROM period)"


def load(db, source):
    loader._BATCH_ROWS = 30
    with Warehouse(db) as warehouse:
        warehouse.load(source, workers=1)


def state(db):
    with Warehouse(db) as warehouse:
        shops = warehouse.sql("SELECT name, CAST(wrapper AS TEXT) FROM company ORDER BY name")
        costs = warehouse.sql("SELECT count(cost) FROM own_offer")
        return facts(warehouse), shops, costs, len(warehouse.search("gasket"))


def is_whole(db):
    with Warehouse(db) as warehouse, warehouse._read() as connection:
        checks = {PART_PAGES: [], BARE_OFFERS: []}
        checks |= {} if "://" in db else {"PRAGMA integrity_check": [("ok",)], "PRAGMA foreign_key_check": []}
        return all(connection.exec_driver_sql(check).all() == expected for check, expected in checks.items())


def killed_loads(new_db, source, kills):
    """Whether the warehouse was whole after each kill, and whether each ended as one that was never killed."""
    for _ in range(2):  # the first load also imports
        clean, started = new_db(), time.monotonic()
        load(clean, source)
    duration, chance = time.monotonic() - started, random.Random(9)
    expected = state(clean)
    whole, equal = [], []
    while len(whole) < kills:
        db = new_db()
        for _ in range(5):
            if not (child := os.fork()):
                load(db, source)
                os._exit(0)
            time.sleep(chance.uniform(0, duration * 0.8))
            os.kill(child, signal.SIGKILL)
            if not os.WIFSIGNALED(os.waitpid(child, 0)[1]):
                duration *= 0.95
                break
            whole.append(is_whole(db))
        load(db, source)
        equal.append(state(db) == expected)
    return whole, equal


if __name__ == "__main__":
    empty, source, kills = sys.argv[1:]
    print(
        json.dumps(
            killed_loads(lambda: shutil.copy(empty, tempfile.mkdtemp(dir=os.path.dirname(empty))), source, int(kills))
        )
    )
