import json
import pickle
from decimal import Decimal

import pytest

import webominer

URL = "https://shop.example/p/brindle-kettle"
NAME = "Brindle Copper Kettle"
CART = '<form><input name="quantity" value="1"><button>Add to cart</button></form>'
OTHERS = ("Ash Teapot", "Slate Mug Set", "Birch Tray Large", "Linen Tea Towel")


def shelf(names=OTHERS):
    cards = "".join(
        f'<li class="product"><a href="/p/{n}"><img src="/{n}.jpg" alt="{name}"><h3>{name}</h3></a>'
        f'<span class="price">£{n + 5}.00</span> <span>Item no. 9000{n}</span> <span>Sold out</span></li>'
        for n, name in enumerate(names)
    )
    return f"<ul>{cards}</ul>"


def product_page(offer='<p class="price">£42.00</p>', more="", data=None, cart=CART):
    marked = json.dumps({"@type": "Product", "name": NAME, **data}) if data else ""
    return (
        f'<html lang="en"><title>{NAME} | Larkspur</title><script type="application/ld+json">{marked}</script>'
        '<header><a href="/"><img src="/logo.png" alt="Larkspur"></a> Free delivery over £50.00</header>'
        f'<main><div><img src="/kettle.jpg" alt="{NAME}"><div><h1>{NAME}</h1>{offer}{cart}</div></div>{more}'
        f"<h2>You may also like</h2>{shelf()}</main>"
    )


def own(html, url=URL):
    page = webominer.extract(html, url)
    assert page.kind == "detail"
    return page.products[0]


def test_the_own_product_comes_first_and_takes_nothing_from_its_neighbours():
    page = pickle.loads(pickle.dumps(webominer.extract(product_page(), URL)))
    kettle = page.products[0]
    assert [product.title for product in page.products] == [NAME, *OTHERS]
    assert (kettle.price, kettle.currency, kettle.availability, kettle.sku) == (42, "GBP", "InStock", None)
    assert (kettle.url, kettle.image) == (URL, "https://shop.example/kettle.jpg")


@pytest.mark.parametrize(
    ("offer", "price", "old"),
    [
        ("<p><s>£60.00</s> <b>£42.00</b> <span>Save £18.00</span></p>", "42", 60),
        ("<p>RRP: £60.00</p><p>Our price: £42.00</p>", "42", 60),
        ("<p><span>£60.00</span><span>-30%</span><span>£42.00</span></p>", "42", 60),
        ("<p>£3.50/month</p><p>£42.00</p>", "42", None),
        ("<p>£35.00 ex VAT</p><p>£42.00 inc VAT</p>", "42", None),
        ("<p>Members: £38.00</p><p>£42.00</p><p>Delivery: £4.95</p>", "42", None),
        ("<p>£42.00</p><p>Earn up to 420 points on this order</p>", "42", None),
        ("<p>R$ 120,00</p><p>R$ 108,00 no Pix</p><p>10x de R$ 12,00</p>", "108", None),
        ('<p style="display:none">£10.00</p><p>£42.00</p>', "42", None),
        ("<p>£42.00</p><button>1 litre £35.00</button><button>3 litres £55.00</button>", "42", None),
        (
            "<div><div><i>1 litre</i><i>£35.00</i></div><div class=selected><i>2 litres</i><i>£42.00</i></div></div>",
            "42",
            None,
        ),
        ("<p>£42.00 per bottle</p><p>£252.00 per case of 6</p>", "42", None),
        ("<p>Starting price £15.00</p><p>Current bid: £42.00</p>", "42", None),
    ],
)
def test_the_price_among_other_amounts(offer, price, old):
    kettle = own(product_page(offer))
    assert (kettle.price, kettle.old_price) == (Decimal(price), old)


def test_a_range_and_a_unit_price():
    kettle = own(product_page("<p>£42.00 – £55.00</p><p>£21.00/kg</p>"))
    assert (kettle.price, kettle.price_is_from, kettle.unit_price, kettle.unit) == (42, True, 21, "kg")


def test_the_visible_price_beats_the_data_and_the_disagreement_lowers_confidence():
    agreeing, stale = (own(product_page(data={"offers": {"price": price}})) for price in (42, 35))
    assert (agreeing.price, stale.price) == (42, 42)
    assert agreeing.confidence > 0.95 and stale.confidence < 0.9


def test_the_data_gives_a_price_that_a_script_would_draw():
    kettle = own(product_page("", data={"offers": {"price": "42.00", "priceCurrency": "CAD"}}))
    assert (kettle.price, kettle.currency) == (42, "CAD")


def test_a_sold_out_product_without_a_price_takes_none_from_the_shelf():
    kettle = own(product_page("<p>Currently unavailable.</p><p>SKU: BK-204</p>", cart="<h2>Description</h2>"))
    assert (kettle.price, kettle.availability, kettle.sku) == (None, "OutOfStock", "BK-204")


@pytest.mark.parametrize(
    ("offer", "cart", "availability"),
    [
        ("<p>Out of stock</p>", "<button disabled>Add to cart</button>", "OutOfStock"),
        ('<ul class="sizes"><li>Large: sold out</li></ul>', CART, "InStock"),
        ("<p hidden>Out of stock</p>", CART, "InStock"),
        ("<p>Pre-order</p>", CART, "PreOrder"),
    ],
)
def test_availability(offer, cart, availability):
    assert own(product_page(f'<p class="price">£42.00</p>{offer}', cart=cart)).availability == availability


FACTS = """
<select name="size"><option value="">Choose</option><option value="1">Small - £42.00</option>
<option value="2" disabled>Large - £55.00</option></select>
<h2>Description</h2><p>Spun from one sheet of copper and lined with tin by hand.</p>
<h2>Specifications</h2><table><tr><th>Brand</th><td>Brindle</td></tr><tr><th>Product code</th><td>BK-204</td></tr>
<tr><th>Part number</th><td>K2-CU</td></tr><tr><th>EAN</th><td>4006381333931</td></tr></table>
<h2>Reviews</h2><div>
<div><span aria-label="4 out of 5 stars">★★★★</span><b class="author">teafan</b><p>Boils in three minutes.</p></div>
<div><span aria-label="2 out of 5 stars">★★</span><time datetime="2025-03-04">March</time>
<p>The handle gets hot.</p></div>
</div>
"""


def test_facts_without_structured_data():
    kettle = own(product_page(more=FACTS))
    assert (kettle.brand, kettle.sku, kettle.mpn, kettle.gtin) == ("Brindle", "BK-204", "K2-CU", "4006381333931")
    assert kettle.description == "Spun from one sheet of copper and lined with tin by hand."
    assert list(kettle.specifications) == ["Brand", "Product code", "Part number", "EAN"]
    assert [(each.title, each.price, each.availability) for each in kettle.variants] == [
        ("Small", 42, None),
        ("Large", 55, "OutOfStock"),
    ]
    assert [(each.text, each.rating, each.author, each.date) for each in kettle.reviews] == [
        ("Boils in three minutes.", 4, "teafan", None),
        ("The handle gets hot.", 2, None, "2025-03-04"),
    ]


def test_facts_from_structured_data():
    data = {
        "sku": "BK-204",
        "mpn": "Does not apply",
        "gtin13": "4006381333930",
        "aggregateRating": {"ratingValue": 9, "bestRating": 10, "reviewCount": "1,204"},
        "additionalProperty": [{"name": "Litres", "value": 1.5}],
        "review": {"reviewBody": "Fine.", "author": {"name": "teafan"}, "datePublished": "2025-03-04T10:00:00"},
        "offers": {"price": 42, "availability": "https://schema.org/OutOfStock", "itemCondition": "UsedCondition"},
    }
    kettle = own(product_page(data=data))
    assert (kettle.sku, kettle.mpn, kettle.gtin) == ("BK-204", None, None)
    assert (kettle.rating, kettle.review_count, kettle.specifications) == (4.5, 1204, {"Litres": "1.5"})
    assert (kettle.availability, kettle.condition, kettle.reviews[0].date) == ("OutOfStock", "used", "2025-03-04")


def test_variants_in_a_script_are_priced_in_cents_as_the_visible_price_shows():
    forms = [{"title": "Small", "price": 4200}, {"title": "Large", "price": 5500}]
    script = f"<script>var product = {json.dumps({'title': NAME, 'variants': forms})}</script>"
    assert [(each.title, each.price) for each in own(product_page(more=script)).variants] == [
        ("Small", 42),
        ("Large", 55),
    ]


def test_a_correction_applies_to_the_own_product():
    html = product_page(more='<p><i class="maker">Brindle Works</i></p>')
    page = webominer.extract(html, URL, corrections='[brand]\nselector = "i.maker"')
    assert [product.brand for product in page.products[:2]] == ["Brindle Works", None]


CATEGORY = json.dumps({"@type": "Product", "name": "Kitchen", "offers": {"@type": "AggregateOffer", "lowPrice": 5}})
PARTS = "".join(
    f"<tr><td>{name}</td><td>£{n + 5}.00</td><td><button>Add to cart</button></td></tr>"
    for n, name in enumerate(OTHERS)
)
PROSE = "<p>" + "Copper carries heat better than steel does, which is why cooks still buy it. " * 4 + "</p>"


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("list", f"<h1>Kitchen</h1>{shelf()}"),
        ("list", f'<h1>Kitchen</h1><p class="price">Price: £5.00 to £9.00</p>{shelf()}'),
        ("list", f'<script type="application/ld+json">{CATEGORY}</script><h1>Kitchen</h1>{shelf()}'),
        ("list", f"<h1>Kitchen</h1>{shelf(OTHERS[:1]).replace('Sold out', '<button>Add to cart</button>')}"),
        ("list", f"<h1>Kitchen</h1><table>{PARTS}</table>"),
        ("other", f"<h1>Kitchen</h1>{PROSE * 4}<p>Expect to pay about £42.00 for one.</p>"),
        ("other", "<h1>Kitchen porter</h1><p>£24,000 per year</p><p>Full time</p><h2>Description</h2><a>Apply now</a>"),
    ],
    ids=["list", "price filter", "list marked as a product", "one result", "parts table", "article", "job"],
)
def test_other_pages_are_not_product_pages(kind, body):
    assert webominer.extract(f"<title>Kitchen</title><main>{body}</main>", "https://shop.example/kitchen").kind == kind


def test_the_data_names_a_product_whose_heading_a_script_would_draw():
    html = product_page(data={"sku": "BK-204", "offers": {"price": "42.00"}}).replace(f"<h1>{NAME}</h1>", "")
    kettle = own(html)
    assert (kettle.title, kettle.price) == (NAME, 42)


def test_other_sellers_are_not_products():
    rows = "".join(
        f'<li class="product"><a href="https://{name}.example/k"><img src="/{name}.png" alt="{name}">{name}</a>'
        f'<span class="price">£4{n}.00</span></li>'
        for n, name in enumerate(("Quill", "Harrow", "Tindle"), 3)
    )
    page = webominer.extract(product_page(more=f"<ul class='shops'>{rows}</ul>"), URL)
    assert [product.title for product in page.products] == [NAME, *OTHERS]


@pytest.mark.parametrize(
    ("offer", "price"),
    [
        ("<p><span>Get a</span> <b>£30</b> <span>shop voucher when you sign up</span></p><p>£42.00</p>", 42),
        ('<p class="price-old">£42.00</p><p class="price">Ex VAT: £35.00</p>', 42),
    ],
)
def test_an_advert_or_a_net_amount_is_not_the_price(offer, price):
    assert own(product_page(offer)).price == price


def test_an_amount_in_a_caption_that_repeats_the_name_is_not_the_price():
    name = "Kettle Gift Set with $5.00 Tea"
    html = product_page(f'<p>{name}</p><p>Made in copper.</p><p class="price">$42.00</p>').replace(NAME, name)
    assert (own(html).price, own(html).old_price) == (42, None)


def test_a_name_in_no_heading_is_found_before_many_recommendations():
    others = shelf([f"{name} No. {n}" for n in range(6) for name in OTHERS])
    offer = f"<div><div>{NAME}</div><p>£42.00</p>{CART}</div>"
    html = f"<title>{NAME} | Larkspur</title><main>{offer}<h2>Customers also viewed</h2>{others}</main>"
    assert (own(html).title, own(html).price) == (NAME, 42)


def test_a_price_that_ends_in_a_dash_needs_no_sign():
    html = product_page("<p>2.639,-</p>", cart="<button>In winkelwagen</button>")
    assert own(html, "https://shop.example/brindle").price == 2639


def test_a_price_is_not_crowded_out_by_texts_that_repeat_it():
    texts = "<p>Last year's best kettle, now yours for just £42.00 while it lasts</p>" * 3
    kettle = own(product_page(f"{texts}<p><s>£60.00</s> <b class=price>£42.00</b></p>"))
    assert (kettle.price, kettle.old_price) == (42, 60)
