"""The tuples other than products. Each is stored once for a shop, as a block, and linked to the pages that show it."""

from typing import Any

from sqlalchemy import JSON, BigInteger, Column, Integer, Table, Text, UniqueConstraint

from webominer.warehouse.schema.columns import Id, metadata, reference

LIST_TYPES = {"navigation": 1, "breadcrumb": 2, "pagination": 3, "facet": 4}

block = Table(
    "block",
    metadata,
    Column("id", Id, primary_key=True, autoincrement=False),
    reference("company_id", "company"),
    Column("key", BigInteger, nullable=False),
    Column("type", Text, nullable=False),
    Column("zone", Text),
    Column("caption", Text),
    UniqueConstraint("company_id", "key"),
)

page_block = Table(
    "page_block",
    metadata,
    reference("page_id", "page", primary_key=True),
    Column("position", Integer, primary_key=True, autoincrement=False),
    Column("block_id", Id, nullable=False, index=True),
    sqlite_with_rowid=False,
)

list_type = Table(
    "list_type",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("name", Text, nullable=False),
)


def _rows_of_block(name: str, *columns: str | Column[Any]) -> Table:
    return Table(
        name,
        metadata,
        reference("block_id", "block", primary_key=True),
        Column("position", Integer, primary_key=True, autoincrement=False),
        Column("company_id", Id, nullable=False),
        *(Column(column, Text) if isinstance(column, str) else column for column in columns),
    )


list_item = _rows_of_block("list", Column("list_type_id", Integer), "title", "url", Column("count", Integer))
text = _rows_of_block("text", "heading", "text")
noise = _rows_of_block("noise", "url", "image", "caption")
singleton = _rows_of_block("singleton", "url", "image", "caption")
form = _rows_of_block("form", "action", "method", "text")
form_field = _rows_of_block("form_field", "name", "type", "label", Column("options", JSON))
structure = _rows_of_block("structure", Column("line", Integer), "name", "heading", "value")
