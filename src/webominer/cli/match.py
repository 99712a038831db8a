"""`webominer match`."""

from pathlib import Path

import click

from webominer.cli.filter_options import answer
from webominer.cli.options import db_option, output_options
from webominer.cli.output import note, write_rows
from webominer.errors import UsageError

_MANY = 5_000


class _Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """`--link` with a single value means `--link-file`."""
        is_single = [
            arg == "--link" and "".join(args[at + 2 : at + 3] or "-")[:1] == "-" for at, arg in enumerate(args)
        ]
        return super().parse_args(
            ctx, ["--link-file" if one else arg for arg, one in zip(args, is_single, strict=True)]
        )


@click.command(cls=_Command)
@click.argument("files", nargs=-1, metavar="[LEFT RIGHT]", type=click.Path(path_type=Path))
@click.option("--min-score", type=click.FloatRange(0.2, 1), help="With two files: the least score. [default: 0.35]")
@click.option("--doubtful", is_flag=True, help="List the pairs that wait for your decision.")
@click.option("--link", nargs=2, metavar="OFFER OFFER", help="Make two offers one product, for good.")
@click.option(
    "--link-file", type=click.Path(exists=True, path_type=Path), help="Link each pair of this CSV file or workbook."
)
@click.option("--unlink", nargs=2, metavar="OFFER OFFER", help="Keep two offers apart, for good.")
@click.option("--detach", metavar="OFFER", help="Unlink an offer from all the others of its product.")
@click.option("--decisions", is_flag=True, help="List your links and unlinks, the latest first.")
@click.option("--undo", nargs=2, metavar="OFFER OFFER", help="Forget your decision about two offers.")
@click.option("--shop", help="The first OFFER of each pair is a SKU of this shop.")
@click.option("--undercut", metavar="SHOP", help="List this shop's offers that another shop sells for less.")
@click.option("--currency", metavar="CODE", help="With --undercut: convert all prices to this currency.")
@click.option("--max-age", default="7d", metavar="AGE", help="With --undercut: the oldest rival's price. [default: 7d]")
@click.option("--rebuild", is_flag=True, help="Score every offer again. Your links and unlinks stay.")
@db_option
@output_options
def command(
    files: tuple[Path, ...],
    min_score: float | None,
    doubtful: bool,
    link: tuple[str, str] | None,
    link_file: Path | None,
    unlink: tuple[str, str] | None,
    detach: str | None,
    decisions: bool,
    undo: tuple[str, str] | None,
    shop: str | None,
    undercut: str | None,
    currency: str | None,
    max_age: str,
    rebuild: bool,
    db: str,
    format: str,
    output: Path | None,
) -> None:
    """Link the same product across shops, or across two catalogue files (CSV or xlsx).

    A catalogue has a title column, and any of id, brand, model, gtin, price and description.
    An OFFER is an offer's id, its SKU, SHOP:SKU or its address. A bare number is an id.

    \b
    Examples:
      webominer match
      webominer match --doubtful
      webominer match --unlink 12 57
      webominer match --link mine:A-100 rival.example:88231
      webominer match --link-file pairs.csv
      webominer load mine.xlsx && webominer match --undercut mine
      webominer match ours.csv theirs.xlsx -o pairs.csv
    """
    jobs = [files, doubtful, link, link_file, unlink, detach, decisions, undo, undercut is not None]
    if sum(map(bool, jobs)) > 1 or (files and rebuild):
        raise UsageError(
            "give two files, or only one of --doubtful, --link, --unlink, --detach, --decisions, --undo, --undercut"
        )
    if len(files) not in (0, 2) or (min_score and not files):
        raise UsageError("name two catalogue files, as in: webominer match ours.csv theirs.csv")
    if files:
        return _match_files(*files, min_score=min_score, format=format, output=output)

    from webominer.analysis.matching import reports
    from webominer.api.warehouse import Warehouse

    with Warehouse(db, create=False) as warehouse:
        scored = warehouse.match(rebuild=rebuild, wait=True, progress=_show_progress)
        if doubtful:
            rows = warehouse.doubtful_matches(None)
            shown = ["score", "left_offer_id", "left_title", "right_offer_id", "right_title", "reason"]
            write_rows(rows, format, output, columns=reports.DOUBT_COLUMNS, table_columns=shown)
            return note("Decide with --link or --unlink and the two offer ids." if rows else "No pair is in doubt.")
        if undercut is not None:
            shown = ["sku", "title", "price", "currency", "rival_shop", "rival_price", "difference", "score"]
            found = warehouse.undercut(undercut, currency=currency, max_age=max_age)
            return answer(found, format, output, "undercut offers", shown)
        if decisions:
            shown = ["decided_at", "same", "left_offer_id", "left_title", "right_offer_id", "right_title"]
            rows = warehouse.match_decisions()
            write_rows(rows, format, output, columns=reports.DECISION_COLUMNS, table_columns=shown)
            return None
        names = zip(link or unlink or undo or filter(None, [detach]), (shop, None), strict=False)
        decided = [warehouse.offer_id(int(it) if it.isdecimal() and not of else it, shop=of) for it, of in names]
        if link_file:
            linked = warehouse.link_pairs(link_file, shop=shop)
            note(f"Linked pairs: {len(linked)}.")
            decided = [first for first, _ in linked]
        elif link:
            warehouse.link(*decided)
        elif unlink or detach:
            warehouse.unlink(*decided)
        elif undo and not warehouse.undo_match_decision(*decided):
            note("There was no decision about these two offers.")
        products = dict.fromkeys(map(warehouse.product_id, decided)) or [None]
        by_product = [warehouse.matches(product_id) for product_id in products]
        matched = [row for offers in by_product for row in offers]
        write_rows(matched, format, output, columns=reports.MATCH_COLUMNS, table_columns=reports.MATCH_COLUMNS[:-1])
        if not decided:
            for warning in by_product[0].warnings:
                note(warning)
            count = len({row["product_id"] for row in matched})
            note(f"Offers scored now: {scored}. Matched offers: {len(matched)}. Products in several shops: {count}.")
    return None


def _show_progress(done: int, total: int) -> None:
    if total > _MANY:
        note(
            f"Matched {done:,} of {total:,} offers."
            if done
            else f"Matching {total:,} offers. Work that is done is kept if you stop."
        )


def _match_files(left: Path, right: Path, *, min_score: float | None, format: str, output: Path | None) -> None:
    from webominer.analysis.matching.catalogues import COLUMNS, match_catalogues
    from webominer.analysis.matching.thresholds import CATALOGUE_MATCH

    rows = match_catalogues(left, right, min_score=min_score or CATALOGUE_MATCH)
    for warning in rows.warnings:
        note(warning)
    write_rows(rows, format, output, columns=COLUMNS)
    note(f"Matched pairs: {len(rows)}.")
