import json
from itertools import islice
from pathlib import Path
from typing import Any

import click

from webominer.cli.fetch_options import fetch_options
from webominer.cli.options import OUTPUT_FILE, output_option
from webominer.cli.output import note
from webominer.cli.reading_options import extraction_settings, read_sources, reading_options
from webominer.errors import UsageError, WebominerError
from webominer.output.files import write_text
from webominer.output.text import printable

_ENDINGS = {".html": "html", ".htm": "html", ".json": "json"}


@click.command()
@click.argument("source")
@click.option("--product", "numbers", type=click.IntRange(1), multiple=True, help="Explain this product. [default: 1]")
@click.option("--all", "everything", is_flag=True, help="Explain every product and list every other tuple.")
@click.option("--propose", is_flag=True, help="Print only a pattern table for the records that no automaton accepts.")
@reading_options
@click.option("--format", type=click.Choice(["text", "html", "json"]), help="[default: by -o's ending, else text]")
@output_option
@click.option("--html", type=OUTPUT_FILE, help="Also write the HTML view to this file.")
@fetch_options
def command(source: str, numbers: tuple[int, ...], output: Path | None, html: Path | None, **values: Any) -> None:
    """Show why a page was read as it was: its blocks, their accepting paths, and the evidence for each field.

    SOURCE is a file, a web address, or - for standard input. The HTML view outlines regions, blocks and fields on the
    page itself; it runs no script and fetches nothing.

    \b
    Examples:
      webominer explain monitors.html --product 3
      webominer explain monitors.html --html view.html
      webominer explain quotes.html --propose -o quote.toml
    """
    from webominer.miner.explaining import explain, report_html
    from webominer.miner.explaining.terminal import report_lines
    from webominer.sources.snapshot import Unreadable

    if html and output and html.resolve() == output.resolve():
        raise UsageError("--html and -o name the same file, so one would replace the other")
    settings = extraction_settings(values)
    snapshots = list(islice(read_sources([source], values["url"], values["fetching"]), 2))
    if len(snapshots) != 1:
        raise UsageError(f"explain takes one page, and {source} holds {'several' if snapshots else 'none'}")
    if isinstance(snapshot := snapshots[0], Unreadable):
        raise WebominerError(str(snapshot))
    explanation = explain(snapshot.html(), snapshot.url, at=snapshot.at, **settings)
    found = len(explanation.page.products)
    if max(numbers, default=0) > found:
        raise UsageError(f"there is no product {max(numbers)}: the page has {found}")
    format = values["format"] or _ENDINGS.get(output.suffix.lower() if output else "", "text")
    if values["propose"]:
        if not explanation.proposals:
            raise WebominerError("the page has no group of three or more records that no automaton accepts")
        text = explanation.proposals[0].table.removesuffix("\n")
    elif format == "html":
        text = report_html(explanation)
    elif format == "json":
        text = json.dumps(explanation.to_json(), indent=1)
    else:
        everything = values["everything"]
        lines = report_lines(explanation, range(1, found + 1) if everything else numbers or [1], everything)
        text = "\n".join(map(printable, lines))
    if html:
        write_text(report_html(explanation), html)
        note(f"Wrote {html}")
    write_text(f"{text}\n", output)
