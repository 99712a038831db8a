from typing import Any

import click

from webominer import crawl
from webominer.cli.options import db_option, output_options
from webominer.cli.output import Output, note
from webominer.output.text import counted


@click.command()
@click.argument("action", type=click.Choice(["list", "prune", "extract"]), default="list")
@click.option("--shop", metavar="NAME", help="This shop's files alone.")
@click.option("--older-than", metavar="WHEN", help="prune: files from before a date, or older than such as 90d.")
@click.option("--keep", type=click.IntRange(0), metavar="N", help="prune: keep each address's latest N files.")
@click.option("--dry-run", is_flag=True, help="prune: only list what would be deleted.")
@click.option("--since", metavar="WHEN", help="extract: files from this date on.")
@db_option
@output_options
def command(action: str, shop: str | None, since: str | None, db: str, output: Output, **rules: Any) -> None:
    """List, prune or extract again the fetched pages.

    Each crawl keeps its pages in a WARC file. Pruning leaves the price history as it is. Extracting again replaces
    what the pages said with what this version reads in them.

    \b
    Examples:
      webominer mirror
      webominer mirror prune --older-than 90d --keep 1
      webominer mirror extract --shop shop.example
    """
    has_rules = any(value is not None and value is not False for value in rules.values())
    if (has_rules and action != "prune") or (since and action != "extract"):
        raise click.UsageError("--older-than, --keep and --dry-run go with prune, and --since with extract")
    if action == "extract":
        report = crawl.extract_mirror(db, shop, since=since)
        for failure in report.failures:
            note(failure)
        note(f"Extracted {report.pages:,} pages again, with {report.products:,} products.")
        raise SystemExit(1 if report.failures else 0)
    files = crawl.prune_mirror(db, shop, **rules) if action == "prune" else crawl.mirror_files(db, shop)
    output.write(files)
    verb = "The mirror holds" if action == "list" else "Would delete" if rules["dry_run"] else "Deleted"
    note(f"{verb} {counted(len(files), 'file')}, {sum(file['bytes'] for file in files) / 2**20:,.1f} MB.")
