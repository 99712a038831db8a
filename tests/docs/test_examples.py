"""The examples of the tutorial and of the pages on Python, Scrapy and crawling run. A loopback shop is shop.example."""

import re
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from tests.crawl.site import SMALL_SHOP, Site, expected, offers, paged, price, small_shop, title
from tests.support.docs import ROOT, blocks, commands, missing_lines
from webominer import Warehouse
from webominer.cli.main import main


@pytest.fixture(autouse=True)
def checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WEBOMINER_DB", "webominer.db")
    Path("tests/regions").mkdir(parents=True)
    shutil.copy(ROOT / "tests/regions/example1.html", "tests/regions")


@pytest.fixture
def local():
    """Turns a text's example addresses into those of a shop on loopback."""
    with Site(small_shop() | paged("/monitors", range(40, 46))) as site:

        def localised(text):
            assert not re.search(r"https?://(?!\w+\.example\b)", text)
            return re.sub(r"https?://\w+\.example", site.url, text).replace("shop.example", site.url[7:])

        yield localised


def run(arguments):
    quickly = {"crawl": ["--delay", "0", "--workers", "1"], "refresh": ["--workers", "1"]}.get(arguments[0], [])
    result = CliRunner().invoke(main, [*arguments, *quickly])
    assert result.exit_code == 0, (arguments, result.output, result.exception)
    return result


def test_the_tutorial(local, monkeypatch, demo_run):
    shutil.copy(demo_run.db, ".")
    script = local("".join(blocks("tutorial.md", "sh", "console")))
    printed = {}
    for step in re.split(r"^(?=\$ |webominer |export )", script, flags=re.MULTILINE):
        if setting := re.match(r"(?:\$ )?export (\w+)=(\S+)", step):
            monkeypatch.setenv(*setting.groups())
        elif edit := re.match(r"\$ sed 's/(.*)/(.*)/' (\S+) > (\S+)", step):
            Path(edit[4]).write_bytes(Path(edit[3]).read_bytes().replace(edit[1].encode(), edit[2].encode()))
        for arguments, shown in commands(step):
            if arguments[0] not in ("demo", "serve"):  # the one has run, and tests/web has the other
                result = printed[" ".join(arguments)] = run(arguments)
                assert not (step.startswith("$") and missing_lines(shown, result.output)), result.output
    questions = ("search", "compare", "history", "changes", "sql", "shops")
    assert [line for line, result in printed.items() if line.startswith(questions) and not result.stdout] == []
    (cut,) = printed["changes --kind price"].stdout.splitlines()[2:]
    assert re.match(r"2025-04-01.*Halden H17.*119\.99", cut)
    assert all(title(number) in printed["changes --since 1d"].stdout for number in SMALL_SHOP)


def test_the_python_api(capsys):
    exec(*blocks("python-api.md", "python"), {})
    assert capsys.readouterr().out.splitlines()[0] == 'voltmarket.example Halden H17 17" LCD Monitor 129.99 USD'


def test_crawling(local):
    for arguments, _ in commands(local("".join(blocks("crawling.md", "console")))):
        if not {"--every", "--render", "--file", "load"} & set(arguments):  # tests/crawl has these
            run(arguments)
    with Warehouse() as warehouse:
        assert offers(warehouse) == expected([*SMALL_SHOP, *range(40, 46)])
    exec(local(*blocks("crawling.md", "python")).replace("delay=2", "delay=0, workers=1"), names := {})
    assert (names["report"].status, names["report"].products) == ("done", len(SMALL_SHOP))


def test_the_spiders(monkeypatch):
    """Scrapy is no dependency of ours, so this test plays its part: it calls `parse` and follows the requests."""

    class Spider:
        logger = SimpleNamespace(warning=lambda *message: pytest.fail(str(message)))

    monkeypatch.setitem(sys.modules, "scrapy", SimpleNamespace(Spider=Spider))
    exec("".join(blocks("scrapy.md", "python")), names := {})
    pages = {f"https://shop.example{path}": html.encode() for path, html in paged("/all", range(13)).items()}
    spider = names["Stored"]("https://shop.example/all")
    queue, items = list(spider.start_urls), []
    for url in queue:
        items += filter(None, spider.parse(SimpleNamespace(url=url, body=pages[url], follow=queue.append)))
    spider.closed("finished")
    assert [(item["title"], str(item["price"])) for item in items] == [(title(n), price(n)) for n in range(13)]
    with Warehouse("prices.db") as warehouse:
        assert offers(warehouse) == expected(range(13))
        assert len(warehouse.sql("SELECT url FROM look")) == 1
