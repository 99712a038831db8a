"""The paper's two questions, and every example of the docs, asked of the demo's warehouse through the commands."""

import csv
import io
import json
import re
import shlex
import shutil
from decimal import Decimal
from pathlib import Path

import pytest
from click.testing import CliRunner

from webominer import Warehouse
from webominer.cli.main import main
from webominer.demo.market import MONTHS, offers
from webominer.demo.shops import OWN_SHOP, SHOPS

DOCS = Path(__file__).parents[2] / "docs"


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)


@pytest.fixture(scope="module")
def demo(demo_run):
    return demo_run.db


@pytest.fixture
def run(demo, tmp_path, monkeypatch):
    """Runs a command line on a copy of the demo."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WEBOMINER_DB", str(shutil.copy(demo, tmp_path)))

    def invoke(line, code=0):
        result = CliRunner().invoke(main, shlex.split(line.removeprefix("webominer ")), catch_exceptions=False)
        assert result.exit_code == code, (line, result.output)
        return result

    return invoke


def test_samsung_monitors_around_toronto(run):
    question = examples("questions.md", "sh")[0].strip()
    seventeens = [
        (shop, offer)
        for shop in SHOPS
        for offer in offers(shop, MONTHS)
        if (offer.article.kind, offer.article.brand, offer.article.facts.get("size")) == ("monitor", "Samsung", "17")
    ]
    expected = {
        (shop.name, offer.title, offer.price)
        for shop, offer in seventeens
        if shop.city in ("Toronto", "Mississauga") and offer.price <= 200
    }
    assert 2 <= len(expected) < len(seventeens)
    rows = json.loads(run(f"{question} --format json").stdout)
    assert {(row["shop"], row["title"], Decimal(row["price"])) for row in rows} == expected
    table = run(question)
    assert all(title in table.stdout for _, title, _ in expected)
    assert table.stderr == ""


def test_products_sales_and_reviews_of_four_shops_over_a_year(run):
    question = examples("questions.md", "sh")[1].strip()
    truth = {}
    for shop in SHOPS:
        for month in range(MONTHS + 1):
            for offer in offers(shop, month):
                truth.setdefault((shop.name, offer.title), []).append(offer)
    rows = list(csv.DictReader(io.StringIO(run(f"{question} --format csv").stdout)))
    rows = [row for row in rows if row["shop"] != OWN_SHOP]
    assert sorted((row["shop"], row["title"]) for row in rows) == sorted(truth)
    assert len({row["shop"] for row in rows}) == 4
    articles = {}
    for row in rows:
        year = truth[row["shop"], row["title"]]
        prices = [offer.price for offer in year]
        assert (Decimal(row["low"]), Decimal(row["high"])) == (min(prices), max(prices)), row
        assert min(prices) <= Decimal(row["mean"]) <= max(prices)
        assert (float(row["days_on_sale"]) > 0) == any(offer.old_price for offer in year), row
        assert int(row["review_growth"]) == year[-1].review_count - year[0].review_count, row
        articles.setdefault(row["product_id"], set()).add((year[0].article.mpn, year[0].refurbished))
    assert {len(found) for found in articles.values()} == {1}
    assert len(articles) < len(rows) / 2
    assert re.search("low +mean +high +on sale +rating +reviews", run(question).stdout)


@pytest.mark.parametrize("page", ["questions.md", "attributes.md", "pricing.md"])
def test_the_documented_commands_give_rows(run, page):
    lines = "".join(examples(page, "sh")).splitlines()
    assert lines
    for line in lines:
        result = run(line)
        assert len(result.stdout.splitlines()) > 2 or re.search("Wrote [1-9]", result.stderr) or "--forget" in line, (
            line
        )


def test_the_documented_program_and_definitions(run, capsys):
    exec(examples("questions.md", "python")[0], {})
    assert "Maple Circuit" in capsys.readouterr().out
    Path("mine.toml").write_text(examples("attributes.md", "toml")[0], encoding="utf-16")
    run("categories --define-attributes mine.toml")
    rows = json.loads(run("search -a 'refresh_rate>=144' --format json").stdout)
    assert rows
    assert {re.search("SL270Q|KA24G2|KA27G3", f"{row['title']} {row['mpn']}") is not None for row in rows} == {True}


def test_the_documented_queries_give_rows(demo):
    with Warehouse(demo) as warehouse:
        views = [table["name"] for table in warehouse.tables() if table["kind"] == "view"]
        for query in [*examples("views.md", "sql"), *(f"SELECT * FROM {view} LIMIT 1" for view in views)]:
            assert warehouse.sql(query), query


def test_the_views_are_as_documented_on_both_engines(warehouse):
    table = re.findall(
        r"^\| `(\w+)` \| [^|]+ \| (.+) \|$", (DOCS / "views.md").read_text(encoding="utf-8"), re.MULTILINE
    )
    assert len(table) == 10
    for name, columns in table:
        assert list(warehouse.sql(f"SELECT * FROM {name}").columns) == re.findall(r"`(\w+)`", columns)
    assert not any(warehouse.sql(query) for query in examples("views.md", "sql"))


def test_the_comparison_view_agrees_with_compare(demo):
    with Warehouse(demo) as warehouse:
        viewed = warehouse.sql("SELECT * FROM product_comparison")
        by_product = {row["product_id"]: row for row in viewed if row["currency"] == "CAD" and row["shops"] > 1}
        lines = warehouse.matrix(shop=[OWN_SHOP, *(shop.name for shop in SHOPS if shop.currency == "CAD")])
    compared = [(line, by_product[line["product_id"]]) for line in lines if line["product_id"] in by_product]
    assert len(compared) > 10
    for line, row in compared:
        assert (line["cheapest_shop"], float(line["spread"])) == (row["cheapest_shop"], float(row["spread"]))


def test_no_amount_is_cut_when_the_shops_do_not_fit_side_by_side(run, monkeypatch):
    rows = json.loads(run("compare CL175S --currency CAD --format json").stdout)
    wide = run("compare CL175S --currency CAD").stdout
    monkeypatch.setattr("webominer.cli.comparison_table._PIPE_WIDTH", 80)
    narrow = run("compare CL175S --currency CAD").stdout
    assert max(map(len, narrow.splitlines())) <= 80 < max(map(len, wide.splitlines()))
    assert all(f"{row['converted_price']} CAD" in table for row in rows for table in (wide, narrow))


def test_an_empty_answer_and_a_wrong_call(run):
    assert run("search tractor").stderr == "No offers found.\n"
    assert run("compare tractor --format csv").stdout.startswith("offer_id,shop,title,price")
    assert run("summary tractor --format json").stdout.split() == ["[", "]"]
    assert "an amount" in run("search --max-price cheap", code=2).stderr
    assert "needs a file" in run("export --format parquet", code=2).stderr
