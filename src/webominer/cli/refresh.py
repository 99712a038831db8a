from pathlib import Path
from typing import Any

import click

from webominer.cli.crawl_progress import run_options, summarise, watched
from webominer.cli.fetch_options import fetch_options
from webominer.cli.options import db_option, output_options
from webominer.cli.output import note
from webominer.cli.report import report_sender


@click.command()
@click.argument("shops", nargs=-1, metavar="[SHOP]...")
@click.option("--shop", metavar="NAME", multiple=True, help="Only this shop; the same as SHOP. Repeatable.")
@click.option("--every", metavar="INTERVAL", help="Keep running, and start again this often, such as 6h.")
@click.option("--report", metavar="ADDRESS", multiple=True, help="Send the report here after a refresh. Repeatable.")
@click.option("--report-every", metavar="AGE", help="Send it only this often, such as 7d.")
@click.option("--report-shop", metavar="NAME", help="Your shop in the report. [default: the only one with costs]")
@run_options
@db_option
@output_options
@fetch_options
def command(
    shops: tuple[str, ...],
    shop: tuple[str, ...],
    every: str | None,
    report: tuple[str, ...],
    report_every: str | None,
    report_shop: str | None,
    db: str,
    format: str,
    output: Path | None,
    fetching: dict[str, Any],
    **given: Any,
) -> None:
    """Look again at every crawled shop, which builds the price history.

    Each address is crawled with the options that it had last time. Options given here replace those for once.

    \b
    Examples:
      webominer refresh
      webominer refresh shop.example --every 6h
    """
    from webominer.crawl import CrawlReport, refresh, refresh_every

    send_report = report_sender(db, report, report_shop, report_every)

    def show(reports: list[CrawlReport]) -> bool:
        if not reports:
            note("No shop has been crawled yet. Start with: webominer crawl URL")
        is_whole = summarise(reports, format, output)
        return send_report() and is_whole

    options = {name: value for name, value in given.items() if value is not None} | fetching
    with watched() as (progress, stop):
        options |= {"progress": progress, "stop": stop}
        if every:
            refresh_every(db, every, shops + shop, on_round=show, on_error=lambda error: note(str(error)), **options)
            return
        reports = refresh(db, shops + shop, **options)
    if not show(reports):
        raise SystemExit(1)
