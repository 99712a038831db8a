"""What is asked of each released version's warehouse. Leave out whatever depends on today's date."""

import json
from pathlib import Path

from webominer import crawl, oem

RELEASED = Path(__file__).parent / "released"

_TABLES = (
    "product observation period anomaly variant specification review list text singleton form form_field structure"
)


def answers(warehouse):
    found = {
        "shops": [row | {"health": None, "note": None} for row in warehouse.shops()],
        "search": warehouse.search("tern", currency="USD", as_of="2025-01-03"),
        "changes": warehouse.changes(),
        "history": warehouse.history(),
        "matches": [{name: row[name] for name in ("offer_id", "product_id")} for row in warehouse.matches()],
        "categories": warehouse.categories(),
        "watches": warehouse.watches(),
        "alerts": warehouse.alerts(),
        "pages": warehouse.pages(),
        "bytes": [{"size": len(warehouse.snapshot(row["page_id"]).body)} for row in warehouse.pages() if row["kept"]],
        "crawls": [{"url": report.url, "status": report.status} for report in crawl.crawls(warehouse)],
        "oem": oem.collections(warehouse),
        "corrections": warehouse.sql("SELECT name, corrections FROM company"),
    }
    for table in (*_TABLES.split(), "tuple_article", "tuple_article__author"):
        found[table] = warehouse.sql(f"SELECT * FROM {table}")
    return json.loads(json.dumps(found, default=str))
