"""Files just inside the limits of docs/limits.md, each mined in a process that may use 2 GB.

    python benchmarks/mining_limits.py [WORD]

WORD chooses the cases whose name holds it. It exits with 1 if a case runs out of memory or is refused.
"""

import json
import os
import random
import resource
import subprocess
import sys
import tempfile
from itertools import count, islice, repeat
from pathlib import Path

from mining_schemas import order

from webominer import limits

CAP = 2048 * limits.MB
SCHEMAS = "mine schemas {} --values --min-support 5% --max-k 2 --format csv"
GUIDE = "oem guide {} --format csv"
BASKETS = [f"mine {kind} {{}} --min-support 2% --max-k 2 --format csv" for kind in ("itemsets", "sequences")]
SPECIFICATION = Path(__file__).parents[1] / "examples/oem/cricket.spec"
rng = random.Random(1)


def up_to(size, opening, pieces, closing=""):
    yield opening
    size -= len(opening) + len(closing)
    for piece in pieces:
        if (size := size - len(piece.encode())) < 0:
            break
        yield piece
    yield closing


def orders(size, most=None):
    """Each has values of its own, and an emoji, which makes a Python string four times as large."""
    some = [json.dumps(order(rng) | {"mark": "🙂"}, ensure_ascii=False)[1:] for _ in range(5000)]
    records = (f'{{"key": "order-{n:030}", "url": "https://shop.example/{n}", {some[n % 5000]},\n' for n in count())
    return up_to(size, '{"orders": [', islice(records, most), "{}]}")


def books():
    book = '<book id="{0}"><title>The history of number {0}, in a new edition</title><year>{1}</year></book>\n'
    return up_to(limits.DATA_FILE_BYTES, "<all>", (book.format(n, n % 9) for n in count()), "</all>")


def small_objects():
    record = "[" + ",".join(['{"a":1,"b":2,"c":3}'] * 5) + "]"
    return (f'{{"r":{record}}}\n' for _ in range(limits.MINED_OBJECTS // 20))


def baskets(cost_of_an_item):
    some = [" ".join(str(int(9999 ** rng.random())) for _ in range(37)) + "\n" for _ in range(5000)]
    return (some[n % 5000] for n in range(limits.FILE_ITEMS // (4 + 37 * cost_of_an_item)))


def distinct_items():
    return (" ".join(map(str, range(n, n + 100))) + "\n" for n in range(0, limits.FILE_ITEMS // 403 * 100, 100))


def sales():
    yield "order,item,time\n"
    yield from (f"{n // 10},p{int(9999 ** rng.random())},{n % 10}\n" for n in range(limits.FILE_ITEMS // 7))


def long_texts(opening, line, closing=""):
    """Few items in many bytes. The emoji makes the whole text four times as large."""
    return lambda: up_to(limits.WHOLE_FILE_BYTES, opening, repeat(line.format("🙂" + "x" * 5000)), closing)


def page():
    return up_to(limits.PAGE_BYTES, "<h1>🙂</h1><script>", repeat("ab " * 1000), "</script>")


def same(items):
    return lambda: [" ".join(map(str, range(items))) + "\n"] * 2


CASES = {
    "orders.json": (lambda: orders(limits.DATA_FILE_BYTES), [GUIDE, SCHEMAS]),
    "books.xml": (books, [GUIDE, SCHEMAS]),
    "small-objects.jsonl": (small_objects, [SCHEMAS]),
    "graph.json": (
        lambda: orders(limits.WHOLE_FILE_BYTES, limits.OBJECTS // 41),
        [f"oem show {{}} --format {format}" for format in ("oem", "json", "csv", "dot")],
    ),
    "baskets.dat": (lambda: baskets(1), BASKETS[:1]),
    "distinct-baskets.dat": (distinct_items, BASKETS[:1]),
    "visits.dat": (lambda: baskets(5), BASKETS[1:]),
    "sales.csv": (sales, [*BASKETS, GUIDE]),
    "wide.dat": (long_texts("# words\n", "a {}\n"), BASKETS[:1]),
    "wide.spmf": (long_texts("# words\n", "1 -1 {} -1 -2\n"), BASKETS[1:]),
    "wide.csv": (long_texts("# words\norder,item\n", "1,{}\n"), BASKETS[:1]),
    "wide.oem": (long_texts("Root complex {\n", 'a string "{}"\n', "}"), [GUIDE]),
    "wide.html": (page, [f"oem extract {SPECIFICATION} {{}} --db {{}}.db"]),
    "budget.json": (lambda: [json.dumps([dict.fromkeys(range(30), 1)] * 2)], ["mine schemas {} --all --top 1"]),
    "budget-30.dat": (same(30), ["mine itemsets {} --min-support 2 --top 1"]),
    "budget.dat": (
        same(22),
        [f"mine {kind} {{}} --min-support 2 --top 1" for kind in ("itemsets", "rules")],
    ),
}


def measure(command):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP))

    with tempfile.TemporaryFile("w+") as errors:
        arguments = [sys.executable, "-m", "webominer", *command.split()]
        process = subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=errors, preexec_fn=cap)
        _, status, usage = os.wait4(process.pid, 0)
        errors.seek(0)
        said = errors.read()
    failure = "" if status == 0 or "The budget of" in said else said.strip().splitlines()[-1]
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, failure


def main():
    print("| File | MB | Command | CPU, s | Peak, MB |\n|---|--:|---|--:|--:|")
    failures = 0
    for name, (pieces, commands) in CASES.items():
        if "".join(sys.argv[1:]) not in name:
            continue
        with tempfile.TemporaryDirectory() as folder:
            with (path := Path(folder, name)).open("w", encoding="utf-8") as file:
                file.writelines(pieces())
            for command in commands:
                seconds, megabytes, failure = measure(command.replace("{}", str(path)))
                failures += bool(failure)
                size, shown = path.stat().st_size / limits.MB, command.replace(" {}", "")
                print(f"| {name} | {size:.0f} | `{shown}` | {seconds:.0f} | {megabytes:.0f} | {failure}", flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    raise SystemExit(main())
