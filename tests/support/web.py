"""The web interface on a loopback port, and a receiver for alerts."""

import json
import socket
import threading
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, HTTPServer
from socketserver import TCPServer

import requests
import uvicorn

from webominer import Product
from webominer.demo.server import running
from webominer.web.app import create_app
from webominer.web.guards import Access

START = datetime(2025, 3, 1, 12, tzinfo=UTC)


class Client(requests.Session):
    def __init__(self, url, site):
        super().__init__()
        self.url, self.site, self.trust_env = url, site, False

    def request(self, method, url, **options):
        return super().request(method, self.url + url, **{**options, "timeout": 120})

    def api(self, path, **parameters):
        response = self.get(f"/api{path}", params=parameters)
        assert response.status_code == 200, response.text
        return response.json()

    def page(self, path, **parameters):
        """The page once its slow parts are ready, which asking the API for them ensures."""
        for _ in range(200):
            response = self.get(path, params=parameters)
            assert response.status_code == 200, response.text
            if "data-live" not in response.text:
                return response.text
            self.api(path, **parameters)
        raise AssertionError(f"{path} never finished")


@contextmanager
def serving(warehouse, token=None, allowed_hosts=(), every=None):
    app = create_app(warehouse, Access.of("127.0.0.1", allowed_hosts, token), every)
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            with Client(url, app.state.site) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


def product(title, price, sku=None, currency="USD", **fields):
    amounts = {name: Decimal(fields.pop(name)) for name in ("old_price", "shipping") if name in fields}
    price = None if price is None else Decimal(price)
    return Product(title=title, price=price, currency=currency, sku=sku or title, confidence=1.0, **amounts, **fields)


def look(warehouse, shop, day, *products):
    """Store one complete look at a shop, `day` days after START."""
    warehouse.load_products(products, shop=shop, at=START + timedelta(days=day))


class Receiver(HTTPServer):
    """A webhook. It answers with `status`, and keeps what it accepted."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Hook)
        self.status, self.messages, self.refused = 200, [], 0
        self.address = f"json://127.0.0.1:{self.server_address[1]}/hook?rto=120"

    def server_bind(self):
        TCPServer.server_bind(self)


class _Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.server.status == 200:
            self.server.messages.append(message)
        else:
            self.server.refused += 1
        self.send_response(self.server.status)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *_):
        pass


def receiving():
    return running(Receiver())
