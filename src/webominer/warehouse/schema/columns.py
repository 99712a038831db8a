"""Column types that behave the same on SQLite and PostgreSQL."""

from collections.abc import Callable
from datetime import UTC, datetime
from decimal import Decimal
from functools import lru_cache
from typing import Any

from sqlalchemy import BigInteger, Column, DateTime, Dialect, ForeignKey, Integer, MetaData
from sqlalchemy.types import UserDefinedType

from webominer.warehouse.money import from_stored

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)

Id = BigInteger().with_variant(Integer(), "sqlite")
"""64 bits on both engines. SQLite numbers rows by itself only in a column spelled INTEGER."""

Processor = Callable[[Any], Any]


class Money(UserDefinedType[Decimal]):
    """A `Decimal` in Python and a plain number in SQL. `money.storable` admits only amounts that come back exactly."""

    cache_ok = True

    def get_col_spec(self, **_: Any) -> str:
        return "NUMERIC"

    def bind_processor(self, dialect: Dialect) -> Processor | None:
        return (lambda amount: None if amount is None else float(amount)) if dialect.name == "sqlite" else None

    def result_processor(self, dialect: Dialect, coltype: object) -> Processor:
        return from_stored


class Instant(UserDefinedType[datetime]):
    """An aware `datetime` in Python and UTC with no zone in SQL."""

    cache_ok = True
    comparator_factory = DateTime.Comparator

    def get_col_spec(self, **_: Any) -> str:
        return "TIMESTAMP"

    def bind_processor(self, dialect: Dialect) -> Processor:
        return _utc_text if dialect.name == "sqlite" else _utc

    def result_processor(self, dialect: Dialect, coltype: object) -> Processor:
        return from_stored_time


def _utc(moment: datetime | None) -> datetime | None:
    return moment.astimezone(UTC).replace(tzinfo=None) if moment and moment.tzinfo else moment


@lru_cache(maxsize=4096)
def _utc_text(moment: datetime | None) -> str | None:
    return None if moment is None else str(_utc(moment))


@lru_cache(maxsize=4096)
def from_stored_time(stored: str | datetime | None) -> datetime | None:
    moment = datetime.fromisoformat(stored) if isinstance(stored, str) else stored
    return moment.replace(tzinfo=UTC) if moment and not moment.tzinfo else moment


def reference(name: str, target: str, *, follow: bool = False, **options: Any) -> Column[int]:
    """A column whose row is deleted with the row of table `target`.

    With `follow`, a row moves to the surviving offer when later evidence shows that two offers are one.
    """
    key = ForeignKey(f"{target}.id", ondelete="CASCADE")
    return Column(name, Id, key, nullable=False, autoincrement=False, info={"follow": follow}, **options)
