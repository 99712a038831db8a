import random

import pytest

from webominer import Product
from webominer.analysis.attributes import conflicts, read_attributes, read_definitions
from webominer.errors import WebominerError


@pytest.mark.parametrize(
    "size",
    ['17"', "17-inch", "17 Zoll", "43,2 cm", "43 cm", "17″", "17''", "17in", "17 pouces", "１７インチ", '17" (43 cm)'],
)
def test_spellings_of_one_size(size):
    assert read_attributes(f"Veltra {size} Monitor")["screen_size"] == (17,)


@pytest.mark.parametrize(
    ("title", "name", "values"),
    [
        ('Laptop FHD 15.6"/39.62 cm', "screen_size", (15.6,)),
        ('Monitor 60 cm (23,8")', "screen_size", (23.8,)),
        ("Laptop 2-in-1", "screen_size", None),
        ('Velvet sofa 70"', "screen_size", None),
        ('Velvet sofa 70"', "length", (177.8,)),
        ('Pot 6½" wide', "length", (16.51,)),
        ("Zoom lens 24-70mm", "length", None),
        ("Laptop 16GB RAM 1TB SSD", "capacity", (16, 1000)),
        ("Smartphone 256 Go 5G", "capacity", (256,)),
        ("Smartphone 256 Go 5G", "weight", None),
        ("GeForce RTX 5070 16G", "capacity", (16,)),
        ("SATA 6Gb/s cable for 4 to 5 disks", "capacity", None),
        ("Ryzen 5 5600G", "weight", None),
        ("Casio G-Shock G-8900GB", "capacity", None),
        ("INNO3D GeForce RTX 3050 Twin X2", "pack_count", None),
        ("INNO3D GeForce RTX 3050 Twin X2", "model", None),
        ("AMD Ryzen 5 8600G, Radeon graphics", "capacity", None),
        ("amd ryzen 5 8600g", "weight", None),
        ("Veltra laptop 8G 256G", "weight", None),
        ("Veltra laptop 8G 256G", "capacity", (8, 256)),
        ("Veltra laptop, only 990g", "weight", (990,)),
        ("Zoom 70-200mm f/2.8 L", "volume", None),
        ("Phone, Snapdragon 720G", "weight", None),
        ("Memory SSD-512GB", "capacity", (512,)),
        ('Oak TV bench 47"', "screen_size", None),
        ('Dual monitor arm, up to 32"', "screen_size", None),
        ('Veltra 27" monitor with monitor stand', "screen_size", (27,)),
        ("Huevos blancos 6u", "pack_count", (6,)),
        ("Cerveza 730 cc.", "volume", (730,)),
        ("Laptop Core i5-6200U", "pack_count", None),
        ("Waschmaschine 1400 U/min, 52 dB", "pack_count", None),
        ("Zink 60 Kapseln", "pack_count", (60,)),
        ("생수 2L x 6개", "pack_count", (6,)),
        ("24개월 할부", "pack_count", None),
        ("纯牛奶250ml*24盒", "pack_count", (24,)),
        ("Вода 6х1,5л", "volume", (1500,)),
        ("زيت ١٫٥ لتر", "volume", (1500,)),
        ("ACQUA LT 1,5X6", "volume", (1500,)),
        ("ACQUA LT 1,5X6", "pack_count", (6,)),
        ("SPAGHETTI N°5 GR.500", "weight", (500,)),
        ("Pasta 500 gr. 2 pezzi", "weight", (500,)),
        ("Sneaker Gr. 40", "weight", None),
        ("Veltra ML140 fan", "volume", None),
        ("Memory DDR4 3200 CL 16", "volume", None),
        ("Çay 1000 G", "weight", (1000,)),
        ("星河 5G手机 256G", "capacity", (256,)),
        ("Reis 1,5 kg", "weight", (1500,)),
        ("Reis 1.250 kg", "weight", (1250,)),
        ("Reis 1.000 g", "weight", (1000,)),
        ("Coffee 1 lb", "weight", (454,)),
        ("Coffee 16 oz (454 g)", "weight", (454,)),
        ("Молоко 0,93 л", "volume", (930,)),
        ("Juice 12 fl oz", "volume", (355,)),
        ("Cola 6x330ml", "volume", (330,)),
        ("Cola 6x330ml", "pack_count", (6,)),
        ("Filters, box of 12", "pack_count", (12,)),
        ("Socken 3er-Pack schwarz", "pack_count", (3,)),
        ("Socken 3er-Pack schwarz", "colour", ("black",)),
        ("Black Friday kettle", "colour", None),
        ("IPS monitor", "panel", ("IPS", "LCD")),
        ("LED bike light", "panel", None),
        ("Phone (Reacondicionado)", "condition", ("refurbished",)),
        ("Glue, can be used for wood", "condition", None),
        ("New phone", "condition", None),
        ("SAMSUNG SyncMaster 743N 1280x1024 75Hz", "model", ("743N",)),
        ("SONY KD-65X81K", "model", ("KD-65X81K",)),
        ("SAMSUNG SyncMaster", "brand", ("Samsung",)),
        ("Case for Samsung phones", "brand", None),
        ("Veltra laptop, Intel Core", "brand", None),
    ],
)
def test_titles(title, name, values):
    assert read_attributes(title).get(name) == values


def test_a_table_beats_the_title_and_a_stated_field_beats_both():
    table = {
        "Bildschirmdiagonale (Zoll)": "19",
        "Farbe:": "Weiß",
        "Capacity": "1.7 L",
        "Marke": "Dell",
        "Zustand": "Neu",
    }
    assert read_attributes('Acer monitor 17" black', table, brand="SAMSUNG") == {
        "screen_size": (19,),
        "colour": ("white",),
        "volume": (1700,),
        "brand": ("Samsung",),
        "condition": ("new",),
    }


@pytest.mark.parametrize(
    ("stated", "brand"),
    [
        *((it, ("LG",)) for it in ("lg", "LG전자", "LG전자 LG 그램", "LG Electronics Inc.", "Visit the LG Store")),
        ("G-SHOCK", ("Casio",)),
        ("Apple Barrel", ("Apple Barrel",)),
        ("Brand: Veltra®", ("Veltra",)),
        ("Sin marca", None),
    ],
)
def test_a_brand_has_one_name(stated, brand):
    assert read_attributes("Thing", brand=stated).get("brand") == brand


def test_a_label_on_several_brands_is_no_brand(sqlite_warehouse):
    listed = [("Sony radio", "Top pick"), ("Canon printer", "Top pick"), ("Kettle", "Top pick")]
    listed += [("Iron", "VELTRA"), ("Toaster", "Veltra"), ("veltra fan", None), ("Monitor", "SAMSUNG")]
    sqlite_warehouse.load_products([Product(title=title, brand=brand) for title, brand in listed], shop="a")
    brands = {row["title"]: row["brand"] for row in sqlite_warehouse.search()}
    assert [brands[title] for title, _ in listed] == ["Sony", "Canon", None, "Veltra", "Veltra", "Veltra", "Samsung"]


def test_a_category_tells_that_a_length_is_a_screen():
    assert read_attributes("Veltra V7 43,2 cm", category="Electronics > Monitors")["screen_size"] == (17,)


@pytest.mark.parametrize(
    ("left", "right", "names"),
    [
        ('17" monitor', "Monitor 43,2 cm", []),
        ('17" monitor', '17.3" monitor', ["screen_size"]),
        ('24" monitor', '23.8" monitor', []),
        ("Phone 8GB 128GB", "Phone 8GB 256GB", ["capacity"]),
        ("Phone 8GB 128GB", "Phone 128 Go", []),
        ("Disk 1TB", "Disk 1024 GB", []),
        ("Kettle black", "Kettle weiß", ["colour"]),
        ("Player DVP-FX820", "Player DVPFX820", []),
        ("Player DVP-FX820", "Player DVP-FX830", ["model"]),
    ],
)
def test_conflicts(left, right, names):
    assert conflicts(read_attributes(left), read_attributes(right)) == names
    assert conflicts(read_attributes(right), read_attributes(left)) == names


def test_a_user_adds_an_attribute_and_extends_another():
    definitions = read_definitions(
        '[power]\nunit = "W"\nunits = {1000 = ["kw"]}\n[colour.values]\nblack = ["midnight"]\nteal = []'
    )
    found = read_attributes("Kettle 2.2 kW, midnight and teal", definitions=definitions)
    assert found == {"power": (2200,), "colour": ("black", "teal")}
    assert read_attributes("Kettle 900W noir", definitions=definitions) == {"power": (900,), "colour": ("black",)}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[power", "not valid TOML"),
        ("power = 3", "is no attribute"),
        ("[weight]\nunit = 'kg'", "keeps its unit"),
        ("[shop]", "another name"),
        ("[power]\nunti = 'W'", "unknown key 'unti'"),
        ("[power]\nlabels = 'Power'", "a list of texts"),
        ("[power.units]\n0.5 = ['x']", "in quotes"),
        ("[power.units]\nkilo = ['kw']", "a factor"),
        ("[power]\npatterns = ['(']", "bad pattern"),
        ("[power]\npatterns = ['x']", "one .group."),
    ],
)
def test_bad_definitions_name_the_cause(text, cause):
    with pytest.raises(WebominerError, match=cause):
        read_definitions(text)


def test_any_jumble_of_numbers_and_units_is_read_within_range():
    pieces = [
        "1",
        "0",
        "17",
        ",",
        ".",
        "/",
        "2",
        " ",
        "-",
        "x",
        '"',
        "kg",
        "GB",
        "cm",
        "½",
        "٣",
        "²",
        "tv ",
        "pack of ",
    ]
    chance, definitions, seen = random.Random(5), read_definitions(), set()
    for _ in range(4000):
        text = "".join(chance.choices(pieces, k=chance.randint(1, 9)))
        for name, values in read_attributes(text, {"Weight (kg)": text, "Count": text}).items():
            seen.add(name)
            assert all(isinstance(it, str) or 0 < it <= definitions[name].high for it in values), text
    assert {"weight", "capacity", "screen_size", "pack_count"} <= seen
