import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from tests.alerts.looks import look
from tests.support.web import product
from webominer import Warehouse


@contextmanager
def hook(status=204, location="", delay=0):
    """A webhook's origin, and the requests that it gets."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            requests.append((self.path, self.headers, json.loads(self.rfile.read(int(self.headers["Content-Length"])))))
            time.sleep(delay)
            self.send_response(status)
            self.send_header("Location", location)
            self.end_headers()

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", requests
        finally:
            server.shutdown()


def test_a_pasted_address_gets_the_events_as_fields_once_though_it_is_slow(sqlite_warehouse, monkeypatch):
    monkeypatch.setattr("apprise.URLBase.socket_read_timeout", 0.05)  # how long Apprise itself would wait
    look(sqlite_warehouse, "north", 0, product("Lamp", "50", sku="L-1", url="https://north.example/lamp"))
    with hook(delay=0.2) as (origin, requests):
        sqlite_warehouse.watch(down=10, notify=f"{origin}/a%2Fb?sig=x%2By&format=1")
        look(sqlite_warehouse, "north", 1, product("Lamp", "39.90", sku="L-1", url="https://north.example/lamp"))
        assert [sqlite_warehouse.check_alerts().sent for _ in range(2)] == [1, 0]
    [(path, _, body)] = requests
    assert path == "/a%2Fb?sig=x%2By&format=1" and "down 20.2%" in body["message"]
    expected = {"id": 1, "sku": "L-1", "shop": "north", "price": "39.90", "previous_price": "50.00"}
    assert body["events"][0].items() >= (expected | {"url": "https://north.example/lamp"}).items()
    assert sqlite_warehouse.watches()[0]["notify"] == [origin]


@pytest.mark.parametrize("scheme", ["json", "http"])
def test_a_key_never_follows_a_redirect(sqlite_warehouse, scheme):
    look(sqlite_warehouse, "north", 0, product("Lamp", "50"))
    with hook() as (other, leaked), hook(307, other) as (origin, requests):
        sqlite_warehouse.watch(under=99, notify=f"{origin.replace('http', scheme)}/hook?+X-Key=sesame&redirect=yes")
        (error,) = sqlite_warehouse.check_alerts().errors
    assert (len(requests), leaked, "redirect (307)" in error) == (1, [], True)


def test_an_address_is_kept_outside_the_warehouse_and_goes_with_its_watch(sqlite_db, secrets):
    with Warehouse(sqlite_db) as warehouse, hook() as (origin, requests):
        id = warehouse.watch(under=99, notify=origin.replace("//", "//me:sesame@") + "/hook")
        assert warehouse.send_test_alert(id).sent == 1
        assert requests[0][1]["Authorization"] == "Basic bWU6c2VzYW1l"
        assert not any(b"sesame" in file.read_bytes() for file in Path(sqlite_db).parent.glob("*.db*"))
        warehouse.edit_watch(id, notify=f"{origin}/other")
        assert [file.read_text() for file in secrets.iterdir()] == [f"{origin}/other"]
        warehouse.unwatch(id)
        assert list(secrets.iterdir()) == []
