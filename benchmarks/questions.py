"""Questions on 100,000 offers with 10 million observations.

    python benchmarks/questions.py [PATH]

The warehouse of benchmarks/synthetic.py is built at PATH if it is not there. Each question is asked through the
Python API in a new process, after start-up: the imports, and opening the warehouse. Times are seconds of CPU.
"""

import multiprocessing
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
    "warehouse.history_queries",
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
    "changes: a year, everything": lambda w: w.changes(since="1y"),
}


def timed(path, name):
    """The CPU time of the first run and the median of three more, and the number of rows."""
    for module in MODULES:
        import_module(f"webominer.{module}")
    seconds = []
    for _ in range(4):
        with Warehouse(path, create=False) as warehouse:
            start = time.process_time()
            answer = QUESTIONS[name](warehouse)
            seconds.append(time.process_time() - start)
        rows = len(answer)
        del answer
    return seconds[0], statistics.median(seconds[1:]), rows


def main(path="benchmark.db", only=""):
    if not Path(path).exists():
        build(path)
    print(f"{'':40} {'first':>7} {'again':>7} {'scans':>6} {'rows':>8}")
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as fresh:
        scan = None
        for name in [SCAN, *(name for name in QUESTIONS if only in name and name != SCAN)]:
            first, again, rows = fresh.apply(timed, (path, name))
            scan = scan or again
            print(f"{name:40} {first:7.3f} {again:7.3f} {again / scan:6.2f} {rows:8,}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
