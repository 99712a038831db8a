"""The tables of OEM objects."""

from sqlalchemy import Column, Integer, Table, Text

from webominer.warehouse.schema.columns import Id, Instant, metadata, reference

oem_collection = Table(
    "oem_collection",
    metadata,
    Column("id", Id, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("label", Text, nullable=False),
    Column("objects", Integer, nullable=False),
    Column("pages", Integer, nullable=False),
    Column("stored_at", Instant, nullable=False),
)

# The root is object 0. A complex object's value is the address of its page, if it stands for one.
oem_object = Table(
    "oem_object",
    metadata,
    reference("collection_id", "oem_collection", primary_key=True),
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("type", Text, nullable=False),
    Column("value", Text),
    sqlite_with_rowid=False,
)

# The primary key is the index from an object to its children.
oem_edge = Table(
    "oem_edge",
    metadata,
    reference("collection_id", "oem_collection", primary_key=True),
    Column("parent_id", Integer, primary_key=True, autoincrement=False),
    Column("position", Integer, primary_key=True, autoincrement=False),
    Column("label", Text, nullable=False),
    Column("child_id", Integer, nullable=False),
    sqlite_with_rowid=False,
)

# The pages that an unfinished extraction has read.
oem_scan = Table(
    "oem_scan",
    metadata,
    Column("id", Id, primary_key=True),
    Column("name", Text, nullable=False),
    Column("job", Text, nullable=False),
    Column("scan", Text, nullable=False),
)
