"""Questions on 100,000 offers with 10 million observations.

    python benchmarks/questions.py [PATH]

The warehouse of benchmarks/synthetic.py is built at PATH if it is not there. Each figure is the CPU time of opening
the warehouse and asking through the Python API, the median of five runs after one that does the imports. The ratio is
to one plain SQL scan of all observations in the same run.
"""

import statistics
import sys
import time
from pathlib import Path

from synthetic import build

from webominer import Warehouse

PAPER = {"brand": "Samsung", "attributes": ["screen_size=17in", "panel=LCD"], "max_price": 200, "near": "Toronto"}
QUESTIONS = {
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


def timed(path, question, runs):
    seconds = []
    for _ in range(runs):
        start = time.process_time()
        with Warehouse(path, create=False) as warehouse:
            answer = question(warehouse)
        seconds.append(time.process_time() - start)
        rows = len(answer)
        del answer
    return statistics.median(seconds[1:]), rows


def main(path="benchmark.db", only=""):
    if not Path(path).exists():
        build(path)
    scan, _ = timed(path, lambda w: w.sql("SELECT MAX(price) FROM observation"), 2)
    print(f"{'a scan of the observations':42} {scan:6.3f} s")
    for name, question in QUESTIONS.items():
        if only in name:
            seconds, rows = timed(path, question, 6)
            print(f"{name:42} {seconds:6.3f} s {seconds / scan:6.2f} scans {rows:9,} rows", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
