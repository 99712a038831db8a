from pathlib import Path

import click

from webominer.cli.options import db_option, output_options
from webominer.cli.output import note, write_rows


@click.command()
@click.argument("action", type=click.Choice(["list", "prune", "extract"]), default="list")
@click.option("--shop", metavar="NAME", help="This shop's files alone.")
@click.option("--older-than", metavar="WHEN", help="prune: files from before a date, or older than such as 90d.")
@click.option("--keep", type=click.IntRange(0), metavar="N", help="prune: keep each address's latest N files.")
@click.option("--dry-run", is_flag=True, help="prune: only list what would be deleted.")
@click.option("--since", metavar="WHEN", help="extract: files from this date on.")
@db_option
@output_options
def command(
    action: str,
    shop: str | None,
    older_than: str | None,
    keep: int | None,
    dry_run: bool,
    since: str | None,
    db: str,
    format: str,
    output: Path | None,
) -> None:
    """List, prune or extract again the fetched pages.

    Each crawl keeps its pages in a WARC file. Pruning leaves the price history as it is. Extracting again replaces
    what the pages said with what this version reads in them.

    \b
    Examples:
      webominer mirror
      webominer mirror prune --older-than 90d --keep 1
      webominer mirror extract --shop shop.example
    """
    if (action != "prune" and (older_than or keep is not None or dry_run)) or (action != "extract" and since):
        raise click.UsageError("--older-than, --keep and --dry-run go with prune, and --since with extract")
    from webominer.crawl import extract_mirror, mirror_files, prune_mirror

    if action == "extract":
        report = extract_mirror(db, shop, since=since)
        for failure in report.failures:
            note(failure)
        note(f"Extracted {report.pages:,} pages again, with {report.products:,} products.")
        raise SystemExit(1 if report.failures else 0)
    if action == "prune":
        files = prune_mirror(db, shop, older_than=older_than, keep=keep, dry_run=dry_run)
    else:
        files = mirror_files(db, shop)
    write_rows(files, format, output)
    verb = "The mirror holds" if action == "list" else "Would delete" if dry_run else "Deleted"
    note(
        f"{verb} {len(files):,} file{'s' * (len(files) != 1)}, {sum(file['bytes'] for file in files) / 2**20:,.1f} MB."
    )
