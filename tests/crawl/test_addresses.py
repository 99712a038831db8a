import random
from datetime import UTC, datetime

import pytest

from webominer.crawl.discovery.link_priority import Priority
from webominer.crawl.discovery.links import describe, read_links
from webominer.crawl.discovery.sitemaps import read_sitemap
from webominer.fetch import Response
from webominer.page.dom import parse

SHOP = "https://shop.example"


@pytest.mark.parametrize(
    ("path", "priority"),
    [
        ("/collections/magazine", Priority.GOOD),
        ("/index.php?route=product/category&path=20", Priority.GOOD),
        ("/baskets/tool-cart", Priority.PLAIN),
        ("/liste?sortiment=4", Priority.PLAIN),
        ("/shoes?lang=en&sort=price", Priority.PLAIN),
        ("/shoes?color=red", Priority.FILTER),
        ("/blog/category/shoes", Priority.POOR),
        ("/shoes?color=red&size=9", Priority.NONE),
        ("/de/warenkorb.html", Priority.NONE),
        ("/index.php?route=account/logout", Priority.NONE),
        ("/index.php?main_page=product_info&products_id=4&action=notify", Priority.NONE),
        ("/index.php?main_page=product_reviews_write&products_id=4", Priority.NONE),
        ("/index.php?main_page=ask_a_question&pID=4", Priority.NONE),
        ("/index.php?main_page=redirect&action=banner&goto=3", Priority.NONE),
        ("/list.php?action=frobnicate", Priority.NONE),
        ("/lamp/write-a-review", Priority.NONE),
        ("/list.php?action=show_category&cat=4", Priority.GOOD),
        ("/index.php?main_page=address_labels", Priority.PLAIN),
        ("/banners/garden", Priority.PLAIN),
        ("/manual.PDF", Priority.NONE),
        ("/a/a/a/a", Priority.NONE),
    ],
)
def test_priorities(path, priority):
    assert describe(SHOP + path).priority == priority


def test_spellings_of_one_address_share_a_key():
    spellings = ["/c/é/?b=2&a=1", "/c/%C3%A9?a=1&b=2#top", "/c/é/index.html?a=1&utm_source=x&b=2&sort=name"]
    assert len({describe(host + path).key for host in (SHOP, "http://www.shop.example") for path in spellings}) == 1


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
