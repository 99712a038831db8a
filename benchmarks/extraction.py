"""What a shop's wrapper saves, how time grows with a page, and what starting the command costs.

    python benchmarks/extraction.py [../shared/pages/list]

Times are CPU time. Each page is timed after it has been read, so its shop's class names and words are cached.
"""

import gzip
import json
import resource
import subprocess
import sys
import time
from collections import Counter
from functools import partial
from pathlib import Path

import turbohtml

import webominer


def extraction_ratios(folder: Path) -> dict[str, float]:
    spent: Counter[str] = Counter()
    for label in sorted(folder.glob("*.json")):
        html, url = gzip.decompress(label.with_suffix(".html.gz").read_bytes()), json.loads(label.read_bytes())["url"]
        wrapper = webominer.extract(html, url).wrapper
        webominer.extract(html, url, wrapper=wrapper)
        jobs = {
            "parse": partial(turbohtml.parse, html, detect_encoding=True, positions=False),
            "without a wrapper": partial(webominer.extract, html, url),
            "with its wrapper": partial(webominer.extract, html, url, wrapper=wrapper),
        }
        for name, job in jobs.items():
            start = time.process_time()
            job()
            spent[name] += time.process_time() - start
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
    for name, ratio in extraction_ratios(Path(sys.argv[1] if sys.argv[1:] else "../shared/pages/list")).items():
        print(f"{name}: {ratio:.1f} times the parse")
    print(f"ten times the cards: {growth():.1f} times as long")
    bare = start_up(sys.executable, "-c", "pass")
    print(
        f"--help: {start_up(str(Path(sys.executable).with_name('webominer')), '--help') / bare:.1f} times a bare Python"
    )
