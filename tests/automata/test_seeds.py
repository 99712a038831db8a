"""The seed NFAs accept what the paper says, and nothing else."""

from itertools import product

import pytest

from webominer.automata import cardinalities, learned, refine, squeeze
from webominer.automata.printing import as_dot, as_text
from webominer.automata.squeezing import runs
from webominer.miner.seeds import seed

TEN_SCHEMAS = {
    f"{head} {middle} price".replace("  ", " ")
    for head in ("title image", "image title")
    for middle in ("", "number", "brand", "number brand", "brand number")
}


def language(automaton, longest):
    """Every sequence that some path accepts, found by walking the edges."""
    accepted, frontier = set(), {(0, ())}
    for _ in range(longest):
        frontier = {
            (target, (*roles, role))
            for state, roles in frontier
            for role, targets in automaton.edges[state].items()
            for target in targets
        }
        accepted |= {" ".join(roles) for state, roles in frontier if state in automaton.finals}
    return accepted


def test_without_skips_the_papers_rows_accept_exactly_its_ten_schemas():
    automaton = seed("product").automaton.only("paper", skips=False)
    assert len(TEN_SCHEMAS) == 10
    assert language(automaton, len(automaton.edges)) == TEN_SCHEMAS


def test_the_decoder_without_skips_accepts_the_same_ten():
    from webominer.automata import Decoder

    decoder = Decoder(seed("product").automaton.only("paper", skips=False))
    roles = ("title", "image", "number", "brand", "price")
    sequences = (sequence for length in range(7) for sequence in product(roles, repeat=length))
    accepted = {" ".join(each) for each in sequences if decoder.decode([(0, {role: 1}) for role in each])}
    assert accepted == TEN_SCHEMAS


def test_the_papers_rows_share_their_prefixes():
    automaton = seed("product").automaton.only("paper")
    prefixes = {tuple(schema.split()[:length]) for schema in TEN_SCHEMAS for length in range(6)}
    assert len(automaton.edges) == len(prefixes)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("list", {"link title", "link title link title"}),
        ("form", {"form text", "form text text", "form text text text"}),
        ("text", {"text", "text text", "text text text", "text text text text"}),
        ("noise", {"link image", "link image link image"}),
        ("singleton", {"image", "link image"}),
    ],
)
def test_the_other_seeds_hold_the_papers_patterns(name, expected):
    assert language(seed(name).automaton.only("paper"), 4) == expected


def test_the_any_order_row_needs_a_title_and_costs_more():
    automaton = seed("product").automaton
    assert not automaton.accepts(["image", "price"])
    assert not automaton.accepts(["title", "price", "price"])
    orders = (["image", "title", "price"], ["price", "title", "image"], ["price", "title"])
    paper, shuffled, lacking = (automaton.verdict(roles) for roles in orders)
    assert (paper[1].name, shuffled[1].name) == ("paper", "any order")
    assert paper[0] < shuffled[0] < lacking[0]


def test_removing_a_role_removes_every_path_that_has_it():
    automaton = seed("product").automaton
    assert language(automaton.without("brand"), 6) == {path for path in language(automaton, 6) if "brand" not in path}


def test_cardinalities_come_from_the_accepting_paths():
    paths = {"image title price": 40, "title price": 2, "image image title tag tag price": 1}
    found = {role: str(count) for role, count in cardinalities(learned("shop", paths)).items()}
    assert found == {"image": "0..*", "title": "1", "price": "1", "tag": "0..*"}
    assert str(cardinalities(seed("list").automaton.only("paper"))["link"]) == "1..*"


def test_a_dead_end_gives_no_column():
    assert cardinalities(seed("list").automaton.only("paper").without("title")) == {}


def test_refining_frees_a_shops_usual_order_and_keeps_the_seed():
    automaton = seed("product").automaton
    refined = refine(automaton, {"price title image": 12, "price image title": 1})
    penalty, row = refined.verdict(["price", "title", "image"])
    assert (penalty, row.name) == (0, "learned")
    assert refined.verdict(["price", "image", "title"])[1].name == "any order"
    assert refined.verdict(["image", "title", "price"]) == automaton.verdict(["image", "title", "price"])
    assert refine(automaton, {}) is automaton


@pytest.mark.parametrize(
    ("sequence", "pattern"),
    [
        ("link title link title link title", "(link title)+"),
        ("form text text text", "form text+"),
        ("caption name value name value note", "caption (name value)+ note"),
        ("a a a a", "a+"),
        ("image title price", "image title price"),
        ("", ""),
    ],
)
def test_squeezing_folds_repeats(sequence, pattern):
    assert squeeze(sequence.split()) == pattern


def test_squeezing_keeps_the_order_and_every_value():
    for sequence in product("abc", repeat=6):
        assert tuple(role for run in runs(sequence) for role in run.unit * run.repeats) == sequence
        assert learned("any", {" ".join(sequence): 1}).accepts(sequence)


def test_text_and_dot_show_every_edge():
    automaton = seed("singleton").automaton.only("paper")
    assert as_text(automaton).splitlines()[-3:] == [
        "  q0   link -> q1, image -> q2",
        "  q1   image -> q2",
        "  q2   final (paper)",
    ]
    dot = as_dot(automaton)
    assert [line.strip() for line in dot.splitlines() if "label=" in line and "->" in line] == [
        'q0 -> q1 [label="link"];',
        'q0 -> q2 [label="image"];',
        'q1 -> q2 [label="image"];',
    ]
    assert "q2 [shape=doublecircle];" in dot
