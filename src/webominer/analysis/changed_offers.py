"""Which offers have changed since some earlier work. Only this module knows how the warehouse records that."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, select, tuple_

from webominer.warehouse.rows import AnyQuery
from webominer.warehouse.schema.core import offer

POSITION = (offer.c.revision, offer.c.id)
"""An offer's place in the order of changes."""
START = (-1, 0)


def latest(connection: Connection) -> tuple[int, ...]:
    last = select(*POSITION).order_by(*(column.desc() for column in POSITION)).limit(1)
    return tuple(connection.execute(last).first() or START)


def after(position: Sequence[int], *columns: ColumnElement[Any]) -> AnyQuery:
    """These columns of the offers that changed later, in the order of their changes."""
    return select(*columns).where(tuple_(*POSITION) > tuple(position)).order_by(*POSITION)
