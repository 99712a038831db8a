import json
import random

import pytest

import webominer
from webominer import oem
from webominer.errors import LimitError, UsageError, WebominerError
from webominer.oem import Graph, Object

# Spelled as loosely as the paper's Fig. 2: curly quotes, spaces in addresses, ellipses, a brace on its own line.
LOOSE = """
Root Complex {
Cricket complex {
Name  String  “Sachin”
R_details  Url http:// more ? runs+sachin
Genre complex {
Keyword string “Biographical”
…..
}
Home Url http://cricket.example/
}
http:// more ? runs+sachin complex
{
H_ Centuries string “51”
}
……..
}
"""
CYCLE = "Root complex { Person &a complex { Name string Ada\n Friend &b }\n Person &b complex { Friend &a } }"


def shape(graph):
    return [(o.type, o.value, o.address, [(label, child.id) for label, child in o.edges]) for o in graph.objects]


def random_graph(rng):
    texts = ["a", "b c", "", "url", "complex", "&1", "{", '"', "“x”", "\\", "\n", "…", "é\u2028", "http://x/0", "\x1b"]
    atoms = [("integer", -3), ("real", 1e-7), ("real", 2.0), ("boolean", False)]
    atoms += [(kind, text) for kind in ("string", "url", "image", "program") for text in texts]
    parents = [Object(address=f"http://x/{n}" if n and rng.random() < 0.4 else None) for n in range(rng.randint(1, 6))]
    children = parents * 2 + [Object(*rng.choice(atoms)) for _ in range(8)]
    for parent in parents:
        parent.edges = [(rng.choice(texts), rng.choice(children)) for _ in range(rng.randint(0, 4))]
    return Graph(parents[0], rng.choice(texts))


def test_the_papers_spellings_are_read_and_a_linked_page_is_a_sub_object():
    graph = oem.parse(LOOSE)
    assert oem.to_json(graph) == {
        "Cricket": {
            "Name": "Sachin",
            "R_details": {"H_ Centuries": "51"},
            "Genre": {"Keyword": "Biographical"},
            "Home": "http://cricket.example/",
        }
    }
    assert graph.select("Cricket.R_details")[0].address == "http://more?runs+sachin"
    assert graph.select("Cricket.Home")[0].type == "url"


def test_any_graph_survives_the_notation():
    for seed in range(400):
        graph = random_graph(random.Random(seed))
        again = oem.parse(oem.to_text(graph))
        assert (again.label, shape(again)) == (graph.label, shape(graph)), oem.to_text(graph)


def test_any_graph_survives_the_warehouse(warehouse):
    for seed in range(15):
        graph = random_graph(random.Random(seed))
        oem.save(warehouse, f"graph {seed % 2}", graph)
        assert shape(oem.load(warehouse, f"graph {seed % 2}")) == shape(graph)
    oem.remove(warehouse, "graph 1")
    assert [(row["name"], row["objects"]) for row in oem.collections(warehouse)] == [("graph 0", len(graph.objects))]
    with pytest.raises(WebominerError, match="there are: graph 0"):
        oem.load(warehouse, "graph 1")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: there is no object"),
        ("R complex {\n a complex {\n}", "line 1: this { is never closed"),
        ("R complex { }\n}", "line 2: this } closes nothing"),
        ('R complex {\n a "x"\n}', "line 2: 'a x' needs a type"),
        ("R complex {\n a integer 1.5 }", "line 2: '1.5' is no integer"),
        ('R complex {\n\n a string "x\n}', "line 3: a quotation mark is never closed"),
        ("R complex {\n a &9\n}", "line 2: &9 is never defined"),
        ("R &1 complex {\n a &1 integer 1\n}", "line 2: &1 is defined twice"),
        ("R complex {\n a string }", "line 2: a value must follow"),
        ("R complex\n a", "a { must follow"),
        ("R complex { a integer " + "9" * 5000 + " }", "is no integer"),
    ],
    ids=lambda value: value[:30],
)
def test_an_error_in_the_notation_gives_its_line_and_cause(text, message):
    with pytest.raises(WebominerError, match=message):
        oem.parse(text)


def test_cycles_unfold_with_an_on_path_guard():
    assert list(oem.parse(CYCLE).transactions()) == [
        {"Name": ["Ada"], "Friend": [{}]},
        {"Friend": [{"Name": ["Ada"]}]},
    ]
    assert list(oem.parse(CYCLE).transactions(max_depth=1))[1] == {"Friend": [{}]}


def test_sharing_that_would_explode_is_refused(monkeypatch):
    monkeypatch.setattr("webominer.oem.model.UNFOLDED_OBJECTS", 1000)
    level = Object("integer", 1)
    for _ in range(60):
        level = Object(edges=[("a", level), ("b", level)])
    with pytest.raises(LimitError, match="--max-depth"):
        list(Graph(level).transactions())
    assert len(list(Graph(level).transactions(max_depth=4))) == 2


DATA = {"shop": [{"name": "A", "sells": {"price": 1, "a.b": 2}}, {"name": "B", "price": [3, 4], "none": None}]}


@pytest.mark.parametrize(
    ("path", "values"),
    [
        ("shop.name", ["A", "B"]),
        ("*.*.price", [1]),
        ("**.price", [1, 3, 4]),
        ("shop.n?me|pri*", ["A", "B", 3, 4]),
        ('**."a.b"', [2]),
        ("&2.name", ["B"]),
        ("shop.none", []),
        ("&99", []),
    ],
)
def test_path_queries(path, values):
    assert [found.value for found in oem.from_json(DATA).select(path)] == values


def test_a_query_ends_on_a_cycle_and_a_bad_one_is_refused():
    assert [found.value for found in oem.parse(CYCLE).select("**.**.Name")] == ["Ada"]
    for path in ("", "a..b", "a.", '"a', '"\\x"'):
        with pytest.raises(UsageError):
            oem.from_json(DATA).select(path)


def test_the_guide_has_each_path_with_its_counts_and_types():
    rows = {row.pop("path"): row for row in oem.guide(oem.from_json(DATA))}
    assert list(rows) == ["shop", "shop.name", "shop.sells", "shop.sells.price", 'shop.sells."a.b"', "shop.price"]
    assert list(rows["shop.price"].values()) == [2, 0.5, 0, 2, {"integer": 2}, 2, 3]
    assert [row["path"] for row in oem.guide(oem.parse(CYCLE))] == ["Person", "Person.Name", "Person.Friend"]


def test_json_keeps_one_shape_for_each_label():
    records = [{"tag": ["a", "b"], "n": 1}, {"tag": ["a"], "n": 2.5}]
    assert oem.to_json(oem.from_json(records)) == records
    assert oem.to_rows(oem.from_json(records)) == [{"tag": ["a", "b"], "n": 1}, {"tag": "a", "n": 2.5}]


def test_dot_has_every_edge_and_text_stays_text():
    dot = oem.to_dot(oem.from_json({'a"]; x': "\\N <b>\n"}))
    assert '0 -> 1 [label="a\\"]; x"];' in dot
    assert oem.to_dot(oem.parse(CYCLE)).count("->") == 5


def test_a_page_is_seen_as_oem():
    cards = "".join(
        f'<li><a href="/p{n}"><img src="/{n}.jpg"><h3>{wood} bar stool</h3></a><b>$1{n}.50</b></li>'
        for n, wood in enumerate(["Oak", "Ash", "Elm", "Yew"])
    )
    graph = oem.from_page(webominer.extract(f"<ul>{cards}</ul>", "https://stools.example/"))
    assert [str(price.value) for price in graph.select("Product.price")] == ["10.50", "11.50", "12.50", "13.50"]
    assert {found.type for found in graph.select("Product.url|image")} == {"url", "image"}


def test_show_writes_each_format(run, tmp_path):
    (path := tmp_path / "shops.json").write_text(json.dumps(DATA))
    assert (
        run("oem", "show", path, "--path", "*.name").stdout
        == 'Root complex {\n  name string "A"\n  name string "B"\n}\n'
    )
    assert "price" not in run("oem", "show", path, "--max-depth", 1).stdout
    assert json.loads(run("oem", "show", path, "--path", "**.price", "--format", "json").stdout) == [1, 3, 4]
    assert len(run("oem", "show", path, "--format", "jsonl").stdout.splitlines()) == 2
    assert run("oem", "show", path, "--format", "csv").stdout.splitlines()[1:] == ["A,1,2,", 'B,,,"[3, 4]"']
    run("oem", "show", path, "-o", tmp_path / "shops.dot")
    assert (tmp_path / "shops.dot").read_text().startswith("digraph")
    assert "0..2" in run("oem", "guide", path).stdout
