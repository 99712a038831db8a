import sys
from pathlib import Path
from typing import Any

import click

from webominer import oem
from webominer.cli.fetch_options import fetch_options
from webominer.cli.mining_options import (
    COUNT,
    chosen_graph,
    depth_option,
    encoding_option,
    name_option,
    protect_folder,
)
from webominer.cli.options import db_option, given, open_warehouse, options, output_option, output_options
from webominer.cli.output import Output, note, warnings_as_notes
from webominer.output.files import ending_of, write_text
from webominer.output.rows import Row
from webominer.output.text import printable
from webominer.output.writers import FORMATS, choose_format, write_rows

_FORMATS = ["oem", "dot", *FORMATS]
_FAILURES_SHOWN = 10

_source = options(click.argument("file", required=False), name_option, db_option, encoding_option, depth_option)


@click.group()
@click.pass_context
def command(context: click.Context) -> None:
    """Extract, show and summarise objects of the Object Exchange Model.

    \b
    Example:
      webominer oem extract players.spec https://cricket.example/
      webominer oem guide --name players
    """
    context.with_resource(warnings_as_notes())


@command.command()
@click.argument("specification", metavar="SPEC")
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@click.option("--name", help="Store the objects under this name. [default: SPEC's]")
@click.option("--url", help="The address that a folder stands for.")
@click.option("--start", metavar="PATH", help="A folder's first page. [default: index.html]")
@click.option("--max-pages", type=COUNT, metavar="N", help="Stop after this many pages.")
@click.option("--restart", is_flag=True, help="Do not resume an interrupted run.")
@click.option("--replace", "--yes", is_flag=True, help="Replace the stored objects, even if most of them are lost.")
@db_option
@output_options
@fetch_options
def extract(specification: str, sources: tuple[str, ...], db: str, output: Output, **settings: Any) -> None:
    """Follow a specification file through a site or a folder, and store the objects.

    Prints how often each rule matched. An interrupted run resumes when it is run again.

    \b
    Example:
      webominer oem extract examples/oem/cricket.spec examples/oem/cricket
    """
    if "://" in specification or Path(specification).is_dir():
        raise click.UsageError("the specification file comes first, and then the address or folder")
    for source in sources:
        protect_folder(source)
    rules, name = oem.Specification.read(specification), settings.pop("name") or Path(specification).stem
    progress = _show_progress if sys.stderr.isatty() else None
    if not settings["replace"] and sys.stdin.isatty():
        settings["replace"] = lambda loss: click.confirm(f"\n{printable(loss)}. Replace them?", err=True)
    settings |= settings.pop("fetching")
    warehouse = open_warehouse(db, create=True)
    try:
        done = oem.extract(rules, sources, warehouse=warehouse, name=name, progress=progress, **settings)
    finally:
        click.echo("\r\x1b[K" if progress else "", nl=False, err=True)
    output.write(done.rules, done.rules[0])
    dead = done.dead_links
    remarks = {
        f"{done.resumed:,} of the pages were read by an earlier run; --restart reads all again.": done.resumed,
        f"Dead links: {len(dead):,}, such as {min(dead, key=len, default='')}": dead,
        f"--max-pages left {done.unvisited:,} addresses unvisited.": done.unvisited,
    }
    note(f"Stored {len(done.graph.objects):,} objects from {done.pages:,} pages: webominer oem show --name {name}")
    for message in [*(remark for remark, applies in remarks.items() if applies), *done.failures[:_FAILURES_SHOWN]]:
        note(message)
    if done.failures:
        raise click.ClickException(f"{len(done.failures):,} pages could not be read; run it again to retry them")


def _show_progress(pages: int, queued: int) -> None:
    click.echo(f"\r{pages:,} pages, {queued:,} queued\x1b[K", nl=False, err=True)


@command.command()
@_source
@click.option("--path", help="Only the objects at this path, such as 'Cricket.Genre.*' or '**.price'.")
@click.option("--format", type=click.Choice(_FORMATS), help="[default: by the ending of -o's file, else oem]")
@output_option
def show(path: str | None, max_depth: int | None, format: str | None, output: Path | None, **source: Any) -> None:
    """Print objects in the paper's notation, or as JSON, DOT or rows.

    FILE is JSON, JSON Lines, XML, CSV, the OEM notation or a saved page, or a folder or archive of them.
    With neither FILE nor --name, the warehouse's current offers are shown.

    \b
    Example:
      webominer oem show --name cricket --path '*.Name'
    """
    from webominer.oem.model import excerpt
    from webominer.oem.writing import dot_lines, json_pieces, json_text, text_lines

    format = format or (ending_of(output) if ending_of(output) in _FORMATS else "oem")
    graph, depth = chosen_graph(**source), given(max_depth=max_depth)
    if path is not None and not graph.select(path):
        note(f"Nothing is at {path}; `oem guide` lists the paths.")
    if format == "json":
        write_text(json_pieces(oem.to_json(graph, path, **depth)), output)
    elif format == "jsonl":
        write_text((json_text(value) + "\n" for value in oem.to_json(graph, path or "*", **depth)), output)
    elif format in FORMATS:
        write_rows(oem.to_rows(graph, path or "*", **depth), choose_format(output, format), output)
    else:
        part = excerpt(graph, path, max_depth) if path or max_depth else graph
        write_text(dot_lines(part) if format == "dot" else text_lines(part), output)


@command.command()
@_source
@output_options
def guide(max_depth: int | None, output: Output, **source: Any) -> None:
    """Summarise every label path: its count, its share of parents, how often one has it, and its types.

    FILE and --name are as for `oem show`.

    \b
    Example:
      webominer oem guide laureates.json
    """
    if is_file := source["file"] and not source["name"]:
        protect_folder(source["file"])
    chosen = source["file"] if is_file else chosen_graph(**source)
    rows = oem.guide(chosen, encoding=source["encoding"], **given(max_depth=max_depth))
    output.write(rows, line=_readable)


def _readable(row: Row) -> Row:
    example = "" if row["example"] is None else str(row["example"])
    return {
        "path": row["path"],
        "count": row["count"],
        "in parents": f"{row['share']:.1%}".rjust(10),
        "each has": "1" if row["fewest"] == row["most"] == 1 else f"{row['fewest']}..{row['most']}",
        "types": ", ".join(row["types"]),
        "distinct": row["distinct"],
        "commonest": example if len(example) <= 40 else example[:39] + "…",
    }


@command.command("list")
@click.option("--remove", metavar="NAME", help="First delete the objects with this name.")
@db_option
@output_options
def list_stored(remove: str | None, db: str, output: Output) -> None:
    """List what `oem extract` has stored.

    \b
    Example:
      webominer oem list --remove cricket
    """
    warehouse = open_warehouse(db)
    if remove:
        oem.remove(warehouse, remove)
    output.write(oem.collections(warehouse))
