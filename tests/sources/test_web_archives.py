"""What archivers and browsers do besides storing one whole response."""

import pytest

from tests.support.listings import PARTS, day, listing, warc_record
from webominer.formats.compression import zstd
from webominer.sources.reading import snapshots
from webominer.sources.snapshot import Unreadable

PAGE = listing()
HEAD = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n"


def record(kind, number, block, **fields):
    fields = {"Type": kind, "Target-URI": PARTS, "Date": f"{day(number):%Y-%m-%dT%H:%M:%SZ}"} | fields
    lines = "".join(f"WARC-{name.replace('_', '-')}: {value}\r\n" for name, value in fields.items())
    return f"WARC/1.1\r\n{lines}Content-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"


@pytest.fixture
def read(tmp_path):
    def read(*files):
        for number, data in enumerate(files):
            (tmp_path / f"{number}.warc").write_bytes(data)
        return [one.reason if isinstance(one, Unreadable) else (one.body, one.at.day) for one in snapshots([tmp_path])]

    return read


def test_segments_are_joined_and_a_first_one_alone_is_no_page(read):
    first = record("response", 1, HEAD + PAGE[:400], Record_ID="<a>", Segment_Number=1)
    second = record("continuation", 1, PAGE[400:500], Segment_Origin_ID="<a>", Segment_Number=2)
    total = {"Segment_Total_Length": len(HEAD + PAGE)}
    last = record("continuation", 1, PAGE[500:], Segment_Origin_ID="<a>", Segment_Number=3, **total)
    assert read(first + second + last) == [(PAGE, 1)]
    for data in (first, first + second, first + last):
        (fault,) = read(data)
        assert "segments" in fault


@pytest.mark.parametrize(
    ("block", "reference"),
    [
        (HEAD, {"Payload_Digest": "sha1:X"}),
        (b"", {"Refers_To": "<a>"}),
        (b"HTTP/1.1 304 Not Modified\r\n\r\n", {"Refers_To_Date": f"{day(1):%Y-%m-%dT%H:%M:%SZ}"}),
    ],
)
def test_a_revisit_is_an_observation_of_the_page_it_refers_to(read, block, reference):
    original = record("response", 1, HEAD + PAGE, Record_ID="<a>", Payload_Digest="sha1:X")
    revisit = record("revisit", 2, block, **reference)
    assert read(original + revisit) == read(revisit, original) == [(PAGE, 1), (PAGE, 2)]


def test_a_revisit_with_no_page_and_no_headers_is_named(read):
    picture = record("revisit", 2, b"", **{"Target-URI": "https://parts.example/a.png"})
    (fault,) = read(record("revisit", 2, b"", Refers_To="<a>") + picture)
    assert fault.startswith("1 revisit")


def test_a_revisit_finds_its_page_in_the_warehouse(sqlite_warehouse, tmp_path):
    (tmp_path / "1.warc").write_bytes(record("response", 1, HEAD + PAGE))
    (tmp_path / "2.warc").write_bytes(record("revisit", 2, HEAD, Refers_To_Date=f"{day(1):%Y-%m-%dT%H:%M:%SZ}"))
    assert "revisit records were left out" in sqlite_warehouse.load(tmp_path / "2.warc").failures[0]
    sqlite_warehouse.load(tmp_path / "1.warc")
    assert sqlite_warehouse.load(tmp_path / "2.warc").failures == []
    assert {row["last_seen"] for row in sqlite_warehouse.search()} == {day(2)}


def test_early_hints_and_zstd(read):
    hints = b"HTTP/1.1 103 Early Hints\r\nLink: </a.css>; rel=preload\r\n\r\n"
    packed = warc_record(PARTS, day(2), zstd.compress(PAGE), headers={"Content-Encoding": "zstd"})
    assert read(record("response", 1, hints + HEAD + PAGE), zstd.compress(packed)) == [(PAGE, 1), (PAGE, 2)]


def test_the_start_of_an_mhtml_file_is_its_page(tmp_path):
    parts = [b"Content-ID: <frame>\r\n\r\n<p>An advert", b"Content-ID: <main>\r\n\r\n" + PAGE]
    head = b'MIME-Version: 1.0\r\nContent-Type: multipart/related; boundary=cut; start="<main>"\r\n'
    body = b"".join(b"\r\n--cut\r\nContent-Type: text/html\r\n" + part for part in parts)
    (tmp_path / "a.mhtml").write_bytes(head + body + b"\r\n--cut--\r\n")
    assert [one.body for one in snapshots([tmp_path])] == [PAGE]
