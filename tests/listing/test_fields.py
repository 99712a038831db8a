from decimal import Decimal

import pytest

from tests.support.cards import CARD, grid, products


def second(extra):
    return products(grid(extra=extra))[1]


@pytest.mark.parametrize(
    ("markup", "rating", "count"),
    [
        ("<span>4.5 out of 5 stars</span><a href='#r'>(1,20{n})</a>", 4.5, 1202),
        ('<div aria-label="Rated 4.{n} out of 5"></div><span>1{n} reviews</span>', 4.2, 12),
        ('<div class="rating"><span style="width: 90%"></span></div><span>({n}7)</span>', 4.5, 27),
        ('<div class="stars stars-4-5"></div>', 4.5, None),
        ('<p class="star-rating Three"></p>', 3, None),
        ('<div class="reviews" data-average-rating="4.{n}5" data-number-of-reviews="9"></div>', 4.25, 9),
        ("<span>4,{n} (1.2k)</span>", 4.2, 1200),
        ("<span>4,{n} von 5 Sternen</span> <span>31 Bewertungen</span>", 4.2, 31),
        ('<p class="rating">' + '<i class="star full"></i>' * 3 + '<i class="star half"></i><i class="star"></i></p>', 3.5, None),
        ('<div class="rating"><span style="width: 0%"></span></div><span>0 reviews</span>', None, 0),
        ("<span>3/4 inch thread</span><span>Energy class 5</span>", None, None),
    ],
)  # fmt: skip
def test_rating_and_reviews(markup, rating, count):
    product = second(markup)
    assert (product.rating, product.review_count) == (rating, count)


@pytest.mark.parametrize(
    ("markup", "availability"),
    [
        ("", None),
        ("<p>In stock</p>", "InStock"),
        ("<button>Add to cart</button>", "InStock"),
        ("<p>Sold out</p>", "OutOfStock"),
        ("<p>Nicht auf Lager</p>", "OutOfStock"),
        ("<button>Pre-order</button>", "PreOrder"),
        ("<p hidden>Sold out</p>", None),
        ("<p>Sold out</p><button>Add to cart</button>", "InStock"),
    ],
)
def test_availability(markup, availability):
    assert second(markup).availability == availability


@pytest.mark.parametrize(
    ("markup", "field", "value"),
    [
        ("<p>+ $4.95 shipping</p>", "shipping", Decimal("4.95")),
        ("<p>Free delivery</p>", "shipping", 0),
        ("<p>Free delivery over $50</p>", "shipping", None),
        ("<p>Sold by Quill Traders</p>", "seller", "Quill Traders"),
        ("<p>Seller: <a href='/s'>Quill Traders</a></p>", "seller", "Quill Traders"),
        ("<p>Vendu par Quill Traders</p>", "seller", "Quill Traders"),
        ("<p>Best seller this week</p>", "seller", None),
        ("<p>Pre-owned</p>", "condition", "used"),
        ("<p>Refurbished</p>", "condition", "refurbished"),
        ("<p>Brand new</p>", "condition", "new"),
        ("<p>New</p>", "condition", None),
        ("<p>SKU: LX-{n}04</p>", "sku", "LX-204"),
        ("<p>Part no. <b>77-{n}A</b></p>", "mpn", "77-2A"),
        ('<p class="vendor">Halden</p>', "brand", "Halden"),
        ("<p>Brand: Halden</p>", "brand", "Halden"),
        ('<p class="manufacturer">By Halden</p>', "brand", "Halden"),
        ('<a class="brand" href="/b/1"><img src="/b1.gif" alt="Halden"></a>', "brand", "Halden"),
        ('<p class="description">Lamp {n} has a linen shade and a dimmer.</p>', "description", "Lamp 2 has a linen shade and a dimmer."),
    ],
)  # fmt: skip
def test_other_fields(markup, field, value):
    product = second(markup)
    assert (product.price, getattr(product, field)) == (Decimal("29.50"), value)


def test_addresses_are_absolute_and_follow_base():
    product = products(grid(card=CARD.replace('"/', '"')), head='<base href="https://shop.example/en/">')[0]
    assert product.url == "https://shop.example/en/p/ashgrove-desk-lamp"
    assert product.image == "https://shop.example/en/img/ashgrove-desk-lamp.jpg"


def test_a_script_is_no_address():
    assert products(grid(card=CARD.replace("/p/{slug}", "javascript:open({n})")))[0].url is None


@pytest.mark.parametrize(
    ("markup", "availability"),
    [
        ("<p>Back in March</p><button>Add to cart</button>", "OutOfStock"),
        ("<p>Available from 3 March</p><button>Add to cart</button>", None),
        ('<p class="stock">Ask our staff</p><button>Add to cart</button>', None),
        ("<p>Get it by Thu, Mar 12</p><button>Add to cart</button>", "InStock"),
        ('<input type="image" src="/b.gif" alt="Sold Out">', "OutOfStock"),
        ("<button disabled>Add to cart</button>", None),
        ('<style>.flag { display: none }</style><p class="flag">Sold out</p>', None),
        ("<div role=radio><b>XL</b><small>Sold out</small></div><button>Add to cart</button>", "InStock"),
        ("<p>Out of stock online and in your store</p>", "OutOfStock"),
        ('<p class="swatch"><label>XL sold out</label></p><button>Add to cart</button>', "InStock"),
    ],
)
def test_the_stock_of_one_card(markup, availability):
    html = grid(extra="<i>{n}</i>").replace("<i>2</i>", markup).replace("<i>", "<i hidden>")
    assert products(html)[1].availability == availability


@pytest.mark.parametrize("text", ["Join Prime", "Let us know", "Adicionar à lista", "Best seller"])
def test_a_button_or_a_badge_is_no_brand(text):
    assert second(f'<p class="brand-row"><a href="#">{text}</a></p>').brand is None


def test_a_text_above_the_title_is_no_brand_unless_something_else_says_so():
    card = CARD.replace("<h3>", "<p>Lifetime Guarantee</p><h3>")
    assert products(grid(card=card))[1].brand is None
    assert products(grid(card=card.replace("<li ", '<li data-brand="Halden" ')))[1].brand == "Halden"


def test_an_item_number_is_no_count_of_reviews():
    product = second('<p><span class="stars stars-4"></span><span>Item no:</span> <span>1200{n}0</span></p>')
    assert (product.rating, product.review_count, product.sku) == (4, None, "120020")
