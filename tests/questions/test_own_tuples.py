import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from webominer import UsageError, Warehouse
from webominer.cli.main import main

EXAMPLES = Path(__file__).parents[2] / "examples" / "patterns"


def fill(warehouse):
    warehouse.load(EXAMPLES / "library.html", patterns=[EXAMPLES / "article.toml"], shop="library", workers=1)


def test_articles_are_found_by_words_and_by_field(warehouse):
    def years(words=None, *attributes, **options):
        return [row["year"] for row in warehouse.search(words, type="article", attributes=attributes, **options)]

    fill(warehouse)
    assert years() == [2019, 2014, 2012, 2011, 2010, 2005, None]
    assert years("web mining", "year>=2010", "year<=2014") == years(None, "topic=Web Mining", "year=2010-2014")
    assert years("web mining", "year=2010..2014", sort="year") == [2010, 2012, 2014]
    assert years("catalogue quennell") == [2014]
    assert years(None, "author=Tarnai", "topic!=automata") == [2011]
    assert years(None, "year=2005", "year=2019", shop="library") == [2019, 2005]
    assert years(sort="-year", limit=2, offset=5) == [2005, None]
    for wrong, cause in [
        ({"type": "book"}, "only product, article"),
        ({"attributes": "pages=3"}, "its fields are title"),
        ({"attributes": "year=lately"}, "plain number"),
        ({"max_price": 5}, "for products"),
    ]:
        with pytest.raises(UsageError, match=cause):
            warehouse.search(**{"type": "article"} | wrong)


def test_the_command(sqlite_db):
    with Warehouse(sqlite_db) as warehouse:
        fill(warehouse)
    call = ["search", "automata", "--type", "article", "--db", sqlite_db]
    (row,) = json.loads(CliRunner().invoke(main, [*call, "--format", "json"]).stdout)
    assert (row["author"], row["shop"]) == (["T. Amadike", "L. Brasseux", "O. Tarnai"], "library")
    assert "Automata for untidy records" in CliRunner().invoke(main, call).stdout
