"""The bytes of the latest snapshot of each address.

A shop's pages share most of their markup, so each is stored as its difference from one base page of the shop.
"""

import zlib
from collections.abc import Mapping
from typing import Any

from sqlalchemy import Connection, select

from webominer.formats.compression import zstd
from webominer.warehouse import rows
from webominer.warehouse.records import PageRecord
from webominer.warehouse.schema.core import base_page, page, page_body

_ENOUGH_FOR_A_BASE = 4
_LEVEL = 6  # differences are a sixth smaller than at the default level, and higher levels gain little more
_ZLIB = b"\x78"  # as the first release wrote them


def keep_latest(connection: Connection, company_id: int, pages: Mapping[int, PageRecord]) -> None:
    by_time = sorted(pages.items(), key=lambda item: (item[1].at, item[1].digest))
    latest = {one.address_key: (page_id, one) for page_id, one in by_time if one.deflated is not None}
    query = select(*page_body.c["page_id", "address_key", "at"], page.c.digest).join(page)
    query = query.where(page_body.c.company_id == company_id)
    outdated = []
    for kept in rows.where_in(connection, query, page_body.c.address_key, latest):
        page_id, one = latest.pop(kept.address_key)
        if kept.at <= one.at and kept.digest == one.digest:
            unchanged = page_body.update().where(page_body.c.page_id == kept.page_id)
            connection.execute(unchanged.values(page_id=page_id, at=one.at, charset=one.charset))
        elif kept.at <= one.at:
            outdated.append(kept.page_id)
            latest[kept.address_key] = page_id, one
    rows.delete_in(connection, page_body.c.page_id, outdated)
    new: list[dict[str, Any]] = [
        {"page_id": page_id, "company_id": company_id, "is_difference": False}
        | {name: getattr(one, name) for name in ("address_key", "at", "charset", "deflated")}
        for page_id, one in latest.values()
    ]
    if new and (base := _base(connection, company_id) or _new_base(connection, company_id, new)):
        for row in new:
            difference = zstd.compress(zstd.decompress(row["deflated"]), _LEVEL, zstd_dict=base)
            if len(difference) < len(row["deflated"]):
                row.update(deflated=difference, is_difference=True)
    rows.insert(connection, page_body, new)


def read(connection: Connection, page_id: int) -> bytes | None:
    query = select(*page_body.c["company_id", "deflated", "is_difference"]).where(page_body.c.page_id == page_id)
    if (row := connection.execute(query).first()) is None:
        return None
    if row.deflated.startswith(_ZLIB):
        return zlib.decompress(row.deflated)
    return zstd.decompress(row.deflated, zstd_dict=_base(connection, row.company_id) if row.is_difference else None)


def _base(connection: Connection, company_id: int) -> Any:
    stored = connection.scalar(select(base_page.c.compressed).where(base_page.c.company_id == company_id))
    return stored and zstd.ZstdDict(zstd.decompress(stored), is_raw=True).as_prefix


def _new_base(connection: Connection, company_id: int, new: list[dict[str, Any]]) -> Any:
    kept = select(page_body.c.page_id).where(page_body.c.company_id == company_id).limit(_ENOUGH_FOR_A_BASE)
    typical = sorted((row["deflated"] for row in new), key=len)[len(new) // 2]
    if len(typical) < 500 or len(new) + len(connection.execute(kept).all()) < _ENOUGH_FOR_A_BASE:
        return None
    connection.execute(base_page.insert().values(company_id=company_id, compressed=typical))
    return _base(connection, company_id)
