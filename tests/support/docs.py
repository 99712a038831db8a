"""The examples in the manual and in help texts."""

import re
import shlex
from pathlib import Path

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"

_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def text_of(page):
    return (DOCS / page).read_text(encoding="utf-8")


def fenced(page):
    """Each code block, as its language and its text."""
    return _BLOCK.findall(text_of(page))


def blocks(page, *languages):
    return [text for language, text in fenced(page) if language in languages]


def prose(page):
    return _BLOCK.sub("", text_of(page))


def commands(text):
    """The arguments of each `webominer` command in shell text, with the lines shown as its output."""
    found, lines = [], iter(text.replace("\\\n", " ").splitlines())
    for line in lines:
        if not re.match(r"\s*(\$ )?(\S*/)?webominer ", line):
            if found and not line.startswith("$ "):
                found[-1][1].append(line)
            continue
        while True:
            try:
                words = shlex.split(line.removeprefix("$ "), comments=True)
                break
            except ValueError:  # a quotation goes on in the next line
                line += f"\n{next(lines)}"
        for part in " ".join(map(shlex.quote, words)).split(" '&&' "):
            found.append((shlex.split(re.split(r" '[|>]' ", part)[0])[1:], []))
    return found


def missing_lines(shown, printed):
    """The shown lines that were not printed in that order. Spacing does not count, and `...` skips lines."""
    remaining = (line.split() for line in printed.splitlines())
    return [line for line in shown if line.strip(". ") and line.split() not in remaining]


def table_rows(page):
    """The cells of each row of each table, without the headings."""
    tables = re.findall(r"^\|[-| :]+\|\n((?:\|.*\n)+)", prose(page), re.MULTILINE)
    rows = (line for table in tables for line in table.splitlines())
    return [[cell.strip() for cell in re.split(r"(?<!\\)\|", row)[1:-1]] for row in rows]
