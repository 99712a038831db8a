import gzip
import json
import shutil

import pytest

from webominer import limits, oem
from webominer.errors import LimitError, WebominerError
from webominer.patterns import frequent_schemas

RECORDS = [{"name": "Zoë", "tag": ["a", "b"]}, {"name": "Zoë", "home": {"city": "Köln"}}]
LINES = "\n".join(map(json.dumps, RECORDS))
XML = '<all v="1"><p name="Zoë"><tag>a</tag>\n<tag> b </tag></p>'
XML += '<x:q xmlns:x="u"><x:name>Zoë</x:name><home city="Köln"/></x:q></all>'
EXPECTED = {'{name = "Zoë"}': 2, '{tag = "a"}': 1, '{tag = "b"}': 1, '{home {city = "Köln"}}': 1}


def one_schemas(path, **options):
    found = frequent_schemas(oem.read_transactions(path, **options), 1, values=True, max_k=1)
    by_graph = frequent_schemas(oem.read(path).transactions(**options), 1, values=True, max_k=1)
    assert list(map(repr, found)) == list(map(repr, by_graph))
    assert found.transactions == 2
    return {str(schema): schema.support for schema in found}


@pytest.mark.parametrize("name", ["data", "data.txt.gz"])
@pytest.mark.parametrize(
    "content",
    [
        json.dumps(RECORDS).encode(),
        json.dumps({"count": 2, "people": RECORDS}, indent=2, ensure_ascii=False).encode("utf-8-sig"),
        json.dumps([*RECORDS, None], ensure_ascii=False).encode("utf-16"),
        (LINES + "\n\n").replace("\n", "\r\n").encode("utf-16"),
        XML.encode(),
        ('<?xml version="1.0" encoding="UTF-8"?>' + XML).encode("utf-16"),
        ('\n<?xml version="1.0" encoding="ISO-8859-1"?>' + XML).encode("latin-1"),
        oem.to_text(oem.from_json(RECORDS)).replace("\n", "\r").encode(),
    ],
    ids=range(8),
)
def test_every_spelling_gives_the_same_schemas(tmp_path, name, content):
    (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
    assert one_schemas(tmp_path / name) == EXPECTED


@pytest.mark.parametrize("packing", [None, "zip", "gztar"])
def test_each_file_of_a_folder_or_archive_is_a_transaction(tmp_path, packing):
    (folder := tmp_path / "people").mkdir()
    for number, record in enumerate(RECORDS):
        (folder / f"{number}.json").write_text(json.dumps(record))
    (folder / "README.txt").write_text("no data")
    (folder / "._0.json").write_bytes(b"\0\5")
    assert one_schemas(shutil.make_archive(folder, packing, folder) if packing else folder) == EXPECTED


def test_transactions_may_lie_deeper(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps({"result": {"people": RECORDS}}))
    assert one_schemas(tmp_path / "a.json", at="**.people") == EXPECTED


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b" \n", "is empty"),
        (b'{"a": 1}\n{"a": }', "line 2: not valid JSON"),
        (b"\n<a>\n<b></a>", "line 3: not valid XML: mismatched tag"),
        (b"[" * 100_000, "nested deeper"),
        (b'{"a":' * 300 + b"1" + b"}" * 300, "nested deeper"),
        (b"<a>" * 100_000, "nested deeper"),
        (b"a complex {\n" * 1000, "nested deeper"),
        (b"[" + b"9" * 100_000 + b"]", "digits"),
        (f'<!DOCTYPE a [<!ENTITY e0 "ha">{LAUGHS}]><a>&e10;</a>'.encode(), "not valid XML"),
        (gzip.compress(LINES.encode())[:-12], "cut short"),
        (b"PK\3\4 and no more", "damaged"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "not a text file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_are_refused_with_the_cause(tmp_path, content, message):
    (tmp_path / "data").write_bytes(content)
    with pytest.raises(WebominerError, match=message):
        oem.read(tmp_path / "data")


def test_an_external_entity_is_not_read(tmp_path):
    (tmp_path / "other.txt").write_text("private")
    (tmp_path / "a.xml").write_text(f'<!DOCTYPE a [<!ENTITY e SYSTEM "{tmp_path}/other.txt">]><a><b>x&e;</b></a>')
    assert oem.to_json(oem.read(tmp_path / "a.xml")) == {"b": "x"}


def test_a_compression_bomb_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "DATA_FILE_BYTES", 2**20)
    (tmp_path / "a.json.gz").write_bytes(gzip.compress(b" " * 2**22))
    with pytest.raises(LimitError, match="limit of 1 MB"):
        oem.guide(tmp_path / "a.json.gz")


@pytest.mark.parametrize(
    ("name", "transactions", "k", "part"),
    [
        ("countries.json.gz", 250, 70, "latlng ×2, name {common, official}"),
        ("nobel-laureates.json.gz", 1004, 8, "prizes {category, motivation, share, year}"),
        ("cricsheet-ipl.tar.gz", 120, 34, "runs {batter, extras, total}"),
    ],
)
def test_closed_schemas_of_real_collections(shared, name, transactions, k, part):
    schemas = frequent_schemas(oem.read_transactions(shared / "data/nested" / name), "10%", closed=True, max_repeat=1)
    assert not schemas.cut
    assert (schemas[0].support, schemas[0].k) == (transactions, k)
    assert part in str(schemas[0])


def test_an_accent_is_one_value_however_it_is_composed(tmp_path):
    (tmp_path / "people.jsonl").write_text('{"name": "Zo\u00eb"}\n{"name": "Zoe\u0308"}', encoding="utf-8")
    assert one_schemas(tmp_path / "people.jsonl") == {'{name = "Zoë"}': 2}
