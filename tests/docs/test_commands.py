"""Every command and flag is explained, and every example names only those that exist."""

import inspect
import re

import click
import pytest

from tests.interface.surface import every_command
from tests.support.docs import DOCS, ROOT, blocks, commands, table_rows, text_of

COMMANDS = every_command()
LEAVES = [name for name, command in COMMANDS.items() if not isinstance(command, click.Group)]


def flags_in(cell):
    return set(re.findall(r"`(-[-a-z]+)", cell))


def options_of(command):
    return [each for each in command.params if isinstance(each, click.Option)]


def parse(arguments):
    """Raises for a wrong command, flag, choice or number of arguments, without running or opening anything."""
    name = "webominer"
    while isinstance(COMMANDS[name], click.Group) and arguments and not arguments[0].startswith("-"):
        name, arguments = f"{name} {arguments[0]}", arguments[1:]
    command = COMMANDS[name]
    values, left_over, _ = command.make_parser(context := click.Context(command)).parse_args(list(arguments))
    assert not left_over, (name, arguments)
    for parameter in command.params:
        given = values.get(parameter.name)
        if isinstance(parameter.type, click.Choice) and isinstance(given, str):
            parameter.type.convert(given, parameter, context)
    return name


def test_the_reference_has_each_command_with_exactly_its_flags():
    rows = table_rows("commands.md")
    shared = {row[0]: flags_in(row[1]) for row in rows if len(row) == 2}
    documented = {
        "webominer " + re.match(r"\[`([a-z ]*[a-z])", command)[1]: flags_in(own).union(
            *(shared[group] for group in re.findall(r"\w+", groups))
        )
        for command, own, groups in (row for row in rows if len(row) == 3)
    }
    assert documented == {
        name: {flag for option in options_of(COMMANDS[name]) for flag in (*option.opts, *option.secondary_opts)}
        for name in LEAVES
    }


def test_the_reference_has_each_environment_variable():
    sources = (path.read_text(encoding="utf-8") for path in (ROOT / "src").rglob("*.py"))
    used = {name for source in sources for name in re.findall(r"WEBOMINER_[A-Z]+", source)}
    assert used == set(re.findall(r"^\| `(WEBOMINER_[A-Z]+)", text_of("commands.md"), re.MULTILINE))


@pytest.mark.parametrize("name", list(COMMANDS)[1:])
def test_the_help_explains_each_option_and_has_an_example(name):
    command = COMMANDS[name]
    assert [option.opts for option in options_of(command) if not option.help] == []
    _, *examples = re.split(r"^Examples?:$", inspect.cleandoc(command.help), flags=re.MULTILINE)
    shown = [parse(arguments) for text in examples for arguments, _ in commands(text)]
    assert any(each.startswith(name) for each in shown)


@pytest.mark.parametrize("page", ["../README.md", *sorted(path.name for path in DOCS.glob("*.md"))])
def test_the_manual_shows_only_commands_and_flags_that_exist(page):
    for block in blocks(page, "sh", "console", "bash", ""):
        for arguments, _ in commands(block):
            parse(arguments)


@pytest.mark.parametrize("wrong", ["crawl --no-such-flag", "oem no-such-command", "search --format pdf", "serve extra"])
def test_a_wrong_example_is_noticed(wrong):
    with pytest.raises((click.UsageError, KeyError, AssertionError)):
        parse(wrong.split())
