from pathlib import Path
from typing import Any

import click

import webominer
from webominer import oem, patterns
from webominer.cli import mining_output as show
from webominer.cli.filter_options import filter_flags
from webominer.cli.mining_options import (
    COUNT,
    chosen_graph,
    default_name,
    depth_option,
    encoding_option,
    name_option,
    protect_folder,
)
from webominer.cli.options import OUTPUT_FILE, db_option, given, open_warehouse, options, output_options
from webominer.cli.output import Output, note, warn, warnings_as_notes

_support = click.option("--min-support", metavar="N", help="A count (20) or a share (0.5%).")
_search = options(
    click.argument("file", required=False),
    _support,
    click.option("--max-k", type=COUNT, metavar="K", help="The most items, or leaves, in a pattern."),
    click.option("--top", type=COUNT, metavar="N", help="Only the first N patterns."),
    click.option("--budget", type=COUNT, metavar="N", help="Stop after N patterns' work. [default: 5000000]"),
)
_condensing = options(
    click.option("--closed", is_flag=True, help="Leave out a pattern if a larger one has the same support."),
    click.option("--maximal", is_flag=True, help="Leave out a pattern if a larger one is frequent."),
)
_reading = options(
    click.option(
        "--layout",
        type=click.Choice(["fimi", "spmf", "baskets", "long", "flags", "attributes"]),
        help="FILE's layout. [default: detected]",
    ),
    click.option("--columns", metavar="ID,ITEM[,TIME]", help="The columns of a CSV with one item a row."),
    encoding_option,
)
_level = click.option("--level", type=COUNT, metavar="N", help="Roll categories up to this level. [default: every one]")
_cuts = options(
    click.option("--days", "within_days", type=COUNT, metavar="N", help="A follower cuts within N days. [default: 7]"),
    click.option("--since", metavar="DATE", help="Only cuts from this day, or this age: 30d, 6m, 1y."),
)
_ending = options(output_options, db_option, filter_flags)

_OF_THE_SEARCH = {"max_k", "top", "budget", "closed", "maximal", "min_confidence", "min_lift", "values", "max_repeat"}
_OF_FILES = {"layout", "columns", "encoding", "max_gap", "at", "max_depth"}
_FILE_SUPPORT = "10%"


@click.group()
@click.pass_context
def command(context: click.Context) -> None:
    """Find frequent patterns in a file or, with none, in the warehouse's offers.

    \b
    Example:
      webominer mine rules --category Monitors
      webominer mine schemas laureates.json --min-support 20%
    """
    context.with_resource(warnings_as_notes())


@command.command()
@options(_search, _condensing, _reading, _level, _ending)
def itemsets(file: str | None, output: Output, **settings: Any) -> None:
    """Find the items that occur together.

    FILE is FIMI, SPMF, CSV, JSON or XML, compressed or not. Over the warehouse, the items are categories,
    brands, attributes and price bands.

    \b
    Example:
      webominer mine itemsets retail.dat.gz --min-support 0.5% --format csv
    """
    if file:
        support, search, reading = _for_file(settings)
        found = patterns.frequent_itemsets(patterns.read_baskets(file, **reading), support, **search)
    else:
        found = _warehouse(settings).mine_itemsets(**given(**settings))
    show.patterns(found, "itemsets", output, settings["top"])


@command.command()
@_search
@click.option("--min-confidence", metavar="SHARE", callback=show.read_share, help="Such as 0.8 or 80%. [default: 0.6]")
@click.option("--min-lift", type=float, metavar="X", help="At 1, the two sides are unconnected.")
@options(_reading, _level, _ending)
def rules(file: str | None, output: Output, **settings: Any) -> None:
    """Find association rules, with their confidence and lift, highest lift first.

    \b
    Example:
      webominer mine rules --category Monitors --min-support 5 --min-confidence 80%
    """
    if file:
        support, search, reading = _for_file(settings)
        found = patterns.association_rules(patterns.read_baskets(file, **reading), support, **search)
    else:
        found = _warehouse(settings).mine_rules(**given(**settings))
    show.patterns(found, "rules", output, settings["top"])


@command.command()
@_search
@click.option("--max-gap", type=float, metavar="N", help="Between events of FILE: by its times, else 1 is adjacent.")
@options(_reading, _cuts, _ending)
def sequences(file: str | None, output: Output, **settings: Any) -> None:
    """Find the events that occur in one order.

    Over the warehouse, the events are shops' price cuts of one product; `mine leaders` sums them up by shop.

    \b
    Example:
      webominer mine sequences visits.csv --min-support 20 --max-gap 3
    """
    if file:
        support, search, reading = _for_file(settings)
        max_gap = reading.pop("max_gap", None)
        events, times = patterns.read_sequences(file, **reading)
        found = patterns.frequent_sequences(events, support, times=times, max_gap=max_gap, **search)
    else:
        found = _warehouse(settings).mine_sequences(**given(**settings))
    show.patterns(found, "sequences", output, settings["top"])


@command.command()
@options(_support, _cuts, _ending)
def leaders(output: Output, **settings: Any) -> None:
    """Show which shop cuts a price first, and who follows.

    \b
    Example:
      webominer mine leaders --days 10 --category Laptops
    """
    rows = _warehouse(settings).price_leaders(**given(**settings))
    if not output.write(rows):
        note("No shop follows another's cuts that often. That takes shops with products in common, seen on many days.")
    warn(rows.warnings)


@command.command()
@options(_search, _condensing)
@click.option("--values", is_flag=True, help="Object association schemas: labels with their values.")
@click.option("--all", "every", is_flag=True, help="In a table too, every frequent schema, not the closed alone.")
@click.option("--max-repeat", type=COUNT, metavar="N", help="The most complex objects under one label in a schema.")
@click.option("--at", metavar="PATH", help="The transactions' path. [default: *, the root's children]")
@click.option("--draw", type=OUTPUT_FILE, help="Draw the first schemas to an SVG file.")
@options(name_option, depth_option, encoding_option, _ending)
def schemas(
    file: str | None, name: str | None, every: bool, draw: Path | None, output: Output, **settings: Any
) -> None:
    """Find the frequent k-schemas: trees of labels with k leaves.

    FILE is JSON, JSON Lines, XML, CSV or the OEM notation, or a folder or archive of them. A table shows the
    commonest closed schemas as trees; the other formats give every frequent schema.

    \b
    Example:
      webominer mine schemas --name cricket --values --min-support 2 --max-k 3
    """
    top = settings["top"]
    if output.is_table:
        settings["closed"] |= not (every or settings["max_k"])
        settings["top"] = top or (show.TREES + 1 if settings["closed"] else None)
    if not file and not name:
        name = default_name(open_warehouse(settings["db"]))
    if file or name:
        support, search, reading = _for_file(settings)
        encoding, depth = reading.pop("encoding", None), given(max_depth=reading.get("max_depth"))
        if name:
            transactions = chosen_graph(file, name, settings["db"], None).transactions(**reading)
        else:
            protect_folder(str(file))
            transactions = oem.read_transactions(str(file), encoding=encoding, **reading)
        found = patterns.frequent_schemas(transactions, support, **search, **depth)
    else:
        found = _warehouse(settings).mine_schemas(**given(**settings))
    show.schemas(found, output, top, draw, "closed " if settings["closed"] and not settings["maximal"] else "")


def _for_file(settings: dict[str, Any]) -> tuple[str, dict[str, Any], dict[str, Any]]:
    """The minimum support, the options of the search, and those of reading."""
    _refuse(settings.keys() - _OF_THE_SEARCH - _OF_FILES - {"db", "min_support"}, "the warehouse's offers")
    reading = {name: settings[name] for name in settings.keys() & _OF_FILES}
    if reading.get("columns"):
        reading["columns"] = tuple(reading["columns"].split(","))
    search = {name: settings[name] for name in settings.keys() & _OF_THE_SEARCH}
    return settings["min_support"] or _FILE_SUPPORT, given(**search), given(**reading)


def _warehouse(settings: dict[str, Any]) -> "webominer.Warehouse":
    """Takes `db` out of the settings."""
    _refuse(settings.keys() & _OF_FILES, "a FILE")
    return open_warehouse(settings.pop("db"))


def _refuse(names: set[str], what: str) -> None:
    context = click.get_current_context()
    for option in context.command.params:
        if option.name in names and context.get_parameter_source(option.name) == click.core.ParameterSource.COMMANDLINE:
            raise click.UsageError(f"{option.opts[-1]} is for mining {what} only")
