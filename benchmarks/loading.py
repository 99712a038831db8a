"""How `load` scales: with cores, with writers, with pages, with the cards on a page, and with days.

    python benchmarks/loading.py cores ../shared/pages/list
    python benchmarks/loading.py stages ../shared/pages/list
    python benchmarks/loading.py memory
    python benchmarks/loading.py cards
    python benchmarks/loading.py days
    python benchmarks/loading.py writers

`cores` needs two idle cores on Linux. `writers` needs PostgreSQL's server programs. The others measure
CPU time and memory, which a busy machine affects less.
"""

import glob
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from tests.support.listings import day, shop_history, snapshot, warc
from tests.warehouse.records import store
from webominer import Warehouse
from webominer.ingest.extraction import Extractor
from webominer.sources.reading import snapshots

# Reports the parent process alone, since it is the one that could grow or hold the workers back.
MEASURED = """
import resource, sys, time
from webominer import Warehouse
report = Warehouse(sys.argv[1]).load(sys.argv[2])
assert report.pages and not report.failures, report.failures
own, workers = (resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
peak = next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(report.pages, time.process_time(), workers.ru_utime + workers.ru_stime, int(peak) / 1024)
"""
WAITING = "SELECT count(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock'"


def real_pages(folder, copies):
    pages = list(snapshots([folder]))
    return [
        replace(page, url=f"https://{Path(page.source).name.partition('.')[0]}.example/", at=day(1) + timedelta(number))
        for number in range(copies)
        for page in pages
    ]


def load_in_a_process(scratch, archive, cores):
    db = Path(tempfile.mkdtemp(dir=scratch), "warehouse.db")
    started = time.monotonic()
    command = [sys.executable, "-c", MEASURED, db, archive]
    figures = subprocess.check_output(command, preexec_fn=lambda: os.sched_setaffinity(0, cores))
    return time.monotonic() - started, *map(float, figures.split())


def cores(scratch, folder, copies="4"):
    (archive := scratch / "pages.warc").write_bytes(warc(real_pages(folder, int(copies))))
    available = sorted(os.sched_getaffinity(0))
    walls = []
    for count in (1, 2):
        wall, pages, parent, workers, _ = load_in_a_process(scratch, archive, available[:count])
        print(f"{count} cores: {pages:.0f} pages in {wall:.1f} s; CPU {parent:.1f} s parent, {workers:.1f} s workers")
        walls.append(wall)
    print(f"two cores are {walls[0] / walls[1]:.2f} times as fast")


def cpu(work, *arguments):
    started = time.process_time()
    result = work(*arguments)
    return time.process_time() - started, result


def stages(scratch, folder):
    for name, pages in (("real", real_pages(folder, 2)), ("generated", list(shop_history(2, 10, 20, cards=24)))):
        half = len(pages) // 2
        with Warehouse(scratch / f"{name}.db") as warehouse:
            warehouse.load(snapshot(1))
            for part, of_part in (("first half", pages[:half]), ("second half", pages[half:])):
                extracting, prepared = cpu(list, map(Extractor(), of_part))
                # Without their bytes, so that no page is extracted a second time while storing is timed.
                sparse = [replace(one, deflated=None) if len(one.products) < 3 else one for one in prepared]
                storing, _ = cpu(store, warehouse, sparse)
                print(f"{name}, {part}: extracting {extracting:.1f} s, storing {storing / extracting:.2f} of that")


def memory(scratch):
    for count in (1000, 10_000):
        with (archive := scratch / f"{count}.warc.gz").open("wb") as file:
            file.writelines(warc([page], zipped=True) for page in shop_history(count // 100, 5, 20))
        _, pages, _, _, peak = load_in_a_process(scratch, archive, os.sched_getaffinity(0))
        print(f"{pages:.0f} pages: {peak:.0f} MB")


def cards(scratch):
    for count in (1000, 10_000):
        with Warehouse(scratch / f"{count}.db") as warehouse:
            warehouse.load(snapshot(1))
            seconds, report = cpu(warehouse.load, shop_history(1, 1, 1, cards=count))
        print(f"{report.products} products on a page: {seconds:.2f} s, {1000 * seconds / report.products:.2f} ms each")


def days(scratch):
    """A call for each day, newest first."""
    seconds = []
    for count in (15, 150):
        records = list(map(Extractor(), shop_history(1, count, 1, cards=100)))
        with Warehouse(scratch / f"{count}.db") as warehouse:
            seconds.append(sum(cpu(store, warehouse, [one])[0] for one in reversed(records)))
    print(f"15 days take {seconds[0]:.1f} s to store, and 150 take {seconds[1] / seconds[0]:.1f} times as long")


def write(url, records):
    with Warehouse(url) as warehouse:
        return cpu(store, warehouse, records)[0]


def writers(_):
    """The same eight shops, stored by one process and by two. The server is asked every 10 ms who waits for a lock."""
    import psycopg

    from tests.support.databases import PostgresServer

    records = list(map(Extractor(), shop_history(8, 4, 10, cards=24)))
    server = PostgresServer(Path(max(glob.glob("/usr/lib/postgresql/*/bin"))))
    try:
        server.wait()
        for count in (1, 2):
            Warehouse(url := server.new_database("template0")).close()
            shares = [(url, [one for one in records if int(one.shop[4]) % count == n]) for n in range(count)]
            with multiprocessing.Pool(count) as pool, psycopg.connect(url, autocommit=True) as watcher:
                started, running, waits = time.monotonic(), pool.starmap_async(write, shares), []
                while not running.ready():
                    waits += watcher.execute(WAITING).fetchone()
                    time.sleep(0.01)
                each, wall = running.get(), time.monotonic() - started
            print(
                f"{count} writers: {len(records)} pages in {wall:.1f} s; the busier writer's CPU {max(each):.1f} s, "
                f"all {sum(each):.1f} s; waiting for locks {sum(waits) / len(waits) / count:.1%} of the time"
            )
    finally:
        server.stop()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        jobs = {job.__name__: job for job in (cores, stages, memory, cards, days, writers)}
        jobs[sys.argv[1]](Path(folder), *sys.argv[2:])
