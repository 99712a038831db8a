"""docs/python-api.md lists exactly what is recorded as public."""

import re

from tests.interface.recording import recorded
from tests.support.docs import DOCS, blocks, table_rows, text_of

NAMES = [key.removeprefix("webominer.") for key in recorded("python") if key.startswith("webominer") and ">" not in key]


def test_each_public_name_is_on_the_page():
    text = text_of("python-api.md")
    rows = {
        re.sub(r"\(.*|[`\[\]]|webominer\.", "", first): " ".join(rest) for first, *rest in table_rows("python-api.md")
    }
    missing = []
    for name in NAMES:
        owner, _, member = name.rpartition(".")
        if not re.search(rf"`{member}[`(]", rows.get(owner, text)) and name not in rows:
            missing.append(name)
    assert missing == []


def test_the_tables_promise_nothing_more():
    known = {name.rpartition(".")[2] for name in NAMES} | {"fields", "columns", "truncated"}
    listed = [cell for _, cell in table_rows("python-api.md") if cell.count("`") > 6]
    assert {name for cell in listed for name in re.findall(r"`([a-z_]+)`", cell)} - known <= {
        "patterns",
        "minimums",
        "corrections",
    }


def test_the_manuals_examples_import_only_public_names():
    for page in ["../README.md", *(path.name for path in DOCS.glob("*.md"))]:
        for module, names in re.findall(r"^from webominer\.?(\S*) import (.*)", "".join(blocks(page, "python")), re.M):
            for name in names.split(", "):
                imported = f"{module}.{name}".lstrip(".")
                assert any(f"{each}.".startswith(f"{imported}.") for each in NAMES), (page, imported)
