import sys
from pathlib import Path
from typing import Any

import click

from webominer.cli.filter_options import filter_flags
from webominer.cli.options import db_option, given, open_warehouse, output_option
from webominer.cli.output import note, warn


@click.command()
@click.argument("own_shop", metavar="[SHOP]", required=False)
@click.option("--since", metavar="DATE", help="The start of the period: a day, or an age. [default: 7d]")
@click.option("--words", help="Only offers with these words.")
@click.option("--with-costs", is_flag=True, help="Add your costs and suggested prices. They are never sent.")
@click.option("--notify", metavar="ADDRESS", multiple=True, help="Send it, as to mailto://... Repeatable.")
@click.option(
    "--format", type=click.Choice(["html", "xlsx", "text"]), help="[default: by the file's ending, else html]"
)
@output_option
@filter_flags
@db_option
def command(notify: tuple[str, ...], format: str | None, output: Path | None, db: str, **values: Any) -> None:
    """Put the week on one page with charts, or into a workbook.

    It has the position of your SHOP, the biggest moves, stock-outs, new products, false sales, and how far the data can
    be trusted. SHOP defaults to the one that you chose in the browser, or else the only one that has costs. --shop
    chooses the rivals.

    \b
    Examples:
      webominer report my-shop -o week.html
      webominer report my-shop --since 30d --with-costs -o month.xlsx
      webominer report my-shop --notify env:WEBOMINER_NOTIFY
    """
    from webominer.analysis.report.contents import choose_format

    own_shop, with_costs = values.pop("own_shop"), values.pop("with_costs")
    question = given(rivals=values.pop("shop"), **values)
    is_glance = not (output or format or notify) and sys.stdout.isatty()
    format = choose_format(output or ("report" if notify else None), "text" if is_glance else format)
    warehouse = open_warehouse(db)
    if output or not notify:
        report = warehouse.report(own_shop, with_costs=with_costs, **question)
        report.save(output, format)
        warn(report.warnings if format != "text" else ())
        if not report.shop:
            note("To add your position among your rivals, name your shop: webominer report SHOP")
        if output or is_glance:
            note(f"Wrote {output}." if output else "For the page with charts, add -o report.html.")
    for service in warehouse.send_report(notify, own_shop, format=format, **question):
        note(f"Sent the report to {service}.")
