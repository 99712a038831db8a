"""Naming offers, linking many, and taking decisions back."""

import json

import pytest
from click.testing import CliRunner

from tests.matching.stock import BLACK, groups, stock
from webominer import WebominerError
from webominer.cli.main import main


def test_decisions_are_listed_and_undone_and_repeating_them_is_harmless(warehouse):
    a, b, c = (stock(warehouse, shop, BLACK)[0] for shop in "abc")
    (d,) = stock(warehouse, "d", "Quiet cans")
    for _ in range(2):
        warehouse.unlink(a)
        warehouse.unlink(a, b)
        warehouse.link(b, d)
    listed = warehouse.match_decisions()
    assert [(it["same"], it["pairs"], it["left_offer_id"], it["right_shop"]) for it in listed] == [
        (True, 1, b, "d"),
        (False, 2, a, "b"),
    ]
    assert [warehouse.undo_match_decision(c, a), warehouse.undo_match_decision(c, a)] == [True, False]
    assert (groups(warehouse), warehouse.match_decisions()) == ([{a, b, c, d}], listed[:1])
    warehouse.undo_match_decision(b, d)
    assert groups(warehouse) == [{a, b, c}]


def test_a_shops_skus_are_linked_to_rivals_offers(warehouse):
    kettle, iron = stock(warehouse, "mine", {"title": "Kettle", "sku": "7"}, "Iron")
    one, other = stock(
        warehouse, "rival", {"title": "Boiler", "sku": "7"}, {"title": "Press", "url": "https://r.example/p"}
    )
    with pytest.raises(WebominerError, match="several offers"):
        warehouse.link_pairs([("mine1", other), ("7", one)])
    assert groups(warehouse) == []
    pairs = [("7", one), ("mine1", "https://r.example/p")]
    with pytest.raises(WebominerError, match="no offer of mine has the SKU or address 'lost'"):
        warehouse.link_pairs([*pairs, ("lost", one)], shop="mine")
    assert warehouse.link_pairs(pairs, shop="mine") == [(kettle, one), (iron, other)]
    assert groups(warehouse) == [{kettle, one}, {iron, other}]


@pytest.mark.parametrize(
    ("content", "arguments"),
    [
        ("", ["mine:2", "rival0"]),
        ("", ["2", "RIVAL:rival0", "--shop", "mine"]),
        ("left_id,right_id,score\n2,rival0,0.4\n", []),
        ("My links;;\nSKU;Rival shop;Rival SKU\n2;rival;rival0\n;;\n", []),
        ("left_offer_id,right_offer_id\n1,2\n", []),
    ],
)
def test_the_command_links_skus_and_files(sqlite_warehouse, sqlite_db, tmp_path, content, arguments):
    stock(sqlite_warehouse, "mine", {"title": "Kettle", "sku": "2"})
    stock(sqlite_warehouse, "rival", "Boiler")
    (path := tmp_path / "pairs.csv").write_text(content)
    result = CliRunner().invoke(
        main, ["match", "--link", *(arguments or [str(path)]), "--format", "json", "--db", str(sqlite_db)]
    )
    assert [(row["title"], row["product_id"]) for row in json.loads(result.stdout)] == [("Kettle", 1), ("Boiler", 1)]
