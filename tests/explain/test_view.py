"""The HTML view, in a real browser."""

import json
import re
from pathlib import Path

import pytest

from webominer import explain

PAGE = (Path(__file__).parents[1] / "regions" / "example1.html").read_text(encoding="utf-8")
AWAY = "http://127.0.0.1:9/fetched"
RUN = "document.title='ran'"
ACTIVE = f"""
<meta http-equiv="refresh" content="0; url={AWAY}"><base href="{AWAY}"><link rel="preload" as="image" href="{AWAY}">
<style>@import "{AWAY}"; body {{ background: url({AWAY}) }} td {{ background: \\75rl({AWAY}) }}
  a {{ background: image-set("{AWAY}" 1x) }}
  @font-face {{ font-family: x; src: URL({AWAY}) }} p {{ font-family: x }}</style>
<style>table {{ background: ur</style><style>l({AWAY}) }}</style>
<svg onload="{RUN}"><style>&lt;/style&gt;&lt;script&gt;{RUN}&lt;/script&gt;</style><image href="{AWAY}"/></svg>
<script src="{AWAY}"></script><script>{RUN}</script><iframe src="{AWAY}"></iframe><object data="{AWAY}"></object>
<img src="{AWAY}" srcset="{AWAY} 2x" onerror="{RUN}" alt='"><script>{RUN}</script>'><video poster="{AWAY}"></video>
<table background="{AWAY}"><tr><td style="background: url('{AWAY}')" class='"onclick="{RUN}'>cell</table>
<input type="image" src="{AWAY}" autofocus onfocus="{RUN}"><p id="product-1">&lt;script&gt;{RUN}&lt;/script&gt;</p>
"""
HOSTILE = PAGE.replace("<hr>", ACTIVE).replace("Orvik ClearView", f"Orvik &lt;img src={AWAY}&gt;")


@pytest.fixture(scope="module")
def browser(chromium):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--no-sandbox"])
        yield browser
        browser.close()


@pytest.fixture
def visit(browser):
    """Shows a document. Every request but its own is noted and refused."""
    tab = browser.new_page(viewport={"width": 1400, "height": 900})

    def visit(html):
        requests = []

        def answer(route):
            if route.request.url == "http://127.0.0.1:9/view":
                route.fulfill(body=html, content_type="text/html; charset=utf-8")
            else:
                requests.append(route.request.url)
                route.abort()

        tab.route("**/*", answer)
        tab.goto("http://127.0.0.1:9/view")
        return tab, requests

    yield visit
    tab.close()


def test_the_raw_page_does_run_and_fetch(visit):
    tab, requests = visit(re.sub('<meta http-equiv="refresh"[^>]*>', "", HOSTILE))
    assert tab.title() == "ran"
    assert AWAY in requests


@pytest.mark.parametrize("keeps_policy", [True, False])
def test_nothing_runs_and_nothing_is_fetched_even_without_the_policy(visit, keeps_policy):
    html = explain(HOSTILE, format="html")
    bare, found = re.subn('<meta http-equiv="Content-Security-Policy"[^>]*>', "", html)
    tab, requests = visit(html if keeps_policy else bare)
    tab.get_by_text("Track My Order", exact=True).click()
    assert found == 1
    assert (tab.title(), tab.url, requests) == ("Monitors at VoltMarket", "http://127.0.0.1:9/view", [])
    assert tab.locator("script, iframe, object, base, link, form").count() == 0
    assert tab.locator("#product-2 mark[data-role=title]").inner_text().startswith(f"Orvik <img src={AWAY}>")
    assert tab.locator("#product-1").count() == 1


@pytest.mark.parametrize("head", ["", '<link rel="stylesheet" href="/site.css">'], ids=["own styles", "plain"])
def test_regions_blocks_and_fields_are_outlined(visit, head):
    tab, _ = visit(explain(PAGE.replace("<head>", f"<head>{head}"), format="html"))
    outline = "element => [getComputedStyle(element).outlineStyle, getComputedStyle(element).outlineColor]"
    kinds = ("region", "record", "list", "form", "text", "noise", "singleton", "structure")
    drawn = [tab.locator(f"body [data-label][data-outline~={kind}]").first.evaluate(outline) for kind in kinds]
    assert {style for style, _ in drawn} == {"dashed"}
    assert len({colour for _, colour in drawn}) == len(kinds)
    region = tab.locator("[data-label][data-outline~=region]")
    assert region.locator("[data-outline~=record]").count() == 6
    assert region.locator("mark[data-role=price]").all_inner_texts()[:2] == ["$129.99", "$149.99"]
    tab.locator("aside").get_by_text("Show").first.click()
    assert tab.locator("#product-1").evaluate(outline)[0] == "solid"


def test_every_block_has_its_anchor():
    html, regions = explain(PAGE, format="html"), json.loads(explain(PAGE, format="json"))["regions"]
    blocks = [block["id"] for region in regions for block in region["blocks"]]
    assert len(blocks) == 16
    assert [html.count(f'id="{block}"') for block in blocks] == [1] * 16
