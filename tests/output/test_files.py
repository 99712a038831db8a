"""Every command writes a file whole or not at all, and never over a warehouse or a source."""

import os
import shutil
import stat
import subprocess
import sys
import threading
from pathlib import Path

import click
import pytest

from tests.support.docs import ROOT
from webominer import UsageError, Warehouse
from webominer.cli.main import COMMANDS, main
from webominer.cli.options import OUTPUT_FILE
from webominer.output.writers import write_rows

CATALOGUE = "sku,title,price,currency\nk1,Veltra kettle,19.90,EUR\n"


@pytest.fixture
def folder(run, sqlite_db, tmp_path):
    shutil.copy(sqlite_db, "webominer.db")
    shutil.copy(sqlite_db, "other.db")
    for name in ("pages/a.html", "pages/b.html"):
        Path(name).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / "tests" / "regions" / "example1.html", name)
    Path("records").mkdir()
    Path("records/a.json").write_text('[{"tag": ["a", "b"]}]')
    Path("prices.csv").write_text(CATALOGUE)
    Path("link.txt").symlink_to("other.db")
    return tmp_path


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and "webominer.db" not in path.name}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("explain pages/a.html --html other.db", "is a database"),
        ("mine schemas records --draw other.db", "is a database"),
        ("nfa -o link.txt", "is a database"),
        ("export --format csv other.db", "is a database"),
        ("search -o webominer.db-wal", "is a database"),
        ("extract pages -o pages/b.html", "overwrite the source"),
        ("extract 'pages/*.html' --format csv -o pages/b.html", "overwrite the source"),
        ("extract pages/a.html pages/b.html --save-cleaned pages/b.html", "overwrite the source"),
        ("mine schemas records -o records/a.json", "overwrite the source"),
        ("mine schemas records/a.json --draw records/a.json", "overwrite the source"),
        ("oem guide records -o records/a.json", "overwrite the source"),
        ("match prices.csv prices.csv -o ./prices.csv", "overwrite the source"),
        ("sql 'SELECT 1' -o t.xls", "cannot tell the format"),
        ("sql 'SELECT 1' --format table -o t.csv", "a spreadsheet would open"),
        ("oem show records -o t.xls", "a spreadsheet would open"),
        ("search -o missing/t.csv", "folder is missing"),
        ("search --format xlsx", "needs a file"),
    ],
)
def test_a_refused_output_changes_nothing(folder, run, line, cause):
    before = contents(folder)
    assert cause in run(line, code=2).stderr
    assert contents(folder) == before


def test_a_file_that_the_warehouse_was_loaded_from_is_kept(folder, run, monkeypatch):
    run("load prices.csv")
    for line in ("export prices.csv", f"search -o {folder}/prices.csv", "extract pages -o prices.csv"):
        assert "was loaded from" in run(line, code=2).stderr
    monkeypatch.chdir("pages")
    with Warehouse(folder / "webominer.db") as warehouse, pytest.raises(UsageError, match="was loaded from"):
        warehouse.export("../prices.csv")
    assert (folder / "prices.csv").read_text() == CATALOGUE


def test_an_earlier_result_is_replaced_even_in_the_source_folder(folder, run):
    for line in ("extract pages -o pages/found.csv", "export offers.csv", "search kettle -o kettle") * 2:
        run(line)
    assert len(Path("pages/found.csv").read_text().splitlines()) > 2


def test_a_failed_command_leaves_the_old_file(folder, run):
    Path("r.csv").write_text("old")
    before = contents(folder)
    run("extract missing.html -o r.csv", code=1)
    run("sql 'SELECT nothing' -o r.csv", code=1)
    assert contents(folder) == before


@pytest.mark.parametrize("format", ["csv", "json", "xlsx", "parquet"])
def test_an_interrupted_write_leaves_the_old_file(tmp_path, format):
    def rows():
        yield from [{"price": 1}] * 1500
        raise KeyboardInterrupt

    (path := tmp_path / "rows").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_rows(rows(), format, path)
    assert contents(tmp_path) == {path: b"old"}


def test_a_link_and_the_mode_are_kept(folder, run):
    Path("real.csv").write_text("old")
    Path("real.csv").chmod(0o640)
    Path("link.csv").symlink_to("real.csv")
    run("sql 'SELECT 1 AS one' -o link.csv")
    assert Path("link.csv").is_symlink()
    assert (Path("real.csv").read_text(), stat.S_IMODE(os.stat("real.csv").st_mode)) == ("one\n1\n", 0o640)


def test_a_pipe_and_standard_output_are_written_in_place(folder, run):
    os.mkfifo("pipe")
    heard = []
    reader = threading.Thread(target=lambda: heard.append(Path("pipe").read_text()), daemon=True)
    reader.start()
    run("sql 'SELECT 1 AS one' --format csv -o pipe")
    reader.join(10)
    assert heard == ["one\n1\n"]
    Path("log").write_text("before\n")
    with open("log", "a") as log:
        line = ["oem", "show", "records", "--format", "jsonl", "-o", "/dev/stdout"]
        subprocess.run([sys.executable, "-m", "webominer", *line], stdout=log, check=True)
    assert Path("log").read_text() == 'before\n{"tag": ["a", "b"]}\n'


def test_every_output_option_is_the_checked_one():
    context = click.Context(main)
    commands = [main.get_command(context, name) for name in COMMANDS]
    commands += [inner for command in commands for inner in getattr(command, "commands", {}).values()]
    options = [it for command in commands for it in command.params if {"-o", "--html", "--draw"} & set(it.opts)]
    assert len(options) > 20
    assert {option.type for option in options} == {OUTPUT_FILE}
