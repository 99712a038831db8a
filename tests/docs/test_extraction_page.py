import re
import shutil
from pathlib import Path

import webominer
from tests.support.docs import ROOT, blocks, prose
from webominer.miner.corrections import FIELDS
from webominer.miner.words import languages


def test_the_examples(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("tests/regions").mkdir(parents=True)
    shutil.copy(ROOT / "tests/regions/example1.html", "tests/regions")
    exec("".join(blocks("extraction.md", "python")), {})
    first, *_, last = capsys.readouterr().out.splitlines()
    assert (first.rpartition(" ")[0], last) == ('Halden H17 17" LCD Monitor 129.99 USD', "False")


def test_the_corrections_example():
    card = '<li class="result"><i>Item {0}</i><b>Halden {0} inch monitor</b><p>£{0}0</p><p class="with-tax">£{0}9</p>'
    html = "".join(card.format(size) for size in (24, 27))
    found = webominer.extract(html, corrections=blocks("extraction.md", "toml")[0]).products
    assert [(each.title, each.price) for each in found] == [(f"Halden {n} inch monitor", 10 * n + 9) for n in (24, 27)]


def test_it_names_every_field_and_counts_the_languages():
    text = prose("extraction.md")
    assert set(re.findall(r"`(\w+)`", text.partition("The fields are")[2].partition(".")[0])) == set(FIELDS)
    assert f"{len(languages())} languages" in text
