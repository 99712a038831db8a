from typing import Any

import click

import webominer
from webominer import crawl
from webominer.cli.crawl_progress import run_options, summarise, watched
from webominer.cli.fetch_options import fetch_options
from webominer.cli.options import db_option, given, open_warehouse, output_options
from webominer.cli.output import Output, note
from webominer.errors import UsageError, WebominerError


@click.command()
@click.argument("shops", nargs=-1, metavar="[SHOP]...")
@click.option("--shop", metavar="NAME", multiple=True, help="Only this shop; the same as SHOP. Repeatable.")
@click.option("--every", metavar="INTERVAL", help="Keep running, and start again this often, such as 6h.")
@click.option("--report", metavar="ADDRESS", multiple=True, help="Send the report here after a refresh. Repeatable.")
@click.option("--report-every", metavar="AGE", help="Send it only this often, such as 7d.")
@click.option("--report-shop", metavar="NAME", help="Your shop in the report. [default: as for `report`]")
@run_options
@db_option
@output_options
@fetch_options
def command(every: str | None, db: str, output: Output, fetching: dict[str, Any], **values: Any) -> None:
    """Look again at every crawled shop, which builds the price history.

    Each address is crawled with the options that it had last time. Options given here replace those for once.

    \b
    Examples:
      webominer refresh
      webominer refresh shop.example --every 6h
    """
    addresses, own_shop, interval = (values.pop(name) for name in ("report", "report_shop", "report_every"))
    if addresses:
        from webominer.analysis.alerts.channels import service_of

        # Wrong options are refused before the long work.
        for address in addresses:
            service_of(address)
        open_warehouse(db).send_report([], own_shop, every=interval)
    elif own_shop or interval:
        raise UsageError("say where to send the report, with --report ADDRESS")

    def conclude(reports: list["crawl.CrawlReport"]) -> bool:
        if not reports:
            note("No shop has been crawled yet. Start with: webominer crawl URL")
        is_whole = summarise(reports, output)
        return (not addresses or _send_report(db, addresses, own_shop, interval)) and is_whole

    names = values.pop("shops") + values.pop("shop")
    with watched() as (progress, stop):
        settings = given(progress=progress, stop=stop, **values, **fetching)
        if every:
            crawl.refresh_every(db, every, names, on_round=conclude, on_error=lambda it: note(str(it)), **settings)
            return
        reports = crawl.refresh(db, names, **settings)
    if not conclude(reports):
        raise SystemExit(1)


def _send_report(db: str, addresses: tuple[str, ...], shop: str | None, every: str | None) -> bool:
    try:
        with webominer.Warehouse(db, create=False) as warehouse:
            for service in warehouse.send_report(addresses, shop, every=every):
                note(f"Sent the report to {service}.")
    except WebominerError as error:
        note(f"Error: {error}")
        return False
    return True
