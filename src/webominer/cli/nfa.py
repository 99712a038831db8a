from pathlib import Path
from typing import Any

import click

import webominer
from webominer.cli.options import db_option, open_warehouse, output_option
from webominer.cli.reading_options import patterns_option, tuple_type
from webominer.output.files import write_text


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
def command(wanted: str | None, format: str | None, db: str, output: Path | None, **values: Any) -> None:
    """Print a tuple type's automaton.

    TYPE is product (the default), list, form, text, noise, singleton, structure, or one that --patterns adds.

    \b
    Examples:
      webominer nfa product --rows paper --no-skips
      webominer nfa list --format dot | dot -Tsvg -o list.svg
      webominer nfa --shop shop.example --rows learned
    """
    from webominer.miner.seeds import SEED_TYPES

    tables, skips = webominer.load_patterns(values.pop("patterns")), not values.pop("no_skips")
    own = [table.name for table in tables]
    name = tuple_type(wanted or next(iter(own), "product"), list(dict.fromkeys([*SEED_TYPES, *own])))
    format = format or {".dot": "dot", ".gv": "dot", ".toml": "toml"}.get(output.suffix if output else "", "text")
    warehouse = open_warehouse(db) if values["shop"] and name == "product" and format != "toml" else None
    text = webominer.nfa(name, format=format, patterns=tables, skips=skips, warehouse=warehouse, **values)
    write_text(text.rstrip() + "\n", output)
