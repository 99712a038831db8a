"""Products that no complete look can settle are asked for by their own addresses."""

import pytest

from tests.crawl.site import SMALL_SHOP, Reply, changes, detail, expected, listing, offers, page, paged, redirect, title

GARDEN = range(20, 30)
NOT_FOUND = page("<h1>Page not found</h1><p>Sorry, the page that you are looking for does not exist.</p>")


def gone(numbers):
    return sorted(("gone", title(number)) for number in numbers)


@pytest.mark.parametrize(
    "category", [Reply(status=404), page("<h1>Garden</h1><p>No products found.</p>")], ids=["404", "empty"]
)
def test_the_offers_of_a_lost_category_go_only_if_their_pages_do(shop, store, run, category):
    run(shop.url)
    shop.pages["/c/garden"] = category
    for number in GARDEN[:4]:
        del shop.pages[f"/item/{number}"]
    run(shop.url)
    assert changes(store) == (gone(GARDEN[:4]) if isinstance(category, Reply) else [])
    run(shop.url)
    assert offers(store) == expected([*range(16), *GARDEN[4:]])


def test_a_day_on_which_every_page_is_missing_changes_nothing(shop, store, run):
    run(shop.url)
    shop.pages = {"/": shop.pages["/"]}
    run(shop.url)
    assert changes(store) == []


def test_a_renamed_category_goes_on(shop, store, run):
    run(shop.url)
    shop.pages |= {"/c/garden": redirect("/c/outdoors", 301), **paged("/c/outdoors", GARDEN)}
    run(shop.url)
    shop.pages |= paged("/c/outdoors", GARDEN[1:]) | {"/item/20": Reply(status=404)}
    run(shop.url)
    assert changes(store) == gone([20])


@pytest.mark.parametrize("answer", [Reply(status=404), redirect("/item/20")], ids=["404", "loop"])
def test_one_complete_look_and_the_own_page_outweigh_an_incomplete_listing(shop, store, run, answer):
    def stock(numbers):
        everything = listing(numbers).replace("</main>", "<button>Load more</button></main>")
        return {"/": page("<p>Welcome.</p>", ["/c/garden", "/all"]), "/all": everything, **paged("/c/garden", numbers)}

    shop.pages |= stock(GARDEN)
    run(shop.url)
    shop.pages |= stock(GARDEN[1:]) | {"/item/20": answer}
    run(shop.url)
    assert changes(store) == gone([20])


def test_a_failing_list_and_another_addresss_offers_cost_no_requests(shop, store, run):
    for path in ("/c/kitchen", "/c/garden"):
        run(shop.url + path)
    shop.pages["/c/garden?page=2"] = Reply(status=500)
    shop.log.clear()
    run(f"{shop.url}/c/garden")
    assert not [path for path in shop.paths if "item" in path]
    assert offers(store) == expected(SMALL_SHOP)


def test_a_load_more_button_hides_products_that_are_not_gone(shop, store, run):
    for shown in (range(8), range(4, 12), range(8, 16)):
        shop.pages["/all"] = listing(shown).replace("</main>", "<button>Load more</button></main>")
        run(f"{shop.url}/all")
    assert (offers(store), changes(store)) == (expected(range(16)), [])


@pytest.mark.parametrize(
    "answer",
    [NOT_FOUND, redirect("/c/kitchen"), redirect("/"), redirect("/item/4")],
    ids=["not found", "category", "home", "successor"],
)
def test_a_tracked_page_that_is_replaced_means_gone_the_second_time(shop, store, run, answer):
    run(f"{shop.url}/item/3")
    shop.pages["/item/3"] = answer
    assert (run(f"{shop.url}/item/3").status, changes(store)) == ("failed", [])
    report = run(f"{shop.url}/item/3")
    assert (report.status, changes(store), offers(store)) == ("done", gone([3]), [])
    shop.pages["/item/3"] = detail(3)
    run(f"{shop.url}/item/3")
    assert offers(store) == expected([3])


@pytest.mark.parametrize(
    "answer", [redirect("/new/3"), redirect("/login"), page("<h1>We are back soon</h1>")], ids=range(3)
)
def test_a_move_a_login_or_a_notice_does_not(shop, store, run, answer):
    run(f"{shop.url}/item/3")
    shop.pages |= {"/item/3": answer, "/new/3": detail(3), "/login": listing(range(6))}
    for _ in range(2):
        run(f"{shop.url}/item/3")
    assert (offers(store), changes(store)) == (expected([3]), [])
