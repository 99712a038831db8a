"""Forms as a browser sends them."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from turbohtml import parse

from tests.web.market import MARKUP, offer_id
from webominer.web.messages import as_html


def sent(client, page, action, method="POST", **fields):
    given = {"data" if method == "POST" else "params": fields}
    response = client.request(method, action, headers={"Referer": client.url + page}, **given)
    assert response.status_code == 200, response.text
    return parse(response.text)


def marked(document):
    return {each.attr("name"): each.field_value for each in document.select("[aria-invalid]")}


def test_a_refused_form_keeps_what_was_typed_and_marks_the_field(reader):
    page = sent(reader, "/shops", "/shops/crawl", url=MARKUP, max_pages="many", details="true")
    assert marked(page) == {"max_pages": "many"}
    assert page.select_one(".fault").text == "It should be a whole number."
    assert page.select_one("[name=url]").field_value == MARKUP and not page.select("[onerror]")
    assert page.select_one("[name=details]").checked and not page.select_one("[name=render]").checked
    assert page.select_one("details[open] [name=max_pages]")


def test_the_warehouses_own_complaint_is_shown_at_its_field(reader):
    page = sent(reader, "/alerts", "/alerts/add", q="kettle", condition="down", value="a lot", name="Mine")
    assert marked(page) == {"value": "a lot"}
    assert [page.select_one(f"main [name={name}]").field_value for name in ("q", "condition")] == ["kettle", "down"]


def test_a_refused_filter_leaves_the_last_result_on_the_screen(reader):
    page = sent(reader, "/search?q=kettle", "/search", "GET", q="kettle", max_price="cheap", near="")
    assert marked(page) == {"max_price": "cheap"} and page.select_one("h1").text == "2 offers"


def test_a_page_that_fails_by_itself_does_not_loop(reader):
    address = "/search?max_price=cheap"
    assert reader.get(address, headers={"Referer": reader.url + address}).status_code == 400
    assert reader.get("/search?page=0", headers={"Referer": reader.url + address}).status_code == 400


def test_a_double_click_does_the_thing_once(client):
    def twice(path, **fields):
        def post(_):
            with requests.Session() as session:
                session.trust_env = False
                return session.post(client.url + path, data=fields, allow_redirects=False, timeout=120).status_code

        with ThreadPoolExecutor() as pool:
            return list(pool.map(post, range(2)))

    assert twice("/alerts/add", q="kettle", condition="under", value="48") == [303, 303]
    assert len(client.api("/alerts")["watches"]) == 1
    assert twice("/matches/unlink", offer_id=offer_id(client, "south", "monitor")) == [303, 303]
    assert twice("/shops/remove", name="south") == [303, 303]


def test_a_notice_cannot_be_called_up_by_an_address(reader):
    assert 'role="status"' not in reader.page("/alerts", done="checked")


def test_typing_in_the_search_box_keeps_the_chosen_facets(reader):
    box = parse(reader.page("/search", brand="Tolle", max_price=60, page=2, size=1)).select_one("form[role=search]")
    assert dict(box.form_data()) == {"q": "", "brand": "Tolle", "max_price": "60", "size": "1"}


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("it needs `--render`", "It needs <b>Use a browser</b>."),
        ("give --max-age a unit", "Give <b>Max age</b> a unit."),
        ("set one with `webominer rates --set EUR`", 'Set one with <a href="/settings#rates">Exchange rates</a>.'),
        ("see https://a.example/--x and `<b>`", "See https://a.example/--x and <code>&lt;b&gt;</code>."),
    ],
)
def test_a_message_names_the_pages_own_controls(message, shown):
    assert as_html(message) == shown
