from pathlib import Path

import click

import webominer
from webominer.cli.options import db_option, open_warehouse, output_options
from webominer.cli.output import Output, note
from webominer.cli.reading_options import patterns_option


@click.command()
@click.argument("name", metavar="[SHOP]", required=False)
@click.option("--shop", help="Only this shop's schema; the same as SHOP.")
@click.option("--paths", is_flag=True, help="Show the orders of roles that the schemas come from.")
@click.option("--seeds", is_flag=True, help="Show the schemas of the seed automata, with no warehouse.")
@patterns_option
@db_option
@output_options
def command(paths: bool, seeds: bool, patterns: tuple[Path, ...], db: str, output: Output, **names: str | None) -> None:
    """Show each shop's schema, and the integrated one.

    A role on every accepting path is required (1), one on some is nullable (0..1), and a repeatable one (1..*, 0..*)
    is a child table. With --patterns, it shows the schema that those tables imply.

    \b
    Examples:
      webominer schema
      webominer schema shop.example --paths
      webominer schema --patterns article.toml
    """
    if seeds or patterns:
        from webominer.miner.seeds import SEED_TYPES, seed

        tables = [*map(seed, SEED_TYPES if seeds else ()), *webominer.load_patterns(patterns)]
        output.write(row for table in tables for row in webominer.tuple_schema(table.name, patterns=[table]))
        return
    warehouse = open_warehouse(db)
    rows = (warehouse.schema_paths if paths else warehouse.schema)(names["shop"] or names["name"])
    if not output.write(rows, line=lambda row: row | {"shop": row["shop"] or "(all shops)"}):
        note("No shop's schema is known yet: load or crawl its list pages first.")
