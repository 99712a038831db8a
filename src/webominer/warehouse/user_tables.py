"""The SQL tables of users' own tuple types: `tuple_<type>`, and `tuple_<type>__<role>` for a role that repeats."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import orjson
from sqlalchemy import BigInteger, Column, Connection, ForeignKey, Integer, MetaData, Table, Text, select
from sqlalchemy.schema import CreateColumn

from webominer.errors import WebominerError
from webominer.warehouse import rows
from webominer.warehouse.money import storable
from webominer.warehouse.records import Role
from webominer.warehouse.schema.columns import Id, Money
from webominer.warehouse.schema.contents import block
from webominer.warehouse.schema.core import setting

_TYPES: dict[str, Any] = {"text": Text, "integer": BigInteger, "decimal": Money}
_OURS = ("block_id", "company_id", "position")
_LONGEST_NAME = 63  # PostgreSQL's


@dataclass(frozen=True, slots=True)
class UserTables:
    main: Table
    children: dict[str, Table]
    roles: list[Role]

    def parts(self, fields: dict[str, Any]) -> Iterator[tuple[Table, list[dict[str, Any]]]]:
        single = [role for role in self.roles if not role.repeatable]
        yield self.main, [{_column(role): _typed(role, fields.get(role.name)) for role in single}]
        for role in (role for role in self.roles if role.repeatable):
            yield self.children[role.name], [{_column(role): _typed(role, one)} for one in fields.get(role.name) or ()]

    def read(self, connection: Connection) -> Iterator[tuple[int, int, dict[str, Any]]]:
        """Each tuple's block, shop and fields."""
        repeated: defaultdict[tuple[int, str], list[Any]] = defaultdict(list)
        for name, child in self.children.items():
            for block_id, _, value in connection.execute(select(child).order_by(child.c.position)):
                repeated[block_id, name].append(value)
        for row in connection.execute(select(self.main).order_by(self.main.c.block_id)).mappings():
            fields = {
                it.name: repeated[row["block_id"], it.name] if it.repeatable else row[_column(it)] for it in self.roles
            }
            yield row["block_id"], row["company_id"], fields


def stored(connection: Connection) -> dict[str, UserTables]:
    """By the name of their type."""
    found = connection.execute(select(setting).where(setting.c.key.startswith("warehouse.tuple_", autoescape=True)))
    types = {key.removeprefix("warehouse."): [Role(*role) for role in orjson.loads(value)] for key, value in found}
    return {name.removeprefix("tuple_"): _tables(name, roles) for name, roles in sorted(types.items())}


def define(connection: Connection, name: str, roles: list[Role]) -> UserTables:
    """Make the tables, or add the roles that they lack."""
    of_type = setting.c.key == f"warehouse.{name}"
    stored = [Role(*role) for role in orjson.loads(connection.scalar(select(setting.c.value).where(of_type)) or "[]")]
    added = [role for role in roles if role not in stored]
    for role in added:
        if any(role.name == old.name for old in stored):
            raise WebominerError(
                f"{name} holds {role.name!r} with another type or cardinality; rename the role or the type"
            )
        if role.repeatable and len(f"{name}__{role.name}") > _LONGEST_NAME:
            raise WebominerError(f"the table name {name}__{role.name} is too long; shorten the role or the type")
    tables = _tables(name, [*stored, *added])
    if added:
        tables.main.metadata.create_all(connection, [tables.main, *tables.children.values()])
        for role in added if stored else ():
            if not role.repeatable:
                column = CreateColumn(tables.main.c[_column(role)]).compile(connection)
                connection.exec_driver_sql(f"ALTER TABLE {name} ADD COLUMN {column}")
        value = orjson.dumps([list(role) for role in tables.roles]).decode()
        rows.put(connection, setting, [{"key": f"warehouse.{name}", "value": value}])
    return tables


def _tables(name: str, roles: list[Role]) -> UserTables:
    metadata = MetaData()

    def table(name: str, key: Column[int], held: list[Role]) -> Table:
        held_columns = (Column(_column(role), _TYPES[role.type], quote=True) for role in held)
        cascade = ForeignKey(block.c.id, ondelete="CASCADE")
        owner = Column("block_id", Id, cascade, primary_key=True, autoincrement=False)
        return Table(name, metadata, owner, key, *held_columns)

    main = table(name, Column("company_id", Id), [role for role in roles if not role.repeatable])
    children = {
        role.name: table(f"{name}__{role.name}", Column("position", Integer, primary_key=True), [role])
        for role in roles
        if role.repeatable
    }
    return UserTables(main, children, roles)


def _column(role: Role) -> str:
    return f"{role.name}_" if role.name in _OURS else role.name


def _typed(role: Role, value: Any) -> Any:
    if role.type != "decimal" or value is None:
        return value
    amount = Decimal(value)
    size = storable(abs(amount))
    return size and size.copy_sign(amount)
