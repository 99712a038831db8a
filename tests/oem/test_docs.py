"""The examples of docs/oem.md and docs/mining.md run, and print what the pages say."""

import re
import shlex

import pytest

from webominer import oem


@pytest.mark.parametrize("name", ["oem.md", "mining.md"])
def test_examples(name, examples, run, sqlite_db, tmp_path, monkeypatch):
    docs = examples.parents[1] / "docs"
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WEBOMINER_DB", str(sqlite_db))
    (tmp_path / "examples").symlink_to(examples.parent)
    blocks = re.findall(
        r"^```(console|python|spec)\n(.*?)^```", (docs / name).read_text("utf-8"), re.DOTALL | re.MULTILINE
    )
    assert {"console", "python"} <= {language for language, _ in blocks}
    for language, text in blocks:
        if language == "python":
            exec(text, {})
        elif language == "spec":
            oem.Specification(text)
        else:
            for example in text.split("$ webominer ")[1:]:
                command, *expected = example.splitlines()
                printed = (line.split() for line in run(*shlex.split(command)).output.splitlines())
                assert all(line.split() in printed for line in expected if line.strip(". ")), command
    if name == "oem.md":
        assert (tmp_path / "schema.svg").read_text("utf-8") == (docs / "images/schema.svg").read_text("utf-8")
