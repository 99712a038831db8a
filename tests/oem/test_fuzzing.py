"""Mutated inputs either work or raise our own error. Set FUZZ_ROUNDS for a longer hunt."""

import os
import random
import re
import warnings
from contextlib import suppress

from webominer import oem
from webominer.errors import WebominerError
from webominer.oem.scanning import scan
from webominer.patterns import frequent_sequences, read_baskets, read_sequences

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "500"))
PIECES = [
    *"[]{}\"“”'*\\&:;,.…#<>=\n\r\t\0\x01\x02\x1f\x85\u2028\ufeff\ud800²٣İ -0",
    *["(*)", "\\*", "&1", "complex", "url", "real", "nan", "1e999", "-1", "-2", "<3>", "http://[", "http://a/", "<!--"],
    *["\n[\n", "\n]\n", "\nPage type: ", "\nSelect: ", ":scope", "\nValues: all\n", "\nType: real\n", "9" * 5000],
]


def mutations(texts):
    for seed in range(ROUNDS):
        rng = random.Random(seed)
        parts = re.findall(r"\w+|\W", rng.choice(texts))
        for _ in range(rng.randint(1, 4)):
            start = rng.randrange(len(parts) + 1)
            copied = parts[rng.randrange(len(parts) + 1) :][: rng.randrange(12)]
            parts[start : start + rng.choice([0, 0, 1, 3, 12])] = rng.choice([[], copied, *[[rng.choice(PIECES)]] * 2])
        yield "".join(parts)


def test_notation(examples):
    texts = [
        oem.to_text(oem.extract(examples / "cricket.spec", examples / "cricket", max_pages=3).graph),
        "R &r complex { a &1 real 1.5\n b &1\n c complex { up &r\n d boolean true }\n"
        " e Url http:// a\n http://a complex {}}",
    ]
    accepted = 0
    for text in mutations(texts):
        try:
            graph = oem.parse(text)
        except WebominerError as error:
            assert re.search(r"line \d+: ", str(error))
            continue
        accepted += 1
        written = oem.to_text(graph)
        assert oem.to_text(oem.parse(written)) == written, text
        (written + oem.to_dot(graph)).encode()
        oem.to_json(graph), oem.guide(graph)
    assert 0 < accepted < ROUNDS


def test_specifications_and_pages(examples):
    pages = mutations([(examples / "cricket/players/sachin.html").read_text(), "<h1>a</h1><p class=price_color>1.5"])
    accepted = 0
    for text, page in zip(
        mutations([path.read_text() for path in sorted(examples.glob("*.spec"))]), pages, strict=True
    ):
        try:
            specification = oem.Specification(text)
        except WebominerError as error:
            assert re.search(r"line \d+: ", str(error))
            continue
        accepted += 1
        for rules in specification._pages.values():
            scan(page.encode(errors="replace"), "https://a.example/", rules)
    assert 0 < accepted < ROUNDS


def test_data_files(tmp_path):
    texts = [
        "1 2 3\n2 3\n",
        "@ITEM=1=tea\n<1> 1 2 -1 <4> 3 -1 -2\n",
        "order,item,date\n1,tea,2024-01-02\n1,cup,2024-01-03\n",
        "tea;cup\n1;0\n1;1\n",
        '[{"a": [1, {"b": null}]}, {"a": "x"}]',
        '<r><a b="1">x<c/></a></r>',
    ]
    accepted = 0
    for number, text in enumerate(mutations(texts)):
        (path := tmp_path / ["a", "a.csv", "a.jsonl"][number % 3]).write_bytes(text.encode(errors="surrogatepass"))
        with warnings.catch_warnings(action="ignore"):
            with suppress(WebominerError):
                oem.to_text(oem.read(path)).encode()
            with suppress(WebominerError):
                [sorted(basket) for basket in read_baskets(path)]
                sequences, times = read_sequences(path)
                frequent_sequences(sequences, 1, times=times, max_gap=2, max_k=2)
                accepted += 1
    assert 0 < accepted < ROUNDS


def test_found_a_link_labelled_with_its_own_address_is_kept():
    graph = oem.parse('R complex {\n "http://a" url http://a\n http://a complex { }\n}')
    assert [(label, page.address) for label, page in graph.root.edges] == [("http://a", "http://a")]


def test_found_an_unprintable_address_is_only_a_label():
    graph = oem.parse("R complex { http://a\ud800\x1b complex { } }")
    assert '"http://a\\ud800\\u001b" complex' in oem.to_text(graph)


def test_found_a_time_outside_spmf_is_an_item(tmp_path):
    (tmp_path / "a").write_text("1 <3> 2\n")
    assert read_baskets(tmp_path / "a") == [["1", "<3>", "2"]]
