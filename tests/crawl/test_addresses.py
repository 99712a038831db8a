import random
from datetime import UTC, datetime

from tests.crawl.site import links, page
from webominer.crawl.discovery.links import read_links
from webominer.crawl.discovery.sitemaps import read_sitemap
from webominer.fetch import Response
from webominer.page.dom import parse

SHOP = "https://shop.example"

LIKELY = [
    "/collections/magazine",
    "/index.php?route=product/category&path=20",
    "/list.php?action=show_category&cat=4",
]
POSSIBLE = [
    "/baskets/tool-cart",
    "/liste?sortiment=4",
    "/shoes?lang=en&sort=price",
    "/index.php?main_page=address_labels",
    "/banners/garden",
]
UNLIKELY = [
    "/shoes?color=red",
    "/blog/category/shoes",
]
NEVER = [
    "/shoes?color=red&size=9",
    "/de/warenkorb.html",
    "/index.php?route=account/logout",
    "/index.php?main_page=product_info&products_id=4&action=notify",
    "/index.php?main_page=product_reviews_write&products_id=4",
    "/index.php?main_page=ask_a_question&pID=4",
    "/index.php?main_page=redirect&action=banner&goto=3",
    "/list.php?action=frobnicate",
    "/lamp/write-a-review",
    "/manual.PDF",
    "/a/a/a/a",
]


def test_likely_lists_come_first_and_actions_are_never_fetched(site, run):
    site.pages = {"/": page(links(*NEVER, *UNLIKELY, *POSSIBLE, *LIKELY))}
    run(site.url, delay=0.001)  # with a delay, the requests go one at a time
    ranks = {path: rank for rank, paths in enumerate((LIKELY, POSSIBLE, UNLIKELY, NEVER)) for path in paths}
    fetched = [path for path in site.paths if path in ranks]
    assert sorted(fetched) == sorted([*LIKELY, *POSSIBLE, *UNLIKELY])
    assert fetched == sorted(fetched, key=ranks.get)


def test_spellings_of_one_address_are_fetched_once(site, run):
    spellings = ["/c/é/?b=2&a=1", "/c/%C3%A9?a=1&b=2#top", "/c/é/index.html?a=1&utm_source=x&b=2&sort=name"]
    site.pages = {"/": page(links(*spellings))}
    run(site.url)
    assert [path for path in site.paths if path.startswith("/c/")] == ["/c/%C3%A9?a=1&b=2"]


def test_no_link_or_sitemap_entry_can_crash_a_crawl():
    rng = random.Random(8)
    parts = [
        *"/?&=#%:@[]\\.;, \t\x00é\u202e℀",
        "//",
        "http://",
        "https://",
        "..",
        "%zz",
        "page=2",
        "xn--",
        ":99999",
        "a",
        "::1",
    ]
    hrefs = ["".join(rng.choices(parts, k=rng.randint(1, 7))) for _ in range(2000)]
    anchors = parse("".join(f'<a href="{href}">link</a>' for href in hrefs))
    sitemap = "".join(f"<loc>http://{href}</loc>" for href in hrefs).encode()
    found = (
        read_links(anchors, f"{SHOP}/c/", set())
        + read_sitemap(Response(SHOP, 200, {}, sitemap, datetime.now(UTC))).links
    )
    assert len(found) > 500
    assert all(link.url.startswith(("http://", "https://")) for link in found)
