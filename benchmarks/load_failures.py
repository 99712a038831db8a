"""Loads that are killed or run out of disk, on both engines. Each must leave a whole warehouse, and end as a clean one.

    python -m benchmarks.load_failures kills [COUNT]
    python -m benchmarks.load_failures workers [COUNT]
    python -m benchmarks.load_failures disks FOLDER

`kills` kills the loading process at random moments, and `workers` a Dask worker that writes to PostgreSQL. `disks`
fills FOLDER up to various margins. Give it an empty file system of about 24 MB that anyone can write to.
"""

import glob
import random
import shutil
import sys
import tempfile
import threading
import time
from pathlib import Path

from tests.support.databases import PostgresServer
from tests.support.listings import shop_history, warc
from tests.warehouse.killed_loads import is_whole, killed_loads, load, state
from webominer import Warehouse, WebominerError


def write_sources(folder):
    """Pages and a catalogue with costs, for two shops each, on four days."""
    folder.mkdir()
    pages = list(shop_history(shops=2, days=4, pages=3, cards=6))
    for start in range(0, len(pages), 3):
        (folder / f"{start:02}.warc.gz").write_bytes(warc(pages[start : start + 3], zipped=True))
    for day in range(1, 5):
        lines = (f"S{n},Kettle {n},{10 + (n + day) // 3},5,EUR\n" for n in range(day, 30))
        (folder / f"mine-2025-01-0{day}.csv").write_text("sku,title,price,cost,currency\n" + "".join(lines))
    return folder


def kills(engines, source, count="50"):
    for name, new_db in engines.items():
        whole, equal = killed_loads(new_db, source, int(count))
        print(
            f"{name}: whole after {sum(whole)} of {len(whole)} kills; {sum(equal)} of {len(equal)} ended as a clean one"
        )
        yield all(whole + equal)


def workers(engines, source, count="10"):
    from tests.cluster.conftest import Cluster
    from webominer import cluster

    source, chance, results = f"{source}/*.warc.gz", random.Random(1), []
    load(clean := engines["PostgreSQL"](), source)
    dask = Cluster(Path(source).parents[1])
    try:
        while len(results) < int(count):
            dask.fill()
            loading = threading.Thread(target=cluster.load, args=(db := engines["PostgreSQL"](), source, dask.address))
            loading.start()
            with Warehouse(db) as watcher:
                enough = chance.randint(1, 15)
                while loading.is_alive() and len(watcher.pages()) < enough:
                    time.sleep(0.05)
            was_killed = dask.kill_a_busy_worker()
            loading.join()
            results += [is_whole(db) and state(db) == state(clean)] * was_killed
    finally:
        dask.close()
    print(f"{sum(results)} of {len(results)} loads with a killed worker ended as a clean one")
    yield all(results)


def disks(engines, source, folder):
    for name, new_db in engines.items():
        load(clean := new_db(), source)
        results = []
        for margin in (0, 30, 100, 200, 300, 450, 600, 800, 1200):
            db = new_db(Path(folder))
            (filler := Path(folder, "filler")).write_bytes(bytes(shutil.disk_usage(folder).free - 1024 * margin))
            try:
                load(db, source)
                continue
            except WebominerError as error:
                message = str(error)
            finally:
                filler.unlink()
            was_whole = is_whole(db)
            load(db, source)
            results.append("disk is full" in message and was_whole and state(db) == state(clean))
            print(f"  {margin} kB free: {results[-1]}; {message[:140]}")
        print(f"{name}: {sum(results)} of {len(results)} full disks were named, and the next load ended as a clean one")
        yield bool(results) and all(results)


def main(job, *arguments):
    server = PostgresServer(Path(max(glob.glob("/usr/lib/postgresql/*/bin"))))
    scratch = Path(tempfile.mkdtemp())

    def new_sqlite(disk=None):
        if disk:
            shutil.rmtree(disk / "sqlite", ignore_errors=True)
        (folder := disk / "sqlite" if disk else Path(tempfile.mkdtemp(dir=scratch))).mkdir(exist_ok=True)
        return shutil.copy(scratch / "empty.db", folder)

    def new_postgresql(disk=None):
        if not disk:
            return server.new_database()
        for statement in ("DROP DATABASE IF EXISTS small WITH (FORCE)", "DROP TABLESPACE IF EXISTS small"):
            server.execute(statement)
        (disk / "tables").mkdir(exist_ok=True)
        shutil.chown(disk / "tables", server.folder.owner())
        server.execute(f"CREATE TABLESPACE small LOCATION '{disk / 'tables'}'")
        server.execute("CREATE DATABASE small TEMPLATE warehouse_template TABLESPACE small")
        return server.url("small")

    try:
        server.wait()
        server.execute("CREATE DATABASE warehouse_template")
        for empty in (server.url("warehouse_template"), scratch / "empty.db"):
            Warehouse(empty).close()
        engines = {"SQLite": new_sqlite, "PostgreSQL": new_postgresql}
        jobs = {"kills": kills, "workers": workers, "disks": disks}
        return not all(list(jobs[job](engines, write_sources(scratch / "sources"), *arguments)))
    finally:
        server.stop()
        shutil.rmtree(scratch)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
