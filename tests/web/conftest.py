import shutil
from contextlib import contextmanager

import pytest

from tests.support.web import serving
from tests.web.market import fill
from webominer import Warehouse

PATIENCE_MS = 120_000
QUIET = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


@pytest.fixture(scope="session")
def _served_copy(tmp_path_factory):
    with Warehouse(market := tmp_path_factory.mktemp("web") / "market.db") as warehouse:
        fill(warehouse)

    @contextmanager
    def served():
        with Warehouse(shutil.copy(market, tmp_path_factory.mktemp("web"))) as copy, serving(copy) as client:
            yield client

    return served


@pytest.fixture
def client(_served_copy):
    """A server on a small market that the test may change."""
    with _served_copy() as opened:
        yield opened


@pytest.fixture(scope="session")
def reader(_served_copy):
    """A server on the same market, for tests that change nothing."""
    with _served_copy() as opened:
        yield opened


@pytest.fixture(scope="module")
def browser(chromium):
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def expect(browser):
    from playwright.sync_api import expect

    return expect


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        context.set_default_timeout(PATIENCE_MS)
        opened = context.new_page()
        opened.requested, faults = [], []
        opened.on("request", lambda request: opened.requested.append(request.url))
        opened.on("pageerror", lambda error: faults.append(error))
        opened.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        yield opened
        assert not faults
