"""Pagination, and when a later crawl may say that a product is gone."""

import shutil

import pytest

from tests.crawl.site import (
    BOT_CHECK_PAGE,
    MENU,
    SMALL_SHOP,
    Reply,
    Site,
    changes,
    detail,
    expected,
    links,
    listing,
    offers,
    page,
    paged,
    redirect,
    small_shop,
    title,
)
from webominer import Warehouse
from webominer.crawl import crawl, failures, refresh

SECOND = "/c/kitchen?page=2"


def again(store, **options):
    (report,) = refresh(store, workers=1, **options)
    return report


def test_refresh_records_prices_and_what_is_gone_and_back(shop, warehouse):
    crawl(warehouse, shop.url, delay=0, workers=1)
    first = dict(shop.pages)
    shop.pages |= paged("/c/kitchen", range(1, 16), prices={9: "5.55"}, menu=MENU)
    assert again(warehouse).changes == 2
    assert changes(warehouse) == [("gone", title(0)), ("price", title(9))]
    shop.pages = first
    again(warehouse)
    assert ("back", title(0)) in changes(warehouse)
    assert offers(warehouse) == expected(SMALL_SHOP)


def test_a_product_that_moves_to_another_category_is_not_gone(shop, store, run):
    run(shop.url)
    shop.pages |= paged("/c/kitchen", range(1, 16)) | paged("/c/garden", [*range(20, 30), 0])
    again(store)
    assert changes(store) == []


def test_a_listing_is_revisited_when_nothing_links_to_it_any_more(shop, store, run):
    run(shop.url)
    shop.pages |= {"/": Reply(status=500)} | paged("/c/garden", range(20, 29))
    assert again(store).status == "partial"
    assert changes(store) == [("gone", title(29))]


@pytest.fixture(scope="module")
def crawled(tmp_path_factory, _sqlite_template):
    """The small shop, and a warehouse to copy that has crawled it once."""
    path = shutil.copy(_sqlite_template, tmp_path_factory.mktemp("crawled"))
    with Site(small_shop()) as shop:
        crawl(path, shop.url, delay=0, backoff=0, workers=1, audit=False, mirror=False)
        yield shop, path


def cut_at_a_tag(request):
    whole = listing(range(6, 12), "/c/kitchen?page=3")
    request.wfile.write(
        b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n" + whole[: whole.rindex("<li class")].encode()
    )


@pytest.mark.parametrize(
    ("fault", "status"),
    [
        (Reply(status=500), "partial"),
        (Reply(status=429), "partial"),
        (Reply(status=403), "partial"),
        (Reply(status=404), "done"),
        (Reply(""), "partial"),
        (BOT_CHECK_PAGE, "partial"),
        (
            page("<h1>Things</h1><p>Our catalogue is having a short rest. Please come back in a little while.</p>"),
            "done",
        ),
        (listing(range(6), SECOND), "done"),
        (redirect(SECOND), "partial"),
        (redirect("/c/kitchen"), "done"),
        (redirect("/c/garden"), "done"),
        (redirect("/offers"), "done"),
        (cut_at_a_tag, "done"),
    ],
    ids=range(13),
)
def test_a_look_with_a_bad_page_never_means_gone(crawled, tmp_path, fault, status):
    shop, path = crawled
    shop.pages = small_shop() | {SECOND: fault, "/offers": listing(range(20, 26))}
    with Warehouse(shutil.copy(path, tmp_path)) as store:
        report = again(store)
        assert (report.status, changes(store), offers(store)) == (status, [], expected(SMALL_SHOP))
    assert any("/c/kitchen" in warning for warning in report.warnings)


@pytest.mark.parametrize("narrowed", [{"max_pages": 3}, {"exclude": "page=2"}], ids=str)
def test_a_look_cut_short_by_an_option_never_means_gone(shop, store, run, narrowed):
    run(shop.url)
    assert again(store, **narrowed).products < 26
    assert changes(store) == []
    assert again(store).products == 26


def test_a_last_page_with_one_product_is_read(site, store, run):
    site.pages = paged("/all", range(7))
    assert run(f"{site.url}/all").warnings == ()
    assert offers(store) == expected(range(7))


def test_a_crawl_that_starts_on_a_later_page_finds_the_first(site, store, run):
    site.pages = paged("/all", range(12))
    run(f"{site.url}/all?page=2")
    again(store)
    assert (offers(store), changes(store)) == (expected(range(12)), [])


def test_a_larger_stated_total_is_a_warning_and_no_complete_look(site, store, run):
    site.pages = {"/all": listing(range(8))}
    run(f"{site.url}/all")
    site.pages = {"/all": listing(range(7), extra="<p>Showing 1-7 of 8 products</p>")}
    assert again(store).warnings == (f"{site.url}/all states 8 products, and 7 were found",)
    assert changes(store) == []


def test_a_pager_that_never_ends_is_left_at_the_first_repeat(site, store, run):
    def clamped(numbers):
        def reply(request):
            asked = int(request.path.partition("=")[2] or 1)
            return listing(numbers[6:] if asked > 1 else numbers[:6], f"/all?page={asked + 1}")

        return reply

    site.pages, site.fallback = {"/robots.txt": Reply(status=404)}, clamped(range(10))
    assert run(f"{site.url}/all").pages == 3
    site.fallback = clamped(range(1, 10))
    assert again(store).warnings == ()
    assert changes(store) == [("gone", title(0))]


def test_a_loop_of_next_links_ends(site, store, run):
    site.pages = {"/all": listing(range(6), "/all?page=2"), "/all?page=2": listing(range(6, 12), "/all")}
    assert "repeats an earlier page" in run(f"{site.url}/all", audit=False).warnings[0]
    assert (offers(store), len(site.paths)) == (expected(range(12)), 3)


@pytest.mark.parametrize(
    ("second", "pager"),
    [
        ("/all/page/2/", '<ul class="pages"><li>1</li><li><a href="/all/page/2/">2</a></li></ul>'),
        ("/all?offset=6", '<div class="pager"><a href="?offset=6">»</a></div>'),
        ("/all?p=2", '<div><a href="?p=2">Nächste Seite</a></div>'),
        ("/all?start=6", '<button class="load-more" data-url="/all?start=6">Load more</button>'),
    ],
)
def test_pagers_in_their_usual_forms_are_followed(site, store, run, second, pager):
    site.pages = {"/all": listing(range(6)).replace("</main>", f"{pager}</main>"), second: listing(range(6, 12))}
    assert run(f"{site.url}/all").warnings == ()
    assert offers(store) == expected(range(12))


def test_the_pages_after_a_failed_one_are_still_read(shop, store, run):
    shop.pages[SECOND] = Reply(status=500)
    assert run(shop.url).status == "partial"
    assert offers(store) == expected([*range(6), *range(12, 16), *range(20, 30)])
    assert [(row["url"], row["reason"]) for row in failures(store)] == [(shop.url + SECOND, "HTTP 500")]


def test_a_tracked_product_is_gone_only_after_two_crawls_do_not_find_it(shop, store, run):
    run(f"{shop.url}/item/3")
    for answer in (detail(3, "4.44"), Reply(status=500), redirect("/"), redirect("/c/garden"), Reply(status=404)):
        shop.pages["/item/3"] = answer
        again(store)
        assert offers(store) == expected([3], {3: "4.44"})
    again(store)
    assert offers(store) == []


def test_a_hundredfold_jump_is_a_warning_and_no_change(site, store, run):
    site.pages = {"/": listing(range(12), prices=dict.fromkeys(range(12), "12.00"))}
    run(site.url)
    site.pages = {"/": listing(range(12), prices=dict.fromkeys(range(12), "1200.00"))}
    report = again(store)
    assert report.changes == 0 and "12 of its prices jumped about a hundredfold" in report.warnings[0]


def test_unchanged_pages_are_not_sent_again_and_still_count_as_seen(shop, store, run):
    def tagged(body):
        tag = f'"{hash(body)}"'
        return lambda request: (
            Reply(status=304) if request.headers["If-None-Match"] == tag else Reply(body, headers={"ETag": tag})
        )

    shop.pages = {path: tagged(body) for path, body in shop.pages.items()}
    run(shop.url)
    shop.pages["/c/kitchen?page=3"] = tagged(listing(range(12, 15)))
    shop.log.clear()
    assert again(store).products == 25
    assert sum("if-none-match" in asked.headers for asked in shop.log) == 6
    assert changes(store) == [("gone", title(15))]


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (BOT_CHECK_PAGE, "bot check"),
        ('<html><body><div id="root"></div><script src="/app.js"></script></body></html>', "webominer[browser]"),
        (page("<p>We are a choir, and sing on Sundays.</p>"), "no products were found on 1 page"),
        (redirect("https://elsewhere.invalid/"), "if the shop has moved there"),
    ],
    ids=range(4),
)
def test_a_crawl_with_no_products_says_why(site, run, answer, words):
    site.pages = {"/": answer}
    report = run(site.url)
    assert report.status == "failed"
    assert words in report.warnings[0]


def test_a_shop_that_keeps_failing_is_left(site, run):
    site.pages = {"/robots.txt": Reply(status=404), "/": listing(range(6), menu=[f"/c/{n}" for n in range(40)])}
    site.fallback = Reply(status=500)
    report = run(site.url, retries=0, delay=0.001)
    assert (report.status, report.failures) == ("partial", 8)


def test_links_after_the_first_page_are_no_listings_of_their_own(site, store, run):
    site.pages = {"/": page(links("/all?page=2", "/all")), **paged("/all", range(12))}
    run(site.url)
    site.pages |= paged("/all", range(11, -1, -1))
    again(store)
    assert changes(store) == []


def test_a_listing_may_be_paged_by_its_link_header(site, store, run):
    def pages(numbers):
        following = {"Link": '</all?c=1>; rel="prev", </all?c=x%2Cy>; rel="next"'}
        return {"/all": Reply(listing(numbers[:6]), headers=following), "/all?c=x%2Cy": listing(numbers[6:])}

    site.pages = pages(range(12))
    run(f"{site.url}/all")
    site.pages = pages(range(1, 12))
    assert (again(store).warnings, changes(store)) == ((), [("gone", title(0))])


@pytest.mark.parametrize("is_chunked", [False, True])
def test_html_may_leave_out_its_closing_tags(site, store, run, is_chunked):
    def reply(numbers):
        body = listing(numbers).removesuffix("</body></html>").encode()
        chunked = (
            b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nTransfer-Encoding: chunked\r\n\r\n%x\r\n%b\r\n0\r\n\r\n"
        )
        return (lambda request: request.wfile.write(chunked % (len(body), body)) and None) if is_chunked else body

    site.pages = {"/all": reply(range(7))}
    run(f"{site.url}/all")
    site.pages = {"/all": reply(range(6))}
    assert (again(store).warnings, changes(store)) == ((), [("gone", title(6))])
