"""Reading users' files: growth at ten times the size, and each limit under a cap of 2 GB.

python benchmarks/files.py growth
python benchmarks/files.py limits [NAME...]
"""

import argparse
import base64
import gzip
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterable, Iterator
from datetime import date, timedelta
from pathlib import Path

from webominer import limits
from webominer.limits import MB
from webominer.sources.streams import WHOLE_FILE

CAP = 2048 * MB
HEADINGS = "sku title brand gtin price cost currency availability url image description".split()


def rows(count: int, size: int = 0) -> Iterator[list[str]]:
    """Every field differs from row to row, and an emoji makes Python take four bytes for each character."""
    for n in range(count):
        row = [f"S{n}", f"Kettle T{n}X", f"Brand {n % 999}", str(4012345000000 + n), f"{5 + n % 9000 / 100:.2f}"]
        row += [f"{1 + n % 300 / 100:.2f}", "EUR", "in stock", f"https://a.example/p/{n}", f"https://a.example/{n}.jpg"]
        yield [*row, "🙂" * (n % 100 == 0) + "w" * max(1, size - sum(map(len, row)) - 16)]


def write(path: Path, pieces: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(pieces)


def as_csv(path: Path, count: int, size: int = 0) -> None:
    write(path, (",".join(row) + "\n" for part in ([HEADINGS], rows(count, size)) for row in part))


def as_feed(path: Path, count: int, size: int = 0) -> None:
    items = ("".join(f"<g:{k}>{v}</g:{k}>" for k, v in zip(HEADINGS, row, strict=True)) for row in rows(count, size))
    opening = '<rss xmlns:g="http://base.google.com/ns/1.0"><channel>'
    write(
        path,
        (text for part in ([opening], map("<item>{}</item>".format, items), ["</channel></rss>"]) for text in part),
    )


def as_json(path: Path, count: int, size: int = 0) -> None:
    write(
        path,
        (json.dumps(dict(zip(HEADINGS, row, strict=True)), ensure_ascii=False) + "\n" for row in rows(count, size)),
    )


def as_log(path: Path, days: int) -> None:
    lines = (
        f"{date(2020, 1, 1) + timedelta(day)},Shop {n % 2},S{n // 2},Kettle {n // 2},{10 + (day + n) // 7 % 5}\n"
        for day in range(days)
        for n in range(100)
    )
    write(path, ["date,shop,sku,title,price\n", *lines])


def as_workbook(path: Path, count: int, last_cell: str | None = None) -> None:
    import openpyxl

    book = openpyxl.Workbook(write_only=not last_cell)
    sheet = book.active or book.create_sheet()
    for part in ([HEADINGS], rows(count)):
        for row in part:
            sheet.append(row)
    if last_cell:
        sheet[last_cell].fill = openpyxl.styles.PatternFill("solid", fgColor="FFFF00")
    book.save(path)


def as_har(path: Path) -> None:
    page = {"mimeType": "text/html", "text": "<html>🙂" + "w" * 10_000}
    entry = json.dumps(
        {"request": {"url": "https://a.example/"}, "response": {"status": 200, "content": page}}, ensure_ascii=False
    )
    write(path, ['{"log":{"entries":[', *[entry + ","] * (WHOLE_FILE // 10_200), entry, "]}}"])


def as_mhtml(path: Path) -> None:
    picture = f"--cut\nContent-Type: image/png\n\n{base64.encodebytes(bytes(MB * 7 // 10)).decode()}"
    opening = (
        "MIME-Version: 1.0\nContent-Type: multipart/related; boundary=cut\n\n--cut\nContent-Type: text/html\n\n<p>\n"
    )
    write(path, [opening, *[picture] * (WHOLE_FILE // len(picture) - 1), "--cut--\n"])


def as_zip(path: Path, count: int) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for n in range(count):
            archive.writestr(f"{n}.css", b"")


def as_warc(path: Path, count: int) -> None:
    record = "WARC/1.1\nWARC-Type: revisit\nWARC-Target-URI: https://a.example/{0}\n"
    record += "WARC-Refers-To: <{0}>\nContent-Length: 0\n\n"
    write(path, map(record.format, range(count)))


ROWS, BYTES = limits.CATALOGUE_ROWS, limits.CATALOGUE_BYTES
AT_THE_LIMITS: dict[str, Callable[[Path], object]] = {
    "most-rows-and-bytes.csv": lambda path: as_csv(path, ROWS, BYTES // ROWS),
    "most-rows-and-bytes.jsonl": lambda path: as_json(path, ROWS, BYTES // ROWS - 160),
    "most-bytes.xml": lambda path: as_feed(path, 100_000, BYTES // 100_000 - 240),
    "most-bytes.xlsx": lambda path: as_workbook(path, 240_000),
    "most-bytes.har": as_har,
    "most-bytes.mhtml": as_mhtml,
    "most-bytes.html": lambda path: path.write_bytes(b"<html>".ljust(limits.PAGE_BYTES)),
    "most-members.zip": lambda path: as_zip(path, limits.ARCHIVE_MEMBERS),
    "most-records.warc": lambda path: as_warc(path, limits.ARCHIVE_MEMBERS),
    "too-many-rows.csv": lambda path: write(path, ["sku,price\n", "a,1\n" * (BYTES // 5)]),
    "too-many-columns.csv": lambda path: write(path, ["," * (BYTES - 1), "a"]),
    "too-many-members.zip": lambda path: as_zip(path, limits.ARCHIVE_MEMBERS + 1),
    "too-many-bytes.csv.gz": lambda path: path.write_bytes(gzip.compress(b"a,1\n" * 4 * MB) * 256),
}
GROWING: dict[str, tuple[int, Callable[[Path, int], object]]] = {
    "rows.csv": (1000, as_csv),
    "rows.xml": (1000, as_feed),
    "rows.xlsx": (1000, as_workbook),
    "days.csv": (10, as_log),
    "fill-colour.xlsx": (104_857, lambda path, row: as_workbook(path, 20, f"XFD{row}")),
}


def measure(path: Path, job: str) -> dict[str, object]:
    output = subprocess.run([sys.executable, __file__, job, path], capture_output=True, text=True)
    return json.loads(output.stdout) if output.stdout else {"result": f"CRASH {output.stderr[-200:]}"}


def work(path: str, job: str) -> None:
    """In a process of its own. "read" stops before pages are extracted or anything is stored."""
    resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP))
    from webominer import Warehouse

    with Warehouse(f"{path}.db") as warehouse:
        warehouse.load_products([{"sku": "a", "title": "Kettle", "price": 1}], shop="warm-up")
        start = time.process_time()
        report = warehouse.load(path, dry_run=job == "read")
    count = sum(shop.rows for catalogue in report.catalogues for shop in catalogue.shops)
    result = report.failures[0].partition(": ")[2] if report.failures else f"{count} rows, {report.pages} pages"
    peak = next(int(line.split()[1]) for line in Path("/proc/self/status").read_text().splitlines() if "VmHWM" in line)
    print(json.dumps({"seconds": round(time.process_time() - start, 2), "MB": peak // 1024, "result": result}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["growth", "limits", "read", "load"])
    parser.add_argument("names", nargs="*")
    parser.add_argument("--store", action="store_true", help="at the limits, also store what was read")
    options = parser.parse_args()
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    if options.job in ("read", "load"):
        return work(options.names[0], options.job)
    for name in options.names or (GROWING if options.job == "growth" else AT_THE_LIMITS):
        with tempfile.TemporaryDirectory() as folder:
            if options.job == "limits":
                AT_THE_LIMITS[name](path := Path(folder, name))
                print(f"{name:28}{measure(path, 'load' if options.store else 'read')}", flush=True)
                continue
            size, make = GROWING[name]
            found = []
            for times in (1, 10):
                make(path := Path(folder, f"{times}-{name}"), size * times)
                found.append(measure(path, "load"))
            ratio = found[1]["seconds"] / found[0]["seconds"]  # type: ignore[operator]
            print(f"{name:18}{ratio:5.1f} times  {found[0]}  {found[1]}", flush=True)
    return None


if __name__ == "__main__":
    main()
