"""The paper's Example 1, and that it is the automata which read it."""

from decimal import Decimal

import pytest

from webominer import extract
from webominer.miner.custom import read_patterns
from webominer.miner.regions.tuples import Form, FormField, ListItem, Noise, Singleton, Structure, Text
from webominer.miner.seeds import seed

SHOP = "https://www.voltmarket.example"


def test_the_six_products(example1):
    page = extract(example1)
    assert [(product.title, product.brand, product.sku, product.price) for product in page.products] == [
        ('Halden H17 17" LCD Monitor', "Halden", "H17-204", Decimal("129.99")),
        ('Orvik ClearView 19" Wide LCD Monitor', "Orvik", "OC19-77", Decimal("149.99")),
        ('Tessaly T220 22" Wide LCD Monitor with TV Tuner', "Tessaly", "T220-TV", Decimal("219.00")),
        ('Halden H24 24" LED Monitor', "Halden", "H24-310", Decimal("249.99")),
        ('Brumell Studio 25" LCD Display', "Brumell", "BS25-09", Decimal("329.95")),
        ('Orvik Slimline 20" LCD Monitor', "Orvik", "OS20-41", Decimal("159.49")),
    ]
    assert [product.image for product in page.products] == [f"{SHOP}/photos/{each.sku}.jpg" for each in page.products]
    assert (page.next_url, page.stated_total) == (f"{SHOP}/monitors/list.asp?page=2", 30)


def test_the_navigation_with_zones_from_series_of_five_links(example1):
    lists = extract(example1).lists
    assert [(each.list_type, each.zone, [item.title for item in each.items]) for each in lists] == [
        ("breadcrumb", "body", ["Home", "Computers", "Monitors"]),
        ("pagination", "body", ["1", "2", "3", "Next >"]),
        ("navigation", "header", ["Computers", "Monitors", "Cameras", "Track My Order", "Help"]),
        ("facet", "body", ["17 to 19 inches", "20 to 22 inches", "23 inches and up"]),
        ("navigation", "foot", ["About", "Stores", "Jobs", "Privacy", "Contact"]),
    ]
    assert lists[3].caption == "Screen size"
    assert lists[3].items[0] == ListItem(title="17 to 19 inches", url=f"{SHOP}/monitors/list.asp?size=17", count=14)


def test_the_adverts_and_the_rest(example1):
    page = extract(example1)
    assert page.noise == [
        Noise(url="https://chips.example/offer", image=f"{SHOP}/ads/chips.jpg", caption="Faster chips for every desk"),
        Noise(url=f"{SHOP}/deals/", image=f"{SHOP}/ads/deals.jpg", caption="This week's deals"),
    ]
    logo = Singleton(image=f"{SHOP}/art/voltmarket.gif", url=f"{SHOP}/", caption="VoltMarket", zone="header")
    assert page.singletons == [logo]
    fields = [
        FormField(name="words", label="Search for"),
        FormField(name="in", type="select", options=["Everything", "Monitors"]),
        FormField(type="submit", label="Go"),
    ]
    assert page.forms == [Form(action=f"{SHOP}/search.asp", fields=fields, text="Search for:")]
    advice = "Measure your desk before you buy, and leave an arm's length between you and the screen."
    assert page.texts == [Text(text=advice, heading="Choosing a monitor")]
    assert page.structures == [Structure(rows=[["Ground", "5 days"], ["Express", "2 days"]], caption="Delivery")]


def without(name, role):
    """A seed's table whose automaton has lost every edge of one role."""
    table = read_patterns(seed(name).text)
    vars(table)["automaton"] = table.automaton.without(role)
    return [table]


@pytest.mark.parametrize(("role", "field"), [("image", "image"), ("brand", "brand"), ("number", "sku")])
def test_removing_a_roles_edges_empties_that_product_field(example1, role, field):
    whole, cut = extract(example1).products, extract(example1, patterns=without("product", role)).products
    assert all(getattr(product, field) for product in whole)
    assert [getattr(product, field) for product in cut] == [None] * 6
    assert [(product.title, product.price) for product in cut] == [(product.title, product.price) for product in whole]


def test_without_price_edges_no_price_is_read_and_without_title_edges_no_product(example1):
    assert not any(product.price for product in extract(example1, patterns=without("product", "price")).products)
    assert extract(example1, patterns=without("product", "title")).products == []


@pytest.mark.parametrize(
    ("name", "role", "read"),
    [
        ("list", "link", lambda page: [item.url for each in page.lists for item in each.items]),
        ("list", "count", lambda page: [item.count for each in page.lists for item in each.items]),
        ("list", "caption", lambda page: [each.caption for each in page.lists]),
        ("list", "title", lambda page: page.lists),
        ("form", "field", lambda page: page.forms),
        ("form", "text", lambda page: [form.text for form in page.forms]),
        ("text", "heading", lambda page: [text.heading for text in page.texts]),
        ("text", "text", lambda page: page.texts),
        ("noise", "image", lambda page: page.noise),
        ("noise", "caption", lambda page: ["Faster" in advert.caption for advert in page.noise]),
        ("singleton", "link", lambda page: [singleton.url for singleton in page.singletons]),
        ("structure", "caption", lambda page: [structure.caption for structure in page.structures]),
        ("structure", "value", lambda page: page.structures),
    ],
)
def test_removing_a_roles_edges_empties_it_in_the_other_types(example1, name, role, read):
    assert any(read(extract(example1)))
    assert not any(read(extract(example1, patterns=without(name, role))))


def test_support_counts_can_be_set(example1):
    page = extract(example1, minimums={"list": 4, "noise": 3, "structure": 3, "form": 4, "text": 40})
    assert [each.list_type for each in page.lists] == ["breadcrumb", "pagination", "navigation", "navigation"]
    assert page.noise == page.structures == page.forms == page.texts == []
    assert len(page.singletons) == 3
