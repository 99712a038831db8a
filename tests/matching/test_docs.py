import re
import shlex
from pathlib import Path

from click.testing import CliRunner

from webominer.cli.main import main

PAGE = (Path(__file__).parents[2] / "docs" / "matching.md").read_text(encoding="utf-8")


def test_the_examples_do_what_the_page_says(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("WEBOMINER_DB", raising=False)
    for name, content in re.findall(r"`(\w+\.csv)`:\n\n```csv\n(.*?)```", PAGE, re.DOTALL):
        Path(name).write_text(content)
    results = [
        CliRunner().invoke(main, shlex.split(line)) for line in re.findall(r"^webominer (.*)", PAGE, re.MULTILINE)
    ]
    assert [result.exit_code for result in results] == [0, 0, 0]
    assert [line[:5] for line in Path("pairs.csv").read_text().splitlines()[1:]] == ["m1,r2"]
    assert re.search(r"m1 .* theirs +279\.90? +20\.1", results[-1].stdout)
    exec(re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1], names := {})
    assert [(pair["left_id"], pair["right_id"]) for pair in names["pairs"]] == [("m1", "r2")]
