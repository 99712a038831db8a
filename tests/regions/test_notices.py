"""The stated total, and why a page has no products."""

import pytest

from webominer import extract
from webominer.miner.regions.stated_total import stated_total
from webominer.page.content import read_content


@pytest.mark.parametrize(
    ("markup", "total"),
    [
        ("<p>Showing 1–24 of 1,356 results</p>", 1356),
        ("<p><b>1000</b> results - showing <b>1</b> to <b>24</b></p>", 1000),
        ("<p>Artikel 1 - 24 von 2.480</p>", 2480),
        ("<p>1 204 produits</p>", 1204),
        ("<p>Найдено 153 товара</p>", 153),
        ("<p>全320件</p>", 320),
        ("<p>Results: 88</p>", 88),
        ("<p>You've viewed 24 of 84 products</p>", 84),
        ("<p><span>112</span> <span>112 produktów</span></p>", None),
        ("<p>1-24 of over 1,000 results</p>", None),
        ("<p>48 items per page</p>", None),
        ("<p>3 items</p>", None),
        ("<p>40 products</p><p>90 products</p>", None),
        ("<p>Rated by 485 of 540 people</p>", None),
        ('<a href="/all">900 products</a><footer><p>5000 products</p></footer>', None),
    ],
)
def test_stated_total(markup, total):
    assert stated_total(read_content(markup), 24) == total


ARTICLE = "<p>" + "A lamp should light the page and not the reader. " * 8 + "</p>"
MENU = "<header><nav>" + "".join(f'<a href="/{n}">Room {n}</a>' for n in range(30)) + "</nav></header>"


@pytest.mark.parametrize(
    ("markup", "failure", "words"),
    [
        ("", "empty", "empty"),
        ("<html><body> <div></div> </body></html>", "empty", "empty"),
        ("<title>Just a moment...</title><p>Checking your browser</p>", "bot_check", "bot check"),
        ("<h1>Подтвердите, что вы не робот</h1>", "bot_check", "bot check"),
        (MENU + "<h1>Let us know you’re human</h1>", "bot_check", "bot check"),
        ('<script src="/captcha/check.js"></script>', "bot_check", "bot check"),
        ('<div id="root"></div><script src="/app.js"></script>', "needs_browser", "--render"),
        (MENU + '<main><h1>Lamps</h1><div id="grid"></div></main><script>draw()</script>', "needs_browser", "browser"),
        (ARTICLE + '<div class="card-skeleton"></div>' * 8 + "<script>draw()</script>", "needs_browser", "browser"),
        (MENU + "<main><p>No products found.</p></main><script>track()</script>", None, "says that it has no"),
        (MENU + ARTICLE + "<script>track()</script><noscript>Enable JavaScript</noscript>", None, "No products"),
        ('<form><input type="email"><p>Protected by a captcha.</p></form>', None, "No products"),
    ],
)
def test_a_page_with_no_products_says_why(markup, failure, words):
    page = extract(markup)
    assert page.failure == failure
    assert words in page.warnings[-1]


LAMPS = "".join(
    f'<li class="product"><a href="/p/{n}"><img src="/{n}.jpg"><h3>Tallow {name} Lamp</h3></a><b>${n}.00</b></li>'
    for n, name in ((21, "Desk"), (34, "Floor"), (47, "Wall"), (58, "Reading"))
)


@pytest.mark.parametrize(
    ("markup", "not_found"),
    [
        ("<h1>Product not found!</h1>", True),
        ("<title>404 | Tallow</title><p>Try the search.</p>", True),
        (f"<h1>Oops! That page can’t be found.</h1><ul>{LAMPS}</ul>", True),
        ("<title>Seite nicht gefunden - Tallow</title><h1>Tallow</h1>", True),
        ("<h1>404 Not Found T-shirt</h1><p class=price>$19.00</p><button>Add to cart</button>", False),
        ("<h1>Tallow Desk Lamp</h1><p>This product is no longer available</p>", False),
        (f"<h1 hidden>Page not found</h1><h1>Lamps</h1><ul>{LAMPS}</ul>", False),
    ],
)
def test_a_page_that_says_it_was_not_found(markup, not_found):
    page = extract(markup, "https://shop.example/lamps/desk")
    assert page.not_found is not_found
    assert page.kind == "other" or not not_found


@pytest.mark.parametrize(
    ("after", "loads_more"),
    [
        ("<button>Load more</button>", True),
        ('<p>4 of 30</p><a href="#"><span>Mehr anzeigen</span></a>', True),
        ('<input type="button" value="Show 24 more">', True),
        ("<button disabled>Load more</button>", False),
        ("<button hidden>Load more</button>", False),
        ('<a href="?page=2">Load more</a>', False),
        (f"{ARTICLE}<button>Show more</button>", False),
    ],
)
def test_a_button_that_loads_more_with_no_address(after, loads_more):
    assert extract(f"<ul>{LAMPS}</ul>{after}", "https://shop.example/lamps").loads_more is loads_more


def test_products_too_deep_to_read_cut_the_page_short():
    page = extract(f"<ul>{LAMPS}</ul>{'<div>' * 600}<ul>{LAMPS}</ul>")
    assert page.cut_short
    assert "nested more than" in page.warnings[0]


def test_a_maintenance_notice_is_no_listing():
    page = extract(f"<h1>We’ll be back soon</h1><h2>Our bestsellers</h2><ul>{LAMPS}</ul>")
    assert (page.kind, page.failure) == ("other", "maintenance")


def test_a_short_contact_page_needs_no_browser():
    page = extract(f'{MENU}<div id="alert"></div><h1>Contact us</h1><p>Telephone</p><script>track()</script>')
    assert page.failure is None


@pytest.mark.parametrize(
    ("foot", "is_net"),
    [
        ("Free returns. Prices exclude VAT at 20%.", True),
        ("Prices include VAT.", False),
        ("VAT no. 123", False),
        ("For firms: prices excluding VAT, thirty days to pay and all your invoices in one place.", False),
    ],
)
def test_a_page_that_says_its_prices_are_without_tax(foot, is_net):
    assert {each.is_net for each in extract(f"<ul>{LAMPS}</ul><footer>{foot}</footer>").provenances} == {is_net}


def test_a_known_header_gives_the_same_menus_as_a_new_one():
    first, second = (extract(f"{MENU}<main>{ARTICLE * n}</main>", "https://shop.example/").lists for n in (1, 2))
    elsewhere = extract(f"{MENU}<main>{ARTICLE}</main>", "https://other.example/").lists
    assert first == second
    assert first[0].items[0] is not second[0].items[0]
    assert (first[0].items[3].url, elsewhere[0].items[3].url) == ("https://shop.example/3", "https://other.example/3")
