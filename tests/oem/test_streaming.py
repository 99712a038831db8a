"""A file that is read in pieces gives the same as one that is held whole, and what must be held has limits."""

import json
import random

import pytest

from webominer import LimitError, WebominerError, oem
from webominer.patterns import frequent_schemas, read_baskets


def value(rng, depth):
    kind = rng.random() * bool(depth)
    if kind < 0.3:
        return rng.choice([1, 1.5, True, None, "", 'é "x" \\ ]}', "a long text, " * 9, rng.randrange(9)])
    members = [value(rng, depth - 1) for _ in range(rng.randrange(4))]
    return members if kind < 0.6 else dict(zip(rng.sample("abcd", 4), members, strict=False))


@pytest.fixture
def tiny_pieces(monkeypatch):
    monkeypatch.setattr("webominer.patterns.json_stream.PIECE", 24)
    monkeypatch.setattr("webominer.patterns.xml_stream.PIECE", 7)
    monkeypatch.setattr("webominer.patterns.values._MEMORY", 2000)


def schemas(transactions):
    return sorted(map(repr, frequent_schemas(transactions, 2, values=True, max_k=1)))


@pytest.mark.parametrize("seed", range(12))
def test_json_in_pieces(tmp_path, request, seed):
    rng = random.Random(seed)
    graph = oem.from_json(document := {"a": [value(rng, 4) for _ in range(20)], "b": {"a": value(rng, 4)}})
    paths = ("*", "a.b|c", "**.a")
    expected = [schemas(graph.transactions(at)) for at in paths]
    guide = [row | {"example": None} for row in oem.guide(graph)]
    request.getfixturevalue("tiny_pieces")
    (path := tmp_path / "a.json").write_text(json.dumps(document, indent=seed % 2 or None))
    assert oem.to_text(oem.read(path)) == oem.to_text(graph)
    assert [row | {"example": None} for row in oem.guide(path)] == guide
    assert [schemas(oem.read_transactions(path, at=at)) for at in paths] == expected


def test_xml_and_json_lines_in_pieces(tmp_path, tiny_pieces):
    (tmp_path / "a.xml").write_text("<r><c>" + '<i n="1">x <t>a</t><u/> y<t>b</t></i>' * 3 + "</c></r>")
    record = {"n": ["1"], "t": ["a", "b"], "u": [""], "#text": ["x y"]}
    assert list(oem.read_transactions(tmp_path / "a.xml", at="c.i")) == [record] * 3
    assert [row["most"] for row in oem.guide(tmp_path / "a.xml") if row["path"] in ("c.i", "c.i.t")] == [3, 2]
    (tmp_path / "a.jsonl").write_text(f"{json.dumps(record)}\n" * 9)
    assert list(oem.read_transactions(tmp_path / "a.jsonl")) == [record] * 9


@pytest.mark.parametrize(("fault", "line"), [('{"a" 1},', 52), ("1 2,", 52), ("{a: 1},", 52), ("1]", 53)])
def test_a_fault_in_a_later_piece_has_its_line(tmp_path, tiny_pieces, fault, line):
    (tmp_path / "a.json").write_text("\n".join(["[", *['{"a": 1},'] * 50, fault, *["1,"] * 50, "1]"]))
    with pytest.raises(WebominerError, match=f"line {line}: not valid JSON"):
        oem.guide(tmp_path / "a.json")


def mined(path):
    return frequent_schemas(oem.read_transactions(path), 1, max_k=1)


@pytest.mark.parametrize(
    ("limit", "read", "content"),
    [
        ("OBJECTS", oem.read, json.dumps([1] * 99)),
        ("OBJECTS", oem.read, "r complex {\n" + "a integer 1\n" * 99 + "}"),
        ("OBJECTS", mined, json.dumps([{"a": [1] * 99}])),
        ("MINED_OBJECTS", mined, json.dumps([{"a": 1, "b": 1}] * 30)),
        ("PATH_OBJECTS", mined, json.dumps([{"a": [1] * 30}] * 2)),
        ("LABEL_PATHS", mined, json.dumps([dict.fromkeys(range(99), 1)])),
        ("LABEL_PATHS", oem.guide, json.dumps(dict.fromkeys(range(99), 1))),
        ("TEXT_CHARACTERS", oem.guide, json.dumps(["x" * 999])),
        ("TEXT_CHARACTERS", oem.guide, f"<a>{'x' * 999}</a>"),
        ("FILE_ITEMS", read_baskets, "1 2 3\n" * 30),
        ("FILE_ITEMS", read_baskets, "a,b\n" * 30),
        ("WHOLE_FILE_BYTES", read_baskets, "1 2 3\n" * 30),
    ],
    ids=lambda case: case if str(case).isupper() else "",
)
def test_what_is_past_a_limit_is_refused(tmp_path, monkeypatch, tiny_pieces, limit, read, content):
    (tmp_path / "data").write_text(content)
    assert read(tmp_path / "data")
    monkeypatch.setattr(f"webominer.limits.{limit}", 50)
    with pytest.raises(LimitError, match="the limit of"):
        read(tmp_path / "data")
