"""`webominer nfa`: a tuple type's automaton."""

from functools import partial
from pathlib import Path

import click

from webominer.cli.options import db_option, output_option
from webominer.cli.output import write_text
from webominer.cli.reading_options import patterns_option, tuple_type


@click.command()
@click.argument("wanted", metavar="[TYPE]", required=False)
@click.option("--format", type=click.Choice(["text", "dot", "toml"]), help="toml is the pattern table. [default: text]")
@click.option("--rows", metavar="NAME", multiple=True, help="Only the rows of this name, such as paper. Repeatable.")
@click.option("--no-skips", is_flag=True, help="Leave the skip edges out.")
@click.option("--without", metavar="ROLE", multiple=True, help="Remove this role's edges. Repeatable.")
@click.option("--shop", help="The product automaton as this shop's pages have refined it.")
@patterns_option
@db_option
@output_option
def command(
    wanted: str | None,
    format: str | None,
    rows: tuple[str, ...],
    no_skips: bool,
    without: tuple[str, ...],
    shop: str | None,
    patterns: tuple[Path, ...],
    db: str,
    output: Path | None,
) -> None:
    """Print a tuple type's automaton.

    TYPE is product (the default), list, form, text, noise, singleton, structure, or one that --patterns adds.

    \b
    Examples:
      webominer nfa product --rows paper --no-skips
      webominer nfa list --format dot | dot -Tsvg -o list.svg
      webominer nfa --shop shop.example --rows learned
    """
    from webominer import Warehouse, load_patterns, nfa
    from webominer.miner.seeds import SEED_TYPES

    tables = load_patterns(patterns)
    own = [table.name for table in tables]
    name = tuple_type(wanted or next(iter(own), "product"), list(dict.fromkeys([*SEED_TYPES, *own])))
    format = format or {".dot": "dot", ".gv": "dot", ".toml": "toml"}.get(output.suffix if output else "", "text")
    show = partial(nfa, name, format=format, patterns=tables, rows=rows, skips=not no_skips, without=without, shop=shop)
    if shop and name == "product" and format != "toml":
        with Warehouse(db, create=False) as warehouse:
            text = show(warehouse=warehouse)
    else:
        text = show()
    write_text(text.rstrip() + "\n", output)
