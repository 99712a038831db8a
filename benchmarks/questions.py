"""Questions on a large warehouse, beside DuckDB on its Parquet export.

    python benchmarks/questions.py [PATH [OFFERS [WORD]]]

The warehouse of benchmarks/synthetic.py is built at PATH if it is not there: 100,000 offers unless OFFERS says
otherwise, each observed 100 times. WORD keeps the questions that have it in their name. Each question is asked through
the Python API in a new process, after start-up: the imports, and opening the warehouse. Times are seconds of CPU, and
memory is what the process has gained at its peak. DuckDB runs on one thread, on Parquet files kept beside PATH.
"""

import multiprocessing
import resource
import statistics
import sys
import time
from importlib import import_module
from pathlib import Path

from synthetic import build

from webominer import Warehouse

PAPER = {"brand": "Samsung", "attributes": ["screen_size=17in", "panel=LCD"], "max_price": 200, "near": "Toronto"}
MODULES = [
    *(
        f"analysis.{name}"
        for name in ("questions.comparison", "questions.facets", "indexing", "matching.linking", "questions.summary")
    ),
    "analysis.pricing.levels",
    "warehouse.history.change_batches",
]
SCAN = "a plain SQL scan of the observations"
QUESTIONS = {
    SCAN: lambda w: w.sql("SELECT MAX(price) FROM observation"),
    "search: the paper's question": lambda w: w.search("monitor", **PAPER),
    "search: one word, converted and sorted": lambda w: w.search(
        "laptop", max_price=800, currency="USD", sort="price", limit=200
    ),
    "search: as of half a year ago": lambda w: w.search("samsung monitor", as_of="6m"),
    "search: everything by price, a page": lambda w: w.search(sort="price", limit=50),
    "facets: one category": lambda w: w.facets(category="Monitors"),
    "facets: everything": lambda w: w.facets(),
    "compare: one brand's monitors": lambda w: w.compare("samsung monitor", currency="USD"),
    "compare: the same over a year": lambda w: w.compare("samsung monitor", since="1y"),
    "compare: everything, a page": lambda w: w.matrix(min_shops=2, limit=50),
    "history: one brand's monitors": lambda w: w.history("samsung monitor"),
    "summary: everything by category": lambda w: w.summary(),
    "search: everything": lambda w: w.search(),
    "search: everything, streamed": lambda w: streamed(w, "search"),
    "compare: everything": lambda w: w.compare(),
    "compare: everything, streamed": lambda w: streamed(w, "compare"),
    "changes: a year, everything": lambda w: w.changes(since="1y"),
    "changes: a year, as Arrow batches": lambda w: w.change_batches(since="1y").read_all(),
    "price levels: a year": lambda w: w.price_levels(),
    "price index: one shop, by month": lambda w: w.price_index("shop01.example", by="month"),
    "position: one shop": lambda w: w.position("shop01.example"),
    "sales: everything": lambda w: w.sales(),
}
EXPORTED = ("observations", "changes", "price_period", "offer_detail")
DUCKDB = {
    SCAN: "SELECT MAX(price) FROM observations",
    "summary: everything by category": """
        SELECT category, currency, COUNT(*), MIN(price) FILTER (competes), AVG(price) FILTER (competes),
            MAX(price) FILTER (competes), AVG(rating), SUM(review_count)
        FROM offer_detail GROUP BY ALL""",
    "changes: a year, as Arrow batches": """
        SELECT * FROM changes c WHERE c.at >= now() - INTERVAL 365 DAY ORDER BY c.at""",
    # The same moments. In this warehouse no price is stale or doubtful, so stock is all of the rule that applies.
    "price levels: a year": """
        WITH moment AS (
            SELECT (SELECT MAX(last_seen) FROM offer_detail) - to_days(CAST(round_even(30.4375 * n, 0) AS INT)) AS t
            FROM range(12) days (n)),
        asked AS (SELECT t, product_id, currency, shop, ln(MIN(price)) AS own FROM price_period, moment
            WHERE valid_from <= t AND COALESCE(valid_to > t, TRUE) AND availability = 'InStock' GROUP BY ALL),
        market AS (SELECT *, SUM(own) OVER same AS total, COUNT(*) OVER same AS n FROM asked
            WINDOW same AS (PARTITION BY t, product_id, currency))
        SELECT shop, t, round(100 * exp(AVG(own - (total - own) / (n - 1))), 1) AS level, COUNT(*) AS products
        FROM market WHERE n > 1 GROUP BY ALL ORDER BY shop, t""",
}


def streamed(warehouse, question):
    with warehouse.stream(question) as rows:
        return range(sum(1 for _ in rows))


def timed(path, name):
    """The CPU time of the first run, the median of three more, the same in scans, the rows, and the MB gained."""
    for module in MODULES:
        import_module(f"webominer.{module}")
    seconds, scans, before = [], [], _peak_megabytes()
    for _ in range(4):
        with Warehouse(path, create=False) as warehouse:
            start = time.process_time()
            answer = QUESTIONS[name](warehouse)
            seconds.append(time.process_time() - start)
            QUESTIONS[SCAN](warehouse)
            scans.append(seconds[-1] / (time.process_time() - start - seconds[-1]))
        rows = len(answer)
        del answer
    return seconds[0], statistics.median(seconds[1:]), statistics.median(scans[1:]), rows, _peak_megabytes() - before


def _peak_megabytes():
    status = Path("/proc/self/status")  # where it exists, getrusage would also count the parent's peak
    if status.exists():
        return int(status.read_text().partition("VmHWM:")[2].split()[0]) // 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 2**20


def duckdb_times(path, names):
    """The median CPU time of each question, after checking that DuckDB finds the same price levels."""
    import duckdb

    with Warehouse(path) as warehouse:
        peer = duckdb.connect(config={"threads": 1})
        for name in (table for table in EXPORTED if any(table in DUCKDB[question] for question in names)):
            if not (exported := Path(f"{path}.{name}.parquet")).exists():
                warehouse.export(exported, name)
            peer.read_parquet(str(exported)).create_view(name)
        if (levels := "price levels: a year") in names:
            theirs = peer.execute(f"SELECT shop, level, products FROM ({DUCKDB[levels]})").fetchall()
            assert theirs == [(row["shop"], row["level"], row["products"]) for row in warehouse.price_levels()]
        times = {name: [] for name in names}
        for name in 3 * names:
            start = time.process_time()
            peer.sql(DUCKDB[name]).to_arrow_table()
            times[name].append(time.process_time() - start)
    return {name: statistics.median(seconds) for name, seconds in times.items()}


def main(path="benchmark.db", offers=100_000, only=""):
    if not Path(path).exists():
        build(path, int(offers))
    names = [SCAN, *(name for name in QUESTIONS if only in name and name != SCAN)]
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as fresh:
        peer = fresh.apply(duckdb_times, (path, [name for name in names if name in DUCKDB and only in name]))
        print(f"{'':40} {'first':>7} {'again':>7} {'scans':>6} {'rows':>8} {'MB':>5} {'DuckDB':>7}")
        for name in names:
            first, again, scans, rows, megabytes = fresh.apply(timed, (path, name))
            theirs = f"{peer[name]:7.3f}" if name in peer else ""
            print(f"{name:40} {first:7.3f} {again:7.3f} {scans:6.2f} {rows:8,} {megabytes:5} {theirs}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
