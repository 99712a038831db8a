"""Uploads through the JSON API: their limits, their preview, and what is stored."""

import http.client
from pathlib import Path

import pytest

from tests.support.web import serving
from tests.web.market import MARKUP, until
from webominer.web import uploads

PRICES = b"sku,title,price,currency\nA,Oak stool,25,EUR\nB,Elm stool,30,EUR\nC,Ash stool,35,EUR\n"


@pytest.fixture
def empty(sqlite_warehouse):
    with serving(sqlite_warehouse) as client:
        yield client


def send(client, name, content):
    return client.post("/api/upload", files={"files": (name, content)}).json()["upload"]


def store(client, upload, **options):
    task = client.post("/api/upload/store", json={"upload": upload, **options}).json()["task"]
    until(lambda: client.api("/task", id=task)["status"] != "running")
    return client.api("/task", id=task)


def test_weekly_files_are_one_shop_and_no_temporary_path_is_kept(empty):
    store(empty, send(empty, "acme-2025-03-01.csv", PRICES))
    state = store(empty, send(empty, "acme-2025-03-08.csv", PRICES.replace(b"25", b"22")))
    assert (state["status"], "1 repriced" in state["summary"]) == ("done", True)
    [drop] = empty.api("/changes", kind="drop")["changes"]
    assert (drop["shop"], drop["at"][:10], drop["price"]) == ("acme", "2025-03-08", "22.00")
    assert {row["source"] for row in empty.site.warehouse.pages()} == {"acme-2025-03-01.csv", "acme-2025-03-08.csv"}


def test_the_preview_says_what_would_be_gone_and_a_part_keeps_it(empty):
    store(empty, send(empty, "acme.csv", PRICES), at="2025-03-01")
    short = send(empty, "acme.csv", PRICES.rpartition(b"C,")[0])
    assert "1 of its 3 offers will be marked as gone" in empty.page("/preview", upload=short)
    store(empty, short, complete=False)
    assert empty.api("/search")["total"] == 3


def test_a_file_that_cannot_be_read_says_why_and_can_be_mended_by_its_columns(empty):
    upload = send(empty, "acme.csv", b"Kode;Ding;Hoeveel\nA;Oak stool;25\nB;Elm stool;30\n")
    assert ">Store<" not in empty.page("/preview", upload=upload)
    assert store(empty, upload)["status"] == "failed"
    assert store(empty, upload, column=["title=Ding", "price=Hoeveel"], currency="EUR")["status"] == "done"
    assert sorted(row["price"] for row in empty.api("/search")["offers"]) == ["25.00", "30.00"]


def test_a_files_name_and_cells_stay_text(empty):
    quoted = MARKUP.replace('"', '""')
    upload = send(empty, "../../<b onclick=x>.csv", f'title,price,"{quoted}"\n"{quoted}",5,1\n'.encode())
    assert empty.api("/preview", upload=upload)["files"] == ["<b onclick=x>.csv"]
    page = empty.page("/preview", upload=upload)
    assert "window.ran" in page and "<img src=x" not in page and "<b onclick" not in page


def test_only_the_last_uploads_are_kept_on_disk(empty):
    first = send(empty, "a.csv", PRICES)
    folder = Path(empty.site.uploads.get(first).folder.name)
    assert folder.stat().st_mode & 0o077 == 0
    for _ in range(uploads.MOST_WAITING):
        send(empty, "a.csv", PRICES)
    assert empty.get("/api/preview", params={"upload": first}).status_code == 404
    assert not folder.exists()


def test_uploads_have_limits_and_the_guards_of_every_post(reader):
    def status(path, size):
        connection = http.client.HTTPConnection(reader.url.removeprefix("http://"))
        connection.request("POST", path, headers={"Content-Length": str(size)})
        with connection.getresponse() as response:
            return response.status

    assert status("/upload", uploads.MOST_BYTES + 2**20) == status("/alerts/add", 2**21) == 413
    many = [("files", ("a.csv", b"1"))] * (uploads.MOST_FILES + 1)
    assert reader.post("/api/upload", files=many).status_code == 413
    assert reader.post("/upload", files=many[:1], headers={"Sec-Fetch-Site": "cross-site"}).status_code == 403
