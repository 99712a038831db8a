from dataclasses import replace
from decimal import Decimal

import pytest
from click.testing import CliRunner

from tests.support.listings import PARTS, day
from webominer import Product
from webominer.cli.main import main
from webominer.ingest.page_records import prepare_page
from webominer.miner.extraction import extract
from webominer.sources.snapshot import Snapshot
from webominer.tuples import Provenance

BLANK = extract(b"")


@pytest.fixture
def item():
    def make(title, price="10", path=None, **fields):
        url = f"https://parts.example{path or '/p/' + title.lower().replace(' ', '-')}"
        return Product(
            title=title, price=price and Decimal(price), **{"url": url, "currency": "USD", "confidence": 0.95} | fields
        )

    return make


@pytest.fixture
def seen():
    """Makes a page that yields exactly these products, so that history is tested apart from extraction."""

    def make(number, products, url=PARTS, minutes=0, kind="list", how=None, body=None, **fields):
        products = list(products)
        source = "product_page" if kind == "detail" else "card"
        provenances = [Provenance(**{"source": source, "price_slot": "b"} | (how or {})) for _ in products]
        page = replace(
            BLANK, kind=kind, products=products, provenances=provenances, failure=None, warnings=[], **fields
        )
        return prepare_page(Snapshot(body or repr(products).encode(), url, day(number, minutes)), page, "parts.example")

    return make


@pytest.fixture
def story():
    """The changes after the first day, as (day of January, kind, title)."""
    return lambda warehouse: [(row["at"].day, row["kind"], row["title"]) for row in warehouse.changes(since=day(2))]


@pytest.fixture
def run(sqlite_db):
    def invoke(*arguments, code=0, **options):
        result = CliRunner().invoke(
            main, list(map(str, arguments)), env={"WEBOMINER_DB": sqlite_db}, catch_exceptions=False, **options
        )
        assert result.exit_code == code, result.output
        return result

    return invoke
