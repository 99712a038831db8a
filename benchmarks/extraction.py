"""What a shop's wrapper saves, what a whole `load` costs, how time grows with a page, and what starting costs.

    python benchmarks/extraction.py [../shared/pages/list]

Times are CPU time. A page's second reading stands for a shop's later page: its class names and words are cached.
Scrapling plus glue is timed too if `peers` can be imported: see ../shared/bench/peers.py.
"""

import gzip
import json
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import turbohtml

import webominer
from webominer import Snapshot


def extraction_ratios(folder: Path, warehouse: webominer.Warehouse) -> dict[str, float]:
    peers = {}
    with suppress(ImportError):
        import scrapling  # noqa: F401
        from peers import scrapling_peer

        peers["Scrapling plus glue"] = scrapling_peer
    spent: Counter[str] = Counter()

    def timed(name, job, *arguments, **options):
        start = time.process_time()
        result = job(*arguments, **options)
        spent[name] += time.process_time() - start
        return result

    pages = [
        (label.stem, gzip.decompress(label.with_suffix(".html.gz").read_bytes()), json.loads(label.read_bytes())["url"])
        for label in sorted(folder.glob("*.json"))
    ]
    for _, html, url in pages:
        timed("parse", turbohtml.parse, html, detect_encoding=True, positions=False)
        wrapper = timed("a first page", webominer.extract, html, url).wrapper
        timed("a later page, without a wrapper", webominer.extract, html, url)
        timed("a later page, with its wrapper", webominer.extract, html, url, wrapper=wrapper)
        for name, peer in peers.items():
            timed(name, peer, html, url)
    for day, name in enumerate(("load, of new shops and offers", "load, of the same on the next day"), 1):
        at = datetime(2026, 1, day, tzinfo=UTC)
        timed(
            name,
            warehouse.load,
            [Snapshot(source=each, url=url, at=at, body=html) for each, html, url in pages],
            workers=1,
        )
    parse = spent.pop("parse")
    return {name: seconds / parse for name, seconds in spent.items()}


def growth() -> float:
    """How many times longer 50,000 cards take than 5,000."""
    card = '<li><a href="/p/{0}"><img src="/{0}.jpg"><h3>Desk Lamp {0}</h3></a><p class="price">${0}.50</p></li>'
    seconds = []
    for count in (5_000, 50_000):
        html = f"<h1>Lamps</h1><ul>{''.join(map(card.format, range(1, count + 1)))}</ul>"
        start = time.process_time()
        assert len(webominer.extract(html, "https://shop.example/lamps").products) == count
        seconds.append(time.process_time() - start)
    return seconds[1] / seconds[0]


def start_up(*command: str) -> float:
    times = []
    for _ in range(15):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(command, check=True, capture_output=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        times.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return min(times)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, webominer.Warehouse(Path(scratch, "shops.db")) as warehouse:
        ratios = extraction_ratios(Path(sys.argv[1] if sys.argv[1:] else "../shared/pages/list"), warehouse)
    for name, ratio in ratios.items():
        print(f"{name}: {ratio:.1f} times the parse")
    print(f"ten times the cards: {growth():.1f} times as long")
    bare = start_up(sys.executable, "-c", "pass")
    print(
        f"--help: {start_up(str(Path(sys.executable).with_name('webominer')), '--help') / bare:.1f} times a bare Python"
    )
