"""K-schemas of 10,000 to 100,000 transactions of about 30 atoms, at 1% support and k up to 4.

    python benchmarks/mining_schemas.py

Each figure is one whole `webominer mine schemas` process, from a JSON Lines file to CSV.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

SIZES = (10_000, 30_000, 100_000)


def order(rng):
    """Optional fields, nested objects, repeated atoms and repeated objects, with skewed values."""

    def skewed(choices):
        return int(choices ** rng.random())

    def some(share, **fields):
        return {label: value for label, value in fields.items() if rng.random() < share}

    return {
        "id": rng.getrandbits(40),
        "status": skewed(6),
        "channel": skewed(4),
        "day": rng.randrange(365),
        **some(0.6, coupon=skewed(50), gift=rng.random() < 0.3, note=rng.getrandbits(30), source=skewed(12)),
        "customer": {
            "name": rng.getrandbits(20),
            **some(0.8, tier=skewed(5), language=skewed(10), age=rng.randrange(18, 90)),
            "address": some(0.9, country=skewed(30), city=skewed(2000), street=rng.getrandbits(20)),
        },
        "payment": some(0.9, method=skewed(6), currency=skewed(8), total=rng.randrange(50_000)),
        "tag": [skewed(40) for _ in range(rng.randrange(5))],
        "line": [
            {
                "product": skewed(5000),
                "count": skewed(6),
                **some(0.65, colour=skewed(12), size=skewed(7), sale=skewed(9)),
            }
            for _ in range(rng.randint(1, 5))
        ],
    }


def atoms(value):
    if isinstance(value, dict):
        value = list(value.values())
    return sum(map(atoms, value)) if isinstance(value, list) else 1


def measure(path, options):
    """The schemas found, CPU seconds, and peak megabytes."""
    result = path.with_suffix(".csv")
    command = ["mine", "schemas", path, "--min-support", "1%", "--max-k", "4", "-o", result, *options]
    process = subprocess.Popen([sys.executable, "-m", "webominer", *command], stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, "the command failed, or its budget cut the result"
    with result.open("rb") as rows:
        return sum(1 for _ in rows) - 1, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main():
    print("| Kind | Transactions | Atoms each | Schemas | CPU, s | Peak, MB |\n|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for size in SIZES:
            rng, path, total = random.Random(size), Path(folder, "orders.jsonl"), 0
            with path.open("w") as file:
                for _ in range(size):
                    total += atoms(transaction := order(rng))
                    print(json.dumps(transaction), file=file)
            for kind, options in (("structure", []), ("association", ["--values"])):
                schemas, seconds, megabytes = measure(path, options)
                cells = f"{size:,} | {total / size:.1f} | {schemas:,} | {seconds:.1f} | {megabytes:.0f}"
                print(f"| {kind} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
