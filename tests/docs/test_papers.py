"""docs/papers.md leads to code and tests that exist."""

import re

from tests.support.docs import ROOT, table_rows


def has_test(name):
    file, _, function = name.partition("::")
    path = ROOT / "tests" / file
    return path.is_file() and f"\ndef {function}(" in path.read_text(encoding="utf-8")


def test_each_item_names_code_and_tests_that_exist():
    rows = table_rows("papers.md")
    assert len(rows) > 40
    missing = []
    for item, *cells in rows:
        code, tests = (re.findall("`(.*?)`", cell) for cell in cells)
        assert code and tests, item
        missing += [path for path in code if not (ROOT / "src" / "webominer" / path).exists()]
        missing += [name for name in tests if not has_test(name)]
    assert missing == []
