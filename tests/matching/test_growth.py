"""Large warehouses: few pairs, few offers read, and work that is kept."""

import sqlite3
from contextlib import closing

import pytest

from benchmarks.matching_growth import invented
from tests.matching.stock import BLACK, GTIN, groups, stock
from webominer.analysis.matching import rescoring


def count_pairs(warehouse):
    return warehouse.sql("SELECT count(*) AS pairs FROM match_pair")[0]["pairs"]


@pytest.mark.parametrize("fields", [{}, {"gtin": GTIN}])
@pytest.mark.parametrize(("shops", "copies"), [(2, 60), (20, 1)])
def test_equal_offers_make_one_product_from_few_pairs(sqlite_warehouse, shops, copies, fields):
    ids = {
        it
        for shop in range(shops)
        for it in stock(sqlite_warehouse, f"s{shop}-", *[{"title": BLACK} | fields] * copies)
    }
    assert groups(sqlite_warehouse) == [ids]
    assert count_pairs(sqlite_warehouse) <= 8 * len(ids)


def test_a_new_offer_is_matched_by_reading_only_its_neighbours(warehouse, monkeypatch):
    titles = invented(300)
    ours, theirs = stock(warehouse, "a", *titles), stock(warehouse, "b", *titles[:250])
    assert len(groups(warehouse)) == 250
    read, read_offers = [], rescoring.read_offers
    monkeypatch.setattr(
        rescoring, "read_offers", lambda connection, ids: read.extend(ids) or read_offers(connection, ids)
    )
    new = stock(warehouse, "c", titles[7], titles[280], BLACK)
    assert warehouse.match() == 3
    (later,) = stock(warehouse, "d", BLACK)
    found = groups(warehouse)
    assert all(each in found for each in ({ours[7], theirs[7], new[0]}, {ours[280], new[1]}, {new[2], later}))
    assert (len(found), len(read) < 400) == (252, True)


@pytest.mark.parametrize("rebuild", [False, True])
def test_a_stopped_match_goes_on_where_it_was(sqlite_warehouse, monkeypatch, rebuild):
    monkeypatch.setattr(rescoring, "BATCH", 30)
    ours, theirs = (stock(sqlite_warehouse, shop, *invented(50)) for shop in "ab")

    def stop(done, total):
        if done == 60:
            raise KeyboardInterrupt

    if rebuild:
        sqlite_warehouse.match()
    with pytest.raises(KeyboardInterrupt):
        sqlite_warehouse.match(rebuild=rebuild, progress=stop)
    assert sqlite_warehouse.match() == 40
    assert groups(sqlite_warehouse) == [set(pair) for pair in zip(ours, theirs, strict=True)]


def test_the_matches_of_an_earlier_version_are_made_again_and_decisions_stay(sqlite_warehouse, sqlite_db):
    a, linked, parted = stock(sqlite_warehouse, "a", "E-reader", "Kettle", BLACK)
    b, partner, twin = stock(sqlite_warehouse, "b", "Wall art", "Water boiler", BLACK)
    sqlite_warehouse.link(linked, partner)
    sqlite_warehouse.unlink(parted, twin)
    with closing(sqlite3.connect(sqlite_db)) as connection, connection:
        connection.execute("INSERT INTO match_pair VALUES (?, ?, 0.9, 'old')", (a, b))
        connection.execute(
            "UPDATE offer_match SET product_id = :a, score = 0.9, matched_to = :a + :b - offer_id"
            " WHERE offer_id IN (:a, :b)",
            {"a": a, "b": b},
        )
        connection.execute("DELETE FROM setting WHERE key = 'questions.matcher'")
    assert (groups(sqlite_warehouse), sqlite_warehouse.doubtful_matches()) == ([{linked, partner}], [])
    assert sqlite_warehouse.match() == 0
