import asyncio
import gzip
import socket
import tracemalloc
import zlib
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from itertools import pairwise

import pytest
from aiohttp.resolver import ThreadedResolver

from tests.crawl.site import BOT_CHECK_PAGE, Reply, Site, in_turn, redirect
from webominer.errors import UsageError
from webominer.fetch import Fetcher, FetchError, FetchSettings, fetch, sites


def get(url, **settings):
    return fetch(url, FetchSettings(**{"delay": 0, "backoff": 0, **settings}))


def refusal(url, **settings):
    with pytest.raises(FetchError) as caught:
        get(url, **settings)
    return caught.value.kind


def get_all(site, paths, **settings):
    async def together():
        async with Fetcher(site.url, FetchSettings(**settings)) as fetcher:
            return await asyncio.gather(*(fetcher.get(site.url + path) for path in paths), return_exceptions=True)

    return asyncio.run(together())


def gaps(site):
    return [later.time - earlier.time for earlier, later in pairwise(site.log)]


@pytest.mark.parametrize(
    ("rules", "allowed"),
    [
        ("User-agent: *\nDisallow: /a", False),
        ("\ufeffUser-agent: *\r\nDisallow: /*b$\r\n", False),
        ("User-agent: *\nDisallow: /a\nAllow: /a/b", True),
        ("User-agent: *\nDisallow: /\n\nUser-agent: webominer\nDisallow: /other", True),
        ("User-agent: WebOMiner\nDisallow: /a\n\nUser-agent: *\nAllow: /", False),
        ("User-agent: crawler\nDisallow: /", True),
        ("#" * 400_000 + "\nUser-agent: *\nDisallow: /a", False),
        ("User-agent: Web\nDisallow: /", True),
        ("User-agent: WebOMiner/0.1.0\nDisallow: /a\n\nUser-agent: *\nAllow: /", False),
        ("User-agent: WebOMinerPro\nUser-agent: * # all\nDisallow: /a", False),
        (Reply(status=404), True),
        (Reply(status=403), True),
        (redirect("/robots.txt"), True),
        (redirect("/rules"), False),
    ],
    ids=range(14),
)
def test_robots_txt_decides(site, rules, allowed):
    site.pages = {"/robots.txt": rules, "/rules": "User-agent: *\nDisallow: /", "/a/b": "page"}
    assert get(f"{site.url}/a/b").body == b"page" if allowed else refusal(f"{site.url}/a/b") == "robots"
    assert ("/a/b" in site.paths) == allowed


@pytest.mark.parametrize("status", [429, 500, 503])
def test_nothing_is_fetched_while_robots_txt_is_unreachable(site, status):
    site.pages = {"/robots.txt": Reply(status=status), "/": "page"}
    assert refusal(site.url) == "robots_unreachable"
    assert set(site.paths) == {"/robots.txt"}


def test_a_redirect_into_a_forbidden_path_is_not_followed(site):
    site.pages = {"/robots.txt": "User-agent: *\nDisallow: /private", "/": redirect("/x/../private/page")}
    assert refusal(site.url) == "robots"
    assert site.paths == ["/robots.txt", "/"]


@pytest.mark.parametrize(("delay", "rules"), [(0.15, ""), (0, "User-agent: *\nCrawl-delay: 0.15")])
def test_requests_keep_their_distance(site, delay, rules):
    site.pages, site.fallback = {"/robots.txt": Reply(rules)}, "page"
    get_all(site, ["/1", "/2", "/3"], delay=delay)
    assert len(site.log) == 4
    assert min(gaps(site)) >= 0.15


@pytest.mark.parametrize("status", [429, 503])
def test_retry_after_holds_back_every_request_to_the_host(site, status):
    site.pages = {"/1": in_turn(Reply(status=status, headers={"Retry-After": "1"}), "one"), "/2": "two"}
    assert [response.body for response in get_all(site, ["/1", "/2"], delay=0.01, backoff=0)] == [b"one", b"two"]
    assert gaps(site)[1] >= 1


@pytest.mark.parametrize(
    "wait", ["86400", format_datetime(datetime.now(UTC) + timedelta(days=2), usegmt=True)], ids=str.isdigit
)
def test_a_long_retry_after_closes_the_host(site, wait):
    site.fallback = Reply(status=429, headers={"Retry-After": wait})
    site.pages = {"/robots.txt": Reply(status=404)}
    assert [error.kind for error in get_all(site, ["/1", "/2"], delay=0.01)] == ["busy", "busy"]
    assert site.paths == ["/robots.txt", "/1"]


def test_retries_are_bounded_and_back_off(site):
    site.pages = {"/": Reply(status=500)}
    assert refusal(site.url, backoff=0.05) == "status"
    assert all(gap >= least for gap, least in zip(gaps(site)[1:], [0.05, 0.1, 0.2], strict=True))


def test_a_missing_page_is_asked_for_once(site):
    assert refusal(site.url) == "missing"
    assert site.paths == ["/robots.txt", "/"]


def drip(request):
    request.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 100000\r\n\r\n")
    while not request.server.closing.wait(0.05):
        request.wfile.write(b"x")


@pytest.mark.parametrize("fault", [lambda request: request.server.stall(request), drip], ids=["stall", "drip"])
def test_a_slow_answer_times_out(site, fault):
    site.pages = {"/": fault}
    assert refusal(site.url, timeout=1.5, retries=0) == "timeout"


def raw(content):
    return lambda request: request.wfile.write(content) and None


@pytest.mark.parametrize(
    "cut",
    [
        raw(b"HTTP/1.1 200 OK\r\nContent-Length: 500\r\n\r\n<html>"),
        raw(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n6\r\n<html>\r\n"),
        raw(b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n<html><body><b>Price: $12"),
        raw(b"no protocol at all\r\n\r\n"),
        Reply(gzip.compress(b"<html>" * 99)[:-12], headers={"Content-Encoding": "gzip"}),
    ],
    ids=["length", "chunked", "closed", "garbage", "gzip"],
)
def test_a_cut_body_is_never_taken_for_the_page(site, cut):
    site.pages = {"/always": cut, "/once": in_turn(cut, "whole")}
    assert refusal(f"{site.url}/always") == "network"
    assert get(f"{site.url}/once").body == b"whole"


@pytest.mark.parametrize(
    ("coding", "body"),
    [
        ("gzip", gzip.compress(b"pa") + gzip.compress(b"ge")),
        ("deflate", zlib.compress(b"page")),
        ("deflate", zlib.compress(b"page", wbits=-15)),
        ("gzip, gzip", gzip.compress(gzip.compress(b"page"))),
        ("identity", b"page"),
    ],
    ids=range(5),
)
def test_compressed_answers_are_inflated(site, coding, body):
    site.pages = {"/": Reply(body, headers={"Content-Encoding": coding})}
    assert get(site.url).body == b"page"


def test_a_gzip_bomb_is_refused_in_little_memory(site):
    packer = zlib.compressobj(1, wbits=31)
    bomb = b"".join(packer.compress(bytes(2**20)) for _ in range(70)) + packer.flush()
    site.pages = {"/": Reply(bomb, headers={"Content-Encoding": "gzip"})}
    assert refusal(site.url) == "too_large"
    tracemalloc.start()
    try:
        assert refusal(site.url, max_bytes=2**21) == "too_large"
        assert tracemalloc.get_traced_memory()[1] < 20 * 2**20
    finally:
        tracemalloc.stop()


def test_an_endless_body_is_refused(site):
    def endless(request):
        request.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        while True:
            request.wfile.write(bytes(65536))

    site.pages = {"/": endless}
    assert refusal(site.url, max_bytes=2**20) == "too_large"


def test_redirect_loops_and_endless_chains_end(site):
    site.pages = {"/robots.txt": Reply(status=404), "/a": redirect("/b"), "/b": redirect("/a")}
    site.fallback = lambda request: redirect(request.path + "x")
    assert refusal(f"{site.url}/a") == refusal(f"{site.url}/x") == "redirects"
    assert len(site.log) == (1 + 4) + (1 + 11)


def test_a_redirect_that_sets_a_cookie_may_return_to_its_own_address(site):
    bounce = redirect("/", **{"Set-Cookie": "seen=1"})
    site.pages = {"/": lambda request: "page" if request.headers["Cookie"] == "seen=1" else bounce}
    assert get(site.url).body == b"page"


def test_redirects_stay_on_the_site(site):
    with Site({"/": "elsewhere"}) as other:
        site.pages = {"/a": redirect(other.url), "/b": redirect("file:///nothing"), "/c": redirect("http://[")}
        assert [refusal(f"{site.url}/{name}") for name in "abc"] == ["off_site", "off_site", "redirects"]
        assert other.log == []


@pytest.fixture
def names(monkeypatch):
    """Invented names for loopback addresses, of which 127.0.0.1 plays a public one."""
    known = {"shop.test": "127.0.0.1", "www.shop.test": "127.0.0.1", "inner.shop.test": "127.0.0.2"}

    async def resolve(self, host, port=0, family=0):
        if host not in known and not host.startswith("127."):
            raise socket.gaierror(host)
        address = known.get(host, host)
        return [{"hostname": host, "host": address, "port": port, "family": socket.AF_INET, "proto": 0, "flags": 0}]

    monkeypatch.setattr(ThreadedResolver, "resolve", resolve)
    monkeypatch.setattr(sites, "is_public", lambda address: address == "127.0.0.1")
    return known


def test_a_public_site_cannot_lead_to_a_private_address(site, names):
    port = site.server_port
    site.pages = {"/www": redirect(f"http://www.shop.test:{port}/"), "/": "home"}
    site.pages["/inner"] = redirect(f"http://inner.shop.test:{port}/")
    assert get(f"http://shop.test:{port}/www").body == b"home"
    assert refusal(f"http://shop.test:{port}/inner") == "private_address"


def test_an_asset_of_a_public_site_may_be_on_another_public_host_and_gets_no_secrets(site, names):
    async def assets(*urls):
        async with Fetcher(site.url, FetchSettings(delay=0, headers={"X-Key": "k"}, cookies={"c": "1"})) as fetcher:
            await fetcher.get(site.url)
            return await asyncio.gather(*(fetcher.get(url, asset=True) for url in urls), return_exceptions=True)

    site.pages = {"/": "home"}
    with Site({"/": "picture"}) as public, Site({"/": "secret"}, "127.0.0.2") as private:
        allowed, refused = asyncio.run(assets(public.url, private.url))
    assert (allowed.body, refused.kind, private.log) == (b"picture", "private_address", [])
    assert not {"x-key", "cookie"} & {name for asked in public.log for name in asked.headers}


def test_a_site_known_as_public_is_refused_once_its_name_points_inward(names):
    async def again(url):
        async with Fetcher(url, public=True) as fetcher:
            await fetcher.get(url)

    with Site({"/": "secret"}, "127.0.0.2") as private, pytest.raises(FetchError, match="private address"):
        asyncio.run(again(f"http://inner.shop.test:{private.server_port}/"))
    assert private.log == []


def test_which_addresses_are_public():
    inward = ["127.0.0.1", "10.1.2.3", "192.168.0.1", "169.254.0.7", "100.64.0.1", "0.0.0.0", "224.0.0.1"]
    inward += ["::1", "fe80::1%eth0", "fd00::1", "::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::"]
    assert [address for address in inward if sites.is_public(address)] == []
    assert all(map(sites.is_public, ["93.184.216.34", "2606:2800:220:1::1"]))


def test_headers_cookies_and_an_honest_name_are_sent(site):
    site.pages = {"/": "page"}
    get(site.url, headers={"Accept-Language": "de"}, cookies={"currency": "EUR"})
    sent = site.log[-1].headers
    assert (sent["accept-language"], sent["cookie"]) == ("de", "currency=EUR")
    assert sent["user-agent"].startswith("WebOMiner/")


def test_a_proxy_carries_every_request(site):
    with Site({f"{site.url}/a": "through the proxy"}) as proxy:
        assert get(f"{site.url}/a", proxy=proxy.url).body == b"through the proxy"
    assert (proxy.paths, site.log) == ([f"{site.url}/robots.txt", f"{site.url}/a"], [])


@pytest.mark.parametrize(
    "check",
    [
        Reply(BOT_CHECK_PAGE, 503),
        Reply("", 403, {"cf-mitigated": "challenge"}),
        Reply("", 202),
        Reply(BOT_CHECK_PAGE, 202),
    ],
)
def test_a_bot_check_is_reported_and_not_tried_again(site, check):
    site.pages = {"/": check}
    assert refusal(site.url) == "bot_check"
    assert site.paths.count("/") == 1


def test_the_header_names_a_legacy_encoding(site):
    site.pages = {"/": Reply("<p>Цена".encode("koi8-r"), headers={"Content-Type": "text/html; charset=KOI8-R"})}
    assert get(site.url).html == "<p>Цена"


def test_it_works_inside_a_running_event_loop(site):
    async def notebook_cell():
        return get(site.url).body

    site.pages = {"/": "page"}
    assert asyncio.run(notebook_cell()) == b"page"


@pytest.mark.parametrize(
    "wrong", [{"delay": -1}, {"delay": float("nan")}, {"timeout": 0}, {"headers": {"A": "b\r\nC: d"}}, {"proxy": "x"}]
)
def test_wrong_settings_are_refused(wrong):
    with pytest.raises(UsageError):
        FetchSettings(**wrong)


@pytest.mark.parametrize(
    "path", ["/a%2Fb/c%3Ad?f=x%2Cy&u=%2f%7E&q=a+b", "/item.php?ref=123&utm_source=x", "/a//b;c?d[]=|"]
)
def test_an_address_is_requested_as_it_was_written(site, path):
    site.pages = {"/": redirect(site.url + path), path: "page"}
    assert get(site.url + path).body == get(site.url).body == b"page"


def test_what_a_browser_would_escape_or_resolve_is(site):
    site.pages = {
        "/robots.txt": "User-agent: *\nDisallow: /a%2Fb\nDisallow: /private",
        "/caf%C3%A9%20x?q=%C3%A9": "page",
    }
    assert get(f"{site.url}/café x?q=é").body == b"page"
    assert {refusal(site.url + path) for path in ("/a%2Fb", "/x/%2e%2E/private", "/x/../private")} == {"robots"}


def test_a_crawl_delay_of_a_day_is_refused_at_once(site):
    site.pages = {"/robots.txt": "User-agent: *\nCrawl-delay: 86400", "/": "page"}
    assert (refusal(site.url), site.paths) == ("busy", ["/robots.txt"])


@pytest.mark.filterwarnings("ignore:only the first 1 MB")
def test_an_endless_robots_txt_is_read_up_to_its_bound(site):
    def endless(request):
        request.wfile.write(b"HTTP/1.1 200 OK\r\n\r\nUser-agent: *\nDisallow: /private\n")
        while True:
            request.wfile.write(b"#" * 65535 + b"\n")

    site.pages = {"/robots.txt": endless, "/": "page"}
    assert (get(site.url).body, refusal(f"{site.url}/private")) == (b"page", "robots")


def test_a_host_that_keeps_hanging_is_left(site):
    site.pages, site.fallback = {"/robots.txt": Reply(status=404)}, site.stall
    errors = get_all(site, [f"/{number}" for number in range(20)], delay=0.001, timeout=0.25, retries=0)
    assert (errors[-1].kind, len(site.log) <= 7) == ("busy", True)


def test_a_refusal_is_said_in_words(site):
    site.pages = {"/": Reply("No.", 403)}
    with pytest.raises(FetchError, match="HTTP 403: the site refuses to show it"):
        get(site.url)
