"""A demo shop on a loopback port."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import lru_cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import BaseServer, TCPServer
from typing import TypeVar

from webominer.demo.market import MONTHS
from webominer.demo.pictures import bundled
from webominer.demo.shops import Shop
from webominer.demo.site import Site

_TYPES = {"svg": "image/svg+xml", "xml": "application/xml", "txt": "text/plain"}


@lru_cache(maxsize=8)
def _pages(shop: Shop, month: int, origin: str) -> dict[str, bytes]:
    return Site(shop, month, origin).pages()


Server = TypeVar("Server", bound=BaseServer)


class ShopServer(ThreadingHTTPServer):
    def __init__(self, shop: Shop, month: int) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.shop = shop
        self.month = month
        self.origin = f"http://127.0.0.1:{self.server_address[1]}"
        self.url = f"{self.origin}/"

    def server_bind(self) -> None:
        TCPServer.server_bind(self)  # HTTPServer's own asks DNS for this machine's name


class _Handler(BaseHTTPRequestHandler):
    server: ShopServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        server = self.server
        body = bundled(self.path) or _pages(server.shop, server.month, server.origin).get(self.path)
        self.send_response(200 if body else 404)
        body = body or b"<!doctype html><title>Not found</title><h1>Not found</h1>"
        self.send_header("Content-Type", _TYPES.get(self.path.rpartition(".")[2], "text/html") + "; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        pass


def serve(shop: Shop, month: int = MONTHS) -> AbstractContextManager[ShopServer]:
    """Serve the shop at `server.url`. Setting `server.month` changes what it holds."""
    return running(ShopServer(shop, month))


@contextmanager
def running(server: Server) -> Iterator[Server]:
    with server:
        thread = threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True)
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()
