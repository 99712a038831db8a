from pathlib import Path
from typing import Any

import click

from webominer import crawl
from webominer.cli.crawl_progress import run_options, summarise, watched
from webominer.cli.fetch_options import fetch_options
from webominer.cli.options import db_option, output_options
from webominer.cli.output import Output, note


@click.command()
@click.argument("urls", nargs=-1, metavar="URL...")
@click.option("-f", "--file", type=click.File("rb"), help="Read addresses from this list or sheet; - for stdin.")
@click.option(
    "--own-shop", metavar="NAME", help="The shop whose SKUs the sheet holds. [default: the one that has them]"
)
@click.option("--sku-column", metavar="HEADING", help="The sheet's column of SKUs. [default: found by its heading]")
@click.option("--shop", metavar="NAME", help="Store under this name. [default: the host]")
@click.option("--details", is_flag=True, help="Also read each product's own page.")
@click.option("--include", multiple=True, metavar="PATTERN", help="Follow only addresses that hold this.")
@click.option("--exclude", multiple=True, metavar="PATTERN", help="Never fetch addresses that hold this.")
@click.option("--render", is_flag=True, help="Draw pages in Chromium, scrolling and pressing 'load more'.")
@click.option("--images", is_flag=True, help="Keep the products' pictures in the mirror too.")
@click.option("--mirror/--no-mirror", default=True, help="Keep the fetched pages as WARC. [default: mirror]")
@click.option("--audit/--no-audit", default=True, help="Check new templates against product pages. [default: audit]")
@click.option("--cluster", metavar="ADDRESS", help="Give each shop to a worker of this Dask scheduler.")
@run_options
@db_option
@output_options
@fetch_options
def command(urls: tuple[str, ...], db: str, output: Output, fetching: dict[str, Any], **settings: Any) -> None:
    """Store live shops' catalogues.

    A home page stands for the whole shop, a category's address for that category, and a product's for that product.
    A feed's address stands for its catalogue. A sheet with a SKU column links each address to your own offer.
    After Ctrl-C or a crash, the same command goes on where it stopped. A PATTERN is text with * for anything, or a
    regular expression.

    \b
    Examples:
      webominer crawl https://shop.example https://other.example/monitors --exclude /outlet/
      webominer crawl --file rivals.xlsx --own-shop "My Shop"
    """
    file, sku_column, scheduler = (settings.pop(name) for name in ("file", "sku_column", "cluster"))
    paths = [url for url in urls if "://" not in url and Path(url).is_file()]
    contents = [*([(file.read(), file.name)] if file else []), *((Path(path).read_bytes(), path) for path in paths)]
    sheets = [crawl.read_addresses(content, name, sku_column=sku_column) for content, name in contents]
    starts = [*(url for sheet in sheets for url in sheet.urls), *(url for url in urls if url not in paths)]
    settings["skus"] = [pair for sheet in sheets for pair in sheet.skus]
    if (settings["own_shop"] or sku_column) and not settings["skus"]:
        raise click.UsageError("--own-shop and --sku-column go with a --file that has a column of SKUs")
    for sheet in sheets:
        if sheet.sku_column:
            note(f"SKUs: {sheet.sku_column!r}. Addresses: {', '.join(map(repr, sheet.address_columns))}.")
        for problem in sheet.problems:
            note(problem)
    with watched() as (progress, stop):
        if scheduler:
            from webominer import cluster

            del settings["workers"]
            reports = cluster.crawl(db, starts, scheduler, progress=progress, stop=stop, **settings, **fetching)
        else:
            reports = crawl.crawl(db, starts, progress=progress, stop=stop, **settings, **fetching)
    if not summarise(reports, output):
        raise SystemExit(1)
