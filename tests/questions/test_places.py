import pytest

from tests.questions.shops import listing, look
from webominer.analysis.places.addresses import place_in
from webominer.analysis.places.gazetteer import country_of, resolve
from webominer.errors import UsageError

THINGS = ["Oak shelf", "Pine table", "Elm stool", "Ash bench"]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("toronto", "Toronto, Ontario, Canada"),
        ("London, ON", "London, Ontario, Canada"),
        ("Wien, Österreich", "Vienna, Austria"),
        ("London, UK", "London, England, United Kingdom"),
        ("Portland, Maine, USA", "Portland, Maine, United States"),
        ("münchen", "Munich, Germany"),
        ("rio de janeiro", "Rio de Janeiro, Brazil"),
        ("Москва", "Moscow, Russia"),
        ("Banff, Canada", "Banff, Alberta, Canada"),
        ("43.65, -79.38", "43.65,-79.38"),
    ],
)
def test_names_resolve_offline(text, name):
    assert resolve(text) == resolve(name)
    assert resolve(text).name == name


@pytest.mark.parametrize(
    ("text", "choice"),
    [
        ("London", "London, Ontario, Canada"),
        ("Portland, US", "Portland, Maine"),
        ("Victoria", "British Columbia"),
        ("Georgia", "Georgia, United States"),
    ],
)
def test_an_ambiguous_name_is_refused_with_the_choices(sqlite_warehouse, text, choice):
    look(sqlite_warehouse, "north", "Oak shelf")
    with pytest.raises(UsageError, match=choice):
        sqlite_warehouse.search(near=text)
    with pytest.raises(UsageError, match=choice):
        sqlite_warehouse.locate_shop("north", text)


def test_a_region_or_a_country_means_the_shops_in_it(sqlite_warehouse):
    places = ["Ottawa", "43.65,-79.38", "Ontario, California", "Buffalo", "New York", "Brisbane", "Tbilisi", "Munich"]
    for place in places:
        look(sqlite_warehouse, place, "Oak shelf")
        sqlite_warehouse.locate_shop(place, place)

    def shops(near, **filters):
        return [row["shop"] for row in sqlite_warehouse.search(near=near, **filters)]

    assert shops("Ontario") == shops("ontario, Canada") == shops("Canada") == ["Ottawa", "43.65,-79.38"]
    assert shops("USA") == ["Ontario, California", "Buffalo", "New York"]
    assert (shops("Australia"), shops("Georgia, GE"), shops("Deutschland")) == (["Brisbane"], ["Tbilisi"], ["Munich"])
    assert (shops("New York"), shops("New York", within=20)) == (["Buffalo", "New York"], ["New York"])
    with pytest.raises(UsageError, match="write 'Tuscany, Alberta, Canada'"):
        shops("Tuscany")
    assert shops("Tuscany, Alberta, Canada") == []
    assert sqlite_warehouse.locate_shop("Munich", "Luxembourg") == "Luxembourg, Luxembourg"
    with pytest.raises(UsageError, match="not a town"):
        sqlite_warehouse.locate_shop("Ottawa", "Ontario")


@pytest.mark.parametrize("text", ["Xyzzyville", "Toronto, France", "95,10", '"name"', "latitude", ","])
def test_an_unknown_place_is_refused(text):
    with pytest.raises(UsageError):
        resolve(text)


def test_distance():
    assert resolve("Paris").distance_km(resolve("London, UK")) == pytest.approx(344, abs=2)


@pytest.mark.parametrize(
    ("text", "town"),
    [
        ("12 King St W, Toronto, ON M5V 2T6", "Toronto"),
        ("5 Main Street Buffalo, NY 14201", "Buffalo"),
        ("Beispiel GmbH, Hauptstraße 5, 10115 Berlin Deutschland", "Berlin"),
        ("3 rue des Lilas, 69003 Lyon.", "Lyon"),
        ("1 High St, Leeds LS1 4AP", "Leeds"),
        ("9 rue du Parc, 59520 Marquette", None),
        ("© 2024 Nice things. We ship to Toronto and Paris", None),
        ("1 Elm St, Buffalo, NY 14201 and 2 Oak St, Boston, MA 02108", None),
    ],
)
def test_addresses(text, town):
    place = place_in(text)
    assert (place and place.name.split(",")[0]) == town


def test_the_shops_country_tells_towns_of_one_name_apart():
    assert place_in("Av. Central 12, 15073 San Isidro", country_of("shop.example.pe")).country == "PE"


def test_shops_are_placed_by_their_pages_or_by_the_user(warehouse):
    stated = """<script type="application/ld+json">{"@type": "Store", "address":
        {"@type": "PostalAddress", "addressLocality": "Mississauga", "addressCountry": "CA"}}</script>"""
    warehouse.load(
        listing("https://stated.example/", THINGS, head=stated),
        listing("https://foot.example/", THINGS, foot="<p>5 Main Street<br>Buffalo, NY 14201</p>"),
        workers=1,
    )
    look(warehouse, "silent", "Oak shelf")

    def around(**filters):
        rows = warehouse.search("shelf", near="Toronto", **filters)
        return {row["shop"]: round(row["distance_km"], -1) for row in rows}, rows.warnings

    distances, (warning,) = around()
    assert distances == {"stated.example": 30}
    assert "silent" in warning
    assert around(within=150)[0] == {"stated.example": 30, "foot.example": 100}
    warehouse.locate_shop("silent", "Toronto")
    warehouse.locate_shop("stated.example", "Ottawa")
    warehouse.load(listing("https://stated.example/more", THINGS, head=stated), workers=1)
    assert around() == ({"silent": 0}, [])
