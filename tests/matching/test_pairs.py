"""Pairs alone in their catalogues, where no better rival can save a wrong match."""

import csv

import pytest

from tests.matching.stock import GTIN, groups, stock
from webominer import match_catalogues

OTHER_GTIN = "9520041034259"
IN_FILES, IN_WAREHOUSE = 0.35, 0.6
"""The least scores of a match, as docs/matching.md gives them."""

SAME = [
    ('Norvane Desk ND1710 17" LCD Monitor', "Norvane ND1710 LCD-Monitor 43,2 cm (17 Zoll)"),
    ("Aurelo WH-900XM5 Wireless Headphones Black", "AURELO WH900XM5 Kopfhörer, kabellos, schwarz"),
    ("Ombrel Phone 15 128GB Blue", "Ombrel Phone 15 (128 GB) - Blue"),
    ("Ombrel Phone 15 Pro 256 Go Noir", "Smartphone Ombrel Phone 15 Pro 256GB Black"),
    ("Tarnwick 870 Swift 1TB SATA SSD", "Tarnwick SSD 870 Swift 1000 GB, SATA"),
    ("Kestrix Force GX 5070Ti 16GB GDDR7 OC Edition", "Kestrix Force GX 5070 Ti 16 Go GDDR7 OC"),
    ("Brannock Morning Tide Coffee Beans 1 kg", "Brannock Morning Tide coffee beans, 1000g"),
    ("Calloway Cola 6 x 330 ml", "Calloway Cola 6x33cl"),
    ('Norvane Canvas NC3240 32" TV', 'Norvane NC3240 31.5" Canvas TV'),
    ("Brickly 75192 Star Cruiser", "Brickly Star Cruiser Building Set 75192"),
    ("Harbour Tales II: The Return", "Harbour Tales 2 - The Return"),
    ("Aurelo Hush AH700B Headphones (used)", "Aurelo Hush AH700B Headphones - gebraucht"),
    ("Монитор Норван Деск 24 черный", "Монитор Норван Деск 24, чёрный"),
    ("オンブレル 電気ケトル 0.8L ホワイト", "オンブレル電気ケトル ホワイト 0.8L"),
    ("Норван Optic Shine для стекол (500 мл)", "Norvan Optic Shine для стекол 0,5л"),
    ("Cerveza Calloway Rubia 730 cc.", "Cerveza Rubia Calloway 730 Ml"),
    ("The Lighthouse at Tarn", "The Lighthouse at Tarn"),
    ("Kestrix Arena Mouse", "Kestrix Arena Mouse"),
]
DIFFERENT = [
    ("Ombrel Phone 15 128GB Blue", "Ombrel Phone 15 256GB Blue"),
    ("Ombrel Phone 15 128GB Blue", "Ombrel Phone 14 128GB Blue"),
    ("Ombrel Phone 15 128GB Blue", "Ombrel Phone 15 128GB Black"),
    ("Ombrel Phone 15 128GB Blue", "Ombrel Phone 15 Pro 128GB Blue"),
    ("Ombrel Phone 15 Pro 256GB", "Ombrel Phone 15 Pro Max 256GB"),
    ("Ombrel Galaxis S24 256GB", "Ombrel Galaxis S24+ 256GB"),
    ("Ombrel Pixa 8 128GB", "Ombrel Pixa 8a 128GB"),
    ("Ombrel Phone 15 128GB", "Ombrel Phone 15 128GB Refurbished"),
    ("Ombrel Phone 15 128GB (used)", "Ombrel Phone 15 128GB Refurbished"),
    ("Ombrel Phone 15", "Ombrel Phone 15 Case"),
    ("Aurelo WH-900XM5 Headphones", "Case for Aurelo WH-900XM5 Headphones"),
    ("Aurelo WH-900XM5 Wireless Headphones", "Aurelo WH-900XM4 Wireless Headphones"),
    ("Aurelo WH-900XM5 Wireless", "Aurelo WF-900XM5 Wireless"),
    ("Aurelo Buds Pro", "Aurelo Buds Pro 2"),
    ('Norvane Desk 17" LCD Monitor', 'Norvane Desk 19" LCD Monitor'),
    ("Norvane Desk CL170A Monitor", "Norvane Desk CL170B Monitor"),
    ("Norvane Feather 8GB RAM 256GB SSD", "Norvane Feather 16GB RAM 256GB SSD"),
    ("Norvane Feather 14 Core i5 16GB 512GB", "Norvane Feather 14 Core i7 16GB 512GB"),
    ("Kestrix Force GX 5070 16GB", "Kestrix Force GX 5070 Ti 16GB"),
    ("Kestrix Force GX5070 16GB", "Kestrix Force GX5070 Ti 16GB"),
    ("Kestrix Force GX 5070 16GB", "Kestrix Force GX 5080 16GB"),
    ("Kestrix GX 5070 16G GDDR7 GALE OC", "Kestrix GX 5070 16G GDDR7 SHADE OC"),
    ("Kestrix GX 5070 16G GALE", "Kestrix GX 5070 16G GALE V2"),
    ("Kestrix GX 5070 16G GALE", "Kestrix GX 5070 16G GALE White"),
    ("Kestrix GX 5070 16G GALE", "Kestrix GX 5070 16G GALE + Voltix 850W power supply"),
    ("Brannock Whey Protein Vanilla 1kg", "Brannock Whey Protein Chocolate 1kg"),
    ("Brannock Coffee Beans 500 g", "Brannock Coffee Beans 1 kg"),
    ("Calloway Cola 330 ml", "Calloway Cola 6 x 330 ml"),
    ("Calloway Cola 12 x 330 ml", "Calloway Cola 24 x 330 ml"),
    ("Calloway Cola 1.5 l", "Calloway Cola Zero 1.5 l"),
    ("Brannock Salted Butter 250g", "Brannock Unsalted Butter 250g"),
    ("Tarnwick Trail Jacket Men's", "Tarnwick Trail Jacket Women's"),
    ("Tarnwick Trail Jacket, size M", "Tarnwick Trail Jacket, size L"),
    ("Tarnwick Trail Shoe EU 42", "Tarnwick Trail Shoe EU 43"),
    ("Tarnwick Drill 18V", "Tarnwick Drill 12V"),
    ("Tarnwick LED Bulb E27 60W", "Tarnwick LED Bulb E14 60W"),
    ("Tarnwick Batteries AA 4 pack", "Tarnwick Batteries AAA 4 pack"),
    ("Norvane Wireless Optical Mouse", "Kestrix Wireless Optical Mouse"),
    ("Harbour Tales Volume 3", "Harbour Tales Volume 4"),
    ("Harbour Tales", "Harbour Tales 2"),
    ("Harbour Tales Xbox Series X", "Harbour Tales PS5"),
    ("Harbour Tales Board Game", "Harbour Tales Board Game Islands Expansion"),
    ("Brannock Rambling Mug", "Brannock Rambling Mug Lid"),
    ("Tarnwick 501 Jeans W32 L32", "Tarnwick 501 Jeans W34 L32"),
    ("Kestrix Core i5-13600K", "Kestrix Core i5-13600KF"),
    ("Aurelo Buds 4", "Aurelo Buds 4 with Active Noise Cancellation"),
    ("Aurelo Buds 4 without Noise Cancellation", "Aurelo Buds 4 with Noise Cancellation"),
    ("Tarnwick Beef Bites Dog Treats 150 g", "Tarnwick Chicken Bites Dog Treats 150 g"),
    ("Arroz Branco Longo-fino Tipo 1 Brannock 5 Kg", "Arroz Branco Longo-fino Tipo 1 Calloway 5 Kg"),
    ("Ombrel Book Air 13 8GB+256GB", "Kestrix Pad Neo 8GB+256GB"),
    ("Inno3D GX 3050 Twin X2", "Inno3D GX 5060 Ti Twin X2"),
    ("Tarnwick Label Tape 9 mm x 7 m", "Tarnwick Label Tape 24 mm x 7 m"),
    ("Сок Норван яблочный 1 л", "Сок Норван томатный 1 л"),
]


@pytest.fixture(scope="module")
def matched(tmp_path_factory):
    folder = tmp_path_factory.mktemp("catalogues")

    def match(*sides, **both):
        """All kept pairs of two catalogues. Each is a list of titles or of dicts of fields."""
        for name, side in zip("ab", sides, strict=True):
            rows = [both | (each if isinstance(each, dict) else {"title": each}) for each in side]
            with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
        return match_catalogues(folder / "a.csv", folder / "b.csv", min_score=0)

    return match


@pytest.fixture(scope="module")
def scored(matched):
    def score(one, other, **both):
        return next(((pair["score"], pair["reason"]) for pair in matched([one], [other], **both)), (0, ""))

    return score


@pytest.mark.parametrize(("one", "other"), SAME)
def test_one_product_in_two_spellings_matches(scored, one, other):
    assert scored(one, other)[0] >= IN_WAREHOUSE
    assert scored(other, one, price=99)[0] >= IN_WAREHOUSE


@pytest.mark.parametrize(("one", "other"), DIFFERENT)
def test_a_near_miss_does_not_match_even_at_the_same_price(scored, one, other):
    assert scored(one, other, price=99)[0] < IN_FILES


def test_the_order_of_the_catalogues_does_not_matter(matched):
    sides = [[{"title": pair[side], "price": 90 + 9 * side} for pair in SAME + DIFFERENT] for side in (0, 1)]
    forward = {(pair["left_id"], pair["right_id"]): pair["score"] for pair in matched(*sides)}
    backward = {(pair["right_id"], pair["left_id"]): pair["score"] for pair in matched(*reversed(sides))}
    assert len(forward) > len(SAME)
    assert forward == pytest.approx(backward, abs=0.002)


def test_unlike_endings_of_a_model_number_wait_for_the_user(scored):
    assert scored("Tarnwick TD482Z Combi Drill", "Tarnwick TD482RTJ Combi Drill", price=99)[0] < IN_WAREHOUSE


def test_a_short_code_found_by_chance_makes_no_product(scored):
    one = "Aurelo AP05 True Buds5 Stereo Sport Earbuds with Mic"
    assert scored(one, "Kestrix T16 True Sport Earbuds 5.0 Dual LED Charging", price=99)[0] < IN_WAREHOUSE


def test_a_gtin_matches_titles_with_nothing_in_common(scored):
    assert scored("Kaffeebohnen", "Espresso roast", gtin=GTIN) == (1.0, "same GTIN 9520041032880")


def test_different_gtins_part_equal_titles(scored):
    assert scored({"gtin": GTIN}, {"gtin": OTHER_GTIN}, title="Aurelo Hush AH700B")[0] == 0


@pytest.mark.parametrize("other", [{"title": "Aurelo Hush", "condition": "used"}, "Aurelo Hush, 3 pack"])
def test_a_gtin_does_not_make_used_new_or_three_one(scored, other):
    assert scored("Aurelo Hush", other, gtin=GTIN)[0] == 0


def test_a_part_number_needs_the_brand(scored):
    one = {"title": "Espresso machine", "brand": "Brannock", "model": "EM-40"}
    assert scored(one, {"title": "Brannock Siebträger", "model": "em40"}) == (0.99, "same brand and part number EM-40")
    assert scored(one, {"title": "Bicycle pump", "brand": "Tarnwick", "model": "EM-40"})[0] < IN_FILES


def test_an_identifier_that_a_shop_gives_to_everything_is_ignored(matched):
    assert matched(["Kettle", "Toaster", "Blender", "Iron"], ["Sofa"], gtin=GTIN) == []


def test_a_title_that_fits_two_products_matches_neither(matched):
    pairs = matched([f"Tarnwick Rugged TR10X SSD {size} TB" for size in (1, 2)], ["Tarnwick Rugged TR10X SSD"])
    reasons = [pair["reason"].split("; ")[-1] for pair in pairs if pair["score"] < IN_FILES]
    assert reasons == ["another product fits as well"] * 2


@pytest.mark.parametrize(("size", "is_match"), [("43,2 cm", True), ("48,3 cm", False)])
def test_a_specification_table_can_veto(sqlite_warehouse, size, is_match):
    for shop, table in (
        ("a", {"Screen size": "17 in", "Weight": "3 kg"}),
        ("b", {"Screen size": size, "Weight": "4 kg"}),
    ):
        stock(sqlite_warehouse, shop, {"title": "Norvane Desk Monitor", "specifications": table})
    assert bool(groups(sqlite_warehouse)) == is_match


def test_two_shops_own_brands_lower_a_score(matched):
    goods = ("Cola 1 l", "Rice 1 kg", "Flour 1 kg", "Honey 250 g", "Butter 200 g", "Coffee 500 g", "Cocoa 100 g")
    common = [f"{brand} {each}" for brand in ("Brannock", "Calloway", "Tarnwick") for each in goods]
    ranges = {
        "Hearthly": "Salt Sugar Lard Yeast Oats Peas Figs Tuna",
        "Pantrio": "Soap Pasta Mint Bread Jam Plums Nuts Tea",
    }
    sides = [
        [f"Tomato Puree {own} 500 g", *common, *(f"{own} {each}" for each in others.split())]
        for own, others in ranges.items()
    ]
    assert all(pair["score"] < 0.75 for pair in matched(*sides, price=2) if pair["left_id"] == "1")


def test_a_held_back_pair_says_why(scored):
    score, reason = scored("Ombrel Phone 15 Pro 256GB", "Ombrel Phone 15 Pro Max 256GB", price=99)
    assert 0 < score < IN_FILES
    assert reason.endswith('but only one says "Max"')


def test_odd_titles_are_harmless(sqlite_warehouse):
    titles = ["", "!!!", "\0", "\ud800", "9" * 100_000, "a-" * 50_000, "Z" * 100_000, "٣" * 50]
    stock(sqlite_warehouse, "a", *titles)
    stock(sqlite_warehouse, "b", *titles)
    (mouse,) = stock(sqlite_warehouse, "c", "Kestrix Arena Mouse")
    assert not any(mouse in group for group in groups(sqlite_warehouse))
