"""Checking cards against their product pages."""

import json
from functools import partial

import pytest
from click.testing import CliRunner

from tests.crawl.site import Reply, changes, detail, expected, listing, offers, page, price, title
from webominer.cli.main import main
from webominer.crawl import audit, audits, refresh

NUMBERS = range(8)


def higher(number):
    return f"{float(price(number)) + 3.5:.2f}"


def two_amounts():
    cards = "".join(
        f'<li class="t"><a href="/item/{n}"><img src="/img/{n}.jpg" alt=""></a><h3><a href="/item/{n}">{title(n)}</a>'
        f'</h3><div><span class="t-a">£{price(n)}</span> <span class="t-b">£{higher(n)}</span></div></li>'
        for n in NUMBERS
    )
    return page(f"<h1>Things</h1><ul>{cards}</ul>")


def product_pages(amount):
    return {f"/item/{number}": detail(number, amount(number)) for number in NUMBERS}


def verdicts(store):
    return [(row["verdict"], row["checked"], row["agreed"]) for row in audits(store)]


@pytest.fixture
def run(run):
    return partial(run, audit=True)


def test_a_new_template_is_checked_once_with_three_pages(site, store, run):
    site.pages = {"/all": listing(NUMBERS), **product_pages(price)}
    report = run(f"{site.url}/all")
    assert (report.pages, report.requests, report.warnings) == (1, 5, ())
    assert (verdicts(store), store.shops()[0]["verified"]) == ([("verified", 3, 3)], True)
    assert run(f"{site.url}/all").requests == 2


@pytest.mark.parametrize("true_price", [price, higher])
def test_the_product_pages_choose_between_two_bare_amounts(site, store, run, true_price):
    site.pages = {"/all": two_amounts(), **product_pages(true_price)}
    run(f"{site.url}/all")
    assert offers(store) == expected(NUMBERS, {number: true_price(number) for number in NUMBERS})
    run(f"{site.url}/all")
    assert (changes(store), store.shops()[0]["verified"]) == ([], True)


def test_the_command_corrects_earlier_days_with_no_false_change(site, warehouse, db):
    site.pages = {"/all": two_amounts()}
    cli = lambda *words: CliRunner().invoke(main, [*words, "--db", db, "--format", "json"])  # noqa: E731
    cli("crawl", f"{site.url}/all", "--delay", "0", "--no-audit")
    refresh(warehouse, workers=1)
    other = higher if offers(warehouse) == expected(NUMBERS) else price
    site.pages |= product_pages(other)
    result = cli("audit")
    (row,) = json.loads(result.stdout)
    assert (result.exit_code, row["verdict"], row["agreed"], row["corrected"]) == (0, "corrected", 0, 8)
    assert "on the card" in result.stderr
    refresh(warehouse, workers=1)
    assert (offers(warehouse), changes(warehouse)) == (expected(NUMBERS, {n: other(n) for n in NUMBERS}), [])
    assert json.loads(cli("audit", "--list").stdout) == [row]


def test_a_contradicted_template_is_flagged_until_its_pages_agree(site, store, run):
    site.pages = {"/all": listing(NUMBERS), **product_pages(higher)}
    assert "do not compete" in " ".join(run(f"{site.url}/all").warnings)
    assert verdicts(store) == [("failed", 6, 0)]
    assert {row["flag"] for row in store.search()} == {"audit"}
    site.pages |= product_pages(price)
    run(f"{site.url}/all")
    assert ({row["flag"] for row in store.search()}, changes(store)) == ({None}, [])


def test_the_users_correction_has_the_last_word(site, store, run):
    site.pages = {"/all": listing(NUMBERS), **product_pages(higher)}
    run(f"{site.url}/all")
    store.correct_shop(site.name, '[price]\nselector = ".price"')
    assert [row["verdict"] for row in audit(store)] == ["overruled"]
    assert {row["flag"] for row in store.search()} == {None}


@pytest.mark.parametrize(
    "obstacle",
    [
        {"/robots.txt": Reply("User-agent: *\nDisallow: /item")},
        dict.fromkeys(product_pages(price), Reply(status=403)),
        dict.fromkeys(product_pages(price), detail(40).replace(title(40), "Gift Voucher")),
    ],
    ids=["robots", "refused", "another product"],
)
def test_a_shop_that_cannot_be_audited_is_only_unverified(site, store, run, obstacle):
    site.pages = {"/all": listing(NUMBERS), **product_pages(higher), **obstacle}
    report = run(f"{site.url}/all")
    assert (report.status, report.warnings, verdicts(store)) == ("done", (), [("unverified", 0, 0)])
    assert {row["flag"] for row in store.search()} == {None}
    assert run(f"{site.url}/all").requests == 2


def test_one_page_that_disagrees_decides_nothing(site, store, run):
    site.pages = {"/all": listing(NUMBERS), **product_pages(price), "/item/0": detail(0, "1.00")}
    run(f"{site.url}/all")
    assert audits(store)[0]["verdict"] == "verified"


def test_the_command_compares_todays_cards_with_todays_pages(site, store, run):
    site.pages = {"/all": listing(NUMBERS)}
    run(f"{site.url}/all")
    site.pages = {"/all": listing(NUMBERS, prices={n: higher(n) for n in NUMBERS}), **product_pages(higher)}
    assert [row["verdict"] for row in audit(store, site.name)] == ["verified"]


def test_a_redesign_is_audited_again(site, store, run):
    site.pages = {"/all": listing(NUMBERS), **product_pages(price)}
    run(f"{site.url}/all")
    site.pages["/all"] = two_amounts()
    run(f"{site.url}/all")
    assert (len(audits(store, latest=False)), offers(store), changes(store)) == (2, expected(NUMBERS), [])
