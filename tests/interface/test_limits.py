"""docs/limits.md states the limits that the code has. Those that no other test meets are met here."""

import gzip
import io
import json
import zipfile
from importlib import import_module

import openpyxl
import pytest

from tests.crawl.site import Site, detail, expected, links, listing, offers, page, paged
from tests.support.docs import table_rows
from webominer import LimitError, extract, limits, match_catalogues, oem
from webominer.crawl import crawl

STATED = {
    "A page, a response": "limits.PAGE_BYTES",
    "Elements in a page": "limits.PAGE_ELEMENTS",
    "Characters of text": "limits.PAGE_CHARACTERS",
    "Parts of a page": "limits.PAGE_PARTS",
    "Members of an archive": "limits.ARCHIVE_MEMBERS",
    "Levels of archives": "sources.reading.DEEPEST",
    "Times its own size": "sources.streams.INFLATION",
    "What an archive may unpack": "sources.streams.FREE_INFLATION",
    "A HAR or MHTML file": "sources.streams.WHOLE_FILE",
    "A catalogue": "limits.CATALOGUE_BYTES",
    "The files inside a workbook": "limits.WORKBOOK_BYTES",
    "Rows of a catalogue": "limits.CATALOGUE_ROWS",
    "Columns of a catalogue": "limits.CATALOGUE_COLUMNS",
    "Sheets of a workbook": "limits.SHEETS",
    "A file or archive to mine": "limits.DATA_FILE_BYTES",
    "Such a file": "limits.WHOLE_FILE_BYTES",
    "Characters in one value": "limits.TEXT_CHARACTERS",
    "Items or cells": "limits.FILE_ITEMS",
    "Objects in a file": "limits.OBJECTS",
    "Objects whose schemas": "limits.MINED_OBJECTS",
    "Those of them": "limits.PATH_OBJECTS",
    "Transactions of one item": "patterns.itemsets._MOST_BITS",
    "Levels of nesting": "limits.NESTING_DEPTH",
    "Objects that copying": "oem.model.UNFOLDED_OBJECTS",
    "Label paths": "limits.LABEL_PATHS",
    "Characters in a specification": "oem.specification.SPECIFICATION_CHARACTERS",
    "Characters in one of": "oem.specification.PATTERN_CHARACTERS",
    "Levels of its groups": "oem.specification.GROUP_DEPTH",
    "Characters in a pattern table": "automata.table.LONGEST_TABLE",
    "States of": "automata.nfa.MOST_STATES",
    "Next links": "crawl.discovery.pagination.MOST_PAGES",
    "Rounds of scrolling": "fetch.tab._ROUNDS",
    "Seconds of drawing": "fetch.tab.MOST_SECONDS",
    "Patterns' worth": "patterns.results.DEFAULT_BUDGET",
    "Levels of a mined schema": "patterns.schemas.MAX_DEPTH",
    "Links of a page": "crawl.discovery.links.MOST_LINKS",
    "Addresses that wait": "crawl.discovery.frontier.MOST_WAITING",
    "Own pages": "crawl.own_pages.MOST_ASKED",
    "Sitemaps of a shop": "crawl.discovery.outlinks._SITEMAPS",
    "Addresses in a sitemap": "crawl.discovery.sitemaps.MOST_ADDRESSES",
    "robots.txt": "fetch.robots.ROBOTS_BYTES",
    "Products in a script": "page.embedded.state.MOST_ITEMS",
    "Characters in a page's scripts": "page.embedded.data.SCRIPT_CHARACTERS",
    "Characters of a script's data": "page.embedded.scripts.LONGEST_LITERAL",
    "Levels of elements": "page.content._DEEPEST",
    "Offers or reviews": "page.embedded.schema_org.MOST_PARTS",
    "Variants of": "page.embedded.state.MOST_VARIANTS",
    "Rows of a product": "miner.fields.presentation._MOST_ROWS",
    "Reviews in": "miner.fields.reviews._MOST",
}
PAGE = listing(range(6)).encode()


def test_the_stated_figures_are_those_of_the_code():
    rows = table_rows("limits.md")
    assert len(rows) == len(STATED)
    for opening, constant in STATED.items():
        (figure,) = (figure for what, figure in rows if what.startswith(opening))
        module, _, name = constant.rpartition(".")
        value = getattr(import_module(f"webominer.{module}"), name)
        assert figure in (f"{value:,}", f"{value / limits.MB:g} MB"), opening


@pytest.fixture
def lower(monkeypatch):
    """Sets a limit low enough to reach quickly."""
    return lambda constant, value: monkeypatch.setattr(f"webominer.{constant}", value)


@pytest.fixture
def saved(tmp_path):
    def save(name, data):
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return save


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


@pytest.fixture
def refusal(sqlite_warehouse):
    return lambda path: "".join(sqlite_warehouse.load(path, dry_run=True).failures)


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped({"a.html": data})], ids=["gzip", "zip"])
def test_an_archive_that_unpacks_to_too_much_is_refused(pack, lower, saved, refusal):
    path = saved("a", pack(PAGE + b" " * 4 * limits.MB))
    assert refusal(path) == ""
    lower("sources.streams.FREE_INFLATION", limits.MB)
    assert "limit of 200 times its size" in refusal(path)


def test_a_file_that_is_read_whole_is_refused(lower, saved, refusal):
    lower("sources.reading.WHOLE_FILE", limits.MB)
    har = json.dumps({"log": {"version": "1.2", "entries": [], "comment": " " * limits.MB}}).encode()
    inner = zipped({"a.html": PAGE}) + b" " * limits.MB
    assert "limit of 1 MB" in refusal(saved("a.har", har))
    assert "limit of 1 MB" in refusal(saved("a.zip", zipped({"b.zip": inner})))


def test_a_large_catalogue_is_refused(lower, saved):
    lower("limits.CATALOGUE_BYTES", limits.MB)
    lower("limits.WORKBOOK_BYTES", limits.MB)
    rows = [("id", "title"), *((str(number), f"{number} lamp " * 3000) for number in range(60))]
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    workbook.save(sheet := io.BytesIO())
    text = "\n".join(map(",".join, rows)).encode()
    for name, data in {"a.csv": text, "a.csv.gz": gzip.compress(text), "a.xlsx": sheet.getvalue()}.items():
        with pytest.raises(LimitError, match="limit of 1 MB"):
            match_catalogues(saved(name, data), saved(name, data))


@pytest.mark.parametrize("what", ["rows", "columns"])
def test_a_long_or_wide_catalogue_is_refused(lower, saved, what):
    lower(f"limits.CATALOGUE_{what.upper()}", 2)
    path = saved("a.csv", b"id,title,price\n1,A,1\n2,B,1\n3,C,1\n")
    with pytest.raises(LimitError, match=f"limit of 2 {what}"):
        match_catalogues(path, path)


def test_a_large_file_of_rates_is_refused(lower, sqlite_warehouse):
    lower("limits.PAGE_BYTES", limits.MB)
    with pytest.raises(LimitError, match="limit of 1 MB"):
        sqlite_warehouse.load_rates(zipped({"rates.csv": b"Date,USD\n" + b"2025-01-02,1.03\n" * 100_000}))


def test_an_archive_of_too_many_objects_is_refused(lower, saved):
    lower("limits.ARCHIVE_MEMBERS", 2)
    with pytest.raises(LimitError, match="limit of 2 members"):
        oem.read(saved("a.zip", zipped({f"{name}.json": b'{"a": 1}' for name in "abc"})))


def test_products_are_found_to_the_stated_depth():
    assert len(extract(listing(range(6), extra="<div>" * 490)).products) == 6


def test_a_pages_parts_are_read_up_to_their_limits(lower):
    sizes = [{"id": size, "title": f"Size {size}", "sku": f"S-{size}", "price": "19.50"} for size in range(1, 7)]
    lamps = [
        {"name": f"Brass lamp number {n}", "price": "19.50", "url": f"/p/{n}", "image": f"/{n}.jpg", "variants": sizes}
        for n in range(6)
    ]
    state = f'<script id="__NEXT_DATA__" type="application/json">{json.dumps({"products": lamps})}</script>'
    rows = "".join(f"<tr><th>Measure {name}</th><td>12 cm</td></tr>" for name in "abcdef")
    review = '<div class="review"><b class="author">Ann</b><p>It has worked well for {} weeks in our house.</p></div>'
    parts = f'<table class="specifications">{rows}</table><div>{"".join(map(review.format, range(6)))}</div>'

    def counts():
        listed = extract(page(state), "https://shop.example/lamps").products
        own = extract(detail(1).replace("</main>", f"{parts}</main>")).products[0]
        return [len(listed), len(listed[0].variants), len(own.specifications), len(own.reviews)]

    assert counts() == [6] * 4
    for opening in ("Products in a script", "Variants of", "Rows of a product", "Reviews in"):
        lower(STATED[opening], 4)
    assert counts() == [4] * 4
    assert len(extract(page(state)).warnings) == 2
    assert len(extract(detail(1).replace("</main>", f"{parts}</main>")).warnings) == 2


@pytest.fixture
def crawled(sqlite_warehouse):
    with Site() as site:

        def run(pages, start="/", **options):
            site.pages = pages(site.url) if callable(pages) else pages
            (report,) = crawl(sqlite_warehouse, site.url + start, delay=0, workers=1, mirror=False, **options)
            return report, site.paths

        yield run


def test_a_listing_past_its_limit_is_named_and_nothing_is_gone(crawled, lower, sqlite_warehouse):
    crawled(paged("/all", range(24)), "/all")
    lower("crawl.discovery.pagination.MOST_PAGES", 1)
    report, _ = crawled(paged("/all", range(24)), "/all")
    assert (report.products, offers(sqlite_warehouse)) == (12, expected(range(24)))
    assert "/all was cut short" in report.warnings[0]


def test_links_and_sitemaps_past_their_limits_are_named(crawled, lower):
    def shop(url):
        maps = {
            f"/{name}.xml": "<urlset>" + "".join(f"<loc>{url}/c/{name}-{end}</loc>" for end in "ab") + "</urlset>"
            for name in ("first", "second")
        }
        lists = ["/c/near", "/c/far", "/c/first-a", "/c/first-b", "/c/second-a"]
        return {
            "/robots.txt": "".join(f"Sitemap: {url}{path}\n" for path in maps),
            "/": page(links(*lists[:2])),
            **maps,
            **{path: listing(range(6 * number, 6 * number + 6)) for number, path in enumerate(lists)},
        }

    for constant in ("links.MOST_LINKS", "outlinks._SITEMAPS", "sitemaps.MOST_ADDRESSES"):
        lower(f"crawl.discovery.{constant}", 1)
    report, paths = crawled(shop)
    assert all(words in " ".join(report.warnings) for words in ("links were read", "of the shop's sitemaps"))
    assert [path for path in paths if path.startswith("/c/")] == ["/c/near", "/c/first-a"]


def test_robots_txt_is_obeyed_up_to_its_limit(crawled):
    rules = f"User-agent: *\nDisallow: /c/early\n#{' ' * limits.MB}\nDisallow: /c/late\n"
    _, paths = crawled({"/robots.txt": rules, "/": page(links("/c/early", "/c/late")), "/c/late": listing(range(6))})
    assert [path for path in paths if path.startswith("/c/")] == ["/c/late"]


ENDLESS = """<script>
addEventListener("scroll", () => document.body.insertAdjacentHTML("beforeend", '<p style="height: 3000px">More</p>'));
</script><p style="height: 3000px">More</p>"""


@pytest.mark.parametrize(
    ("constant", "value", "warning"), [("_ROUNDS", 1, "still growing after 1"), ("MOST_SECONDS", 0, "still loading")]
)
def test_a_drawn_page_that_never_ends_is_named(constant, value, warning, crawled, lower, chromium):
    lower(f"fetch.tab.{constant}", value)
    report, _ = crawled({"/all": listing(range(6), extra=ENDLESS)}, "/all", render=True)
    assert report.products == 6
    assert warning in " ".join(report.warnings)
