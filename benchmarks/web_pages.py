"""How long each page takes on a large warehouse: python benchmarks/web_pages.py WAREHOUSE

WAREHOUSE is built by benchmarks/synthetic.py if it is missing. The server forgets what it has kept before each timed
request, so no figure rests on an earlier visit. A page whose work goes on in the background is timed twice: to its
first answer, and until its result is ready. The CPU time is that of the server and the client together.
"""

import http.client
import socket
import sys
import threading
import time
from pathlib import Path
from statistics import median
from urllib.parse import urlencode

import uvicorn

from webominer import Warehouse
from webominer.web.app import create_app
from webominer.web.guards import Access

LIMIT = 0.3
RUNS = 5
IN_THE_BACKGROUND = ("/levels", "/patterns", "/position", "/rivals", "/sales", "/report", "/compare?since")


def addresses(warehouse):
    offer = warehouse.search(limit=1, offset=warehouse.search(limit=1).total // 2)[0]
    word, brand, shop = offer["title"].split()[-1], offer["brand"], offer["shop"]
    views = [
        ("/", {}),
        ("/search", {}),
        ("/search", {"sort": "price", "page": 100}),
        ("/search", {"q": word}),
        ("/search", {"q": word, "brand": brand, "max_price": 200, "in_stock": "true"}),
        ("/search", {"shop": shop, "sort": "discount"}),
        ("/product", {"id": offer["offer_id"]}),
        ("/compare", {}),
        ("/compare", {"q": word}),
        ("/changes", {}),
        ("/changes", {"kind": "drop", "shop": shop}),
        ("/matches", {}),
        ("/shops", {}),
        ("/shop", {"name": shop}),
        ("/alerts", {}),
        ("/inspector", {}),
        ("/sql", {"query": "SELECT * FROM product LIMIT 100"}),
        ("/reference", {}),
        *((path, {}) for path in ("/start", "/upload", "/settings", "/audit", "/decisions", "/sales", "/report")),
        ("/position", {"shop": shop}),
        ("/rivals", {"shop": shop}),
        ("/compare", {"since": "1y"}),
        ("/levels", {}),
        ("/patterns", {}),
        ("/patterns", {"kind": "leaders"}),
        ("/patterns", {"kind": "schemas"}),
    ]
    return [f"{path}?{urlencode(parameters)}".rstrip("?") for path, parameters in views]


def timed(port, address):
    """Seconds, CPU seconds, and whether the page was complete."""
    connection = http.client.HTTPConnection("127.0.0.1", port)
    began, cpu = time.perf_counter(), time.process_time()
    connection.request("GET", address)
    response = connection.getresponse()
    body = response.read()
    connection.close()
    assert response.status == 200, (address, response.status)
    return time.perf_counter() - began, time.process_time() - cpu, b"data-live" not in body


def measure(port, answers, address):
    if address.startswith(IN_THE_BACKGROUND):
        began = time.process_time()
        seconds, cpu, _ = timed(port, address)
        timed(port, f"/api{address}")  # the API waits for the result
        ready = time.process_time() - began
        return seconds, cpu, f"ready after {ready:.1f} s of CPU, then {timed(port, address)[1]:.3f} s a visit"
    runs = []
    for _ in range(1 + RUNS):  # the first imports modules and compiles templates
        answers._kept.clear()
        runs.append(timed(port, address))
    note = "" if all(is_complete for _, _, is_complete in runs[1:]) else "a part of it follows"
    return median(run[0] for run in runs[1:]), median(run[1] for run in runs[1:]), note


def main(db, *only):
    if "://" not in db and not Path(db).exists():
        from synthetic import build

        build(db)
    with Warehouse(db) as warehouse, socket.create_server(("127.0.0.1", 0)) as listener:
        warehouse.match()
        print(f"{warehouse.search(limit=1).total:,} offers\n{'seconds':>8} {'CPU':>6}  page")
        app = create_app(warehouse, Access.of("127.0.0.1", (), None))
        server = uvicorn.Server(uvicorn.Config(app, log_level="warning", ws="none"))
        threading.Thread(target=server.run, args=([listener],), daemon=True).start()
        slowest = 0.0
        for address in addresses(warehouse):
            if not only or address.partition("?")[0] in only:
                seconds, cpu, note = measure(listener.getsockname()[1], app.state.site.answers, address)
                print(f"{seconds:8.3f} {cpu:6.3f}  {address}  {note}", flush=True)
                slowest = max(slowest, seconds)
    return 0 if slowest < LIMIT else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
