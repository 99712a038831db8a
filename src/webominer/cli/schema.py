"""`webominer schema`: the schemas that the automata imply."""

from pathlib import Path

import click

from webominer.cli.options import db_option, output_options
from webominer.cli.output import note, write_rows
from webominer.cli.reading_options import patterns_option


@click.command()
@click.argument("name", metavar="[SHOP]", required=False)
@click.option("--shop", help="Only this shop's schema; the same as SHOP.")
@click.option("--paths", is_flag=True, help="Show the orders of roles that the schemas come from.")
@click.option("--seeds", is_flag=True, help="Show the schemas of the seed automata, with no warehouse.")
@patterns_option
@db_option
@output_options
def command(
    name: str | None,
    shop: str | None,
    paths: bool,
    seeds: bool,
    patterns: tuple[Path, ...],
    db: str,
    format: str,
    output: Path | None,
) -> None:
    """Show each shop's schema, and the integrated one.

    A role on every accepting path is required (1), one on some is nullable (0..1), and a repeatable one (1..*, 0..*)
    is a child table. With --patterns, it shows the schema that those tables imply.

    \b
    Examples:
      webominer schema
      webominer schema shop.example --paths
      webominer schema --patterns article.toml
    """
    from webominer import Warehouse, tuple_schema

    if seeds or patterns:
        from webominer.miner.custom import load_patterns
        from webominer.miner.seeds import SEED_TYPES, seed

        tables = [*map(seed, SEED_TYPES if seeds else ()), *load_patterns(patterns)]
        write_rows([row for table in tables for row in tuple_schema(table.name, patterns=[table])], format, output)
        return
    with Warehouse(db, create=False) as warehouse:
        rows = (warehouse.schema_paths if paths else warehouse.schema)(shop or name)
    if not rows:
        note("No shop's schema is known yet: load or crawl its list pages first.")
    shown = [{**row, "shop": row["shop"] or "(all shops)"} for row in rows] if format == "table" else rows
    columns = (
        ["shop", "path", "records", "share"] if paths else ["shop", "type", "role", "cardinality", "records", "share"]
    )
    write_rows(shown, format, output, columns=columns)
