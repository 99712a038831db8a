import http.client
import re
import signal
import socket
import subprocess
import sys

import pytest
import requests
from click.testing import CliRunner

from tests.support.web import serving
from webominer import UsageError, limits
from webominer.cli.main import main
from webominer.web.guards import Access

TOKEN = "correct-horse-battery"


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8000", 200),
        ("LOCALHOST", 200),
        ("[::1]:8000", 200),
        ("rebound.example", 400),
        ("localhost.rebound.example", 400),
        ("127.0.0.1.rebound.example", 400),
        ("rebound.example@localhost", 400),
        ("localhost/x", 400),
        ("localhost:port", 400),
        ("192.0.2.1", 400),
    ],
)
def test_a_foreign_host_header_is_refused(reader, host, status):
    assert reader.get("/api/shops", headers={"Host": host}).status_code == status


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_a_cross_site_post_changes_nothing(reader, headers):
    assert reader.post("/shops/remove", data={"name": "north"}, headers=headers).status_code == 403
    assert reader.post("/api/shops/remove", json={"name": "north"}, headers=headers).status_code == 403
    assert reader.api("/shop", name="north")["shop"]["offers"] == 2


def test_other_sites_may_link_but_not_embed(reader):
    def status(site, destination):
        return reader.get("/sql", headers={"Sec-Fetch-Site": site, "Sec-Fetch-Dest": destination}).status_code

    assert status("cross-site", "document") == status("same-origin", "empty") == 200
    assert status("cross-site", "iframe") == status("cross-site", "empty") == status("same-origin", "image") == 403


@pytest.mark.parametrize("back", ["//other.example", "/\\other.example", "https://other.example", "/\t/other.example"])
def test_a_form_never_sends_its_user_to_another_site(reader, back):
    response = reader.post("/alerts/check", data={"back": back}, headers={"Origin": reader.url}, allow_redirects=False)
    assert response.headers["location"].startswith("/alerts?")


def test_an_oversized_upload_is_refused_unread(reader):
    connection = http.client.HTTPConnection(reader.url.removeprefix("http://"))
    connection.request("POST", "/inspector/upload", headers={"Content-Length": str(limits.PAGE_BYTES + limits.MB)})
    assert connection.getresponse().status == 413
    connection.close()


def test_a_stored_page_is_sandboxed_even_when_opened_alone(reader):
    [page] = reader.api("/inspector", shop="lamps.example")["pages"]
    policy = reader.get("/inspect/outline", params={"page_id": page["page_id"]}).headers["content-security-policy"]
    assert policy.startswith("sandbox; default-src 'none';") and "script" not in policy


def test_the_token(sqlite_warehouse):
    with serving(sqlite_warehouse, TOKEN, ["prices.example"]) as client:
        for path in ("/", "/api/shops", "/api/openapi.json", "/inspect/outline?page_id=1", "/api/search/download"):
            assert client.get(path).status_code == 401
        assert client.get("/api/shops", headers={"Authorization": "Bearer wrong"}).status_code == 401
        bearer = {"Authorization": f"Bearer {TOKEN}", "Host": "prices.example"}
        assert client.get("/api/shops", headers=bearer).status_code == 200
        assert 'value="/search?q=lamp"' in client.get("/search?q=lamp").text
        assert client.post("/sign-in", data={"token": "wröng"}).status_code == 401
        signed_in = client.post("/sign-in", data={"token": TOKEN, "back": "/search?q=lamp"})
        assert (signed_in.status_code, signed_in.url) == (200, f"{client.url}/search?q=lamp")
        cookie = signed_in.history[0].headers["set-cookie"]
        assert "HttpOnly" in cookie and TOKEN not in cookie
        assert "Sign out" in signed_in.text
        assert client.post("/sign-out").status_code == client.get("/api/shops").status_code == 401


@pytest.mark.parametrize(("arguments", "variable"), [(["--token", ""], None), (["--token", " " * 12], None), ([], "")])
def test_an_empty_token_is_refused(sqlite_db, arguments, variable):
    serve = ["serve", "--db", sqlite_db, "--port", "0", *arguments]
    refused = CliRunner().invoke(main, serve, env={"WEBOMINER_TOKEN": variable})
    assert refused.exit_code == 2 and "the token is empty" in refused.output


@pytest.mark.parametrize(
    ("host", "names", "token"),
    [("0.0.0.0", [], None), ("", [], ""), ("::", [], None), ("localhost", ["a.example"], None), ("::1", [], "short")],
)
def test_any_other_address_needs_a_good_token(host, names, token):
    with pytest.raises(UsageError, match="token"):
        Access.of(host, names, token)


def test_a_public_server_still_refuses_foreign_names():
    access = Access.of("0.0.0.0", [], TOKEN)
    assert access.knows("192.0.2.1:8000") and not access.knows("rebound.example:8000")


def test_the_command_refuses_before_it_serves(sqlite_db):
    def serve(*arguments):
        return CliRunner().invoke(main, ["serve", "--db", sqlite_db, *arguments], env={"WEBOMINER_TOKEN": None})

    assert serve("--port", "0", "--allow-host", "prices.example").exit_code == 2
    assert serve("--port", "0", "--every", "often").exit_code == 2
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refused = serve("--port", str(taken.getsockname()[1]))
    assert refused.exit_code == 1 and "--port" in refused.output


def test_the_command_serves_until_ctrl_c(sqlite_db):
    command = [sys.executable, "-m", "webominer", "serve", "--db", sqlite_db, "--port", "0", "--every", "6h"]
    default_interrupt = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **default_interrupt) as server:
        try:
            url = re.search(r"http://127.0.0.1:\d+/", server.stderr.readline())[0]
            with requests.Session() as session:
                session.trust_env = False
                assert session.get(f"{url}api/shops", timeout=120).json()["every"] == "6h"
            server.send_signal(signal.SIGINT)
            assert (server.wait(120), server.stderr.read()) == (0, "")
        finally:
            server.kill()
