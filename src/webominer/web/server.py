"""Run the web interface until Ctrl-C."""

import os
import socket
import sys
import webbrowser
from collections.abc import Iterable
from contextlib import suppress

import uvicorn

from webominer.api.warehouse import Warehouse
from webominer.errors import WebominerError
from webominer.web.app import create_app
from webominer.web.guards import Access
from webominer.web.jobs import in_background


def serve(
    db: str | os.PathLike[str],
    *,
    host: str = "127.0.0.1",
    port: int = 8000,
    token: str | None = None,
    allowed_hosts: Iterable[str] = (),
    every: str | None = None,
    open_browser: bool = False,
) -> None:
    """Serve a warehouse until Ctrl-C. Port 0 picks a free one; `every`, such as "6h", refreshes the crawled shops.

    A `host` or one of `allowed_hosts` that is not loopback needs a `token`.
    """
    access = Access.of(host, allowed_hosts, token)
    is_new = "://" not in os.fspath(db) and not os.path.exists(os.path.expanduser(db))
    with _listening(host, port) as listener, Warehouse(db) as warehouse:
        app = create_app(warehouse, access, every)
        url = _url(host, listener.getsockname()[1])
        if is_new:
            print(f"There was no warehouse at {os.fspath(db)}, so this one is new and empty.", file=sys.stderr)
        print(f"WebOMiner is at {url} (Ctrl-C stops it)", file=sys.stderr, flush=True)
        if open_browser:
            in_background(lambda: webbrowser.open(url))
        config = uvicorn.Config(app, log_level="warning", server_header=False, ws="none", timeout_graceful_shutdown=5)
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _listening(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise WebominerError(f"cannot listen on {host}, port {port}: {cause}. Try another --port or --host") from error


def _url(host: str, port: int) -> str:
    name = socket.gethostname() if host in ("", "0.0.0.0", "::") else host
    return f"http://[{name}]:{port}/" if ":" in name else f"http://{name}:{port}/"
