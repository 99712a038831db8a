import csv
import io
import json

import pytest

from tests.support.listings import PARTS, STOCK, listing, without


@pytest.fixture
def two_days(run):
    for number, prices in enumerate([STOCK, without("Tern Fuel Cap") | {"Tern Brake Disc": "29.00"}], 1):
        run("load", "-", "--url", PARTS, "--at", f"2025-01-0{number}", input=listing(prices))


def test_a_bad_file_is_named_and_the_rest_load(run, tmp_path):
    files = {"good.html": listing(), "empty.html": b"", "bad.html.gz": b"\x1f\x8b\x08 not gzip at all"}
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    result = run("load", tmp_path, tmp_path / "missing.html", "--url", PARTS, code=1)
    assert result.stdout == ""
    for said in (
        "bad.html.gz: it is",
        "missing.html: no such file",
        "empty.html: The page is empty",
        "with 4 products",
    ):
        assert said in result.stderr


def test_changes(run, two_days):
    rows = json.loads(run("changes", "--since", "2025-01-02", "--format", "json").stdout)
    assert [
        (row["kind"], row["at"], row["shop"], row["title"], row["previous_price"], row["price"]) for row in rows
    ] == [
        ("price", "2025-01-02T00:00:00+00:00", "parts.example", "Tern Brake Disc", "58.00", "29.00"),
        ("gone", "2025-01-02T00:00:00+00:00", "parts.example", "Tern Fuel Cap", "9.50", None),
    ]
    assert "-50.0% from 58.00" in run("changes", "disc", "--direction", "down").stdout
    assert run("changes", "--since", "1d", "--format", "csv").stdout.startswith("at,kind,shop,title,")


def test_history(run, two_days):
    rows = csv.DictReader(io.StringIO(run("history", "disc", "--format", "csv").stdout))
    assert [(row["at"][:10], row["price"]) for row in rows] == [("2025-01-01", "58.00"), ("2025-01-02", "29.00")]
    assert run("history", "--offer", "3").stdout.split()[-2:] == ["2025-01-02", "gone"]


def test_shops(run, two_days, tmp_path):
    run("shops", "parts.example", "--rename", "Tern", "--location", "Toronto")
    run("load", "-", "--url", PARTS, input=b"")
    (shop,) = json.loads(run("shops", "--format", "json").stdout)
    assert (shop["shop"], shop["offers"], shop["gone"], shop["health"]) == ("Tern", 3, 1, "failing")
    assert "Toronto" in shop["location"]

    (fix := tmp_path / "fix.toml").write_text("[prize]\nselector = 'b'", encoding="utf-16")
    assert "'prize'" in run("shops", "Tern", "--corrections", fix, code=1).stderr
    assert "did you mean 'Tern'" in run("shops", "Terns", "--remove", code=2).stderr
    assert "--yes" in run("shops", "Tern", "--remove", input="y\n", code=2).stderr
    run("shops", "Tern", "--remove", "--yes")
    assert json.loads(run("shops", "--format", "json").stdout) == []


def test_text_from_pages_stays_text(run):
    query = "SELECT '=1+1' AS a, char(27) || '[2J[bold]x' AS b, -5 AS c"
    assert run("sql", query, "--format", "csv").stdout.splitlines()[1].startswith("'=1+1,")
    assert run("sql", query).stdout.split()[-3:] == ["=1+1", "[2J[bold]x", "-5"]


def test_a_wide_table_cuts_no_amount(run):
    amounts = [f"12345678.{number}1" for number in range(30)]
    assert run("sql", f"SELECT {', '.join(amounts)}").stdout.split()[-30:] == amounts


@pytest.mark.parametrize(
    "arguments",
    [
        ["load", "x.html", "--at", "01/02/2025"],
        ["load", "x.html", "--url", "parts.example"],
        ["load", "x.html", "--shop", " "],
        ["changes", "--since", "2025-02-01", "--until", "2025-01-01"],
        ["shops", "--remove"],
        ["sql"],
        ["sql", "SELECT 1", "--timeout", "0"],
        ["sql", "SELECT 1", "--db", "mysql://shops"],
    ],
)
def test_a_wrong_call_exits_with_2(run, arguments):
    assert "Error: " in run(*arguments, code=2).stderr


def test_a_question_does_not_make_a_warehouse(run, tmp_path):
    assert "no warehouse" in run("changes", "--db", tmp_path / "typo.db", code=1).stderr
    assert list(tmp_path.iterdir()) == []


def test_an_output_file_never_replaces_a_warehouse_or_a_source(run, two_days, sqlite_db, tmp_path):
    for command in ("search", "export", "oem show", "nfa"):
        assert "is a database" in run(*command.split(), "-o", sqlite_db, code=2).stderr
    assert "is a database" in run("export", sqlite_db, "--format", "csv", code=2).stderr
    assert len(json.loads(run("search", "--format", "json").stdout)) == 3
    baskets = tmp_path / "baskets.csv"
    baskets.write_text("tea,cup\ntea\n")
    for command in ("mine itemsets", "mine schemas", "oem show", "oem guide", "extract"):
        assert "would overwrite" in run(*command.split(), baskets, "-o", baskets, code=2).stderr
    assert baskets.read_text() == "tea,cup\ntea\n"


def test_a_dash_is_standard_output(run, two_days, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for command in ("search", "export"):
        assert run(command, "-o", "-", "--format", "csv").stdout.startswith("offer_id,")
    assert list(tmp_path.iterdir()) == []


def test_one_url_serves_for_all_the_pages_of_a_listing(run, tmp_path):
    later = {f"Tern Gasket {size} mm": "5.00" for size in range(4)}
    for day, prices in enumerate([later, without("Tern Gasket 3 mm", later)], 1):
        (tmp_path / "1.html").write_bytes(listing(next_url="?page=2"))
        (tmp_path / "2.html").write_bytes(listing(prices, head=f'<link rel="canonical" href="{PARTS}?page=2">'))
        run("load", tmp_path, "--url", PARTS, "--at", f"2025-01-0{day}")
    rows = json.loads(run("changes", "--since", "2025-01-02", "--format", "json").stdout)
    assert [(row["kind"], row["title"]) for row in rows] == [("gone", "Tern Gasket 3 mm")]
    assert "2 pages had been stored" in run("load", tmp_path, "--url", PARTS, "--at", "2025-01-02").stderr


def test_a_time_in_the_future_is_pointed_out(run):
    assert "in the future" in run("load", "-", "--url", PARTS, "--at", "2925-01-01", input=listing()).stderr
