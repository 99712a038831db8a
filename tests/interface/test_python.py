"""What the commands do, Python does too, also where an event loop is running."""

import asyncio
import json
import shlex

import pytest
from click.testing import CliRunner

import webominer
from tests.crawl.site import SMALL_SHOP, Site, small_shop
from tests.support.docs import ROOT
from tests.support.web import receiving
from webominer import crawl, oem, patterns
from webominer.cli.main import main

PAGE = ROOT / "tests" / "regions" / "example1.html"
ARTICLE = ROOT / "examples" / "patterns" / "article.toml"


def printed(line):
    result = CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout.strip()


def test_pages_and_automata_are_shown_as_the_commands_show_them(tmp_path):
    html, page, article = PAGE.read_bytes(), shlex.quote(str(PAGE)), shlex.quote(str(ARTICLE))
    assert webominer.explain(html).strip() == printed(f"explain {page} --all")
    assert webominer.explain(html, format="json") == printed(f"explain {page} --format json")
    assert webominer.explain(html, format="html").split() == printed(f"explain {page} --format html").split()
    printed(f"extract {page} --save-cleaned {shlex.quote(str(tmp_path / 'clean.html'))}")
    assert webominer.clean(html) == (tmp_path / "clean.html").read_text(encoding="utf-8")
    assert webominer.nfa(rows=["paper"], skips=False).strip() == printed("nfa --rows paper --no-skips")
    schema = webominer.tuple_schema("article", patterns=webominer.load_patterns([ARTICLE]))
    assert schema == json.loads(printed(f"schema --patterns {article} --format json"))
    assert {"type": "article", "role": "author", "cardinality": "1..*"} in schema


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: webominer.explain("", format="pdf"), "no format 'pdf'"),
        (lambda: webominer.nfa("article"), "no tuple type 'article'"),
        (lambda: webominer.nfa(shop="shop.example"), "needs the warehouse"),
    ],
)
def test_a_wrong_call_is_named(call, message):
    with pytest.raises(webominer.UsageError, match=message):
        call()


def test_the_whole_job_inside_a_running_event_loop(sqlite_warehouse, tmp_path):
    async def notebook(warehouse, site):
        assert warehouse.load(PAGE).products == 6
        assert len(webominer.extract(crawl.fetch(f"{site.url}/c/kitchen").html).products) == 6
        (report,) = crawl.crawl(warehouse, site.url, delay=0)
        assert (report.ok, report.products) == (True, len(SMALL_SHOP))
        assert [each.ok for each in crawl.refresh(warehouse)] == [True]
        assert crawl.extract_mirror(warehouse).products >= len(SMALL_SHOP)
        assert len(warehouse.compare()) == warehouse.export(tmp_path / "offers.csv") == len(SMALL_SHOP) + 6
        watch_id = warehouse.watch("monitor", under=140, notify=hook)
        assert (warehouse.check_alerts().sent, warehouse.send_test_alert(watch_id).sent) == (1, 1)
        specification = oem.Specification("[\nSelect: h3\nAdd label: Title\nNumber of values: all\n]")
        done = oem.extract(specification, f"{site.url}/c/kitchen", warehouse=warehouse, name="kitchen", delay=0)
        assert len(done.graph.select("Title")) == len(oem.load(warehouse, "kitchen").select("Title")) == 6
        (commonest,) = patterns.frequent_schemas(oem.from_warehouse(warehouse).transactions(), 1, closed=True, top=1)
        assert commonest.support == len(SMALL_SHOP) + 6

    with Site(small_shop()) as site, receiving() as receiver:
        hook = f"json://127.0.0.1:{receiver.server_address[1]}/hook"
        asyncio.run(notebook(sqlite_warehouse, site))
