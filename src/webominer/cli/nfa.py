"""`webominer nfa`: a tuple type's automaton."""

from pathlib import Path

import click

from webominer.cli.options import db_option
from webominer.cli.output import printable
from webominer.cli.reading_options import patterns_option, tuple_type
from webominer.errors import UsageError


@click.command()
@click.argument("wanted", metavar="[TYPE]", required=False)
@click.option("--format", type=click.Choice(["text", "dot", "toml"]), help="toml is the pattern table. [default: text]")
@click.option("--rows", metavar="NAME", multiple=True, help="Only the rows of this name, such as paper. Repeatable.")
@click.option("--no-skips", is_flag=True, help="Leave the skip edges out.")
@click.option("--without", metavar="ROLE", multiple=True, help="Remove this role's edges. Repeatable.")
@click.option("--shop", help="The product automaton as this shop's pages have refined it.")
@patterns_option
@db_option
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file.")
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
    from webominer.automata import refine
    from webominer.automata.printing import as_dot, as_text
    from webominer.miner.custom import load_patterns
    from webominer.miner.seeds import SEED_TYPES, seed

    own = {table.name: table for table in load_patterns(patterns)}
    name = tuple_type(wanted or next(iter(own), "product"), list(dict.fromkeys([*SEED_TYPES, *own])))
    table = own.get(name) or seed(name)
    format = format or {".dot": "dot", ".gv": "dot", ".toml": "toml"}.get(output.suffix if output else "", "text")
    if format == "toml" and (rows or no_skips or without or shop):
        raise UsageError("--format toml prints the table as written, so it takes no option that changes the automaton")
    automaton = table.automaton
    if shop:
        from webominer.api.warehouse import Warehouse

        if name != "product":
            raise UsageError("a shop refines the product automaton alone")
        with Warehouse(db, create=False) as warehouse:
            automaton = refine(automaton, warehouse._paths_by_shop(shop).popitem()[1])
    for given, known, what in ((rows, [row.name for row in automaton.rows], "row"), (without, automaton.roles, "role")):
        if unknown := [each for each in given if each not in known]:
            raise UsageError(f"{name} has no {what} {unknown[0]!r}; it has {', '.join(dict.fromkeys(known))}")
    automaton = automaton.only(*rows, skips=automaton.skips and not no_skips).without(*without)
    text = table.text if format == "toml" else as_dot(automaton) if format == "dot" else as_text(automaton)
    if output:
        output.write_text(text.rstrip() + "\n", encoding="utf-8")
    else:
        click.echo("\n".join(map(printable, text.splitlines())))
