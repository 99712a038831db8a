"""Which pages a crawl finds, and which it spends nothing on."""

import csv
import gzip
from decimal import Decimal

import pytest

from tests.crawl.site import (
    MENU,
    SMALL_SHOP,
    Reply,
    Site,
    books_pages,
    detail,
    expected,
    links,
    listing,
    offers,
    page,
    paged,
    redirect,
    title,
)
from webominer.crawl import crawl


def test_a_shop_is_found_from_its_home_page(shop, warehouse):
    (report,) = crawl(warehouse, shop.url, delay=0, workers=1)
    assert offers(warehouse) == expected(SMALL_SHOP)
    assert (report.status, report.pages, report.products, report.changes, report.warnings) == ("done", 6, 26, 26, ())
    assert report.requests == len(shop.paths) == 11  # with robots.txt, a sitemap and an audit


def test_the_books_mirror_is_stored_whole_in_few_requests(shared, store, run):
    with Site(books_pages(shared)) as books:
        report = run(books.url, max_pages=2000, audit=True)
    with (shared / "data/sites/books.toscrape.com.gold.csv").open(encoding="utf-8") as file:
        gold = {f"{books.url}/{row['path']}": Decimal(row["price"].lstrip("£")) for row in csv.DictReader(file)}
    stored = store.sql("SELECT url, price FROM product")
    assert len(stored) == report.products == 995
    assert all(Decimal(str(row["price"])) == gold[row["url"]] for row in stored)
    assert len(books.log) < 250
    assert report.ok and report.dead_links


def test_lists_are_reached_through_pages_with_no_products(site, store, run):
    site.pages = {"/": page(links("/men", "/women")), "/men": page(links("/men/tops")), "/women": page(links("/w1"))}
    site.pages |= {
        "/men/tops": page(links("/shirts.html")),
        "/shirts.html": listing(range(6)),
        "/w1": listing(range(6, 12)),
    }
    run(site.url)
    assert offers(store) == expected(range(12))


def test_sitemaps_reveal_lists_that_nothing_links_to(shop, store, run):
    shop.pages |= {
        "/robots.txt": f"Sitemap: {shop.url}/index.xml",
        "/index.xml": sitemap(shop, ["/pages.xml.gz", "/blog.xml"], "sitemapindex"),
        "/pages.xml.gz": gzip.compress(
            sitemap(shop, ["/list?a=1&amp;b=2", *(f"/item/{n}" for n in range(9))]).body.encode()
        ),
        "/list?a=1&b=2": listing(range(40, 46)),
    }
    assert run(shop.url, audit=False).ok
    assert offers(store) == expected([*SMALL_SHOP, *range(40, 46)])
    assert not [path for path in shop.paths if path.startswith(("/item", "/blog"))]


def test_little_is_spent_on_blogs_carts_sort_orders_and_facets(shop, store, run):
    def endless(request):
        path = request.path
        if path.startswith("/c/kitchen"):
            joint = "&" if "?" in path else "?"
            facets = [
                f"{path}{joint}{name}={value}" for name in ("color", "size", "wood", "sort") for value in range(9)
            ]
            return listing(range(hash(path) % 9, 12), extra=links(*facets), menu=MENU)
        return page(links(*(f"{path}/post-{number}" for number in range(30))), MENU)

    shop.fallback = endless
    shop.pages["/"] = page(links("/blog", "/c/kitchen?add-to-cart=3", "/?currency=EUR"), MENU)
    shop.pages["/c/kitchen"] = listing(
        range(6), "/c/kitchen?page=2", links(*(f"?{name}={n}" for name in ("color", "wood", "sort") for n in range(9)))
    )
    run(shop.url, audit=False)
    assert offers(store) == expected(SMALL_SHOP)
    assert len(shop.paths) < 20
    assert not [path for path in shop.paths if any(word in path for word in ("cart", "login", "sort", "currency"))]


@pytest.mark.parametrize(("path", "sidebar"), [("/calendar?month={}", True), ("/whats-on/{}", True), ("/d-{}", False)])
def test_an_endless_calendar_is_left(shop, store, run, path, sidebar):
    def month(request):
        number = int("".join(filter(str.isdigit, request.path)) or 0)
        days = links(*(path.format(number * 10 + day) for day in range(1, 10)))
        onward = path.format(number + 1)
        return listing(range(4), onward, days) if sidebar else page(f'{days}<a rel="next" href="{onward}">Next</a>')

    shop.fallback = month
    shop.pages["/"] = page(links(path.format(1)), MENU)
    run(shop.url, audit=False)
    assert offers(store) == expected(SMALL_SHOP)
    assert len(shop.paths) < 45


def test_a_family_of_links_is_sampled_before_it_is_given_up(site, store, run):
    paths = [f"/d/{number}" for number in range(30)]
    site.pages = {"/": page(links(*paths))} | dict.fromkeys(paths[:18], page("<p>Nothing is sold on this page.</p>"))
    site.pages |= {path: listing(range(6 * at, 6 * at + 6)) for at, path in enumerate(paths[18:])}
    run(site.url, delay=0.001)
    assert offers(store) == expected(range(72))


def test_other_editions_and_other_sites_are_left_alone(shop, store, run):
    with Site({"/": listing(range(50, 56))}) as other:
        shop.pages["/"] = page(links("/de/", other.url, "/out"), MENU)
        shop.pages |= {"/de/": page(links("/de/c/kueche")), "/out": redirect(other.url)}
        shop.pages["/de/c/kueche"] = listing(range(6), sign="€", language="de")
        assert run(shop.url, delay=0.001).ok
        assert other.log == []
    assert {row["currency"] for row in store.sql("SELECT currency FROM observation")} == {"GBP"}


def test_a_category_keeps_to_itself_and_its_subcategories(shop, store, run):
    shop.pages |= paged("/c/garden", range(20, 30), menu=MENU, extra=links("/c/garden/tools", "/c/garden-party"))
    shop.pages |= {"/c/garden/tools": listing(range(30, 36), menu=MENU), "/c/garden-party": listing(range(40, 46))}
    assert run(f"{shop.url}/c/garden", audit=False).ok
    assert offers(store) == expected(range(20, 36))
    assert sorted(shop.paths) == ["/c/garden", "/c/garden/tools", "/c/garden?page=2", "/robots.txt"]


def test_a_category_named_in_the_query_keeps_to_itself(site, store, run):
    menu = ["/index.php?cPath=3_7", "/index.php?cPath=31", "/index.php"]
    site.pages = {"/index.php?cPath=3": listing(range(6), menu=menu), menu[0]: listing(range(6, 12))}
    run(f"{site.url}/index.php?cPath=3", audit=False)
    assert offers(store) == expected(range(12))
    assert len(site.paths) == 3


def test_a_category_of_tiles_leads_to_them(shop, store, run):
    shop.pages["/outdoors"] = page(links("/", "/c/garden"), MENU)
    run(f"{shop.url}/outdoors")
    assert offers(store) == expected(range(20, 30))


def test_a_product_is_tracked_alone(shop, store, run):
    assert run(f"{shop.url}/item/3").ok
    assert offers(store) == expected([3])
    assert shop.paths == ["/robots.txt", "/item/3"]


def test_details_add_to_the_same_offers(shop, store, run):
    del shop.pages["/item/5"]
    report = run(shop.url, details=True)
    assert (report.status, report.dead_links, offers(store)) == ("done", 1, expected(SMALL_SHOP))
    skus = {row["title"]: row["sku"] for row in store.sql("SELECT title, sku FROM product")}
    assert skus[title(4)] == "TT-4"
    assert len(shop.paths) == len(set(shop.paths))


def test_a_shop_with_no_lists_is_read_from_its_product_pages(site, store, run):
    site.pages = {"/": page("<p>Welcome to the shop.</p>"), **{f"/item/{n}": detail(n) for n in range(12)}}
    site.pages["/sitemap.xml"] = "\n".join(f"{site.url}/item/{number}" for number in range(12))
    run(site.url)
    assert offers(store) == expected(range(12))
    del site.pages["/sitemap.xml"], site.pages["/item/0"]
    assert (run(site.url).changes, run(site.url).changes, offers(store)) == (0, 1, expected(range(1, 12)))


@pytest.mark.parametrize(
    "narrowed",
    [{"include": "/garden"}, {"exclude": ["*/c/k*"]}, {"exclude": [r"/c/k\w+$"]}],
    ids=str,
)
def test_include_and_exclude_narrow_it(shop, store, run, narrowed):
    run(shop.url, **narrowed)
    assert offers(store) == expected(range(20, 30))
    assert not [path for path in shop.paths if "kitchen" in path]


def test_pages_that_robots_txt_forbids_are_no_failure(shop, store, run):
    shop.pages["/robots.txt"] = Reply("User-agent: *\nDisallow: /c/kitchen")
    assert run(shop.url).ok
    assert offers(store) == expected(range(20, 30))


def test_the_page_limit_is_kept_and_named(shop, run):
    report = run(shop.url, max_pages=3)
    assert (report.status, report.pages, len(shop.paths)) == ("done", 3, 4)
    assert "limit of 3 pages" in report.warnings[0]


def test_many_shops_and_many_addresses_of_one_shop(shop, store):
    with Site({"/": listing(range(50, 56))}) as other, Site() as empty:
        urls = [f"{shop.url}/item/1", other.url, empty.url, f"{shop.url}/item/2"]
        reports = crawl(store, urls, delay=0.05, workers=1)
    assert [(report.shop, report.status) for report in reports] == [
        (shop.name, "done"),
        (other.name, "done"),
        (empty.name, "failed"),
        (shop.name, "done"),
    ]
    assert offers(store) == expected([1, 2, *range(50, 56)])
    assert shop.paths == ["/robots.txt", "/item/1", "/item/2"]
    assert shop.log[2].time - shop.log[1].time >= 0.05


def sitemap(site, paths, tag="urlset"):
    body = f"<{tag}>{''.join(f'<url><loc>{site.url}{path}</loc></url>' for path in paths)}</{tag}>"
    return Reply(body, headers={"Content-Type": "application/xml"})


@pytest.mark.parametrize("featured", [0, 4])
@pytest.mark.parametrize("start", ["/", "/maps/index.xml"])
def test_a_sitemap_of_products_serves_where_there_is_no_list(site, store, run, featured, start):
    items = {f"/item/{number}": detail(number) for number in range(12)}
    site.pages = items | {
        "/": listing(range(featured)) if featured else page("<p>Welcome to the shop.</p>"),
        "/robots.txt": "Sitemap: /maps/index.xml",
        "/maps/index.xml": sitemap(site, ["/maps/products-1.xml"], "sitemapindex"),
        "/maps/products-1.xml": sitemap(site, items),
    }
    assert run(site.url + start).ok
    assert offers(store) == expected(range(12))


def test_a_sitemap_of_products_is_not_read_once_a_list_is_found(site, store, run):
    site.pages = {
        "/": page("<p>Welcome to the shop.</p>"),
        "/sitemap.xml": sitemap(site, ["/products.xml", "/collections.xml"], "sitemapindex"),
        "/collections.xml": sitemap(site, ["/c/kitchen"]),
        "/c/kitchen": listing(range(6)),
    }
    run(site.url)
    assert offers(store) == expected(range(6))
    assert "/products.xml" not in site.paths


def test_a_category_of_one_product_is_read_with_what_later_pages_teach(site, store, run):
    site.pages = {"/": page("<p>Welcome.</p>", ["/few", "/many"]), "/many": listing(range(6))}
    site.pages["/few"] = listing([9]).replace("<button>Add to basket</button>", "")
    site.pages["/many"] = site.pages["/many"].replace("<button>Add to basket</button>", "")
    report = run(site.url, delay=0.001)
    assert (report.products, report.changes, offers(store)) == (7, 7, expected([*range(6), 9]))
    assert run(site.url).changes == 0


def test_a_pager_may_be_a_drop_down_list(site, store, run):
    pager = '<select><option value="/all">1</option><option value="/all?page=2">2</option></select>'
    site.pages = {"/all": listing(range(6), extra=pager), "/all?page=2": listing(range(6, 10), extra=pager)}
    assert run(f"{site.url}/all").warnings == ()
    assert offers(store) == expected(range(10))


def test_a_later_page_that_no_next_link_names_keeps_its_products(site, store, run):
    site.pages = {"/all": listing(range(6), extra=links("/all?after=k6")), "/all?after=k6": listing(range(6, 12))}
    run(f"{site.url}/all")
    report = run(f"{site.url}/all", delay=0.001)
    assert (report.changes, offers(store)) == (0, expected(range(12)))
    assert "goes on at" in report.warnings[0]


def test_a_listing_that_has_vanished_is_named_once(shop, store, run):
    run(shop.url)
    del shop.pages["/c/garden"]
    warnings = [run(shop.url).warnings for _ in range(3)]
    assert [["/c/garden no longer exists" in each for each in said] for said in warnings] == [[], [True], []]
    assert offers(store) == expected(SMALL_SHOP)


def test_wordpress_names_its_products_posts(site, store, run):
    items = {f"/item/{number}": detail(number) for number in range(4)}
    maps = ["/wp-sitemap-posts-post-1.xml", "/wp-sitemap-posts-product-1.xml"]
    site.pages = items | {"/": page("<p>Welcome.</p>"), "/sitemap.xml": sitemap(site, maps, "sitemapindex")}
    site.pages[maps[1]] = sitemap(site, items)
    run(site.url)
    assert (offers(store), maps[0] in site.paths) == (expected(range(4)), False)


@pytest.mark.parametrize(
    "form",
    ["<rss><channel><item><link>{}</link></item></channel></rss>", '<feed><entry><link href="{}"/></entry></feed>'],
)
def test_rss_and_atom_serve_as_sitemaps(site, store, run, form):
    site.pages = {"/news.xml": form.format(f"{site.url}/all"), "/all": listing(range(6))}
    run(f"{site.url}/news.xml")
    assert offers(store) == expected(range(6))


def test_links_are_fetched_as_written_in_their_shortest_spelling(site, store, run):
    menu = ["/a?sort=name&f1=x%2Cy", "/b?utm_source=menu", "/b", "/item.php?ref=7"]
    site.pages = {"/": page("<p>Welcome.</p>", menu), menu[0]: listing(range(6)), "/b": listing(range(6, 12))}
    run(site.url, audit=False)
    assert sorted(site.paths) == ["/", menu[0], "/b", menu[3], "/robots.txt", "/sitemap.xml"]


def test_each_bound_that_is_reached_is_named(site, store, run, monkeypatch):
    site.pages = {"/": listing(range(8), menu=MENU)}
    run(site.url)
    monkeypatch.setattr("webominer.crawl.discovery.links.MOST_LINKS", 10)
    monkeypatch.setattr("webominer.crawl.discovery.sitemaps.MOST_ADDRESSES", 60)
    site.pages = {"/": listing(range(7), menu=MENU), "/item/7": detail(7), "/robots.txt": "#\n" * 2**20}
    site.pages["/sitemap.xml"] = sitemap(site, [f"/map-{number}.xml" for number in range(61)], "sitemapindex")
    said = " ".join(run(site.url).warnings)
    assert all(bound in said for bound in ("links were read", "addresses of", "shop's sitemaps", "robots.txt"))
    assert offers(store) == expected(range(8))


def test_a_huge_sitemap_does_not_fill_the_memory_or_hide_a_later_one(site, store, run, monkeypatch):
    monkeypatch.setattr("webominer.crawl.discovery.frontier.MOST_WAITING", 300)
    site.pages = {"/": page("<p>Welcome to our shop.</p>"), "/all/things": listing(range(6))}
    site.pages["/robots.txt"] = "Sitemap: /first.txt\nSitemap: /second.txt"
    site.pages["/first.txt"] = "".join(f"{site.url}/town/{number}\n" for number in range(1000))
    site.pages["/second.txt"] = f"{site.url}/all/things\n"
    report = run(site.url)
    assert offers(store) == expected(range(6))
    assert any("more links than a crawl can hold" in warning for warning in report.warnings)
    assert store.sql("SELECT count(*) AS pages FROM crawl_page")[0]["pages"] < 170
