"""`extract`, `explain` and `nfa`, as a user calls them."""

import csv
import gzip
import io
import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from webominer.tuples import PRODUCT_FIELDS

PRICES = ["129.99", "149.99", "219.00", "249.99", "329.95", "159.49"]


def rows(result):
    return json.loads(result.stdout)


def test_products_as_json_and_as_a_table(run):
    found = rows(run("extract", "monitors.html", "--format", "json"))
    assert [row["price"] for row in found] == PRICES
    assert list(found[0]) == [*PRODUCT_FIELDS, "source"]
    head, _, first, *_ = run("extract", "monitors.html").stdout.splitlines()
    assert head.split()[:3] == ["title", "price", "currency"]
    assert "129.99" in first


def test_standard_input_with_an_address(run):
    page = Path("monitors.html").read_bytes()
    found = rows(run("extract", "-", "--url", "https://other.example/a/", "--format", "json", stdin=page))
    assert found[0]["url"] == "https://other.example/a/item.asp?sku=H17-204"


def test_one_bad_source_is_named_and_the_rest_are_read(run):
    Path("pages").mkdir()
    Path("pages/a.html.gz").write_bytes(gzip.compress(Path("monitors.html").read_bytes()))
    Path("pages/b.html").write_text("<title>Just a moment...</title><p>Checking your browser</p>")
    result = run("extract", "missing.html", "pages", "-o", "out.csv", code=1)
    assert [row["price"] for row in csv.DictReader(io.StringIO(Path("out.csv").read_text()))] == PRICES
    assert "missing.html: no such file" in result.stderr
    assert "b.html: The page is a bot check" in result.stderr


@pytest.mark.parametrize(
    ("name", "count", "first"),
    [
        ("lists", 20, {"list": 1, "list_type": "breadcrumb", "title": "Home"}),
        ("form", 3, {"form": 1, "name": "words", "label": "Search for"}),
        ("text", 1, {"heading": "Choosing a monitor"}),
        ("noise", 2, {"caption": "Faster chips for every desk"}),
        ("singleton", 1, {"zone": "header", "caption": "VoltMarket"}),
        ("structure", 2, {"caption": "Delivery", "name": "Ground", "value": "5 days"}),
    ],
)
def test_each_other_type(run, name, count, first):
    found = rows(run("extract", "monitors.html", "--type", name, "--format", "json"))
    assert len(found) == count
    assert first.items() <= found[0].items()


def test_patterns_corrections_and_support_counts(run):
    articles = rows(run("extract", "library.html", "--patterns", "article.toml", "--format", "json"))
    assert (articles[0]["author"], articles[0]["year"]) == (["I. Voskuil", "T. Amadike"], 2019)
    assert "no tuples of type noise" in run("extract", "monitors.html", "--type=noise", "--minimum=noise=3").stderr
    Path("shop.toml").write_text('[description]\nselector = "font[size]"\n')
    corrected = rows(run("extract", "monitors.html", "--corrections", "shop.toml", "--format", "json"))
    assert corrected[0]["description"] == "Item #: H17-204"


def test_saving_cleaned_pages(run):
    run("extract", "monitors.html", "--save-cleaned", "clean.html")
    assert [row["price"] for row in rows(run("extract", "clean.html", "--format", "json"))] == PRICES
    run("extract", "monitors.html", "library.html", "monitors.html", "--save-cleaned", "clean")
    names = {path.name for path in Path("clean").iterdir()}
    assert names == {"monitors.cleaned.html", "library.cleaned.html", "monitors-2.cleaned.html"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("extract monitors.html --type prices", "no tuple type 'prices'"),
        ("extract monitors.html --minimum list=0", "a count of 1 or more"),
        ("extract monitors.html --url shop.example", "must begin with http"),
        ("extract monitors.html --save-cleaned monitors.html", "would overwrite the source"),
        ("extract monitors.html -o ./monitors.html", "would overwrite the source"),
        ("extract monitors.html library.html --save-cleaned one.html", "give --save-cleaned a folder"),
        ("explain monitors.html --html monitors.html", "would overwrite the source"),
        ("explain monitors.html --product 7", "the page has 6"),
        ("explain .", "takes one page"),
        ("nfa product --rows papers", "has no row 'papers'"),
        ("nfa list --without price", "has no role 'price'"),
    ],
)
def test_a_wrong_call_is_explained_and_harms_nothing(run, arguments, message):
    before = Path("monitors.html").read_bytes()
    assert message in run(*arguments.split(), code=2).stderr
    assert Path("monitors.html").read_bytes() == before


def test_addresses_are_fetched(run, tmp_path):
    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        site = f"http://127.0.0.1:{server.server_port}"
        try:
            result = run("extract", f"{site}/gone.html", f"{site}/monitors.html", "--delay=0", "--format=json", code=1)
            explained = run("explain", f"{site}/monitors.html", "--delay=0")
        finally:
            server.shutdown()
    assert rows(result)[0]["image"] == f"{site}/photos/H17-204.jpg"
    assert "gone.html" in result.stderr
    assert f"Next page: {site}/list.asp?page=2" in explained.stdout


def test_explain_gives_the_path_and_the_evidence(run):
    text = run("explain", "monitors.html", "--product", "2").stdout
    assert "Product 2: Orvik ClearView" in text
    assert 'accepting path: image title number brand price (row "paper")' in text
    assert "list: facet       body   caption (link title count)+" in text
    data = json.loads(run("explain", "monitors.html", "--format", "json").stdout)
    price = data["regions"][0]["blocks"][0]["fields"][-1]
    assert (price["role"], price["text"]) == ("price", "129.99")
    assert sum(weight for _, weight in price["evidence"]) == pytest.approx(price["score"], abs=0.1)


PRODUCT_PAGE = """<title>Alder desk lamp</title><meta property="og:type" content="product">
<main><h1>Alder desk lamp</h1><p><del>$59.00</del> <span class="price">$44.00</span></p><p>SKU: AL-204</p>
<button>Add to cart</button><h2>Specifications</h2><table><tr><th>Height<td>40 cm<tr><th>Base<td>Oak</table></main>"""


def test_a_product_page_is_explained_and_its_specifications_printed(run):
    (block,) = json.loads(run("explain", "-", "--format=json", stdin=PRODUCT_PAGE).stdout)["regions"][0]["blocks"]
    title, price = (next(each for each in block["fields"] if each["role"] == role) for role in ("title", "price"))
    assert (title["text"], price["text"], price["rivals"][0][0]) == ("Alder desk lamp", "44.00", "59.00")
    assert price["evidence"] and block["evidence"]
    assert "passed over: 59.00" in run("explain", "-", stdin=PRODUCT_PAGE).stdout
    view = run("explain", "-", "--format=html", stdin=PRODUCT_PAGE).stdout
    assert '<mark data-role="price" title="price">$44.00' in view
    found = rows(run("extract", "-", "--type=specifications", "--format=json", stdin=PRODUCT_PAGE))
    assert [(row["name"], row["value"]) for row in found] == [("Height", "40 cm"), ("Base", "Oak")]


def test_a_users_type_may_be_called_review(run):
    Path("review.toml").write_text(Path("article.toml").read_text().replace('"article"', '"review"'))
    assert len(rows(run("extract", "library.html", "--patterns", "review.toml", "--format=json"))) == 7


def test_a_pages_text_cannot_drive_the_terminal(run):
    page = Path("monitors.html").read_text().replace("Halden", "Hal\x1b]0;x\x07den").replace("Volt", "\x9b2J")
    for command in (["explain", "-", "--all"], ["explain", "-", "--format=html"], ["extract", "-"]):
        output = run(*command, stdin=page).stdout
        assert "]0;x" in output
        assert not set(output) & set("\x1b\x07\x9b")


def test_a_proposed_table_works_as_saved(run):
    run("explain", "library.html", "--propose", "-o", "entry.toml")
    assert len(rows(run("extract", "library.html", "--patterns", "entry.toml", "--format", "json"))) == 7
    assert "no group" in run("explain", "monitors.html", "--propose", code=1).stderr


def test_nfa(run):
    assert run("nfa", "--rows", "paper", "--no-skips").stdout.startswith("product: 23 states, 22 edges; no skip edges")
    assert "brand ->" not in run("nfa", "--without", "brand").stdout
    assert run("nfa", "--patterns", "article.toml", "--format", "dot").stdout.startswith('digraph "article" {')
    run("nfa", "list", "-o", "list.toml")
    assert run("nfa", "--patterns", "list.toml").stdout == run("nfa", "list").stdout
