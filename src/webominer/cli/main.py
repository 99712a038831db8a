"""The `webominer` command. A command's module is imported only when that command runs."""

import os
import sys
from importlib import import_module

import click

from webominer import __version__
from webominer.errors import UsageError, WebominerError

SECTIONS = {
    "Start here": {
        "demo": "Run the whole job on bundled, invented shops.",
        "serve": "Open the warehouse in a browser.",
    },
    "Read pages": {
        "extract": "Print a page's products or other tuples.",
        "explain": "Show why a page was read as it was.",
        "nfa": "Print a tuple type's automaton.",
        "schema": "Show each shop's schema, and the integrated one.",
    },
    "Fill the warehouse": {
        "load": "Store saved pages, archives or a catalogue.",
        "crawl": "Store live shops' catalogues.",
        "refresh": "Look again at every crawled shop.",
        "audit": "Check a shop's cards against its product pages.",
        "mirror": "List, prune or extract again the fetched pages.",
        "shops": "List shops with their health; change or remove one.",
        "doubts": "List, accept or reject the prices that wait for confirmation.",
    },
    "Ask": {
        "search": "Find offers by words, attributes, price and place.",
        "compare": "Line up the same products across shops.",
        "history": "Show offers' prices over time.",
        "changes": "List new, gone, repriced and restocked offers.",
        "summary": "Roll prices up by category, brand, shop and period.",
        "categories": "Show or correct the category hierarchy.",
        "rates": "Show or set exchange rates.",
        "match": "Link offers across shops, or two catalogues.",
        "watch": "Save a search and be told when it comes true.",
        "sql": "Run a read-only SQL query.",
        "mcp": "Let an AI assistant ask the read-only questions.",
        "export": "Write CSV, JSON Lines, xlsx or Parquet.",
    },
    "Set prices": {
        "position": "Rank your offers among rivals, and suggest prices.",
        "levels": "Show your price index against each rival.",
        "sales": "Check advertised reductions against past prices.",
        "report": "Put the week on one page or into a workbook, and send it.",
    },
    "Mine": {
        "oem": "Extract, show and summarise OEM objects.",
        "mine": "Find frequent itemsets, rules, sequences and schemas.",
    },
}
COMMANDS = [name for section in SECTIONS.values() for name in section]


class WrongCall(click.ClickException):
    """Like click's UsageError, without the usage line above the message."""

    exit_code = 2


class LazyCommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"webominer.cli.{cmd_name}").command
        command.name = cmd_name
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, summaries in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(f"{name:10}", summary) for name, summary in summaries.items()])

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            # The reader, such as `head`, has seen enough.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(0)
        except (WebominerError, OSError) as error:
            from webominer.output.text import printable

            failure = WrongCall if isinstance(error, UsageError) else click.ClickException
            raise failure("\n".join(map(printable, str(error).splitlines()))) from error


@click.group(cls=LazyCommands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="webominer")
def main() -> None:
    """Find shops' products, keep their price history, and compare them.

    Try `webominer demo`. Each command's --help has an example.
    """
