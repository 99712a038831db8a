from pathlib import Path
from typing import Any

import click

import webominer
from webominer.cli.options import db_option, given, open_warehouse, output_options
from webominer.cli.output import Output, note
from webominer.errors import UsageError
from webominer.output.rows import Rows

_MANY = 5_000
_JOBS = ("doubtful", "link", "link_file", "unlink", "detach", "decisions", "undo")
_PAIR = ("left_offer_id", "left_title", "right_offer_id", "right_title")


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
def command(files: tuple[Path, ...], rebuild: bool, db: str, output: Output, **values: Any) -> None:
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
    jobs = [files, *(values[name] for name in _JOBS), values["undercut"] is not None]
    if sum(map(bool, jobs)) > 1 or (files and rebuild):
        raise UsageError(
            "give two files, or only one of --doubtful, --link, --unlink, --detach, --decisions, --undo, --undercut"
        )
    if len(files) not in (0, 2) or (values["min_score"] and not files):
        raise UsageError("name two catalogue files, as in: webominer match ours.csv theirs.csv")
    if files:
        rows = webominer.match_catalogues(files[0], files[1], **given(min_score=values["min_score"]))
        output.write(rows)
        for remark in (*rows.warnings, f"Matched pairs: {len(rows)}."):
            note(remark)
        return
    warehouse = open_warehouse(db)
    scored = warehouse.match(rebuild=rebuild, wait=True, progress=_show_progress)
    if values["doubtful"]:
        count = output.write(warehouse.doubtful_matches(None), ["score", *_PAIR, "reason"])
        note("Decide with --link or --unlink and the two offer ids." if count else "No pair is in doubt.")
    elif values["undercut"] is not None:
        rows = warehouse.undercut(values["undercut"], currency=values["currency"], max_age=values["max_age"])
        shown = ["sku", "title", "price", "currency", "rival_shop", "rival_price", "difference", "score"]
        output.answer(rows, "undercut offers", shown)
    elif values["decisions"]:
        output.write(warehouse.match_decisions(), ["decided_at", "same", *_PAIR])
    elif decided := _decide(warehouse, values):
        products = list(map(warehouse.matches, dict.fromkeys(map(warehouse.product_id, decided))))
        columns = products[0].columns
        output.write(Rows([row for offers in products for row in offers], columns), columns[:-1])
    else:
        rows = warehouse.matches()
        output.write(rows, rows.columns[:-1])
        for warning in rows.warnings:
            note(warning)
        count = len({row["product_id"] for row in rows})
        note(f"Offers scored now: {scored}. Matched offers: {len(rows)}. Products in several shops: {count}.")


def _decide(warehouse: "webominer.Warehouse", values: dict[str, Any]) -> list[int]:
    """Link, unlink or undo, if that was asked. Gives the offers concerned."""
    if values["link_file"]:
        linked = warehouse.link_pairs(values["link_file"], shop=values["shop"])
        note(f"Linked pairs: {len(linked)}.")
        return [first for first, _ in linked]
    names = values["link"] or values["unlink"] or values["undo"] or filter(None, [values["detach"]])
    ids = [
        warehouse.offer_id(int(name) if name.isdecimal() and not shop else name, shop=shop)
        for name, shop in zip(names, (values["shop"], None), strict=False)
    ]
    if values["link"]:
        warehouse.link(*ids)
    elif values["unlink"] or values["detach"]:
        warehouse.unlink(*ids)
    elif values["undo"] and not warehouse.undo_match_decision(*ids):
        note("There was no decision about these two offers.")
    return ids


def _show_progress(done: int, total: int) -> None:
    if total > _MANY and done:
        note(f"Matched {done:,} of {total:,} offers.")
    elif total > _MANY:
        note(f"Matching {total:,} offers. Work that is done is kept if you stop.")
