"""A secret belongs to one origin."""

import traceback

import pytest
from yarl import URL

from tests.crawl.site import Reply, Site, redirect
from tests.fetch.test_fetcher import get, names  # noqa: F401
from webominer.fetch import FetchError, FetchSettings
from webominer.fetch.credentials import same_origin

SECRETS = {"headers": {"X-Key": "hush", "From": "me"}, "cookies": {"session": "hush"}}


@pytest.mark.usefixtures("names")
def test_a_redirect_to_a_subdomain_carries_no_secret_and_nothing_that_was_set_for_one(site):
    renewed = {"Set-Cookie": "session=hush2; Domain=shop.test"}
    site.pages = {"/": redirect(f"http://www.shop.test:{site.server_port}/home", **renewed), "/home": "page"}
    with pytest.warns(UserWarning, match="were not sent to http://www.shop.test"):
        get(f"http://shop.test:{site.server_port}/", **SECRETS)
    sent = {(asked.headers["host"].partition(":")[0], "hush" in str(asked.headers)) for asked in site.log}
    assert sent == {("shop.test", True), ("www.shop.test", False)}
    assert site.log[-1].headers["from"] == "me"


@pytest.mark.parametrize(
    ("own", "asked", "is_same"),
    [
        ("https://a.test", "https://a.test:443/x", True),
        ("http://a.test", "https://a.test/", True),
        ("https://a.test", "http://a.test/", False),
        ("https://a.test:8443", "http://a.test:8443/", False),
        ("https://a.test", "https://a.test:8443/", False),
    ],
)
def test_what_one_origin_is(own, asked, is_same):
    assert same_origin(URL(own), URL(asked)) == is_same


@pytest.mark.parametrize("given", [{"cookies": {"s": "old", "k": "1"}}, {"headers": {"Cookie": "s=old; k=1"}}], ids=str)
def test_a_later_cookie_from_the_server_replaces_the_given_one(site, given):
    site.pages = {"/": redirect("/b", **{"Set-Cookie": "s=new"}), "/b": "page"}
    get(site.url, **given)
    assert sorted(site.log[-1].headers["cookie"].split("; ")) == ["k=1", "s=new"]


def test_a_proxys_password_goes_to_the_proxy_alone_and_into_no_message(site):
    site.pages = {"/": "page"}
    password = {"Proxy-Authorization": "Basic hush"}
    get(site.url, headers=password)
    assert "hush" not in str(site.log)
    with Site() as proxy:
        proxy.fallback = Reply("page")
        get(site.url, headers=password, proxy=proxy.url)
        assert proxy.log[-1].headers["proxy-authorization"] == "Basic hush"
        settings = {"proxy": f"http://me:hush@{proxy.name}", "retries": 0}
        with pytest.raises(FetchError) as caught:
            get(f"https://{site.name}/", **settings)
    assert "hush" not in "".join(traceback.format_exception(caught.value)) + repr(FetchSettings(**settings, **SECRETS))
