"""Kill a crawl with SIGKILL at random moments, run it again, and compare the warehouse with a clean run's.

    python -m benchmarks.crawl_kills [--kills 50]

The crawl is the second of a small shop, with details: it has to find what is new, gone and repriced.
"""

import argparse
import multiprocessing
import random
import shutil
import sqlite3
import sys
import tempfile
import threading
import time
from contextlib import closing
from pathlib import Path

from tests.crawl.site import MENU, Site, detail, paged, small_shop
from webominer import Warehouse
from webominer.crawl import crawl, mirror_files, shop_crawl
from webominer.fetch.warc_records import read_records

FORK = multiprocessing.get_context("fork")


def serve(pipe):
    with Site(small_shop()) as site:
        pipe.send(site.url)
        pipe.recv()
        site.pages |= paged("/c/kitchen", [*range(1, 16), 40], prices={9: "5.55"}, menu=MENU)
        site.pages |= {"/item/9": detail(9, "5.55"), "/item/40": detail(40)}
        pipe.send("changed")
        threading.Event().wait()


def run(folder, url):
    (report,) = crawl(folder / "shop.db", url, delay=0, workers=1, details=True)
    assert report.ok, report


def contents(folder):
    with closing(sqlite3.connect(folder / "shop.db")) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        queries = [
            "SELECT title, price, sku, gone FROM offer",
            "SELECT title, kind, change.price FROM change JOIN offer ON offer.id = offer_id",
            "SELECT title, count(*) FROM observation JOIN offer ON offer.id = offer_id GROUP BY title",
        ]
        return [sorted(connection.execute(query).fetchall()) for query in queries]


def mirrored(folder):
    pages = 0
    for file in mirror_files(folder / "shop.db"):
        with open(file["path"], "rb") as stream:
            records = list(read_records(stream))
        assert (records[-1].end if records else 0) == file["bytes"], f"{file['path']} is damaged"
        pages += len(records)
    return pages


def has_finished_again(folder, first_start):
    with closing(sqlite3.connect(folder / "shop.db")) as connection:
        started, finished = connection.execute("SELECT started_at, finished_at FROM crawl_target").fetchone()
    return finished is not None and started != first_start


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--kills", type=int, default=50)
    kills = parser.parse_args().kills
    shop_crawl._BATCH_PAGES = 4  # many commits, for the kills to fall between and within
    ours, theirs = FORK.Pipe()
    FORK.Process(target=serve, args=(theirs,), daemon=True).start()
    url, rng = ours.recv(), random.Random(1)
    with tempfile.TemporaryDirectory() as scratch:
        first, trial = Path(scratch, "first"), Path(scratch, "trial")
        run(first, url)
        with Warehouse(first / "shop.db") as warehouse, warehouse._read() as connection:
            first_start = connection.exec_driver_sql("SELECT started_at FROM crawl_target").scalar()
        ours.send("change")
        ours.recv()

        def attempt(seconds):
            """Returns whether the kill came before the crawl's end."""
            process = FORK.Process(target=run, args=(trial, url))
            process.start()
            process.join(seconds)
            process.kill()
            process.join()
            return not has_finished_again(trial, first_start)

        shutil.copytree(first, trial)
        began = time.monotonic()
        attempt(None)
        duration, clean = time.monotonic() - began, (contents(trial), mirrored(trial))
        assert {kind for _, kind, _ in clean[0][1]} == {"new", "gone", "price"}
        done = crawls = wrong = 0
        while done < kills:
            shutil.rmtree(trial)
            shutil.copytree(first, trial)
            while attempt(rng.uniform(0, duration * 0.7) if done < kills else None):
                done += 1
            crawls += 1
            wrong += (contents(trial), mirrored(trial)) != clean
    print(f"{done} kills over {crawls} crawls; {wrong} ended unlike the clean run")
    sys.exit(bool(wrong))


if __name__ == "__main__":
    main()
