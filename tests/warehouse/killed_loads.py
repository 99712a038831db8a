"""Kills loads at random moments and prints what it saw. A program of its own, so that it can fork safely."""

import json
import os
import random
import shutil
import signal
import sys
import time

from tests.support.listings import facts
from webominer import Warehouse
from webominer.ingest import loader

PART_PAGES = "SELECT id FROM page p WHERE products <> (SELECT count(*) FROM observation WHERE page_id = p.id)"


def load(db, archive):
    with Warehouse(db) as warehouse:
        warehouse.load(archive, workers=1)


def state(db):
    with Warehouse(db) as warehouse:
        return facts(warehouse), warehouse.sql("SELECT name, wrapper FROM company"), len(warehouse.search("gasket"))


def is_whole(db):
    with Warehouse(db) as warehouse, warehouse._read() as connection:
        checks = ("PRAGMA integrity_check", "PRAGMA foreign_key_check", PART_PAGES)
        return [connection.exec_driver_sql(check).all() for check in checks] == [[("ok",)], [], []]


def main(empty, archive, kills):
    loader._BATCH_ROWS = 30
    for name in ("warm", "clean"):
        started = time.monotonic()
        load(clean := shutil.copy(empty, f"{empty}.{name}"), archive)
    duration, chance = time.monotonic() - started, random.Random(9)
    expected = state(clean)
    whole, equal = [], []
    while len(whole) < kills:
        db = shutil.copy(empty, f"{empty}.{len(equal)}")
        for _ in range(5):
            if not (child := os.fork()):
                load(db, archive)
                os._exit(0)
            time.sleep(chance.uniform(0, duration * 0.8))
            os.kill(child, signal.SIGKILL)
            if not os.WIFSIGNALED(os.waitpid(child, 0)[1]):
                duration *= 0.95
                break
            whole.append(is_whole(db))
        load(db, archive)
        equal.append(state(db) == expected)
    print(json.dumps({"whole": whole, "equal": equal}))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], int(sys.argv[3]))
