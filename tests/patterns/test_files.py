import bz2
import csv
import gzip
import warnings

import pytest

from webominer.errors import WebominerError
from webominer.patterns import frequent_itemsets, frequent_sequences, read_baskets, read_sequences

pytestmark = pytest.mark.filterwarnings("ignore::webominer.patterns.data_files.ReadingWarning")

BASKETS = [{"café", "milk"}, {"café", "milk", "tea"}, {"milk"}]
LONG = "order,item\n1,café\n2,tea\n1,milk\n2,café\n2,milk\n3,milk\n"


@pytest.fixture
def saved(tmp_path):
    def save(content, name="data.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


def test_every_row_of_the_agreed_counts(shared):
    folder = shared / "data/mining"
    rows = list(csv.DictReader((folder / "expected.csv").read_text().splitlines()))
    assert len(rows) == 12
    for name in {row["dataset"] for row in rows}:
        [path] = folder.glob(f"{name}.*")
        has_baskets = ".dat" in path.suffixes
        data = read_baskets(path) if has_baskets else read_sequences(path)[0]
        own = [row for row in rows if row["dataset"] == name]
        found = (frequent_itemsets if has_baskets else frequent_sequences)(
            data, min(int(row["min_support"]) for row in own)
        )
        for row in own:
            least = int(row["min_support"])
            supports = [pattern.support for pattern in found if pattern.support >= least]
            assert (len(supports), sum(supports)) == (int(row["patterns"]), int(row["support_sum"])), row


@pytest.mark.parametrize("name", ["data.csv", "data"])
@pytest.mark.parametrize(
    "content",
    [
        "café,milk\ncafé,milk,tea\nmilk\n",
        "café;milk;\r\n\r\ncafé; milk ;tea\r\nmilk;;\r\n".encode("cp1252"),
        "Item 1,Item 2,Item 3\ncafé,milk\ncafé,milk,tea\nmilk\n",
        'id,items\n1,"café, milk"\n2,"café,milk,tea"\n3,milk\n',
        LONG,
        LONG.replace("é", "e\u0301").replace(",", "\t").encode("utf-16"),
        gzip.compress(LONG.replace("\n", "\r").encode("utf-8-sig")),
        bz2.compress(LONG.encode()),
        "Sales of May\n\n" + LONG.replace("order,item", "Invoice No.,Product Name") + "Total,6\n",
        f"```csv\n{LONG}```\n",
        LONG.replace("item\n", "item\n,$\n") + "#N/A,figs\n#REF!,figs\n",
        "sep=|\n" + LONG.replace(",", "|") + "order|item\n",
        "id,café,milk,tea\n1,1,1,0\n2,1.0,1E+00,1\n3,0,1,n/a\n",
        ",café,milk,tea\n0,True,True,False\n1,True,True,True\n2,False,True,False\n",
    ],
    ids=range(14),
)
def test_every_spelling_of_a_table_gives_the_same_baskets(saved, content, name):
    assert list(map(set, read_baskets(saved(content, name)))) == BASKETS


def test_columns_of_attributes_name_their_items(saved):
    assert read_baskets(saved("colour,size\nred,S\n,M\n")) == [["colour=red", "size=S"], ["size=M"]]


def test_a_first_basket_of_rare_items_is_no_header(saved):
    assert len(read_baskets(saved("figs,yams,leeks\nmilk,tea\ntea,milk\nmilk\n"))) == 4


def test_the_layout_and_columns_can_be_named(saved):
    assert read_baskets(saved("who,what,cost\n1,a,2\n1,b,3\n"), columns=("who", "what")) == [["a", "b"]]
    assert read_baskets(saved("a,b\nc,d\n"), layout="baskets") == [["a", "b"], ["c", "d"]]
    assert read_baskets(saved("茶,米\n茶\n".encode("shift_jis")), encoding="shift_jis") == [["茶", "米"], ["茶"]]


def test_guesses_and_doubts_are_told(saved):
    with warnings.catch_warnings(record=True, action="always") as told:
        read_baskets(saved((LONG + "4,Milk\n,tea\n").encode("cp1252")))
    text = " ".join(str(warning.message) for warning in told)
    assert all(part in text for part in ("item by order", "Left out 1 rows", "'Milk' and 'milk'"))


@pytest.mark.parametrize("content", ["1 2\n2 10\n", "# note\r\n1\t2 \r\n\r\n 2  10", "1 2 -1 -2\n2 -1 10 -1 -2\n"])
def test_fimi_and_spmf(saved, content):
    assert read_baskets(saved(content, "data.txt")) == [[1, 2], [2, 10]]


def test_json_and_xml(saved):
    assert read_baskets(saved('[["a", 1], ["a"]]', "a.json")) == [["a", "1"], ["a"]]
    nested = [["tag=a", "tag=b", "home.city=Oslo"]]
    assert read_baskets(saved('{"tag": ["a", "b"], "home": {"city": "Oslo"}, "x": null}', "a.jsonl")) == nested
    assert read_baskets(saved('<r><p><tag>a</tag><tag>b</tag><home city="Oslo"/></p></r>', "a.xml")) == nested
    assert read_sequences(saved('[["a", ["b", "c"]]]', "a.json")) == ([[["a"], ["b", "c"]]], None)
    assert read_sequences(saved('<r><s id="1"><e>a</e><e>b</e></s></r>', "a.xml")) == ([[["a"], ["b"]]], None)


def test_items_that_only_look_like_one_number_stay_apart(saved):
    assert read_baskets(saved("007 7\n", "data.dat")) == [["007", "7"]]


def test_spmf_has_names_times_and_several_items_an_event(saved):
    content = "@ITEM=1=tea\n@ITEM=2=cup\n<0> 1 2 -1 <5> 1 -1 -2\n<3> 2 -1\n"
    assert read_sequences(saved(content, "a.txt")) == ([[["tea", "cup"], ["tea"]], [["cup"]]], [[0, 5], [3]])


@pytest.mark.parametrize(
    ("early", "late"),
    [
        ("2024-01-30", "2024-02-02"),
        ("20240130", "20240202"),
        ("30/01/2024", "2/2/2024"),
        ("1/30/24 9:30", "2/2/24 9:30"),
        ("30 Jan 2024", "2 Feb 2024"),
        ("2024-01-30T10:00+01:00", "2024-02-02T09:00Z"),
        ("9", "12"),
    ],
)
def test_a_time_column_orders_and_joins_events(saved, early, late):
    sequences, times = read_sequences(saved(f"user,event,date\nu,c,{late}\nu,a,{early}\nu,b,{early}\n"))
    assert sequences == [[["a", "b"], ["c"]]]
    assert [len(frequent_sequences(sequences, 1, times=times, max_gap=days)) for days in (2.9, 3)] == [4, 7]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n", "is empty"),
        ("user,event,date\nu,a,01/02/2024\nu,b,03/04/2024\n", "'01/02/2024' may be day or month first"),
        ("user,event,date\nu,a,2024-01-02\nu,b,soon\n", "cannot read 'soon'"),
        ("user,event\nu,a\nu,b,c\n", "more cells than the header"),
        ("colour,size\nred,S\nblue,M\n", "--columns"),
        ("<2> 1 -1 <1> 2 -1 -2\n", "line 1"),
    ],
)
def test_an_unclear_file_is_refused_with_the_cause(saved, content, message):
    with pytest.raises(WebominerError, match=message):
        read_sequences(saved(content))


def test_broken_json_is_not_taken_for_csv(saved):
    with pytest.raises(WebominerError, match="line 1: not valid JSON"):
        read_baskets(saved('// orders\n[["tea", "cup"], ["tea"]]', "orders.json"))


def test_numbered_orders_need_no_header(saved):
    assert list(map(set, read_baskets(saved(LONG.partition("\n")[2])))) == BASKETS


def test_the_utilities_of_an_spmf_file_are_not_items(saved):
    with pytest.warns(UserWarning, match="utility file"):
        assert read_baskets(saved("3 5 1:30:10 15 5\n5:7:7\n", "a.txt")) == [[3, 5, 1], [5]]
    assert read_baskets(saved("3\t5:1.5:-0.5 2:4\n", "a.txt")) == [[3, 5]]
    assert read_sequences(saved("1[1] 2[4] -1 3[10] -1 -2 SUtility:15\n", "a.txt")) == ([[[1, 2], [3]]], None)
    assert read_baskets(saved("10:30:00 11:00:00\n", "a.txt")) == [["10:30:00", "11:00:00"]]
