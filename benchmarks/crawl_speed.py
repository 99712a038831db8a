"""A crawl's time, CPU and memory on a generated loopback shop, for each size and number of workers.

    python -m benchmarks.crawl_speed --pages 1000 10000 --workers 2 --cards 3
    python -m benchmarks.crawl_speed --pages 600 --workers 1 2 --cards 48

The ratio by the clock means something only on an idle machine.
"""

import argparse
import multiprocessing
import resource
import tempfile
import time
from itertools import product

from tests.crawl.site import Reply, Site, listing, page
from webominer.crawl import crawl

PAGES_PER_LISTING = 20


def shop_page(path, pages, cards):
    if path == "/":
        return page("<p>Welcome to the shop.</p>", [f"/c/{number}" for number in range(pages // PAGES_PER_LISTING)])
    if not path.startswith("/c/"):
        return Reply(status=404)
    category, _, number = path.removeprefix("/c/").partition("?page=")
    number = int(number or 1)
    first = (int(category) * PAGES_PER_LISTING + number - 1) * cards
    onward = f"/c/{category}?page={number + 1}" if number < PAGES_PER_LISTING else None
    return listing(range(first, first + cards), onward)


def measure(url, workers, pipe):
    with tempfile.TemporaryDirectory() as folder:
        began = time.monotonic()
        (report,) = crawl(f"{folder}/shop.db", url, delay=0, workers=workers)
        elapsed = time.monotonic() - began
    own, children = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    pipe.send((report, elapsed, sum(own[:2]), sum(children[:2]), own.ru_maxrss / 1024))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--pages", type=int, nargs="+", default=[1000])
    parser.add_argument("--workers", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--cards", type=int, default=24)
    options = parser.parse_args()
    context = multiprocessing.get_context("spawn")
    for pages, workers in product(options.pages, options.workers):
        with Site() as site:
            site.fallback = lambda request, pages=pages: shop_page(request.path, pages, options.cards)
            ours, theirs = context.Pipe()
            process = context.Process(target=measure, args=(site.url, workers, theirs))
            process.start()
            report, elapsed, own, children, megabytes = ours.recv()
            process.join()
        assert report.ok and report.products == pages * options.cards, report
        print(
            f"{pages:,} pages, {workers} workers: {elapsed:.1f} s; CPU {own:.1f} s in the main process and "
            f"{children:.1f} s in workers; peak {megabytes:.0f} MB in the main process",
            flush=True,
        )


if __name__ == "__main__":
    main()
