"""The decoder against brute force, and patterns against regular expressions."""

import random
import re
from itertools import permutations, product

import pytest

from webominer.automata import Automaton, Decoder, Row
from webominer.miner.seeds import seed


def random_block(chance, roles, size):
    return [
        (10 * place, {role: round(chance.gauss(0.7, 1.5), 1) for role in chance.sample(roles, chance.randint(1, 2))})
        for place in range(size)
    ]


def best_by_brute_force(automaton, block):
    totals = []
    for choice in product(*([*scores.items(), *([None] if automaton.skips else [])] for _, scores in block)):
        taken = [each for each in choice if each]
        if verdict := automaton.verdict([role for role, _ in taken]):
            totals.append(sum(score for _, score in taken) - verdict[0])
    return max(totals, default=None)


def check(automaton, block, path, best):
    if best is None:
        assert path is None
        return
    scores = dict(block)
    consumed = sum(scores[index][role] for role, index in zip(path.roles, path.indexes, strict=True))
    assert list(path.indexes) == sorted(set(path.indexes))
    assert path.score == pytest.approx(best)
    assert path.score == pytest.approx(consumed - automaton.verdict(path.roles)[0])


@pytest.mark.parametrize("skips", [True, False])
@pytest.mark.parametrize("name", ["product", "list", "noise", "singleton", "structure"])
def test_the_path_is_the_best_of_all(name, skips):
    automaton = seed(name).automaton.only(skips=skips)
    decoder, chance = Decoder(automaton), random.Random(name)
    for _ in range(150):
        block = random_block(chance, automaton.roles, chance.randint(0, 5))
        check(automaton, block, decoder.decode(block), best_by_brute_force(automaton, block))


def test_the_bound_never_loses_the_best_path():
    table, chance = seed("product"), random.Random(2)
    for _ in range(1_500):
        block = random_block(chance, table.automaton.roles, chance.randint(3, 10))
        plain = table.decoder.viterbi(block)
        check(table.automaton, block, table.decoder.decode(block), plain and plain.score)


def test_order_settles_what_scores_alone_would_get_wrong():
    decoder = Decoder(Automaton("product", [Row("image title price"), Row("{image title price}", penalty=1)]))
    badge_above = [(1, {"price": 2.2}), (2, {"image": 1}), (3, {"title": 2}), (4, {"other": 9}), (5, {"price": 2})]
    path = decoder.decode(badge_above)
    assert path.fields == {"image": [2], "title": [3], "price": [5]}
    assert (path.score, path.first("price"), path.first("brand")) == (5, 5, None)


def test_a_weak_candidate_is_taken_where_its_absence_costs_more():
    decoder = Decoder(Automaton("any", [Row("title price?", absent={"price": 1})]))
    assert decoder.decode([(0, {"title": 1}), (1, {"price": -0.5})]).roles == ("title", "price")
    assert decoder.decode([(0, {"title": 1}), (1, {"price": -1.5})]).roles == ("title",)


def random_pattern(chance, depth):
    """A pattern, and the regular expression that means the same."""
    if depth == 0 or chance.random() < 0.3:
        pattern = expression = chance.choice("abc")
    else:
        patterns, expressions = zip(*(random_pattern(chance, depth - 1) for _ in range(2)), strict=True)
        pattern, expression = chance.choice(
            [
                (f"({' '.join(patterns)})", "".join(expressions)),
                (f"({' | '.join(patterns)})", "|".join(expressions)),
                (f"{{{' '.join(patterns)}}}", "|".join(map("".join, permutations(expressions)))),
            ]
        )
    sign = chance.choice(["", "", "", "?", "*", "+"])
    return pattern + sign, f"(?:(?:{expression}){sign})"


def test_patterns_mean_what_regular_expressions_do():
    chance = random.Random(3)
    words = ["".join(word) for length in range(1, 5) for word in product("abc", repeat=length)]
    for _ in range(120):
        pattern, expression = random_pattern(chance, 2)
        automaton = Automaton("any", [Row(pattern)])
        assert list(filter(automaton.accepts, words)) == list(filter(re.compile(expression).fullmatch, words)), pattern
