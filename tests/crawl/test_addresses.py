import random
from datetime import UTC, datetime

import pytest

from webominer.crawl.address_files import read_addresses
from webominer.crawl.link_priority import Priority
from webominer.crawl.links import describe, read_links
from webominer.crawl.sitemaps import read_sitemap
from webominer.errors import UsageError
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
        ("/manual.PDF", Priority.NONE),
        ("/a/a/a/a", Priority.NONE),
    ],
)
def test_priorities(path, priority):
    assert describe(SHOP + path).priority == priority


def test_spellings_of_one_address_share_a_key():
    spellings = ["/c/é/?b=2&a=1", "/c/%C3%A9?a=1&b=2#top", "/c/é/index.html?a=1&utm_source=x&b=2&sort=name"]
    assert len({describe(host + path).key for host in (SHOP, "http://www.shop.example") for path in spellings}) == 1


@pytest.mark.parametrize(
    "content",
    [
        b"https://a.example/\nhttps://b.example/x,y?z=1\n",
        b"\xef\xbb\xbf# shops\r\n  a.example  # the first\r\n\r\nHTTPS://B.example/x,y?z=1\r\n",
        'Name\tURL\rCafé\thttps://a.example\rB\t"https://b.example/x,y?z=1"'.encode("utf-16"),
        "Shops 2025;;\n\nname;url;note\nCafé;https://a.example/;cheap\nB;https://b.example/x,y?z=1;\n;;\n".encode(
            "cp1252"
        ),
        b'url,name\nhttps://a.example/,A\n"https://b.example/x,y?z=1",B\n',
    ],
    ids=range(5),
)
def test_files_of_addresses_as_people_save_them(content):
    assert read_addresses(content, "shops") == ["https://a.example/", "https://b.example/x,y?z=1"]


def test_a_line_with_no_address_is_named():
    with pytest.raises(UsageError, match="shops, line 2"):
        read_addresses(b"a.example\nhtps//b\n", "shops")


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
        read_links(anchors, f"{SHOP}/c/", set()) + read_sitemap(Response(SHOP, 200, {}, sitemap, datetime.now(UTC)))[0]
    )
    assert len(found) > 500
    assert all(link.url.startswith(("http://", "https://")) for link in found)
