"""Listing the mirror, pruning it, and extracting its pages again."""

from collections import Counter, defaultdict
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any

from sqlalchemy import func, select

from webominer.api.warehouse import Warehouse
from webominer.crawl.opening import WarehouseLike, opened
from webominer.crawl.target import RESUMABLE_FOR, stored_targets
from webominer.errors import UsageError
from webominer.ingest.report import LoadReport
from webominer.output.rows import Rows
from webominer.warehouse import shops
from webominer.warehouse.crawl_files import TIME_FORMAT, folder_name
from webominer.warehouse.schema.core import company
from webominer.warehouse.times import moment


def mirror_files(warehouse: WarehouseLike, shop: str | None = None) -> Rows:
    """One row for each crawl's WARC file, oldest first: shop, at, bytes and path. A removed shop's `shop` is None."""
    with opened(warehouse, create=False) as store, store._read() as connection:
        query = select(func.coalesce(company.c.first_name, company.c.name), company.c.name)
        if shop is not None:
            query = query.where(company.c.id == shops.require(connection, shop))
        names = {folder_name(first): name for first, name in connection.execute(query)}
        paths = sorted(store._database.mirror.glob("*/*Z-*.warc.gz"), key=lambda path: path.name)
    files = [
        {"shop": names.get(path.parent.name), "at": at, "bytes": path.stat().st_size, "path": str(path)}
        for path in paths
        if (shop is None or path.parent.name in names) and (at := _time_of(path))
    ]
    return Rows(files, ("shop", "at", "bytes", "path"))


def prune_mirror(
    warehouse: WarehouseLike,
    shop: str | None = None,
    *,
    older_than: str | date | None = None,
    keep: int | None = None,
    dry_run: bool = False,
) -> Rows:
    """Delete the files from before `older_than`, except each address's latest `keep`. The history stays."""
    if (older_than is None and keep is None) or (keep or 0) < 0:
        raise UsageError("say what to prune: --older-than 90d, --keep 3, or both")
    cutoff = None if older_than is None else moment(older_than)
    with opened(warehouse, create=False) as store:
        in_use = _unfinished_files(store)
        files = mirror_files(store, shop)
    pruned: list[dict[str, Any]] = []
    newer = Counter[tuple[Path, str]]()
    for file in reversed(files):
        path = Path(file["path"])
        address = path.parent, path.name.partition("-")[2]
        newer[address] += 1
        if newer[address] > (keep or 0) and (cutoff is None or file["at"] < cutoff) and path not in in_use:
            pruned.insert(0, file)
            if not dry_run:
                path.unlink(missing_ok=True)
    return Rows(pruned, files.columns)


def extract_mirror(
    warehouse: WarehouseLike, shop: str | None = None, *, since: str | date | None = None, workers: int | None = None
) -> LoadReport:
    """Read the mirrored pages with this version, and replace what they said. It judges no look to be complete anew."""
    from webominer.ingest.rereading import reread_mirror

    with opened(warehouse, create=False) as store:
        in_use, by_shop = _unfinished_files(store), defaultdict[int, dict[Path, int]](dict)
        with store._read() as connection:
            ids = {name: company_id for company_id, name in shops.names(connection).items()}
        for file in mirror_files(store, shop):
            if file["shop"] and (since is None or file["at"] >= moment(since)):
                path = Path(file["path"])
                by_shop[ids[file["shop"]]][path] = in_use.get(path, int(file["bytes"]))
        return reread_mirror(store._database, by_shop, workers)


def _unfinished_files(store: Warehouse) -> dict[Path, int]:
    """With the size up to which each is committed."""
    with store._read() as connection:
        return {
            store._database.mirror / target.mirror_file: target.mirror_size
            for target in stored_targets(connection)
            if target.mirror_file and not target.finished_at and datetime.now(UTC) - target.active_at < RESUMABLE_FOR
        }


def _time_of(path: Path) -> datetime | None:
    try:
        return datetime.strptime(path.name.partition("-")[0], TIME_FORMAT).replace(tzinfo=UTC)
    except ValueError:
        return None
