"""K-schemas against an enumeration of every subtree of every transaction."""

import random
from collections import Counter
from itertools import product
from xml.etree import ElementTree

import pytest

from webominer.errors import UsageError
from webominer.patterns import draw_schemas, frequent_schemas
from webominer.patterns.outline import outline_schemas


def random_object(rng, depth):
    edges = {}
    for _ in range(rng.randint(0 if depth < 3 else 1, 3)):
        child = random_object(rng, depth - 1) if depth > 1 and rng.random() < 0.55 else rng.choice("xy")
        edges.setdefault(rng.choice("aab"), []).append(child)
    return edges


def shuffled(rng, value):
    if not isinstance(value, dict):
        return value
    labels = rng.sample(list(value), len(value))
    return {label: [shuffled(rng, m) for m in rng.sample(value[label], len(value[label]))] for label in labels}


def subtrees(edges, values):
    """Every generalised extension, the empty one too."""
    choices = []
    for label, members in edges.items():
        for member in members:
            if isinstance(member, dict):
                choices.append([None, *((label, "", tree) for tree in subtrees(member, values) if tree)])
            else:
                choices.append([None, (label, f'"{member}"' if values else "", ())])
    return {tuple(sorted(filter(None, choice))) for choice in product(*choices)}


def leaves(tree):
    return sum(leaves(children) or 1 for _, _, children in tree)


def less_one_leaf(tree):
    for place, (label, _, children) in enumerate(tree):
        for smaller in less_one_leaf(children) if children else [()]:
            yield tuple(sorted([*tree[:place], *([(label, "", smaller)] if smaller else []), *tree[place + 1 :]]))


def most_repeats(tree):
    own = Counter(label for label, _, children in tree if children)
    return max([0, *own.values(), *(most_repeats(children) for _, _, children in tree)])


def supports(schemas):
    assert all(schema.k == leaves(schema.tree) for schema in schemas)
    by_tree = {schema.tree: schema.support for schema in schemas}
    assert len(by_tree) == len(schemas)
    return by_tree


def condensed(frequent, maximal):
    absorbed = {
        smaller
        for tree, support in frequent.items()
        for smaller in less_one_leaf(tree)
        if maximal or frequent.get(smaller) == support
    }
    return {tree: support for tree, support in frequent.items() if tree not in absorbed}


@pytest.mark.parametrize("values", [False, True])
@pytest.mark.parametrize("first_seed", range(0, 200, 50))
def test_schemas_equal_brute_force(first_seed, values):
    for seed in range(first_seed, first_seed + 50):
        rng = random.Random(seed)
        originals = [random_object(rng, 3) for _ in range(rng.randint(2, 9))]
        originals += rng.sample(originals, rng.randint(0, 1))
        least, max_k = rng.randint(2, 3), rng.randint(1, 4)
        counts = Counter(tree for edges in originals for tree in subtrees(edges, values) if tree)
        frequent = {tree: support for tree, support in counts.items() if support >= least}
        transactions = [shuffled(rng, edges) for edges in originals]

        def mine(transactions=transactions, least=least, **options):
            return frequent_schemas(transactions, least, values=values, **options)

        assert supports(mine()) == frequent, seed
        assert supports(mine(max_k=max_k)) == {t: s for t, s in frequent.items() if leaves(t) <= max_k}, seed
        assert supports(mine(closed=True)) == condensed(frequent, maximal=False), seed
        assert supports(mine(maximal=True)) == condensed(frequent, maximal=True), seed
        once = {tree: support for tree, support in frequent.items() if most_repeats(tree) <= 1}
        assert supports(mine(closed=True, max_repeat=1)) == condensed(once, maximal=False), seed
        assert [schema.support for schema in mine(top=3)] == sorted(frequent.values(), reverse=True)[:3], seed


def texts(*arguments, **options):
    return {str(schema): schema.support for schema in frequent_schemas(*arguments, **options)}


def test_paths_do_not_determine_a_tree():
    together, apart = {"r": {"a": 1, "b": 1}}, {"r": [{"a": 1}, {"b": 1}]}
    assert texts([together, apart], 1) == {"{r {a}}": 2, "{r {b}}": 2, "{r {a, b}}": 1, "{r {a}, r {b}}": 1}


def test_siblings_are_not_matched_greedily():
    transactions = [{"r": [{"a": 1, "b": 1}, {"a": 1}]}, {"r": [{"a": 1}, {"b": 1}]}]
    assert texts(transactions, 2)["{r {a}, r {b}}"] == 2


def test_support_counts_transactions_and_a_label_joins_itself():
    assert texts([{"k": [1, 2, 3]}, {"k": [4, 5]}], 2) == {"{k}": 2, "{k ×2}": 2}


def test_null_and_empty_objects_are_no_leaves():
    assert texts([{"a": None, "b": {}, "c": [], "d": [None, 0], "e": float("nan")}, "atom"], 1) == {"{d}": 1}


def test_values_keep_their_types():
    transactions = [{"a": 1.0}, {"a": 1}, {"a": True}, {"a": "1"}]
    assert texts(transactions, 1, values=True) == {"{a = 1}": 2, "{a = true}": 1, '{a = "1"}': 1}


WIDE = [{f"field{number}": 0 for number in range(40)}] * 3


def test_closed_and_maximal_prune_the_search():
    for options in ({"closed": True}, {"maximal": True}):
        schemas = frequent_schemas(WIDE, 2, budget=100, **options)
        assert [(schema.k, schema.support) for schema in schemas] == [(40, 3)]
        assert not schemas.cut


def test_a_spent_budget_keeps_the_small_schemas_and_says_so():
    schemas = frequent_schemas(WIDE, 2, budget=1000)
    assert schemas.cut
    assert Counter(schema.k for schema in schemas) == {1: 40, 2: 780}
    assert "k up to 2" in schemas.notes[-1]


def test_a_long_list_is_mined_whole_or_the_result_is_cut():
    assert texts([{"row": [{"a": 1}] * 7}] * 2, 2, maximal=True) == {"{row ×7 {a}}": 2}
    rows = [{"row": [{"a": 1, str(n): 1} for n in range(12)]}] * 2
    folded = frequent_schemas(rows, 2, maximal=True, budget=1000)
    assert (folded.cut, len(folded), "row is a long list" in folded.notes[-1]) == (True, 12, True)
    assert not frequent_schemas(rows, 2, maximal=True, budget=1000, max_repeat=1).cut


def test_the_depth_limit_is_reported():
    deep = 1
    for _ in range(300):
        deep = {"down": deep, "here": 1}
    schemas = frequent_schemas([deep], 1, closed=True)
    assert [schema.k for schema in schemas] == [100]
    assert schemas.notes == ["Objects below level 100 were left out."]
    assert str(schemas[0]).count("here") == draw_schemas(schemas).count(">here<") == 100


@pytest.mark.parametrize("support", [0, -1, "0%", "101%", 1.5, "many", "", "nan", "inf%", "1e999999999%"])
def test_a_senseless_support_is_refused(support):
    with pytest.raises(UsageError, match="minimum support"):
        frequent_schemas(WIDE, support)


@pytest.mark.parametrize(
    ("support", "count"), [("7%", 7), (0.07, 7), ("0.5%", 1), ("7,5 %", 8), ("20", 20), (1.0, 100)]
)
def test_a_share_is_rounded_up_exactly(support, count):
    assert frequent_schemas([{}] * 100, support).min_support == count


def test_the_outline_shows_only_what_a_schema_adds():
    core = {"a": 1, "b": 1, "fr": {"x": 1}, "de": {"x": 1}}
    schemas = frequent_schemas([core, core | {"b": [1, 2], "de": {"x": 1, "y": 1}}], 1, closed=True)
    assert list(outline_schemas(schemas, 2)) == [
        *["#1  k=4  support 2 (100.0%)", "├─ a, b", "└─ de, fr", "   └─ x", ""],
        *["#2  k=6  support 1 (50.0%)  as #1, with", "├─ b ×2", "└─ de", "   └─ y", ""],
    ]


def test_markup_stays_text_in_a_drawing():
    schemas = frequent_schemas([{"<script>": {"a": "</svg>&\uffff"}}], 1, values=True)
    picture = ElementTree.fromstring(draw_schemas(schemas))
    assert {element.tag.rpartition("}")[2] for element in picture} == {"text", "path", "circle"}
    assert {'"<script>"', '"</svg>& "'} <= set(picture.itertext())
