import csv
import json
from decimal import Decimal

import pytest
from click.testing import CliRunner

from webominer.cli.main import main


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def files(tmp_path):
    (tmp_path / "mine.csv").write_text(
        "id,title,price\nm1,Aurelo Hush AH700B Headphones,300\nm2,Ombrel Phone 15 128GB,800\n"
    )
    (tmp_path / "rival.csv").write_text(
        "SKU;Name;Preis\nr1;Ombrel Phone 15 256GB;790,00\nr2;Aurelo AH700B Hush;279,90\n"
    )
    return tmp_path / "mine.csv", tmp_path / "rival.csv"


def test_match_prints_the_pairs_of_two_files(files):
    (row,) = csv.DictReader(run("match", *files, "--format", "csv").stdout.splitlines())
    assert (list(row)[:3], row["left_id"], row["right_id"]) == (["left_id", "right_id", "score"], "m1", "r2")


def test_catalogues_with_no_rows_give_the_headings_alone(tmp_path):
    (empty := tmp_path / "empty.csv").write_text("id,title\n")
    assert run("match", empty, empty, "--format", "csv").stdout.startswith("left_id,right_id,score")


def test_a_catalogue_loaded_as_a_shop_shows_where_it_is_undercut(files, sqlite_db):
    assert run("load", *files, "--currency", "EUR", "--db", sqlite_db).exit_code == 0
    undercut = ["match", "--undercut", "mine", "--format", "json", "--db", sqlite_db]
    (row,) = json.loads(run(*undercut).stdout)
    assert (row["sku"], row["rival_shop"], Decimal(row["difference"])) == ("m1", "rival", Decimal("20.1"))
    assert run("match", "--unlink", row["offer_id"], row["rival_offer_id"], "--db", sqlite_db).exit_code == 0
    assert json.loads(run(*undercut).stdout) == []


def test_wrong_calls(files):
    assert run("match", files[0]).exit_code == 2
    assert run("match", *files, "--doubtful").exit_code == 2
    assert run("match", *files, "-o", files[0]).exit_code == 2
    missing = run("match", files[0], files[0].with_name("none.csv"))
    assert (missing.exit_code, "none.csv: No such file" in missing.stderr) == (1, True)


def test_an_unclear_price_does_not_stop_a_match(files):
    files[1].write_text("id,title,price\nr1,Ombrel Phone 15 256GB,1.299\nr2,Aurelo AH700B Hush,from 279\n")
    result = run("match", *files, "--format", "json")
    assert [(row["left_id"], row["right_id"]) for row in json.loads(result.stdout)] == [("m1", "r2")]
    assert "line 3: 'from 279' is not one amount" in result.stderr


def test_a_file_with_nothing_to_match_by_is_refused(files):
    files[1].write_text("id,price\nr1,279\n")
    result = run("match", *files)
    assert (result.exit_code, "nothing to match by" in result.stderr) == (1, True)
