"""`webominer match`."""

from pathlib import Path

import click

from webominer.cli.options import db_option, output_options, refuse_overwriting
from webominer.cli.output import note, write_rows
from webominer.errors import UsageError


@click.command()
@click.argument("files", nargs=-1, metavar="[LEFT RIGHT]", type=click.Path(path_type=Path))
@click.option("--min-score", type=click.FloatRange(0.2, 1), help="With two files: the least score. [default: 0.35]")
@click.option("--doubtful", is_flag=True, help="List the pairs that are worth your decision.")
@click.option("--link", nargs=2, type=int, metavar="OFFER OFFER", help="Make two offers one product, for good.")
@click.option("--unlink", nargs=2, type=int, metavar="OFFER OFFER", help="Keep two offers apart, for good.")
@click.option("--detach", type=int, metavar="OFFER", help="Unlink an offer from all the others of its product.")
@click.option("--undercut", metavar="SHOP", help="List this shop's offers that another shop sells for less.")
@click.option("--rebuild", is_flag=True, help="Score every offer again. Your links and unlinks stay.")
@db_option
@output_options
def command(
    files: tuple[Path, ...],
    min_score: float | None,
    doubtful: bool,
    link: tuple[int, int] | None,
    unlink: tuple[int, int] | None,
    detach: int | None,
    undercut: str | None,
    rebuild: bool,
    db: str,
    format: str,
    output: Path | None,
) -> None:
    """Link the same product across shops, or across two catalogue files (CSV or xlsx).

    A catalogue has a title column, and any of id, brand, model, gtin, price and description.

    \b
    Examples:
      webominer match
      webominer match --doubtful
      webominer match --unlink 12 57
      webominer load mine.xlsx && webominer match --undercut mine
      webominer match ours.csv theirs.xlsx -o pairs.csv
    """
    jobs = [files, doubtful, link, unlink, detach is not None, undercut is not None]
    if sum(map(bool, jobs)) > 1 or (files and rebuild):
        raise UsageError("give only one of: two files, --doubtful, --link, --unlink, --detach and --undercut")
    if len(files) not in (0, 2) or (min_score and not files):
        raise UsageError("name two catalogue files, as in: webominer match ours.csv theirs.csv")
    if files:
        return _match_files(*files, min_score=min_score, format=format, output=output)

    from webominer.analysis.matching import reports
    from webominer.api.warehouse import Warehouse

    with Warehouse(db, create=False) as warehouse:
        scored = warehouse.match(rebuild=rebuild, wait=True)
        if doubtful:
            rows = warehouse.doubtful_matches(None)
            shown = ["score", "linked", "left_offer_id", "left_title", "right_offer_id", "right_title", "reason"]
            write_rows(rows, format, output, columns=reports.DOUBT_COLUMNS, table_columns=shown)
            return note("Decide with --link or --unlink and the two offer ids." if rows else "No pair is in doubt.")
        if undercut is not None:
            rows = warehouse.undercut(undercut)
            shown = ["sku", "title", "price", "currency", "rival_shop", "rival_price", "difference", "score"]
            write_rows(rows, format, output, columns=reports.UNDERCUT_COLUMNS, table_columns=shown)
            return note(
                f"Offers of {undercut} that are in stock elsewhere for less, in the same currency: {len(rows)}."
            )
        if link:
            warehouse.link(*link)
        if unlink:
            warehouse.unlink(*unlink)
        if detach is not None:
            warehouse.unlink(detach)
        decided = link or unlink or (() if detach is None else (detach,))
        products = dict.fromkeys(map(warehouse.product_id, decided)) or [None]
        rows = [row for product_id in products for row in warehouse.matches(product_id)]
        write_rows(rows, format, output, columns=reports.MATCH_COLUMNS, table_columns=reports.MATCH_COLUMNS[:-1])
        if not decided:
            count = len({row["product_id"] for row in rows})
            note(f"Offers scored now: {scored}. Matched offers: {len(rows)}. Products in several shops: {count}.")
    return None


def _match_files(left: Path, right: Path, *, min_score: float | None, format: str, output: Path | None) -> None:
    from webominer.analysis.matching.catalogues import COLUMNS, match_catalogues
    from webominer.analysis.matching.thresholds import CATALOGUE_MATCH

    refuse_overwriting(output, left, right)
    rows = match_catalogues(left, right, min_score=min_score or CATALOGUE_MATCH, warn=note)
    write_rows(rows, format, output, columns=COLUMNS)
    note(f"Matched pairs: {len(rows)}.")
