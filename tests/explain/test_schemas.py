"""Shops' schemas, and the SQL tables of a user's tuple type."""

import json
from datetime import UTC, datetime

import pytest

from webominer import Snapshot, WebominerError

NAMES = ["Alder desk lamp", "Birch floor lamp", "Cedar wall lamp", "Dogwood reading lamp"]
AT = datetime(2025, 3, 1, tzinfo=UTC)


def listing(url, names, parts):
    markup = {
        "image": '<a href="/p/{slug}"><img src="/{slug}.jpg" alt="{name}" width="200" height="200"></a>',
        "title": '<h3 class="title"><a href="/p/{slug}">{name}</a></h3>',
        "old_price": '<del class="was-price">$99.00</del>',
        "price": '<span class="price">${price}.00</span>',
    }
    card = f'<li class="product">{"".join(markup[part] for part in parts.split())}<button>Add to cart</button></li>'
    cards = (card.format(slug=name.replace(" ", "-"), name=name, price=20 + len(name)) for name in names)
    return Snapshot(f"<main><ul>{''.join(cards)}</ul></main>".encode(), url, AT)


PAGES = [
    listing("https://a.example/lamps", NAMES, "image title price"),
    listing("https://a.example/sale", [f"Red {name}" for name in NAMES[:3]], "image title old_price price"),
    listing("https://b.example/lamps", NAMES[:3], "title price"),
]


def test_each_shops_schema_and_the_integrated_one(warehouse):
    warehouse.load(*PAGES, workers=1)
    assert [(row["shop"], row["role"], row["cardinality"], row["records"]) for row in warehouse.schema()] == [
        ("a.example", "title", "1", 7),
        ("a.example", "image", "1", 7),
        ("a.example", "price", "1", 7),
        ("a.example", "old_price", "0..1", 3),
        ("b.example", "title", "1", 3),
        ("b.example", "price", "1", 3),
        (None, "title", "1", 10),
        (None, "image", "0..1", 7),
        (None, "price", "1", 10),
        (None, "old_price", "0..1", 3),
    ]
    assert warehouse.schema_paths("b.example") == [
        {"shop": "b.example", "path": "title price", "records": 3, "share": 1}
    ]
    with pytest.raises(WebominerError, match="no shop is called"):
        warehouse.schema("c.example")


def test_the_commands(run, sqlite_db):
    assert "load or crawl" in run("schema", "--db", sqlite_db).stderr
    run("load", "monitors.html", "--db", sqlite_db)
    assert "(all shops)" in run("schema", "--db", sqlite_db).stdout
    refined = run("nfa", "--shop", "voltmarket.example", "--rows", "learned", "--db", sqlite_db).stdout
    assert "learned  image title number brand price" in refined
    own = json.loads(run("schema", "--patterns", "article.toml", "--format", "json").stdout)
    assert [row["cardinality"] for row in own] == ["1", "1..*", "0..1", "0..*"]


QUESTION = """
SELECT a.title, a.year, w.author
FROM tuple_article a
JOIN tuple_article__topic t USING (block_id)
JOIN tuple_article__author w USING (block_id)
WHERE t.topic = 'web mining' AND a.year BETWEEN 2010 AND 2014
ORDER BY a.year, w.position
"""


def test_the_papers_question_about_articles_on_a_topic_between_two_years(run, db):
    run("load", "library.html", "--patterns", "article.toml", "--db", db)
    answer = json.loads(run("sql", QUESTION, "--db", db, "--format", "json").stdout)
    assert [tuple(row.values()) for row in answer] == [
        ("Finding the list in a page of tables", 2010, "L. Brasseux"),
        ("Finding the list in a page of tables", 2010, "R. Quennell"),
        ("Automata for untidy records", 2012, "T. Amadike"),
        ("Automata for untidy records", 2012, "L. Brasseux"),
        ("Automata for untidy records", 2012, "O. Tarnai"),
        ("What the 2008 catalogues still teach", 2014, "R. Quennell"),
    ]
