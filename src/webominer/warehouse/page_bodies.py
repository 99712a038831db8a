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
from webominer.warehouse.schema.core import base_page, page_body

_ENOUGH_FOR_A_BASE = 4
_ZLIB = b"\x78"  # as the first release wrote them


def keep_latest(connection: Connection, company_id: int, pages: Mapping[int, PageRecord]) -> None:
    latest: dict[int, dict[str, Any]] = {
        one.address_key: {"page_id": key, "company_id": company_id, "address_key": one.address_key, "at": one.at}
        | {"charset": one.charset, "deflated": one.deflated, "is_difference": False}
        for key, one in sorted(pages.items(), key=lambda item: (item[1].at, item[1].digest))
        if one.deflated is not None
    }
    query = select(*page_body.c["page_id", "address_key", "at"]).where(page_body.c.company_id == company_id)
    outdated = []
    for kept in rows.where_in(connection, query, page_body.c.address_key, latest):
        if kept.at > latest[kept.address_key]["at"]:
            del latest[kept.address_key]
        else:
            outdated.append(kept.page_id)
    rows.delete_in(connection, page_body.c.page_id, outdated)
    new = list(latest.values())
    if new and (base := _base(connection, company_id) or _new_base(connection, company_id, new)):
        for row in new:
            difference = zstd.compress(zstd.decompress(row["deflated"]), zstd_dict=base)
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
