import os
import random
from decimal import Decimal

import pytest

from tests.support.listings import PARTS, day, facts, listing, shop_history, snapshot
from tests.warehouse.records import store
from webominer import Product, Warehouse, WebominerError
from webominer.ingest import page_records, workers
from webominer.sources.snapshot import Snapshot
from webominer.tuples import Review, Variant
from webominer.warehouse import blocks

EXTRAS = """
<form action="/search"><label>Find <input name="q"></label><button>Go</button></form>
<section><h2>About us</h2><p>We have sold parts for old cars since the year in which they were new, and still
pack every order by hand in the same shed by the river.</p></section>
<table><tr><th>Weight</th><td>2 kg</td></tr><tr><th>Width</th><td>280 mm</td></tr>
<tr><th>Holes</th><td>5</td></tr></table>
"""


def column(warehouse, query):
    return [next(iter(row.values())) for row in warehouse.sql(query)]


def test_the_star_holds_a_page(warehouse):
    report = warehouse.load(snapshot(40, extra=EXTRAS))
    assert (report.pages, report.products, report.shops, report.failures) == (1, 4, ["parts.example"], [])
    assert warehouse.sql(
        """SELECT c.name, p.url, d.month, d.day, f.price, f.currency FROM observation f
        JOIN offer o ON o.id = f.offer_id
        JOIN company c ON c.id = f.company_id JOIN page p ON p.id = f.page_id JOIN calendar d ON d.id = f.date_id
        WHERE o.title = 'Tern Fuel Cap'"""
    ) == [{"name": "parts.example", "url": PARTS, "month": 2, "day": 9, "price": Decimal("9.50"), "currency": "USD"}]
    menu = (
        "SELECT title FROM list JOIN list_type t ON t.id = list_type_id WHERE t.name = 'navigation' ORDER BY position"
    )
    assert column(warehouse, menu) == ["Parts", "Oils", "Tools", "Tyres", "Help"]
    assert column(warehouse, "SELECT name FROM form_field WHERE name IS NOT NULL") == ["q"]
    assert column(warehouse, "SELECT value FROM structure WHERE name = 'Width'") == ["280 mm"]
    assert "by the river" in column(warehouse, "SELECT text FROM text")[0]


def test_a_snapshot_is_stored_once_and_so_is_a_menu(warehouse):
    warehouse.load(snapshot(1), snapshot(1))
    before = facts(warehouse)
    report = warehouse.load(snapshot(1))
    assert (report.pages, report.known, facts(warehouse)) == (0, 1, before)

    warehouse.load(snapshot(2))
    after = facts(warehouse)
    assert (len(after["observation"]), after["block"], after["page_block"]) == (
        8,
        before["block"],
        2 * before["page_block"],
    )


def test_amounts_come_back_exactly(warehouse):
    chance = random.Random(1)
    prices = [Decimal(chance.randrange(10 ** chance.randint(1, 15))).scaleb(-chance.randint(0, 6)) for _ in range(300)]
    warehouse.load_products([Product(sku=str(n), price=price) for n, price in enumerate(prices)], shop="mine")
    assert column(warehouse, "SELECT price FROM observation ORDER BY position") == prices


def test_odd_values_are_stored_as_far_as_they_can_be(warehouse):
    odd = Product(
        title="a\0b\ud800", price=Decimal("1" * 40), rating=float("nan"), review_count=10**20, url="x" * 20000
    )
    warehouse.load_products([odd], shop="mine")
    assert warehouse.sql("SELECT title, price, rating, review_count FROM product") == [
        {"title": "a\ufffdb\ufffd", "price": None, "rating": None, "review_count": None}
    ]


def test_a_product_page_s_details_are_kept(warehouse, seen, item):
    def page(number, width, review):
        details = {"specifications": {"Width": width}, "variants": [Variant(title="Pair", price=Decimal(number))]}
        return seen(
            number, [item("Disc", reviews=[Review(text="Fits."), Review(text=review)], **details)], kind="detail"
        )

    for one in (page(2, "280 mm", "Squeaks."), page(1, "28 cm", "Quiet.")):
        store(warehouse, [one])
    assert column(warehouse, "SELECT value FROM specification") == ["280 mm"]
    assert warehouse.sql("SELECT title, price, currency FROM variant") == [
        {"title": "Pair", "price": 2, "currency": "USD"}
    ]
    assert column(warehouse, "SELECT text FROM review ORDER BY text") == ["Fits.", "Quiet.", "Squeaks."]


def test_a_page_is_stored_whole_or_not_at_all(warehouse, monkeypatch):
    empty = facts(warehouse)
    monkeypatch.setattr(blocks, "store_blocks", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        warehouse.load(snapshot(1))
    assert (facts(warehouse), warehouse.shops()) == (empty, [])


def test_a_fault_in_extraction_costs_one_page(sqlite_warehouse, monkeypatch):
    extract = page_records.extract_whole
    monkeypatch.setattr(
        page_records, "extract_whole", lambda html, *more, **options: extract(html or 1 / 0, *more, **options)
    )
    report = sqlite_warehouse.load(Snapshot(b"", None, day(1), "bad.html"), snapshot(1))
    assert (report.products, [failure.partition(":")[0] for failure in report.failures]) == (4, ["bad.html"])


def test_the_number_of_workers_changes_nothing(new_sqlite_db):
    results = []
    for count in (1, 2):
        with Warehouse(new_sqlite_db()) as warehouse:
            warehouse.load(shop_history(shops=2, days=4, pages=5, cards=4), workers=count)
            results.append((facts(warehouse), warehouse.sql("SELECT name, wrapper FROM company")))
    assert results[0] == results[1]
    assert results[0][0]["look"] == 8


def test_an_item_that_kills_its_worker_is_named_and_the_rest_go_on():
    chunks = [["1", "__import__('os')._exit(1)", "3"], ["4"]]
    with workers.Pool(eval, 2, lambda _: "crashed") as pool:
        assert list(pool.map(chunks)) == [1, "crashed", 3, 4]


def test_a_last_page_of_one_product_is_read_with_the_wrapper_of_the_same_load(sqlite_warehouse):
    last = snapshot(1, {"Skua Gear Oil 5 l": "8.00"}, f"{PARTS}?page=2")
    assert sqlite_warehouse.load(last, snapshot(1, next_url="?page=2")).products == 5


def test_a_page_of_one_product_is_read_once_an_older_page_has_taught_the_wrapper(new_sqlite_db):
    pages = [snapshot(1), snapshot(2, {"Skua Gear Oil 5 l": "8.00"})]
    results = []
    for order in (pages, pages[::-1]):
        with Warehouse(new_sqlite_db()) as warehouse:
            for page in order:
                warehouse.load(page)
            assert column(warehouse, "SELECT title FROM product") == ["Skua Gear Oil 5 l"]
            results.append(facts(warehouse))
    assert results[0] == results[1]


def test_a_redesign_is_warned_of_once(sqlite_warehouse):
    redesigned = (
        listing().replace(b'li class="card"', b'div class="product"').replace(b"</span></li>", b"</span></div>")
    )
    redesigned = redesigned.replace(b"ul class", b"section class").replace(b"h3", b"h2").replace(b"span", b"p")
    sqlite_warehouse.load(snapshot(1))
    reports = [sqlite_warehouse.load(Snapshot(redesigned, PARTS, day(2)))]
    assert sqlite_warehouse.shops()[0]["health"] == "drifted"
    reports += [sqlite_warehouse.load(Snapshot(redesigned, PARTS, day(3)), snapshot(4))]
    assert [sum("layout" in warning for warning in report.warnings) for report in reports] == [1, 0]


def test_reading_a_page_again_takes_back_all_that_it_said(warehouse, seen, item, story):
    disc, cap = item("Disc"), item("Cap")
    store(warehouse, [seen(1, [disc, cap]), wrong := seen(2, [item("Advert"), item("Disk", path="/p/disc")])])
    right = seen(2, [disc], next_url=f"{PARTS}?page=2")
    right.digest = wrong.digest
    store(warehouse, [right], again=True)
    assert (story(warehouse), column(warehouse, "SELECT title FROM product ORDER BY title")) == ([], ["Cap", "Disc"])


def test_a_users_tuple_type_gets_its_tables(warehouse, tmp_path):
    (table := tmp_path / "talk.toml").write_text(
        'type = "talk"\n[[rows]]\npattern = "title select+ position"\n[roles.title]\nhints = ["title"]\n'
        '[roles.select]\nhints = ["speaker"]\n[roles.position]\nkind = "year"\n'
    )
    talks = "".join(
        f'<li><p class="title">On {n} things</p><p class="speaker">Ash</p><p class="speaker">Birch {n}</p>'
        f"<p>200{n}</p></li>"
        for n in range(3, 7)
    )
    page = Snapshot(f"<ul>{talks}</ul>".encode(), "https://talks.example/", day(1))
    for options in ({}, {"patterns": [table]}, {"patterns": [table]}, {"again": True}):
        assert warehouse.load(page, **options).failures == []
    query = 'SELECT "select" FROM tuple_talk JOIN tuple_talk__select s USING (block_id) WHERE position_ = 2005'
    query += " ORDER BY s.position"
    assert column(warehouse, query) == ["Ash", "Birch 5"]
    warehouse.remove_shop("talks.example")
    assert warehouse.sql("SELECT * FROM tuple_talk") == []


def test_the_latest_bytes_of_an_address_are_kept(warehouse):
    new = snapshot(2, extra="<p>New</p>")
    for one in (snapshot(1), new, snapshot(0)):
        warehouse.load(one)
    pages = warehouse.pages("parts.example")
    assert [page["kept"] for page in pages] == [True, False, False]
    assert warehouse.snapshot(pages[0]["page_id"]) == new
    with pytest.raises(WebominerError, match="not kept"):
        warehouse.snapshot(pages[1]["page_id"])
    warehouse.load(unchanged := snapshot(3, extra="<p>New</p>"))
    assert [warehouse.snapshot(page["page_id"]) for page in warehouse.pages() if page["kept"]] == [unchanged]


def test_a_renamed_shop_still_gets_its_pages_and_a_removed_one_leaves_nothing(warehouse):
    empty = facts(warehouse)
    warehouse.load(snapshot(1))
    warehouse.rename_shop("https://www.parts.example/", "Tern Parts")
    assert warehouse.load(snapshot(2)).shops == ["Tern Parts"]
    warehouse.remove_shop("tern parts")
    assert facts(warehouse) == empty
    warehouse.load(snapshot(1))
    assert min(column(warehouse, "SELECT id FROM offer")) == 5


def test_the_address_and_time_come_from_the_page_and_its_file(sqlite_warehouse, tmp_path):
    (path := tmp_path / "saved.html").write_bytes(listing(head=f'<link rel="canonical" href="{PARTS}">'))
    os.utime(path, (0, day(5).timestamp()))
    sqlite_warehouse.load(path)
    assert [(page["shop"], page["url"], page["at"]) for page in sqlite_warehouse.pages()] == [
        ("parts.example", PARTS, day(5))
    ]


def test_a_catalogue_is_a_shop_with_a_history(sqlite_warehouse, tmp_path, story):
    for number, lines in enumerate(["1,Disc,58\n2,Cap,9", "1,Vented rotor,55"], 1):
        (path := tmp_path / "mine.csv").write_text(f"id,title,price\n{lines}\n")
        assert sqlite_warehouse.load(path, at=day(number), currency="EUR").shops == ["mine"]
    assert story(sqlite_warehouse) == [(2, "gone", "Cap"), (2, "price", "Vented rotor")]


def test_a_shop_s_pages_are_kept_as_differences_and_come_back_whole(warehouse):
    script = f"<script>{random.Random(1).randbytes(10_000).hex()}</script>"
    pages = [snapshot(1, url=f"{PARTS}/{number}", minutes=number, head=script) for number in range(6)]
    warehouse.load(pages)
    assert [warehouse.snapshot(row["page_id"]) for row in warehouse.pages()] == pages[::-1]
    assert column(warehouse, "SELECT sum(length(deflated)) FROM page_body")[0] < 1000


def test_a_shop_stays_one_under_all_its_names_and_hosts(warehouse):
    warehouse.load(snapshot(1), shop="Tern")
    warehouse.load(snapshot(1, url="https://tern.example/parts"), shop="Tern")
    for old, new in [("Tern", "Tern Parts"), ("Tern Parts", "Tern Spares")]:
        warehouse.rename_shop(old, new)
    warehouse.load(snapshot(2), snapshot(2, url="https://www.tern.example/oils"))
    warehouse.load(snapshot(3), shop="Tern Parts")
    assert [(row["shop"], row["pages"]) for row in warehouse.shops()] == [("Tern Spares", 5)]


def test_a_new_warehouse_is_for_its_owner_alone(tmp_path):
    with Warehouse(tmp_path / "new.db") as warehouse:
        warehouse.load(snapshot(1))
        assert {path.stat().st_mode & 0o777 for path in tmp_path.iterdir()} == {0o600}
