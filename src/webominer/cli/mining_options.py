"""What the `oem` and `mine` commands share."""

from __future__ import annotations

from pathlib import Path

import click

import webominer
from webominer import oem
from webominer.cli.options import open_warehouse
from webominer.cli.output import note, protect

COUNT = click.IntRange(1)

encoding_option = click.option(
    "--encoding", metavar="NAME", help="FILE's encoding, such as cp1251. [default: detected]"
)
name_option = click.option("--name", help="In place of FILE, the objects that `oem extract` stored under this name.")
depth_option = click.option("--max-depth", type=click.IntRange(1, 100), help="Look only this many labels deep.")


def chosen_graph(file: str | None, name: str | None, db: str, encoding: str | None) -> oem.Graph:
    if file and name:
        raise click.UsageError("give FILE or --name, not both")
    if file:
        protect_folder(file)
        return oem.read(file, encoding=encoding)
    warehouse = open_warehouse(db)
    name = name or default_name(warehouse)
    return oem.load(warehouse, name) if name else oem.from_warehouse(warehouse)


def protect_folder(path: str) -> None:
    from webominer.oem.reading import data_files

    if Path(path).is_dir():
        protect(data_files(Path(path)))


def default_name(warehouse: webominer.Warehouse) -> str | None:
    """In a warehouse with no shops, what `oem extract` stored last. None stands for the offers."""
    stored = oem.collections(warehouse)
    if not stored:
        return None
    name: str = max(stored, key=lambda row: row["stored_at"])["name"]
    if warehouse.shops():
        note(f"These are the warehouse's offers; for what `oem extract` stored, add --name {name}.")
        return None
    note(f"These are the objects stored as {name}.")
    return name
