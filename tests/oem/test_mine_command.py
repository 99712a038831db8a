import json
from xml.etree import ElementTree

import pytest


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "baskets.dat").write_text("1 2 10\n2 10\n2\n1 2\n")
    (tmp_path / "visits.txt").write_text("1 2 -1 3 -1 -2\n1 2 -1 4 -1 3 -1 -2\n")
    (tmp_path / "people.json").write_text(json.dumps([{"a": 1, "b": {"c": "\x1b[2J\x9b"}}] * 2 + [{"a": 2}]))
    return tmp_path


def rows(result, *names):
    return [tuple(row[name] for name in names) for row in json.loads(result.stdout)]


def test_itemsets(run, files):
    found = run("mine", "itemsets", "baskets.dat", "--min-support", "50%", "--format", "json")
    assert sorted(rows(found, "items", "support")) == [([1], 2), ([1, 2], 2), ([2], 4), ([2, 10], 2), ([10], 2)]
    table = run("mine", "itemsets", "baskets.dat", "--min-support", 2, "--maximal")
    assert "2, 10" in table.stdout
    assert "2 itemsets in 4 transactions" in table.stderr


def test_rules(run, files):
    found = run("mine", "rules", "baskets.dat", "--min-support", 2, "--min-confidence", "90%", "--format", "json")
    assert sorted(rows(found, "antecedent", "consequent", "confidence", "lift")) == [
        ([1], [2], 1, 1),
        ([10], [2], 1, 1),
    ]


def test_sequences(run, files):
    command = ["mine", "sequences", "visits.txt", "--min-support", 2]
    assert "1 + 2 → 3" in run(*command).stdout
    assert ([[1, 2], [3]],) in rows(run(*command, "--format", "json"), "sequence")
    assert "→" not in run(*command, "--max-gap", 1).stdout


def test_a_table_has_the_closed_schemas_and_a_machine_format_all(run, files):
    command = ["mine", "schemas", "people.json", "--min-support", 2]
    assert rows(run(*command, "--format", "json"), "schema", "k", "support") == [
        ("{a}", 1, 3),
        ("{a, b {c}}", 2, 2),
        ("{b {c}}", 1, 2),
    ]
    assert [run(*command, *more).stdout.count("#") for more in ([], ["--all"], ["--top", 1])] == [2, 3, 1]
    trees = run(*command, "--values", "--draw", "trees.svg").stdout
    assert "\x1b" not in trees and "\x9b" not in trees
    assert "2-schema, support 2" in ElementTree.parse(files / "trees.svg").getroot().itertext()


def test_a_cut_result_is_printed_and_the_command_fails(run, files):
    cut = run("mine", "itemsets", "baskets.dat", "--min-support", 1, "--budget", 3, "--format", "jsonl", status=1)
    assert len(cut.stdout.splitlines()) == 3
    assert "cut short" in cut.stderr


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("itemsets baskets.dat --min-support 0", 2, "minimum support"),
        ("rules baskets.dat --min-confidence 80", 2, "from 0 to 1"),
        ("itemsets baskets.dat --brand Acme", 2, "--brand is for"),
        ("sequences --max-gap 2", 2, "--max-gap is for"),
        ("sequences visits.txt --max-gap 0", 2, "above 0"),
        ("sequences people.json", 1, "an array of events"),
        ("itemsets baskets.dat --encoding klingon", 2, "unknown encoding"),
        ("schemas missing.json", 1, "cannot read missing.json"),
        ("rules --db missing.db", 1, "missing.db"),
    ],
)
def test_a_wrong_call_is_explained(run, files, arguments, status, message):
    assert message in run("mine", *arguments.split(), status=status).stderr


def test_with_no_shops_the_objects_stored_last_need_no_name(run, examples):
    run("oem", "extract", examples / "cricket.spec", examples / "cricket")
    for command in (["oem", "show"], ["oem", "guide"], ["mine", "schemas", "--min-support", 4]):
        assert "Country" in run(*command).stdout
        assert run(*command).stdout == run(*command, "--name", "cricket").stdout
