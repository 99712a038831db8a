import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from click.testing import CliRunner

from webominer.cli.main import main


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parents[2] / "examples" / "oem"


@pytest.fixture
def run():
    """Run a command, which must end with the given status and no traceback."""

    def invoke(*arguments, status=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return invoke


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        if status := self.server.answer(self.path):
            self.send_error(status)
        else:
            super().do_GET()

    def log_message(self, *_):
        pass


@pytest.fixture
def serve():
    """Serve a folder on loopback. `server.answer(path)` may give a status in place of the file."""

    @contextmanager
    def serving(folder):
        with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
            server.requests, server.answer = [], lambda path: None
            server.url = f"http://127.0.0.1:{server.server_port}/"
            threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
            try:
                yield server
            finally:
                server.shutdown()

    return serving
