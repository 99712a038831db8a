"""The examples of docs/tuples.md."""

import shutil
from pathlib import Path

from tests.support.docs import ROOT, blocks, commands
from webominer.miner.custom import read_patterns


def test_every_example_runs(run, sqlite_db, monkeypatch):
    monkeypatch.setenv("WEBOMINER_DB", sqlite_db)
    shutil.copytree(ROOT / "examples" / "patterns", "examples/patterns")
    Path("tests/regions").mkdir(parents=True)
    shutil.copy("monitors.html", "tests/regions/example1.html")
    printed = {" ".join(each): run(*each).stdout for each, _ in commands("".join(blocks("tuples.md", "sh")))}
    assert len(printed) > 15
    assert "Automata for untidy records" in next(text for command, text in printed.items() if "SELECT" in command)
    exec(*blocks("tuples.md", "python"), {})
    assert read_patterns(*blocks("tuples.md", "toml")).automaton.accepts(["year", "title", "author"])
