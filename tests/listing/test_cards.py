import pytest

import webominer
from tests.support.cards import CARD, NAMES, URL, cards, expected, grid, page, products, records, slug
from webominer.miner.extraction import read_page

LAYOUTS = {
    "a grid": grid(),
    "generated classes": cards('<div class="a7"><a href="/{n}"><img src="/{n}.jpg"><p class="k2">{name}</p></a><p class="z">${n}9.50</p></div>'),
    "the card is a link": cards('<a href="/p/{n}"><img src="/{n}.jpg"><span>{name}</span><span>${n}9.50</span></a>'),
    "no links": cards('<div><img src="/{n}.jpg"><h4>{name}</h4><b>${n}9.50</b><button>Add to cart</button></div>'),
    "the price first": cards('<div><b>${n}9.50</b><a href="/{slug}">{name}</a><img src="/{n}.jpg"></div>'),
    "the name in the alt alone": cards('<div><a href="/{slug}"><img src="/{n}.jpg" alt="{name}"></a><b>${n}9.50</b></div>'),
    "the name and the price in one text": cards('<div><a href="/{slug}"><img src="/{n}.jpg">{name} - ${n}9.50</a></div>'),
    "records over sibling rows": "<table>"
    + cards('<tr><td rowspan=2><img src="/{n}.jpg"><td><a href="/{slug}">{name}</a><tr><td>Price: ${n}9.50<tr><td><hr>')
    + "</table>",
    "records over flat siblings": cards('<h3><a href="/{slug}">{name}</a></h3><img src="/{n}.jpg"><p class="price">${n}9.50</p>'),
    "a definition list": "<dl>" + cards('<dt><a href="/{slug}"><img src="/{n}.jpg">{name}</a><dd class="price">${n}9.50') + "</dl>",
    "a row for each field": "<table><tr>"
    + cards('<td><a href="/{slug}"><img src="/{n}.jpg"></a>')
    + "<tr>"
    + cards('<td><a href="/{slug}">{name}</a>')
    + "<tr>"
    + cards("<td>${n}9.50")
    + "</table>",
    "a parts table": "<table><tr><th>Part<th>Description<th>Price<th>"
    + cards('<tr><td>LX-{n}04<td>{name}<td>${n}9.50<td><input name="qty"><button>Add to cart</button>')
    + "</table>",
    "a linked parts table": "<table><tr><th>Part no.<th>Description<th>Stock<th>Price"
    + cards('<tr><td>LX-{n}04<td><a href="/part/{n}">{name}</a><td>In stock<td>${n}9.50')
    + "</table>",
    "a list with no pictures": cards('<div class="product"><h3><a href="/{slug}">{name}</a></h3><p class="price">${n}9.50</p></div>'),
    "rendered twice": f'<div class="d-md-none">{grid()}</div><section><div>{grid()}</div></section>',
    "rendered twice in each card": cards(f"<div><div class=wide>{CARD}</div><div class=narrow>{CARD}</div></div>"),
    "a promotion and a skeleton": "<ul>"
    + cards().replace(
        "</li>",
        '</li><li class="tile"><a href="/sale"><img src="/banner.jpg"><p>Save up to $50 this week!</p></a></li>'
        '<li class="tile"><div class="skeleton"></div></li>',
        1,
    )
    + "</ul>",
    "price filters beside it": "<aside><ul>" + cards('<li><a href="?max={n}0">Under ${n}0</a> <i>({n})</i></li>') + f"</ul></aside>{grid()}",
    "variants in each card": grid(extra="<ul><li><label><input type=radio>Small ${n}9.50</label><li><label><input type=radio>Large ${n}99.50</label></ul>"),
    "records between line breaks": "<p>" + cards('<a href="/{n}.htm"><img src="/{n}.jpg"></a><br><a href="/{n}.htm">{name}</a><br>Price: ${n}9.50<br><br>'),
    "cards that are never closed": cards('<div class="c"><a href="/{slug}"><img src="/{n}.jpg"></a><a href="/{slug}">{name}</a><p>${n}9.50</p>'),
    "an unfilled template": grid().replace("</ul>", CARD.format(name="{{ title }}", slug="", price="<p class=price>$0.00</p>", extra="") + "</ul>"),
    "a shadow root": cards('<lamp-card><template shadowrootmode="open"><img src="/{n}.jpg"><a href="/{slug}">{name}</a><b>${n}9.50</b></template></lamp-card>'),
}  # fmt: skip


@pytest.mark.parametrize("body", LAYOUTS.values(), ids=LAYOUTS)
def test_layouts(body):
    assert records(body) == expected()


def test_rows_and_shelves_are_not_cards():
    each = [f"{card}</li>" for card in cards(count=6).split("</li>")[:-1]]
    rows = "".join(
        f"<section><h2>Shelf</h2><ul>{''.join(part)}</ul></section>" for part in (each[:3], each[3:5], each[5:])
    )
    assert records(rows) == expected(6)


def test_variants_that_share_a_name_and_a_price_stay_apart():
    assert len(products(grid(count=6, card=CARD.replace("{name}", "Ashgrove Desk Lamp"), price="<p>$19.50</p>"))) == 6


def test_an_unpriced_card_in_a_priced_list():
    body = grid().replace('<p class="price">$29.50</p>', "<p>Call for price</p>")
    assert records(body) == [(name, None if price == "29.50" else price) for name, price in expected()]


@pytest.mark.parametrize("count", [1, 2])
def test_a_short_list_needs_something_to_bear_it_out(count):
    assert records(grid(count=count, extra="<button>Add to cart</button>")) == expected(count)
    assert records(grid(count=count, card=CARD.replace("tile", "product-card"))) == expected(count)
    assert records(grid(count=count, price="<p>${n}9.50</p>")) == []


def test_the_support_count_can_be_set():
    body = grid(count=2, price="<p>${n}9.50</p>")
    assert records(body, minimums={"product": 2}) == expected(2)


@pytest.mark.parametrize(
    "title",
    [
        '<h3><a href="/{slug}" title="{name}">{name:.9}...</a></h3>',
        '<h3><a href="/{slug}"><b>{name:.3}</b>{rest}</a></h3>',
        '<h3><a href="/{slug}">{name}<span class="sr-only">Opens in a new window</span></a></h3>',
        '<span class="badge">New</span><a href="/c">Lighting</a><h3><a href="/{slug}">{name}</a></h3>',
        '<a href="/{slug}">{name}</a><p>A lamp numbered {n} that lights a room well, and lasts for many years.</p>',
    ],
)
def test_titles(title):
    body = "".join(
        f'<li><img src="/{n}.jpg">{title.format(name=name, rest=name[3:], slug=slug(name), n=n)}<p>${n}9.50</p></li>'
        for n, name in enumerate(NAMES[:4], 1)
    )
    assert records(f"<ul>{body}</ul>") == expected()


@pytest.mark.parametrize(
    "image",
    [
        '<img src="data:image/gif;base64,R0lG" data-src="/img/{n}.jpg">',
        '<img src="/theme/wait.png" data-lazy-src="/img/{n}.jpg">',
        '<img src="/placeholder.png" srcset="/small/{n}.jpg 200w, /img/{n}.jpg 600w">',
        '<picture><source data-srcset="/img/{n}.jpg 1x"><img src="/blank.gif"></picture>',
        '<img src="/spacer.gif"><noscript><img src="/img/{n}.jpg"></noscript>',
        """<div style="background-image: url('/img/{n}.jpg')"></div>""",
        '<img src="/ribbons/new.png" width="30" height="30"><img src="/img/{n}.jpg"><img src="/back/{n}.jpg">',
    ],
)
def test_images(image):
    card = f'<li><a href="/{{slug}}">{image}<h3>{{name}}</h3></a>{{price}}</li>'
    assert products(grid(card=card))[1].image == "https://shop.example/img/2.jpg"


def test_a_placeholder_is_no_image():
    assert products(grid(card=CARD.replace("/img/{slug}.jpg", "/no-image.png")))[1].image is None


NOT_PRODUCTS = {
    "jobs": '<li><img src="/logo{n}.png"><h3><a href="/jobs/{slug}">Engineer, {name}</a></h3><p>Full-time</p><p>${n}5,000 a year</p></li>',
    "jobs with a range": '<li><img src="/co{n}.png"><a href="/{slug}">Designer at {name}</a><span>Remote</span><span>£{n}0,000 - £{n}5,000</span></li>',
    "news": '<article><img src="/{n}.jpg"><h2><a href="/{slug}">{name} maker fined ${n}0,000</a></h2><p>{n} hours ago</p></article>',
    "articles": '<article><a href="/{slug}"><img src="/{n}.jpg"><h2>We tried the {name}</h2></a><p>It cost us ${n}9 and it was worth every cent of that.</p><a href="/{slug}">Read more</a></article>',
    "posts": '<div class="post"><a href="/u/{n}">user{n}</a><p>I paid ${n}9 for my {name} last year.</p><a href="#r">Reply</a></div>',
    "categories": '<li><a href="/gifts/{n}"><img src="/{n}.jpg"><span>Gifts under ${n}0</span></a></li>',
    "appeals": '<div><a href="/f/{n}"><img src="/{n}.jpg"><h3>{name} Fund</h3></a><p><b>${n},250</b> raised</p></div>',
    "German jobs": '<article><img src="/{n}.png"><h2><a href="/j/{n}">Leiter {name} (m/w/d)</a></h2><p>4{n}.000 € - 6{n}.000 €</p></article>',
    "coupons": '<div><img src="/{n}.png"><b>${n}0 OFF</b><h3><a href="/o/{n}">Every {name}</a></h3><button>Get code</button></div>',
    "delivery rates": "<p><span>Zone {n}</span> <span>${n}.95</span></p>",
}  # fmt: skip


@pytest.mark.parametrize("card", NOT_PRODUCTS.values(), ids=NOT_PRODUCTS)
def test_other_lists_with_sums_of_money(card):
    result = webominer.extract(page(f"<div>{cards(card, count=6)}</div>"), URL)
    assert (result.kind, result.products) == ("other", [])


def test_a_bare_model_number_is_joined_with_the_name_after_it():
    card = """<li><a href="/81{n}4D"><img src="/{n}.png" alt="81{n}4D"></a><h3><a href="/81{n}4D">81{n}4D</a></h3>
    <p>{name}</p>{price}</li>"""
    assert records(grid(card=card))[1] == ("8124D Brindle Floor Lamp in Oak", "29.50")


def test_an_empty_link_over_the_card_beats_a_category_link():
    card = """<li><a href="/p/{slug}"></a><img src="/{n}.png" alt=""><a href="/lighting">Lighting</a>
    <p>{name}</p>{price}</li>"""
    assert products(grid(card=card))[1].url == "https://shop.example/p/brindle-floor-lamp-in-oak"


def test_variants_with_their_own_prices():
    card = '<li><a href="/p/lamp?variant={n}"><img src="/{n}.jpg"><h3>Ashgrove Desk Lamp</h3></a>{price}</li>'
    assert records(grid(card=card)) == [(NAMES[0], price) for _, price in expected()]


def test_suggestions_after_an_empty_result_are_no_listing():
    notice = "<p>No products found.</p>"
    found = webominer.extract(page(f"{notice}<h2>You may also like</h2>{grid()}"), URL)
    assert (found.kind, len(found.products)) == ("other", 4)
    assert "suggestions" in found.warnings[0]
    assert webominer.extract(page(notice + grid()), URL).kind == "list"


def test_offers_inside_pictured_cards_are_no_list_of_their_own():
    offers = "".join(
        f'<li><a href="/go/{{n}}{at}">{{name}} at shop {at}</a> <b>${{n}}9.{at}0</b></li>' for at in (5, 6)
    )
    assert records(grid(count=6, extra=f"<ul>{offers}</ul>")) == expected(6)


def test_a_last_page_with_one_card_is_a_list():
    found = webominer.extract(page(grid(count=1, card=CARD.replace("tile", "product"))), f"{URL}?page=2")
    assert (found.kind, [each.title for each in found.products]) == ("list", NAMES[:1])


def test_one_result_is_found_beside_a_carousel():
    shelf = cards(count=6).replace("Lamp", "Shade").replace("/p/", "/q/").replace("tile", "slide")
    result = grid(count=1, extra="<button>Add to cart</button>")
    assert records(f'{result}<section class="carousel"><ol>{shelf}</ol></section>')[0] == expected(1)[0]


def test_a_name_in_two_headings_is_one_title():
    card = '<li><a href="/p/{n}"><img src="/{n}.jpg"><div><h2>Model {n}X</h2><h3>{name}</h3></div></a>{price}</li>'
    assert records(grid(card=card))[1][0] == f"Model 2X {NAMES[1]}"


def test_a_name_may_hold_an_amount_or_be_one_letter():
    body = grid().replace(f">{NAMES[0]}<", ">Gift $120<").replace(f">{NAMES[1]}<", ">C<")
    body = body.replace(f'alt="{NAMES[0]}"', 'alt="Picture of Gift $120"').replace(f'alt="{NAMES[1]}"', 'alt="C"')
    assert records(body)[:2] == [("Gift $120", "19.50"), ("C", "29.50")]


def test_a_link_over_the_whole_card_is_its_address_rather_than_the_brands():
    card = (
        '<div><a href="/p/{slug}"></a><img src="/{n}.jpg" alt="{name}"><h3>{name}</h3>'
        '<a href="/brands/{n}">Orvane {n}</a>{price}</div>'
    )
    assert [each.url for each in products(cards(card))] == [f"https://shop.example/p/{slug(x)}" for x in NAMES[:4]]


def test_a_table_of_delivery_rates_has_no_products():
    rates = cards('<div><img src="/van{n}.svg" alt=""><h3>Zone {n} courier</h3><b>${n}.50</b></div>')
    assert webominer.extract(f"<h1>Delivery</h1><div>{rates}</div>", "https://shop.example/delivery").products == []


def test_a_card_that_says_it_has_no_price_gets_none_from_a_fee():
    html = grid().replace('<p class="price">$29.50</p>', "<p>Price on request</p><p>$120 maintenance fee</p>")
    assert [each.price and str(each.price) for each in products(html)] == ["19.50", None, "39.50", "49.50"]


def test_a_shelf_with_a_heading_is_no_card():
    card = '<div class="cell"><a href="/p/{slug}"><img src="/{n}.jpg" alt="{name}"></a><a href="/p/{slug}">{name}</a>{price}</div>'
    first, second = (f"{each}</div>" for each in cards(card, count=2).split("</div>")[:2])
    shelves = {"New in December": first + second, "Featured lamps": first, "Monthly specials": second}
    body = "".join(f'<div class="box"><h2>{heading}</h2>{inside}</div>' for heading, inside in shelves.items())
    assert set(expected(2)) <= set(found := records(body)) and "New in December" not in dict(found)


def test_a_plain_copy_of_the_list_does_not_replace_the_cards_with_pictures():
    plain = cards('<div><a href="/p/{slug}">{name}</a> <span itemprop="price">{n}9.50</span></div>', count=6)
    found = products(f"<div>{plain}</div>{grid(count=5)}")
    assert [each.image for each in found if each.title == NAMES[0]] == [
        f"https://shop.example/img/{slug(NAMES[0])}.jpg"
    ]


def test_a_sold_out_card_on_sale_belongs_to_its_list():
    classes = "cell product type-product status-publish post-{n}"
    card = f'<li class="{classes}"><a href="/p/{{slug}}"><img src="/{{n}}.jpg"></a><h3>{{name}}</h3>{{price}}<button>Add to cart</button></li>'
    odd = (
        f'<li class="{classes.format(n=9)} sale"><div><a href="/p/{slug(NAMES[4])}"><span><i>Sale</i></span><img src="/9.jpg"></a></div>'
        f"<h3>{NAMES[4]}</h3><div><del>$69.50</del><ins>$59.50</ins></div>"
        '<div><a href="/p/9">Read more</a></div></li>'
    )
    reading = read_page(page(f"<ul>{cards(card)}{odd}</ul>"), URL)
    assert [(each.title, str(each.price)) for each in reading.page.products] == expected(5)
    assert reading.cards in reading.groups
