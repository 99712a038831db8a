import shlex

import pytest
from click.testing import CliRunner

from webominer.cli.main import main


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a command line in an empty folder, and checks its exit code."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("WEBOMINER_DB", raising=False)

    def run(line, code=0, input=None):
        result = CliRunner().invoke(main, shlex.split(line), input=input, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    return run
