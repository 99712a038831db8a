"""What the analysis remembers in the warehouse's `setting` table."""

from sqlalchemy import Connection, select

from webominer.analysis.attributes import Definitions, read_definitions
from webominer.warehouse import rows
from webominer.warehouse.schema.core import setting

ATTRIBUTES = "attributes"
INDEXED = "indexed"
LOCATED = "located"
MATCHED = "matched"
MATCHED_SHOPS = "matched_shops"
MATCHER = "matcher"


def get(connection: Connection, name: str) -> str:
    return connection.scalar(select(setting.c.value).where(setting.c.key == f"questions.{name}")) or ""


def put(connection: Connection, name: str, value: str) -> None:
    rows.put(connection, setting, [{"key": f"questions.{name}", "value": value}])


def definitions(connection: Connection) -> Definitions:
    """The attribute definitions, with the user's own."""
    return read_definitions(get(connection, ATTRIBUTES))
