from decimal import Decimal

import pytest

from tests.questions.shops import listing, look, titles
from webominer import Product
from webominer.analysis.categories.taxonomy import split_path, taxonomy
from webominer.errors import UsageError

MONITORS = "Electronics > Computers > Monitors"


def things(name):
    return [f"{name} Alpha", f"{name} Bravo", f"{name} Delta", f"{name} Sigma"]


def counts(warehouse):
    return {row["path"]: row["offers"] for row in warehouse.categories()}


@pytest.mark.parametrize(
    ("trail", "title", "path"),
    [
        ("Home > Electronics > Monitors", "V7", MONITORS),
        ("Startseite > Büro > Bildschirme > Seite 2", "V7", MONITORS),
        ("Shop > Computers > Gaming Monitors", "V7", f"{MONITORS} > Gaming Monitors"),
        ("Computers > Monitors & Laptops", "V7", "Electronics > Computers > Monitors & Laptops"),
        ("Computers > Monitor arms", "V7", "Electronics > Computers > Monitor arms"),
        ("Home > Origami > Paper", "Red sheets", "Origami > Paper"),
        ("Electronics", "V7 monitor", MONITORS),
        ("Search results", "V7 monitor with speakers", MONITORS),
        ("", "Dual monitor arm", "Electronics"),
        ("", "Cable for laptops", ""),
        ("Search > red things", "V7", ""),
        ("Shop by room > Earphones & Headphones", "V7", "Electronics > Audio > Headphones"),
        ("", "Veltra 15, Core i5, 16GB RAM, backlit keyboard", ""),
        ("", "Veltra 15, Core i5, GeForce RTX, thin laptop", "Electronics > Computers > Laptops"),
        ("", "Vitamin D tablets", ""),
        ("Books", "The monitor lizard", "Books"),
        ("Show filters", "V7", ""),
        ("For whom:", "V7", ""),
        ("RU > Discover our range", "V7", ""),
        ("Weekly picks", "V7 monitor", MONITORS),
        ("", "Arroz blanco 5 kg", "Groceries > Rice & Pasta"),
        ("", "Rice cooker", ""),
        ("", "Veltra Akustikgitarre", "Musical Instruments > Guitars"),
        ("", "Rolled arm sofa", "Home & Garden > Furniture > Sofas"),
        ("", "Veltra baby monitor", ""),
        ("Brands > Veltra", "V7", ""),
        ("Veltra Store", "V7", ""),
        ("Shop Veltra > Paper", "V7", "Paper"),
        ("", "Milk white dress", "Fashion > Clothing > Dresses"),
    ],
)
def test_paths(trail, title, path):
    assert taxonomy().place(split_path(trail), title) == split_path(path)


@pytest.fixture
def filed(warehouse):
    menu = [
        ("Home", "/"),
        ("Crafts", "/crafts"),
        ("Paper", "/crafts/paper"),
        ("Glue", "/crafts/glue"),
        ("Help", "/help"),
    ]
    warehouse.load(
        listing("https://north.example/m", things("Veltra"), crumbs=["Home", "Computers", "Monitors"]),
        listing("https://south.example/m", things("Orlo"), crumbs=["Startseite", "Elektronik", "Bildschirme"]),
        listing("https://south.example/crafts/paper?page=2", things("Sheet"), menu=menu),
        workers=1,
    )
    return warehouse


def test_shops_share_one_hierarchy(filed):
    assert counts(filed) == {
        "Crafts": 4,
        "Crafts > Paper": 4,
        "Electronics": 8,
        "Electronics > Computers": 8,
        MONITORS: 8,
    }
    for name in ("Electronics", "monitors", "Bildschirme", "Electronics > Monitors", MONITORS):
        assert len(filed.search(category=name)) == 8
    assert len(filed.search("monitor")) == 8
    assert "try 'Paper'" in filed.search(category="papers").warnings[0]


def test_a_search_is_no_category_and_a_listing_lends_its_kind(sqlite_warehouse):
    names = [*things("Monitor"), "Veltra V7", "Veltra cable"]
    sqlite_warehouse.load(listing("https://north.example/s?q=big+ones", names, crumbs=["Home", "Big ones"]), workers=1)
    placed = {row["title"]: row["category"] for row in sqlite_warehouse.search()}
    assert (placed["Veltra V7"], placed["Veltra cable"]) == (MONITORS, "Electronics")


@pytest.mark.parametrize(
    ("address", "crumbs", "names", "category"),
    [
        ("/computer-monitors", [], things("Veltra"), MONITORS),
        ("/s?q=monitor", ["Home", "VX Line"], things("Veltra"), MONITORS),
        ("/garden/c7", ["Home", "Containers"], things("Veltra"), "Home & Garden > Garden > Containers"),
        ("/books", [], ["The piano", "The monitor lizard", *things("Tales")], "Books"),
        ("/monitors", [], ["Veltra V7", *things("Sofa")], "Home & Garden > Furniture > Sofas"),
    ],
)
def test_a_page_lends_its_topic(sqlite_warehouse, address, crumbs, names, category):
    sqlite_warehouse.load(listing(f"https://north.example{address}", names, crumbs=crumbs), workers=1)
    assert {row["category"] for row in sqlite_warehouse.search()} == {category}


def test_an_isbn_makes_a_book(sqlite_warehouse):
    sqlite_warehouse.load_products([Product(title="The piano", gtin="9781234567897", price=Decimal(9))], shop="north")
    assert counts(sqlite_warehouse) == {"Books": 1}


def test_an_offer_in_two_categories_is_found_in_both_and_counted_once(filed):
    filed.load(
        listing("https://north.example/g", things("Veltra"), crumbs=["North.example", "Gifts", "For her"]), workers=1
    )
    assert titles(filed.search(category="Gifts")) == things("Veltra")
    assert "Gifts > For her" in counts(filed)
    assert sum(row["offers"] for row in filed.summary()) == 12


def test_corrections_hold_for_later_offers_until_reset(filed):
    before = counts(filed)
    filed.move_category("Monitors", "Office > Screens")
    filed.move_category("Crafts", "CRAFTS")
    (sheet,) = filed.search("sheet alpha")
    filed.set_category([sheet["offer_id"]], "Screens")
    filed.move_category("Office", "Work")
    look(filed, "west", "Tiny monitor")
    assert counts(filed) == {"CRAFTS": 3, "CRAFTS > Paper": 3, "Work": 10, "Work > Screens": 10}
    assert len(filed.search(category="Bildschirme")) == 10
    with pytest.raises(UsageError, match="no category"):
        filed.move_category("Tractors", "Farm")
    filed.remove_shop("west")
    filed.reset_categories()
    assert {path.lower(): count for path, count in counts(filed).items()} == {
        path.lower(): count for path, count in before.items()
    }
