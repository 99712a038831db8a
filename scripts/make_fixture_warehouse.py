"""Write a small warehouse that uses every kind of stored data, for tests to hold later versions to.

    python scripts/make_fixture_warehouse.py

It goes to tests/warehouse/released/<version>.db.gz, beside the answers that this version gives. <version>.tar.gz holds
the same with a mirror, for each engine; that needs PostgreSQL's server programs. Run it once for each release, and
 never change the files of a version that has been released.
"""

import glob
import gzip
import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import threading
from contextlib import chdir, closing
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

from tests.support.databases import PostgresServer  # noqa: E402
from tests.support.listings import STOCK, day, listing, snapshot, without  # noqa: E402
from tests.warehouse.released_answers import RELEASED, answers  # noqa: E402
from webominer import Product, Snapshot, Warehouse, __version__, crawl, oem  # noqa: E402
from webominer.tuples import Review, Variant  # noqa: E402

EXTRAS = """<form action="/search"><label>Find <input name="q"></label><button>Go</button></form>
<a href="/club"><img src="/banner.jpg" alt="Join the club" width="600" height="200"></a>
<section><h2>About us</h2><p>We have sold parts for old cars since the year in which they were new, and still
pack every order by hand in the same shed by the river.</p></section>
<table><tr><th>Opens</th><td>at nine</td></tr><tr><th>Closes</th><td>at five</td></tr>
<tr><th>Sundays</th><td>closed</td></tr></table>"""
ARTICLES = "".join(
    f'<li><h3 class="title">On {topic} in old cars</h3><p class="author">A. Tern and B. Skua</p><p>{year}</p></li>'
    for topic, year in [("rust", 2001), ("brakes", 2004), ("wipers", 2009)]
)


class Shop(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200 if self.path == "/parts" else 404)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(listing())

    def log_message(self, *_):
        pass


def fill(warehouse, mirror=False):
    warehouse.correct_shop("parts.example", '[price]\nselector = ".price"')
    warehouse.load(snapshot(1, extra=EXTRAS))
    warehouse.watch("filter", under=13, name="cheap filters")
    warehouse.load(snapshot(2, without("Tern Fuel Cap") | {"Tern Air Filter": "12.00"}))
    warehouse.load(snapshot(3, STOCK | {"Tern Air Filter": "12.00", "Tern Wiper Pair": "2100.00"}))
    disc = Product(sku="D-1", title="Tern Bremsscheibe 280 mm", price=Decimal("49.995"), currency="EUR", brand="Tern")
    disc.specifications = {"Gewicht": "2 kg"}
    disc.variants = [Variant(title="Paar", price=Decimal("95"))]
    disc.reviews = [Review(text="Läuft ruhig.", rating=5.0, date="2024-12-30")]
    warehouse.load_products([disc], shop="mine", at=day(3))
    library = Snapshot(f"<ul>{ARTICLES}</ul>".encode(), "https://library.example/", day(1))
    warehouse.load(library, patterns=[ROOT / "examples/patterns/article.toml"])

    ids = {row["title"]: row["offer_id"] for row in warehouse.search()}
    warehouse.link(ids[disc.title], ids["Tern Brake Disc"])
    warehouse.set_category([ids[disc.title]], "Cars > Brakes")
    warehouse.set_rate("EUR", "USD", "1.10", on="2025-01-01")
    warehouse.locate_shop("parts.example", "Toronto")
    warehouse.rename_shop("parts.example", "Tern Parts")
    Path("birds.json").write_text('[{"name": "Tern", "wings": 2, "eats": ["fish", "krill"]}]')
    oem.save(warehouse, "birds", oem.read("birds.json"))

    with HTTPServer(("127.0.0.1", 0), Shop) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            crawl.crawl(warehouse, f"http://127.0.0.1:{server.server_port}/parts", shop="live", delay=0, mirror=mirror)
        finally:
            server.shutdown()
    warehouse.check_alerts()


def write_with_mirrors():
    programs = Path(max(glob.glob("/usr/lib/postgresql/*/bin")))
    server = PostgresServer(programs)
    try:
        server.wait()
        url = server.new_database("template0")
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            for engine, db in {"sqlite": "sqlite.db", "postgres": url}.items():
                os.environ["WEBOMINER_MIRROR"] = f"{engine}.mirror"
                with Warehouse(db) as warehouse:
                    fill(warehouse, mirror=True)
                    Path(f"{engine}.jsonl").write_text(answer_lines(answers(warehouse)), encoding="utf-8")
            dump = subprocess.check_output([programs / "pg_dump", "--inserts", "--no-owner", url], text=True)
            Path("postgres.sql").write_text(re.sub(r"(?m)^\\.*", "", dump), encoding="utf-8")
            shutil.make_archive(str(RELEASED / __version__), "gztar")
    finally:
        server.stop()


def answer_lines(said):
    return "".join(
        f"{json.dumps([question, row], ensure_ascii=False)}\n" for question, rows in said.items() for row in rows
    )


def main():
    RELEASED.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        with Warehouse("fixture.db") as warehouse:
            fill(warehouse)
            said = answers(warehouse)
        with closing(sqlite3.connect("fixture.db")) as connection:
            connection.execute("VACUUM")
        (RELEASED / f"{__version__}.db.gz").write_bytes(gzip.compress(Path("fixture.db").read_bytes(), mtime=0))
    (RELEASED / f"{__version__}.jsonl").write_text(answer_lines(said), encoding="utf-8")
    write_with_mirrors()


if __name__ == "__main__":
    main()
