"""The examples of docs/tuples.md."""

import re
import shlex
import shutil
from pathlib import Path

from webominer.miner.custom import read_patterns

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "tuples.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


def test_every_example_runs(run, sqlite_db, monkeypatch):
    monkeypatch.setenv("WEBOMINER_DB", sqlite_db)
    shutil.copytree(ROOT / "examples" / "patterns", "examples/patterns")
    Path("tests/regions").mkdir(parents=True)
    shutil.copy("monitors.html", "tests/regions/example1.html")
    commands = re.split(r"^webominer ", "".join(blocks("sh")), flags=re.MULTILINE)[1:]
    printed = {command: run(*shlex.split(command)).stdout for command in commands}
    assert len(printed) > 15
    assert "Automata for untidy records" in next(text for command, text in printed.items() if "SELECT" in command)
    exec(*blocks("python"), {})
    assert read_patterns(*blocks("toml")).automaton.accepts(["year", "title", "author"])
