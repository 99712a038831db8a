"""What a load on a cluster costs each process, per page.

    python benchmarks/cluster_load.py --pages 100000 --db postgresql:///empty
    python benchmarks/cluster_load.py --real ../shared/pages/list --days 3 --parquet

It writes WARC files, starts a scheduler and two worker processes on loopback, loads day by day, and checks the row
count. PostgreSQL is vacuumed after each day, as it would be in use. Its CPU time is counted if it runs on this machine.
"""

import argparse
import gzip
import json
import os
import resource
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import ExitStack, suppress
from datetime import UTC, datetime
from pathlib import Path

import psutil
import pyarrow.dataset
from distributed import Client

from webominer import Warehouse
from webominer.cluster import load
from webominer.fetch import Response
from webominer.fetch.warc_records import response_record

CARDS = 3
PAGES_PER_LISTING = 10
PAGES_PER_FILE = 500
NOUNS = ["Kettle", "Lantern", "Mallet", "Nutcracker", "Oilcan", "Planter", "Quilt"]


def generated_page(number, day):
    """A listing's page of about 0.8 kB. One price in ten differs on the second day."""
    listing, position = divmod(number, PAGES_PER_LISTING)
    cards = "".join(
        f'<li class="product"><a href="/item/{item}"><img src="/img/{item}.jpg" alt=""></a>'
        f'<h3><a href="/item/{item}">Hardy {NOUNS[item % 7]} Mark {item}</a></h3>'
        f'<span class="price">£{10 + item * 7 % 90 + day * (item % 10 == 0)}.{item * 13 % 100:02}</span>'
        "<button>Add to basket</button></li>"
        for item in range(number * CARDS, (number + 1) * CARDS)
    )
    onward = f'<a rel="next" href="/c/{listing}?page={position + 2}">Next</a>' * (position + 1 < PAGES_PER_LISTING)
    html = (
        f'<!DOCTYPE html><html lang="en"><head><title>Shelf {listing}</title></head><body><main>'
        f"<h1>Shelf {listing}</h1><ul>{cards}</ul>{onward}</main></body></html>"
    )
    return f"/c/{listing}" + f"?page={position + 1}" * bool(position), html


def write_warc(path, day, pages):
    at = datetime(2025, 3, day, tzinfo=UTC)
    responses = (Response(url, 200, {"content-type": "text/html"}, body, at) for url, body in pages)
    path.write_bytes(b"".join(map(response_record, responses)))


def write_generated(folder, count):
    for file in range(count // PAGES_PER_FILE):
        shop, day = file // 2, 1 + file % 2
        pages = (generated_page(number, day) for number in range(PAGES_PER_FILE))
        addressed = ((f"https://s{shop}.example{path}", html.encode()) for path, html in pages)
        write_warc(folder / f"{day:02}-{shop:04}.warc.gz", day, addressed)


def write_real(folder, labelled, days):
    pages = [
        (json.loads(label.read_bytes())["url"], gzip.decompress(page.read_bytes()) if gz else page.read_bytes())
        for label in sorted(labelled.glob("*.json"))
        for page in labelled.glob(f"{label.stem}.htm*")
        for gz in [page.suffix == ".gz"]
    ]
    print(f"{len(pages)} real pages of {sum(len(body) for _, body in pages) / len(pages) / 1000:.0f} kB on average")
    for day in range(1, days + 1):
        changed = [(url, body + b"<!-- %d -->" % day) for url, body in pages]  # no real page has the same bytes twice
        write_warc(folder / f"{day:02}.warc.gz", day, changed)


def start_cluster(stack, folder):
    # Dask's own sampling costs CPU by the clock, which would be counted against the pages.
    os.environ["DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED"] = "False"
    os.environ["DASK_DISTRIBUTED__ADMIN__TICK__INTERVAL"] = "500ms"

    def start(module, *options):
        shared = ["--scheduler-file", str(folder / "scheduler.json"), "--host", "127.0.0.1", "--no-dashboard"]
        command = [sys.executable, "-m", f"distributed.cli.{module}", *shared, *options]
        process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
        stack.callback(process.kill)
        return psutil.Process(process.pid)

    scheduler = start("dask_scheduler", "--port", "0", "--dashboard-address", "127.0.0.1:0")
    workers = [start("dask_worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
    client = stack.enter_context(Client(scheduler_file=str(folder / "scheduler.json"), timeout=600))
    client.wait_for_workers(2)
    client.run(exec, "import webominer.cluster, webominer.ingest.page_records")
    return client, {"caller": [psutil.Process()], "scheduler": [scheduler], "workers": workers}


def server_processes(warehouse):
    with suppress(psutil.Error), warehouse._read() as connection:
        server = psutil.Process(connection.exec_driver_sql("SELECT pg_backend_pid()").scalar()).parent()
        return [server, *server.children()]
    return []


def cpu_seconds(groups):
    seconds = Counter()
    for name, processes in groups.items():
        for process in processes:
            with suppress(psutil.Error):
                seconds[name] += sum(process.cpu_times()[:4])  # with the server's ended sessions
    return seconds


def stored(warehouse, folder):
    """The observations, and the bytes that they take."""
    if warehouse and not warehouse._database.path:
        with warehouse._database.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            connection.exec_driver_sql("VACUUM")
            size = connection.exec_driver_sql("SELECT pg_database_size(current_database())").scalar()
    else:
        size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
    if warehouse:
        return warehouse.sql("SELECT count(*) AS n FROM observation")[0]["n"], size
    return pyarrow.dataset.dataset(folder).count_rows(), size


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--pages", type=int, default=10_000, help="generated pages, in steps of 500")
    parser.add_argument("--real", type=Path, help="use this folder's labelled pages instead")
    parser.add_argument("--days", type=int, default=3, help="copies of the real pages")
    parser.add_argument("--db", help="an empty PostgreSQL database; by default a temporary SQLite file")
    parser.add_argument("--parquet", action="store_true")
    options = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        source, out = folder / "warc", folder / "out"
        source.mkdir()
        write_real(source, options.real, options.days) if options.real else write_generated(source, options.pages)
        client, groups = start_cluster(stack, folder)
        warehouse = None if options.parquet else stack.enter_context(Warehouse(options.db or out / "pages.db"))
        if warehouse and options.db:
            groups["database"] = server_processes(warehouse)
        rows, size = stored(warehouse, out) if warehouse else (0, 0)
        for day in sorted({path.name[:2] for path in source.iterdir()}):
            before, known, used = cpu_seconds(groups), rows, size
            report = load(warehouse, f"{source}/{day}*", client, parquet=None if warehouse else out)
            spent = cpu_seconds(groups) - before
            rows, size = stored(warehouse, out)
            each = ", ".join(f"{name} {1000 * seconds / report.pages:.1f}" for name, seconds in spent.items())
            print(
                f"day {day}: {report.pages:,} pages, {(size - used) / report.pages:,.0f} bytes each; ms of CPU: {each}"
            )
            if (
                report.failures
                or rows - known != report.products
                or not (options.real or report.products == report.pages * CARDS)
            ):
                sys.exit(f"rows are missing: {report.failures[:3]}")
        caller = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        worker = max(process.memory_info().rss for process in groups["workers"]) / 2**20
        print(f"memory: the caller's peak {caller:.0f} MB, a worker at the end {worker:.0f} MB")


if __name__ == "__main__":
    main()
