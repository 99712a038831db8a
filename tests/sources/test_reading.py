import base64
import gzip
import io
import json
import os
import quopri
import random
import subprocess
import sys
import tarfile
import zipfile
import zlib

import brotli
import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from tests.support.listings import PARTS, day, listing, snapshot, warc, warc_record
from webominer import extract, limits
from webominer.sources.reading import read_stream, snapshots
from webominer.sources.snapshot import Snapshot, Unreadable

PAGE = listing()
PAGES = [snapshot(number, extra=f"<p>{number}</p>") for number in (1, 2, 3)]
FILE_TIME = day(100)


def read(data, name="file"):
    found = list(read_stream(io.BytesIO(data), name, FILE_TIME))
    pages = [(one.body, one.url, one.at) for one in found if isinstance(one, Snapshot)]
    return pages, [str(one) for one in found if isinstance(one, Unreadable)]


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name, day(7).timetuple()[:6]), data, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def tarred(members):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w") as archive:
        for name, data in members.items():
            member = tarfile.TarInfo(name)
            member.size, member.mtime = len(data), int(day(7).timestamp())
            archive.addfile(member, io.BytesIO(data))
    return file.getvalue()


def mhtml(body=PAGE):
    return (
        f"From: <Saved by Blink>\r\nSnapshot-Content-Location: {PARTS}\r\nDate: Tue, 7 Jan 2025 01:00:00 +0100\r\n"
        'MIME-Version: 1.0\r\nContent-Type: multipart/related;\r\n\ttype="text/html";\r\n\tboundary="--cut--"\r\n\r\n'
        "----cut--\r\nContent-Type: text/html\r\nContent-Transfer-Encoding: quoted-printable\r\n"
        f"Content-Location: {PARTS}\r\n\r\n{quopri.encodestring(body).decode()}\r\n"
        "----cut--\r\nContent-Type: text/html\r\nContent-Location: cid:frame\r\n\r\n<p>An advert\r\n----cut----\r\n"
    ).encode()


def har(*responses):
    start = {"startedDateTime": "2025-01-07T02:00:00.000+02:00", "request": {"url": PARTS}}
    entries = [start | {"response": {"status": status, "content": content}} for status, content in responses]
    return json.dumps({"log": {"entries": entries}}).encode()


def written_by_warcio():
    writer = WARCWriter(file := io.BytesIO(), gzip=True)
    writer.write_record(writer.create_warcinfo_record("pages.warc.gz", {"software": "test"}))
    headers = StatusAndHeaders("200 OK", [("Content-Type", "text/html")], protocol="HTTP/1.1")
    options = {"http_headers": headers, "warc_headers_dict": {"WARC-Date": "2025-01-07T00:00:00Z"}}
    writer.write_record(writer.create_warc_record(PARTS, "response", io.BytesIO(PAGE), len(PAGE), **options))
    return file.getvalue()


def encoded(body, **headers):
    headers = {f"{name.title()}-Encoding": value for name, value in headers.items()}
    return warc_record(PARTS, day(7), body, headers={"Content-Type": "text/html"} | headers)


def chunked(body):
    return b"".join(b"%x\r\n%s\r\n" % (len(part), part) for part in (body[:99], body[99:], b""))


HTML = {"mimeType": "text/html", "text": PAGE.decode()}
OTHERS = {"a/logo.png": b"\x89PNG....", "a/site.css": b"p {}", "a/label.json": b"{}", "__MACOSX/._a.html": b"\0\5"}
FILES = {
    "html": (PAGE, None, FILE_TIME),
    "mhtml of one part": (
        f"MIME-Version: 1.0\nContent-Type: text/html\nContent-Location: {PARTS}\n\n".encode() + PAGE,
        PARTS,
        FILE_TIME,
    ),
    "gzip": (gzip.compress(PAGE), None, FILE_TIME),
    "zip": (zipped({"a/parts.html": PAGE} | OTHERS), None, day(7)),
    "tar.gz": (gzip.compress(tarred({"a/parts.html": PAGE} | OTHERS)), None, day(7)),
    "warc": (written_by_warcio(), PARTS, day(7)),
    "warc in zip": (zipped({"archive/data.warc.gz": written_by_warcio()}), PARTS, day(7)),
    "warc, chunked gzip": (encoded(chunked(gzip.compress(PAGE)), content="gzip", transfer="chunked"), PARTS, day(7)),
    "warc, deflate": (encoded(zlib.compress(PAGE), content="deflate"), PARTS, day(7)),
    "warc, brotli": (encoded(brotli.compress(PAGE), content="br"), PARTS, day(7)),
    "warc, stale headers": (encoded(PAGE, content="gzip", transfer="chunked"), PARTS, day(7)),
    "warc, with errors and pictures": (
        warc_record(PARTS, day(7), PAGE, "503 Busy")
        + warc_record(PARTS, day(7), b"GIF89a", headers={"Content-Type": "image/gif"})
        + encoded(PAGE),
        PARTS,
        day(7),
    ),
    "mhtml": (mhtml(), PARTS, day(7)),
    "har": (har((404, HTML), (200, {"mimeType": "application/json", "text": "{}"}), (200, HTML)), PARTS, day(7)),
    "har, base64": (har((200, HTML | {"encoding": "base64", "text": base64.b64encode(PAGE).decode()})), PARTS, day(7)),
    "har, utf-16": (har((200, HTML)).decode().encode("utf-16"), PARTS, day(7)),
}


@pytest.mark.parametrize("kind", FILES)
def test_every_kind_of_file_gives_the_page_with_its_address_and_time(kind):
    data, url, at = FILES[kind]
    assert read(data) == ([(PAGE, url, at)], [])


@pytest.mark.parametrize("is_zipped", [False, True])
def test_a_warc_cut_anywhere_is_named_and_gives_no_short_page(is_zipped):
    records = [warc([page], is_zipped) for page in PAGES]
    whole = b"".join(records)
    ends = [len(b"".join(records[:count])) for count in (1, 2, 3)]
    for length in range(1, len(whole), 7):
        pages, faults = read(whole[:length], "pages.warc")
        assert pages == [(page.body, page.url, page.at) for page in PAGES[: len(pages)]]
        assert len(pages) >= sum(end <= length for end in ends)
        is_between_records = any(0 <= end - length <= (0 if is_zipped else 4) for end in ends)
        assert bool(faults) != is_between_records, length


@pytest.mark.parametrize("kind", ["gzip", "zip", "tar.gz", "mhtml", "har"])
def test_other_cut_files_are_named(kind):
    data = FILES[kind][0]
    for length in range(300, len(data) - 30, 53):
        pages, faults = read(data[:length])
        assert faults
        assert all(body == PAGE for body, _, _ in pages)


@pytest.mark.parametrize("kind", FILES)
def test_damage_never_raises(kind):
    chance = random.Random(kind)
    for _ in range(60):
        data = bytearray(FILES[kind][0])
        for _ in range(chance.randint(1, 4)):
            data[chance.randrange(len(data))] = chance.choice(b'\0\xff\r\n9-"{')
        assert any(read(bytes(data)))


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (warc_record(PARTS, day(1), PAGE[:500], fields="WARC-Truncated: length\r\n"), "cut this page short"),
        (warc_record(PARTS, day(1), PAGE[:500], headers={"Content-Length": len(PAGE)}), "cut short"),
        (encoded(chunked(PAGE)[:500], transfer="chunked"), "cut short"),
        (encoded(gzip.compress(PAGE)[:200], content="gzip"), "cut short"),
        (encoded(b"\x1f\x9d", content="compress"), "not supported"),
        (har((200, {"mimeType": "text/html", "size": 9})), "without this page's content"),
        (encoded(b"").replace(b"Type: response", b"Type: revisit"), "revisit records"),
        (b"%PDF-1.7", "not a web page"),
        (zipped({"notes.txt": b"none"}), "holds no pages"),
        (zipped({"a.zip": zipped({"b.gz": gzip.compress(gzip.compress(gzip.compress(PAGE)))})}), "nested deeper"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_is_named(data, reason):
    pages, (fault,) = read(data)
    assert (pages, reason in fault) == ([], True)


def test_too_many_members_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "ARCHIVE_MEMBERS", 2)
    for data in (warc(PAGES), zipped(dict.fromkeys("abc", PAGE)), tarred(dict.fromkeys("abc", PAGE))):
        assert "more than the limit of 2 members" in read(data)[1][0]


def test_bombs_are_refused_under_a_cap_on_memory_and_time(tmp_path):
    gigabytes = gzip.compress(b" " * 16 * limits.MB) * 256
    (tmp_path / "1.html.gz").write_bytes(gzip.compress(b"<html>") + gigabytes)
    (tmp_path / "2.warc").write_bytes(encoded(gigabytes, content="gzip"))
    (tmp_path / "3.warc.gz").write_bytes(gzip.compress(b"WARC/1.0\r\nContent-Length: 4294967296\r\n\r\n") + gigabytes)
    with (tmp_path / "4.html").open("wb") as file:
        file.write(PAGE * 9)
        file.truncate(4096 * limits.MB)
    program = (
        "import resource as r, sys; r.setrlimit(r.RLIMIT_AS, (400 << 20,) * 2); r.setrlimit(r.RLIMIT_CPU, (20, 20));"
        "from webominer.sources.reading import snapshots; print(*snapshots(sys.argv[1:]), sep='\\n')"
    )
    lines = subprocess.check_output([sys.executable, "-c", program, tmp_path], text=True).splitlines()
    assert ["than the limit" in line for line in lines] == [True] * 4


def test_a_folder_gives_its_pages_and_nothing_else(tmp_path):
    wanted = ["a.html", "b.php?page=2", "deep/c.htm.gz", "old_files/d.html"]
    for name in [*wanted, "a_files/frame.html", ".hidden.html", ".git/e.html"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(gzip.compress(PAGE) if name.endswith("gz") else PAGE)
    for name, data in {"notes.txt": b"none", "a.json": b'{"products": []}', "logo.png": b"\x89PNG"}.items():
        (tmp_path / name).write_bytes(data)
    os.mkfifo(tmp_path / "pipe.html")
    (tmp_path / "loop").symlink_to(tmp_path)
    assert [os.path.relpath(one.source, tmp_path) for one in snapshots([tmp_path])] == wanted
    assert [one.source for one in snapshots([f"{tmp_path}/d*/*.gz"])] == [str(tmp_path / wanted[2])]


@pytest.mark.parametrize(
    ("encoding", "declared", "head"),
    [
        ("utf-8-sig", None, ""),
        ("utf-16", None, ""),
        ("cp1251", None, '<meta charset="windows-1251">'),
        ("koi8-r", "koi8-r", '<meta charset="windows-1251">'),
        ("utf-8-sig", "iso-8859-1", ""),
        ("utf-8", "no-such-charset", ""),
    ],
)
def test_other_encodings_give_the_same_products(encoding, declared, head):
    titles = ["Тормозной диск 280 мм", "Воздушный фильтр Крачка", "Крышка топливного бака"]
    body = listing(dict.fromkeys(titles, "58.00"), head=head).decode().replace("\n", "\r\n").encode(encoding)
    if declared:
        body = warc_record(PARTS, day(1), body, headers={"Content-Type": f"text/html; charset={declared}"})
    (found,) = read_stream(io.BytesIO(body), "file", FILE_TIME)
    assert [product.title for product in extract(found.html()).products] == titles
