"""The demo, which is run once for all tests and all their processes."""

import json
import os
import socket
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from filelock import FileLock

from webominer.cli.main import main


@pytest.fixture(scope="session")
def demo_run(tmp_path_factory):
    """What `webominer demo` `printed`, the hosts that it `reached`, and its `db`, which a test must copy to use."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "demo-run"
    with FileLock(folder.with_suffix(".lock")):
        if not (result := folder.with_suffix(".json")).exists():
            folder.mkdir(exist_ok=True)
            result.write_text(json.dumps(_run_in(folder)))
    return SimpleNamespace(db=folder / "webominer-demo.db", **json.loads(result.read_text()))


def _run_in(folder):
    connect, reached = socket.socket.connect, set()

    def recorded(self, address):
        reached.add(address[0])
        return connect(self, address)

    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setenv("WEBOMINER_DB", str(folder / "mine.db"))
        patch.setenv("COLUMNS", "80")
        patch.setattr(socket.socket, "connect", recorded)
        result = CliRunner().invoke(main, ["demo"], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return {"printed": result.stdout, "reached": sorted(reached)}
