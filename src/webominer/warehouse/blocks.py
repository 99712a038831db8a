"""Storing the tuples other than products. A block that a shop repeats, such as its menu, is stored once."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import orjson
from sqlalchemy import Connection, Table, select

from webominer.warehouse import rows, user_tables
from webominer.warehouse.records import PageRecord
from webominer.warehouse.schema import contents
from webominer.warehouse.schema.contents import block, page_block

Fields = dict[str, Any]


def store_blocks(connection: Connection, company_id: int, pages: dict[int, PageRecord], replaced: set[int]) -> None:
    shown = {one.key: one for page in pages.values() for one in page.blocks}
    query = select(block.c.key, block.c.id).where(block.c.company_id == company_id)
    ids = {row.key: row.id for row in rows.where_in(connection, query, block.c.key, shown)}
    new = [one for one in shown.values() if one.key not in ids]
    ids.update(zip((one.key for one in new), rows.new_ids(connection, "block", len(new)), strict=True))
    types = {name: roles for page in pages.values() for name, roles in page.tuple_types.items()}
    users = {name: user_tables.define(connection, name, roles) for name, roles in types.items()}

    found: defaultdict[Table, list[Fields]] = defaultdict(list, {block: []})
    for one in new:
        fields = orjson.loads(one.content)
        about = {name: None if one.type in users else fields.get(name) for name in ("zone", "caption")}
        found[block].append({"id": ids[one.key], "company_id": company_id, "key": one.key, "type": one.type, **about})
        for table, parts in users[one.type].parts(fields) if one.type in users else _parts(one.type, fields):
            for position, part in enumerate(parts):
                row = {"block_id": ids[one.key], "position": position, "company_id": company_id} | part
                found[table].append({name: row.get(name) for name in table.c.keys()})  # noqa: SIM118
    for table, of_table in found.items():
        rows.insert(connection, table, of_table)
    block_ids = {page_id: [ids[one.key] for one in page.blocks] for page_id, page in pages.items()}
    _link(connection, block_ids, replaced, set(types))


def _link(connection: Connection, shown: dict[int, list[int]], replaced: set[int], looked_for: set[str]) -> None:
    query = select(page_block.c.page_id, block.c.id, block.c.type).join(block, block.c.id == page_block.c.block_id)
    old = rows.where_in(connection, query.order_by(page_block.c.position), page_block.c.page_id, replaced)
    for row in old:
        if row.type.startswith("tuple_") and row.type not in looked_for:
            shown[row.page_id].append(row.id)
    rows.delete_in(connection, page_block.c.page_id, replaced)
    links = [
        {"page_id": page_id, "position": position, "block_id": block_id}
        for page_id, block_ids in shown.items()
        for position, block_id in enumerate(dict.fromkeys(block_ids))
    ]
    rows.insert(connection, page_block, links)
    is_shown = select(page_block.c.block_id).where(page_block.c.block_id == block.c.id).exists()
    for chunk in rows.chunks({row.id for row in old}):
        connection.execute(block.delete().where(block.c.id.in_(chunk), ~is_shown))


def _parts(type: str, fields: Fields) -> Iterator[tuple[Table, list[Fields]]]:
    if type == "list":
        kind = {"list_type_id": contents.LIST_TYPES.get(fields["list_type"])}
        yield contents.list_item, [item | kind for item in fields["items"]]
    elif type == "structure":
        yield contents.structure, list(_cells(fields["rows"], fields["columns"]))
    else:
        yield block.metadata.tables[type], [fields]
        if type == "form":
            yield contents.form_field, fields["fields"]


def _cells(lines: list[list[str]], headings: list[str]) -> Iterator[Fields]:
    for line, (name, *values) in enumerate(filter(None, lines)):
        # The corner above the names may or may not have a heading.
        above = headings[-len(values) :] if len(headings) >= len(values) else []
        for column, value in enumerate(values):
            yield {"line": line, "name": name, "heading": above[column] if above else None, "value": value}
