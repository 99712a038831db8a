from pathlib import Path

import pytest
from click.testing import CliRunner

from webominer.cli.main import main

ROOT = Path(__file__).parents[2]


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a command in a folder that holds monitors.html, library.html and article.toml."""
    (tmp_path / "monitors.html").write_bytes((ROOT / "tests" / "regions" / "example1.html").read_bytes())
    for example in (ROOT / "examples" / "patterns").iterdir():
        (tmp_path / example.name).write_bytes(example.read_bytes())
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("WEBOMINER_DB", raising=False)

    def run(*arguments, stdin=None, code=0):
        result = CliRunner().invoke(main, arguments, input=stdin, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    return run
