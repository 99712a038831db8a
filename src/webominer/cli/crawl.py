from pathlib import Path
from typing import Any, BinaryIO

import click

from webominer.cli.crawl_progress import run_options, summarise, watched
from webominer.cli.fetch_options import fetch_options
from webominer.cli.options import db_option, output_options


@click.command()
@click.argument("urls", nargs=-1, metavar="URL...")
@click.option("-f", "--file", type=click.File("rb"), help="Read addresses from this file, one to a line; - for stdin.")
@click.option("--shop", metavar="NAME", help="Store under this name. [default: the host]")
@click.option("--details", is_flag=True, help="Also read each product's own page.")
@click.option("--include", multiple=True, metavar="PATTERN", help="Follow only addresses that hold this.")
@click.option("--exclude", multiple=True, metavar="PATTERN", help="Never fetch addresses that hold this.")
@click.option("--render", is_flag=True, help="Draw pages in Chromium, scrolling and pressing 'load more'.")
@click.option("--images", is_flag=True, help="Keep the products' pictures in the mirror too.")
@click.option("--mirror/--no-mirror", default=True, help="Keep the fetched pages as WARC. [default: mirror]")
@click.option("--cluster", metavar="ADDRESS", help="Give each shop to a worker of this Dask scheduler.")
@run_options
@db_option
@output_options
@fetch_options
def command(
    urls: tuple[str, ...],
    file: BinaryIO | None,
    cluster: str | None,
    db: str,
    format: str,
    output: Path | None,
    fetching: dict[str, Any],
    **options: Any,
) -> None:
    """Store live shops' catalogues.

    A home page stands for the whole shop, a category's address for that category, and a product's for that product.
    After Ctrl-C or a crash, the same command goes on where it stopped. A PATTERN is text with * for anything, or a
    regular expression.

    \b
    Example:
      webominer crawl https://shop.example https://other.example/monitors --exclude /outlet/
    """
    from webominer.crawl.address_files import read_addresses

    starts = read_addresses(file.read(), file.name) if file else []
    for url in urls:
        is_file = "://" not in url and Path(url).is_file()
        starts += read_addresses(Path(url).read_bytes(), url) if is_file else [url]
    with watched() as (progress, stop):
        if cluster:
            from webominer.cluster import crawl as crawl_on_cluster

            del options["workers"]
            reports = crawl_on_cluster(db, starts, cluster, progress=progress, stop=stop, **options, **fetching)
        else:
            from webominer.crawl import crawl

            reports = crawl(db, starts, progress=progress, stop=stop, **options, **fetching)
    if not summarise(reports, format, output):
        raise SystemExit(1)
