import random

import pytest

from webominer import addresses

SHOP = "https://shop.example"


@pytest.mark.parametrize(
    ("first", "later"),
    [
        *(("/c", f"/c?{key}=2") for key in ("page", "product-page", "query-3-page", "pageNumber", "currentPage")),
        *(("/c", f"/c?{key}=2") for key in ("p", "PAGEN_1", "_pgn", "page%5Bnumber%5D", "tx_shop[page]", "stranka")),
        *(("/c", f"/c?{key}=24") for key in ("offset", "limitstart", "resultOffset", "startIndex")),
        *(("/c", f"/c?{key}=xq7") for key in ("cursor", "page_info", "after", "nextToken", "starting_after")),
        *(("/c", f"/c{path}") for path in ("/page/2/", "/page-2.html", "-seite-2", ",strona,2", "/trang-2")),
        ("/c?colour=red", "/c?page=2&colour=red&sort=price"),
    ],
)
def test_a_later_page_belongs_to_its_listing(first, later):
    listing, is_first = addresses.listing_address(SHOP + first)
    assert is_first
    assert addresses.listing_address(SHOP + later) == (listing, False)
    assert addresses.page_number(SHOP + later) or addresses.has_cursor(SHOP + later)


@pytest.mark.parametrize(
    "path", ["/c?per_page=24", "/c?page=1", "/c?offset=0", "/?page_id=7", "/c/2", "/c?sortiment=2"]
)
def test_first_pages(path):
    assert addresses.listing_address(SHOP + path)[1]


@pytest.mark.parametrize("form", ["/c?no={}", "/phones-p{}", "/?page_id={}", "/c?sortiment={}"])
def test_a_number_that_may_be_an_id_keeps_listings_apart(form):
    assert len({addresses.listing_address(SHOP + form.format(number))[0] for number in (1, 2)}) == 2


@pytest.mark.parametrize(
    ("url", "after", "bare"),
    [
        ("/c?a=%2C&page=9", "/c?a=%2C&page=10", "/c?a=%2C"),
        ("/c?page=2&a=1", "/c?page=3&a=1", "/c?a=1"),
        ("/c/page/2/?p=77", "/c/page/3/?p=77", "/c/?p=77"),
        ("/c?offset=24", None, "/c"),
        ("/c/2", None, "/c/2"),
    ],
)
def test_the_rest_of_an_address_stays_as_written(url, after, bare):
    assert (addresses.page_after(url), addresses.without_page_number(url)) == (after, bare)


def test_a_host_is_one_shop_in_any_spelling():
    hosts = ["bücher.example", "WWW.BÜCHER.example.:443", "xn--bcher-kva.example", "b%C3%BCcher.example"]
    assert {addresses.shop_name(f"https://{host}/a") for host in hosts} == {"bücher.example"}
    assert len({addresses.page_address(f"https://{host}/a") for host in hosts}) == 1


@pytest.mark.parametrize(
    ("left", "right", "is_same"),
    [
        ("/item.php?ref=123", "/item.php?ref=124", False),
        ("/lamp?ref=home", "/lamp?utm_source=x&intcmp=3", True),
        ("/c?sid=4", "/c?sid=5", False),
        (f"/c?sid={'ab12' * 8}", "/c/index.html#top", True),
    ],
)
def test_tracking(left, right, is_same):
    assert addresses.same_page(SHOP + left, SHOP + right) == is_same


def test_no_address_is_an_error():
    rng = random.Random(3)
    parts = [*"/?&=#%:@[]\\.;, \x00é\u202e℀²", "//", "http://", "xn--", "%zz", "page=2", "page/", ":99999", "a", "7"]
    readers = [addresses.shop_name, addresses.listing_address, addresses.product_slug, addresses.shape]
    for _ in range(2000):
        url = "".join(rng.choices(parts, k=rng.randint(1, 8)))
        assert all(read(url) is not None for read in readers)
        if after := addresses.page_after(url):
            assert addresses.page_number(after).number == addresses.page_number(url).number + 1
