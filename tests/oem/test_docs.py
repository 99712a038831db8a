"""The examples of docs/oem.md and docs/mining.md run, and print what the pages say."""

import pytest

from tests.support.docs import DOCS, commands, fenced, missing_lines
from webominer import oem


@pytest.mark.parametrize("name", ["oem.md", "mining.md"])
def test_examples(name, examples, run, sqlite_db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WEBOMINER_DB", str(sqlite_db))
    (tmp_path / "examples").symlink_to(examples.parent)
    blocks = fenced(name)
    assert {"console", "python"} <= {language for language, _ in blocks}
    for language, text in blocks:
        if language == "python":
            exec(text, {})
        elif language == "spec":
            oem.Specification(text)
        elif language == "console":
            for arguments, shown in commands(text):
                assert not missing_lines(shown, run(*arguments).output), arguments
    if name == "oem.md":
        assert (tmp_path / "schema.svg").read_text("utf-8") == (DOCS / "images/schema.svg").read_text("utf-8")
