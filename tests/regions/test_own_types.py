"""Tuple types from users' pattern tables, and tables proposed for records that none accepts."""

import csv
import io
import tarfile
from decimal import Decimal
from pathlib import Path

import pytest

from webominer import extract
from webominer.miner.custom import Column, columns, load_patterns, read_patterns
from webominer.miner.explaining import explain

EXAMPLES = Path(__file__).parents[2] / "examples" / "patterns"
LIBRARY = EXAMPLES / "library.html"
(ARTICLE,) = load_patterns([EXAMPLES / "article.toml"])


def fields(markup, table, url="https://site.example/"):
    return [each.fields for each in extract(markup, url, patterns=[table]).custom]


@pytest.fixture(scope="module")
def quotes(shared):
    """The ten pages, and their right answers."""
    with tarfile.open(shared / "data" / "sites" / "quotes.toscrape.com.tar.gz") as archive:
        pages = [archive.extractfile(f"quotes.toscrape.com/page/{n}/index.html").read() for n in range(1, 11)]
        gold = list(csv.DictReader(io.StringIO(archive.extractfile("gold/quotes.csv").read().decode())))
    return pages, sorted((" ".join(row["text"].split()), row["author"], row["tags"]) for row in gold)


def test_the_columns_come_from_the_automaton():
    assert columns(ARTICLE) == [
        Column("title", "text", required=True, repeatable=False),
        Column("author", "text", required=True, repeatable=True),
        Column("year", "integer", required=False, repeatable=False),
        Column("topic", "text", required=False, repeatable=True),
    ]


def test_a_bibliography():
    found = fields(LIBRARY.read_bytes(), ARTICLE)
    assert [each["year"] for each in found] == [2019, 2014, 2012, 2011, 2010, 2005, None]
    assert found[2] == {
        "title": "Automata for untidy records",
        "author": ["T. Amadike", "L. Brasseux", "O. Tarnai"],
        "year": 2012,
        "topic": ["automata", "web mining"],
    }


def test_the_bibliography_table_finds_nothing_in_a_shop(example1):
    assert fields(example1, ARTICLE) == []


def test_the_bibliography_table_reads_the_quotes_site(quotes):
    pages, gold = quotes
    found = [each for page in pages for each in fields(page, ARTICLE)]
    assert len(gold) == 100
    assert sorted((each["title"], *each["author"], ",".join(each["topic"])) for each in found) == gold


def test_a_table_proposed_on_one_page_reads_the_whole_quotes_site(quotes):
    pages, gold = quotes
    table = read_patterns(explain(pages[0]).proposals[0].table)
    found = [each for page in pages for each in fields(page, table)]
    assert sorted((each["text"], each["author"], ",".join(each["tag"])) for each in found) == gold


def test_a_proposed_table_reads_its_records_which_are_then_proposed_no_more():
    (proposal,) = explain(LIBRARY.read_bytes()).proposals
    assert (proposal.records, proposal.rows[0]) == (7, "title authors venue keywords")
    table = read_patterns(proposal.table)
    found = fields(LIBRARY.read_bytes(), table)
    assert len(found) == 7
    assert found[-1] == {
        "title": "Notes towards a 1990 index",
        "authors": "R. Quennell",
        "venue": "Unpublished",
        "keywords": None,
    }
    assert explain(LIBRARY.read_bytes(), patterns=[table]).proposals == []


def test_nothing_is_proposed_for_what_the_seeds_accept(example1):
    assert explain(example1).proposals == []


def test_every_kind_of_role_over_a_definition_list():
    table = read_patterns(r"""
        type = "trail"
        [[rows]]
        pattern = "link name image? length climb?"
        [roles.name]
        selector = "dt"
        [roles.length]
        kind = "number"
        match = '([\d.,]+) km'
        [roles.climb]
        kind = "integer"
        match = '([\d,]+) m\b'
    """)
    record = '<dt><a href="/{0}">{0} loop</a></dt><dd><img src="/{0}.jpg"> {1}</dd>'
    trails = [("Fell", "12,5 km and 1,150 m up"), ("Tarn", "4.75 km"), ("Moor", "8 km, 90 m")]
    found = fields(f"<dl>{''.join(record.format(*trail) for trail in trails)}</dl>", table)
    assert found[0] == {
        "link": "https://site.example/Fell",
        "name": "Fell loop",
        "image": "https://site.example/Fell.jpg",
        "length": Decimal("12.5"),
        "climb": 1150,
    }
    assert [(each["length"], each["climb"]) for each in found[1:]] == [(Decimal("4.75"), None), (8, 90)]


def test_citations_that_are_one_text_each():
    table = read_patterns(r"""
        type = "citation"
        [[rows]]
        pattern = "author year title"
        [roles.author]
        match = '^([^(]+) \('
        split = " & "
        [roles.title]
        match = '\)\. ([^.]+)'
    """)
    cited = [
        f"<p>Voskuil & Tarnai ({year}). Shops, part {part}. Reports." for part, year in enumerate((2009, 2011, 2012))
    ]
    assert fields("".join(cited), table)[1] == {"author": ["Voskuil", "Tarnai"], "year": 2011, "title": "Shops, part 1"}


def test_the_support_count_holds_for_a_users_type():
    assert extract(LIBRARY.read_bytes(), patterns=[ARTICLE], minimums={"article": 8}).custom == []
